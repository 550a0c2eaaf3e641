//! What the peers of a multiplayer game tell each other. `docs/multiplayer.md` specifies it.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::FormatError;
use super::container::Container;
use super::detach::Detach;
use super::error::ensure;
use super::grid::MAX_RECORD_COORDINATE;
use super::piece::{PieceId, PieceState};
use super::save::LayerNames;
use super::wire::{Reader, Writer};
use super::{blocks, record};
use crate::blocks::BlockNames;
use crate::grid::{Change, Edits, Grid};
use crate::layer::Placement;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// Peers of different versions do not play together.
pub const VERSION: u8 = 2;
/// The most records that one message changes.
pub const MAX_ENTRIES: usize = 256;
/// The most areas that one message awaits.
pub const MAX_AREAS: usize = 16;

const MESSAGE: Container = Container { name: "message", magic: b"", version: VERSION };
const LAYERS: u8 = 1;
const PATCH: u8 = 2;
const CAUGHT_UP: u8 = 3;
const EDIT: u8 = 4;
const ANSWER: u8 = 5;
const AWAIT_AREAS: u8 = 6;
const AREAS_SENT: u8 = 7;
const LIGHTING: u8 = 8;
const PIECE: u8 = 9;
const PIECES_MOVED: u8 = 10;
const PIECES_GONE: u8 = 11;
const DETACH: u8 = 12;

const RESETS: u8 = 1;
const HAS_WRITTEN: u8 = 2;
const HAS_ERASED: u8 = 4;
const HAS_NAMES: u8 = 8;
const HAS_BEFORE: u8 = 16;

/// Unknown blocks stay in memory, so these bound what another peer can make of them.
const MAX_PLACEHOLDERS: usize = 1 << 14;
const MAX_NAME_BYTES: usize = 1024;

/// One of the authority's layers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Stands for it in other messages. A new one means that all of the layer is sent again.
    pub id: u32,
    /// Its node's.
    pub name: String,
    /// How it takes part in its world.
    pub placement: Placement,
    /// The checksum of its source, if it has one.
    pub source: Option<u32>,
}

/// A layer's id, and the coordinates of one of its records.
pub type Place = (u32, IVec3);

/// A message, whose entries are `E`: changes when read, and an [`Encoder`]'s bytes when written.
#[derive(Clone, Debug, PartialEq)]
pub enum Message<E = (Place, Change)> {
    /// The authority's layers, from the bottom up.
    Layers(Vec<Listing>),
    /// Brings some records up to the authority's patch of this number.
    Patch(u32, Vec<E>),
    /// The client has been sent all that it is owed.
    CaughtUp,
    /// A client's edits.
    Edit(Vec<E>),
    /// The authority has dealt with the client's oldest unanswered edit.
    Answer,
    /// A client waits for the edits in these world cells.
    AwaitAreas(Vec<CellBox>),
    /// It has been sent them.
    AreasSent,
    /// Whether a client has voxel light, and so needs the edits above its view.
    Lighting(bool),
    /// The bytes of a piece of debris that is new, or has other voxels.
    Piece(Vec<u8>),
    /// Where some pieces are.
    PiecesMoved(Vec<(PieceId, PieceState)>),
    /// These pieces are gone.
    PiecesGone(Vec<PieceId>),
    /// A client asks for a cut, which is answered as an edit is.
    Detach(Detach),
}

/// Writes entries, which can then go into many peers' messages.
#[derive(Default)]
pub struct Encoder(Option<record::Encoder>);

impl Encoder {
    /// `change` must be in chunks of a record's size. The entry names the blocks in it.
    pub fn entry(
        &mut self,
        (layer, coords): Place,
        change: &Change,
        names: &BlockNames,
    ) -> Vec<u8> {
        let names = names.stored(change.edits.written.count_blocks().into_keys());
        let [written, erased, before] =
            [&change.edits.written, &change.edits.erased, &change.before]
                .map(|grid| grid.chunk(coords));
        let mut writer = Writer::default();
        writer.number(layer);
        writer.vector(coords);
        writer.byte(
            (RESETS * u8::from(change.resets))
                | written.map_or(0, |_| HAS_WRITTEN)
                | erased.map_or(0, |_| HAS_ERASED)
                | before.map_or(0, |_| HAS_BEFORE)
                | (HAS_NAMES * u8::from(!names.is_empty())),
        );
        for chunk in written.into_iter().chain(erased).chain(before) {
            writer.bytes(&self.0.get_or_insert_default().encode(chunk));
        }
        if !names.is_empty() {
            let mut list = Writer::default();
            blocks::write(&mut list, &names);
            writer.bytes(&list.0);
        }
        writer.0
    }
}

impl Message<&[u8]> {
    /// The most that a message adds to its entries.
    pub const OVERHEAD: usize = 16;

    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        MESSAGE.write(|writer| match self {
            Self::Layers(layers) => {
                writer.part(LAYERS, |part| layers.iter().for_each(|l| write_listing(part, l)));
            }
            Self::Patch(number, entries) => writer.part(PATCH, |part| {
                part.number(*number);
                part.raw(&entries.concat());
            }),
            Self::CaughtUp => writer.part(CAUGHT_UP, |_| {}),
            Self::Edit(entries) => writer.part(EDIT, |part| part.raw(&entries.concat())),
            Self::Answer => writer.part(ANSWER, |_| {}),
            Self::AwaitAreas(areas) => writer.part(AWAIT_AREAS, |part| {
                areas.iter().flat_map(|area| [area.min, area.max]).for_each(|at| part.vector(at));
            }),
            Self::AreasSent => writer.part(AREAS_SENT, |_| {}),
            Self::Lighting(is_on) => writer.part(LIGHTING, |part| part.byte((*is_on).into())),
            Self::Piece(bytes) => writer.part(PIECE, |part| part.raw(bytes)),
            Self::PiecesMoved(states) => writer.part(PIECES_MOVED, |part| {
                for (id, state) in states {
                    id.write(part);
                    part.raw(&state.encode());
                }
            }),
            Self::PiecesGone(ids) => {
                writer.part(PIECES_GONE, |part| ids.iter().for_each(|id| id.write(part)))
            }
            Self::Detach(detach) => writer.part(DETACH, |part| detach.write(part)),
        })
    }
}

