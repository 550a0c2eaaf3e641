//! Finding unanchored voxels, by joining the runs of neighbouring rows.

use std::cmp::Reverse;
use std::ops::Range;

use glam::IVec3;

use super::Anchor;
use super::occupancy::Occupancy;
use crate::grid::ChunkSize;
use crate::layer::{Editable, Layer};
use crate::voxel::limits::check_range;
use crate::voxel::{CellBox, InputError};

/// The most cells that one search covers: a cube of side 256.
pub const MAX_SEARCH_CELLS: i64 = 1 << 24;
/// The most pieces that one search keeps. Jolt allows ten times as many bodies in all.
pub const MAX_BODIES: i64 = 1024;

/// Filled world cells side by side along X.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: IVec3,
    pub len: i32,
}

impl Run {
    pub fn cells(self) -> CellBox {
        CellBox { min: self.first, max: self.first.with_x(self.end() - 1) }
    }

    fn end(self) -> i32 {
        self.first.x + self.len
    }
}

/// Where to look for islands, and which of them to keep.
#[derive(Clone, Debug)]
pub struct Search {
    region: CellBox,
    anchor: Anchor,
    min_voxels: u32,
    max_bodies: usize,
}

/// The groups of voxels, joined by faces, that are not anchored. Runs are in row order.
#[derive(Debug, Default)]
pub struct Islands {
    /// Those that become pieces, the largest first.
    pub(super) kept: Vec<Vec<Run>>,
    /// The runs of every island, kept or not.
    pub(super) all: Vec<Run>,
    is_whole_box: bool,
}

impl Islands {
    /// Whether there is just one, which is kept and is all that the box holds.
    pub fn is_one_whole(&self) -> bool {
        self.is_whole_box
    }
}

impl Search {
    /// From a caller's arguments.
    pub fn new(
        region: CellBox,
        anchor: Anchor,
        min_voxels: i64,
        max_bodies: i64,
    ) -> Result<Self, InputError> {
        ChunkSize::DEFAULT.check_box(region.within_limits("the box")?)?;
        Ok(Self {
            region,
            anchor,
            min_voxels: check_range("min_voxels", min_voxels, 0..=i32::MAX.into())?,
            max_bodies: check_range("max_bodies", max_bodies, 0..=MAX_BODIES)?,
        })
    }

    /// The box that islands must lie in.
    pub fn region(&self) -> CellBox {
        self.region
    }

    /// Loads what [`Self::find`] reads of endless layers, whose unloaded cells would hold nothing.
    pub fn load(&self, layers: &mut [impl Editable]) -> Result<(), InputError> {
        let mut visible = layers.iter_mut().filter(|layer| layer.layer().placement().visible);
        visible.try_for_each(|layer| layer.load_area(self.region.grown(1)))
    }

    /// Looks through the visible layers together.
    pub fn find(&self, layers: &[&Layer]) -> Result<Islands, InputError> {
        let Some(region) = self.occupied_part(layers) else { return Ok(Islands::default()) };
        let cells = i64::try_from(region.volume()).unwrap_or(i64::MAX);
        check_range::<i64>("the number of cells to search", cells, 1..=MAX_SEARCH_CELLS)?;
        let (runs, mut groups) = self.group_runs(layers, region);
        let roots: Vec<_> = (1..=runs.len()).map(|member| groups.root(member)).collect();
        let unanchored =
            || runs.iter().zip(&roots).filter(|&(_, &root)| root != UnionFind::ANCHORED);

        let mut voxels = vec![0; runs.len() + 1];
        unanchored().for_each(|(run, &root)| voxels[root] += run.len.cast_unsigned());
        let mut largest: Vec<_> =
            (0..voxels.len()).filter(|&root| voxels[root] >= self.min_voxels.max(1)).collect();
        largest.sort_by_key(|&root| Reverse(voxels[root]));
        largest.truncate(self.max_bodies);

        let mut ranks = vec![u16::MAX; voxels.len()];
        largest.iter().zip(0..).for_each(|(&root, rank)| ranks[root] = rank);
        let mut kept = vec![Vec::new(); largest.len()];
        for (&run, &root) in unanchored() {
            if let Some(island) = kept.get_mut(usize::from(ranks[root])) {
                island.push(run);
            }
        }
        let is_whole_box = kept.first().is_some_and(|island| island.len() == runs.len());
        Ok(Islands { kept, all: unanchored().map(|(&run, _)| run).collect(), is_whole_box })
    }

    /// The part of the box in which there can be voxels, so that a generous box costs nothing.
    fn occupied_part(&self, layers: &[&Layer]) -> Option<CellBox> {
        let visible = layers.iter().filter(|layer| layer.placement().visible);
        CellBox::around(visible.flat_map(|layer| {
            let (grid, position) = (layer.grid(), layer.placement().position);
            let chunks = grid.chunks_in(self.region.translated(-position)).into_iter();
            chunks.map(move |(coords, _)| grid.size().cells_of(coords).translated(position))
        }))?
        .intersection(self.region)
    }

    /// The runs in `region` and one cell around it. Run `i` is member `i + 1` of the groups.
    fn group_runs(&self, layers: &[&Layer], region: CellBox) -> (Vec<Run>, UnionFind) {
        let around = region.grown(1);
        let height = around.size().y as usize;
        let (mut runs, mut groups) = (Vec::new(), UnionFind::new());
        // For each Y, the runs of the latest row there.
        let mut latest = vec![0..0; height];
        for (row, spans) in Occupancy::of(layers, around, |_| true).rows() {
            let start = runs.len();
            for span in spans {
                let run = Run { first: row.with_x(span.start), len: span.end - span.start };
                let cells = run.cells();
                groups.add(region.union(cells) != region || self.anchor.holds_any(cells));
                runs.push(run);
            }
            let y = (row.y - around.min.y) as usize;
            for neighbours in &latest[y.saturating_sub(1)..=y] {
                join_rows(&runs, neighbours.clone(), start..runs.len(), &mut groups);
            }
            latest[y] = start..runs.len();
        }
        (runs, groups)
    }
}

/// Joins the runs of two neighbouring rows that share a face.
#[inline]
fn join_rows(runs: &[Run], mut a: Range<usize>, mut b: Range<usize>, groups: &mut UnionFind) {
    while !a.is_empty() && !b.is_empty() {
        let (one, other) = (runs[a.start], runs[b.start]);
        if one.first.x < other.end() && other.first.x < one.end() {
            groups.join(a.start + 1, b.start + 1);
        }
        if one.end() < other.end() { a.start += 1 } else { b.start += 1 }
    }
}

/// Disjoint sets whose root is their lowest member, so that [`Self::ANCHORED`] always is one.
struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    const ANCHORED: usize = 0;

    fn new() -> Self {
        Self { parents: vec![Self::ANCHORED as u32] }
    }

    fn add(&mut self, is_anchored: bool) {
        self.parents.push(if is_anchored { Self::ANCHORED } else { self.parents.len() } as u32);
    }

    #[inline]
    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    #[inline]
    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
