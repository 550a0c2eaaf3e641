//! The peer whose world is the true one.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::limits::{JOIN_INTERVAL, MAX_UNANSWERED, MIN_DETACH_RECORDS, RateLimit};
use super::new_edits::{Cursors, NewEdits};
use super::request::Request;
use super::session::{Published, Session};
use super::{Fault, Host, Notice, PeerId, Permission, pieces, records};
use crate::formats::message::{self, Listing, MAX_ENTRIES, Message, Place, VERSION};
use crate::formats::packet::{Body, Packet};
use crate::formats::record;
use crate::formats::save::MAX_LAYERS;
use crate::layer::Cause;
use crate::world::World;

/// Kept across a peer's sessions, so that joining again escapes no limit.
#[derive(Default)]
struct PeerState {
    next_join: Duration,
    pace: RateLimit,
    has_faulted: bool,
    /// The edits that waited when it closed a session. They are judged, but get no answer.
    last_edits: VecDeque<Vec<u8>>,
}

/// A client's message, still unread.
struct Edit {
    bytes: Vec<u8>,
    is_awaited: bool,
}

/// Puts all edits in one order, and tells each client of them.
#[derive(Default)]
pub struct Authority {
    published: Published,
    cursors: Cursors,
    next_layer_id: u32,
    sessions: BTreeMap<PeerId, Session>,
    limits: BTreeMap<PeerId, PeerState>,
    packets: Vec<(PeerId, Vec<u8>)>,
    notices: Vec<Notice>,
    has_told_of_permission: bool,
}

impl Authority {
    /// Takes a packet. `now` counts from any fixed moment.
    pub fn receive(&mut self, peer: PeerId, packet: &[u8], now: Duration) {
        if let Err(fault) = self.try_receive(peer, packet, now) {
            self.expel(peer, fault);
        }
    }

    fn try_receive(&mut self, peer: PeerId, packet: &[u8], now: Duration) -> Result<(), Fault> {
        match (Packet::decode(packet)?, self.sessions.get_mut(&peer)) {
            (Packet::Join { version, session }, _) => {
                return self.join(peer, version, session, now);
            }
            (Packet::Welcome { .. }, _) => return Err(Fault::OutOfTurn),
            (Packet::InSession(session, body), Some(client)) if client.link.is_of(session) => {
                if body == Body::Close {
                    self.end_session(peer);
                    return Ok(());
                }
                client.inbox.extend(client.link.receive(body)?);
                // One more may await areas, and one tell of its lighting.
                if client.inbox.len() > MAX_UNANSWERED + 2 {
                    return Err(Fault::TooFrequent);
                }
            }
            // The client has missed the end of that session.
            (Packet::InSession(session, Body::Probe(_)), _) => {
                self.packets.push((peer, Packet::InSession(session, Body::Close).encode()));
            }
            (Packet::InSession(..), _) => {}
        }
        Ok(())
    }

    fn join(
        &mut self,
        peer: PeerId,
        version: u8,
        session: u32,
        now: Duration,
    ) -> Result<(), Fault> {
        let limits = self.limits.entry(peer).or_default();
        if now < limits.next_join {
            return Ok(());
        }
        limits.next_join = now + JOIN_INTERVAL;
        self.end_session(peer);
        self.packets.push((peer, Packet::Welcome { version: VERSION, session }.encode()));
        if version != VERSION {
            return Err(Fault::OtherVersion(version));
        }
        self.sessions.insert(peer, Session::new(session));
        Ok(())
    }

    fn end_session(&mut self, peer: PeerId) {
        if let Some(client) = self.sessions.remove(&peer) {
            let edits = &mut self.limits.entry(peer).or_default().last_edits;
            edits.extend(client.inbox);
            edits.truncate(MAX_UNANSWERED);
        }
    }

    fn expel(&mut self, peer: PeerId, fault: Fault) {
        self.close(peer);
        let limits = self.limits.entry(peer).or_default();
        limits.last_edits.clear();
        if !std::mem::replace(&mut limits.has_faulted, true) {
            self.notices.push(Notice::ClientFault(peer, fault));
        }
    }

