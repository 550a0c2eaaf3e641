//! What the authority knows of one client's session: what it has, and what it is owed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::limits::MAX_EDIT_BYTES;
use super::link::Link;
use super::pieces::PieceSender;
use super::{Fault, Host, records};
use crate::blocks::BlockNames;
use crate::formats::message::{Encoder, Listing, Message, Place};
use crate::formats::packet::PIECE_BYTES;
use crate::formats::record;
use crate::grid::{Change, ChunkSize};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// With this much unsent, a slow client's records go stale rather than fill memory with patches.
const MAX_BACKLOG: usize = 256 << 10;
/// Bounds the time that one client's catching up takes of a frame.
const RECORDS_PER_STEP: usize = 128;
/// How far past its view a client is kept up to date, in cells. It unloads 16 past it.
const MARGIN: i32 = 32;
/// After a teleport, a client may await an area before its observer on the authority is there.
const OBSERVER_DELAY: Duration = Duration::from_secs(2);

/// The authority's world, as far as it has been published.
#[derive(Default)]
pub(super) struct Published {
    pub layers: Vec<Listing>,
    pub area_size: ChunkSize,
    /// Of the latest patch.
    pub number: u32,
    pub names: Arc<BlockNames>,
    encoder: Encoder,
}

impl Published {
    pub fn entry(&mut self, place: Place, change: &Change) -> Vec<u8> {
        self.encoder.entry(place, change, &self.names)
    }

    fn layer(&self, id: u32) -> Option<&Listing> {
        self.layers.iter().find(|layer| layer.id == id)
    }

    /// None while the database cannot be read. The layer is sent again once that is over.
    fn read(&self, host: &mut impl Host, (id, coords): Place) -> Option<Change> {
        host.with_layer(&self.layer(id)?.name, |layer| records::read(layer, coords))?
    }

    /// The world cells that are loaded together with a record.
    fn area_of(&self, layer: &Listing, coords: IVec3) -> CellBox {
        let area = self.area_size.chunk_of(record::SIZE.cells_of(coords).min);
        self.area_size.cells_of(area).translated(layer.placement.position)
    }

    /// How far a record is from `interests`, squared. None if it is not to be sent there.
    fn distance(&self, interests: &[Interest], (id, coords): Place) -> Option<i64> {
        let layer = self.layer(id)?;
        let cells = self.area_of(layer, coords);
        let sees = |i: &&Interest| {
            i.detail(cells, MARGIN).is_some()
                || i.distance_squared(cells) < i64::from(i.far()).pow(2)
        };
        let near = interests.iter().filter(|i| layer.source.is_none() || sees(i));
        near.map(|i| i.distance_squared(cells)).min().or(layer.source.is_none().then_some(0))
    }
}

pub(super) struct Session {
    pub link: Link,
    /// Its unanswered edits.
    pub inbox: VecDeque<Vec<u8>>,
    /// The layers as it was last told of them.
    told: Option<Vec<Listing>>,
    interests: Vec<Interest>,
    has_lighting: bool,
    /// The records that it may not have as they are. It has all others, the empty ones included.
    stale: FxHashSet<Place>,
    /// The stale ones that it is near.
    due: VecDeque<Place>,
    is_catching_up: bool,
    pieces: PieceSender,
    /// The world cells that it waits for, and since when.
    awaited: Option<(Vec<CellBox>, Duration)>,
}

impl Session {
    pub fn new(number: u32) -> Self {
        let (inbox, told, interests, stale, due, is_catching_up) = Default::default();
        let link = Link::new(number, MAX_EDIT_BYTES);
        Self {
            link,
            inbox,
            told,
            interests,
            stale,
            due,
            is_catching_up,
            pieces: PieceSender::default(),
            has_lighting: false,
            awaited: None,
        }
    }

    /// Whether it knows the layers, and takes what it is sent.
    pub fn is_following(&self, published: &Published) -> bool {
        self.link.backlog() < MAX_BACKLOG && self.told.as_ref() == Some(&published.layers)
    }

    /// Tells it of any change to the layers. It is owed all of those that are new to it.
    pub fn tell_layers(&mut self, host: &mut impl Host, published: &Published) {
        if self.link.backlog() >= MAX_BACKLOG || self.is_following(published) {
            return;
        }
        self.link.send(&Message::Layers(published.layers.clone()));
        let told = self.told.replace(published.layers.clone());
        self.is_catching_up |= told.is_none();
        self.stale.retain(|&(id, _)| published.layer(id).is_some());
        for layer in &published.layers {
            if !told.iter().flatten().any(|known| known.id == layer.id) {
                let records = host.with_layer(&layer.name, records::list);
                self.stale.extend(records.into_iter().flatten().map(|coords| (layer.id, coords)));
                self.is_catching_up = true;
            }
        }
        self.find_due(published);
    }

