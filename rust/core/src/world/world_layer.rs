//! A layer as a world has it: named, finite or endless, and stored in a scene.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;

use super::voxels::{Voxels, edits_over};
use crate::blocks::{BlockNames, IdMap};
use crate::executor::Executor;
use crate::formats::model::Model;
use crate::formats::{self, record};
use crate::grid::{Edits, Grid, Source};
use crate::layer::{Cause, Cursor, Editable, Granularity, Layer, LayerPatch, Placement, Recording};
use crate::storage::{Contents, DatabaseError, DatabaseHandle, Store};
use crate::streaming::{AreaEvent, EndlessLayer};
use crate::voxel::limits::check_cell;
use crate::voxel::{Cell, CellBox, InputError};

/// The caller's number for a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(pub u64);

/// Reads go through [`Layer`], and edits through [`Editable`].
pub struct WorldLayer {
    id: LayerId,
    name: String,
    /// None while its storage key follows its name.
    key: Option<String>,
    is_persistent: bool,
    voxels: Voxels,
    /// Reads the changes that its world has not announced. It keeps the old chunks, since a script may ask
    /// for a patch after the edits of a frame.
    unannounced: Cursor,
    /// While patches are announced, this has old cells loaded before they are written.
    old_cells: Option<Cursor>,
    /// The voxels that a finite layer had before it read a database, until that is announced.
    reloaded: Option<Grid>,
    /// One for each patch that its world is recording.
    recordings: Vec<Recording>,
    /// Stored bytes that could not be read. They are saved again as they were, so the layer takes
    /// no edits until they are given up.
    unreadable: Option<Vec<u8>>,
    /// What its scene stores, and its revision when it had just that.
    model: Option<(Arc<Model>, u64)>,
    edition: u64,
}

