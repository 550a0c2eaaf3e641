//! What a reader does with the work of later versions.

use std::fmt::Debug;

use voxel_arena_core::formats::save::Save;
use voxel_arena_core::formats::{FormatError, patch};

use crate::bytes::{self, Bytes, container, part};
use crate::fixtures::FORMATS;
use crate::voxels;

#[test]
fn a_newer_version_is_named() {
    for format in FORMATS {
        let read = |version| (format.read)(&container(format.magic, version, format.parts()));
        assert_eq!(read(1), Ok(true));
        let newer = if format.name == "record" { 3 } else { 2 };
        assert_eq!(read(newer), Err(FormatError::NewerVersion(newer)));
        assert_eq!(read(255), Err(FormatError::NewerVersion(255)));
        assert_eq!(read(0), Err(FormatError::Damaged("its version is 0")));
    }
}

#[test]
fn a_newer_record_makes_its_file_newer() {
    let data = bytes::layer_data(&bytes::grid([[0; 3]], &container(b"", 3, b"anything")));
    assert_eq!(voxels::decode(&data), Err(FormatError::NewerVersion(3)));
}

/// `build` puts the parts that it is given into bytes for `read`.
fn check_unknown_parts<T: PartialEq + Debug>(
    read: impl Fn(&[u8]) -> Result<T, FormatError>,
    build: impl Fn(&[u8]) -> Bytes,
) {
    let plain = read(&build(&[])).unwrap();
    let skippable = [part(0xC0, &[]), part(0xC1, b"new"), part(0xC1, &[1; 300]), part(0xFF, &[])];
    assert_eq!(read(&build(&skippable.concat())), Ok(plain));
    for tag in [0, 0x40, 0x7F] {
        assert_eq!(read(&build(&part(tag, b"new"))), Err(FormatError::NewerPart(tag)));
    }
}

#[test]
fn unknown_parts_are_skipped_or_refused_in_each_container() {
    for format in FORMATS {
        let build = |parts: [&[u8]; 2]| container(format.magic, 1, &parts.concat());
        check_unknown_parts(format.read, |new| build([new, format.parts()]));
        check_unknown_parts(format.read, |new| build([format.parts(), new]));
    }
}

#[test]
fn unknown_parts_are_skipped_or_refused_within_parts() {
    let grid = bytes::solid_grid();
    check_unknown_parts(Save::decode, |new| {
        bytes::save(&bytes::save_layer(b"A", [0; 3], &[new, &part(1, &grid)].concat()))
    });
    check_unknown_parts(Save::decode, |new| bytes::save(&bytes::save_block(1, 0, 0, 1.0, new)));
    check_unknown_parts(patch::decode, |new| {
        bytes::patch(&bytes::patch_layer(b"A", &[new, &part(3, &grid)].concat()))
    });
    check_unknown_parts(voxels::decode, |new| {
        bytes::layer_data(&bytes::grid([[0; 3]], &bytes::record(&bytes::solid(), new)))
    });
}
