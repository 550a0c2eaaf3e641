//! Files that must be refused, each for the right reason.

use proptest::prelude::*;

use super::super::limits::{MAX_DEPTH, in_range};
use super::super::{VoxError, VoxScene};
use super::build::*;
use super::{read, seeded};

fn error(bytes: &[u8]) -> VoxError {
    VoxScene::read(bytes).map(drop).unwrap_err()
}

fn refusal(chunks: &[Bytes]) -> VoxError {
    error(&file(chunks))
}

fn valid_file() -> Bytes {
    file(&[
        model([2, 3, 4], &[[0, 0, 0, 1], [1, 2, 3, 2]]),
        transform(0, 1, &[("_r", "17"), ("_t", "8388000 -2 3")]),
        group(1, &[2, 2]),
        on_layer(2, 3, 0),
        shape(3, &[0]),
        layer(0, &[("_name", "Ground")]),
        material(1, &[("_type", "_glass"), ("_trans", "0.5")]),
    ])
}

/// Nodes 0 to `levels - 1`, each holding the next one `copies` times.
fn nested_groups(levels: u32, copies: usize) -> Bytes {
    (0..levels).flat_map(|id| group(id, &vec![id + 1; copies])).collect()
}

#[test]
fn empty_and_foreign_files() {
    assert_eq!(error(b""), VoxError::Empty);
    assert_eq!(error(b"\x89PNG\r\n\x1a\n"), VoxError::NotVox);
    assert_eq!(error(b"VOX populi, vox dei, and so on"), VoxError::NotVox);
}

#[test]
fn every_truncation() {
    let bytes = valid_file();
    read(&bytes);
    for len in 1..bytes.len() {
        assert_eq!(error(&bytes[..len]), VoxError::Truncated, "{len} bytes");
    }
}

#[test]
fn chunk_sizes_that_lie() {
    for sizes in [[u32::MAX, 0], [0, u32::MAX], [u32::MAX; 2]] {
        assert_eq!(refusal(&[dot(1), b"NOTE".to_vec(), words(&sizes)]), VoxError::Truncated);
    }
    let understated = [file(&[dot(1)]), palette()].concat();
    assert_eq!(error(&understated), VoxError::DamagedChunk(*b"MAIN"));
}

#[test]
fn counts_that_lie() {
    const HUGE: u32 = u32::MAX;
    let lies: [(&[u8; 4], &[u32]); 12] = [
        (b"XYZI", &[HUGE, 0]),
        (b"XYZI", &[2, 0]),
        (b"XYZI", &[0, 0]),
        (b"SIZE", &[1, 1]),
        (b"RGBA", &[0; 16]),
        (b"nTRN", &[0, HUGE]),
        (b"nTRN", &[0, 0, 1, 0, 0, HUGE, 0]),
        (b"nGRP", &[0, 0, 1 << 30]),
        (b"nSHP", &[0, 0, HUGE, 0, 0]),
        (b"LAYR", &[0, 1, HUGE]),
        (b"MATL", &[1, HUGE, 0, 0]),
        (b"MATT", &[1]),
    ];
    for (id, content) in lies {
        let chunks = [size([1; 3]), chunk(id, &[words(content)])];
        assert_eq!(refusal(&chunks), VoxError::DamagedChunk(*id));
    }
}

#[test]
fn model_sizes_that_lie() {
    assert_eq!(refusal(&[model([1, 257, 1], &[])]), VoxError::ModelTooLarge);
    assert_eq!(refusal(&[model([u32::MAX; 3], &[])]), VoxError::ModelTooLarge);
    assert_eq!(refusal(&[model([2; 3], &[[0, 0, 2, 1]])]), VoxError::VoxelOutsideModel);
    assert_eq!(refusal(&[chunk(b"XYZI", &[words(&[0])])]), VoxError::DamagedChunk(*b"XYZI"));
}

