//! What is known of one file in memory: its rows, whose they are, and what is yet to be written.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::layer_matching::{Claim, Grant, Matching};
use super::tables::{Index, VERSION};
use super::unsaved::Unsaved;
use crate::blocks::BlockNames;
use crate::formats::manifest::{LayerEntry, Manifest};
use crate::voxel::CellSet;

/// What was submitted for a claim before the file could be opened.
struct Waiting {
    claim: Arc<Claim>,
    /// From before the layer had a database. They count only if the file has never stored it.
    earlier: Unsaved,
    edits: Unsaved,
}

/// What one transaction writes.
pub(super) struct Batch {
    /// The file's schema version before this write.
    pub version: i32,
    pub manifest: Manifest,
    /// Each layer's edits, and which rows it has before them.
    pub layers: Vec<(String, Unsaved, CellSet)>,
    recorded: usize,
}

#[derive(Default)]
pub(super) struct Catalog {
    /// None until the file has been opened.
    index: Option<Index>,
    /// Of the layers that are in a world.
    claims: Vec<Arc<Claim>>,
    waiting: Vec<Waiting>,
    /// By [`Grant::rows`], and never empty.
    pending: FxHashMap<String, Unsaved>,
    /// The claims whose entries the file does not have yet.
    recorded: Vec<Arc<Claim>>,
    has_unsaved_old_names: bool,
}

impl Catalog {
    pub fn index(&self) -> Option<&Index> {
        self.index.as_ref()
    }

    pub fn set_index(&mut self, index: Option<Index>) {
        self.index = index;
        if self.index.is_some() {
            std::mem::take(&mut self.recorded).iter().for_each(|claim| self.record(claim));
            while let Some(Waiting { claim, .. }) = self.waiting.first() {
                self.grant(&claim.clone());
                let Waiting { claim, earlier, edits } = self.waiting.remove(0);
                self.submit(&claim, earlier, edits);
            }
        }
    }

    /// Rows of version 1 have no names, and take those of the first block set that has any.
    pub fn name_old_blocks(&mut self, names: &BlockNames) {
        if let Some(Index { manifest, .. }) = &mut self.index
            && manifest.old_blocks.is_empty()
            && manifest.layers.iter().any(|layer| !layer.old_source.is_empty())
        {
            manifest.old_blocks = names.all().into();
            self.has_unsaved_old_names = !manifest.old_blocks.is_empty();
        }
    }

    pub fn add_claim(&mut self, claim: Arc<Claim>) {
        self.claims.push(claim);
    }

    pub fn has_claim(&self, claim: &Arc<Claim>) -> bool {
        self.claims.iter().any(|other| Arc::ptr_eq(other, claim))
    }

    pub fn release(&mut self, claim: &Arc<Claim>) {
        self.claims.retain(|other| !Arc::ptr_eq(other, claim));
    }

    /// Whether a layer has ever been stored there. One that the player emptied has no rows left.
    pub fn is_used(&self, rows: &str) -> bool {
        let mut entries = self.index.iter().flat_map(|index| &index.manifest.layers);
        // Version 1 listed each layer that had a source.
        entries.any(|entry| entry.rows == rows && entry.old_source.is_empty())
            || self.has_rows(rows)
    }

    fn has_rows(&self, rows: &str) -> bool {
        let pending = self.pending.get(rows);
        let stored = self.stored(rows).filter(|_| !pending.is_some_and(Unsaved::is_clearing));
        stored.is_some_and(|stored| !stored.is_empty())
            || pending.is_some_and(|pending| pending.records().next().is_some())
    }

    /// The coordinates of the rows in the file.
    pub fn stored(&self, rows: &str) -> Option<&CellSet> {
        self.index.as_ref()?.rows.get(rows)
    }

    /// Grants `claim` together with the others of its world, so that their order does not matter.
    pub fn grant(&mut self, claim: &Arc<Claim>) {
        let Some(index) = self.index.as_ref().filter(|_| claim.grant.get().is_none()) else {
            return;
        };
        // A layer that has left its world takes its turn first, and stands in no later one's way.
        let is_in_world = self.has_claim(claim);
        let left = self
            .waiting
            .iter()
            .map(|waiting| &waiting.claim)
            .filter(|c| !is_in_world && !self.has_claim(c));
        let present = self.claims.iter().filter(|other| is_in_world || other.grant.get().is_some());
        let all = Vec::from_iter(
            left.chain(present).chain([claim]).filter(|other| other.world == claim.world),
        );
        let claims = &Vec::from_iter(all.into_iter().map(|claim| &**claim));
        Matching { claims, entries: &index.manifest.layers, is_used: &|rows| self.is_used(rows) }
            .grant_all();
    }

