//! Damaged and hostile files.

use flate2::{Compress, Compression, FlushCompress};
use voxel_arena_core::formats::import::ImportError;
use voxel_arena_core::formats::schematic::{MAX_FILE_BYTES, SchematicError as Error};

use super::build::*;
use super::{import, random};
use crate::bytes::Bytes;

/// Imports within `limit` bytes of memory, besides that of the voxels: a mutation can make a sound
/// Qubicle file that is large.
#[track_caller]
fn import_within(limit: u64, file: &[u8]) -> Option<ImportError> {
    let mut outcome = Ok(0);
    let run = || outcome = import(file).map(|imported| imported.layers[0].1.bytes() as u64);
    let peak = allocation_counter::measure(run).bytes_max;
    let voxels = *outcome.as_ref().unwrap_or(&0);
    assert!(peak < limit + 2 * voxels, "{peak} bytes for {outcome:?}");
    outcome.err()
}

#[track_caller]
fn assert_refused(file: &[u8], expected: Error) {
    assert_eq!(import_within(1 << 20, file), Some(expected.into()));
}

#[test]
fn a_compression_bomb_takes_no_memory() {
    // A flushed block can be repeated, which is quicker than compressing it all.
    let (zeros, mut block) = (vec![0; 1 << 16], Vec::with_capacity(1 << 12));
    let mut compressor = Compress::new(Compression::default(), false);
    compressor.compress_vec(&zeros, &mut block, FlushCompress::Full).unwrap();
    let blocks = block.repeat(MAX_FILE_BYTES / zeros.len() + 1);
    assert_refused(&[&gzip(&[][..])[..10], &blocks].concat(), Error::TooManyBytes);
}

#[test]
fn a_declared_size_takes_no_memory() {
    let too_few = Error::Damaged("it has fewer cells than its size says");
    for (side, expected) in [(65_535, Error::TooManyCells), (500, too_few)] {
        let build = Build { size: [side; 3], ..Build::row(&["stone"]) };
        assert_refused(&build.sponge(), expected.clone());
        assert_refused(&build.mts(4, 0), expected.clone());
        assert_refused(&litematic(vec![("", build.region([0; 3], [-1; 3]))]), expected.clone());
        assert_refused(&legacy(&[1], &[0], sides(build.size)), expected);
    }
    let build = Build { size: [i32::MAX; 3], ..Build::row(&["stone"]) };
    assert_refused(&build.structure(("palette", build.palette_list())), Error::TooManyCells);
    let far = Build::row(&["stone"]).region([i32::MAX; 3], [1; 3]);
    assert_refused(&litematic(vec![("", far)]), Error::OutOfRange);
    for kind in [7, 11, 12] {
        assert_refused(&nbt([("", Tag(kind, int(i32::MAX).1))]), Error::Truncated);
    }
}

#[test]
fn qubicle_runs_are_bounded() {
    let file = |matrices: &[_]| qubicle([false, true, true], matrices);
    let empty = ([8192, 8192, 1], [0; 3], vec![6]);
    assert_refused(&file(&[empty.clone(), empty.clone(), empty]), Error::TooManyCells);
    let long = Error::Damaged("a slice has more cells than its size says");
    assert_refused(&file(&[([2; 3], [0; 3], vec![2, u32::MAX, u32::MAX, 6, 6])]), long);
    assert_refused(&file(&[([0, 0, i32::MAX], [0; 3], vec![6])]), Error::Truncated);
}

#[test]
fn nesting_and_floods_of_tags_are_refused() {
    let lists = [9, 0, 0, 0, 1].repeat(100_000);
    assert_refused(&nbt([("", Tag(9, lists))]), Error::TooDeep);
    assert_refused(&[10, 0, 0].repeat(100_000), Error::TooDeep);
    let count = (1 << 25) + 1;
    let flood = [vec![10], int(count).1, vec![0; count as usize]].concat();
    assert_refused(&nbt([("", Tag(9, flood))]), Error::TooManyTags);
}

