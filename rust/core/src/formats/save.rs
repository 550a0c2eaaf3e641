//! Save files: all layers of a world, and the plain fields of its blocks.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::FormatError;
use super::block_images::SavedImages;
use super::container::Container;
use super::error::ensure;
use super::grid::{self, Allowance};
use super::layer::{self, ERASED, VOXELS};
use super::piece::Piece;
use super::wire::{Reader, Writer};
use super::{blocks, record};
use crate::blocks::{
    AlphaMode, BlockDestruction, BlockLight, BlockMotion, BlockNames, BlockPath, StoredBlock,
};
use crate::grid::{Chunk, Grid, mark};
use crate::layer::Placement;
use crate::voxel::limits::check_cell;
use crate::voxel::{BlockId, Cell, CellBox, Tile};

const SAVE: Container = Container { name: "save", magic: b"VXAS", version: 1 };
const LAYER: u8 = 1;
const BLOCK: u8 = 2;
const PIECE: u8 = 3;
const FLUID_WAITS: u8 = 128;
/// A layer's parts, after those of layer data.
const FROZEN_RECORDS: u8 = 3;
const FROZEN_CELLS: u8 = 4;
const KEY: u8 = 128;
/// A block's parts.
const ORIGINAL_ID: u8 = 128;
const LIGHT: u8 = 129;
const MOTION: u8 = 130;
const DESTRUCTION: u8 = 131;
const PATH: u8 = 132;
const IMAGES: u8 = 133;

/// The most layers in one file.
pub const MAX_LAYERS: usize = 1024;

/// What a save file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    /// From the bottom up, each with a name of its own.
    pub layers: Vec<SavedLayer>,
    /// In the order of their block set.
    pub blocks: Vec<SavedBlock>,
    /// By `fluid_delay`, the ticks until the fluids that are moving take their next step.
    pub fluid_waits: BTreeMap<u16, u16>,
    /// The world's debris.
    pub pieces: Vec<Piece>,
}

/// One layer of a save.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedLayer {
    /// Its node's name.
    pub name: String,
    /// Its storage key.
    pub key: String,
    /// How it takes part in its world.
    pub placement: Placement,
    /// In its own cells.
    pub grid: Grid,
    /// Filled where the cells of an endless layer were erased.
    pub erased: Grid,
    /// What the source made in the records that were edited.
    pub frozen: FxHashMap<IVec3, Arc<Chunk>>,
}

/// The fields of a `VoxelBlock` that are no objects, and its images, under the same names.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "`VoxelBlock` documents them")]
pub struct SavedBlock {
    pub id: BlockId,
    /// See [`StoredBlock::original_id`].
    pub original_id: BlockId,
    pub name: String,
    pub color: [f32; 4],
    pub tile: Option<Tile>,
    pub face_tiles: [Option<Tile>; 6],
    pub shape: String,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub collidable: bool,
    pub roughness: f32,
    pub metallic: f32,
    pub emission_energy: f32,
    pub light: BlockLight,
    pub motion: BlockMotion,
    pub destruction: BlockDestruction,
    pub path: BlockPath,
    pub images: Option<SavedImages>,
}

impl Save {
    /// Refuses what [`Self::decode`] would refuse.
    pub fn encode(&self) -> Result<Vec<u8>, FormatError> {
        let (mut names, mut allowance) = (LayerNames::default(), Allowance::default());
        for layer in &self.layers {
            names.add(&layer.name)?;
            layer.check_extent()?;
            allowance.spend_on(&layer.grid)?;
            allowance.spend_on(&layer.erased)?;
            allowance.spend_on(&layer.frozen_grids()[1])?;
        }
        self.blocks.iter().try_for_each(SavedBlock::check)?;
        let mut in_pieces = self.pieces.iter().flat_map(|piece| piece.layers.iter());
        in_pieces.try_for_each(|layer| allowance.spend_on(&layer.grid))?;
        let bytes = SAVE.write(|save| {
            self.layers.iter().for_each(|layer| save.part(LAYER, |part| layer.write(part)));
            self.blocks.iter().for_each(|block| save.part(BLOCK, |part| block.write(part)));
            for piece in &self.pieces {
                save.part(PIECE, |part| part.raw(&piece.encode(&BlockNames::default())));
            }
            for (&delay, &wait) in &self.fluid_waits {
                save.part(FLUID_WAITS, |part| {
                    [delay, wait].into_iter().for_each(|n| part.number(n.into()))
                });
            }
        });
        // No part is longer than the whole, so each one's length has fitted in its number.
        match u32::try_from(bytes.len()) {
            Ok(_) => Ok(bytes),
            Err(_) => Err(FormatError::TooLarge("it takes 4 GiB or more")),
        }
    }

