//! A user's mesh as a block's shape.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, Mesh, PrimitiveMesh};
use godot::prelude::*;
use voxel_arena_core::blocks::{MaterialId, Polygon, Shape, ShapeVertex};
use voxel_arena_core::glam::{Vec2, Vec3};
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::voxel::limits::check_number;

use super::main_thread;
use super::materials::material_id;
use crate::convert::ToCore;
use crate::report;
use crate::watch::{self, Watch};

/// A block's members that start with `custom_mesh_`.
#[derive(PartialEq)]
pub struct MeshPlacement {
    pub offset: Vector3,
    pub scale: Vector3,
    pub transform: Transform3D,
    pub collision: PackedVector3Array,
    pub hides_faces: bool,
}

impl MeshPlacement {
    pub fn check(vectors: &[Vector3]) -> Result<(), InputError> {
        let mut numbers = vectors.iter().flat_map(|vector| vector.to_array());
        numbers.try_for_each(|number| check_number("a number", number.into(), -1e6..=1e6).map(drop))
    }

    pub fn check_transform(transform: Transform3D) -> Result<(), InputError> {
        Self::check(&transform.basis.rows).and(Self::check(&[transform.origin]))
    }

    fn apply(&self, mesh: &Shape) -> Shape {
        let in_cell = Transform3D::new(Basis::from_scale(self.scale), self.offset);
        let mut shape = mesh.placed((in_cell * self.transform).core().as_affine3a());
        if !self.collision.is_empty() {
            let faces = Shape::from_polygons(SurfaceArrays::triangles(self.collision.clone()));
            let faces = faces.placed(in_cell.core().as_affine3a());
            let is_solid = faces.is_closed();
            shape = shape.colliding_as(if is_solid { faces } else { faces.hiding_nothing() });
        }
        if self.hides_faces { shape } else { shape.hiding_nothing() }
    }
}

pub struct MeshShape {
    /// As the mesh has it.
    shape: Shape,
    placed: Option<(MeshPlacement, Arc<Shape>)>,
    pub materials: Vec<Gd<Material>>,
    is_stale: Arc<AtomicBool>,
    _watch: Watch,
}

impl MeshShape {
    /// The resource `owner` counts as changed whenever the mesh does. `kept_faces` stand in for a
    /// mesh that an export has stripped.
    fn new(mesh: &Gd<Mesh>, kept_faces: PackedVector3Array, owner: InstanceId) -> Self {
        let (mut polygons, mut materials) = (Vec::new(), Vec::new());
        if mesh.is_class("PlaceholderMesh") {
            polygons = SurfaceArrays::triangles(kept_faces);
        }
        for surface in 0..mesh.get_surface_count() {
            let material = mesh.surface_get_material(surface);
            let arrays = SurfaceArrays::read(&mesh.surface_get_arrays(surface));
            let id = material.as_ref().map(material_id);
            polygons.extend(arrays.polygons(primitive_of(mesh, surface), id));
            materials.extend(material);
        }
        // Connected last, since reading a primitive mesh can build it and announce a change.
        let is_stale = Arc::new(AtomicBool::new(false));
        let flag = is_stale.clone();
        let watch = Watch::new(mesh, move || {
            flag.store(true, Relaxed);
            watch::emit_changed(owner);
        });
        let shape = Shape::from_polygons(polygons);
        Self { shape, placed: None, materials, is_stale, _watch: watch }
    }

    /// None if the mesh has no triangles.
    pub fn placed(&mut self, placement: MeshPlacement) -> Option<Arc<Shape>> {
        self.placed.take_if(|(old, _)| *old != placement);
        let (_, shape) = self.placed.get_or_insert_with(|| {
            let shape = Arc::new(placement.apply(&self.shape));
            (placement, shape)
        });
        (!self.shape.is_empty()).then(|| shape.clone())
    }

    /// See [`Shape::is_closed`].
    pub fn is_closed(&self) -> bool {
        self.shape.is_closed()
    }

    /// Like [`Self::new`], on any thread. None if the main thread, which serves the renderer, is blocked.
    pub fn read(mesh: Gd<Mesh>, kept_faces: PackedVector3Array, owner: InstanceId) -> Option<Self> {
        let is_placeholder = mesh.is_class("PlaceholderMesh");
        let read = move || Self::new(&mesh, kept_faces, owner);
        if is_placeholder { Some(read()) } else { main_thread::run(read) }
    }

