/// Why bytes cannot be read. Each message can follow "Cannot load 'name': ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FormatError {
    #[error("it is empty")]
    Empty,
    #[error("it is not a Voxel Arena {0}")]
    Foreign(&'static str),
    #[error("it has format version {0}, from a newer Voxel Arena; update the addon")]
    NewerVersion(u8),
    #[error("it needs part {0} of a newer Voxel Arena; update the addon")]
    NewerPart(u8),
    #[error("it is damaged or cut short: its checksum does not match")]
    Checksum,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is too large: {0}")]
    TooLarge(&'static str),
}

/// `Ok` if `holds`, else damage described by `what`.
pub(super) fn ensure(holds: bool, what: &'static str) -> Result<(), FormatError> {
    if holds { Ok(()) } else { Err(FormatError::Damaged(what)) }
}