    /// Refuses a file by its first bytes, before the rest is read.
    pub fn check_start(bytes: &[u8]) -> Result<(), FormatError> {
        SAVE.check_start(bytes)
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let (mut save, mut names) = (Self::default(), LayerNames::default());
        let mut allowance = Allowance::default();
        SAVE.open(bytes)?.parts(&[LAYER, BLOCK, PIECE, FLUID_WAITS], |tag, part| {
            match tag {
                LAYER => save.layers.push(SavedLayer::read(part, &mut names, &mut allowance)?),
                PIECE => save.pieces.push(Piece::read(
                    part.rest(),
                    &BlockNames::default(),
                    &mut allowance,
                )?),
                FLUID_WAITS => _ = save.fluid_waits.insert(read_ticks(part)?, read_ticks(part)?),
                _ => save.blocks.push(SavedBlock::read(part)?),
            }
            Ok(())
        })?;
        Ok(save)
    }
}

/// The layers of one file so far. They go by name, so each needs one that no other has.
#[derive(Default)]
pub(super) struct LayerNames(HashSet<String>);

impl LayerNames {
    pub fn add(&mut self, name: &str) -> Result<(), FormatError> {
        if self.0.len() == MAX_LAYERS {
            return Err(FormatError::TooLarge("it has more than 1024 layers"));
        }
        ensure(
            !name.is_empty() && !name.contains('\0') && self.0.insert(name.to_owned()),
            "its layers lack names of their own",
        )
    }
}

impl SavedLayer {
    /// The ids in its cells.
    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        let mut counts = self.grid.count_blocks();
        self.frozen.values().for_each(|chunk| chunk.count_blocks(&mut counts));
        counts.into_keys()
    }

    /// A mask of the frozen records, and their cells.
    fn frozen_grids(&self) -> [Grid; 2] {
        let ([mut records, mut cells], all) =
            (<[Grid; 2]>::default(), Arc::new(Chunk::uniform(record::SIZE, mark())));
        for (&coords, chunk) in &self.frozen {
            records.put(coords, Some(all.clone()));
            cells.put(coords, Some(chunk.clone()));
        }
        [records, cells]
    }

    fn check_extent(&self) -> Result<(), FormatError> {
        let position = self.placement.position;
        let fits = |cells: CellBox| cells.translated(position).within_limits("").is_ok();
        // The reach costs nothing, and nearly always settles it.
        let is_within = check_cell("", position).is_ok()
            && (self.grid.reach().is_none_or(fits) || self.grid.bounds().is_none_or(fits));
        ensure(is_within, "a layer reaches past the coordinate limit")
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(self.name.as_bytes());
        writer.vector(self.placement.position);
        writer.byte(self.placement.visible.into());
        writer.byte(self.placement.compositing as u8);
        layer::write_parts(writer, &self.grid, &self.erased);
        for (tag, grid) in [FROZEN_RECORDS, FROZEN_CELLS].into_iter().zip(self.frozen_grids()) {
            if !grid.is_empty() {
                writer.part(tag, |part| grid::write(part, &grid));
            }
        }
        if self.key != self.name {
            writer.part(KEY, |part| part.bytes(self.key.as_bytes()));
        }
    }

    fn read(
        reader: &mut Reader<'_>,
        names: &mut LayerNames,
        allowance: &mut Allowance,
    ) -> Result<Self, FormatError> {
        let name = reader.text()?;
        names.add(&name)?;
        let placement = reader.placement()?;
        let [grids @ .., key] =
            reader.single_parts([VOXELS, ERASED, FROZEN_RECORDS, FROZEN_CELLS, KEY])?;
        let [grid, erased, records, cells] = grids.map(|part| grid::read(part, allowance));
        let (grid, erased, records, cells) = (grid?, erased?, records?, cells?);
        let air = Arc::new(Chunk::uniform(record::SIZE, Cell::AIR));
        let frozen =
            records.chunks().map(|(at, _)| (at, cells.chunk(at).unwrap_or(&air).clone())).collect();
        let key = key.map_or(Ok(name.clone()), |mut part| part.text())?;
        let layer = Self { name, key, placement, grid, erased, frozen };
        layer.check_extent().map(|()| layer)
    }
}

