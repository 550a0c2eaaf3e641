//! The tile of one face in one cell.

use glam::{IVec2, IVec3};

use super::contents::{Content, Piece};
use super::culling::Culling;
use super::section::SIDE;
use super::slice::{FaceRows, Slice, for_each_face};
use crate::blocks::TileRule;
use crate::voxel::{Face, Tile};

impl Culling<'_> {
    /// What `piece` in `cell` shows on `face` of its unturned block.
    #[inline(always)]
    pub fn tile(&self, cell: IVec3, piece: &Piece, face: Face) -> Option<Tile> {
        if piece.has_tile_rules()
            && let Some(rule) = self.blocks.tile_rule(&piece.block, face)
        {
            return Some(self.choose_tile(cell, piece, face, rule));
        }
        piece.tile(face)
    }

    /// The tile of each cube face of a slice that a rule may change, row by row.
    #[inline(never)]
    pub fn ruled_tiles(&self, slice: Slice, rows: FaceRows) -> [Option<Tile>; SIDE * SIDE] {
        let mut tiles = [None; _];
        for_each_face(rows, |u, v| {
            let cell = slice.cell(u, v);
            let piece = self.padded.contents.cube(self.padded.content(cell));
            if piece.has_tile_rules() {
                let face = piece.voxel.transform().source_face(slice.face());
                tiles[u + v * SIDE] = self.tile(cell, piece, face);
            }
        });
        tiles
    }

    #[inline(never)]
    fn choose_tile(&self, cell: IVec3, piece: &Piece, face: Face, rule: &TileRule) -> Tile {
        let in_world = |face| piece.voxel.transform().face(face).normal();
        let ([right, down], out) = (face.texture_axes().map(in_world), in_world(face));
        let joins = |cell| {
            let mut pieces = self.padded.pieces(cell).iter();
            pieces.any(|other| other.is_drawn && rule.joins(other.voxel.block()))
        };
        rule.choose(self.padded.origin + cell, |step: IVec2| {
            let beside = cell + right * step.x + down * step.y;
            let is_open = || !self.padded.content(beside).has(Content::OPAQUE);
            joins(beside)
                || rule.joins_steps() && (joins(beside + out) || is_open() && joins(beside - out))
        })
    }
}
