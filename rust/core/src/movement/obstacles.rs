//! The collidable voxels near a box, as cubes and triangles.

use glam::{DVec3, IVec3, Vec3};

use crate::blocks::BlockTable;
use crate::grid::ChunkSize;
use crate::layer::{Layer, stack};
use crate::meshing::{allowed_by, shift_of, smoothed_side};
use crate::voxel::{Cell, CellBox, Face, PackedVoxel, PointType};

/// Up to this many cells are read without first asking whether any chunk is there.
const FEW_CELLS: u64 = 128;

/// In world cells.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    Cube(IVec3),
    Triangle([DVec3; 3]),
}

impl Obstacle {
    /// Its lowest and its highest corner.
    #[inline]
    pub fn bounds(self) -> [DVec3; 2] {
        match self {
            Self::Cube(cell) => [cell.as_dvec3(), cell.as_dvec3() + 1.0],
            Self::Triangle([a, b, c]) => [a.min(b).min(c), a.max(b).max(c)],
        }
    }
}

pub(super) struct Obstacles<'a> {
    /// The visible ones, from the bottom up.
    pub layers: &'a [&'a Layer],
    pub blocks: &'a BlockTable,
}

impl Obstacles<'_> {
    /// Whether any chunk touches some world cells.
    pub fn has_chunks(&self, cells: CellBox) -> bool {
        self.layers.iter().any(|layer| {
            !layer.grid().chunks_in(cells.translated(-layer.placement().position)).is_empty()
        })
    }

    /// Visits all that reach into some world cells, and some around those.
    pub fn for_each(&self, cells: CellBox, mut visit: impl FnMut(Obstacle)) {
        let Some(reach) = self.reach_into(cells) else { return };
        let around = cells.grown(reach);
        let mut visit_all = |part: CellBox| {
            for row in part.rows() {
                for cell in (row.x..=part.max.x).map(|x| row.with_x(x)) {
                    self.visit_cell(cell, cells.contains(cell), &mut visit);
                }
            }
        };
        if around.volume() <= FEW_CELLS {
            return visit_all(around);
        }
        let parts = ChunkSize::DEFAULT.split(around).map(|(_, part)| part);
        parts.filter(|&part| self.has_chunks(part)).for_each(visit_all);
    }

    /// From how far away a voxel may reach into some world cells. None if no chunk is near them.
    fn reach_into(&self, cells: CellBox) -> Option<i32> {
        let overhang = self.blocks.max_overhang();
        let reach_of = |(cell, _): (Cell, _)| {
            let blocks =
                cell.shapes().filter(|_| overhang > 0).map(|v| self.blocks.block(v.block()));
            let overhangs = blocks.filter(|b| b.collidable).map(|b| self.blocks.overhang(&b));
            overhangs.fold((cell.attributes().point_type() != PointType::NORMAL).into(), i32::max)
        };
        let chunks = self.layers.iter().flat_map(|layer| {
            let near = cells.grown(overhang.max(1)).translated(-layer.placement().position);
            layer.grid().chunks_in(near)
        });
        chunks.filter_map(|(_, chunk)| chunk.distinct_cells().map(reach_of).max()).max()
    }

    fn shapes(&self, cell: IVec3) -> impl Iterator<Item = (PackedVoxel, PointType)> {
        stack::composite(self.layers, self.blocks, cell).flat_map(|(_, held)| {
            held.shapes().map(move |voxel| (voxel, held.attributes().point_type()))
        })
    }

    /// Unless it `is_near`, only what may stick out of the cell.
    #[inline]
    fn visit_cell(&self, cell: IVec3, is_near: bool, visit: &mut impl FnMut(Obstacle)) {
        for (_, held) in stack::composite(self.layers, self.blocks, cell) {
            for voxel in held.shapes() {
                let block = self.blocks.block(voxel.block());
                if !block.collidable {
                    continue;
                }
                if !block.is_cube() {
                    if is_near || self.blocks.overhang(&block) > 0 {
                        let joined = |side: Face| {
                            let mut others = self.shapes(cell + side.normal());
                            others.any(|(other, _)| block.joins(&self.blocks.block(other.block())))
                        };
                        let triangles =
                            self.blocks.collision_shape(&block, voxel, joined).triangles();
                        triangles.for_each(|corners| visit(triangle(cell, corners)));
                    }
                } else if held.attributes().point_type() != PointType::NORMAL {
                    self.visit_smooth_cube(cell, visit);
                } else if is_near {
                    visit(Obstacle::Cube(cell));
                }
            }
        }
    }

    /// Its sides that no collidable cube covers, as its collider has them.
    fn visit_smooth_cube(&self, cell: IVec3, visit: &mut impl FnMut(Obstacle)) {
        let is_covered = |side: Face| {
            let shapes = self.shapes(cell + side.normal());
            let mut blocks = shapes.map(|(voxel, _)| self.blocks.block(voxel.block()));
            blocks.any(|block| block.is_cube() && block.collidable)
        };
        let offset = |corner: IVec3| {
            shift_of(cell + corner, |at| allowed_by(self.shapes(at), self.blocks))
                .map_or(Vec3::ZERO, |shift| shift.offset)
        };
        let sides = Face::ALL.into_iter().filter(|&side| !is_covered(side));
        sides.flat_map(|side| smoothed_side(side, offset)).for_each(|t| visit(triangle(cell, t)));
    }
}

fn triangle(cell: IVec3, corners: [Vec3; 3]) -> Obstacle {
    Obstacle::Triangle(corners.map(|corner| cell.as_dvec3() + corner.as_dvec3()))
}
