//! The land from afar, straight from its heights: no chunk is drawn, and there are no caves.

use glam::IVec2;

use super::scatter::Scatterer;
use super::slots::Slots;
use super::{Ground, Land};
use crate::grid::{CoarseArea, CoarseLand, Run};
use crate::voxel::{BlockId, Cell};

/// Heights are rounded to one part in this many of a column's width, so that more faces merge.
const HEIGHT_STEPS: i32 = 2;

/// Each column's ground. At step 2 it is the highest of the four, and otherwise that in the middle.
fn grounds(land: &Land, area: CoarseArea) -> Vec<(IVec2, Ground)> {
    let corners = (0..CoarseArea::COLUMNS).map(|column| area.corner_of(column));
    if area.step > 2 {
        return corners
            .map(|corner| corner + area.step / 2)
            .map(|at| (at, land.ground(at)))
            .collect();
    }
    // A slope needs the heights next door.
    let (first, side) = (area.origin - 1, 2 * CoarseArea::SIDE + 2);
    let places = (0..side * side).map(|index| first + IVec2::new(index % side, index / side));
    let heights = Vec::from_iter(places.map(|place| land.heightmap.height(place)));
    let height_at = |place: IVec2| heights[(place - first).dot(IVec2::new(1, side)) as usize];
    let highest = |corner: IVec2| {
        let places = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| corner + offset);
        let place = places.into_iter().max_by_key(|&place| height_at(place)).unwrap_or(corner);
        (place, land.ground_from(place, height_at))
    };
    corners.map(highest).collect()
}

/// To the nearest height that is a whole number of steps from `level`.
fn rounded(height: i32, level: i32, step: i32) -> i32 {
    let unit = step / HEIGHT_STEPS;
    level + (height - level + unit / 2).div_euclid(unit) * unit
}

pub(super) fn generate(
    (land, scatterers, slots): (&Land, &[Scatterer], &Slots),
    area: CoarseArea,
    floor: i32,
    opacity: &dyn Fn(Cell) -> u8,
) -> CoarseLand {
    let cell_of = |id| Cell::of_block(BlockId::new("", id).ok());
    let (grounds, water_level, mut runs) = (grounds(land, area), land.water_level(), Vec::new());
    // Counted from the sea, or else from the lowest land. Coasts and plains then stay where they are.
    let level = water_level.max(*land.heightmap.bounds().start());
    let top_of =
        |height| 1 + if height < water_level { height } else { rounded(height, level, area.step) };
    let tops = Vec::from_iter(grounds.iter().map(|(_, ground)| top_of(ground.height)));
    for (column, ((_, ground), &top)) in grounds.iter().zip(&tops).enumerate() {
        runs.push(Run {
            column,
            bottom: floor,
            top,
            cell: cell_of(land.blocks_of(ground.cover)[0]),
        });
        let cell = cell_of(land.settings.water_block);
        runs.extend((top <= water_level).then_some(Run {
            column,
            bottom: top,
            top: water_level + 1,
            cell,
        }));
    }
    for scatterer in scatterers {
        let Some(crown) = scatterer.crown().map(|slot| slots.cell(slot)) else { continue };
        if let Some(height) = scatterer.canopy_height(area.step).filter(|_| opacity(crown) > 0) {
            let wooded = grounds.iter().zip(&tops).enumerate();
            let wooded =
                wooded.filter(|(_, ((at, ground), _))| scatterer.is_dense_at(land, *at, *ground));
            let canopy = wooded.map(|(column, ((_, ground), &top))| Run {
                column,
                bottom: top - 1,
                top: top_of(ground.height + height),
                cell: crown,
            });
            // It may be level with the ground, and then the earlier run shows.
            runs.splice(..0, canopy);
        } else if scatterer.shows_at(area.step, |slot| opacity(slots.cell(slot)) > 0) {
            let mut sites = Vec::new();
            scatterer.find_sites(land, [area.origin, area.end()], |at| land.ground(at), &mut sites);
            for site in sites {
                scatterer.for_each_coarse_cell(site, area, |column, y, slot| {
                    runs.push(Run { column, bottom: y, top: y + 1, cell: slots.cell(slot) });
                });
            }
        }
    }
    CoarseLand { runs, floor }
}
