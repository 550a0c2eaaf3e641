//! One piece of debris, as saves, databases, patches and messages hold it.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::container::Container;
use super::error::ensure;
use super::grid::{self, Allowance};
use super::save::LayerNames;
use super::wire::{Reader, Writer};
use super::{FormatError, blocks};
use crate::blocks::{BlockNames, IdMap};
use crate::grid::{Edits, Grid};
use crate::layer::{Layer, Placement};
use crate::voxel::{BlockId, CellBox};

const PIECE: Container = Container { name: "piece of debris", magic: b"VXAB", version: 1 };
const IDENTITY: u8 = 1;
const STATE: u8 = 2;
const LAYER: u8 = 3;
const BLOCKS: u8 = 4;

/// No other piece of any world has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(u64);

impl PieceId {
    /// How many bits it has.
    pub const BITS: u32 = 57;

    /// From the lowest bits of a number.
    pub const fn new(bits: u64) -> Self {
        Self(bits & ((1 << Self::BITS) - 1))
    }

    /// As a number.
    pub const fn get(self) -> u64 {
        self.0
    }

    pub(super) fn write(self, writer: &mut Writer) {
        writer.raw(&self.0.to_le_bytes());
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let bits = reader.raw(8)?.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
        ensure(bits >> Self::BITS == 0, "a piece's id is out of range").map(|()| Self(bits))
    }
}

/// Voxels that were cut out of a world, and move as one. A clone shares them.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// What saves, patches and peers know it by.
    pub id: PieceId,
    /// The pieces that it broke off from, the oldest first.
    pub ancestors: Arc<[PieceId]>,
    /// The point, in its own cells, whose place [`PieceState::position`] gives.
    pub pivot: DVec3,
    /// From the bottom up. Each voxel has the cell that it had in the world.
    pub layers: Arc<[PieceLayer]>,
    /// Where it is.
    pub state: PieceState,
}

/// What one layer gave to a piece.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceLayer {
    /// The layer's name at the cut.
    pub name: String,
    /// The layer's placement at the cut.
    pub placement: Placement,
    /// Whether a database keeps it.
    pub is_persistent: bool,
    /// In its own cells.
    pub grid: Grid,
}

/// Where a piece is and how it moves, along the axes of its world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceState {
    /// Of its pivot, in the world's cells.
    pub position: DVec3,
    /// How it has turned since the cut.
    pub rotation: Quat,
    /// Of its centre of mass, in global units.
    pub linear_velocity: Vec3,
    /// In radians.
    pub angular_velocity: Vec3,
    /// What the game has multiplied its mass by.
    pub mass_scale: f32,
    /// Whether the game has frozen it.
    pub is_frozen: bool,
}

/// What became of a piece while a patch was recorded.
#[derive(Clone, Debug, PartialEq)]
pub enum PieceEvent {
    /// It was cut out.
    Cut(Arc<Piece>),
    /// It was put back.
    Welded(Arc<Piece>),
}

impl PieceLayer {
    /// The tight box around the voxels of some layers.
    pub fn bounds(layers: &[Self]) -> Option<CellBox> {
        let bounds = |layer: &Self| Some(layer.grid.bounds()?.translated(layer.placement.position));
        CellBox::around(layers.iter().filter_map(bounds))
    }

    /// Holds `grid`, and is otherwise as `layer` is.
    pub fn new(name: &str, layer: &Layer, is_persistent: bool, grid: Grid) -> Self {
        Self { name: name.into(), placement: layer.placement(), is_persistent, grid }
    }

    fn write(&self, writer: &mut Writer) {
        let Placement { position, visible, compositing } = self.placement;
        writer.bytes(self.name.as_bytes());
        writer.vector(position);
        writer.raw(&[visible.into(), compositing as u8, self.is_persistent.into()]);
        grid::write(writer, &self.grid);
    }

    fn read(reader: &mut Reader<'_>, allowance: &mut Allowance) -> Result<Self, FormatError> {
        let (name, placement) = (reader.text()?, reader.placement()?);
        let is_persistent = reader.choice(&[false, true])?;
        let grid = grid::read(Some(Reader(reader.rest())), allowance)?;
        let bounds = grid.bounds().map(|cells| cells.translated(placement.position));
        let is_within = bounds.is_none_or(|cells| cells.within_limits("").is_ok());
        ensure(is_within, "a piece reaches past the coordinate limit")?;
        Ok(Self { name, placement, is_persistent, grid })
    }
}

impl PieceState {
    /// Unturned and still.
    pub fn at(position: DVec3) -> Self {
        let (linear_velocity, angular_velocity, rotation, is_frozen) = Default::default();
        Self { position, rotation, linear_velocity, angular_velocity, mass_scale: 1.0, is_frozen }
    }

