//! Telling users what went wrong: one error, which names the member and the cause.

use std::fmt::Display;

use godot::global::Error;
use godot::prelude::*;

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

    /// With "Cannot `verb` 'path': " before its message.
    pub fn about(self, verb: &str, path: &GString) -> Self {
        Self::new(self.code, format_args!("cannot {verb} '{path}': {}", self.message))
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

#[inline]
pub fn is_main_thread() -> bool {
    thread_local! {
        static IS_MAIN: bool = godot::sys::is_main_thread();
    }
    IS_MAIN.with(|&is_main| is_main)
}

/// Whether this thread may call a node. If not, that is logged.
#[inline]
pub fn may_call(member: &str, is_in_tree: bool) -> bool {
    let is_allowed = !is_in_tree || is_main_thread();
    if !is_allowed {
        error(
            member,
            "a node in the tree can only be used from the main thread; use call_deferred",
        );
    }
    is_allowed
}