    /// Takes a layer's edits, and notes its key and name if it has ever had any.
    pub fn submit(&mut self, claim: &Arc<Claim>, earlier: Unsaved, edits: Unsaved) {
        self.grant(claim);
        let Some(Grant { rows, was_used }) = claim.grant.get() else {
            match self.waiting.iter_mut().find(|waiting| Arc::ptr_eq(&waiting.claim, claim)) {
                Some(waiting) => waiting.edits.append(edits),
                None => self.waiting.push(Waiting { claim: claim.clone(), earlier, edits }),
            }
            return;
        };
        for unsaved in
            (!was_used).then_some(earlier).into_iter().chain([edits]).filter(|u| !u.is_empty())
        {
            self.pending.entry(rows.clone()).or_default().append(unsaved);
        }
        if self.pending.contains_key(rows) || self.is_used(rows) {
            self.record(claim);
        }
    }

    fn record(&mut self, claim: &Arc<Claim>) {
        let (Some(index), Some(Grant { rows, .. })) = (&mut self.index, claim.grant.get()) else {
            return self.recorded.push(claim.clone());
        };
        let (before, entries) = (index.manifest.layers.clone(), &mut index.manifest.layers);
        entries.retain(|entry| entry.key != claim.key || entry.rows == *rows);
        if entries.iter().all(|entry| entry.key != claim.key) {
            let other = entries.iter().find(|entry| entry.rows == *rows).cloned();
            let key = claim.key.clone();
            entries.push(LayerEntry { key, rows: rows.clone(), ..other.unwrap_or_default() });
        }
        let own = entries.iter_mut().filter(|entry| entry.rows == *rows);
        own.for_each(|entry| entry.name.clone_from(&claim.name));
        self.recorded.extend((*entries != before).then(|| claim.clone()));
    }

    /// What is not written yet of one record of a layer, or with none, of all.
    pub fn unsaved(&self, claim: &Claim, coords: Option<IVec3>) -> Unsaved {
        let pending = claim.grant.get().and_then(|grant| self.pending.get(&grant.rows));
        let waiting = self.waiting.iter().filter(|waiting| waiting.claim.key == claim.key);
        let mut all = Unsaved::default();
        pending
            .into_iter()
            .chain(waiting.flat_map(|w| [&w.earlier, &w.edits]))
            .for_each(|u| all.append(u.part(coords)));
        all
    }

    /// All that is not written yet.
    pub fn all_unsaved(&mut self) -> impl Iterator<Item = &mut Unsaved> {
        self.pending
            .values_mut()
            .chain(self.waiting.iter_mut().flat_map(|w| [&mut w.earlier, &mut w.edits]))
    }

    /// Whether an edit would be lost if the game ended now.
    pub fn has_edits(&self) -> bool {
        !self.pending.is_empty()
            || self.waiting.iter().any(|w| !w.earlier.is_empty() || !w.edits.is_empty())
    }

    /// Whether any edit or layer name is unwritten.
    pub fn has_changes(&self) -> bool {
        self.has_edits() || !self.recorded.is_empty()
    }

    /// Whether the file is known to need no write.
    pub fn is_saved(&self) -> bool {
        let is_current = self.index.as_ref().is_some_and(|index| index.version == VERSION);
        is_current && !self.has_changes() && !self.has_unsaved_old_names
    }

    /// None while the file is not open.
    pub fn begin_write(&self) -> Option<Batch> {
        let layer = |(rows, unsaved): (&String, &Unsaved)| {
            let (stored, mut touched) = (self.stored(rows), CellSet::default());
            if unsaved.is_clearing() {
                touched = stored.cloned().unwrap_or_default();
            }
            let known = unsaved.records().filter(|&(at, _)| stored.is_some_and(|s| s.contains(at)));
            known.for_each(|(at, _)| _ = touched.insert(at));
            (rows.clone(), unsaved.clone(), touched)
        };
        let Index { version, manifest, .. } = self.index.as_ref()?;
        let layers = self.pending.iter().map(layer).collect();
        Some(Batch {
            version: *version,
            manifest: manifest.clone(),
            layers,
            recorded: self.recorded.len(),
        })
    }

    /// `kept` has, for each layer of the batch, which of the rows that it touched are there now.
    pub fn end_write(&mut self, batch: &Batch, kept: Vec<CellSet>) {
        let Some(index) = &mut self.index else { return };
        (index.version, index.manifest.totals) = (VERSION, batch.manifest.totals);
        self.has_unsaved_old_names = index.manifest.old_blocks != batch.manifest.old_blocks;
        self.recorded.drain(..batch.recorded.min(self.recorded.len()));
        for ((rows, saved, before), kept) in batch.layers.iter().zip(kept) {
            let stored = index.rows.entry(rows.clone()).or_default();
            let unfrozen = index.unfrozen.entry(rows.clone()).or_default();
            before.iter().for_each(|coords| _ = (stored.remove(coords), unfrozen.remove(coords)));
            kept.iter().for_each(|coords| _ = stored.insert(coords));
            self.pending.get_mut(rows).into_iter().for_each(|pending| pending.confirm(saved));
        }
        self.pending.retain(|_, pending| !pending.is_empty());
    }
}