#[test]
fn no_ordinary_voxel_data() {
    let compressed = || [size([8; 3]), chunk(b"TDCZ", &[vec![0; 9]])].concat();
    assert_eq!(refusal(&[]), VoxError::NoModel);
    assert_eq!(refusal(&[compressed()]), VoxError::NoVoxelData);
    assert_eq!(refusal(&[compressed(), dot(1)]), VoxError::NoVoxelData);
    assert_eq!(refusal(&[dot(1), compressed()]), VoxError::NoVoxelData);
}

#[test]
fn broken_references() {
    assert_eq!(refusal(&[dot(1), shape(1, &[0])]), VoxError::MissingNode(0));
    assert_eq!(refusal(&[dot(1), group(0, &[4])]), VoxError::MissingNode(4));
    assert_eq!(refusal(&[dot(1), shape(0, &[1])]), VoxError::MissingModel(1));
    assert_eq!(refusal(&[dot(1), shape(0, &[0]), group(0, &[])]), VoxError::DuplicateNode(0));
}

#[test]
fn cycles() {
    assert_eq!(refusal(&[dot(1), transform(0, 0, &[])]), VoxError::Cycle(0));
    let longer = refusal(&[dot(1), transform(0, 1, &[]), group(1, &[2]), transform(2, 1, &[])]);
    assert!(matches!(longer, VoxError::Cycle(1 | 2)));
}

#[test]
fn deep_nesting() {
    let nested = |levels| file(&[dot(1), nested_groups(levels, 1), shape(levels, &[0])]);
    read(&nested(MAX_DEPTH as u32 - 1));
    assert_eq!(error(&nested(MAX_DEPTH as u32)), VoxError::TooDeep);
}

#[test]
fn instancing_bombs() {
    let bomb = |model, leaf| refusal(&[model, nested_groups(10, 64), leaf]);
    assert_eq!(bomb(dot(1), shape(10, &[0])), VoxError::TooManyObjects);
    assert_eq!(bomb(dot(1), group(10, &[])), VoxError::TooManyObjects);
    assert_eq!(bomb(model([2; 3], &[[1; 4]; 4096]), shape(10, &[0])), VoxError::TooManyVoxels);
}

#[test]
fn transforms_that_make_no_sense() {
    let rotations = ["0", "3", "13", "260", "up"].map(|value| ("_r", value));
    let translations = ["", "1 2", "1 2 3 4", "a b c", "2147483648 0 0"].map(|value| ("_t", value));
    for frame in rotations.into_iter().chain(translations) {
        let chunks = [dot(1), transform(0, 1, &[frame]), shape(1, &[0])];
        assert_eq!(refusal(&chunks), VoxError::DamagedChunk(*b"nTRN"), "{frame:?}");
    }
}

#[test]
fn voxels_out_of_range() {
    let moved = |outer, inner| {
        let moves = [transform(0, 1, &[("_t", outer)]), transform(1, 2, &[("_t", inner)])];
        file(&[dot(1), moves.concat(), shape(2, &[0])])
    };
    read(&moved("8388607 8388606 -8388607", "0 0 0"));
    for bytes in [
        moved("8388607 0 0", "1 0 0"),
        moved("0 8388607 0", "0 0 0"),
        // In 32 bits these would wrap round to the origin.
        moved("2147483647 0 0", "2147483647 0 0"),
        moved("0 -2147483648 0", "0 -2147483648 0"),
    ] {
        assert_eq!(error(&bytes), VoxError::OutOfRange);
    }
}

proptest! {
    #![proptest_config(seeded(2048))]

    #[test]
    fn a_corrupted_file_is_refused_or_sound(
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = valid_file();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(scene) = VoxScene::read(&bytes) {
            scene.for_each_voxel(|layer, cell, color| {
                assert!(layer < scene.layer_names().len() && in_range(cell.as_i64vec3()));
                assert_eq!(scene.material(color), scene.material(color).clamped());
            });
        }
    }
}
