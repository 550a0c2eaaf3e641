//! Explosions against their rule, with lines traced by geometry.

use proptest::prelude::*;
use voxel_arena_core::blocks::{Block, BlockDestruction, BlockTable};
use voxel_arena_core::debris::Blast;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::voxel::Cell;

use crate::support::{any_point, for_all, id, plain, span};
use crate::{any_layers, build, contents, contents_of, shown_cells};

const RESISTANCES: [f64; 5] = [1.0, 0.0, 1.0, 2.5, f64::INFINITY];

fn blocks() -> BlockTable {
    let mut blocks = BlockTable::default();
    for (number, resistance) in (0..).zip(RESISTANCES).skip(1) {
        let destruction = BlockDestruction { resistance, ..Default::default() };
        blocks.define(id(number), Block { destruction, ..Block::default() });
    }
    blocks
}

/// Whether the line from the origin to `to` meets the cube of half side `half` around `cell`.
fn crosses(to: IVec3, cell: IVec3, half: f64) -> bool {
    let (from, step) = (cell.as_dvec3(), to.as_dvec3());
    let [a, b] = [from - half, from + half].map(|plane| plane / step);
    a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
}

#[test]
fn a_voxel_goes_if_it_is_too_weak_and_nothing_that_stays_is_in_the_way() {
    let cases = (any_layers(), any_point(-8..8), (0..28).prop_map(|r| f64::from(r) / 2.0), 0..9u8);
    for_all(80, cases, |(recipe, center, radius, power)| {
        let mut layers = build(&recipe);
        let before = Vec::from_iter(layers.iter().map(contents_of));
        let blast = Blast::new(center, radius, power.into()).unwrap();
        let lost = blast.apply(&mut Vec::from_iter(&mut layers), &blocks());
        let stay = shown_cells(&layers).into_iter().map(|at| IVec3::from(at) - center);
        let stay =
            Vec::from_iter(stay.filter(|&at| at != IVec3::ZERO && at.abs().max_element() < 15));
        for ((layer, lost), before) in layers.iter().zip(lost).zip(before) {
            let (mut all, lost) = (contents_of(layer), contents(&lost, layer.placement().position));
            for (at, (cell, _)) in &before {
                let offset = IVec3::from(*at) - center;
                let strength = f64::from(power) * (1.0 - offset.as_dvec3().length() / radius);
                let resistance =
                    |block: u32| RESISTANCES.get(block as usize).copied().unwrap_or(1.0);
                let is_weak = layer.placement().visible
                    && cell.shapes().all(|shape| strength > resistance(shape.block().get()));
                let is_behind =
                    |half| stay.iter().any(|&s| s != offset && crosses(offset, s, half));
                match lost.contains_key(at) {
                    true => assert!(is_weak && !is_behind(0.4999), "{offset} went"),
                    false => assert!(!is_weak || is_behind(0.5001), "{offset} stayed"),
                }
            }
            assert!(lost.into_iter().all(|(at, voxel)| all.insert(at, voxel).is_none()));
            assert_eq!(all, before);
        }
    });
}

#[test]
fn no_blast_passes_a_diagonal_wall() {
    let mut layer = Layer::default();
    let cells = span([-9; 3], [9; 3]);
    for at in cells.cells() {
        layer.write(at, plain(if at.x + at.z == 3 { 4 } else { 1 })).unwrap();
    }
    Blast::new(IVec3::ZERO, 20.0, 99.0).unwrap().apply(&mut [&mut layer], &blocks());
    assert!(cells.cells().all(|at| (layer.get(at) == Ok(Cell::AIR)) == (at.x + at.z < 3)));
}
