//! Bytes that were damaged, and bytes that lie behind a good checksum.

use std::fmt::Debug;

use voxel_arena_core::formats::record::Decoder;
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::formats::{FormatError, patch, pattern};
use voxel_arena_core::grid::{Chunk, Grid};

use crate::bytes::{self, cells, container, deflate, numbers, part, sized, solid, vector};
use crate::fixtures::FORMATS;
use crate::samples;
use crate::voxels;

#[track_caller]
pub fn assert_damaged<T: Debug>(result: Result<T, FormatError>, what: &'static str) {
    assert_eq!(result.err(), Some(FormatError::Damaged(what)));
}

fn decode(record: &[u8]) -> Result<Chunk, FormatError> {
    Decoder::default().decode(record)
}

fn decode_cells(cells: &[u8]) -> Result<Chunk, FormatError> {
    decode(&bytes::record(cells, &[]))
}

#[test]
fn no_bytes_are_an_error_except_in_a_layer() {
    assert_eq!(voxels::decode(&[]), Ok(Grid::default()));
    for format in FORMATS.iter().filter(|format| format.name != "layer") {
        assert_eq!((format.read)(&[]), Err(FormatError::Empty));
    }
}

#[test]
fn foreign_bytes_are_refused() {
    for format in FORMATS.iter().filter(|format| !format.magic.is_empty()) {
        let others = FORMATS.iter().filter(|other| other.name != format.name).map(|f| f.fixture);
        for foreign in others.chain([&b"VOX \x96\0\0\0"[..], b"[gd_scene]", b"\0"]) {
            assert_eq!((format.read)(foreign), Err(FormatError::Foreign(format.name)));
        }
    }
    assert_eq!(decode(b"[gd_scene]"), Err(FormatError::Checksum));
    assert_eq!(Save::check_start(b"VXAS"), Ok(()));
    assert_eq!(Save::check_start(b"VXAP"), Err(FormatError::Foreign("save")));
}

#[test]
fn every_truncation_and_an_added_byte_fail_the_checksum() {
    for format in FORMATS {
        let longer = [format.fixture, &[0]].concat();
        for len in (1..=longer.len()).filter(|&len| len != format.fixture.len()) {
            assert_eq!((format.read)(&longer[..len]), Err(FormatError::Checksum), "{len}");
        }
    }
}

#[test]
fn every_bit_flip_is_noticed() {
    for format in FORMATS {
        for bit in 0..format.fixture.len() * 8 {
            let mut flipped = format.fixture.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let expected = if bit / 8 < format.magic.len() {
                FormatError::Foreign(format.name)
            } else {
                FormatError::Checksum
            };
            assert_eq!((format.read)(&flipped), Err(expected), "bit {bit}");
        }
    }
}

#[test]
fn no_cut_or_changed_byte_panics_behind_a_good_checksum() {
    for format in FORMATS.iter().filter(|format| format.fixture.len() < 512) {
        let read = |parts: &[u8]| (format.read)(&container(format.magic, 1, parts));
        for place in 0..format.parts().len() {
            assert_ne!(read(&format.parts()[..place]), Ok(true));
            for flip in [0x01, 0x80, 0xFF] {
                let mut parts = format.parts().to_vec();
                parts[place] ^= flip;
                _ = read(&parts);
            }
        }
    }
}

#[test]
fn a_good_record_in_place_of_another_is_noticed() {
    let [ours, theirs] = [256, 512]
        .map(|voxel| bytes::record(&cells(&[[voxel, 0, 0]], &[]), &[]))
        .map(|record| bytes::layer_data(&bytes::grid([[0; 3]], &record)));
    assert_eq!(ours.len(), theirs.len());
    assert!(voxels::decode(&ours).is_ok() && voxels::decode(&theirs).is_ok());
    assert_eq!(voxels::decode(&[&ours[..9], &theirs[9..]].concat()), Err(FormatError::Checksum));
}

#[test]
fn lying_lengths_are_refused() {
    let lie = numbers(&[u32::MAX]);
    for format in FORMATS {
        for tag in [1, 0x80] {
            let bytes = container(format.magic, 1, &[&[tag], &lie[..], b"short"].concat());
            assert_damaged((format.read)(&bytes), "a part ends too soon");
        }
    }
    let in_grid = bytes::layer_data(&[vector([0; 3]), lie.clone()].concat());
    assert_damaged(voxels::decode(&in_grid), "a part ends too soon");
    assert_damaged(Save::decode(&bytes::save(&part(1, &lie))), "a part ends too soon");
    let in_metadata = bytes::record(&solid(), &part(2, &numbers(&[0, u32::MAX])));
    assert_damaged(decode(&in_metadata), "a part ends too soon");
}