    /// Reads a mesh as it is assigned on the main thread. Another thread would have to wait for that
    /// one, which may be waiting for it. A placeholder's faces are not loaded yet.
    pub fn read_early(mesh: &Gd<Mesh>, owner: InstanceId) -> Option<Self> {
        let can_read = report::is_main_thread()
            && !mesh.is_class("PlaceholderMesh")
            && mesh.get_surface_count() > 0;
        can_read.then(|| Self::new(mesh, PackedVector3Array::new(), owner))
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Relaxed)
    }
}

fn primitive_of(mesh: &Gd<Mesh>, surface: i32) -> PrimitiveType {
    match mesh.clone().try_cast::<ArrayMesh>() {
        Ok(mesh) => mesh.surface_get_primitive_type(surface),
        Err(mesh) if mesh.clone().try_cast::<PrimitiveMesh>().is_ok() => PrimitiveType::TRIANGLES,
        // No other mesh tells scripts, but its data on the server does.
        Err(mesh) => {
            let data = godot::classes::RenderingServer::singleton()
                .mesh_get_surface(mesh.get_rid(), surface);
            data.get("primitive")
                .and_then(|primitive| primitive.try_to().ok())
                .unwrap_or(PrimitiveType::TRIANGLES)
        }
    }
}

#[derive(Default)]
struct SurfaceArrays {
    positions: PackedVector3Array,
    normals: PackedVector3Array,
    tangents: PackedFloat32Array,
    uvs: PackedVector2Array,
    colors: PackedColorArray,
    indices: PackedInt32Array,
}

impl SurfaceArrays {
    fn triangles(positions: PackedVector3Array) -> Vec<Polygon> {
        Self { positions, ..Self::default() }.polygons(PrimitiveType::TRIANGLES, None)
    }

    fn read(arrays: &VarArray) -> Self {
        fn array<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
            arrays
                .get(kind.ord() as usize)
                .and_then(|array| array.try_to().ok())
                .unwrap_or_default()
        }
        Self {
            positions: array(arrays, ArrayType::VERTEX),
            normals: array(arrays, ArrayType::NORMAL),
            tangents: array(arrays, ArrayType::TANGENT),
            uvs: array(arrays, ArrayType::TEX_UV),
            colors: array(arrays, ArrayType::COLOR),
            indices: array(arrays, ArrayType::INDEX),
        }
    }

    /// Its triangles, turned anticlockwise. Points and lines have none.
    fn polygons(&self, primitive: PrimitiveType, material: Option<MaterialId>) -> Vec<Polygon> {
        let corners =
            if self.indices.is_empty() { self.positions.len() } else { self.indices.len() };
        let (end, step) = match primitive {
            PrimitiveType::TRIANGLES => (corners, 3),
            PrimitiveType::TRIANGLE_STRIP => (corners, 1),
            _ => (0, 1),
        };
        let vertex = |at: usize| self.indices.get(at).map_or(at, |index| index as usize);
        let triangles = (0..end.saturating_sub(2)).step_by(step).map(|first| {
            let order = if step == 1 && first % 2 == 1 { [0, 1, 2] } else { [0, 2, 1] };
            order.map(|corner| vertex(first + corner))
        });
        triangles.filter_map(|triangle| self.polygon(triangle, material)).collect()
    }

    fn polygon(&self, triangle: [usize; 3], material: Option<MaterialId>) -> Option<Polygon> {
        let [a, b, c] =
            triangle.map(|index| self.positions.get(index).map(|position| position.core() + 0.5));
        let corners = [a?, b?, c?];
        (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
        // What the mesh lacks stays as a built-in shape would have it.
        let mut polygon = Polygon { material, ..Polygon::tiled(&corners) };
        for (vertex, index) in polygon.vertices.iter_mut().zip(triangle) {
            self.fill(vertex, index);
        }
        Some(polygon)
    }

    fn fill(&self, vertex: &mut ShapeVertex, index: usize) {
        if let Some(normal) =
            self.normals.get(index).and_then(|normal| normal.core().try_normalize())
        {
            vertex.normal = normal;
        }
        if let Some(&[x, y, z, sign]) = self.tangents.as_slice().get(4 * index..4 * index + 4) {
            (vertex.tangent, vertex.mirrored) =
                (Vec3::new(x, y, z).normalize_or(vertex.tangent), sign < 0.0);
        }
        if let Some(uv) = self.uvs.get(index) {
            vertex.uv = Vec2::new(uv.x, uv.y);
        }
        if let Some(color) = self.colors.get(index) {
            vertex.color = [color.r8(), color.g8(), color.b8(), color.a8()];
        }
    }
}
