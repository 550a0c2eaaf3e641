use std::sync::OnceLock;

use glam::{Affine3A, IVec3, Mat3, Vec2, Vec3};
use smallvec::SmallVec;

use super::Coverage;
use super::volume::Volume;
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{Face, Transform};

/// How far from a side of the cell a point still counts as lying on it.
const FLUSH: f32 = 1e-4;

/// Stands for a material that the engine keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MaterialId(pub u64);

/// A corner of a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeVertex {
    /// In the unit cell, from 0 to 1.
    pub position: Vec3,
    /// The direction that it is lit from.
    pub normal: Vec3,
    /// The direction in which `uv.x` rises.
    pub tangent: Vec3,
    /// Whether `uv.y` rises along `normal.cross(tangent)` rather than against it.
    pub mirrored: bool,
    /// Where in its tile it lies.
    pub uv: Vec2,
    /// A mesh's own vertex colour, which tints the block's.
    pub color: [u8; 4],
}

/// A flat, convex part of a shape's surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// Three or more, anticlockwise seen from outside.
    pub vertices: SmallVec<[ShapeVertex; 4]>,
    /// A mesh's own material.
    pub material: Option<MaterialId>,
}

impl Polygon {
    /// A polygon that shows its part of the tile on the cell's side that it most nearly faces.
    pub fn tiled(corners: &[Vec3]) -> Self {
        let normal = area_normal(corners.iter().copied()).normalize();
        let [right, down] = nearest_face(normal).texture_axes().map(|axis| axis.normal().as_vec3());
        let tangent = normal.cross(down).normalize();
        let vertex = |&position: &Vec3| {
            let uv = Vec2::new(right.dot(position - 0.5), down.dot(position - 0.5)) + 0.5;
            ShapeVertex { position, normal, tangent, mirrored: false, uv, color: [255; 4] }
        };
        Self { vertices: corners.iter().map(vertex).collect(), material: None }
    }

    /// Its corners' positions.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position)
    }

    /// A fan of triangles with the polygon's winding.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let first = self.vertices[0].position;
        self.vertices[1..].windows(2).map(move |pair| [first, pair[0].position, pair[1].position])
    }

    fn normal(&self) -> Vec3 {
        area_normal(self.positions()).normalize_or_zero()
    }

    fn transformed(&self, transform: Transform) -> Self {
        let matrix = transform.matrix();
        let mut polygon = self.clone();
        for vertex in &mut polygon.vertices {
            vertex.position = matrix * (vertex.position - 0.5) + 0.5;
            vertex.normal = matrix * vertex.normal;
            vertex.tangent = matrix * vertex.tangent;
            vertex.mirrored ^= transform.is_mirrored();
        }
        if transform.is_mirrored() {
            polygon.vertices.reverse();
        }
        polygon
    }

    /// Under any transform about the cell's centre.
    fn placed(&self, transform: Affine3A) -> Self {
        let matrix = Mat3::from(transform.matrix3);
        let (of_normals, is_mirrored) = (matrix.inverse().transpose(), matrix.determinant() < 0.0);
        let mut polygon = self.clone();
        for vertex in &mut polygon.vertices {
            vertex.position = transform.transform_point3(vertex.position - 0.5) + 0.5;
            vertex.normal = (of_normals * vertex.normal).normalize_or(vertex.normal);
            vertex.tangent = (matrix * vertex.tangent).normalize_or(vertex.tangent);
            vertex.mirrored ^= is_mirrored;
        }
        if is_mirrored {
            polygon.vertices.reverse();
        }
        polygon
    }

    /// The side of the cell that it lies on and looks out of.
    fn side(&self) -> Option<Face> {
        let face = nearest_face(self.normal());
        let level = f32::from(u8::from(face.is_positive()));
        let on_side = |position: Vec3| {
            (position[face.axis()] - level).abs() < FLUSH
                && (position - 0.5).abs().max_element() < 0.5 + FLUSH
        };
        self.positions().all(on_side).then_some(face)
    }

    /// Its shadow on the side that it most nearly faces. Opposite sides share their axes.
    fn outline(&self) -> SmallVec<[Vec2; 4]> {
        let [u, v] = nearest_face(self.normal()).plane_axes();
        self.positions().map(|position| Vec2::new(position[u], position[v])).collect()
    }
}

