//! Finding the cells of a world that a piece goes back into.

use glam::{DAffine3, DVec3, IVec3};

use super::occupancy::Occupancy;
use crate::blocks::BlockTable;
use crate::formats::piece::PieceLayer;
use crate::grid::{ChunkSize, Grid};
use crate::layer::{Editable, Layer, stack};
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{Cell, CellBox, InputError, Transform};

/// Turns a piece to the nearest orientation, and moves it to the nearest cells in which `layers` have
/// only fluid or displaceable blocks, at most one away. So each voxel gets a cell of its own.
///
/// `to_cells` takes its cells to those of `layers`. Gives each of its layers in those cells.
pub fn fit(
    piece: &[PieceLayer],
    to_cells: DAffine3,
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
    let room = turned.translated(nearest).grown(1).within_limits("the piece")?;
    ChunkSize::DEFAULT.check_box(room)?;
    let mut visible = layers.iter_mut().filter(|layer| layer.layer().placement().visible);
    visible.try_for_each(|layer| layer.load_area(room))?;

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
    let world = Vec::from_iter(layers.iter().map(Editable::layer));
    let is_free = |&offset: &IVec3| {
        let own = Vec::from_iter(&own);
        stack::visible_chunks(&own).all(|cells| {
            let is_solid = |cell: Cell| {
                let mut held = cell.shapes().map(|shape| blocks.block(shape.block()).motion);
                held.any(|motion| motion.fluid_reach == 0 && !motion.is_displaceable)
            };
            let solid = Occupancy::of(&world, cells.translated(offset), is_solid).into_words();
            let filled = Occupancy::of(&own, cells, |_| true).into_words();
            solid.iter().zip(filled).all(|(solid, filled)| solid & filled == 0)
        })
    };
    let mut offsets = Vec::from_iter(CellBox::single(nearest).grown(1).cells());
    let distance = |offset: &IVec3| offset.as_dvec3().distance_squared(exact);
    offsets.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let moved =
        |offset| own.iter().map(move |l| l.grid().extract(turned, offset, ChunkSize::DEFAULT));
    Ok(offsets.into_iter().find(is_free).map(|offset| moved(offset).collect()))
}
