use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable};
use voxel_arena_core::glam::{Vec2, Vec3};
use voxel_arena_core::layer::Layer;
use voxel_arena_core::meshing::MeshSettings;

use super::*;
use crate::support::mesh::{Drawn, assert_watertight, drawn, mesh_all, triangles, volume};

/// The ground's water alone.
fn water_faces(game: &mut Game, alpha_mode: AlphaMode) -> Vec<Drawn> {
    let (mut blocks, mut layer) = (BlockTable::default(), Layer::default());
    blocks.define(id(WATER), Block { motion: motion(WATER), alpha_mode, ..Block::default() });
    let water = game.cells_of(GROUND).into_iter().filter(|(_, cell)| cell.holds(id(WATER)));
    water.for_each(|(at, cell)| layer.write(at.into(), cell).unwrap());
    drawn(&mesh_all(&[layer], &MeshSettings { blocks: blocks.into(), ..MeshSettings::default() }))
}

#[test]
fn moving_fluid_has_one_closed_surface() {
    for_all(30, (any_history(&[0, STONE, STONE, WATER]), any::<bool>()), |(history, is_opaque)| {
        let mut game = with_rules(Game::new(Executor::inline(), None));
        for (cells, block, ticks) in basin().into_iter().chain(history) {
            game.layer().fill_box(cells, plain(block)).unwrap();
            game.step(4 * ticks);
        }
        let faces = triangles(&water_faces(
            &mut game,
            if is_opaque { AlphaMode::Opaque } else { AlphaMode::Blend },
        ));
        assert_watertight(&faces);
        assert!(volume(&faces) <= game.count(WATER) as f32 + 0.01);
        for face in faces.iter().filter(|face| face.normal().y.abs() < 1e-3) {
            let front = (face.centre() + face.normal() * 0.01).floor().as_ivec3();
            assert_eq!(game.level(front.into()), 0, "{face:?} is an inner wall");
        }
    });
}

#[test]
fn a_pool_slopes_away_from_its_source_and_its_tile_points_downstream() {
    let mut game = plane();
    game.write([0, 0, 0], WATER);
    game.step(100);
    let faces = water_faces(&mut game, AlphaMode::Blend);
    let tops = Vec::from_iter(faces.iter().filter(|face| face.triangle.normal().y > 0.1));
    assert_eq!(tops.len(), 2 * 113);
    for top in tops.iter().filter(|top| top.triangle.centre().floor() != Vec3::Y) {
        let outward = (top.triangle.centre() - 0.5).with_y(0.0).normalize();
        let [_, down] =
            top.triangle.texture_axes(top.attributes.map(|vertex| Vec2::from(vertex.uv)));
        assert!(top.triangle.normal().dot(outward) >= 0.0 && down.dot(outward) > 0.5, "{top:?}");
    }
}