fn area_normal(mut corners: impl Iterator<Item = Vec3>) -> Vec3 {
    let [a, b, c] = [(); 3].map(|()| corners.next().unwrap_or_default());
    (b - a).cross(c - a)
}

/// Ties go to Y, so that a slope shows the top's tile, and then to X.
fn nearest_face(normal: Vec3) -> Face {
    let axis = (normal.abs() + Vec3::new(1e-3, 2e-3, 0.0)).max_position();
    Face::on_axis(axis, normal[axis] > 0.0)
}

/// A directed plane on the grid of built-in shapes, exact enough to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    normal: IVec3,
    eighths: i32,
}

impl Plane {
    fn of(polygon: &Polygon) -> Self {
        let normal = polygon.normal();
        let normal = (normal / normal.abs().max_element()).round();
        let eighths = (normal.dot(polygon.vertices[0].position) * 8.0).round() as i32;
        Self { normal: normal.as_ivec3(), eighths }
    }

    /// The same plane, looking the other way.
    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, eighths: -self.eighths }
    }
}

/// A polygon of an oriented shape, with what culling needs.
#[derive(Clone, Debug)]
pub struct Facet {
    /// Its geometry.
    pub polygon: Polygon,
    /// The side of the unturned block whose tile it shows.
    pub tile_face: Face,
    /// The side of the cell that it lies on.
    pub side: Option<Face>,
    /// Its plane, if other shapes can cover it.
    pub plane: Option<Plane>,
    /// What they must cover to hide it.
    pub extent: Coverage,
}

/// A shape in one orientation.
#[derive(Debug)]
pub struct OrientedShape {
    /// Its surface.
    pub facets: Vec<Facet>,
    touched: [bool; 6],
    is_grid_solid: bool,
    sides: [Coverage; 6],
    planes: Vec<(Plane, Coverage)>,
    volume: OnceLock<Box<Volume>>,
}

impl OrientedShape {
    /// Whether any facet lies on a side of its cell.
    pub fn touches(&self, face: Face) -> bool {
        self.touched[face.index()]
    }

    /// What it covers of a side of its cell.
    pub fn side(&self, face: Face) -> Coverage {
        self.sides[face.index()]
    }

    /// What it hides, at a side of its cell, of a neighbour with the same built-in shape. Panes and
    /// rails are too thin for [`Self::side`], but two that touch the same shards are equally thick.
    pub fn side_against_same(&self, face: Face) -> Coverage {
        if self.is_grid_solid {
            return self.side(face);
        }
        let facets = self.facets.iter().filter(|facet| facet.side == Some(face));
        facets.fold(Coverage::NONE, |all, facet| all | facet.extent)
    }

    /// What its faces cover of `plane`.
    pub fn on_plane(&self, plane: Plane) -> Coverage {
        self.planes.iter().find(|entry| entry.0 == plane).map_or(Coverage::NONE, |entry| entry.1)
    }

    /// All of its triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.facets.iter().flat_map(|facet| facet.polygon.triangles())
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.volume().overlaps(other.volume())
    }

    fn volume(&self) -> &Volume {
        self.volume.get_or_init(|| Box::new(Volume::of(&self.triangles().collect::<Vec<_>>())))
    }
}

/// A block's geometry. Each orientation is baked when it is first needed.
#[derive(Debug)]
pub struct Shape {
    polygons: Vec<Polygon>,
    /// Whether inner polygons bound a solid, on planes that [`Plane`] can name.
    is_grid_solid: bool,
    overhang: i32,
    hides_faces: bool,
    /// What bodies collide with instead.
    collision: Option<Box<Shape>>,
    oriented: [OnceLock<Box<OrientedShape>>; Transform::CODES],
}

