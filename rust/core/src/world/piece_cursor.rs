//! Following the changes to a world's pieces, for the database or another peer.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Pieces;
use crate::formats::piece::{Piece, PieceId, PieceState};

/// How a piece differs from a reader's copy.
pub enum PieceChange<'a> {
    /// It is new, or has other voxels.
    Whole(&'a Piece),
    /// It is elsewhere.
    Moved(&'a Piece),
    /// It is gone.
    Gone(PieceId),
}

/// What one reader knows of the pieces.
#[derive(Default)]
pub struct PieceCursor {
    known: BTreeMap<PieceId, Piece>,
    revision: u64,
}

impl PieceCursor {
    /// Whether [`Self::read`] would find nothing.
    pub fn is_current(&self, pieces: &Pieces) -> bool {
        self.revision == pieces.revision()
    }

    /// Notes that the reader has a piece as it is.
    pub fn skip(&mut self, piece: &Piece) {
        self.known.insert(piece.id, piece.clone());
    }

    /// Gives `take` each change, and again next time those that it refuses. Unless `is_exact`, slight
    /// movement counts only once a body sleeps, since some never stop trembling.
    pub fn read(
        &mut self,
        pieces: &Pieces,
        is_exact: bool,
        mut take: impl FnMut(PieceChange<'_>) -> bool,
    ) {
        let mut has_all = true;
        let mut offer = |change: PieceChange<'_>| {
            let is_taken = take(change);
            has_all &= is_taken;
            is_taken
        };
        self.known.retain(|&id, _| pieces.get(id).is_some() || !offer(PieceChange::Gone(id)));
        for (piece, is_at_rest) in pieces.with_rest() {
            let slack = if is_exact || is_at_rest { 0.01 } else { 1.0 };
            let known =
                self.known.get(&piece.id).filter(|old| Arc::ptr_eq(&old.layers, &piece.layers));
            let change = match known {
                Some(old) if is_close(&old.state, &piece.state, slack) => continue,
                Some(_) => PieceChange::Moved(piece),
                None => PieceChange::Whole(piece),
            };
            if offer(change) {
                self.known.insert(piece.id, piece.clone());
            }
        }
        if has_all {
            self.revision = pieces.revision();
        }
    }
}

fn is_close(a: &PieceState, b: &PieceState, slack: f32) -> bool {
    let turn = (a.rotation.conjugate() * b.rotation).xyz().length() * 2.0;
    a.position.abs_diff_eq(b.position, f64::from(0.05 * slack))
        && turn <= 0.03 * slack
        && a.linear_velocity.abs_diff_eq(b.linear_velocity, slack)
        && a.angular_velocity.abs_diff_eq(b.angular_velocity, 2.0 * slack)
        && (a.mass_scale / b.mass_scale - 1.0).abs() < 1e-4
        && a.is_frozen == b.is_frozen
}