    /// It takes effect with the next [`Self::set_interests`].
    pub fn set_lighting(&mut self, is_on: bool) {
        self.has_lighting = is_on;
    }

    pub fn set_interests(&mut self, mut interests: Vec<Interest>, published: &Published) {
        if self.has_lighting {
            // A roof shades from any height.
            interests.extend(Vec::from_iter(interests.iter().map(|own| own.with_all_above())));
        }
        if self.interests != interests {
            self.interests = interests;
            self.find_due(published);
        }
    }

    fn find_due(&mut self, published: &Published) {
        let with_distance = |&place| Some((published.distance(&self.interests, place)?, place));
        let mut due = Vec::from_iter(self.stale.iter().filter_map(with_distance));
        due.sort_unstable_by_key(|&(distance, _)| distance);
        self.due = due.into_iter().map(|(_, place)| place).collect();
    }

    fn is_near(&self, published: &Published, place: Place) -> bool {
        published.distance(&self.interests, place).is_some()
    }

    /// Whether only its far view needs a record, which nothing waits for.
    fn is_only_far(&self, published: &Published, (id, coords): Place) -> bool {
        let cells = published
            .layer(id)
            .filter(|layer| layer.source.is_some())
            .map(|layer| published.area_of(layer, coords));
        cells.is_some_and(|cells| self.interests.iter().all(|i| i.detail(cells, MARGIN).is_none()))
    }

    /// Whether a change to a record is of use to it.
    pub fn has(&self, published: &Published, place: Place) -> bool {
        !self.stale.contains(&place) && self.is_near(published, place)
    }

    /// Notes that it is not told of a change to a record.
    pub fn miss(&mut self, published: &Published, place: Place) {
        if self.stale.insert(place) && self.is_near(published, place) {
            let is_last = self.is_only_far(published, place);
            self.due.insert(if is_last { self.due.len() } else { 0 }, place);
        }
    }

    pub fn send_patch(&mut self, number: u32, entries: Vec<&[u8]>) {
        if !entries.is_empty() {
            self.link.send(&Message::Patch(number, entries));
        }
    }

    /// Sends records that it has edited as they really are. Those that it is not near it must
    /// forget instead, or refused edits would let it read the whole world.
    pub fn correct(
        &mut self,
        host: &mut impl Host,
        published: &mut Published,
        places: impl Iterator<Item = Place>,
    ) {
        let mut entries = Vec::new();
        for place in places {
            let Some(mut change) = published.read(host, place) else { continue };
            if !self.is_near(published, place) && !change.edits.is_empty() {
                self.stale.insert(place);
                change = Change::reset();
            }
            entries.push(published.entry(place, &change));
        }
        self.send_patch(published.number, entries.iter().map(Vec::as_slice).collect());
    }

    /// Has it told once it has the edits in some world cells.
    pub fn await_areas(&mut self, areas: Vec<CellBox>, now: Duration) -> Result<(), Fault> {
        self.awaited.replace((areas, now)).map_or(Ok(()), |_| Err(Fault::OutOfTurn))
    }

    fn has_awaited_areas(&self, published: &Published, now: Duration) -> bool {
        let Some((areas, since)) = &self.awaited else { return false };
        let is_awaited = |&(id, coords): &Place| {
            let cells = published.layer(id).map(|layer| published.area_of(layer, coords));
            cells.is_some_and(|cells| areas.iter().any(|area| area.intersection(cells).is_some()))
        };
        !self.due.iter().any(is_awaited)
            && (now >= *since + OBSERVER_DELAY || !self.stale.iter().any(is_awaited))
    }

    /// Sends some of the records that are due, each as of the latest patch.
    pub fn catch_up(&mut self, host: &mut impl Host, published: &mut Published, now: Duration) {
        if !self.is_following(published) {
            return;
        }
        let mut left = RECORDS_PER_STEP;
        while left > 0 && self.link.has_room() && !self.due.is_empty() {
            let (mut entries, mut bytes) = (Vec::new(), 0);
            while left > 0
                && bytes < PIECE_BYTES
                && let Some(place) = self.due.pop_front()
            {
                left -= 1;
                self.stale.remove(&place);
                let Some(change) = published.read(host, place) else { continue };
                let entry = published.entry(place, &change);
                bytes += entry.len();
                entries.push(entry);
            }
            self.send_patch(published.number, entries.iter().map(Vec::as_slice).collect());
        }
        let has_pieces = host.with_world(|world| self.pieces.send(world, &mut self.link, now));
        if self.is_catching_up
            && has_pieces
            && self.due.iter().all(|&place| self.is_only_far(published, place))
        {
            self.is_catching_up = false;
            self.link.send(&Message::CaughtUp);
        }
        if self.has_awaited_areas(published, now) {
            self.awaited = None;
            self.link.send(&Message::AreasSent);
        }
    }
}