    /// Whether it can be stored, and a body can take it.
    pub fn is_valid(&self) -> bool {
        let vectors = [self.position.as_vec3(), self.linear_velocity, self.angular_velocity];
        vectors.iter().all(|vector| vector.length_squared().is_finite())
            && self.rotation.is_normalized()
            && self.mass_scale.is_normal()
            && self.mass_scale > 0.0
    }

    /// Its bytes, with no container.
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.point(self.position.as_vec3());
        self.rotation.to_array().into_iter().for_each(|value| writer.float(value));
        writer.point(self.linear_velocity);
        writer.point(self.angular_velocity);
        writer.float(self.mass_scale);
        writer.byte(self.is_frozen.into());
        writer.0
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::read(&mut Reader(bytes))
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let state = Self {
            position: reader.point()?.as_dvec3(),
            rotation: Quat::from_vec4(reader.point()?.extend(reader.float()?)),
            linear_velocity: reader.point()?,
            angular_velocity: reader.point()?,
            mass_scale: reader.float()?,
            is_frozen: reader.choice(&[false, true])?,
        };
        ensure(state.is_valid(), "a piece's pose or mass is out of range").map(|()| state)
    }
}

impl Piece {
    /// Whether it is the piece `id`, or has broken off from that.
    pub fn is_part_of(&self, id: PieceId) -> bool {
        self.id == id || self.ancestors.contains(&id)
    }

    /// The ids in its cells. Some may come twice.
    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> {
        self.layers.iter().flat_map(|layer| layer.grid.count_blocks().into_keys())
    }

    /// The same with each layer's voxels mapped.
    pub fn map_grids(&self, map: impl Fn(&PieceLayer) -> Grid) -> Self {
        let layers =
            self.layers.iter().map(|layer| PieceLayer { grid: map(layer), ..layer.clone() });
        Self { layers: layers.collect(), ..self.clone() }
    }

    /// The same cells with other block ids.
    pub fn with_ids(&self, ids: &IdMap) -> Self {
        self.map_grids(|layer| Edits::from(layer.grid.clone()).with_ids(ids).written)
    }

    /// It lists those of its blocks that have a name in `names`.
    pub fn encode(&self, names: &BlockNames) -> Vec<u8> {
        PIECE.write(|writer| {
            writer.part(IDENTITY, |part| {
                part.point(self.pivot.as_vec3());
                self.ancestors.iter().chain([&self.id]).for_each(|id| id.write(part));
            });
            writer.part(STATE, |part| part.raw(&self.state.encode()));
            self.layers.iter().for_each(|layer| writer.part(LAYER, |part| layer.write(part)));
            let used = std::collections::BTreeSet::from_iter(self.block_ids());
            writer.part(BLOCKS, |part| blocks::write(part, &names.stored(used)));
        })
    }

    /// The inverse of [`Self::encode`]. The blocks that it lists get the ids that they have in `names`.
    pub fn decode(bytes: &[u8], names: &BlockNames) -> Result<Self, FormatError> {
        Self::read(bytes, names, &mut Allowance::default())
    }

    pub(super) fn read(
        bytes: &[u8],
        names: &BlockNames,
        allowance: &mut Allowance,
    ) -> Result<Self, FormatError> {
        let (mut pivot, mut state, mut listed) = (None, None, None);
        let (mut ids, mut layers, mut layer_names) =
            (Vec::new(), Vec::new(), LayerNames::default());
        PIECE.open(bytes)?.parts(&[IDENTITY, STATE, LAYER, BLOCKS], |tag, part| {
            let is_new = match tag {
                IDENTITY => {
                    let is_new = pivot.replace(part.point()?.as_dvec3()).is_none();
                    ids = part.repeated(PieceId::read)?;
                    is_new
                }
                STATE => state.replace(PieceState::read(part)?).is_none(),
                BLOCKS => listed.replace(blocks::read(part)?).is_none(),
                _ => {
                    layers.push(PieceLayer::read(part, allowance)?);
                    return layer_names.add(&layers[layers.len() - 1].name);
                }
            };
            ensure(is_new, "a part occurs twice")
        })?;
        let (Some(id), Some(pivot), Some(state), Some(listed)) = (ids.pop(), pivot, state, listed)
        else {
            return Err(FormatError::Damaged("a part is missing"));
        };
        let piece = Self { id, ancestors: ids.into(), pivot, layers: layers.into(), state };
        Ok(piece.with_ids(&names.id_map(&listed)))
    }
}