    /// Ends a peer's session, which makes it join again.
    fn close(&mut self, peer: PeerId) {
        self.packets.extend(self.sessions.remove(&peer).map(|client| (peer, client.link.close())));
    }

    /// Forgets the peers that are not among `connected`, once their last edits are judged.
    pub fn retain(&mut self, connected: &[PeerId]) {
        let gone = self.sessions.keys().filter(|peer| !connected.contains(peer));
        Vec::from_iter(gone.copied()).into_iter().for_each(|peer| self.end_session(peer));
        self.limits
            .retain(|peer, limits| connected.contains(peer) || !limits.last_edits.is_empty());
    }

    /// Publishes the world's edits, judges the clients', and lets them catch up.
    pub fn step(&mut self, host: &mut impl Host, now: Duration) {
        if self.sessions.is_empty() && self.limits.values().all(|c| c.last_edits.is_empty()) {
            (self.published.layers, self.cursors) = Default::default();
            return;
        }
        for (&peer, client) in &mut self.sessions {
            client.set_interests(host.interests(peer), &self.published);
        }
        self.publish(host);
        for peer in Vec::from_iter(self.limits.keys().copied()) {
            while let Some(edit) = self.next_message(peer, now) {
                if let Err(fault) = self.judge(host, peer, &edit, now) {
                    self.expel(peer, fault);
                }
            }
        }
        self.sessions
            .values_mut()
            .for_each(|client| client.catch_up(host, &mut self.published, now));
    }

    fn next_message(&mut self, peer: PeerId, now: Duration) -> Option<Edit> {
        let limits = self.limits.get_mut(&peer).filter(|limits| limits.pace.allows(now))?;
        if let Some(bytes) = limits.last_edits.pop_front() {
            return Some(Edit { bytes, is_awaited: false });
        }
        let client =
            self.sessions.get_mut(&peer).filter(|client| client.is_following(&self.published))?;
        Some(Edit { bytes: client.inbox.pop_front()?, is_awaited: true })
    }

    fn judge(
        &mut self,
        host: &mut impl Host,
        peer: PeerId,
        edit: &Edit,
        now: Duration,
    ) -> Result<(), Fault> {
        // The unknown blocks of an edit count as used only once it is made.
        let names = self.published.names.clone();
        let earlier = names.take_used();
        let (message, unknown) = (message::decode(&edit.bytes, &names), names.take_used());
        names.mark_used(earlier);
        let entries = match message? {
            Message::Edit(entries) => entries,
            Message::AwaitAreas(areas) => {
                let client = self.sessions.get_mut(&peer).filter(|_| edit.is_awaited);
                return client.map_or(Ok(()), |client| client.await_areas(areas, now));
            }
            Message::Lighting(is_on) => {
                let client = self.sessions.get_mut(&peer).filter(|_| edit.is_awaited);
                client.into_iter().for_each(|client| client.set_lighting(is_on));
                return Ok(());
            }
            Message::Detach(detach) => {
                let records = detach.cells().coarsened(record::SIZE.shift()).volume();
                self.limits.entry(peer).or_default().pace.charge(
                    now,
                    records.clamp(MIN_DETACH_RECORDS, MAX_ENTRIES as u64) as usize,
                    0,
                );
                pieces::detach_for(host, peer, detach);
                self.publish(host);
                let client = self.sessions.get_mut(&peer).filter(|_| edit.is_awaited);
                client.into_iter().for_each(|client| client.link.send(&Message::Answer));
                return Ok(());
            }
            _ => return Err(Fault::OutOfTurn),
        };
        self.limits.entry(peer).or_default().pace.charge(now, entries.len(), edit.bytes.len());
        let is_closed = host.permission() == Permission::Nobody;
        if is_closed && !std::mem::replace(&mut self.has_told_of_permission, true) {
            self.notices.push(Notice::EditsNotAllowed(peer));
        }
        let request =
            (!is_closed).then(|| Request::new(host, &self.published.layers, &entries)).flatten();
        let request = request.filter(|request| request.is_allowed(host, peer));
        // The answer must stand exactly where the edit does among the patches: the client hides
        // those before it under its edit, and shows those after it.
        self.publish(host);
        let merged = request.as_ref().map(|request| request.merged(&entries)).unwrap_or_default();
        let is_made = request.is_some_and(|request| request.make(host, &self.published.layers));
        if is_made {
            names.mark_used(unknown);
        }
        if !edit.is_awaited {
            self.publish(host);
            return Ok(());
        }
        self.sessions.entry(peer).and_modify(|client| client.link.send(&Message::Answer));
        self.publish(host);
        let doubtful = entries
            .iter()
            .filter(|(place, change)| !is_made || change.resets || merged.contains(place));
        if let Some(client) = self.sessions.get_mut(&peer) {
            client.correct(host, &mut self.published, doubtful.map(|&(place, _)| place));
        }
        Ok(())
    }

