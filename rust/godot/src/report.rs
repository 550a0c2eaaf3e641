//! Telling users what went wrong: one error, which names the member and the cause.

use std::cell::Cell;
use std::fmt::Display;

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::voxel::InputError;

#[cold]
pub fn error(member: &str, cause: impl Display) {
    godot_error!("{member}: {cause}.");
}

pub trait Report<T> {
    /// The value, or none once the error is logged.
    fn or_report(self, member: &str) -> Option<T>;
}

impl<T, E: Display> Report<T> for Result<T, E> {
    #[inline]
    fn or_report(self, member: &str) -> Option<T> {
        self.map_err(|cause| error(member, cause)).ok()
    }
}

/// Why a call that returns an `Error` failed.
pub struct Failure {
    pub code: Error,
    pub message: String,
}

impl Failure {
    pub fn new(code: Error, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// For a thread that needs `what` from the renderer.
    pub fn blocked(what: &str) -> Self {
        let cause = format_args!(
            "only the main thread can read {what}, and it is blocked; let it run frames meanwhile"
        );
        Self::new(Error::ERR_BUSY, cause)
    }

    /// With "Cannot `verb` 'path': " before its message.
    pub fn about(self, verb: &str, path: &GString) -> Self {
        Self::new(self.code, format_args!("cannot {verb} '{path}': {}", self.message))
    }
}

impl From<InputError> for Failure {
    fn from(cause: InputError) -> Self {
        let code = match cause {
            InputError::MissingLayer(_) => Error::ERR_DOES_NOT_EXIST,
            InputError::UnreadableLayer => Error::ERR_LOCKED,
            _ => Error::ERR_PARAMETER_RANGE_ERROR,
        };
        Self::new(code, cause)
    }
}

/// The code that a call returns, once any failure is logged.
pub fn code(member: &str, result: Result<(), Failure>) -> Error {
    result.map_or_else(
        |failure| {
            error(member, failure.message);
            failure.code
        },
        |()| Error::OK,
    )
}

/// What a thread is doing. It is one value, so that a per-cell call reads one thread-local.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Main,
    Other,
    /// Running a source's script.
    Generating {
        has_failed: bool,
        /// Whether an earlier call has been told what it may not do.
        is_told: bool,
    },
}

thread_local! {
    static ROLE: Cell<Role> =
        Cell::new(if godot::sys::is_main_thread() { Role::Main } else { Role::Other });
}

/// False while the main thread runs a source's script, as it does without threads: a script gets the
/// same rules everywhere. What must not wait for the main thread asks `godot::sys` instead.
#[inline]
pub fn is_main_thread() -> bool {
    ROLE.get() == Role::Main
}

#[inline]
pub fn is_generating() -> bool {
    matches!(ROLE.get(), Role::Generating { .. })
}

/// Whether this thread may call a node. If not, that is logged.
#[inline]
pub fn may_call(member: &str, is_in_tree: bool) -> bool {
    match ROLE.get() {
        Role::Main => true,
        Role::Other if !is_in_tree => true,
        role => {
            refuse(member, role);
            false
        }
    }
}

#[cold]
fn refuse(member: &str, role: Role) {
    let cause = match role {
        // The script may well ask for every cell of its chunk.
        Role::Generating { has_failed: true, .. } | Role::Generating { is_told: true, .. } => {
            return fail_generating();
        }
        Role::Generating { .. } => {
            "a VoxelSource's _decorate or _generate may not use a world or a layer, which may be waiting for it"
        }
        _ => "a node in the tree can only be used from the main thread; use call_deferred",
    };
    fail_generating();
    error(member, cause);
}

/// Runs a source's script, during which [`may_call`] refuses. Says whether it ran into an error.
pub fn generating<T>(is_told: bool, run: impl FnOnce() -> T) -> (T, bool) {
    let unfailed = Role::Generating { has_failed: false, is_told };
    let before = ROLE.replace(unfailed);
    (run(), ROLE.replace(before) != unfailed)
}

/// Notes an error against the source's script that this thread is running, if any.
pub fn fail_generating() {
    if let Role::Generating { is_told, .. } = ROLE.get() {
        ROLE.set(Role::Generating { has_failed: true, is_told });
    }
}