#[test]
fn a_number_has_one_spelling() {
    let read = |length: &[u8]| Save::decode(&bytes::save(&[&[0xC0], length].concat()));
    assert_eq!(read(&[0]), Ok(Save::default()));
    assert_damaged(read(&[0x80, 0]), "a number is padded");
    assert_damaged(read(&[0x80, 0x80, 0x80, 0x80, 0x10]), "a number is too long");
    assert_damaged(read(&[0x80; 20]), "a number is too long");
}

#[test]
fn cells_must_be_one_whole_deflate_stream_of_bounded_size() {
    let good = deflate(&solid());
    let bomb = deflate(&vec![0; 1 << 20]);
    let mut decoder = Decoder::default();
    let mut read = |stream: &[u8]| decoder.decode(&container(b"", 1, &part(1, stream)));
    for bad in [&bomb, &good[..good.len() - 1], &[&good[..], &[0]].concat(), &[0xFF; 9], &[]] {
        assert_damaged(read(bad), "a record's cells do not unpack");
        assert!(read(&good).is_ok(), "the decoder is still of use");
    }
}

#[test]
fn a_record_has_its_cells_once() {
    assert_damaged(decode(&container(b"", 1, &[])), "a record has no cells");
    let twice = bytes::record(&solid(), &part(1, &deflate(&solid())));
    assert_damaged(decode(&twice), "a part occurs twice");
}

#[test]
fn a_table_must_match_its_indices() {
    let [air, one, two] = [[0; 3], [256, 0, 0], [512, 0, 0]];
    for count in [0, 4097, u32::MAX] {
        assert_damaged(decode_cells(&numbers(&[count])), "a record's table has an impossible size");
    }
    assert_damaged(decode_cells(&numbers(&[4096, 256, 0, 0])), "a part ends too soon");
    for table in [[one, air], [one, one]] {
        assert_damaged(decode_cells(&cells(&table, &[1; 512])), "a record's table is out of order");
    }
    for len in [0, 511, 513, 1024] {
        let cells = cells(&[air, one], &vec![1; len]);
        assert_damaged(decode_cells(&cells), "a record has the wrong number of cells");
    }
    let (past_the_table, one_unused) = (0b11_10_01_00, 0b00_00_01_00);
    for indices in [past_the_table, one_unused] {
        let cells = cells(&[air, one, two], &[indices; 1024]);
        assert_damaged(decode_cells(&cells), "a record's cells do not match its table");
    }
}

#[test]
fn a_cell_has_one_spelling() {
    let invalid = [
        ("a transform with no block", [1, 0, 0]),
        ("the merged flag", [256 | 128, 512, 0]),
        ("bit 31", [256 | 1 << 31, 0, 0]),
        ("both tips", [256 | 96, 0, 0]),
        ("a partner alone", [0, 256, 0]),
        ("the larger shape first", [512, 256, 0]),
        ("attributes on air", [0, 0, 1]),
        ("a reserved point type", [256, 0, 8 << 1]),
        ("a tile that is not painted", [256, 0, 1 << 5]),
        ("a visible face", [256, 0, 1 << 17]),
    ];
    for (what, cell) in invalid {
        let error = decode_cells(&cells(&[cell], &[])).err();
        assert_eq!(error, Some(FormatError::Damaged("a cell is not valid")), "{what}");
    }
}

#[test]
fn metadata_belongs_to_rising_filled_cells() {
    let even_cells = cells(&[[0; 3], [256, 0, 0]], &[0b0101_0101; 512]);
    let read = |indices: &[u32]| {
        let entries = indices.iter().flat_map(|&i| [numbers(&[i]), sized(samples::SEVEN)].concat());
        decode(&bytes::record(&even_cells, &part(2, &entries.collect::<Vec<_>>())))
    };
    assert_eq!(read(&[0, 2, 4094]).unwrap().all_metadata().len(), 3);
    for indices in [&[1][..], &[2, 0], &[2, 2], &[4096], &[u32::MAX]] {
        assert_damaged(read(indices), "metadata belongs to no voxel");
    }
}

