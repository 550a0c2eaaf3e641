use std::sync::Arc;

use super::cells::LightCells;
use super::mask::{Mask, Plane, SIDE};
use crate::voxel::CellBox;

/// How the sky falls into one section.
#[derive(Clone, Copy)]
pub(super) struct Sky {
    /// The columns that are open above it.
    pub top: Plane,
    pub has_lit_cells: bool,
    /// Around the open cells that it does not reach straight down.
    pub shade: Option<CellBox>,
}

impl Sky {
    pub fn new(cells: &Arc<LightCells>, top: Plane) -> Self {
        if cells.is_air() && top == Plane::FULL || cells.open == Mask::EMPTY {
            return Self { top, has_lit_cells: cells.is_air(), shade: None };
        }
        let mut mask = cells.under_sky(top);
        let has_lit_cells = mask.0[SIDE - 1] != Plane::EMPTY;
        mask.0.iter_mut().zip(&cells.open.0).for_each(|(lit, &open)| *lit = open & !*lit);
        Self { top, has_lit_cells, shade: mask.bounds() }
    }
}
