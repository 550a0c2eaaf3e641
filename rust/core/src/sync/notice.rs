use super::{Fault, PeerId};

/// What a peer's game should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// It has joined, has all that it is owed, and has the authority's sources.
    Synchronized,
    /// The authority's message was dropped.
    Fault(Fault),
    /// On the authority: a client's message was dropped.
    ClientFault(PeerId, Fault),
    /// On the authority, once: a client's edit was refused, since the game allows none.
    EditsNotAllowed(PeerId),
    /// Its edit of one record was too large to send, and is taken back.
    EditTooLarge,
    /// This layer's source is not the authority's.
    OtherSource(String),
    /// It has long asked to join, with no answer.
    NoAnswer,
}
