//! Waiting until the edits so far are shown, while later ones keep coming.

/// How far a queue has come whose items are numbered from 1 as they are added.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueueProgress {
    /// The number of the newest item.
    pub added: u64,
    /// That of the oldest which is not done.
    pub oldest: Option<u64>,
}

impl QueueProgress {
    fn has_done(self, number: u64) -> bool {
        self.oldest.is_none_or(|oldest| oldest > number)
    }
}

/// What follows the meshes, and runs scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptWork {
    /// Making, moving and freeing the instances of blocks' scenes.
    Scenes,
    /// Telling a script's collider of chunks.
    Collider,
}

/// What one wait has found out about its edits.
#[derive(Default)]
pub(super) struct EditWait {
    /// Their last commit, and their last chunk for a script's collider.
    last: Option<(u32, u64)>,
    /// Their last job for scenes. It is known only once their meshes are shown.
    last_scene: Option<u64>,
    awaited: Option<ScriptWork>,
}

impl EditWait {
    /// To be called once in each frame. Says whether it is over.
    pub fn update(
        &mut self,
        last_commit: impl Fn() -> Option<u32>,
        has_shown: impl Fn(u32) -> bool,
        [scenes, collider]: [QueueProgress; 2],
    ) -> bool {
        let Some((commit, last_chunk)) = self.last else {
            self.last = last_commit().map(|commit| (commit, collider.added));
            return false;
        };
        if !has_shown(commit) {
            (self.last_scene, self.awaited) = (None, None);
            return false;
        }
        self.awaited = match scenes.has_done(*self.last_scene.get_or_insert(scenes.added)) {
            true => (!collider.has_done(last_chunk)).then_some(ScriptWork::Collider),
            false => Some(ScriptWork::Scenes),
        };
        self.awaited.is_none()
    }

    /// What kept it from ending at the last [`Self::update`], if its meshes are shown.
    pub fn awaited(&self) -> Option<ScriptWork> {
        self.awaited
    }
}