#[test]
fn a_grid_lists_filled_records_in_order() {
    let read = |places: &[[i32; 3]], cells: &[u8]| {
        let grid = bytes::grid(places.iter().copied(), &bytes::record(cells, &[]));
        voxels::decode(&bytes::layer_data(&grid))
    };
    assert!(read(&[[5, 5, -1], [5, -1, 0], [-1, 0, 0], [0, 0, 0]], &solid()).is_ok());
    for places in [[[0; 3], [0; 3]], [[0, 0, 1], [1, 1, 0]], [[0, 1, 0], [1, 0, 0]]] {
        assert_damaged(read(&places, &solid()), "its records are out of order");
    }
    assert_damaged(read(&[[0; 3]], &cells(&[[0; 3]], &[])), "it lists a record of air");
}

#[test]
fn layers_need_names_of_their_own() {
    let voxels = bytes::solid_grid();
    let check = |names: &[&[u8]], what| {
        let layers = names.iter().flat_map(|name| bytes::save_layer(name, [0; 3], &[]));
        assert_damaged(Save::decode(&bytes::save(&layers.collect::<Vec<_>>())), what);
        let layers = names.iter().flat_map(|name| bytes::patch_layer(name, &part(3, &voxels)));
        assert_damaged(patch::decode(&bytes::patch(&layers.collect::<Vec<_>>())), what);
    };
    check(&[b""], "its layers lack names of their own");
    check(&[b"A", b"B", b"A"], "its layers lack names of their own");
    check(&[b"\xFF"], "a name is not text");
    check(&[b"A\0B"], "a name is not text");
}

#[test]
fn a_block_s_fields_are_checked() {
    let read = |id, tile, alpha_mode, roughness| {
        Save::decode(&bytes::save(&bytes::save_block(id, tile, alpha_mode, roughness, &[])))
    };
    assert_eq!(read(1, 4096, 2, 1.0).unwrap().blocks[0].tile, samples::tile(4095));
    for (id, tile) in [(0, 0), (1 << 23, 0), (1, 4097), (1, u32::MAX)] {
        assert_damaged(read(id, tile, 0, 1.0), "a block's id or tile is out of range");
    }
    assert_damaged(read(1, 0, 3, 1.0), "a setting is unknown");
    assert_damaged(read(1, 0, 0, f32::NAN), "a number is not finite");
}

#[test]
fn a_save_that_could_not_be_read_is_not_written() {
    let spoilers: [fn(&mut Save); 8] = [
        |save| save.layers[1].name = "Ground".into(),
        |save| save.layers[0].name.clear(),
        |save| save.layers[0].name.push('\0'),
        |save| save.layers[0].placement.position.x = 1,
        |save| save.layers[2].placement.position.x = i32::MIN,
        |save| save.blocks[0].name.push('\0'),
        |save| save.blocks[0].color[1] = f32::NAN,
        |save| save.blocks[1].emission_energy = f32::INFINITY,
    ];
    for (number, spoil) in spoilers.into_iter().enumerate() {
        let mut save = samples::save();
        spoil(&mut save);
        assert!(save.encode().is_err(), "spoiler {number}");
    }
}

#[test]
fn a_layer_of_a_patch_has_changes_and_a_plain_position() {
    let read = |parts: &[u8]| patch::decode(&bytes::patch(&bytes::patch_layer(b"A", parts)));
    assert_damaged(read(&[]), "a layer has no changes");
    assert_damaged(read(&part(2, &[])), "a layer has no changes");
    let long_position = [part(1, &[0; 4]), part(3, &bytes::solid_grid())].concat();
    assert_damaged(read(&long_position), "a part is too long");
}

#[test]
fn a_pattern_s_size_fits_its_voxels() {
    let read = |size: &[u8], grid: &[u8]| pattern::decode(&bytes::pattern(size, grid));
    let voxels = bytes::solid_grid();
    assert!(read(&vector([16; 3]), &voxels).is_ok());
    for size in [[0; 3], [16, 15, 16], [16, -16, 16], [1025, 1024, 1024], [i32::MAX; 3]] {
        assert_damaged(read(&vector(size), &voxels), "its size does not fit its voxels");
    }
    assert_damaged(read(&vector([1, 0, 1]), &[]), "its size does not fit its voxels");
    assert_damaged(read(&[2; 4], &[]), "a part is too long");
    assert_damaged(pattern::decode(&container(b"VXAT", 1, &[])), "it has no size");
}
