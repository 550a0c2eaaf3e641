//! A peer that follows the authority, and shows its own edits before they are answered.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{JOIN_INTERVAL, MAX_EDIT_BYTES, MAX_UNANSWERED};
use super::link::Link;
use super::new_edits::{Cursors, NewEdits};
use super::{Fault, Host, Notice, records};
use crate::blocks::BlockNames;
use crate::formats::detach::Detach;
use crate::formats::message::{
    self, Encoder, Listing, MAX_AREAS, MAX_ENTRIES, Message, Place, VERSION,
};
use crate::formats::packet::{Body, Packet};
use crate::formats::piece::Piece;
use crate::grid::Change;
use crate::layer::Cause;
use crate::world::{WaitId, World, WorldLayer};

/// Above a record with the most metadata in every cell.
const MAX_MESSAGE_BYTES: usize = 512 << 20;
/// The changes that a client sends.
const OWN_CAUSES: &[Cause] = &[Cause::Edit, Cause::Restore];

/// How long a source may differ before that is told. A game may send its seed after joining.
const SOURCE_DELAY: Duration = Duration::from_secs(1);
/// After so many unanswered joins, the authority is not just loading its level.
const MANY_JOINS: usize = 30;

/// One of the authority's layers that the client has too.
struct SharedLayer {
    name: String,
    /// Records from before it was adopted, which go unless the authority has them too.
    leftovers: FxHashSet<IVec3>,
}

#[derive(Default)]
struct Session {
    link: Link,
    inbox: VecDeque<Vec<u8>>,
    listings: Option<Vec<Listing>>,
    layers: BTreeMap<u32, SharedLayer>,
    unanswered: VecDeque<FxHashMap<Place, Change>>,
    /// Of the latest patch.
    number: Option<u32>,
    has_caught_up: bool,
    is_synchronized: bool,
    /// Since when a source has differed from the authority's, and whether that was told.
    other_source: Option<(Duration, bool)>,
    /// The waits whose areas the authority has been asked for.
    awaited: Vec<WaitId>,
    /// As the authority was last told.
    has_lighting: bool,
    /// The cuts to ask for, once the edits before them are sent.
    detaches: VecDeque<Detach>,
}

/// Sends its world's edits to the authority, and makes the world the same as the authority's.
#[derive(Default)]
pub struct Client {
    /// The numbers of the sessions that it has asked for, and may yet get.
    asked: Vec<u32>,
    next_join: Duration,
    is_incompatible: bool,
    session: Option<Session>,
    /// By layer name, since they can be older than the session.
    unsent: BTreeMap<String, FxHashMap<IVec3, Change>>,
    cursors: Cursors,
    /// Its world's, as of its last step.
    names: Arc<BlockNames>,
    encoder: Encoder,
    packets: Vec<Vec<u8>>,
    notices: Vec<Notice>,
}

impl Client {
    /// Takes a packet, which must be the authority's.
    pub fn receive(&mut self, packet: &[u8]) {
        if let Err(fault) = self.try_receive(packet) {
            self.notices.push(Notice::Fault(fault));
            self.close();
        }
    }

    fn try_receive(&mut self, packet: &[u8]) -> Result<(), Fault> {
        match (Packet::decode(packet)?, &mut self.session) {
            // A later one than that of its session replaces it, as it has on the authority.
            (Packet::Welcome { version, session }, _) if self.asked.contains(&session) => {
                self.asked.retain(|&asked| asked > session);
                if version != VERSION {
                    self.is_incompatible = true;
                    return Err(Fault::OtherVersion(version));
                }
                let link = Link::new(session, MAX_MESSAGE_BYTES);
                self.session = Some(Session { link, ..Session::default() });
            }
            (Packet::InSession(number, body), Some(session)) if session.link.is_of(number) => {
                match body {
                    Body::Close => self.session = None,
                    _ => session.inbox.extend(session.link.receive(body)?),
                }
            }
            // It belongs to an earlier session.
            _ => {}
        }
        Ok(())
    }

    /// Ends its session. The next one takes back all edits that the authority has not made.
    fn close(&mut self) {
        self.packets.extend(self.session.take().map(|session| session.link.close()));
    }

