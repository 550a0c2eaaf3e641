//! Meshing one section, from its cells to its surfaces and its collider.

use glam::{IVec3, Vec3};

use super::collider;
use super::collider_parts::{Collider, ColliderBuffers};
use super::culling::{Culling, Purpose, SectionCells};
use super::faces::CubeFaces;
use super::featureless::is_featureless;
use super::render::SectionRenderer;
use super::scene_cells::{SceneCell, scene_cells};
use super::section::{SIDE, Section};
use super::smoothing::Smoothing;
use super::space::Space;
use super::writer::SurfaceWriter;
use super::{CellSource, Material, MeshSettings, Portals, Surface};
use crate::voxel::CellBox;

/// In cells: more than the error of a vertex.
const ROUNDING: f32 = 0.001;

/// What a section looks like and collides as, measured from its anchor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh {
    /// One for each material, in the order of the materials.
    pub surfaces: Vec<Surface>,
    /// Empty unless the settings ask for it.
    pub collider: Collider,
    /// The voxels that have an instance of a scene.
    pub scenes: Vec<SceneCell>,
}

impl SectionMesh {
    /// Whether there is nothing to draw, to collide with or to instance.
    pub fn is_empty(&self) -> bool {
        self.surfaces.is_empty() && self.collider.triangles.is_empty() && self.scenes.is_empty()
    }

    /// The size of its buffers.
    pub fn bytes(&self) -> usize {
        self.surfaces.iter().map(Surface::bytes).sum::<usize>()
            + size_of_val(&self.collider.triangles[..])
            + size_of_val(&self.scenes[..])
    }
}

/// Marks the triangles that lie flat at `height`. No light reaches into rock, so they would be black.
fn mark_cap(surface: &mut Surface, height: f32) {
    let is_cap =
        |corners: &[usize; 3]| corners.iter().all(|&at| surface.positions[at][1] == height);
    for vertex in Vec::from_iter(surface.triangles().filter(is_cap).flatten()) {
        surface.attributes[vertex].finish.mark_as_cap();
    }
}

/// The buffers that meshing works in. Results do not depend on what it meshed before.
#[derive(Debug, Default)]
pub struct Mesher {
    cells: SectionCells,
    smoothing: Smoothing,
    buffers: Buffers,
}

#[derive(Debug, Default)]
struct Buffers {
    faces: CubeFaces,
    writer: SurfaceWriter,
    collider: ColliderBuffers,
}

