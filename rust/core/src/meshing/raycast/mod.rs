//! Rays against the true shapes of voxels, with no mesh and no physics.

mod ray;

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3};
use ray::{Ray, Walk};

use super::Section;
use super::culling::Purpose;
use super::smoothing::{allowed_by, shift_of, smoothed_side};
use crate::blocks::{BlockTable, Facet, OrientedShape};
use crate::grid::Chunk;
use crate::layer::{Layer, stack};
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{BlockId, CellBox, Face, PackedVoxel, PointType};

/// Where a ray met a voxel. All is in world cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The voxel's cell.
    pub cell: IVec3,
    /// The side of that cell on which a voxel would be placed against the hit.
    pub side: Face,
    /// The point that was hit.
    pub position: DVec3,
    /// Of unit length, away from the voxel.
    pub normal: DVec3,
    /// The place of the voxel's layer in the list.
    pub layer: usize,
    /// The shape that was hit.
    pub voxel: PackedVoxel,
}

/// What a ray passes through.
#[derive(Clone, Copy, Debug)]
pub struct RayFilter<'a> {
    /// These blocks,
    pub excluded: &'a [BlockId],
    /// and all cells above this height.
    pub slice_height: i32,
}

impl Default for RayFilter<'_> {
    fn default() -> Self {
        Self { excluded: &[], slice_height: i32::MAX }
    }
}

/// The first face that the segment meets from its front. So a ray that starts inside a voxel
/// does not hit that one. Layers are listed from the bottom up.
pub fn raycast(
    layers: &[&Layer],
    blocks: &BlockTable,
    [from, to]: [DVec3; 2],
    filter: RayFilter<'_>,
) -> Option<RayHit> {
    let visible = layers.iter().filter(|layer| layer.placement().visible);
    let reach = CellBox::around(
        visible.filter_map(|l| Some(l.grid().reach()?.translated(l.placement().position))),
    )?;
    let query = |end: DVec3, margin: i32| {
        Some(RayQuery {
            layers,
            blocks,
            filter,
            ray: Ray::clipped(from, end, reach.grown(margin))?,
        })
    };
    let within_cells = query(to, 2).and_then(|query| query.walk());
    if blocks.max_overhang() == 0 {
        return within_cells;
    }
    let end = within_cells.map_or(to, |hit| hit.position);
    query(end, blocks.max_overhang() + 1)
        .and_then(|query| query.hit_overhanging(Purpose::Drawing))
        .or(within_cells)
}

/// The collidable voxel that a physics hit at `point`, in cells, belongs to.
///
/// That is the cell just behind the surface, unless the hit is on an edge or smoothing has bent
/// the surface into a neighbour. Then it is the nearest one. A mesh that sticks out of its cell
/// belongs to that cell.
pub fn cell_behind(layers: &[&Layer], blocks: &BlockTable, point: DVec3, normal: DVec3) -> IVec3 {
    let step = normal.normalize_or_zero() * 0.01;
    let inside = point - step;
    let limit = DVec3::splat(MAX_COORDINATE.into());
    let cell = inside.clamp(-limit, limit).floor().as_ivec3();
    if blocks.max_overhang() > 0
        && let Some(ray) = Ray::clipped(point + step, inside, CellBox::single(cell).grown(1))
        && let Some(hit) = (RayQuery { layers, blocks, filter: RayFilter::default(), ray })
            .hit_overhanging(Purpose::Collision)
    {
        return hit.cell;
    }
    let is_solid = |at: &IVec3| {
        let mut shapes = stack::composite(layers, blocks, *at).flat_map(|(_, held)| held.shapes());
        shapes.any(|voxel| blocks.block(voxel.block()).collidable)
    };
    let distance = |at: &IVec3| inside.distance(inside.clamp(at.as_dvec3(), at.as_dvec3() + 1.0));
    let around = || CellBox::single(cell).grown(1).cells().filter(is_solid);
    let nearest = || around().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Some(cell).filter(is_solid).or_else(nearest).unwrap_or(cell)
}

/// A hit, after how far along the ray it is.
type Found = Option<(f64, RayHit)>;

fn nearest(hits: impl Iterator<Item = (f64, RayHit)>) -> Found {
    hits.reduce(|best, next| if next.0 < best.0 - 1e-9 { next } else { best })
}

