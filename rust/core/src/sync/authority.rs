//! The peer whose world is the true one.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::guest::{Guest, Published};
use super::limits::{JOIN_INTERVAL, MAX_UNANSWERED, Pace};
use super::request::Request;
use super::{Fault, PeerId, Replica, remove_taps};
use crate::formats::message::{self, Listing, MAX_ENTRIES, Message, Packet, Place, VERSION};
use crate::formats::save::MAX_LAYERS;
use crate::world::{Change, Tapped};

/// What outlasts a peer's sessions, so that joining again escapes no limit.
#[derive(Default)]
struct Conduct {
    next_join: Duration,
    pace: Pace,
    has_faulted: bool,
    /// The edits that waited when it closed a session. They are judged, but get no answer.
    parting_edits: VecDeque<Vec<u8>>,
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
    next_layer_id: u32,
    guests: BTreeMap<PeerId, Guest>,
    conduct: BTreeMap<PeerId, Conduct>,
    packets: Vec<(PeerId, Vec<u8>)>,
    faults: Vec<(PeerId, Fault)>,
}

impl Authority {
    /// Takes a packet. `now` counts from any fixed moment.
    pub fn receive(&mut self, peer: PeerId, packet: &[u8], now: Duration) {
        if let Err(fault) = self.try_receive(peer, packet, now) {
            self.expel(peer, fault);
        }
    }