    /// Lists the layers anew, and gives what happened to those that were listed before.
    fn list_layers(&mut self, world: &mut World) -> Vec<(u32, NewEdits)> {
        let (old, mut news) = (std::mem::take(&mut self.published.layers), Vec::new());
        self.published.names = world.block_names().clone();
        world.layers_mut().load_stored();
        self.published.area_size = world.layers().chunk_size().max(record::SIZE);
        self.cursors.read(world.layers_mut(), Cause::CHANGES, |layer, new| {
            if self.published.layers.len() == MAX_LAYERS {
                return;
            }
            let known = old.iter().find(|known| known.name == layer.name() && new.is_some());
            let known = known.map(|layer| layer.id);
            news.extend(known.zip(new));
            let id = known.unwrap_or_else(|| {
                self.next_layer_id = self.next_layer_id.wrapping_add(1);
                self.next_layer_id
            });
            let (name, placement) = (layer.name().into(), layer.placement());
            let source = records::source_checksum(layer, &self.published.names);
            self.published.layers.push(Listing { id, name, placement, source });
        });
        news
    }

    /// Makes one patch of all edits since the last.
    fn publish(&mut self, host: &mut impl Host) {
        let news = host.with_world(|world| self.list_layers(world));
        let Self { published, sessions, .. } = self;
        sessions.values_mut().for_each(|client| client.tell_layers(host, published));
        let mut changed: Vec<(Place, &NewEdits)> = Vec::new();
        for (id, new) in &news {
            let mut records = new.change.edits.chunks();
            records.extend(&new.restored);
            changed.extend(records.into_iter().map(|coords| ((*id, coords), new)));
        }
        if changed.is_empty() {
            return;
        }
        published.number = published.number.wrapping_add(1);
        // A larger edit goes as whole records, over as many frames as it takes.
        let is_small = changed.len() <= MAX_ENTRIES;
        let mut entries = vec![None; if is_small { changed.len() } else { 0 }];
        for client in sessions.values_mut() {
            let (is_told, mut own) = (is_small && client.is_following(published), Vec::new());
            for (index, &(place, new)) in changed.iter().enumerate() {
                if is_told && !new.restored.contains(&place.1) && client.has(published, place) {
                    entries[index].get_or_insert_with(|| {
                        published.entry(place, &new.change.of_chunk(place.1))
                    });
                    own.push(index);
                } else {
                    client.miss(published, place);
                }
            }
            let own = own.into_iter().filter_map(|index| entries[index].as_deref());
            client.send_patch(published.number, own.collect());
        }
    }

    /// The packets to send now, in this order.
    pub fn take_packets(&mut self, now: Duration) -> Vec<(PeerId, Vec<u8>)> {
        for (&peer, client) in &mut self.sessions {
            self.packets.extend(std::iter::from_fn(|| Some((peer, client.link.next_packet(now)?))));
        }
        std::mem::take(&mut self.packets)
    }

    /// They have each peer's first fault only, so that none can fill a log.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The last packets to send.
    pub fn leave(self) -> Vec<(PeerId, Vec<u8>)> {
        self.sessions.into_iter().map(|(peer, client)| (peer, client.link.close())).collect()
    }
}
