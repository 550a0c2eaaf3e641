//! A database's troubles, in the user's words.

use std::path::Path;

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::storage::{DatabaseError, Problem};

use crate::report::{self, Failure};

const MEMBER: &str = "VoxelWorld.database_path";

pub fn database_failure(path: &Path, error: DatabaseError) -> Failure {
    let code = match error {
        DatabaseError::Locked | DatabaseError::InUse => Error::ERR_BUSY,
        DatabaseError::ReadOnly => Error::ERR_FILE_NO_PERMISSION,
        DatabaseError::Foreign | DatabaseError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
        DatabaseError::Moved => Error::ERR_FILE_NOT_FOUND,
        DatabaseError::NoFolder => Error::ERR_FILE_BAD_PATH,
        DatabaseError::CannotOpen => Error::ERR_FILE_CANT_OPEN,
        DatabaseError::Damaged => Error::ERR_FILE_CORRUPT,
        DatabaseError::Full | DatabaseError::Other(_) => Error::ERR_FILE_CANT_WRITE,
    };
    let path = path.display();
    Failure::new(
        code,
        format_args!("cannot use '{path}': {error}. Unsaved edits stay in memory for the next try"),
    )
}

pub fn log_problem(file: &Path, problem: Problem) {
    let path = file.display();
    match problem {
        Problem::Failed(error) => report::error(MEMBER, database_failure(file, error).message),
        Problem::Repaired { copy, lost } => {
            let lost = match lost {
                Some(0) => "no chunk has lost its edits".into(),
                Some(1) => "the edits of one chunk are lost".into(),
                Some(count) => format!("the edits of {count} chunks are lost"),
                None => "the edits of some chunks may be lost".into(),
            };
            let kept = format!(
                "A piece of debris counts as a chunk. The damaged file is kept as '{}'",
                copy.display()
            );
            report::error(
                MEMBER,
                format_args!("'{path}' was damaged, and is repaired: {lost}. {kept}"),
            );
        }
        Problem::UnreadableDebris(cause) => report::error(
            MEMBER,
            format_args!("'{path}' has debris that cannot be read, and is left as it is: {cause}"),
        ),
        Problem::OtherSource(name) => godot_warn!(
            "{MEMBER}: the edits of '{name}' in '{path}' were made on a different source, so they may not fit the land around them."
        ),
    }
}
