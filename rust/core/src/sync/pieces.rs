//! Debris in multiplayer. The authority simulates it, and makes the cuts that clients ask for.

use std::time::Duration;

use super::link::Link;
use super::{Host, PeerId, Permission};
use crate::debris::DEFAULT_MAX_CELLS;
use crate::formats::detach::Detach;
use crate::formats::message::Message;
use crate::world::{PieceChange, PieceCursor, World};

/// How often a client is told where the pieces are.
const MOVE_INTERVAL: Duration = Duration::from_millis(40);

/// What one client knows of the pieces.
#[derive(Default)]
pub(super) struct PieceSender {
    cursor: PieceCursor,
    next_moves: Duration,
}

impl PieceSender {
    /// Sends what has changed, as far as the link has room. Says whether the client has every piece.
    pub fn send(&mut self, world: &mut World, link: &mut Link, now: Duration) -> bool {
        if self.cursor.is_current(world.pieces_mut()) {
            return true;
        }
        let (mut moves, mut gone, mut has_all) = (Vec::new(), Vec::new(), true);
        let sends_moves = now >= self.next_moves && link.has_room();
        self.cursor.read(world.pieces(), false, |change| {
            match change {
                PieceChange::Gone(id) => gone.push(id),
                PieceChange::Moved(piece) if sends_moves => moves.push((piece.id, piece.state)),
                PieceChange::Moved(_) => return false,
                PieceChange::Whole(piece) => {
                    has_all &= link.has_room();
                    has_all.then(|| link.send(&Message::Piece(piece.encode(world.block_names()))));
                    return has_all;
                }
            }
            true
        });
        if !gone.is_empty() {
            link.send(&Message::PiecesGone(gone));
        }
        if !moves.is_empty() {
            self.next_moves = now + MOVE_INTERVAL;
            link.send(&Message::PiecesMoved(moves));
        }
        has_all
    }
}

/// Makes a client's cut, if the game allows that as an edit.
pub(super) fn detach_for(host: &mut impl Host, peer: PeerId, mut detach: Detach) {
    if let Detach::Around { max_cells, .. } = &mut detach {
        *max_cells = DEFAULT_MAX_CELLS.min(*max_cells);
    }
    let blocks = host.blocks();
    let is_allowed = match host.permission() {
        Permission::Filter => host
            .with_world(|world| world.destruction(&blocks).preview(detach))
            .is_ok_and(|patch| !patch.layers.is_empty() && host.allows(peer, patch)),
        permission => permission == Permission::Everybody,
    };
    if is_allowed {
        // The client has checked the arguments, and is told nothing of a cut that finds nothing.
        _ = host.with_world(|world| world.destruction(&blocks).detach_for_client(detach));
    }
}
