//! Reading meshes back as Godot would, and measuring them.

use std::collections::HashMap;

use voxel_arena_core::glam::{IVec3, Mat2, Vec2, Vec3};
use voxel_arena_core::layer::Layer;
use voxel_arena_core::meshing::{
    MeshSettings, Mesher, Section, SectionMesh, Surface, VertexAttributes,
};
use voxel_arena_core::voxel::CellBox;

pub type Meshes = HashMap<Section, SectionMesh>;

/// Clockwise seen from the front, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    fn cross(self) -> Vec3 {
        let [a, b, c] = self.0;
        (c - a).cross(b - a)
    }

    pub fn normal(self) -> Vec3 {
        self.cross().normalize()
    }

    pub fn area(self) -> f32 {
        self.cross().length() / 2.0
    }

    pub fn centre(self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / 3.0
    }

    /// The share of each corner in a point of its plane.
    pub fn weights(self, point: Vec3) -> Vec3 {
        let ([a, b, c], cross) = (self.0, self.cross());
        let part = |corners| Self(corners).cross().dot(cross) / cross.length_squared();
        Vec3::new(part([point, b, c]), part([a, point, c]), part([a, b, point]))
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.normal().dot(point - self.0[0]).abs() < 1e-4
            && self.weights(point).min_element() > -1e-5
    }

    /// How far along a line it lies, in lengths of `direction`, from either side.
    pub fn crossing(self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let distance = self.cross().dot(self.0[0] - origin) / self.cross().dot(direction);
        let weights = self.weights(origin + direction * distance);
        (weights.is_finite() && weights.min_element() >= 0.0).then_some(distance)
    }

    /// The directions in which U alone and V alone rise, given the UVs of its corners.
    pub fn texture_axes(self, [s, t, u]: [Vec2; 3]) -> [Vec3; 2] {
        let ([a, b, c], inverse) = (self.0, Mat2::from_cols(t - s, u - s).inverse());
        [inverse.x_axis, inverse.y_axis].map(|mix| ((b - a) * mix.x + (c - a) * mix.y).normalize())
    }

    /// The lattice points of a box around it.
    pub fn lattice(self) -> CellBox {
        let [a, b, c] = self.0;
        CellBox::new(a.min(b).min(c).floor().as_ivec3(), a.max(b).max(c).ceil().as_ivec3())
    }
}

/// A triangle of a surface.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    pub triangle: Triangle,
    pub attributes: [VertexAttributes; 3],
    pub frames: [[u16; 4]; 3],
    /// Equal for triangles that share vertices.
    pub polygon: usize,
}

impl Drawn {
    /// The test blocks have their id in their colour.
    pub fn block(&self) -> u32 {
        let [low, high, ..] = self.attributes[0].color;
        u16::from_le_bytes([low, high]).into()
    }

    /// The normal, the tangent and the binormal at a corner.
    pub fn frame(&self, corner: usize) -> [Vec3; 3] {
        let [a, b, c, d] = self.frames[corner].map(|value| f32::from(value) / 65535.0);
        let signed = d * 2.0 - 1.0;
        let (normal, tangent) = (unfold(Vec2::new(a, b)), unfold(Vec2::new(c, signed.abs())));
        [normal, tangent, normal.cross(tangent) * signed.signum()]
    }
}

/// Godot's `Vector3::octahedron_decode`.
fn unfold(encoded: Vec2) -> Vec3 {
    let flat = encoded * 2.0 - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat - flat.signum() * (-z).clamp(0.0, 1.0)).extend(z).normalize()
}

/// Every section that has anything, meshed straight from the layers.
pub fn mesh_all(layers: &[Layer], settings: &MeshSettings) -> Meshes {
    let bounds = CellBox::around(layers.iter().filter_map(Layer::bounds));
    let (layers, mut mesher) = (Vec::from_iter(layers), Mesher::default());
    let sections = bounds.into_iter().flat_map(|bounds| Section::touching(bounds.grown(1)));
    let meshes = sections.map(|section| (section, mesher.mesh(&layers, section, settings)));
    meshes.filter(|(_, mesh)| !mesh.is_empty()).collect()
}

/// Appends the triangles of `surface`, whose vertices are measured from `origin`.
pub fn read_surface(surface: &Surface, origin: Vec3, all: &mut Vec<Drawn>) {
    let mut highest = None;
    for corners in surface.triangles() {
        let is_joined = corners.iter().any(|&corner| Some(corner) <= highest);
        highest = highest.max(corners.into_iter().max());
        all.push(Drawn {
            triangle: Triangle(corners.map(|i| origin + Vec3::from(surface.positions[i]))),
            attributes: corners.map(|i| surface.attributes[i]),
            frames: corners.map(|i| surface.frames[i]),
            polygon: all.last().map_or(0, |last| last.polygon + usize::from(!is_joined)),
        });
    }
}

/// The anchors are taken for cells of side 1.
pub fn drawn(meshes: &Meshes) -> Vec<Drawn> {
    let mut all = Vec::new();
    for (section, mesh) in meshes {
        mesh.surfaces.iter().for_each(|s| read_surface(s, section.anchor().as_vec3(), &mut all));
    }
    all
}

pub fn triangles(drawn: &[Drawn]) -> Vec<Triangle> {
    drawn.iter().map(|drawn| drawn.triangle).collect()
}

pub fn colliders(meshes: &Meshes) -> Vec<Triangle> {
    let placed = meshes.iter().flat_map(|(section, mesh)| {
        let origin = section.anchor().as_vec3();
        mesh.collider.triangles.iter().map(move |t| Triangle(t.map(|p| origin + Vec3::from(p))))
    });
    placed.collect()
}

pub fn area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|triangle| f64::from(triangle.area())).sum::<f64>() as f32
}

/// Negative if the fronts look inwards.
pub fn volume(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|&Triangle([a, b, c])| a.dot(c.cross(b)) / 6.0).sum()
}

/// Each edge must be run once each way, between the very same points. That rules out holes,
/// T-junctions and triangles that are wound against their neighbours.
pub fn assert_watertight(triangles: &[Triangle]) {
    let mut balance = HashMap::new();
    for triangle in triangles {
        assert!(triangle.area() > 1e-4, "{triangle:?} is flat");
        let corners = triangle.0.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
            *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    for ((from, to), count) in balance {
        assert_eq!(count, 0, "open edge {:?}", [from, to].map(|end| end.map(f32::from_bits)));
    }
}

/// A side of a cell: the cell, and the step to its neighbour there.
pub type UnitFace = ([i32; 3], [i32; 3]);

/// The sides that triangles on the lattice cover, sorted, each as often as it is covered.
pub fn unit_faces(triangles: &[Triangle]) -> Vec<UnitFace> {
    let mut faces = Vec::new();
    for triangle in triangles {
        let normal = triangle.normal().round().as_ivec3();
        assert_eq!(normal.length_squared(), 1, "{triangle:?} looks along no axis");
        // No line between two lattice points of one section passes through this point.
        let probe = Vec3::new(19.0, 31.0, 43.0).powf(0.5).fract() * (1 - normal.abs()).as_vec3();
        for point in triangle.lattice().cells() {
            if triangle.weights(point.as_vec3() + probe).min_element() > 0.0 {
                faces.push(((point - normal.max(IVec3::ZERO)).into(), normal.into()));
            }
        }
    }
    assert_eq!(area(triangles), faces.len() as f32, "some side is only partly covered");
    faces.sort_unstable();
    faces
}
