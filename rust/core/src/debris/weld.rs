//! Finding the cells of a world that a piece goes back into.

use glam::{DAffine3, DVec3, IVec3};

use super::occupancy::Occupancy;
use crate::blocks::BlockTable;
use crate::formats::piece::PieceLayer;
use crate::grid::{ChunkSize, Grid};
use crate::layer::{Editable, Layer, stack};
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{Cell, CellBox, InputError, Transform};

/// The most that a piece may be raised, in cells.
pub const MAX_LIFT: i64 = 1024;

/// Turns a piece to the nearest orientation, and moves it to the nearest cells in which `layers` have
/// only fluid or displaceable blocks, at most one away, or else up to `max_lift` straight above.
/// So each voxel gets a cell of its own.
///
/// `to_cells` takes its cells to those of `layers`. Gives each of its layers in those cells.
pub fn fit(
    piece: &[PieceLayer],
    to_cells: DAffine3,
    max_lift: i32,
    layers: &mut [impl Editable],
    blocks: &BlockTable,
) -> Result<Option<Vec<Grid>>, InputError> {
    let Some(bounds) = PieceLayer::bounds(piece) else { return Ok(None) };
    let turn = Transform::nearest(to_cells.matrix3.as_mat3());
    let turned = CellBox::new(IVec3::ZERO, turn.offset(bounds.size() - 1));
    let middle = |cells: CellBox| (cells.min + cells.max + 1).as_dvec3() / 2.0;
    let exact = to_cells.transform_point3(middle(bounds)) - middle(turned);
    let limit = DVec3::splat(2.0 * f64::from(MAX_COORDINATE));
    let nearest = exact.round().max(-limit).min(limit).as_ivec3();
    load(layers, turned.translated(nearest).grown(1))?;

    let turn_layer = |PieceLayer { placement, grid, .. }: &PieceLayer| {
        let (mut turned, mut last) = (Grid::default(), None);
        for (at, cell, metadata) in grid.voxels() {
            // Composing is a search, and neighbours are mostly alike.
            last = last.filter(|&(source, _)| source == cell);
            let new = last.get_or_insert_with(|| (cell, cell.turned(turn))).1;
            turned.set(turn.offset(at + placement.position - bounds.min), new, metadata.cloned());
        }
        Layer::new(turned)
    };
    let own = Vec::from_iter(piece.iter().map(turn_layer));
    let moved =
        |offset| own.iter().map(|l| l.grid().extract(turned, offset, ChunkSize::DEFAULT)).collect();
    let mut offsets = Vec::from_iter(CellBox::single(nearest).grown(1).cells());
    let distance = |offset: &IVec3| offset.as_dvec3().distance_squared(exact);
    offsets.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    if let Some(offset) = offsets.into_iter().find(|&at| is_free(&own, at, layers, blocks)) {
        return Ok(Some(moved(offset)));
    }
    for offset in (2..=max_lift).map(|lift| nearest + IVec3::Y * lift) {
        load(layers, turned.translated(offset))?;
        if is_free(&own, offset, layers, blocks) {
            return Ok(Some(moved(offset)));
        }
    }
    Ok(None)
}

fn load(layers: &mut [impl Editable], cells: CellBox) -> Result<(), InputError> {
    ChunkSize::DEFAULT.check_box(cells.within_limits("the piece")?)?;
    let mut visible = layers.iter_mut().filter(|layer| layer.layer().placement().visible);
    visible.try_for_each(|layer| layer.load_area(cells))
}

/// Whether `layers` have room for the voxels of `piece`, moved by `offset`.
fn is_free(piece: &[Layer], offset: IVec3, layers: &[impl Editable], blocks: &BlockTable) -> bool {
    let (piece, world) =
        (Vec::from_iter(piece), Vec::from_iter(layers.iter().map(Editable::layer)));
    let is_solid = |cell: Cell| {
        let mut held = cell.shapes().map(|shape| blocks.block(shape.block()).motion);
        held.any(|motion| motion.fluid_reach == 0 && !motion.is_displaceable)
    };
    stack::visible_chunks(&piece).all(|cells| {
        let solid = Occupancy::of(&world, cells.translated(offset), is_solid).into_words();
        let filled = Occupancy::of(&piece, cells, |_| true).into_words();
        solid.iter().zip(filled).all(|(solid, filled)| solid & filled == 0)
    })
}