    fn try_receive(&mut self, peer: PeerId, packet: &[u8], now: Duration) -> Result<(), Fault> {
        match (Packet::decode(packet)?, self.guests.get_mut(&peer)) {
            (Packet::Join { session, .. }, Some(guest)) if guest.session == session => {}
            (Packet::Join { version, session }, _) => {
                return self.join(peer, version, session, now);
            }
            (Packet::Close, _) => self.let_go(peer),
            // It was under way when its session ended.
            (_, None) => {}
            (packet, Some(guest)) => {
                guest.inbox.extend(guest.link.receive(packet)?);
                if guest.inbox.len() > MAX_UNANSWERED {
                    return Err(Fault::TooFrequent);
                }
            }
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
        self.guests.remove(&peer);
        let conduct = self.conduct.entry(peer).or_default();
        if now < conduct.next_join {
            return Ok(());
        }
        conduct.next_join = now + JOIN_INTERVAL;
        self.packets.push((peer, Packet::Welcome { version: VERSION, session }.encode()));
        if version != VERSION {
            return Err(Fault::OtherVersion(version));
        }
        self.guests.insert(peer, Guest::new(session));
        Ok(())
    }

    fn let_go(&mut self, peer: PeerId) {
        if let Some(guest) = self.guests.remove(&peer) {
            let edits = &mut self.conduct.entry(peer).or_default().parting_edits;
            edits.extend(guest.inbox);
            edits.truncate(MAX_UNANSWERED);
        }
    }

    fn expel(&mut self, peer: PeerId, fault: Fault) {
        self.close(peer);
        let conduct = self.conduct.entry(peer).or_default();
        conduct.parting_edits.clear();
        if !std::mem::replace(&mut conduct.has_faulted, true) {
            self.faults.push((peer, fault));
        }
    }

    /// Ends a peer's session, which makes it join again.
    pub fn close(&mut self, peer: PeerId) {
        if self.guests.remove(&peer).is_some() {
            self.packets.push((peer, Packet::Close.encode()));
        }
    }

    /// Forgets the peers that are not among `connected`.
    pub fn retain(&mut self, connected: &[PeerId]) {
        self.guests.retain(|peer, _| connected.contains(peer));
        self.conduct.retain(|peer, _| connected.contains(peer));
    }

    /// Publishes the world's edits, judges the clients', and lets them catch up.
    pub fn step(&mut self, world: &mut impl Replica, now: Duration) {
        if self.guests.is_empty() && self.conduct.values().all(|c| c.parting_edits.is_empty()) {
            if !std::mem::take(&mut self.published.layers).is_empty() {
                remove_taps(world);
            }
            return;
        }
        for (&peer, guest) in &mut self.guests {
            guest.set_interests(world.interests(peer), &self.published);
        }
        self.publish(world);
        for peer in Vec::from_iter(self.conduct.keys().copied()) {
            while let Some(edit) = self.next_edit(peer, now) {
                if let Err(fault) = self.judge(world, peer, &edit, now) {
                    self.expel(peer, fault);
                }
            }
        }
        self.guests.values_mut().for_each(|guest| guest.catch_up(world, &mut self.published));
    }

    fn next_edit(&mut self, peer: PeerId, now: Duration) -> Option<Edit> {
        let conduct = self.conduct.get_mut(&peer).filter(|conduct| conduct.pace.allows(now))?;
        if let Some(bytes) = conduct.parting_edits.pop_front() {
            return Some(Edit { bytes, is_awaited: false });
        }
        let guest =
            self.guests.get_mut(&peer).filter(|guest| guest.is_following(&self.published))?;
        Some(Edit { bytes: guest.inbox.pop_front()?, is_awaited: true })
    }

    fn judge(
        &mut self,
        world: &mut impl Replica,
        peer: PeerId,
        edit: &Edit,
        now: Duration,
    ) -> Result<(), Fault> {
        let Message::Edit(entries) = message::decode(&edit.bytes)? else {
            return Err(Fault::OutOfTurn);
        };
        self.conduct.entry(peer).or_default().pace.charge(now, entries.len(), edit.bytes.len());
        let request = Request::new(world, &self.published.layers, &entries);
        let request = request.filter(|request| request.is_allowed(world, peer));
        // The answer must stand exactly where the edit does among the patches: the client hides
        // those before it under its edit, and shows those after it.
        self.publish(world);
        let is_made = request.is_some_and(|request| request.make(world, &self.published.layers));
        if !edit.is_awaited {
            self.publish(world);
            return Ok(());
        }
        self.guests.entry(peer).and_modify(|guest| guest.link.send(&Message::Answer));
        self.publish(world);
        let doubtful = entries.iter().filter(|(_, change)| !is_made || change.resets);
        if let Some(guest) = self.guests.get_mut(&peer) {
            guest.correct(world, &mut self.published, doubtful.map(|&(place, _)| place));
        }
        Ok(())
    }

    /// Lists the layers anew, and gives what happened to those that were listed before.
    fn survey(&mut self, world: &mut impl Replica) -> Vec<(u32, Tapped)> {
        let (old, mut news) = (std::mem::take(&mut self.published.layers), Vec::new());
        for name in world.layer_names().into_iter().take(MAX_LAYERS) {
            let found = world.with_layer(&name, |synced| {
                self.published.area_size = synced.layer.area_size();
                (synced.layer.tap(), synced.layer.placement(), synced.stream.is_some())
            });
            let Some((tapped, placement, is_endless)) = found else { continue };
            let known = old.iter().find(|layer| layer.name == name && tapped.is_some());
            let known = known.map(|layer| layer.id);
            news.extend(known.zip(tapped));
            let id = known.unwrap_or_else(|| {
                self.next_layer_id = self.next_layer_id.wrapping_add(1);
                self.next_layer_id
            });
            self.published.layers.push(Listing { id, name, placement, is_endless });
        }
        news
    }

    /// Makes one patch of all edits since the last.
    fn publish(&mut self, world: &mut impl Replica) {
        let news = self.survey(world);
        let Self { published, guests, .. } = self;
        guests.values_mut().for_each(|guest| guest.tell_layers(world, published));
        let mut changed: Vec<(Place, &Tapped)> = Vec::new();
        for (id, tapped) in &news {
            let mut records = tapped.edits.chunks();
            records.extend(&tapped.revised);
            changed.extend(records.into_iter().map(|coords| ((*id, coords), tapped)));
        }
        if changed.is_empty() {
            return;
        }
        published.number = published.number.wrapping_add(1);
        // A larger edit goes as whole records, over as many frames as it takes.
        let is_small = changed.len() <= MAX_ENTRIES;
        let mut entries = vec![None; if is_small { changed.len() } else { 0 }];
        for guest in guests.values_mut() {
            let (is_told, mut own) = (is_small && guest.is_following(published), Vec::new());
            for (index, &(place, tapped)) in changed.iter().enumerate() {
                if is_told && !tapped.revised.contains(&place.1) && guest.has(published, place) {
                    entries[index].get_or_insert_with(|| {
                        let change = Change::from(tapped.edits.of_chunk(place.1));
                        published.encoder.entry(place, &change)
                    });
                    own.push(index);
                } else {
                    guest.miss(published, place);
                }
            }
            let own = own.into_iter().filter_map(|index| entries[index].as_deref());
            guest.send_patch(published.number, own.collect());
        }
    }

    /// The packets to send now, reliably and in this order.
    pub fn take_packets(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        for (&peer, guest) in &mut self.guests {
            self.packets.extend(std::iter::from_fn(|| Some((peer, guest.link.next_packet()?))));
        }
        std::mem::take(&mut self.packets)
    }

    /// Each peer's first fault only, so that none can fill a log.
    pub fn take_faults(&mut self) -> Vec<(PeerId, Fault)> {
        std::mem::take(&mut self.faults)
    }

    /// The last packets to send.
    pub fn leave(self) -> Vec<(PeerId, Vec<u8>)> {
        self.guests.into_keys().map(|peer| (peer, Packet::Close.encode())).collect()
    }
}