    /// Takes the place of [`Self::step`] once its world is gone, and only sends the edits that it
    /// has picked up. Gives how many pieces have arrived, or none once all have.
    pub(super) fn send_remaining_edits(&mut self) -> Option<u32> {
        let session = self.session.as_mut()?;
        for bytes in session.inbox.drain(..) {
            if matches!(message::decode(&bytes, &self.names), Ok(Message::Answer)) {
                session.unanswered.pop_front();
            }
        }
        while self.send_edit() {}
        let Session { link, layers, unanswered, .. } = self.session.as_ref()?;
        let is_unsent = |name| self.unsent.get(name).is_some_and(|unsent| !unsent.is_empty());
        let is_under_way = !unanswered.is_empty() && !link.is_all_confirmed();
        let has_more = is_under_way || layers.values().any(|layer| is_unsent(&layer.name));
        has_more.then(|| link.confirmed())
    }

    /// The last packets to send: as many edits as it may, and the end of its session.
    pub(super) fn last_packets(&mut self) -> Vec<Vec<u8>> {
        while self.send_edit() {}
        self.session.iter_mut().for_each(|session| session.link.open_window());
        let mut packets = self.take_packets(Duration::ZERO);
        self.close();
        packets.append(&mut self.packets);
        packets
    }

    /// Whether the world has edits that the authority has yet to make or refuse.
    pub fn has_pending_edits(&self, world: &World) -> bool {
        self.session.as_ref().is_some_and(|s| !s.unanswered.is_empty() || !s.detaches.is_empty())
            || world.has_detach_requests()
            || self.unsent.values().any(|unsent| !unsent.is_empty())
            || self.cursors.has_changes(world.layers())
    }

