use super::{Mask, Mirror, Mix};
use crate::blocks::BlockTable;
use crate::grid::Chunk;
use crate::layer::{Editable, Layer};
use crate::voxel::{
    Attributes, Cell, CellBox, Face, InputError, PackedVoxel, PointType, Tile, Transform,
};

/// What a brush does to each of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Fills air, and leaves voxels alone.
    Place(PackedVoxel),
    /// Leaves air.
    Erase,
    /// Changes voxels, and leaves air alone. Smoothing stays, and so does the orientation of a
    /// shape that the new block also has.
    Replace(PackedVoxel),
    /// Fills air, and joins a single shape that it does not overlap.
    Merge(PackedVoxel),
    /// Paints a tile on voxels, or takes it off.
    Tile(Option<Tile>),
    /// Sets the point type of voxels.
    Smooth(PointType),
}

impl Action {
    /// What it makes of `cell`.
    pub fn result(self, cell: Cell, blocks: &BlockTable) -> Cell {
        let attributes = cell.attributes();
        match self {
            Self::Place(voxel) | Self::Merge(voxel) if cell.is_air() => Cell::plain(Some(voxel)),
            Self::Merge(voxel) if blocks.can_merge(cell, voxel) => cell.merged_with(voxel),
            Self::Place(_) | Self::Merge(_) => cell,
            Self::Erase => Cell::AIR,
            Self::Replace(_) if cell.is_air() => cell,
            Self::Replace(voxel) => {
                let shape = |voxel: PackedVoxel| blocks.block(voxel.block()).shape;
                let replaced = match cell.shapes().all(|old| shape(old) == shape(voxel)) {
                    true => cell
                        .map_shapes(|old| Some(PackedVoxel::new(voxel.block(), old.transform()))),
                    false => Cell::plain(Some(voxel)),
                };
                replaced.with_attributes(Attributes::new(attributes.point_type(), None, 0))
            }
            Self::Tile(tile) => cell.with_attributes(attributes.with_tile(tile)),
            Self::Smooth(point) => cell.with_attributes(attributes.with_point_type(point)),
        }
    }

    /// The same action in a mirror.
    pub(super) fn flipped(self, flips: Transform, blocks: &BlockTable) -> Self {
        let flip = |voxel: PackedVoxel| {
            // Flipping such a cube would only break the run of its texture, or put grass beneath.
            let block = blocks.block(voxel.block());
            let sides = [Face::NegX, Face::PosZ, Face::NegZ].map(|side| block.tile_of(side));
            let is_plain = block.is_cube() && sides == [block.tile_of(Face::PosX); 3];
            if is_plain || flips == Transform::IDENTITY { voxel } else { voxel.turned(flips) }
        };
        match self {
            Self::Place(voxel) => Self::Place(flip(voxel)),
            Self::Replace(voxel) => Self::Replace(flip(voxel)),
            Self::Merge(voxel) => Self::Merge(flip(voxel)),
            other => other,
        }
    }
}

/// Does an action, or a mix of them, to the world cells of `mask` and of its images: all of it, or
/// on an error none.
pub fn paint(
    layer: &mut impl Editable,
    mask: &Mask,
    actions: impl Into<Mix<Action>>,
    mirror: Mirror,
    blocks: &BlockTable,
) -> Result<(), InputError> {
    let images = mirror.images(mask);
    for bounds in images.iter().map(|image| &image.1).chain([mask]).filter_map(Mask::bounds) {
        bounds.within_limits("the brush")?;
    }
    for part in images.iter().map(|image| &image.1).chain([mask]).flat_map(Mask::parts) {
        layer.load_area(part)?;
    }
    let (layer, mix) = (layer.layer_mut(), actions.into());
    paint_mask(layer, mask, &mix, blocks);
    for (flips, image) in &images {
        paint_mask(layer, image, &mix.map(|action| action.flipped(*flips, blocks)), blocks);
    }
    Ok(())
}

fn paint_mask(layer: &mut Layer, mask: &Mask, mix: &Mix<Action>, blocks: &BlockTable) {
    let (size, position) = (layer.grid().size(), layer.placement().position);
    let actions = mix.choices();
    let keeps_metadata = !matches!(actions[0], Action::Replace(_));
    let air = Chunk::uniform(size, Cell::AIR);
    for (coords, part) in mask.parts().flat_map(|part| size.split(part.translated(-position))) {
        let old = layer.grid().chunk(coords).cloned();
        let old = old.as_deref().unwrap_or(&air);
        // Worked out once for each distinct cell, since merging compares shapes.
        let changed = |&(cell, count): &(Cell, u32)| {
            let result = move |action: &Action| (count > 0).then(|| action.result(cell, blocks));
            actions.iter().map(move |action| result(action).filter(|&new| new != cell))
        };
        let results: Vec<_> = old.table().iter().flat_map(changed).collect();
        if results.iter().all(Option::is_none) {
            continue;
        }
        let runs = mask.runs_in(part.translated(position));
        let runs: Vec<_> = runs.map(|(start, length)| (start - position, length)).collect();
        let extents =
            runs.iter().map(|&(at, length)| CellBox::new(at, at.with_x(at.x + length - 1)));
        let Some(touched) = CellBox::around(extents) else { continue };
        layer.edit_chunk(touched, |chunk| {
            let mut is_changed = false;
            for (start, length) in runs {
                let mut index = size.index_of(start);
                let end = index + length as usize;
                while index < end {
                    let slot = old.indices().get(index);
                    let next = (index + 1..end).find(|&i| old.indices().get(i) != slot);
                    let next = next.unwrap_or(end);
                    match &results[slot * actions.len()..][..actions.len()] {
                        [only] => {
                            is_changed |= only.is_some_and(|new| chunk.fill(index..next, new))
                        }
                        results if results.iter().all(Option::is_none) => {}
                        results => {
                            let origin = size.cells_of(coords).min + position;
                            for i in index..next {
                                let new = results[mix.index_at(origin + size.local_at(i))];
                                is_changed |= new.is_some_and(|new| chunk.fill(i..i + 1, new));
                            }
                        }
                    }
                    index = next;
                }
            }
            for (index, metadata) in old.all_metadata().filter(|_| keeps_metadata) {
                chunk.set(index, chunk.get(index), Some(metadata.clone()));
            }
            is_changed
        });
    }
}