impl SavedBlock {
    /// A magenta cube, for a block of which only the name is known.
    pub fn placeholder(StoredBlock { id, original_id, name }: StoredBlock) -> Self {
        Self {
            id,
            original_id,
            name,
            color: [1.0, 0.0, 1.0, 1.0],
            tile: None,
            face_tiles: [None; 6],
            shape: "cube".into(),
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            collidable: true,
            roughness: 1.0,
            metallic: 0.0,
            emission_energy: 0.0,
            light: BlockLight::default(),
            motion: BlockMotion::default(),
            destruction: BlockDestruction::default(),
            path: BlockPath::default(),
            images: None,
        }
    }

    /// None if it has no name, and so goes by its id.
    pub fn stored(&self) -> Option<StoredBlock> {
        let block =
            StoredBlock { id: self.id, original_id: self.original_id, name: self.name.clone() };
        (!block.name.is_empty()).then_some(block)
    }

    /// Refuses a block that would make its file unreadable, such as one with a NaN.
    fn check(&self) -> Result<(), FormatError> {
        let mut writer = Writer::default();
        self.write(&mut writer);
        Self::read(&mut Reader(&writer.0)).map(drop)
    }

    fn write(&self, writer: &mut Writer) {
        writer.number(self.id.get());
        writer.bytes(self.name.as_bytes());
        self.color.into_iter().for_each(|channel| writer.float(channel));
        for tile in [self.tile].into_iter().chain(self.face_tiles) {
            writer.number((Tile::to_script(tile) + 1).cast_unsigned());
        }
        writer.bytes(self.shape.as_bytes());
        writer.raw(&[self.alpha_mode as u8, self.double_sided.into(), self.collidable.into()]);
        [self.roughness, self.metallic, self.emission_energy]
            .into_iter()
            .for_each(|value| writer.float(value));
        if self.original_id != self.id {
            writer.part(ORIGINAL_ID, |part| part.number(self.original_id.get()));
        }
        if self.light != BlockLight::default() {
            writer.part(LIGHT, |part| write_light(part, self.light));
        }
        if self.motion != BlockMotion::default() {
            writer.part(MOTION, |part| write_motion(part, self.motion));
        }
        if self.destruction != BlockDestruction::default() {
            writer.part(DESTRUCTION, |part| write_destruction(part, self.destruction));
        }
        if self.path != BlockPath::default() {
            writer.part(PATH, |part| write_path(part, self.path));
        }
        if let Some(images) = &self.images {
            writer.part(IMAGES, |part| images.write(part));
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let out_of_range = |_| FormatError::Damaged("a block's id or tile is out of range");
        let tile = |reader: &mut Reader<'_>| {
            Tile::or_none("", i64::from(reader.number()?) - 1).map_err(out_of_range)
        };
        let id = BlockId::new("", reader.number()?.into()).map_err(out_of_range)?;
        let block = Self {
            id,
            original_id: id,
            name: reader.text()?,
            color: [reader.float()?, reader.float()?, reader.float()?, reader.float()?],
            tile: tile(reader)?,
            face_tiles: [
                tile(reader)?,
                tile(reader)?,
                tile(reader)?,
                tile(reader)?,
                tile(reader)?,
                tile(reader)?,
            ],
            shape: reader.text()?,
            alpha_mode: reader.choice(&AlphaMode::ALL)?,
            double_sided: reader.choice(&[false, true])?,
            collidable: reader.choice(&[false, true])?,
            roughness: reader.float()?,
            metallic: reader.float()?,
            emission_energy: reader.float()?,
            light: BlockLight::default(),
            motion: BlockMotion::default(),
            destruction: BlockDestruction::default(),
            path: BlockPath::default(),
            images: None,
        };
        let [original_id, light, motion, destruction, path, images] =
            reader.single_parts([ORIGINAL_ID, LIGHT, MOTION, DESTRUCTION, PATH, IMAGES])?;
        let block = Self {
            motion: motion.map_or(Ok(block.motion), read_motion)?,
            destruction: destruction.map_or(Ok(block.destruction), read_destruction)?,
            path: path.map_or(Ok(block.path), read_path)?,
            images: images.map(SavedImages::read).transpose()?,
            ..block
        };
        let original_id = original_id.map_or(Ok(id), |mut part| blocks::read_id(&mut part))?;
        Ok(Self { original_id, light: light.map_or(Ok(block.light), read_light)?, ..block })
    }
}

