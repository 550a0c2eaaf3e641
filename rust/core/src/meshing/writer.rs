//! A section's unfinished surfaces, and a cache of the vertex data that equal faces share.

use std::array::from_fn;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::contents::{Contents, Piece};
use super::culling::Culling;
use super::faces::content_of;
use super::greedy::Quad;
use super::occlusion::brightness;
use super::projection::Projection;
use super::smoothing::Shift;
use super::space::Space;
use super::surface::{Frame, SurfaceBuilder, frame};
use super::templates::FacetTemplates;
use super::{Finish, Material, Surface, VertexAttributes};
use crate::blocks::MaterialId;
use crate::voxel::{Face, Tile};

/// What the vertices of one side of one kind of cube share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// Among the section's styles.
    pub place: usize,
    surface: usize,
    pub frame: Frame,
    mirrored: bool,
    /// The direction of the tile's down.
    down: Face,
    pub projection: Projection,
    /// The UV at a slice's origin, and its steps along `u` and `v`.
    uv_steps: [Vec2; 3],
    /// For each shade.
    colors: [[u8; 4]; 4],
    finish: Finish,
}

impl Style {
    /// The UV of a point in a slice.
    #[inline(always)]
    fn uv(&self, [u, v]: [u8; 2]) -> [f32; 2] {
        let [origin, du, dv] = self.uv_steps;
        (origin + du * f32::from(u) + dv * f32::from(v)).into()
    }

    #[inline(always)]
    pub fn attributes(&self, uv: [f32; 2], shade: u8) -> VertexAttributes {
        VertexAttributes { color: self.colors[usize::from(shade)], uv, finish: self.finish }
    }
}

/// The frames of moved corners. Packing one is slow, and only a few thousand can differ.
#[derive(Debug, Default)]
pub(super) struct SmoothedFrames {
    cell_size: Vec3,
    /// By the tile's down, whether it is mirrored, and [`Shift::filled`].
    known: Vec<Option<Frame>>,
}

impl SmoothedFrames {
    /// Comes before a section's calls of [`Self::get`].
    pub fn begin(&mut self, space: &Space) {
        if self.known.is_empty() || self.cell_size != space.cell_size {
            self.cell_size = space.cell_size;
            self.known.clear();
            self.known.resize((Face::ALL.len() * 2) << u8::BITS, None);
        }
    }

    #[inline(always)]
    pub fn get(&mut self, style: &Style, shift: &Shift, space: &Space) -> Frame {
        #[cold]
        fn pack(style: &Style, normal: Vec3, space: &Space) -> Frame {
            let across = normal.cross(style.projection.down);
            space.frame(normal, if style.mirrored { -across } else { across }, style.mirrored)
        }
        let kind = style.down.index() * 2 + usize::from(style.mirrored);
        let known = &mut self.known[kind << u8::BITS | usize::from(shift.filled)];
        *known.get_or_insert_with(|| pack(style, shift.normal, space))
    }
}

/// One builder for each material.
#[derive(Debug, Default)]
pub(super) struct Builders {
    /// Those in use, each with the builder of the same index.
    materials: Vec<Material>,
    builders: Vec<SurfaceBuilder>,
}

impl Builders {
    fn index(&mut self, piece: &Piece, mesh_material: Option<MaterialId>) -> usize {
        let material = Material::of(&piece.block, mesh_material);
        self.materials.iter().position(|&known| known == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.builders
                .resize_with(self.builders.len().max(self.materials.len()), Default::default);
            self.materials.len() - 1
        })
    }

    /// The one for a piece's faces. It must then be given at least one.
    pub fn of(&mut self, piece: &Piece, mesh_material: Option<MaterialId>) -> &mut SurfaceBuilder {
        let index = self.index(piece, mesh_material);
        &mut self.builders[index]
    }
}

const NO_STYLE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct SurfaceWriter {
    pub builders: Builders,
    pub templates: FacetTemplates,
    pub smoothed_frames: SmoothedFrames,
    styles: Vec<Style>,
    /// For each side of each content, which of them it has.
    style_places: Vec<u32>,
    /// Likewise for blocks with tile rules, by the index in `style_places` and the tile.
    ruled_places: FxHashMap<(usize, Option<u16>), u32>,
    /// For each shade.
    alphas: [u8; 4],
}

