//! Waiting until boxes of cells are loaded and collidable.

use super::edit_waits::EditWait;
use super::{Meshes, ScriptWork};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// Identifies one wait in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitId(u64);

struct Wait {
    id: WaitId,
    /// None ends it at once.
    area: Option<Interest>,
    /// Once the box is loaded: the commit of the last edit in it. Later ones are not waited for, or
    /// steady editing would never let it end.
    last_edit: Option<u32>,
    /// Whether a multiplayer authority has sent its edits in the box.
    is_confirmed: bool,
}

/// How far a world has come.
pub(super) struct Progress<'a> {
    pub meshes: &'a Meshes,
    pub is_endless: bool,
    /// Whether every edit is shown.
    pub is_idle: bool,
    /// Whether a layer waits for its database, or a script's collider has chunks left to build.
    pub is_held_up: bool,
    pub is_client: bool,
}

impl Progress<'_> {
    fn is_collidable(&self, cells: CellBox) -> bool {
        !self.is_held_up && self.meshes.is_collidable(cells)
    }
}

#[derive(Default)]
pub(super) struct Waits {
    waits: Vec<Wait>,
    /// Those for all edits before they began.
    for_edits: Vec<(WaitId, EditWait)>,
    /// Those among them, or past them, that also wait for the view, each with the tick after which it began.
    for_view: Vec<(WaitId, u64)>,
    next_id: u64,
    observed: Vec<Interest>,
    /// Of the waits that are over. They stay until an observer moves or another wait begins.
    ended: Vec<Interest>,
    /// Each commit whose edits may not show yet, and the box around those.
    edited: Vec<(u32, CellBox)>,
}

impl Waits {
    pub fn is_empty(&self) -> bool {
        self.waits.is_empty() && self.for_view.is_empty()
    }

    pub fn begin(&mut self, area: Option<Interest>) -> WaitId {
        self.next_id += 1;
        self.ended.clear();
        self.waits.push(Wait {
            id: WaitId(self.next_id),
            area,
            last_edit: None,
            is_confirmed: false,
        });
        WaitId(self.next_id)
    }

    pub fn begin_for_edits(&mut self) -> WaitId {
        self.next_id += 1;
        self.for_edits.push((WaitId(self.next_id), EditWait::default()));
        WaitId(self.next_id)
    }

    /// Ends the waits for edits for which `is_over` holds.
    pub fn take_shown(&mut self, mut is_over: impl FnMut(&mut EditWait) -> bool) -> Vec<WaitId> {
        self.for_edits.extract_if(.., |wait| is_over(&mut wait.1)).map(|wait| wait.0).collect()
    }

    pub fn awaited_script_work(&self) -> Option<ScriptWork> {
        self.for_edits.first()?.1.awaited()
    }

    pub fn extend_to_view(&mut self, id: WaitId, tick: u64) {
        self.for_view.push((id, tick));
    }

    /// Of the waits whose edits are `shown`, now or earlier, gives those that need no view or have it.
    pub fn take_viewed(
        &mut self,
        mut shown: Vec<WaitId>,
        has_view: impl Fn(u64) -> bool,
    ) -> Vec<WaitId> {
        shown.retain(|id| self.for_view.iter().all(|wait| wait.0 != *id));
        let is_over = |&mut (id, tick): &mut _| {
            self.for_edits.iter().all(|wait| wait.0 != id) && has_view(tick)
        };
        shown.extend(self.for_view.extract_if(.., is_over).map(|wait| wait.0));
        shown
    }

    pub fn unconfirmed(&self) -> impl Iterator<Item = (WaitId, CellBox)> {
        let waits = self.waits.iter().filter(|wait| !wait.is_confirmed);
        waits.filter_map(|wait| Some((wait.id, wait.area?.cells())))
    }

    pub fn confirm(&mut self, ids: &[WaitId]) {
        self.waits.iter_mut().for_each(|wait| wait.is_confirmed |= ids.contains(&wait.id));
    }

    /// All that is to be loaded, the awaited boxes first.
    pub fn interests(&mut self, observed: &[Interest]) -> Vec<Interest> {
        if self.observed != observed {
            (self.observed, self.ended) = (observed.to_vec(), Vec::new());
        }
        let awaited = self.waits.iter().filter_map(|wait| wait.area);
        awaited.chain(self.ended.iter().chain(observed).copied()).collect()
    }

    /// Notes that `commit` will carry the edits in some world cells.
    pub fn note_edits(&mut self, commit: u32, cells: impl Iterator<Item = CellBox>) {
        let earlier = self.edited.pop_if(|last| last.0 == commit).map(|last| last.1);
        self.edited.extend(CellBox::around(cells.chain(earlier)).map(|cells| (commit, cells)));
    }

    fn last_edit_in(&self, cells: CellBox, progress: &Progress<'_>) -> Option<u32> {
        let cells =
            cells.grown(progress.meshes.settings().map_or(1, |settings| settings.load_reach()));
        self.edited.iter().rfind(|edit| edit.1.intersection(cells).is_some()).map(|edit| edit.0)
    }

    /// Whether some world cells are loaded and collidable, with their edits so far.
    pub fn is_ready(&self, cells: CellBox, progress: &Progress<'_>) -> bool {
        if !progress.is_endless {
            return progress.is_idle;
        }
        let are_edits_elsewhere =
            !self.edited.is_empty() && self.last_edit_in(cells, progress).is_none();
        progress.is_collidable(cells) && (are_edits_elsewhere || progress.is_idle)
    }

    /// Forgets the edits that are shown.
    pub fn update(&mut self, progress: &Progress<'_>) {
        self.edited.retain(|&(commit, _)| !progress.is_idle && !progress.meshes.has_shown(commit));
    }

    /// Ends the waits that are over.
    pub fn take_ready(&mut self, progress: &Progress<'_>) -> Vec<WaitId> {
        let mut waits = std::mem::take(&mut self.waits);
        let over = Vec::from_iter(waits.extract_if(.., |wait| self.is_over(wait, progress)));
        self.waits = waits;
        self.ended.extend(over.iter().filter_map(|wait| wait.area));
        over.into_iter().map(|wait| wait.id).collect()
    }

    fn is_over(&self, wait: &mut Wait, progress: &Progress<'_>) -> bool {
        let Some(cells) = wait.area.map(Interest::cells) else { return true };
        if progress.is_client && !wait.is_confirmed {
            return false;
        }
        let is_collidable = progress.is_collidable(cells);
        if wait.last_edit.is_none() && is_collidable {
            wait.last_edit = self.last_edit_in(cells, progress);
        }
        let is_shown = |commit| self.edited.iter().all(|edit| edit.0 != commit);
        self.is_ready(cells, progress) || wait.last_edit.is_some_and(is_shown) && is_collidable
    }
}
