//! Built-in shapes with all that is the same in every cell worked out, and packed small.
//!
//! A varied scene uses a thousand oriented shapes, whose own facets do not fit a core's cache.

use std::ops::Range;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::projection::Projection;
use super::space::Space;
use super::surface::Frame;
use crate::blocks::{Facet, OrientedShape};
use crate::voxel::{Face, Transform};

/// Beyond this many, the cache is cleared. Only repeated changes of the cell size fill it.
const MAX_TEMPLATES: usize = 1 << 16;

/// One facet. Our shapes are flat-shaded, and their UVs run on from the neighbouring cubes'.
#[derive(Clone, Debug)]
pub(super) struct FacetTemplate {
    pub frame: Frame,
    pub side: Option<Face>,
    pub tile_face: Face,
    /// See [`shaded_face`].
    pub shaded_face: Option<Face>,
    /// The directions of the tile's right and down.
    texture_axes: [Face; 2],
    corners: Range<u32>,
}

impl FacetTemplate {
    /// What lying in `cell` adds to the UVs of its corners.
    #[inline(always)]
    pub fn uv_shift(&self, cell: [f32; 3]) -> Vec2 {
        let along = |face: Face| cell[face.axis()] * [1.0, -1.0][face.index() % 2];
        Vec2::new(along(self.texture_axes[0]), along(self.texture_axes[1]))
    }

    /// Its corners among those that [`FacetTemplates::of`] gives, anticlockwise.
    #[inline(always)]
    pub fn corners<'a>(&self, all: &'a [Corner]) -> &'a [Corner] {
        &all[self.corners.start as usize..self.corners.end as usize]
    }
}

/// A vertex of a template, for the section's first cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
}

/// A facet that looks along an axis is shaded by the cells around it; others are not.
pub(super) fn shaded_face(facet: &Facet, transform: Transform) -> Option<Face> {
    let face = transform.face(facet.tile_face);
    (facet.polygon.vertices[0].normal[face.axis()].abs() >= 0.99).then_some(face)
}

/// A cache of the templates of the shapes used so far.
#[derive(Debug, Default)]
pub(super) struct FacetTemplates {
    /// By the address of a built-in shape, which is never freed, and the bits of the cell size.
    shapes: FxHashMap<(usize, [u32; 3]), Range<u32>>,
    templates: Vec<FacetTemplate>,
    corners: Vec<Corner>,
}

impl FacetTemplates {
    /// One for each facet of the built-in `shape`, which has the orientation `transform`.
    #[inline]
    pub fn of(
        &mut self,
        shape: &OrientedShape,
        transform: Transform,
        space: &Space,
    ) -> (&[FacetTemplate], &[Corner]) {
        let key = (std::ptr::from_ref(shape).addr(), space.cell_size.to_array().map(f32::to_bits));
        let range = self.shapes.get(&key).cloned().unwrap_or_else(|| {
            let range = self.add(shape, transform, space);
            self.shapes.insert(key, range.clone());
            range
        });
        (&self.templates[range.start as usize..range.end as usize], &self.corners)
    }

    #[cold]
    fn add(&mut self, shape: &OrientedShape, transform: Transform, space: &Space) -> Range<u32> {
        if self.templates.len() > MAX_TEMPLATES {
            *self = Self::default();
        }
        let first_template = self.templates.len() as u32;
        for facet in &shape.facets {
            let (first, start) = (&facet.polygon.vertices[0], self.corners.len() as u32);
            let projection = Projection::new(facet.tile_face, transform);
            let corner = |position| Corner { position, uv: projection.uv(position) };
            self.corners.extend(facet.polygon.positions().map(corner));
            self.templates.push(FacetTemplate {
                frame: space.frame(first.normal, first.tangent, first.mirrored),
                side: facet.side,
                tile_face: facet.tile_face,
                shaded_face: shaded_face(facet, transform),
                texture_axes: facet.tile_face.texture_axes().map(|axis| transform.face(axis)),
                corners: start..self.corners.len() as u32,
            });
        }
        first_template..self.templates.len() as u32
    }
}
