//! One edit of a client, as the authority judges it.

use super::{Host, PeerId, Permission, records};
use crate::formats::message::{Listing, Place};
use crate::grid::{Change, Edits};
use crate::layer::{Editable, Patch};

/// The edits of each layer.
pub(super) struct Request(Vec<(Listing, Edits)>);

impl Request {
    /// None if any part of it cannot be made.
    pub fn new(
        host: &mut impl Host,
        layers: &[Listing],
        entries: &[(Place, Change)],
    ) -> Option<Self> {
        let (mut parts, mut found) = (Vec::new(), 0);
        for layer in layers {
            let own = entries.iter().filter(|((id, _), _)| *id == layer.id);
            let changes = Vec::from_iter(own.map(|((_, coords), change)| (*coords, change)));
            if !changes.is_empty() {
                found += changes.len();
                let edits =
                    host.with_layer(&layer.name, |layer| records::resolve(layer, &changes))??;
                parts.push((layer.clone(), edits));
            }
        }
        (found == entries.len()).then_some(Self(parts))
    }

    /// Asks the world's filter, if it has one and anything would change.
    pub fn is_allowed(&self, host: &mut impl Host, peer: PeerId) -> bool {
        if host.permission() != Permission::Filter {
            return true;
        }
        let mut patch = Patch::default();
        for (Listing { name, .. }, edits) in &self.0 {
            match host.with_layer(name, |layer| records::preview(layer, edits)).transpose() {
                Ok(changes) => patch.layers.extend(changes.flatten().map(|c| (name.clone(), c))),
                // The filter cannot be told what the edit would replace.
                Err(_) => return false,
            }
        }
        patch.layers.is_empty() || host.allows(peer, patch)
    }

    /// The records whose attribute edits do not give what their client has shown.
    pub fn merged(&self, entries: &[(Place, Change)]) -> Vec<Place> {
        let differs = |&&((id, coords), ref change): &&(Place, Change)| {
            let mut own = self.0.iter().filter(|part| part.0.id == id);
            !change.before.is_empty() && own.any(|part| part.1.of_chunk(coords) != change.edits)
        };
        entries.iter().filter(differs).map(|entry| entry.0).collect()
    }

    /// Makes it, unless the filter has replaced or moved one of its layers.
    pub fn make(&self, host: &mut impl Host, layers: &[Listing]) -> bool {
        let is_valid = self.0.iter().all(|(layer, _)| layers.contains(layer));
        for (layer, edits) in self.0.iter().filter(|_| is_valid) {
            host.with_layer(&layer.name, |layer| {
                layer.edit_remotely(|layer| layer.overlay(&edits.erased, &edits.written));
            });
        }
        is_valid
    }
}
