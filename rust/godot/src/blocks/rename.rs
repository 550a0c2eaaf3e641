//! Which of a block's old names become aliases.

use std::time::{Duration, Instant};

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