impl WorldLayer {
    /// Empty and finite.
    pub fn new(id: LayerId, name: String) -> Self {
        let mut layer = Layer::default();
        let unannounced = layer.subscribe(Cause::CHANGES, Granularity::Edits);
        let (voxels, recordings) = (Voxels::Plain(layer), Vec::new());
        Self {
            key: None,
            is_persistent: true,
            reloaded: None,
            old_cells: None,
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

    /// What patches and other peers know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn set_name(&mut self, name: String) {
        self.name = name;
    }

    /// None if it is finite.
    pub fn endless(&self) -> Option<&EndlessLayer> {
        let Voxels::Endless(endless) = &self.voxels else { return None };
        Some(endless)
    }

    /// See [`Self::endless`].
    pub fn endless_mut(&mut self) -> Option<&mut EndlessLayer> {
        let Voxels::Endless(endless) = &mut self.voxels else { return None };
        Some(endless)
    }

    /// Makes it endless, or with no source finite. Gives the last events of an endless layer that
    /// ends.
    pub(super) fn set_source(
        &mut self,
        source: Option<Arc<dyn Source>>,
        executor: &Executor,
    ) -> Vec<AreaEvent> {
        // With a database, records that matched the old source now differ from what peers make.
        if self.has_database() || self.is_endless() != source.is_some() {
            self.renew_edition();
        }
        match (&mut self.voxels, source) {
            (Voxels::Endless(endless), Some(source)) => {
                endless.set_source(source);
                Vec::new()
            }
            (Voxels::Plain(_) | Voxels::Stored(_), None) => Vec::new(),
            (voxels, source) => {
                let mut scene =
                    self.model.as_ref().map(|m| m.0.scene().clone()).unwrap_or_default();
                if let Voxels::Plain(layer) = voxels {
                    // Voxels that were erased from the scene must leave no holes in the land.
                    let gone = Edits::new(&scene.written, layer.grid().clone()).erased;
                    scene.written = scene.written.overlaid(&gone, &Grid::default());
                }
                let store = voxels.store_or_new(&scene);
                voxels.rebuild(store, source.map(|source| (source, executor)))
            }
        }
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

    /// What is at a world cell. It loads that if need be.
    #[inline(always)]
    pub fn read_cell(&mut self, cell: IVec3) -> Result<Cell, InputError> {
        if self.is_partial() && !self.is_cell_loaded(check_cell("cell", cell)?) {
            self.load_for_read(CellBox::single(cell))?;
        }
        self.get(cell)
    }

    /// Whether reading a world cell that is within the limit costs no loading.
    #[inline]
    pub fn is_cell_loaded(&self, cell: IVec3) -> bool {
        self.voxels.is_loaded(self.grid().size().chunk_of(cell - self.placement().position))
    }

    /// Loads some world cells for a script's read, which must come before the next such call.
    pub fn load_for_read(&mut self, region: CellBox) -> Result<&Layer, InputError> {
        match &mut self.voxels {
            Voxels::Endless(endless) => endless.load_for_read(region.within_limits("the box")?)?,
            finite => finite.load_area(region)?,
        }
        Ok(self.with_stored_voxels())
    }

    /// Has a finite layer read its database, unless it has or that cannot be read.
    #[inline]
    pub fn with_stored_voxels(&mut self) -> &mut Self {
        if let Voxels::Stored(stored) = &mut self.voxels {
            _ = stored.load();
        }
        self
    }

    /// Whether it is finite, and waits for its database.
    pub fn is_waiting_for_database(&self) -> bool {
        self.is_partial() && !self.is_endless()
    }

    /// What a save file holds of it.
    pub fn saved_contents(&mut self) -> Result<Contents, DatabaseError> {
        self.fix_storage_key();
        self.voxels.saved_contents()
    }

    /// Replaces [`Self::saved_contents`], and gives up any bytes that could not be read. With a
    /// database, the scene's edits stay beneath those of an endless layer.
    pub fn replace_contents(&mut self, contents: &Contents) {
        self.replace_with(contents, Store::replace);
    }

    fn replace_with(&mut self, contents: &Contents, replace: fn(&Store, &Contents)) {
        self.unreadable = None;
        let scene = self.scene_contents();
        match &mut self.voxels {
            Voxels::Plain(layer) => layer.replace_contents(&contents.flattened()),
            Voxels::Stored(stored) => {
                let edits = edits_over(&scene, &contents.edits);
                let own = Contents { edits, frozen: contents.frozen.clone() };
                stored.replace(&contents.flattened(), |store| replace(store, &own));
            }
            Voxels::Endless(endless) => {
                let edits = contents.edits.resized(record::SIZE);
                let contents = Contents { edits, frozen: contents.frozen.clone() };
                endless.replace_edits(contents.records(), |store| replace(store, &contents));
            }
        }
    }

    /// Like [`Self::replace_contents`], in another place.
    pub fn load(&mut self, placement: Placement, contents: &Contents) -> Result<(), InputError> {
        if placement.position != self.placement().position {
            // The old voxels might not fit there.
            self.replace_contents(&Contents::default());
        }
        self.set_placement(placement).map(|()| self.replace_contents(contents))
    }

    /// Takes the place that the authority of a multiplayer game has for it.
    pub fn follow_authority(&mut self, placement: Placement) -> Result<(), InputError> {
        self.unreadable = None;
        // Voxels that do not fit there are none of the authority's.
        self.set_placement(placement).or_else(|_| self.load(placement, &Contents::default()))
    }

    /// The bytes that its scene stores.
    pub fn scene_data(&mut self) -> Vec<u8> {
        let scene = self.scene_contents();
        match (self.with_stored_voxels().unreadable.clone(), &mut self.voxels) {
            (Some(bytes), _) => bytes,
            (_, Voxels::Endless(endless)) if endless.stored().store().has_database() => {
                formats::layer::encode(&scene)
            }
            (_, Voxels::Endless(endless)) => {
                formats::layer::encode(&endless.store().read_all().map_or(scene, |all| all.edits))
            }
            (_, Voxels::Plain(layer)) => formats::layer::encode(layer.contents()),
            (_, Voxels::Stored(stored)) if !stored.layer().is_partial() => {
                formats::layer::encode_with_scene(stored.layer().contents(), &scene)
            }
            _ => formats::layer::encode(&scene),
        }
    }

    /// What a copy must take in place of [`Self::scene_data`], which for an endless layer lacks its
    /// database's edits. None if those will do.
    pub fn data_for_copy(&mut self) -> Option<Vec<u8>> {
        let (scene, has_database) = (self.scene_contents(), self.has_database());
        let shown = self.endless_mut().filter(|_| has_database)?.all_shared_edits().ok()?;
        (shown != scene.resized(record::SIZE))
            .then(|| formats::layer::encode_with_scene(&shown, &scene))
    }

    fn scene_contents(&self) -> Edits {
        self.model.as_ref().map(|model| model.0.scene().clone()).unwrap_or_default()
    }

    /// Replaces [`Self::scene_data`]. Bytes that cannot be read are kept, and the error says why.
    pub fn set_scene_data(&mut self, bytes: &[u8]) -> Result<(), String> {
        // Also over voxels that it has: an inherited scene's own bytes come second.
        let model = self.decode(bytes).inspect_err(|_| self.unreadable = Some(bytes.to_vec()))?;
        self.unreadable = None;
        let copied = model.has_players_edits().then(|| Contents::from(model.contents.clone()));
        match &mut self.voxels {
            Voxels::Plain(layer) => layer.replace_contents(&model.contents),
            Voxels::Stored(stored) => {
                stored.current_store().set_scene_edits(model.scene());
                self.reload();
            }
            Voxels::Endless(endless) => endless.replace_edits(model.contents.chunks(), |store| {
                if !store.has_database() {
                    store.replace(&copied.clone().unwrap_or_default());
                }
                store.set_scene_edits(model.scene());
            }),
        }
        self.model = Some((model, self.revision()));
        // The file may lack the original's last edits, and gets its later ones.
        if let Some(copied) = copied.filter(|_| self.store().is_some_and(|s| !s.is_writable())) {
            self.replace_with(&copied, Store::show_instead);
        }
        Ok(())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Arc<Model>, String> {
        let model = Model::decode(bytes).map_err(|cause| cause.to_string())?;
        let bounds = model.contents.bounds().map(|b| b.translated(self.placement().position));
        let fits = bounds.map(|bounds| bounds.within_limits("it")).transpose();
        fits.map(|_| model).map_err(|cause| cause.to_string())
    }

    /// The id of the model that it holds exactly.
    pub(super) fn unedited_model(&self) -> Option<u64> {
        let is_unedited =
            |model: &&(_, u64)| model.1 == self.revision() && self.voxels.stored().is_none();
        self.model.as_ref().filter(is_unedited).map(|(model, _)| model.id)
    }

    pub(super) fn has_unannounced(&self) -> bool {
        self.has_changes(&self.unannounced)
            || self.reloaded.is_some() && !self.is_waiting_for_database()
    }

    /// A box in world cells around the changes since the last call, and if it is wanted, their patch.
    pub(super) fn take_unannounced(
        &mut self,
        wants_patch: bool,
    ) -> Option<(CellBox, Option<LayerPatch>)> {
        let layer = self.voxels.layer_mut();
        if self.old_cells.is_some() != wants_patch {
            self.old_cells = wants_patch.then(|| layer.subscribe(&[], Granularity::OldCells));
        }
        let entries = layer.take_changes(&self.unannounced);
        let patch = wants_patch.then(|| LayerPatch::of_entries(layer, &entries)).flatten();
        let edited = entries.iter().map(|entry| entry.bounds);
        let reloaded = self.reloaded.take_if(|_| !layer.is_partial());
        let reloaded = reloaded
            .filter(|old| old != layer.grid())
            .map(|old| [old.bounds(), layer.grid().bounds()]);
        let all = edited.chain(reloaded.into_iter().flatten().flatten());
        Some((CellBox::around(all)?.translated(layer.placement().position), patch))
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

/// Its database.
impl WorldLayer {
    /// What its stored voxels go by.
    pub fn storage_key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.name)
    }

    /// Whether [`Self::storage_key`] outlasts a rename.
    pub fn is_storage_key_fixed(&self) -> bool {
        self.key.is_some()
    }

    /// Keeps the present storage key after a rename.
    pub fn fix_storage_key(&mut self) {
        self.key = Some(self.storage_key().into()).filter(|key: &String| !key.is_empty());
    }

    pub(super) fn fix_storage_key_if_stored(&mut self) {
        if self.store().is_some_and(|store| store.is_stored()) {
            self.fix_storage_key();
        }
    }

    pub(super) fn set_storage_key(&mut self, key: Option<String>) {
        self.key = key;
    }

    /// Whether its edits go to its world's database.
    pub fn is_persistent(&self) -> bool {
        self.is_persistent
    }

    pub(super) fn set_persistent(&mut self, is_persistent: bool) {
        self.is_persistent = is_persistent;
    }

    /// None for a finite layer with no database. It has every edit so far.
    pub fn store(&mut self) -> Option<&Arc<Store>> {
        self.voxels.store()
    }

    pub(super) fn has_database(&self) -> bool {
        self.voxels.stored().is_some_and(|stored| stored.store().has_database())
    }

    /// Whether it has edits for a database that its world has not submitted.
    pub(super) fn has_unsubmitted_edits(&self) -> bool {
        let stored = self.voxels.stored().filter(|stored| stored.store().has_database());
        self.is_persistent && stored.is_some_and(|s| s.has_new_edits() || s.store().has_edits())
    }

    /// The memory of its voxels.
    pub fn bytes(&self) -> usize {
        self.grid().bytes() + self.voxels.stored().map_or(0, |stored| stored.store().bytes())
    }

    fn show(&mut self, store: Arc<Store>) {
        if !self.is_endless() && self.reloaded.is_none() {
            self.reloaded = Some(self.grid().clone());
        }
        self.voxels.reload(store);
        self.renew_edition();
    }

    /// Forgets what it has loaded, since its store may give other edits now.
    pub(super) fn reload(&mut self) {
        self.store().cloned().into_iter().for_each(|store| self.show(store));
    }

    /// Takes its rows in a file, under its present key and name. It must have no other file.
    pub(super) fn bind(&mut self, handle: &Arc<DatabaseHandle>, names: &Arc<BlockNames>) {
        // What is loaded may not be wanted any more, and nothing more must be loaded meanwhile.
        self.endless_mut().map(EndlessLayer::stop_loading);
        let scene = self.scene_contents();
        let store = self.voxels.store_or_new(&scene);
        store.set_names(names.clone(), &IdMap::default(), store.has_database());
        if !store.has_database() {
            store.set_scene_edits(&scene);
            self.endless_mut().map(EndlessLayer::freeze_edited_later);
        }
        if !store.bind(handle, self.key.as_deref(), &self.name) {
            self.show(store);
        }
    }

    /// Leaves its database. It keeps what it shows if `keeps_voxels`, or else only its scene's.
    pub(super) fn unbind(&mut self, keeps_voxels: bool) {
        self.endless_mut().map(EndlessLayer::stop_loading);
        let Some(store) = self.store().filter(|store| store.has_database()).cloned() else {
            return;
        };
        let kept =
            keeps_voxels.then(|| store.retry_until_timeout(|| store.read_all()).ok()).flatten();
        store.unbind(keeps_voxels);
        kept.inspect(|contents| store.replace(contents));
        self.show(store);
    }

    /// Its edits, to be given to [`Self::restore`]. It must have no database.
    pub(super) fn own_edits(&mut self) -> Store {
        let (own, scene) = (Store::default(), self.scene_contents());
        own.copy_edits_from(&self.voxels.store_or_new(&scene));
        own
    }

    /// Replaces all but its scene's edits. It must have no database.
    pub(super) fn restore(&mut self, own: &Store) {
        self.endless_mut().map(EndlessLayer::stop_loading);
        let store = self.store().cloned().unwrap_or_default();
        store.set_scene_edits(&self.scene_contents());
        store.copy_edits_from(own);
        self.show(store);
    }

    /// Follows a change of the block set, in which the placeholders `moved` to other ids.
    pub(super) fn set_names(&mut self, names: &Arc<BlockNames>, moved: &IdMap, is_kept: bool) {
        if let Some(store) = self.store() {
            store.set_names(names.clone(), moved, !is_kept && store.has_database());
            if !moved.is_empty() || !is_kept && store.has_database() {
                self.reload();
            }
        } else if !moved.is_empty() {
            let contents = self.contents().clone().with_ids(moved);
            self.reloaded.get_or_insert(self.voxels.layer().grid().clone());
            self.layer_mut().load_contents(Some(&contents));
        }
        if !is_kept {
            self.renew_edition();
        }
    }
}

impl Deref for WorldLayer {
    type Target = Layer;

    #[inline]
    fn deref(&self) -> &Layer {
        self.voxels.layer()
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
        self.voxels.is_loaded(coords)
    }

    fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        self.voxels.load_area(region)
    }

    fn unload_all(&mut self) {
        self.endless_mut().map(EndlessLayer::unload_all);
    }

    /// An endless layer forgets its edits.
    fn clear(&mut self) {
        self.replace_with(&Contents::default(), Store::clear);
    }
}
