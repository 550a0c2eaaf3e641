//! The land from afar, straight from its heights: no chunk is drawn, and there are no caves.

use glam::IVec2;

use super::area::Area;
use super::scatter::Scatterers;
use super::slots::Slots;
use super::structure::StructureDrawer;
use super::{Ground, Land};
use crate::grid::{CoarseArea, CoarseLand, Run};
use crate::voxel::{BlockId, Cell};

/// Heights are rounded to one part in this many of a column's width, so that more faces merge.
const HEIGHT_STEPS: i32 = 2;

/// Each column's ground. At step 2 it is the highest of the four, and otherwise that in the middle.
fn grounds(near: &Area, area: CoarseArea) -> Vec<(IVec2, Ground)> {
    let place_of = |corner: IVec2| {
        if area.step > 2 {
            return corner + area.step / 2;
        }
        let places = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| corner + offset);
        places.into_iter().max_by_key(|&place| near.height(place)).unwrap_or(corner)
    };
    let places = (0..CoarseArea::COLUMNS).map(|column| place_of(area.corner_of(column)));
    places.map(|place| (place, near.ground(place))).collect()
}

/// To the nearest height that is a whole number of steps from `level`.
fn rounded(height: i32, level: i32, step: i32) -> i32 {
    let unit = step / HEIGHT_STEPS;
    level + (height - level + unit / 2).div_euclid(unit) * unit
}

pub(super) fn generate(
    (land, scatterers, structures, slots): (&Land, &Scatterers, &[StructureDrawer], &Slots),
    area: CoarseArea,
    floor: i32,
    opacity: &dyn Fn(Cell) -> u8,
) -> CoarseLand {
    let cell_of = |id| Cell::of_block(BlockId::new("", id).ok());
    let bounds = [area.origin, area.end()];
    let mut near = scatterers.area(land, bounds, area.step);
    if area.step == 2 {
        near = near.with_square(area.origin, 2 * CoarseArea::SIDE);
    }
    let (grounds, water_level, mut runs) = (grounds(&near, area), land.water_level(), Vec::new());
    // Counted from the sea, or else from the lowest land. Coasts and plains then stay where they are.
    let level = water_level.max(*land.heights().start());
    let top_of =
        |height| 1 + if height < water_level { height } else { rounded(height, level, area.step) };
    let tops = Vec::from_iter(grounds.iter().map(|(_, ground)| top_of(ground.height)));
    for (column, ((_, ground), &top)) in grounds.iter().zip(&tops).enumerate() {
        runs.push(Run {
            column,
            bottom: floor,
            top,
            cell: cell_of(land.blocks_of(ground.biome, ground.cover)[0]),
        });
        let cell = cell_of(land.settings().water_block);
        runs.extend((top <= water_level).then_some(Run {
            column,
            bottom: top,
            top: water_level + 1,
            cell,
        }));
    }
    for scatterer in scatterers.all() {
        let Some(crown) = scatterer.crown().map(|slot| slots.cell(slot)) else { continue };
        if let Some(height) = scatterer.canopy_height(area.step).filter(|_| opacity(crown) > 0) {
            let wooded = grounds.iter().zip(&tops).enumerate();
            let wooded =
                wooded.filter(|(_, ((at, ground), _))| scatterer.is_dense_at(&near, *at, *ground));
            let canopy = wooded.map(|(column, ((_, ground), &top))| Run {
                column,
                bottom: top - 1,
                top: top_of(ground.height + height),
                cell: crown,
            });
            // It may be level with the ground, and then the earlier run shows.
            runs.splice(..0, canopy);
        } else if scatterer.shows_at(area.step, |slot| opacity(slots.cell(slot)) > 0) {
            for site in scatterer.sites(&near, bounds) {
                scatterer.for_each_coarse_cell(site, area, |column, y, slot| {
                    runs.push(Run { column, bottom: y, top: y + 1, cell: slots.cell(slot) });
                });
            }
        }
    }
    let mut built = Vec::new();
    for site in near.sites() {
        // It rises and sinks with the rounding of its ground.
        let lift = site.ground.map_or(0, |ground| top_of(ground) - 1 - ground);
        structures[site.structure].for_each_coarse_cell(site, area, |column, y, slot| {
            built.push(Run { column, bottom: y + lift, top: y + lift + 1, cell: slots.cell(slot) });
        });
    }
    // A floor or a path is level with the ground, and then the earlier run shows.
    runs.splice(..0, built);
    CoarseLand { runs, floor }
}