#[test]
fn each_fault_is_named() {
    let build = Build::row(&["stone"]);
    assert_refused(&[], Error::Empty);
    assert_refused(b"[gd_scene]", Error::Foreign);
    assert_refused(&gzip(&b"hello"[..]), Error::Foreign);
    assert_refused(&nbt([("Data", compound([]))]), Error::NoModel);
    assert_refused(&nbt(build.sponge_fields(4)), Error::Version(4));
    assert_refused(&build.mts(5, 0), Error::Version(5));
    assert_refused(&build.structure(("palette", int(0))), Error::BadTag("palette".into()));
    let unknown = Error::Damaged("a cell's block is not in the palette");
    assert_refused(&build.structure(("palette", list([]))), unknown);
    let mut flipped = gzip(&build.sponge()[..]);
    let checksum = flipped.len() - 8;
    flipped[checksum] ^= 1;
    assert_refused(&flipped, Error::Damaged("its compressed data is not valid"));
    let crowd = Build::random([60, 60, 10], 5000, random(0)).sponge();
    assert_eq!(import(&crowd).err(), Some(Error::TooManyBlocks.into()));
}

/// Each sample is a function of the bytes to damage, which lie inside any compression.
type Sample = (Bytes, Box<dyn Fn(&[u8]) -> Bytes>);

fn samples() -> Vec<Sample> {
    let mut build = Build::random([4, 3, 5], 6, random(0));
    build.palette[1] = "oak_stairs[facing=east,half=top,shape=inner_left]".into();
    build.palette[2] = "water[level=3]".into();
    build.palette[3] = "doors:hidden".into();
    let mapping = ("SchematicaMapping", compound([("mod:marble", short(260))]));
    let regions = vec![("A", build.region([0; 3], [1; 3])), ("B", build.region([2; 3], [-1; 3]))];
    let more = [sides([2, 2, 1]), vec![("AddBlocks", byte_array(&[0x10, 0])), mapping]].concat();
    let plain = [
        build.sponge(),
        gzip(&build.sponge()[..]),
        nbt([("Schematic", compound(build.sponge_fields(3)))]),
        build.structure(("palettes", list([build.palette_list()]))),
        litematic(regions),
        legacy(&[4, 64, 53, 64], &[0, 1, 6, 8], more),
        build.mts(4, 21),
        qubicle([false; 3], &[([2, 1, 2], [-3; 3], vec![!0, 0, !5, !9])]),
        qubicle([true; 3], &vec![([2, 2, 2], [1; 3], vec![2, 3, !0, !7, 6, 2, 4, !3, 6]); 2]),
    ];
    let mut all =
        Vec::from_iter(plain.map(|bytes| -> Sample { (bytes, Box::new(<[u8]>::to_vec)) }));
    let header = mts_header(4, build.size, &build.palette);
    all.push((build.mts_nodes(21), Box::new(move |nodes| [header.clone(), zlib(nodes)].concat())));
    all
}

#[test]
fn every_truncation_is_refused() {
    for (index, (bytes, wrap)) in samples().iter().enumerate() {
        assert!(import(&wrap(bytes)).is_ok(), "sample {index}");
        for length in 0..bytes.len() {
            assert!(import(&wrap(&bytes[..length])).is_err(), "sample {index} cut to {length}");
        }
    }
}

#[test]
fn no_mutation_panics_or_takes_much_memory() {
    let scale = std::env::var("VOXEL_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    for (index, (original, wrap)) in samples().iter().enumerate() {
        let (mut random, mut refused) = (random(index as u64), 0);
        for _ in 0..600 * scale {
            let mut bytes = original.clone();
            for _ in 0..=random(3) {
                let at = random(bytes.len());
                let span = at..(at + 1 + random(4)).min(bytes.len());
                match random(8) {
                    0 => drop(bytes.drain(span)),
                    1 => bytes.insert(at, random(256) as u8),
                    2 => bytes.copy_within(span, random(at + 1)),
                    3 | 4 => bytes[span].fill([0, 1, 0x7f, 0x80, 0xff][random(5)]),
                    _ => bytes[at] ^= 1 << random(8),
                }
            }
            refused += usize::from(import_within(32 << 20, &wrap(&bytes)).is_some());
        }
        assert!((1..600 * scale).contains(&refused), "sample {index} had {refused} refused");
    }
}
