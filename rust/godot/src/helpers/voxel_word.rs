use godot::prelude::*;
use voxel_arena_core::voxel::Word;
use voxel_arena_core::voxel::limits::check_range;

use crate::report::Report;

/// Constants and static functions for the 32-bit word that the mesher reads for each cell.
///
/// Bit 0 is set if the cell is filled, bits 1 to 4 are the point type, 5 to 16 the texture id, 17
/// to 23 the visible faces, and 24 to 31 the user data. The functions take a word either unsigned,
/// as [method VoxelLayer.get_word] gives it, or signed, as [method VoxelChunk.get_words] does.
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct VoxelWord;

fn read(member: &str, word: i64) -> Word {
    let word = check_range::<i64>("word", word, i32::MIN.into()..=u32::MAX.into());
    word.or_report(member).map_or(Word::EMPTY, |word| Word(word as u32))
}

#[godot_api]
impl VoxelWord {
    /// The cell's corners stay where they are.
    #[constant]
    const POINT_NORMAL: i32 = 0;
    /// The cell's corners may move along X.
    #[constant]
    const POINT_SMOOTH_X: i32 = 1;
    /// The cell's corners may move along Y.
    #[constant]
    const POINT_SMOOTH_Y: i32 = 2;
    /// The cell's corners may move along X and Y.
    #[constant]
    const POINT_SMOOTH_XY: i32 = 3;
    /// The cell's corners may move along Z.
    #[constant]
    const POINT_SMOOTH_Z: i32 = 4;
    /// The cell's corners may move along X and Z.
    #[constant]
    const POINT_SMOOTH_XZ: i32 = 5;
    /// The cell's corners may move along Y and Z.
    #[constant]
    const POINT_SMOOTH_YZ: i32 = 6;
    /// The cell's corners may move along every axis.
    #[constant]
    const POINT_SMOOTH_XYZ: i32 = 7;

    /// Returns the unsigned word of a filled cell. A field out of range logs an error and gives 0.
    #[func]
    fn make(point_type: i64, texture_id: i64, visible_faces: i64, user_data: i64) -> i64 {
        let word = Word::make(point_type, texture_id, visible_faces, user_data);
        word.or_report("VoxelWord.make").unwrap_or_default().0.into()
    }

    /// Returns `true` if the cell holds a voxel.
    #[func]
    fn is_filled(word: i64) -> bool {
        read("VoxelWord.is_filled", word).is_filled()
    }

    /// Returns the point type, from 0 to 15. For flowing fluid it is 8 plus the cells that it has flowed.
    #[func]
    fn point_type(word: i64) -> i64 {
        read("VoxelWord.point_type", word).point_field().into()
    }

    /// Returns the atlas slot: the one painted on the cell, else its block's, else 0.
    #[func]
    fn texture_id(word: i64) -> i64 {
        read("VoxelWord.texture_id", word).tile().get().into()
    }

    /// Returns seven bits: from the lowest, +X, -X, +Y, -Y, +Z, -Z, and faces inside the cell.
    #[func]
    fn visible_faces(word: i64) -> i64 {
        read("VoxelWord.visible_faces", word).visible_faces().get().into()
    }

    /// Returns the game's own byte.
    #[func]
    fn user_data(word: i64) -> i64 {
        read("VoxelWord.user_data", word).user_data().into()
    }
}
