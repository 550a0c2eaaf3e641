use super::limits::MAX_UNANSWERED;
use crate::formats::FormatError;

/// Why a peer's message was dropped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error(transparent)]
    Unreadable(#[from] FormatError),
    #[error("it is too large: a message has over {0} bytes")]
    TooLarge(usize),
    #[error("it is too frequent: over {MAX_UNANSWERED} edits wait for an answer")]
    TooFrequent,
    #[error("it is out of turn, or not that peer's to send")]
    OutOfTurn,
    #[error("it has protocol version {0}; give all peers the same Voxel Arena")]
    OtherVersion(u8),
}