/// The inverse of [`Message::encode`]. Its blocks get the ids that they have in `names`.
pub fn decode(bytes: &[u8], names: &BlockNames) -> Result<Message, FormatError> {
    let mut message = None;
    MESSAGE.open(bytes)?.parts(&Vec::from_iter(LAYERS..=DETACH), |tag, part| {
        ensure(message.is_none(), "it holds two messages")?;
        message = Some(match tag {
            LAYERS => Message::Layers(read_listings(part)?),
            PATCH => Message::Patch(part.number()?, read_entries(part, names)?),
            CAUGHT_UP => Message::CaughtUp,
            EDIT => Message::Edit(read_entries(part, names)?),
            ANSWER => Message::Answer,
            AWAIT_AREAS => Message::AwaitAreas(read_areas(part)?),
            LIGHTING => Message::Lighting(part.choice(&[false, true])?),
            PIECE => Message::Piece(part.rest().into()),
            PIECES_MOVED => Message::PiecesMoved(
                part.repeated(|part| Ok((PieceId::read(part)?, PieceState::read(part)?)))?,
            ),
            PIECES_GONE => Message::PiecesGone(part.repeated(PieceId::read)?),
            DETACH => Message::Detach(Detach::read(part)?),
            _ => Message::AreasSent,
        });
        Ok(())
    })?;
    message.ok_or(FormatError::Empty)
}

fn write_listing(writer: &mut Writer, listing: &Listing) {
    let Placement { position, visible, compositing } = listing.placement;
    writer.number(listing.id);
    writer.bytes(listing.name.as_bytes());
    writer.vector(position);
    writer.raw(&[visible.into(), compositing as u8, listing.source.is_some().into()]);
    listing.source.into_iter().for_each(|checksum| writer.number(checksum));
}

fn read_areas(reader: &mut Reader<'_>) -> Result<Vec<CellBox>, FormatError> {
    let mut areas = Vec::new();
    while !reader.is_empty() {
        ensure(areas.len() < MAX_AREAS, "it awaits too many areas")?;
        let [from, to] = [reader.vector(MAX_COORDINATE)?, reader.vector(MAX_COORDINATE)?];
        areas.push(CellBox::single(from).union(CellBox::single(to)));
    }
    Ok(areas)
}

fn read_listings(reader: &mut Reader<'_>) -> Result<Vec<Listing>, FormatError> {
    let (mut listings, mut names) = (Vec::new(), LayerNames::default());
    while !reader.is_empty() {
        let (id, name) = (reader.number()?, reader.text()?);
        names.add(&name)?;
        let placement = reader.placement()?;
        let source = reader.choice(&[false, true])?.then(|| reader.number()).transpose()?;
        listings.push(Listing { id, name, placement, source });
    }
    Ok(listings)
}

fn read_entries(
    reader: &mut Reader<'_>,
    names: &BlockNames,
) -> Result<Vec<(Place, Change)>, FormatError> {
    let (mut entries, mut places) = (Vec::new(), FxHashSet::default());
    let mut decoder = record::Decoder::default();
    while !reader.is_empty() {
        if entries.len() == MAX_ENTRIES {
            return Err(FormatError::TooLarge("a message changes over 256 chunks"));
        }
        let place = (reader.number()?, reader.vector(MAX_RECORD_COORDINATE)?);
        ensure(places.insert(place), "it changes a chunk twice")?;
        let flags = reader.byte()?;
        ensure(flags < 2 * HAS_BEFORE, "a setting is unknown")?;
        let mut read_grid = |flag: u8| {
            let mut grid = Grid::new(record::SIZE);
            if flags & flag != 0 {
                grid.put(place.1, Some(Arc::new(decoder.decode(reader.bytes()?)?)));
            }
            Ok::<_, FormatError>(grid)
        };
        let (written, erased) = (read_grid(HAS_WRITTEN)?, read_grid(HAS_ERASED)?);
        let (mut edits, mut before) = (Edits::new(&erased, written), read_grid(HAS_BEFORE)?);
        if flags & HAS_NAMES != 0 {
            let blocks = blocks::read(&mut Reader(reader.bytes()?))?;
            let mut unknown = blocks.iter().filter(|block| names.resolve_if_known(block).is_none());
            let room = MAX_PLACEHOLDERS.saturating_sub(names.placeholder_count());
            if unknown.clone().count() > room
                || unknown.any(|block| block.name.len() > MAX_NAME_BYTES)
            {
                return Err(FormatError::TooLarge("it names too many unknown blocks"));
            }
            let ids = names.id_map(&blocks);
            (edits, before) = (edits.with_ids(&ids), Edits::from(before).with_ids(&ids).written);
        }
        let change = Change { resets: flags & RESETS != 0, edits, before };
        entries.push((place, change));
    }
    Ok(entries)
}
