//! The collision faces of a whole world or of a box of it, for baking navigation.

use std::collections::BTreeSet;

use glam::{IVec3, Vec3};

use super::{MeshSettings, Mesher, Section};
use crate::layer::{Layer, stack};
use crate::voxel::CellBox;

/// The sections that touch both a visible chunk and the world cells `within`, in a stable order.
pub fn used_sections(layers: &[&Layer], within: Option<CellBox>) -> Vec<Section> {
    let wanted = |cells: CellBox| within.map_or(Some(cells), |within| within.intersection(cells));
    let sections = stack::visible_chunks(layers).filter_map(wanted).flat_map(Section::touching);
    let sorted: BTreeSet<_> = sections.map(|section| section.coords.to_array()).collect();
    sorted.into_iter().map(|coords| Section::at(IVec3::from(coords))).collect()
}

/// The triangles of the collidable voxels in the world's own space, clockwise seen from outside:
/// all that reach into the world cells `within`, and some around them.
pub fn solid_faces(
    layers: &[&Layer],
    settings: &MeshSettings,
    within: Option<CellBox>,
) -> Vec<[[f32; 3]; 3]> {
    let (mut mesher, mut faces) = (Mesher::default(), Vec::new());
    // Smoothing and users' meshes reach into the next cell.
    for section in used_sections(layers, within.map(|cells| cells.grown(1))) {
        let origin = section.cells().min.as_vec3() * settings.cell_size;
        let placed = |corner| (origin + Vec3::from(corner)).to_array();
        let triangles = mesher.chunk_collider(layers, section.cells(), settings);
        faces.extend(triangles.into_iter().map(|triangle| triangle.map(placed)));
    }
    faces
}
