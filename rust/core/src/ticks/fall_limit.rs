//! Where falls end in a finite world, so that a stream over its edge does not grow for ever.

use super::range::SECTION;
use super::rules::TickRules;
use crate::blocks::BlockMotion;
use crate::layer::Layer;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

#[derive(Default)]
pub(super) struct FallLimit {
    /// The bottom of the lowest section with a block that does not move. It never rises.
    lowest: Option<i32>,
    /// As of the last update.
    height: Option<i32>,
}

impl FallLimit {
    /// Takes in a change to some world cells of one chunk.
    pub fn note(&mut self, layer: &Layer, rules: &TickRules, cells: CellBox) {
        if self.lowest.is_some_and(|lowest| cells.min.y >= lowest)
            || !rules.summary(layer, cells).has_still
        {
            return;
        }
        let (grid, position) = (layer.grid(), layer.placement().position);
        for (coords, chunk) in grid.chunks_in(cells.translated(-position)) {
            let corner = grid.size().cells_of(coords).min + position;
            let bottom = chunk.bounds().map(|bounds| (corner.y + bounds.min.y) & -SECTION.side());
            self.lowest = self.lowest.into_iter().chain(bottom).min();
        }
    }

    /// Takes up what has been noted. If it has sunk, gives the cells between its old and its new height.
    pub fn update(&mut self, is_endless: bool) -> Option<CellBox> {
        let height =
            if is_endless { i32::MIN } else { self.lowest.unwrap_or(0) - BlockMotion::FALL_DEPTH }
                .max(-MAX_COORDINATE);
        let (old, CellBox { min, max }) =
            (self.height.replace(height).filter(|&old| old > height)?, CellBox::WORLD);
        Some(CellBox { min: min.with_y(height), max: max.with_y(old) })
    }

    /// The lowest height that anything moves to.
    pub fn height(&self) -> i32 {
        self.height.unwrap_or(-MAX_COORDINATE)
    }
}