impl Mesher {
    /// Meshes `section` of some layers, which are listed from the bottom up. Above level 0,
    /// their cells are the coarse ones of the section's level.
    pub fn mesh(
        &mut self,
        layers: &[impl CellSource],
        section: Section,
        settings: &MeshSettings,
    ) -> SectionMesh {
        let collide = |renderer: SectionRenderer<'_>, buffers: &mut Buffers| {
            let culling = Culling { purpose: Purpose::Collision, ..renderer.culling };
            collider::build(culling, renderer.smoothing, renderer.space, &mut buffers.collider)
        };
        let (cells, slice_height) = (section.level_cells(), settings.slice_height >> section.level);
        let is_cut = cells.max.y >= slice_height;
        let mut collider = Collider::default();
        // This comes first, since `portals` needs the cells as they are drawn.
        if is_cut && settings.collision {
            collider = self.with_renderer(layers, section, settings, i32::MAX, collide);
        }
        let draw = |renderer: SectionRenderer<'_>, buffers: &mut Buffers| {
            let mut surfaces = renderer.run(&mut buffers.faces, &mut buffers.writer);
            if is_cut && settings.lighting {
                let top = IVec3::Y * (slice_height + 1 - cells.min.y);
                let height = renderer.space.position(top, Vec3::ZERO).y;
                surfaces.iter_mut().for_each(|surface| mark_cap(surface, height));
            } else if !is_cut && settings.collision {
                collider = collide(renderer, buffers);
            }
            surfaces
        };
        let surfaces = self.with_renderer(layers, section, settings, slice_height, draw);
        SectionMesh { surfaces, collider, scenes: scene_cells(layers, section, settings) }
    }

    /// For what the last call of [`Self::mesh`] gave. None if that draws nothing.
    pub fn portals(
        &self,
        section: Section,
        mesh: &SectionMesh,
        settings: &MeshSettings,
    ) -> Option<Portals> {
        let around = |surface: &Surface| {
            let [min, max] = surface.bounds.map(|corner| corner / settings.cell_size);
            let [min, max] = [(min + ROUNDING).floor(), (max - ROUNDING).ceil()];
            CellBox::new(min.as_ivec3(), max.as_ivec3()).translated(section.anchor())
        };
        let drawn = CellBox::around(mesh.surfaces.iter().map(around))?;
        // A user's shader may discard any of its pixels.
        let is_custom = |surface: &Surface| matches!(surface.material, Material::Custom(_));
        let hollows = match mesh.surfaces.iter().any(is_custom) {
            true => [Portals::OPEN].into(),
            false => Portals::hollows(self.cells.opaque()),
        };
        Some(Portals { hollows, drawn, is_smoothed: self.cells.has_smooth() })
    }

    /// Stops after merging, for benchmarks.
    pub fn count_quads(
        &mut self,
        layers: &[impl CellSource],
        section: Section,
        settings: &MeshSettings,
    ) -> usize {
        self.with_renderer(
            layers,
            section,
            settings,
            i32::MAX,
            |renderer, Buffers { faces, .. }| {
                faces.refill(renderer.culling, renderer.smoothing, renderer.strength > 0.0);
                faces.quads.len()
            },
        )
    }

    /// Stops after welding, for benchmarks.
    pub fn count_triangles(
        &mut self,
        layers: &[impl CellSource],
        section: Section,
        settings: &MeshSettings,
    ) -> usize {
        self.with_renderer(
            layers,
            section,
            settings,
            i32::MAX,
            |renderer, Buffers { faces, .. }| {
                faces.refill(renderer.culling, renderer.smoothing, renderer.strength > 0.0);
                faces.find_joints(renderer.culling);
                let mut count = 0;
                for quad in &faces.quads {
                    quad.specialized(
                        #[inline(always)]
                        |quad| match faces.joints.is_plain(quad) {
                            true => count += 2,
                            false => count += faces.joints.outline(quad).triangle_count(),
                        },
                    );
                }
                count
            },
        )
    }

    /// Gathers `section` up to `slice_height` for `work`, unless it plainly has no surface.
    fn with_renderer<T: Default>(
        &mut self,
        layers: &[impl CellSource],
        section: Section,
        settings: &MeshSettings,
        slice_height: i32,
        work: impl FnOnce(SectionRenderer<'_>, &mut Buffers) -> T,
    ) -> T {
        let (cells, level) = (section.level_cells(), section.level);
        let mut wanted = cells.grown(1);
        let is_cut = wanted.max.y > slice_height;
        if cells.min.y > slice_height || !is_cut && is_featureless(layers, &settings.blocks, cells)
        {
            return T::default();
        }
        wanted.max.y = wanted.max.y.min(slice_height);
        let culling = self.cells.gather(layers, &settings.blocks, cells.min, wanted);
        self.smoothing.refill(culling.padded, culling.masks);
        let from_anchor = cells.min - (section.anchor() >> level);
        let space = &Space::new(from_anchor, settings.cell_size * (1 << level) as f32);
        let (smoothing, strength) = (&self.smoothing, settings.ambient_occlusion);
        work(SectionRenderer { culling, smoothing, space, strength }, &mut self.buffers)
    }

    /// The collision triangles of a chunk's world cells `cube`, measured from its lowest corner.
    pub fn chunk_collider(
        &mut self,
        layers: &[impl CellSource],
        cube: CellBox,
        settings: &MeshSettings,
    ) -> Vec<[[f32; 3]; 3]> {
        let mut all = Vec::new();
        for section in Section::touching(cube.translated(-cube.min)) {
            let from_anchor = section.cells().min;
            let extent = SIDE.min(cube.size().x as usize);
            let cells = CellBox::cube(cube.min + from_anchor, extent as i32);
            let culling = self.cells.gather(layers, &settings.blocks, cells.min, cells.grown(1));
            self.smoothing.refill(culling.padded, culling.masks);
            let culling = Culling { purpose: Purpose::Collision, extent, ..culling };
            let space = Space::new(from_anchor, settings.cell_size);
            let buffer = &mut self.buffers.collider;
            all.extend(collider::build(culling, &self.smoothing, &space, buffer).triangles);
        }
        all
    }
}