    /// Whether it has joined and caught up, has the authority's sources, and knows of no loss.
    pub fn is_synchronized(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_synchronized)
    }

    /// Takes the place of [`Self::step`] while the authority cannot be reached. Edits made
    /// meanwhile are never sent.
    pub fn wait(&mut self, host: &mut impl Host) {
        *self = std::mem::take(self).restarted();
        host.with_world(|world| self.cursors.read(world.layers_mut(), OWN_CAUSES, |_, _| {}));
        host.with_world(World::take_detach_requests);
    }

    /// A client with no session, which still picks up the edits that this one has not.
    pub(super) fn restarted(self) -> Self {
        Self { cursors: self.cursors, ..Self::default() }
    }

    /// Picks up the world's edits, shows the authority's, and sends its own. `now` counts from any
    /// fixed moment.
    pub fn step(&mut self, host: &mut impl Host, now: Duration) {
        self.collect(host);
        while let Some(bytes) = self.session.as_mut().and_then(|s| s.inbox.pop_front()) {
            if let Err(fault) = self.follow(host, &bytes) {
                self.notices.push(Notice::Fault(fault));
                self.close();
            }
        }
        while self.send_edit() {}
        host.with_world(|world| {
            self.compare_sources(world, now);
            self.request_edits(world);
        });
        if self.session.is_none() && !self.is_incompatible && now >= self.next_join {
            static SESSIONS: AtomicU32 = AtomicU32::new(0);
            let session = SESSIONS.fetch_add(1, Ordering::Relaxed);
            self.asked.push(session);
            self.notices.extend((self.asked.len() == MANY_JOINS).then_some(Notice::NoAnswer));
            self.packets.push(Packet::Join { version: VERSION, session }.encode());
            self.next_join = now + JOIN_INTERVAL;
        }
    }

    fn compare_sources(&mut self, world: &mut World, now: Duration) {
        let Some(session) = &mut self.session else { return };
        let (mut other, mut are_known) = (None, true);
        for listing in session.listings.iter().flatten() {
            let Some(layer) = world.layers_mut().named(&listing.name) else { continue };
            let own = records::source_checksum(layer, &self.names);
            if [own, listing.source].contains(&Some(records::UNKNOWN_SOURCE)) {
                are_known = false;
            } else if own != listing.source {
                other.get_or_insert(listing);
            }
        }
        session.other_source = other.map(|_| session.other_source.unwrap_or((now, false)));
        if let (Some(listing), Some((since, is_told @ false))) = (other, &mut session.other_source)
            && now >= *since + SOURCE_DELAY
        {
            *is_told = true;
            self.notices.push(Notice::OtherSource(listing.name.clone()));
        }
        let is_synchronized =
            session.has_caught_up && are_known && other.is_none() && !session.link.has_gap();
        if !std::mem::replace(&mut session.is_synchronized, is_synchronized) && is_synchronized {
            self.notices.push(Notice::Synchronized);
        }
    }

    /// Asks for the edits that shade its view, and for those in the areas that the game waits for.
    fn request_edits(&mut self, world: &World) {
        if let Some((session, settings)) = self.session.as_mut().zip(world.meshes().settings())
            && std::mem::replace(&mut session.has_lighting, settings.lighting) != settings.lighting
        {
            session.link.send(&Message::Lighting(settings.lighting));
        }
        if let Some(session) =
            self.session.as_mut().filter(|s| s.is_synchronized && s.awaited.is_empty())
        {
            let areas;
            (session.awaited, areas) = world.waits_for_authority().take(MAX_AREAS).unzip();
            if !session.awaited.is_empty() {
                session.link.send(&Message::AwaitAreas(areas));
            }
        }
    }

    /// Picks up the world's edits, and undoes what it may not do to layers.
    fn collect(&mut self, host: &mut impl Host) {
        let is_misplaced = self.pick_up_edits(host);
        let listings = self.session.as_ref().and_then(|session| session.listings.as_deref());
        listings.filter(|_| is_misplaced).inspect(|listings| arrange(host, listings));
    }

    /// Moves the world's edits to the unsent ones, and says whether any layer is out of its place.
    pub(super) fn pick_up_edits(&mut self, host: &mut impl Host) -> bool {
        let listings = self.session.as_ref().and_then(|session| session.listings.as_deref());
        let (mut followed, mut is_misplaced, mut detaches) = (Vec::new(), false, Vec::new());
        host.with_world(|world| {
            self.names = world.block_names().clone();
            detaches = world.take_detach_requests();
            self.cursors.read(world.layers_mut(), OWN_CAUSES, |layer, new| {
                let name = layer.name().to_owned();
                let listing = listings.map(|all| all.iter().find(|listing| listing.name == name));
                if listing == Some(None) {
                    let resets = records::list(layer).into_iter().map(|at| (at, Change::reset()));
                    return records::apply_remote(layer, resets.collect());
                }
                let Some(new) = new else { return };
                is_misplaced |= listing.flatten().is_some_and(|l| l.placement != layer.placement());
                for (coords, change) in changes_of(layer, new) {
                    let unsent = self.unsent.entry(name.clone()).or_default();
                    let older = unsent.remove(&coords).unwrap_or_default();
                    unsent.insert(coords, older.then(&change));
                }
                followed.push(name);
            });
        });
        self.session.iter_mut().for_each(|session| session.detaches.extend(&detaches));
        self.unsent.retain(|name, _| followed.contains(name));
        let mut adopted = self.session.iter().flat_map(|session| session.layers.values());
        if !adopted.all(|layer| followed.contains(&layer.name)) {
            self.close();
        }
        is_misplaced
    }

    fn follow(&mut self, host: &mut impl Host, bytes: &[u8]) -> Result<(), Fault> {
        let Some(session) = &mut self.session else { return Ok(()) };
        match message::decode(bytes, &self.names)? {
            Message::Layers(listings) => self.adopt(host, listings),
            Message::Patch(number, entries) => {
                let last = session.number.replace(number).unwrap_or(number);
                if number.wrapping_sub(last).cast_signed() < 0 {
                    return Err(Fault::OutOfTurn);
                }
                self.show(host, entries);
            }
            Message::CaughtUp => {
                session.has_caught_up = true;
                let leftovers = session.layers.iter().flat_map(|(&id, layer)| {
                    layer.leftovers.iter().map(move |&coords| ((id, coords), Change::reset()))
                });
                let leftovers = leftovers.collect();
                self.show(host, leftovers);
            }
            Message::Answer => drop(session.unanswered.pop_front().ok_or(Fault::OutOfTurn)?),
            Message::AreasSent => {
                host.with_world(|world| world.confirm_waits(&std::mem::take(&mut session.awaited)));
            }
            Message::Piece(bytes) => {
                let piece = Piece::decode(&bytes, &self.names)?;
                host.with_world(|world| world.pieces_mut().put(piece));
            }
            Message::PiecesMoved(states) => host.with_world(|world| {
                states.into_iter().for_each(|(id, state)| world.pieces_mut().move_to(id, state));
            }),
            Message::PiecesGone(ids) => host
                .with_world(|world| ids.into_iter().for_each(|id| world.pieces_mut().remove(id))),
            Message::Edit(_)
            | Message::AwaitAreas(_)
            | Message::Lighting(_)
            | Message::Detach(_) => {
                return Err(Fault::OutOfTurn);
            }
        }
        Ok(())
    }

    /// What a layer holds stays until it is replaced, so that nobody falls through a level that
    /// both sides have.
    fn adopt(&mut self, host: &mut impl Host, listings: Vec<Listing>) {
        arrange(host, &listings);
        if let Some(session) = &mut self.session {
            session.layers.retain(|&id, _| listings.iter().any(|layer| layer.id == id));
            if session.listings.replace(listings.clone()).is_none() {
                host.with_world(|world| world.pieces_mut().replace([]));
            }
        }
        self.collect(host);
        let Some(session) = &mut self.session else { return };
        for Listing { id, name, .. } in listings {
            if !session.layers.contains_key(&id)
                && let Some(leftovers) = host.with_layer(&name, records::list)
            {
                session.layers.insert(id, SharedLayer { name, leftovers });
            }
        }
    }

    /// Shows the authority's changes, under the edits that it has yet to answer.
    fn show(&mut self, host: &mut impl Host, entries: Vec<(Place, Change)>) {
        let Some(session) = &mut self.session else { return };
        let mut layers = BTreeMap::<u32, Vec<_>>::new();
        for (place @ (id, coords), mut change) in entries {
            let Some(layer) = session.layers.get_mut(&id) else { continue };
            change.resets |= layer.leftovers.remove(&coords);
            let unsent = self.unsent.get(&layer.name).and_then(|unsent| unsent.get(&coords));
            let own = session.unanswered.iter().filter_map(|edit| edit.get(&place)).chain(unsent);
            layers.entry(id).or_default().push((coords, own.fold(change, Change::then)));
        }
        for (id, changes) in layers {
            host.with_layer(&session.layers[&id].name, |layer| {
                records::apply_remote(layer, changes)
            });
        }
    }

    /// Sends as many unsent edits as one message holds, if it may, and says whether it did.
    fn send_edit(&mut self) -> bool {
        let Some(session) = self.session.as_mut().filter(|s| s.unanswered.len() < MAX_UNANSWERED)
        else {
            return false;
        };
        let (mut edit, mut entries) = (FxHashMap::default(), Vec::new());
        let (mut room, mut is_too_large) = (MAX_EDIT_BYTES - Message::OVERHEAD, false);
        for (&id, layer) in &session.layers {
            let Some(unsent) = self.unsent.get_mut(&layer.name) else { continue };
            for coords in Vec::from_iter(unsent.keys().copied().take(MAX_ENTRIES - entries.len())) {
                let entry = self.encoder.entry((id, coords), &unsent[&coords], &self.names);
                if entry.len() <= room {
                    room -= entry.len();
                    entries.push(entry);
                    edit.extend(unsent.remove(&coords).map(|change| ((id, coords), change)));
                } else if entries.is_empty() {
                    unsent.remove(&coords);
                    is_too_large = true;
                } else {
                    break;
                }
            }
        }
        if is_too_large {
            // What was about to go is kept for the next session.
            for ((id, coords), change) in edit {
                let name = session.layers[&id].name.clone();
                self.unsent.entry(name).or_default().insert(coords, change);
            }
            self.notices.push(Notice::EditTooLarge);
            self.close();
            return false;
        }
        let message = match entries.is_empty() {
            true => session.detaches.pop_front().map(Message::Detach),
            false => Some(Message::Edit(entries.iter().map(Vec::as_slice).collect())),
        };
        let Some(message) = message else { return false };
        session.link.send(&message);
        session.unanswered.push_back(edit);
        true
    }

    /// The packets to send to the authority now, in this order.
    pub fn take_packets(&mut self, now: Duration) -> Vec<Vec<u8>> {
        if let Some(session) = &mut self.session {
            self.packets.extend(std::iter::from_fn(|| session.link.next_packet(now)));
        }
        std::mem::take(&mut self.packets)
    }

    /// What has happened since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}

/// Undoes what a client may not do to layers, and adds those that it lacks.
fn arrange(host: &mut impl Host, listings: &[Listing]) {
    host.with_world(World::stash_own_edits);
    host.arrange_layers(&Vec::from_iter(listings.iter().map(|listing| &listing.name[..])));
    for Listing { name, placement, .. } in listings {
        // A message cannot hold a position that is past the limit.
        host.with_layer(name, |layer| layer.follow_authority(*placement).ok());
    }
}

fn changes_of(
    layer: &mut WorldLayer,
    NewEdits { change, restored }: NewEdits,
) -> Vec<(IVec3, Change)> {
    let edited = change.edits.chunks().into_iter().filter(|at| !restored.contains(at));
    let edited = edited.map(|coords| (coords, change.of_chunk(coords)));
    edited.chain(restored.iter().filter_map(|&at| Some((at, records::read(layer, at)?)))).collect()
}
