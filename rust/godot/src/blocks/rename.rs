//! Keeping stored voxels with a block that is renamed.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;

/// The inspector sets a name after each key. One that lasts this long is taken to be finished.
const TYPING_PAUSE: Duration = Duration::from_secs(2);

/// Whether stored data may have the name `old`, which the editor gave the block at `named_at`.
pub(super) fn leaves_alias(old: &str, new: &str, named_at: Option<Instant>) -> bool {
    let common = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let rests = [old, new].map(|name| name.chars().skip(common));
    let is_one_key =
        [[0, 1], [1, 0]].iter().any(|&[a, b]| rests[a].clone().skip(1).eq(rests[b].clone()));
    let is_being_typed = is_one_key && named_at.is_some_and(|at| at.elapsed() < TYPING_PAUSE);
    !old.is_empty() && old != new && !is_being_typed
}

/// The name that a block had when a running game first used it. Its voxels go by that to the end,
/// since the next run and other peers begin with it too.
#[derive(Default)]
pub(super) struct FirstName(OnceLock<String>);

impl FirstName {
    /// Takes `present` as the first, unless it has one.
    pub fn or(&self, present: GString) -> String {
        if !present.is_empty() && !Engine::singleton().is_editor_hint() {
            self.0.get_or_init(|| present.to_string());
        }
        self.0.get().cloned().unwrap_or_else(|| present.to_string())
    }

    /// Adds it to `aliases` once the block is renamed, for a game that saves the block.
    pub fn add_to(&self, mut aliases: PackedStringArray, present: GString) -> PackedStringArray {
        let first = self.0.get().map(GString::from);
        aliases.extend(first.filter(|first| *first != present && !aliases.contains(first)));
        aliases
    }
}
