//! A layer as a world has it: named, finite or endless, and stored in a scene.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;

use crate::executor::Executor;
use crate::formats::model::Model;
use crate::formats::{self, record};
use crate::grid::{Edits, Source};
use crate::layer::{Cause, Cursor, Editable, Granularity, Layer, LayerPatch, Placement, Recording};
use crate::storage::DatabaseError;
use crate::streaming::{AreaEvent, EndlessLayer};
use crate::voxel::{CellBox, InputError};

/// The caller's number for a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(pub u64);

#[allow(clippy::large_enum_variant, reason = "a box would slow every per-cell call")]
enum Voxels {
    Finite(Layer),
    Endless(EndlessLayer),
}

/// Reads go through [`Layer`], and edits through [`Editable`].
pub struct WorldLayer {
    id: LayerId,
    name: String,
    voxels: Voxels,
    /// Reads the changes that its world has not announced.
    unannounced: Cursor,
    /// One for each patch that its world is recording.
    recordings: Vec<Recording>,
    /// Stored bytes that could not be read. They are saved again as they were, so the layer takes
    /// no edits until they are given up.
    unreadable: Option<Vec<u8>>,
    /// What it was loaded from, and its revision then.
    model: Option<(Arc<Model>, u64)>,
    edition: u64,
}

impl WorldLayer {
    /// Empty and finite.
    pub fn new(id: LayerId, name: String) -> Self {
        let mut layer = Layer::default();
        let unannounced = layer.subscribe(Cause::CHANGES, Granularity::Box);
        let (voxels, recordings) = (Voxels::Finite(layer), Vec::new());
        Self {
            id,
            name,
            voxels,
            unannounced,
            recordings,
            unreadable: None,
            model: None,
            edition: 0,
        }
    }

    /// The caller's number for it.
    pub fn id(&self) -> LayerId {
        self.id
    }