fn read_ticks(reader: &mut Reader<'_>) -> Result<u16, FormatError> {
    let ticks = u16::try_from(reader.number()?).ok().filter(|&ticks| ticks > 0);
    ticks.ok_or(FormatError::Damaged("a fluid's delay is out of range"))
}

fn write_motion(writer: &mut Writer, motion: BlockMotion) {
    writer.raw(&[motion.falls, motion.is_displaceable, motion.fluid_renews].map(u8::from));
    writer.byte(motion.fluid_reach);
    writer.number(motion.fluid_delay.into());
}

fn read_motion(mut part: Reader<'_>) -> Result<BlockMotion, FormatError> {
    let motion = BlockMotion {
        falls: part.choice(&[false, true])?,
        is_displaceable: part.choice(&[false, true])?,
        fluid_renews: part.choice(&[false, true])?,
        fluid_reach: part.byte()?,
        fluid_delay: read_ticks(&mut part)?,
    };
    let is_valid = motion.fluid_reach <= BlockMotion::MAX_REACH && part.is_empty();
    ensure(is_valid, "a fluid's reach is out of range").map(|()| motion)
}

/// The greatest float stands for an infinite cost.
fn write_path(writer: &mut Writer, path: BlockPath) {
    writer.float(path.cost.min(f32::MAX));
    writer.byte(path.is_climbable.into());
}

fn read_path(mut part: Reader<'_>) -> Result<BlockPath, FormatError> {
    let (cost, is_climbable) = (part.float()?, part.choice(&[false, true])?);
    let is_valid = BlockPath::COSTS.contains(&cost.into()) && part.is_empty();
    ensure(is_valid, "a block's path cost is out of range")?;
    Ok(BlockPath { cost: if cost == f32::MAX { f32::INFINITY } else { cost }, is_climbable })
}

fn write_light(writer: &mut Writer, light: BlockLight) {
    writer.raw(&[light.emission, light.absorption.map_or(0, |absorption| absorption + 1)]);
    light.color.into_iter().for_each(|channel| writer.float(channel));
}

fn read_light(mut part: Reader<'_>) -> Result<BlockLight, FormatError> {
    let (emission, absorption) = (part.byte()?, part.byte()?.checked_sub(1));
    let color = [part.float()?, part.float()?, part.float()?];
    let is_valid = emission.max(absorption.unwrap_or(0)) <= BlockLight::MAX
        && color.iter().all(|channel| (0.0..=1.0).contains(channel))
        && part.is_empty();
    ensure(is_valid, "a block's light is out of range")?;
    Ok(BlockLight { emission, color, absorption })
}

/// The greatest float stands for an infinite resistance.
fn write_destruction(writer: &mut Writer, destruction: BlockDestruction) {
    writer.float((destruction.resistance as f32).min(f32::MAX));
    writer.float(destruction.density);
    writer.byte(destruction.is_anchor.into());
}

fn read_destruction(mut part: Reader<'_>) -> Result<BlockDestruction, FormatError> {
    let (resistance, density, is_anchor) =
        (part.float()?, part.float()?, part.choice(&[false, true])?);
    let is_valid = resistance >= 0.0 && BlockDestruction::DENSITIES.contains(&density.into());
    ensure(is_valid && part.is_empty(), "a block's resistance or density is out of range")?;
    let resistance = if resistance == f32::MAX { f64::INFINITY } else { resistance.into() };
    Ok(BlockDestruction { resistance, density, is_anchor })
}