/// On a slope, a new voxel goes above or below rather than beside.
fn side_of(normal: DVec3) -> Face {
    let axis = (normal.abs() + DVec3::Y * 1e-3).max_position();
    Face::on_axis(axis, normal[axis] > 0.0)
}

struct RayQuery<'a> {
    layers: &'a [&'a Layer],
    blocks: &'a BlockTable,
    filter: RayFilter<'a>,
    ray: Ray,
}

impl RayQuery<'_> {
    /// The first hit on a shape that stays within its cell.
    fn walk(&self) -> Option<RayHit> {
        let mut walk = Walk::new(self.ray);
        let mut section = None;
        let mut is_smooth = false;
        while walk.entry() <= self.ray.length {
            let current = Section::of(walk.cell());
            if section.replace(current) != Some(current) {
                let Some(smooth) = self.has_smooth_voxels(current.cells().grown(1)) else {
                    walk.leave(current.cells());
                    continue;
                };
                is_smooth = smooth;
            }
            let hit = if is_smooth {
                self.hit_near(&walk)
            } else {
                self.hit_in(walk.cell(), &walk, false)
            };
            if let Some((_, hit)) = hit {
                return Some(hit);
            }
            walk.leave(CellBox::single(walk.cell()));
        }
        None
    }

    /// The first hit on a mesh that sticks out of its cell. The ray need not pass through that cell,
    /// so it is looked for in the chunks near the ray.
    fn hit_overhanging(&self, purpose: Purpose) -> Option<RayHit> {
        let overhang = |voxel: PackedVoxel| {
            let block = self.blocks.block(voxel.block());
            let is_wanted = purpose == Purpose::Drawing || block.collidable;
            let counts = is_wanted && !self.filter.excluded.contains(&voxel.block());
            if counts { self.blocks.overhang(&block) } else { 0 }
        };
        let mut hits = Vec::new();
        for cells in self.layers.iter().flat_map(|layer| self.cells_near(layer, overhang)) {
            for cell in cells.cells() {
                for (layer, voxel, _) in self.shapes(cell) {
                    let margin = overhang(voxel);
                    if margin == 0
                        || self.ray.cells_in(CellBox::single(cell).grown(margin)).is_none()
                    {
                        continue;
                    }
                    let block = self.blocks.block(voxel.block());
                    let shape = match purpose {
                        Purpose::Drawing => self.blocks.shape(&block, voxel, |_| false),
                        Purpose::Collision => self.blocks.collision_shape(&block, voxel, |_| false),
                    };
                    hits.extend(self.ray.first_hit(cell, shape.triangles()).map(
                        |(distance, normal)| {
                            let (side, position) = (side_of(normal), self.ray.at(distance));
                            (distance, RayHit { cell, side, position, normal, layer, voxel })
                        },
                    ));
                }
            }
        }
        nearest(hits.into_iter()).map(|(_, hit)| hit)
    }

    /// Boxes around the cells of `layer` whose `overhang` may reach the ray.
    fn cells_near(&self, layer: &Layer, overhang: impl Fn(PackedVoxel) -> i32) -> Vec<CellBox> {
        let (grid, placement) = (layer.grid(), layer.placement());
        let region = self.ray.cells().grown(self.blocks.max_overhang());
        let near = |(coords, chunk): (IVec3, &Arc<Chunk>)| {
            let cells = grid.size().cells_of(coords).translated(placement.position);
            let passed = self.ray.cells_in(cells.grown(self.blocks.max_overhang()))?;
            let voxels = chunk.distinct_cells().flat_map(|(cell, _)| cell.shapes());
            let margin = voxels.map(&overhang).max().filter(|&margin| margin > 0)?;
            passed.grown(margin).intersection(cells)
        };
        let chunks = grid.chunks_in(region.translated(-placement.position));
        chunks.into_iter().filter(|_| placement.visible).filter_map(near).collect()
    }

    /// None if no chunk touches `cells`; else whether any that does has a smooth voxel.
    fn has_smooth_voxels(&self, cells: CellBox) -> Option<bool> {
        let visible = self.layers.iter().filter(|layer| layer.placement().visible);
        let chunks = visible.flat_map(|layer| {
            let range = cells
                .translated(-layer.placement().position)
                .coarsened(layer.grid().size().shift());
            range.cells().filter_map(|coords| layer.grid().chunk(coords))
        });
        let smooth = chunks.map(|c| {
            c.distinct_cells().any(|s| s.0.attributes().point_type() != PointType::NORMAL)
        });
        smooth.reduce(|a, b| a | b)
    }

    /// The shapes shown at `cell`, top first, each with its layer and its point type.
    fn shapes(&self, cell: IVec3) -> impl Iterator<Item = (usize, PackedVoxel, PointType)> {
        let layers = if cell.y <= self.filter.slice_height { self.layers } else { &[] };
        stack::composite(layers, self.blocks, cell).flat_map(|(layer, held)| {
            held.shapes().map(move |voxel| (layer, voxel, held.attributes().point_type()))
        })
    }

    /// Smoothing bends faces into the neighbouring cells, so all of those are tried.
    fn hit_near(&self, walk: &Walk) -> Found {
        let around = CellBox::single(walk.cell()).grown(1).cells();
        nearest(
            around
                .filter_map(|cell| self.hit_in(cell, walk, true))
                .filter(|hit| hit.0 <= walk.exit() + 1e-9),
        )
    }

    fn hit_in(&self, cell: IVec3, walk: &Walk, may_be_smooth: bool) -> Found {
        let shapes = self
            .shapes(cell)
            .filter(|(_, voxel, _)| !self.filter.excluded.contains(&voxel.block()));
        nearest(shapes.filter_map(|(layer, voxel, point_type)| {
            let block = self.blocks.block(voxel.block());
            let (distance, normal, side) =
                if may_be_smooth && block.is_cube() && point_type != PointType::NORMAL {
                    self.hit_smooth_cube(cell)?
                } else if cell != walk.cell() || self.blocks.overhang(&block) > 0 {
                    return None;
                } else if block.is_cube() {
                    walk.entry_side().map(|side| (walk.entry(), side.normal().as_dvec3(), side))?
                } else {
                    let joined = |side: Face| {
                        self.shapes(cell + side.normal())
                            .any(|(_, other, _)| block.joins(&self.blocks.block(other.block())))
                    };
                    let (distance, normal) =
                        self.hit_shape(self.blocks.shape(&block, voxel, joined), walk)?;
                    (distance, normal, side_of(normal))
                };
            Some((
                distance,
                RayHit { cell, side, position: self.ray.at(distance), normal, layer, voxel },
            ))
        }))
    }

    /// On an edge of the cell the side that the ray came through wins, since others may be buried.
    fn hit_shape(&self, shape: &OrientedShape, walk: &Walk) -> Option<(f64, DVec3)> {
        let is_open = |facet: &&Facet| facet.side.is_none() || facet.side == walk.entry_side();
        let open = shape.facets.iter().filter(is_open);
        let facets = open.chain(shape.facets.iter().filter(|facet| !is_open(facet)));
        self.ray.first_hit(walk.cell(), facets.flat_map(|facet| facet.polygon.triangles()))
    }

    fn hit_smooth_cube(&self, cell: IVec3) -> Option<(f64, DVec3, Face)> {
        let around = CellBox::single(cell).grown(1);
        let allowed: Vec<_> = around.cells().map(|at| self.smoothing_at(at)).collect();
        let offset = |corner: IVec3| {
            shift_of(cell + corner, |at| allowed[around.index_of(at)])
                .map_or(Vec3::ZERO, |shift| shift.offset)
        };
        let hits = Face::ALL.into_iter().filter_map(|side| {
            let triangles = smoothed_side(side, offset);
            let (distance, normal) = self.ray.first_hit(cell, triangles.into_iter())?;
            // On a seam, a side that lies against a neighbour must lose to the surface.
            let is_buried = allowed[around.index_of(cell + side.normal())].is_some();
            Some((distance + if is_buried { 1e-6 } else { 0.0 }, normal, side))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// None for air; else the axes along which the cell lets its corners move.
    fn smoothing_at(&self, cell: IVec3) -> Option<PointType> {
        allowed_by(self.shapes(cell).map(|(_, voxel, point_type)| (voxel, point_type)), self.blocks)
    }
}