    /// What saves, patches, databases and other peers know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn set_name(&mut self, name: String) {
        self.name = name;
    }

    /// None if it is finite.
    pub fn endless(&self) -> Option<&EndlessLayer> {
        match &self.voxels {
            Voxels::Finite(_) => None,
            Voxels::Endless(endless) => Some(endless),
        }
    }

    /// See [`Self::endless`].
    pub fn endless_mut(&mut self) -> Option<&mut EndlessLayer> {
        match &mut self.voxels {
            Voxels::Finite(_) => None,
            Voxels::Endless(endless) => Some(endless),
        }
    }

    /// Makes it endless, or with no source finite. Gives the last events of an endless layer that
    /// ends.
    pub(super) fn set_source(
        &mut self,
        source: Option<Arc<dyn Source>>,
        executor: &Executor,
    ) -> Vec<AreaEvent> {
        let (old, mut events) = (Voxels::Finite(Layer::default()), Vec::new());
        let was_endless = self.is_endless();
        self.voxels = match (std::mem::replace(&mut self.voxels, old), source) {
            (Voxels::Finite(layer), Some(source)) => {
                let is_authored =
                    self.model.as_ref().is_some_and(|m| m.0.contents == *layer.contents());
                let unsaved = (!is_authored).then(|| layer.contents().clone());
                let mut endless = EndlessLayer::new(layer, source, executor.clone());
                // No scene would bring these back, so a database must get them too.
                if let Some(edits) = unsaved.filter(|edits| !edits.is_empty()) {
                    endless.store().add(|| edits);
                }
                Voxels::Endless(endless)
            }
            (Voxels::Endless(mut endless), Some(source)) => {
                endless.set_source(source);
                Voxels::Endless(endless)
            }
            (Voxels::Endless(endless), None) => {
                let layer;
                (layer, events) = endless.into_finite();
                Voxels::Finite(layer)
            }
            (finite, None) => finite,
        };
        if was_endless != self.is_endless() {
            self.renew_edition();
        }
        events
    }

    /// No other layer has it. It changes when the layer's edits change in ways that its log does
    /// not hold, so that whoever keeps a copy of them starts over.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub(super) fn renew_edition(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.edition = NEXT.fetch_add(1, Ordering::Relaxed);
    }

    /// Whether its stored bytes could not be read, so that it only seems empty.
    pub fn is_unreadable(&self) -> bool {
        self.unreadable.is_some()
    }

    /// Refuses edits while [`Self::is_unreadable`].
    #[inline]
    pub fn check_editable(&self) -> Result<(), InputError> {
        if self.unreadable.is_none() { Ok(()) } else { Err(InputError::UnreadableLayer) }
    }

    /// What a save file holds of it: a finite layer's voxels, or an endless one's edits.
    pub fn saved_contents(&mut self) -> Result<Edits, DatabaseError> {
        match &mut self.voxels {
            Voxels::Finite(layer) => Ok(layer.contents().clone()),
            Voxels::Endless(endless) => endless.store().read_all(),
        }
    }

    /// Replaces [`Self::saved_contents`], and gives up any bytes that could not be read. With a
    /// database, the scene's edits stay beneath.
    pub fn replace_contents(&mut self, contents: &Edits) {
        self.unreadable = None;
        match &mut self.voxels {
            Voxels::Finite(layer) => layer.replace_contents(contents),
            Voxels::Endless(endless) => {
                let contents = contents.resized(record::SIZE);
                endless.replace_edits(contents.chunks(), |store| {
                    store.clear();
                    store.add(|| contents);
                });
            }
        }
    }

    /// Like [`Self::replace_contents`], in another place.
    pub fn load(&mut self, placement: Placement, contents: &Edits) -> Result<(), InputError> {
        if placement.position != self.placement().position {
            // The old voxels might not fit there.
            self.clear();
        }
        self.set_placement(placement).map(|()| self.replace_contents(contents))
    }

    /// Takes the place that the authority of a multiplayer game has for it.
    pub fn follow_authority(&mut self, placement: Placement) -> Result<(), InputError> {
        self.unreadable = None;
        // Voxels that do not fit there are none of the authority's.
        self.set_placement(placement).or_else(|_| self.load(placement, &Edits::default()))
    }

    /// The bytes that its scene stores.
    pub fn scene_data(&mut self) -> Vec<u8> {
        match (&self.unreadable, &mut self.voxels) {
            (Some(bytes), _) => bytes.clone(),
            (_, Voxels::Finite(layer)) => formats::layer::encode(layer.contents()),
            (_, Voxels::Endless(endless)) => formats::layer::encode(&endless.store().scene_edits()),
        }
    }

    /// Replaces [`Self::scene_data`]. Bytes that cannot be read are kept, and the error says why.
    pub fn set_scene_data(&mut self, bytes: &[u8]) -> Result<(), String> {
        // Also over voxels that it has: an inherited scene's own bytes come second.
        let model = self.decode(bytes).inspect_err(|_| self.unreadable = Some(bytes.to_vec()))?;
        self.unreadable = None;
        match &mut self.voxels {
            Voxels::Finite(layer) => layer.replace_contents(&model.contents),
            Voxels::Endless(endless) => endless.replace_edits(model.contents.chunks(), |store| {
                store.set_scene_edits(&model.contents)
            }),
        }
        self.model = Some((model, self.revision()));
        Ok(())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Arc<Model>, String> {
        let model = Model::decode(bytes).map_err(|cause| cause.to_string())?;
        let bounds = model.contents.bounds().map(|b| b.translated(self.placement().position));
        let fits = bounds.map(|bounds| bounds.within_limits("it")).transpose();
        fits.map(|_| model).map_err(|cause| cause.to_string())
    }

    /// The id of the model that it holds exactly. Once it does not, it lets go of the model.
    pub(super) fn unedited_model(&mut self) -> Option<u64> {
        let (revision, is_endless) = (self.revision(), self.is_endless());
        self.model.take_if(|model| model.1 != revision || is_endless);
        self.model.as_ref().map(|(model, _)| model.id)
    }

    pub(super) fn has_unannounced(&self) -> bool {
        self.has_changes(&self.unannounced)
    }

    /// A box in world cells around the changes since the last call.
    pub(super) fn take_unannounced(&mut self) -> Option<CellBox> {
        let layer = self.voxels.layer_mut();
        let entry = layer.take_changes(&self.unannounced).pop()?;
        Some(entry.bounds.translated(layer.placement().position))
    }

    /// Begins recordings, or abandons the newest, until `depth` are running.
    pub(super) fn set_recording_depth(&mut self, depth: usize) {
        self.recordings.resize_with(depth, || Recording::begin(self.voxels.layer_mut()));
    }

    pub(super) fn end_recording(&mut self) -> Option<LayerPatch> {
        self.recordings.pop()?.end(self.voxels.layer_mut())
    }

    /// Makes another peer's edit.
    pub fn edit_remotely(&mut self, edit: impl FnOnce(&mut Self)) {
        self.with_cause(Cause::Remote, edit);
        self.recordings
            .iter_mut()
            .for_each(|recording| recording.catch_up(self.voxels.layer_mut()));
    }
}

impl Voxels {
    #[inline]
    fn layer_mut(&mut self) -> &mut Layer {
        match self {
            Self::Finite(layer) => layer,
            Self::Endless(endless) => endless.layer_mut(),
        }
    }
}

impl Deref for WorldLayer {
    type Target = Layer;

    #[inline]
    fn deref(&self) -> &Layer {
        match &self.voxels {
            Voxels::Finite(layer) => layer,
            Voxels::Endless(endless) => endless.layer(),
        }
    }
}

impl Editable for WorldLayer {
    #[inline]
    fn layer(&self) -> &Layer {
        self
    }

    #[inline]
    fn layer_mut(&mut self) -> &mut Layer {
        self.voxels.layer_mut()
    }

    fn is_loaded(&self, coords: IVec3) -> bool {
        self.endless().is_none_or(|endless| endless.is_loaded(coords))
    }

    fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        self.endless_mut().map_or(Ok(()), |endless| endless.load_area(region))
    }

    fn unload_all(&mut self) {
        self.endless_mut().map(EndlessLayer::unload_all);
    }

    /// An endless layer forgets its edits.
    fn clear(&mut self) {
        self.replace_contents(&Edits::default());
    }
}
