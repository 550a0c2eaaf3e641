//! The two searches for loose voxels: within a box, and from an edit outwards.

use std::cmp::Reverse;

use glam::IVec3;

use super::Anchor;
use super::cut::{Islands, Run};
use super::flood::{Loose, Rules, find_loose};
use super::tiles::Scene;
use crate::grid::ChunkSize;
use crate::layer::{Editable, stack};
use crate::voxel::limits::{MAX_ARRAY_CELLS, check_range};
use crate::voxel::{Cell, CellBox, InputError};

/// The most cells that one search within a box covers: a cube of side 256.
pub const MAX_SEARCH_CELLS: i64 = 1 << 24;
/// The most pieces that one search cuts out. Jolt allows ten times as many bodies in all.
pub const MAX_BODIES: i64 = 1024;
/// The size past which a piece stays, unless the caller gives another.
pub const DEFAULT_MAX_CELLS: i64 = 2_000_000;

/// Looks for the islands that lie wholly inside a box.
#[derive(Clone, Debug)]
pub struct Search {
    region: CellBox,
    anchor: Anchor,
    min_voxels: u64,
    max_bodies: usize,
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

    /// Loads what [`Self::find`] reads of endless layers.
    pub fn load(&self, layers: &mut [impl Editable]) -> Result<(), InputError> {
        let mut visible = layers.iter_mut().filter(|layer| layer.layer().placement().visible);
        visible.try_for_each(|layer| layer.load_area(self.region.grown(1)))
    }

    /// If the layers are a body, `is_body` has it left alone while it is all one piece.
    pub fn find(&self, scene: Scene<'_>, is_body: bool) -> Result<Islands, InputError> {
        let occupied = CellBox::around(scene.chunks_in(self.region));
        let Some(region) = occupied.and_then(|cells| cells.intersection(self.region)) else {
            return Ok(Islands::default());
        };
        let cells = i64::try_from(region.volume()).unwrap_or(i64::MAX);
        check_range::<i64>("the number of cells to search", cells, 1..=MAX_SEARCH_CELLS)?;
        let holds = &|cells| region.union(cells) != region || self.anchor.holds_any(cells);
        let rules = Rules { holds, floor: None, max_cells: u64::MAX };
        let loose = find_loose(scene, &scene.occupied_parts(region), rules);
        let is_inside = |cells| region.union(cells) == region;
        let is_whole = is_body
            && !loose.has_held
            && matches!(loose.sizes[..], [size] if size >= self.min_voxels)
            && stack::visible_bounds(scene.layers).is_some_and(is_inside);
        Ok(largest(loose, self.min_voxels, usize::from(is_whole), self.max_bodies))
    }
}

/// Looks for what edits have left unsupported, however far it reaches.
#[derive(Clone, Debug)]
pub struct SearchAround {
    edits: Vec<CellBox>,
    max_cells: u64,
    leaves_falling_blocks: bool,
}

/// What the voxels of a [`SearchAround`] stand on.
#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// The land that is not loaded.
    Endless,
    /// This level, the lowest with a solid voxel.
    Floor(i32),
    /// Nothing, since they are a body. Its largest part stays, unless another is held.
    Body,
}

impl SearchAround {
    /// From a caller's arguments.
    pub fn new(edits: Vec<CellBox>, max_cells: i64) -> Result<Self, InputError> {
        let max_cells = check_range("max_cells", max_cells, 1..=MAX_ARRAY_CELLS.cast_signed())?;
        Ok(Self { edits, max_cells, leaves_falling_blocks: false })
    }

    /// For a world that ticks: a group of nothing but falling blocks stays, and falls cell by cell.
    pub fn leaving_falling_blocks(self, leaves_falling_blocks: bool) -> Self {
        Self { leaves_falling_blocks, ..self }
    }

    /// Starts from the voxels in the edits' boxes, and those that share a face with the boxes.
    pub fn find(&self, scene: Scene<'_>, base: Base) -> Result<Islands, InputError> {
        let grown = self.edits.iter().flat_map(|&CellBox { min, max }| {
            IVec3::AXES.map(|axis| CellBox { min: min - axis, max: max + axis })
        });
        let starts = Vec::from_iter(grown.flat_map(|cells| scene.occupied_parts(cells)));
        let cells = starts.iter().map(|part| part.volume().cast_signed()).sum::<i64>() / 3;
        check_range::<i64>("the number of cells to search", cells, 0..=MAX_ARRAY_CELLS as i64)?;
        let floor = if let Base::Floor(level) = base { Some(level) } else { None };
        let rules = Rules { holds: &|_| false, floor, max_cells: self.max_cells };
        let mut loose = find_loose(scene, &starts, rules);
        if self.leaves_falling_blocks {
            drop_falling_groups(&mut loose, scene);
        }
        let skipped = usize::from(matches!(base, Base::Body) && !loose.has_held);
        Ok(largest(loose, 1, skipped, MAX_BODIES as usize))
    }
}

/// Empties the groups whose collidable blocks all fall by themselves.
fn drop_falling_groups(Loose { runs, sizes, .. }: &mut Loose, scene: Scene<'_>) {
    let is_rigid = |at| {
        let shapes = scene
            .layers
            .iter()
            .filter_map(|layer| stack::shown_cell(layer, at))
            .flat_map(Cell::shapes);
        shapes
            .map(|shape| scene.blocks.block(shape.block()))
            .any(|block| block.collidable && !block.motion.falls)
    };
    let mut is_kept = vec![false; sizes.len()];
    for (run, group) in runs.iter() {
        is_kept[*group as usize] = is_kept[*group as usize] || run.cells().cells().any(is_rigid);
    }
    runs.retain(|(_, group)| is_kept[*group as usize]);
    sizes.iter_mut().zip(is_kept).for_each(|(size, is_kept)| *size *= u64::from(is_kept));
}

/// Makes pieces of the `most` largest groups after the first `skipped`. Those under `min_voxels`
/// vanish, and the others stay.
fn largest(
    Loose { runs, sizes, .. }: Loose,
    min_voxels: u64,
    skipped: usize,
    most: usize,
) -> Islands {
    let mut by_size = Vec::from_iter((0..sizes.len()).filter(|&group| sizes[group] >= min_voxels));
    by_size.sort_by_key(|&group| Reverse(sizes[group]));
    let (mut ranks, mut pieces) = (vec![u16::MAX; sizes.len()], Vec::<Vec<Run>>::new());
    for (&group, rank) in by_size.iter().skip(skipped).take(most).zip(0..) {
        ranks[group] = rank;
        pieces.push(Vec::new());
    }
    let mut erased = Vec::new();
    for (run, group) in runs {
        let piece = pieces.get_mut(usize::from(ranks[group as usize]));
        erased.extend((piece.is_some() || sizes[group as usize] < min_voxels).then_some(run));
        piece.into_iter().for_each(|piece| piece.push(run));
    }
    Islands::new(pieces, erased)
}
