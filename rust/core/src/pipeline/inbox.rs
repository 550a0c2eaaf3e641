//! Results that wait for the main thread.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::meshing::{Section, SectionMesh};

/// What a section now looks like and collides as.
#[derive(Debug)]
pub struct SectionResult {
    /// Which one.
    pub section: Section,
    /// Replaces all that the section had.
    pub mesh: SectionMesh,
    pub(super) epoch: u32,
}

/// What one step of the worker made.
#[derive(Debug, Default)]
pub(super) struct Report {
    /// The sections of each small edit.
    pub edits: Vec<Vec<SectionResult>>,
    pub backlog: Vec<SectionResult>,
    pub panics: Vec<String>,
    /// The last commit that the worker has seen.
    pub serial: u32,
    /// How many sections are still dirty.
    pub pending: usize,
    pub replica_bytes: usize,
}

impl Report {
    pub fn bytes(&self) -> usize {
        self.edits.iter().flatten().chain(&self.backlog).map(|result| result.mesh.bytes()).sum()
    }
}

/// Results that must appear in the same frame.
#[derive(Debug)]
pub struct Delivery {
    /// Never empty.
    pub results: Vec<SectionResult>,
    /// Whether they come from a small edit rather than from the backlog.
    pub is_edit: bool,
}

/// Keeps only the newest result of each section. The queues give an order, and may name sections
/// whose result is gone.
#[derive(Default)]
pub(super) struct Inbox {
    results: FxHashMap<Section, SectionResult>,
    edits: VecDeque<Vec<Section>>,
    backlog: VecDeque<Section>,
    /// Of results that were given out or thrown away, until the worker is told.
    pub released_bytes: usize,
}

impl Inbox {
    pub fn len(&self) -> usize {
        self.results.len()
    }

    pub fn add(&mut self, edits: Vec<Vec<SectionResult>>, backlog: Vec<SectionResult>) {
        for edit in edits {
            let mut sections: Vec<_> = edit.iter().map(|result| result.section).collect();
            // An edit that shares a section with a waiting one must appear with it.
            if sections.iter().any(|section| self.results.contains_key(section)) {
                let own = sections.clone();
                self.edits.retain(|waiting| {
                    let overlaps = waiting.iter().any(|section| own.contains(section));
                    if overlaps {
                        sections.extend(waiting.iter().filter(|section| !own.contains(section)));
                    }
                    !overlaps
                });
            }
            self.edits.push_back(sections);
            edit.into_iter().for_each(|result| _ = self.keep(result));
        }
        for result in backlog {
            let section = result.section;
            if self.keep(result) {
                self.backlog.push_back(section);
            }
        }
    }

    /// Says whether the section had no result waiting.
    fn keep(&mut self, result: SectionResult) -> bool {
        let old = self.results.insert(result.section, result);
        self.released_bytes += old.as_ref().map_or(0, |old| old.mesh.bytes());
        old.is_none()
    }

    /// The next results of `epoch`: the oldest small edit, or else one section of the backlog.
    /// `backlog_first` turns that order around.
    pub fn take(&mut self, epoch: u32, backlog_first: bool) -> Option<Delivery> {
        loop {
            let is_edit = !self.edits.is_empty() && (!backlog_first || self.backlog.is_empty());
            let sections =
                if is_edit { self.edits.pop_front()? } else { vec![self.backlog.pop_front()?] };
            let mut results: Vec<_> =
                sections.iter().filter_map(|section| self.results.remove(section)).collect();
            self.released_bytes += results.iter().map(|result| result.mesh.bytes()).sum::<usize>();
            // The worker says only once that a section is empty, and that holds in any epoch.
            results.retain(|result| result.epoch == epoch || result.mesh.is_empty());
            if !results.is_empty() {
                return Some(Delivery { results, is_edit });
            }
        }
    }
}
