//! Between a world and what a save file holds.

use rustc_hash::FxHashSet;

use super::{Layers, Pieces, WorldLayer};
use crate::blocks::{BlockNames, IdMap};
use crate::formats::piece::Piece;
use crate::formats::record;
use crate::formats::save::{Save, SavedBlock, SavedLayer};
use crate::grid::Edits;
use crate::storage::{Contents, DatabaseError};
use crate::voxel::InputError;

/// Why a world's layers cannot go into a save file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SaveError {
    #[error("in '{0}', {cause}", cause = InputError::UnreadableLayer)]
    Unreadable(String),
    #[error("the database has edits of '{0}', but {1}")]
    Database(String, DatabaseError),
    #[error(transparent)]
    TooLarge(#[from] InputError),
}

/// `blocks` are those of the world's set. The placeholders are added, so that they keep their names.
pub(super) fn make(
    layers: &mut Layers,
    names: &BlockNames,
    mut blocks: Vec<SavedBlock>,
    pieces: &Pieces,
) -> Result<Save, SaveError> {
    let size = layers.chunk_size();
    let save = |layer: &mut WorldLayer| {
        let (name, key, placement) =
            (layer.name().to_owned(), layer.storage_key().into(), layer.placement());
        layer.check_editable().map_err(|_| SaveError::Unreadable(name.clone()))?;
        let Contents { edits: Edits { written, erased }, frozen } =
            layer.saved_contents().map_err(|cause| SaveError::Database(name.clone(), cause))?;
        // What this world could not load again must not be written.
        let grid = written.resized(record::SIZE);
        grid.check_resize(size)?;
        Ok::<_, SaveError>(SavedLayer { name, key, placement, grid, erased, frozen })
    };
    let layers = layers.iter_mut().map(save).collect::<Result<_, _>>()?;
    for placeholder in names.stored(names.placeholder_ids()) {
        match blocks.iter_mut().find(|block| block.id == placeholder.id) {
            Some(block) => block.original_id = placeholder.original_id,
            None => blocks.push(SavedBlock::placeholder(placeholder)),
        }
    }
    Ok(Save { layers, blocks, pieces: pieces.iter().cloned().collect(), ..Save::default() })
}

/// Refuses a save that could not be loaded whole. Gives each of its layers the name of the layer
/// that is to take its voxels: the one with its key, or else one of its own name.
pub(super) fn match_layers(layers: &Layers, saved: &mut [SavedLayer]) -> Result<(), InputError> {
    for SavedLayer { grid, placement, .. } in &*saved {
        grid.bounds()
            .map(|bounds| bounds.translated(placement.position).within_limits("a layer"))
            .transpose()?;
        grid.check_resize(layers.chunk_size())?;
    }
    let saved_names = FxHashSet::from_iter(saved.iter().map(|layer| layer.name.clone()));
    // A key that only follows a name is the weaker claim.
    let goes_by_key =
        |layer: &&WorldLayer| layer.is_storage_key_fixed() || !saved_names.contains(layer.name());
    let (mut taken, mut unmatched) = (FxHashSet::default(), Vec::new());
    for own in saved {
        let layer = layers.iter().filter(goes_by_key).find(|layer| layer.storage_key() == own.key);
        match layer.filter(|layer| taken.insert(layer.name().to_owned())) {
            Some(layer) => own.name = layer.name().into(),
            None => unmatched.push(own),
        }
    }
    for own in unmatched {
        let numbered = (2..)
            .map(|number| format!("{}{number}", own.name))
            .filter(|name| !saved_names.contains(name));
        let name =
            [own.name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        own.name = name.expect("there is no end of numbers");
    }
    Ok(())
}

/// Gives a save's cells the ids of the world's blocks, and gives the blocks that its set lacks.
pub(super) fn resolve_blocks(names: &BlockNames, save: &mut Save) -> Vec<SavedBlock> {
    let mut used = FxHashSet::from_iter(save.layers.iter().flat_map(SavedLayer::block_ids));
    used.extend(save.pieces.iter().flat_map(Piece::block_ids));
    let (mut ids, mut seen) = (IdMap::default(), FxHashSet::default());
    let mut blocks =
        Vec::from_iter(save.blocks.iter().filter(|block| seen.insert(block.id)).cloned());
    for block in blocks.iter().filter(|block| used.contains(&block.id)) {
        ids.extend(names.id_map(&block.stored()));
    }
    let (placeholders, mut added) =
        (FxHashSet::from_iter(names.placeholder_ids()), FxHashSet::default());
    blocks.retain_mut(|block| {
        let is_resolved = used.contains(&block.id) && !block.name.is_empty();
        let is_known = block.stored().is_some_and(|stored| names.find(&stored).is_some());
        block.id = ids.get(&block.id).copied().unwrap_or(block.id);
        !is_known
            && !names.has_id(block.id)
            && is_resolved == placeholders.contains(&block.id)
            && added.insert(block.id)
    });
    for layer in save.layers.iter_mut().filter(|_| !ids.is_empty()) {
        let Contents { edits, frozen } = contents_of(layer).with_ids(&ids);
        (layer.grid, layer.frozen) = (edits.written, frozen);
    }
    save.pieces.iter_mut().for_each(|piece| *piece = piece.with_ids(&ids));
    blocks
}

fn contents_of(SavedLayer { grid, erased, frozen, .. }: &SavedLayer) -> Contents {
    Contents {
        edits: Edits { written: grid.clone(), erased: erased.clone() },
        frozen: frozen.clone(),
    }
}

/// Gives each layer the voxels of the saved one of its name, and empties the others.
pub(super) fn load(layers: &mut Layers, saved: &[SavedLayer]) -> Result<(), InputError> {
    for layer in layers.iter_mut() {
        match saved.iter().find(|saved| saved.name == layer.name()) {
            Some(saved) => layer.load(saved.placement, &contents_of(saved))?,
            None => layer.replace_contents(&Contents::default()),
        }
    }
    Ok(())
}