impl Shape {
    /// From any polygons. Those with no area, or not finite, are left out.
    pub fn from_polygons(mut polygons: Vec<Polygon>) -> Self {
        polygons.retain(|polygon| {
            polygon.vertices.len() >= 3
                && polygon.positions().all(Vec3::is_finite)
                && polygon.normal() != Vec3::ZERO
        });
        let from_centre = polygons.iter().flat_map(Polygon::positions).map(|p| (p - 0.5).abs());
        let outside = from_centre.fold(Vec3::ZERO, Vec3::max).max_element() - 0.5 - FLUSH;
        let overhang = (outside.ceil() as i32).clamp(0, MAX_COORDINATE);
        Self {
            polygons,
            overhang,
            is_grid_solid: false,
            hides_faces: true,
            collision: None,
            oriented: [const { OnceLock::new() }; _],
        }
    }

    /// The same polygons under a transform about the cell's centre.
    pub fn placed(&self, transform: Affine3A) -> Self {
        Self::from_polygons(self.polygons.iter().map(|p| p.placed(transform)).collect())
    }

    /// Has it cover no side of its cell, so that it hides no neighbour's face and stops no light.
    pub fn hiding_nothing(self) -> Self {
        Self { hides_faces: false, ..self }
    }

    /// Has bodies collide with `collision` instead.
    pub fn colliding_as(self, collision: Self) -> Self {
        let overhang = self.overhang.max(collision.overhang);
        Self { overhang, collision: Some(collision.into()), ..self }
    }

    /// What bodies collide with.
    pub fn collision(&self) -> &Self {
        self.collision.as_deref().unwrap_or(self)
    }

    /// Whether it looks like the surface of a solid: from each direction, as much of it faces one
    /// way as the other.
    pub fn is_closed(&self) -> bool {
        let triangles = self.polygons.iter().flat_map(Polygon::triangles);
        let areas = triangles.map(|corners| area_normal(corners.into_iter()));
        let (sum, total) = areas.fold((Vec3::ZERO, 0.0), |(s, t), a| (s + a, t + a.length()));
        sum.length() <= 1e-4 * total
    }

    pub(super) fn grid_solid(polygons: Vec<Polygon>) -> Self {
        Self { is_grid_solid: true, ..Self::from_polygons(polygons) }
    }

    /// Whether it has nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// Over how many cells it sticks out of its own.
    pub fn overhang(&self) -> i32 {
        self.overhang
    }

    /// The shape under `transform`.
    pub fn oriented(&self, transform: Transform) -> &OrientedShape {
        self.oriented[usize::from(transform.canonical().code())]
            .get_or_init(|| Box::new(self.bake(transform)))
    }

    fn bake(&self, transform: Transform) -> OrientedShape {
        let facets: Vec<_> = self.polygons.iter().map(|p| self.facet(p, transform)).collect();
        let mut sides = [Coverage::NONE; 6];
        let mut planes: Vec<(Plane, Coverage)> = Vec::new();
        for facet in facets.iter().filter(|_| self.hides_faces) {
            let Some(plane) = facet.plane else { continue };
            if planes.iter().any(|entry| entry.0 == plane) {
                continue;
            }
            let coplanar = facets.iter().filter(|other| other.plane == facet.plane);
            let covered = if self.is_grid_solid {
                coplanar.fold(Coverage::NONE, |all, other| all | other.extent)
            } else {
                let outlines: Vec<_> = coplanar.map(|other| other.polygon.outline()).collect();
                Coverage::within(&outlines.iter().map(|o| &o[..]).collect::<Vec<_>>())
            };
            planes.push((plane, covered));
            if let Some(side) = facet.side {
                sides[side.index()] = covered;
            }
        }
        let touched = Face::ALL.map(|side| facets.iter().any(|facet| facet.side == Some(side)));
        let is_grid_solid = self.is_grid_solid;
        OrientedShape { facets, touched, is_grid_solid, sides, planes, volume: OnceLock::new() }
    }

    fn facet(&self, unturned: &Polygon, transform: Transform) -> Facet {
        let polygon = unturned.transformed(transform);
        let side = polygon.side();
        let plane = (self.is_grid_solid || side.is_some()).then(|| Plane::of(&polygon));
        let extent = match plane {
            None => Coverage::FULL,
            Some(_) if self.is_grid_solid => Coverage::of_grid_polygon(&polygon.outline()),
            Some(_) => Coverage::touched_by(&polygon.outline()),
        };
        Facet { tile_face: nearest_face(unturned.normal()), polygon, side, plane, extent }
    }
}
