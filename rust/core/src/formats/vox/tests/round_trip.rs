//! Writing, checked by reading back.

use dot_vox::SceneNode;
use glam::IVec3;
use proptest::prelude::*;
use std::collections::BTreeMap;

use super::super::limits::{MAX_COORDINATE, MAX_INSTANCES};
use super::super::{VoxError, VoxExport, VoxMaterial, write};
use super::{read, seeded, voxels};

const EDGE: i32 = MAX_COORDINATE.cast_signed();
const STONE: VoxMaterial = VoxMaterial::plain([90; 3]);

fn read_back(export: &VoxExport) -> BTreeMap<[i32; 3], VoxMaterial> {
    let scene = read(&export.bytes);
    voxels(&scene).into_iter().map(|(cell, index)| (cell, scene.material(index))).collect()
}

/// Writes a row of voxels with these materials, and reads it back with the count of materials.
fn row(
    indices: impl IntoIterator<Item = u32>,
    materials: &[VoxMaterial],
) -> (Vec<VoxMaterial>, usize) {
    let export = write((0..).map(|x| IVec3::X * x).zip(indices), materials).unwrap();
    (read_back(&export).into_values().collect(), export.material_count)
}

/// A thousand colours, spread evenly.
fn color_cube() -> Vec<VoxMaterial> {
    let color = |n: u32| [n % 10, n / 10 % 10, n / 100].map(|step| step as u8 * 28);
    (0..1000).map(color).map(VoxMaterial::plain).collect()
}

fn color_distance(a: VoxMaterial, b: VoxMaterial) -> u8 {
    (0..3).map(|channel| a.color[channel].abs_diff(b.color[channel])).max().unwrap()
}

#[test]
fn an_empty_world_makes_a_valid_file() {
    assert_eq!(row([], &[]), (vec![], 0));
}

#[test]
fn a_world_is_split_only_when_wider_than_256() {
    let models = |far: IVec3| {
        let export = write([(IVec3::splat(-100), 0), (far, 0)].into_iter(), &[STONE]).unwrap();
        read(&export.bytes).instance_boxes().count()
    };
    assert_eq!(models(IVec3::splat(155)), 1);
    assert_eq!(models(IVec3::new(155, 156, 155)), 2);
}

#[test]
fn the_file_is_laid_out_as_the_editor_does_it() {
    use SceneNode::{Group, Shape, Transform};
    let export = write([(IVec3::ZERO, 0), (IVec3::X * 300, 0)].into_iter(), &[STONE]).unwrap();
    let data = dot_vox::load_bytes(&export.bytes).unwrap();
    assert_eq!((data.models.len(), data.palette.len(), data.layers.len()), (2, 256, 1));
    assert_eq!(data.materials[0].material_type(), Some("_diffuse"));
    assert!(matches!(
        &data.scenes[..],
        [
            Transform { child: 1, layer_id: u32::MAX, .. },
            Group { children, .. },
            Transform { child: 3, layer_id: 0, .. },
            Shape { .. },
            Transform { child: 5, layer_id: 0, .. },
            Shape { .. },
        ] if children == &[2, 4]
    ));
}

#[test]
fn repeated_and_unused_materials_take_no_entry() {
    let mut materials = color_cube();
    materials.copy_within(..255, 255);
    assert_eq!(row(0..510, &materials), (materials[..510].to_vec(), 255));
}

#[test]
fn reduction_keeps_colours_close_and_kinds_apart() {
    let mut materials = color_cube();
    materials[10].opacity = 0.99;
    materials[20].emission = 0.01;
    let (reduced, count) = row(0..1000, &materials);
    assert_eq!(count, 1000);
    for (before, after) in materials.into_iter().zip(reduced) {
        assert!(color_distance(before, after) <= 28, "{before:?} became {after:?}");
        assert_eq!(VoxMaterial { color: before.color, ..after }, before);
    }
}

#[test]
fn reduction_favours_the_most_used() {
    let materials = color_cube();
    let (reduced, _) = row((0..1000).chain([555; 5000]), &materials);
    assert_eq!(reduced[555], materials[555]);
}

#[test]
fn wild_material_values_are_clamped() {
    let wild =
        VoxMaterial { opacity: f32::NAN, roughness: 7.0, metallic: -0.0, emission: -1.0, ..STONE };
    assert_eq!(row(0..2, &[wild, STONE]), (vec![STONE; 2], 1));
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    let refusal = |cell, index| write([(cell, index)].into_iter(), &[STONE]).unwrap_err();
    assert_eq!(refusal(IVec3::ZERO, 1), VoxError::MissingMaterial(1));
    assert_eq!(refusal(IVec3::Z * (EDGE + 1), 0), VoxError::OutOfRange);
    assert_eq!(refusal(IVec3::MIN, 0), VoxError::OutOfRange);

    let scattered = (0..=MAX_INSTANCES as i32).map(|n| (IVec3::new(n % 999, n / 999, 0) * 256, 0));
    assert_eq!(write(scattered, &[STONE]).unwrap_err(), VoxError::TooManyObjects);
}

fn materials() -> impl Strategy<Value = VoxMaterial> {
    let unit = || prop_oneof![Just(0.0), Just(1.0), 1e-6..1.0_f32];
    (any::<[u8; 3]>(), unit(), unit(), unit(), unit()).prop_map(
        |(color, opacity, roughness, metallic, glow)| VoxMaterial {
            color,
            opacity,
            roughness,
            metallic,
            emission: glow * 16.0,
        },
    )
}

fn cells() -> impl Strategy<Value = [i32; 3]> {
    prop::array::uniform3(prop_oneof![8 => -300..300, 1 => Just(EDGE), 1 => Just(-EDGE)])
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn cells_and_materials_come_back_exactly(
        world in prop::collection::btree_map(cells(), materials(), 0..60),
    ) {
        let materials: Vec<_> = world.values().copied().collect();
        let export = write(world.keys().map(|&cell| cell.into()).zip(0..), &materials).unwrap();
        prop_assert_eq!(read_back(&export), world);
    }
}