impl SurfaceWriter {
    /// Starts on a section, with ambient occlusion of some `strength`.
    pub fn begin(&mut self, contents: &Contents, strength: f32) {
        self.styles.clear();
        self.style_places.clear();
        self.ruled_places.clear();
        self.style_places.resize(contents.len() * 6, NO_STYLE);
        self.alphas = from_fn(|shade| brightness(shade as u8, strength));
    }

    /// How a quad looks, and where it goes.
    #[inline(always)]
    pub fn style(&mut self, culling: &Culling<'_>, quad: &Quad) -> (&Style, &mut SurfaceBuilder) {
        let slot = content_of(quad).index() * 6 + quad.slice.face().index();
        let mut place = self.style_places[slot];
        if place == NO_STYLE {
            place = self.find_style(culling, *quad, slot);
        }
        let style = &self.styles[place as usize];
        (style, &mut self.builders.builders[style.surface])
    }

    /// A side with a tile rule has a style for each tile, so it never gets one in `style_places`.
    #[cold]
    fn find_style(&mut self, culling: &Culling<'_>, quad: Quad, slot: usize) -> u32 {
        let (piece, face) = (culling.padded.contents.cube(content_of(&quad)), quad.slice.face());
        let cell = quad.slice.cell(quad.min[0].into(), quad.min[1].into());
        let tile = culling.tile(cell, piece, piece.voxel.transform().source_face(face));
        let place = match piece.has_tile_rules() {
            true => self.ruled_places.entry((slot, tile.map(Tile::get))).or_insert(NO_STYLE),
            false => &mut self.style_places[slot],
        };
        if *place != NO_STYLE {
            return *place;
        }
        *place = self.styles.len() as u32;
        self.add_style(piece, face, tile);
        self.styles.len() as u32 - 1
    }

    fn add_style(&mut self, piece: &Piece, face: Face, tile: Option<Tile>) {
        let transform = piece.voxel.transform();
        let tile_face = transform.source_face(face);
        let (projection, mirrored) =
            (Projection::new(tile_face, transform), transform.is_mirrored());
        let [du, dv] =
            face.plane_axes().map(|a| Vec2::new(projection.right[a], projection.down[a]));
        let [red, green, blue, _] = piece.block.color;
        self.styles.push(Style {
            place: self.styles.len(),
            surface: self.builders.index(piece, None),
            frame: frame(face.normal().as_vec3(), projection.right, mirrored),
            mirrored,
            down: transform.face(tile_face.texture_axes()[1]),
            projection,
            uv_steps: [projection.origin, du, dv],
            colors: self.alphas.map(|alpha| [red, green, blue, alpha]),
            finish: Finish::new(&piece.block, piece.attributes.user_data()).with_tile(tile),
        });
    }

    /// Turns the corners so far into vertices. It comes before any other vertex is added.
    pub fn write_corners(&mut self, space: &Space) {
        let styles = &self.styles[..];
        for builder in &mut self.builders.builders[..self.builders.materials.len()] {
            let corners = || builder.corners.list.iter();
            builder.positions.extend(corners().map(|corner| space.point(corner.point())));
            builder.frames.extend(corners().map(|corner| styles[corner.style()].frame));
            builder.attributes.extend(corners().map(|corner| {
                let style = &styles[corner.style()];
                style.attributes(style.uv(corner.in_slice()), corner.shade())
            }));
            builder.corners.list.clear();
        }
    }

    /// The surfaces, in the order of their materials.
    pub fn finish(&mut self) -> Vec<Surface> {
        let built = self.builders.materials.drain(..).zip(&mut self.builders.builders);
        let mut surfaces: Vec<_> =
            built.map(|(material, builder)| builder.finish(material)).collect();
        surfaces.sort_unstable_by_key(|surface| surface.material);
        surfaces
    }
}
