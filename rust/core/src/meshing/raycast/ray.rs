//! The geometry of a ray on the grid.

use glam::{DVec3, IVec3, Vec3};

use crate::voxel::{CellBox, Face};

const TOLERANCE: f64 = 1e-7;

/// A segment in cells, by its start, its unit direction and its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    origin: DVec3,
    direction: DVec3,
    pub length: f64,
}

impl Ray {
    /// The part of a segment within `bounds`; none if that is empty or the segment is no segment.
    pub fn clipped(from: DVec3, to: DVec3, bounds: CellBox) -> Option<Self> {
        let direction = (to - from).try_normalize()?;
        let (low, high) = (bounds.min.as_dvec3(), (bounds.max + 1).as_dvec3());
        let (mut start, mut end) = (0.0_f64, from.distance(to));
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [low, high].map(|side| (side[axis] - from[axis]) / direction[axis]);
                (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
            } else if !(low[axis]..high[axis]).contains(&from[axis]) {
                return None;
            }
        }
        // The clamps only matter for a start so far away that rounding has lost the box.
        let origin = (from + direction * start).clamp(low, high);
        (start <= end).then(|| Self {
            origin,
            direction,
            length: (end - start).min(low.distance(high)),
        })
    }

    pub fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The box around the cells that it passes.
    pub fn cells(self) -> CellBox {
        CellBox::new(self.origin.floor().as_ivec3(), self.at(self.length).floor().as_ivec3())
    }

    /// The same for its part within `bounds`, if it has one.
    pub fn cells_in(self, bounds: CellBox) -> Option<CellBox> {
        Self::clipped(self.origin, self.at(self.length), bounds).map(Self::cells)
    }

    /// The distance and the normal of the nearest triangle that it meets from the front, or on an
    /// edge the first. They are anticlockwise, and measured from the corner of `cell`.
    pub fn first_hit(
        self,
        cell: IVec3,
        triangles: impl Iterator<Item = [Vec3; 3]>,
    ) -> Option<(f64, DVec3)> {
        let origin = self.origin - cell.as_dvec3();
        let hits = triangles.filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a).try_normalize()?;
            let approach = normal.dot(self.direction);
            let distance = normal.dot(a - origin) / approach;
            let point = origin + self.direction * distance;
            let is_inside = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| normal.dot((to - from).cross(point - from)) >= -TOLERANCE);
            let is_reached = (-TOLERANCE..=self.length + TOLERANCE).contains(&distance);
            (approach < 0.0 && is_inside && is_reached).then_some((distance.max(0.0), normal))
        });
        hits.reduce(|best, next| if next.0 < best.0 - TOLERANCE { next } else { best })
    }
}

/// The cells along a ray, each sharing a face with the last, so that no seam lets it through.
#[derive(Debug)]
pub(super) struct Walk {
    ray: Ray,
    cell: IVec3,
    entry: f64,
    entry_side: Option<Face>,
}

impl Walk {
    pub fn new(ray: Ray) -> Self {
        let mut walk =
            Self { ray, cell: ray.origin.floor().as_ivec3(), entry: 0.0, entry_side: None };
        // A ray that starts on a face enters the cell in front of it through that face.
        for axis in
            (0..3).filter(|&axis| ray.origin[axis].fract() == 0.0 && ray.direction[axis] != 0.0)
        {
            let backwards = ray.direction[axis] < 0.0;
            walk.cell[axis] -= i32::from(backwards);
            let is_steeper =
                |side: Face| ray.direction[axis].abs() > ray.direction[side.axis()].abs();
            if walk.entry_side.is_none_or(is_steeper) {
                walk.entry_side = Some(Face::on_axis(axis, backwards));
            }
        }
        walk
    }

    pub fn cell(&self) -> IVec3 {
        self.cell
    }

    /// How far along the ray the current cell begins.
    pub fn entry(&self) -> f64 {
        self.entry
    }

    /// The side through which the ray came in; none if it started inside.
    pub fn entry_side(&self) -> Option<Face> {
        self.entry_side
    }

    /// How far along the ray the current cell ends.
    pub fn exit(&self) -> f64 {
        self.exits(CellBox::single(self.cell)).min_element()
    }

    fn exits(&self, cells: CellBox) -> DVec3 {
        let Ray { origin, direction, .. } = self.ray;
        let far = IVec3::select(direction.cmpgt(DVec3::ZERO), cells.max + 1, cells.min);
        DVec3::select(
            direction.cmpeq(DVec3::ZERO),
            DVec3::INFINITY,
            (far.as_dvec3() - origin) / direction,
        )
    }

    /// Moves on to the first cell beyond `cells`, which hold the current one.
    pub fn leave(&mut self, cells: CellBox) {
        let exits = self.exits(cells);
        let axis = exits.min_position();
        let forwards = self.ray.direction[axis] > 0.0;
        self.entry = exits[axis].max(self.entry);
        self.entry_side = Some(Face::on_axis(axis, !forwards));
        self.cell = self.ray.at(self.entry).floor().as_ivec3().clamp(cells.min, cells.max);
        self.cell[axis] = if forwards { cells.max[axis] + 1 } else { cells.min[axis] - 1 };
    }
}
