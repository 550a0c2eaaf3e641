//! Reading and writing whole files by Godot's paths.

use std::io::ErrorKind;
use std::path::PathBuf;

use godot::classes::file_access::ModeFlags;
use godot::classes::{Engine, FileAccess, ProjectSettings};
use godot::global::{Error, error_string};
use godot::prelude::*;
use voxel_arena_core::formats::{FormatError, file};

use crate::report::Failure;

const MAX_FILE_BYTES: u64 = 1 << 30;

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        let code = match error {
            FormatError::Foreign(_) | FormatError::NewerVersion(_) | FormatError::NewerPart(_) => {
                Error::ERR_FILE_UNRECOGNIZED
            }
            _ => Error::ERR_FILE_CORRUPT,
        };
        Self::new(code, error)
    }
}

pub fn failure_of(code: Error) -> Failure {
    Failure::new(code, error_string(code.ord().into()).to_lower())
}

pub fn check(code: Error) -> Result<(), Failure> {
    if code == Error::OK { Ok(()) } else { Err(failure_of(code)) }
}

/// Reads a file, also from an exported pack, if `check_start` accepts its first bytes and its length.
pub fn read(
    path: &GString,
    check_start: impl FnOnce(&[u8], u64) -> Result<(), Failure>,
) -> Result<PackedByteArray, Failure> {
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| failure_of(FileAccess::get_open_error()))?;
    let length = file.get_length();
    check_start(file.get_buffer(length.min(8).cast_signed()).as_slice(), length)?;
    if length > MAX_FILE_BYTES {
        return Err(Failure::new(Error::ERR_OUT_OF_MEMORY, "it is larger than 1 GiB"));
    }
    file.seek(0);
    Ok(file.get_buffer(length.cast_signed()))
}

/// The system's path of a file to write.
pub fn system_path(path: &GString) -> Result<PathBuf, Failure> {
    let settings = ProjectSettings::singleton();
    // A game that runs from a pack has no folder behind `res://`.
    if path.begins_with("res://") && settings.globalize_path("res://").is_empty() {
        let advice = "an exported game cannot write to res://; use user://";
        return Err(Failure::new(Error::ERR_FILE_NO_PERMISSION, advice));
    }
    std::path::absolute(settings.globalize_path(path).to_string())
        .map_err(|_| Failure::new(Error::ERR_FILE_BAD_PATH, "it names no file"))
}

/// Like [`system_path`], and makes the file's folder.
pub fn writable_path(path: &GString) -> Result<PathBuf, Failure> {
    Some(system_path(path)?)
        .filter(|path| path.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok()))
        .ok_or_else(|| Failure::new(Error::ERR_FILE_BAD_PATH, "its folder cannot be made"))
}

/// Has the browser keep `user://` as it is by the next frame. Godot does so only for its own writes.
pub fn store_in_browser() {
    if let Some(mut bridge) = Engine::singleton().get_singleton("JavaScriptBridge") {
        bridge.call("force_fs_sync", &[]);
    }
}

/// Writes a file all or nothing.
pub fn write(path: &GString, bytes: &[u8]) -> Result<(), Failure> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Failure::new(Error::ERR_OUT_OF_MEMORY, "it would be larger than 1 GiB"));
    }
    file::write_atomically(&writable_path(path)?, bytes).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied => Failure::new(Error::ERR_FILE_NO_PERMISSION, error.kind()),
        _ => Failure::new(Error::ERR_FILE_CANT_WRITE, error),
    })
}
