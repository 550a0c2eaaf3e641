//! Why a file cannot be read or written.

use super::limits::{MAX_COORDINATE, MAX_DEPTH, MAX_INSTANCES, MAX_MODEL_SIDE, MAX_VOXELS};

/// Why a `.vox` file was refused. Each message reads on from "Cannot import 'x.vox': ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VoxError {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// The signature or the `MAIN` chunk is missing.
    #[error("it is not a MagicaVoxel file")]
    NotVox,
    /// A chunk claims more bytes than there are.
    #[error("the file is truncated")]
    Truncated,
    /// The content of the chunk with this id contradicts its size or the format.
    #[error("the file has a damaged {} chunk", .0.escape_ascii())]
    DamagedChunk([u8; 4]),
    /// The file is sound, but has only a palette or settings.
    #[error("the file holds no model")]
    NoModel,
    /// A model's `SIZE` chunk comes without an `XYZI` chunk.
    #[error("the file lacks ordinary voxel data (Teardown's compressed models are not supported)")]
    NoVoxelData,
    /// A model is larger than its coordinates can address.
    #[error("a model claims to be more than {MAX_MODEL_SIDE} voxels wide")]
    ModelTooLarge,
    /// A voxel contradicts its model's size.
    #[error("a voxel lies outside its model")]
    VoxelOutsideModel,
    /// Two scene nodes have this id.
    #[error("scene node {0} is defined twice")]
    DuplicateNode(u32),
    /// No scene node has this id.
    #[error("scene node {0} is missing")]
    MissingNode(u32),
    /// No model has this index.
    #[error("model {0} is missing")]
    MissingModel(u32),
    /// The scene node with this id is its own ancestor.
    #[error("scene node {0} contains itself")]
    Cycle(u32),
    /// Groups are nested past the limit.
    #[error("the scene is nested more than {MAX_DEPTH} nodes deep")]
    TooDeep,
    /// The scene expands to too many instances or groups.
    #[error("the scene has more than {MAX_INSTANCES} objects")]
    TooManyObjects,
    /// The scene expands to too many voxels.
    #[error("the scene has more than {MAX_VOXELS} voxels")]
    TooManyVoxels,
    /// A visible voxel is outside the world's range.
    #[error("a voxel lies more than {MAX_COORDINATE} cells from the origin")]
    OutOfRange,
    /// A voxel to be written has this index, which is past the end of the materials.
    #[error("material {0} is missing")]
    MissingMaterial(u32),
}
