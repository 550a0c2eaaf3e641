//! Between Godot's types and the core's.

use std::collections::BTreeMap;

use godot::prelude::*;
use voxel_arena_core::glam::{DAffine3, DVec3, IVec3, Vec3};
use voxel_arena_core::voxel::{BlockId, Cell, CellBox, InputError, PackedVoxel, Transform};

pub trait ToCore {
    type Core;
    fn core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn engine(self) -> Self::Engine;
}

impl ToCore for Vector3i {
    type Core = IVec3;
    #[inline]
    fn core(self) -> IVec3 {
        IVec3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Vector3 {
    type Core = Vec3;
    fn core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Transform3D {
    type Core = DAffine3;
    fn core(self) -> DAffine3 {
        let [x, y, z] = self.basis.to_cols().map(|column| column.core().as_dvec3());
        DAffine3::from_cols(x, y, z, self.origin.core().as_dvec3())
    }
}

impl ToEngine for DAffine3 {
    type Engine = Transform3D;
    fn engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(|column| DVec3::from(column).engine());
        Transform3D::from_cols(x, y, z, origin)
    }
}

impl ToEngine for IVec3 {
    type Engine = Vector3i;
    fn engine(self) -> Vector3i {
        Vector3i::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    fn engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for DVec3 {
    type Engine = Vector3;
    fn engine(self) -> Vector3 {
        self.as_vec3().engine()
    }
}

/// From a node's space to global space. Outside the tree, that of its topmost ancestor is global.
pub fn to_global(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() {
        return node.get_global_transform();
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast::<Node3D>().ok());
    parent.map_or(Transform3D::IDENTITY, |parent| to_global(&parent)) * node.get_transform()
}

pub fn cell_box(from: Vector3i, to: Vector3i) -> Result<CellBox, InputError> {
    CellBox::checked(from.core(), to.core())
}

/// The space that some cells take; an empty box at the origin for none.
pub fn aabb(cells: Option<CellBox>, cell_size: Vector3) -> Aabb {
    let scaled = |cells: IVec3| cells.as_vec3().engine() * cell_size;
    cells.map_or(Aabb::default(), |cells| Aabb::new(scaled(cells.min), scaled(cells.size())))
}

pub fn basis(transform: Transform) -> Basis {
    let matrix = transform.matrix();
    Basis::from_cols(matrix.x_axis.engine(), matrix.y_axis.engine(), matrix.z_axis.engine())
}

pub fn cell_array(cells: Vec<IVec3>) -> Array<Vector3i> {
    cells.into_iter().map(ToEngine::engine).collect()
}

pub fn face_array(triangles: &[[[f32; 3]; 3]]) -> PackedVector3Array {
    let corners: Vec<_> =
        triangles.as_flattened().iter().map(|&corner| Vector3::from_array(corner)).collect();
    PackedVector3Array::from(&corners[..])
}

/// What scripts get as a cell's block id.
#[inline]
pub fn block_id(cell: Cell) -> i64 {
    cell.block().map_or(0, |block| block.get().into())
}

pub fn block_counts(counts: BTreeMap<BlockId, u64>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (block, count) in counts {
        dictionary.set(i64::from(block.get()), count.cast_signed());
    }
    dictionary
}

/// `{block_id, transform}`.
pub fn voxel_entry(voxel: PackedVoxel) -> VarDictionary {
    vdict! { "block_id" => voxel.block().get(), "transform" => voxel.transform().code() }
}

/// A [`voxel_entry`] with `partner` if the cell is merged; null for air.
pub fn cell_entry(cell: Cell) -> Variant {
    let Some(mut entry) = cell.first().map(voxel_entry) else { return Variant::nil() };
    if let Some(partner) = cell.partner() {
        entry.set("partner", &voxel_entry(partner));
    }
    entry.to_variant()
}
