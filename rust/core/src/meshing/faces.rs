//! The cube faces that a section draws, as quads.

use super::contents::Content;
use super::culling::Culling;
use super::greedy::{Links, Quad, merge};
use super::occlusion::{Occlusion, evenly_shaded};
use super::padded::{STRIDES, index_of};
use super::section::SIDE;
use super::slice::for_each_face;
use super::smoothing::Smoothing;
use super::weld::Joints;

/// A quad's key is its content, with the occlusion in place of the flags.
#[inline(always)]
fn key(content: Content, occlusion: Occlusion) -> u32 {
    content.0 >> Content::FLAGS << Content::FLAGS | u32::from(occlusion.0)
}

/// Only its index is valid.
#[inline(always)]
pub(super) fn content_of(quad: &Quad) -> Content {
    Content(quad.key)
}

#[inline(always)]
pub(super) fn occlusion_of(quad: &Quad) -> Occlusion {
    Occlusion(quad.key as u8)
}

#[derive(Debug, Default)]
pub(super) struct CubeFaces {
    /// Merged, and flat.
    pub quads: Vec<Quad>,
    /// Single faces with a corner that smoothing moves.
    pub smoothed: Vec<Quad>,
    pub joints: Joints,
}

impl CubeFaces {
    /// Merges faces of equal content and tile and, if they `are_shaded`, equal ambient occlusion.
    pub fn refill(&mut self, culling: Culling<'_>, smoothing: &Smoothing, are_shaded: bool) {
        self.quads.clear();
        self.smoothed.clear();
        match are_shaded {
            true => self.add::<true>(culling, smoothing),
            false => self.add::<false>(culling, smoothing),
        }
    }

    fn add<const ARE_SHADED: bool>(&mut self, culling: Culling<'_>, smoothing: &Smoothing) {
        let (cells, opaque) = (&*culling.padded.cells, culling.masks.with(Content::OPAQUE));
        // Air is one of them.
        let are_all_equal = culling.padded.contents.len() <= 2;
        culling.for_each_slice(|slice, mut rows| {
            let first = index_of(slice.cell(0, 0));
            let strides = slice.plane_axes().map(|axis| STRIDES[axis]);
            let front = opaque.plane(slice.axis(), slice.front());
            let key_at = |u: usize, v: usize| {
                let occlusion = if ARE_SHADED { Occlusion::at(front, u, v) } else { Occlusion(0) };
                key(cells[first + u * strides[0] + v * strides[1]], occlusion)
            };
            for_each_face(smoothing.take_moved(slice, &mut rows), |u, v| {
                let (min, key) = ([u as u8, v as u8], key_at(u, v));
                self.smoothed.push(Quad { slice, min, max: min.map(|at| at + 1), key });
            });
            let mergeable = if ARE_SHADED { evenly_shaded(front) } else { [rows; 2] };
            let mut links = Links::between(rows, mergeable);
            if !are_all_equal {
                links.keep_equal(cells, first, strides);
            }
            if culling.padded.contents.has_tile_rules() {
                links.keep_equal(&culling.ruled_tiles(slice, rows), 0, [1, SIDE]);
            }
            merge(slice, &rows, &links, key_at, &mut self.quads);
        });
    }

    /// Finds where the quads must be welded.
    pub fn find_joints(&mut self, culling: Culling<'_>) {
        if self.quads.is_empty() {
            return;
        }
        self.joints.clear();
        self.joints.add_quads(&self.quads);
        self.joints.add_quads(&self.smoothed);
        culling.for_each_shaped_cell(|cell| self.joints.add_cell(cell));
    }
}
