//! All that is kept of one layer: its scene's edits, then its database's, then those that it holds.

use std::sync::{Arc, Mutex, Weak};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::error::{Problem, Result};
use super::handle::SharedFile;
use super::layer_matching::{Claim, Grant};
use super::unsaved::{self, Context, Unsaved};
use super::{Contents, DatabaseHandle, Update};
use crate::blocks::{BlockNames, IdMap};
use crate::formats::record;
use crate::formats::row::Row;
use crate::grid::{Chunk, Edits};
use crate::lock;
use crate::voxel::{Cell, CellSet};

struct Binding {
    file: Arc<SharedFile>,
    handle: Weak<DatabaseHandle>,
    claim: Arc<Claim>,
}

impl Drop for Binding {
    fn drop(&mut self) {
        self.file.database.catalog().release(&self.claim);
        // A layer that has left its world may have opened the file again.
        self.file.close_if_unused();
    }
}

#[derive(Default)]
struct State {
    scene: Arc<Edits>,
    names: Arc<BlockNames>,
    binding: Option<Arc<Binding>>,
    /// Its edits from before it had a database. They would spoil a saved game, so they go only
    /// into a file that has never stored the layer.
    earlier: Unsaved,
    /// A `clear()`, or a copy's voxels, from while another world was the file's writer. It shows, but
    /// is never written.
    unwritable_clear: Unsaved,
    held: Unsaved,
}

impl State {
    /// Has its edits remember the present block names and scene.
    fn fix_context(&mut self) {
        let context = Arc::new(Context { names: self.names.clone(), scene: self.scene.clone() });
        [&mut self.earlier, &mut self.held]
            .into_iter()
            .for_each(|edits| edits.set_context(&context));
    }

    /// Keeps or drops the earlier edits, if the file has been opened.
    fn settle_earlier(&mut self) {
        let grant = self.binding.as_ref().and_then(|binding| binding.claim.grant.get());
        if let Some(&Grant { was_used, .. }) = grant.filter(|_| !self.earlier.is_empty()) {
            let earlier = std::mem::take(&mut self.earlier);
            if !was_used {
                let newer = std::mem::replace(&mut self.held, earlier);
                self.held.append(newer);
            }
        }
    }

    /// What it holds of one record, or with none, of all.
    fn own(&mut self, coords: Option<IVec3>) -> Unsaved {
        self.settle_earlier();
        let mut own = self.earlier.part(coords);
        [&self.unwritable_clear, &self.held]
            .iter()
            .for_each(|newer| own.append(newer.part(coords)));
        own
    }
}

/// Any thread may use it. Its lock is never held while the disk works.
#[derive(Default)]
pub struct Store(Mutex<State>);

/// Reading.
impl Store {
    /// Opens its database, unless it has none or has cleared its rows.
    fn open(&self) -> Result<()> {
        let state = lock(&self.0);
        let is_cleared = state.held.is_clearing() || state.unwritable_clear.is_clearing();
        let (binding, names) = (state.binding.clone().filter(|_| !is_cleared), state.names.clone());
        drop(state);
        binding.map_or(Ok(()), |binding| binding.file.database.grant(&binding.claim, &names))
    }

    /// What it holds of one record or of all, and the database if that lies beneath. What it holds
    /// is taken first, since a submission moves it to the database.
    fn look_up(&self, coords: Option<IVec3>) -> Result<(Unsaved, Option<Arc<Binding>>)> {
        self.open()?;
        let mut state = lock(&self.0);
        let own = state.own(coords);
        let binding = state.binding.clone().filter(|_| !own.is_clearing());
        Ok((own, binding))
    }

    /// One record, without the scene's edits.
    pub fn read_own(&self, coords: IVec3) -> Result<Row> {
        let (own, binding) = self.look_up(Some(coords))?;
        let names = lock(&self.0).names.clone();
        let saved = binding.map(|b| b.file.database.read(&b.claim, coords, &names)).transpose()?;
        Ok(saved.unwrap_or_default().then(&unsaved::combined(own.parts(coords), &names).row))
    }

    /// A row from [`Self::read_own`], with the scene's edits beneath its own.
    pub fn over_scene(&self, coords: IVec3, row: &Row) -> Row {
        Row::from(lock(&self.0).scene.of_chunk(coords)).then(row)
    }

    /// One record, with the scene's edits.
    pub fn read(&self, coords: IVec3) -> Result<Row> {
        Ok(self.over_scene(coords, &self.read_own(coords)?))
    }

    /// The coordinates of the records that [`Self::read_own`] may find anything in.
    pub fn own_records(&self) -> Result<FxHashSet<IVec3>> {
        let (own, binding) = self.look_up(None)?;
        let mut records = FxHashSet::from_iter(own.records().map(|(coords, _)| coords));
        if let Some(Binding { file, claim, .. }) = binding.as_deref() {
            let catalog = file.database.catalog();
            let unsaved = catalog.unsaved(claim, None);
            let stored = claim.grant.get().and_then(|grant| catalog.stored(&grant.rows));
            records.extend(
                stored.filter(|_| !unsaved.is_clearing()).into_iter().flat_map(CellSet::iter),
            );
            records.extend(unsaved.records().map(|(coords, _)| coords));
        }
        Ok(records)
    }

    /// The coordinates of the records that [`Self::read`] may find anything in.
    pub fn records(&self) -> Result<FxHashSet<IVec3>> {
        let mut records = self.own_records()?;
        records.extend(lock(&self.0).scene.chunks());
        Ok(records)
    }

    /// Every record, with the scene's edits.
    pub fn read_all(&self) -> Result<Contents> {
        let scene = Edits::clone(&lock(&self.0).scene);
        self.own_records()?.into_iter().try_fold(Contents::from(scene), |mut all, coords| {
            let Row { frozen, edits } = self.read_own(coords)?;
            all.frozen.extend(frozen.map(|chunk| (coords, chunk)));
            Ok(Contents { edits: all.edits.then(&edits), ..all })
        })
    }

    /// Tries `read` again while its database cannot be read, for two seconds at most.
    pub fn retry_until_timeout<T>(&self, mut read: impl FnMut() -> Result<T>) -> Result<T> {
        match self.binding() {
            Some(binding) => binding.file.database.retry_until_timeout(read),
            None => read(),
        }
    }

    /// Fails if reads leave out the rows of a file that cannot be used.
    pub fn check_reads(&self) -> Result<()> {
        self.binding().map_or(Ok(()), |binding| binding.file.database.status().check_reads())
    }

    /// The file's rows that have no frozen cells and may be given those of the source `identity`.
    /// None until the file has been opened.
    pub fn unfrozen(&self, identity: impl Fn() -> String) -> Option<Vec<IVec3>> {
        let binding = self.binding()?;
        let (Binding { file, claim, .. }, rows) = (&*binding, &binding.claim.grant.get()?.rows);
        let catalog = file.database.catalog();
        let index = catalog.index()?;
        let records = Vec::from_iter(index.unfrozen.get(rows).into_iter().flat_map(CellSet::iter));
        let mut entries = index.manifest.layers.iter().filter(|entry| entry.rows == *rows);
        if records.is_empty()
            || entries.all(|e| e.old_source.is_empty() || e.old_source == identity())
        {
            return Some(records);
        }
        file.database.status().add_problem(Problem::OtherSource(claim.name.clone()));
        Some(Vec::new())
    }

    /// Its memory, less the edits that wait to be packed.
    pub fn bytes(&self) -> usize {
        let State { scene, held, .. } = &*lock(&self.0);
        scene.written.bytes() + scene.erased.bytes() + held.bytes()
    }
}

/// Changing.
impl Store {
    /// Adds what became of a record. `update` is called later, usually on another thread.
    pub fn add(&self, coords: IVec3, update: impl Fn() -> Update + Send + Sync + 'static) {
        lock(&self.0).held.push(coords, update);
    }

    /// Has a record keep the cells that its source makes now, unless it has some.
    pub fn freeze(
        &self,
        coords: IVec3,
        generate: impl Fn() -> Option<Arc<Chunk>> + Send + Sync + 'static,
    ) {
        self.add(coords, move || {
            let generated =
                generate().or_else(|| Some(Chunk::uniform(record::SIZE, Cell::AIR).into()));
            Update { row: Row { frozen: generated.clone(), edits: Edits::default() }, generated }
        });
    }

    /// Adds all records of `contents`.
    pub fn add_all(&self, contents: &Contents) {
        push_all(&mut lock(&self.0).held, contents);
    }

    /// Replaces the scene's edits, which lie beneath all others.
    pub fn set_scene_edits(&self, edits: &Edits) {
        lock(&self.0).scene = edits.resized(record::SIZE).into();
    }

    /// Replaces all but the scene's edits. With no database those go too.
    pub fn replace(&self, contents: &Contents) {
        let mut state = lock(&self.0);
        (state.earlier, state.unwritable_clear, state.held) = Default::default();
        match state.binding {
            Some(_) => state.held = Unsaved::clearing(),
            None => state.scene = Arc::default(),
        }
        push_all(&mut state.held, contents);
    }

    /// Like [`Self::replace`], for `clear()`. A copy of a world must never wipe the original's file.
    pub fn clear(&self, contents: &Contents) {
        if self.is_writable() { self.replace(contents) } else { self.show_instead(contents) }
    }

    /// False while another world is the writer of its database.
    pub fn is_writable(&self) -> bool {
        let handle = self.binding().map(|binding| binding.handle.upgrade());
        handle.is_none_or(|handle| handle.is_some_and(|handle| handle.become_writer()))
    }

    /// Shows `contents` in place of its database's rows, until its world becomes the writer.
    pub fn show_instead(&self, contents: &Contents) {
        self.replace(contents);
        let state = &mut *lock(&self.0);
        state.unwritable_clear = std::mem::take(&mut state.held);
    }

    /// Whether it shows other voxels in place of its database's rows.
    pub fn hides_database(&self) -> bool {
        !lock(&self.0).unwritable_clear.is_empty()
    }

    /// Says whether it had a `clear()` that could not be written.
    pub fn drop_unwritable_clear(&self) -> bool {
        !std::mem::take(&mut lock(&self.0).unwritable_clear).is_empty()
    }

    /// Forgets one record. It must have no database.
    pub fn forget(&self, coords: IVec3) {
        let state = &mut *lock(&self.0);
        state.held.remove(coords);
        let Edits { written, erased } = Arc::make_mut(&mut state.scene);
        written.put(coords, None);
        erased.put(coords, None);
    }

    /// Sets what the ids in its reads and edits mean. What it holds goes `by_name`, or else keeps
    /// its ids but for those that have `moved`.
    pub fn set_names(&self, names: Arc<BlockNames>, moved: &IdMap, by_name: bool) {
        let state = &mut *lock(&self.0);
        by_name.then(|| state.fix_context());
        state.names = names;
        if !moved.is_empty() {
            let all = [&mut state.earlier, &mut state.unwritable_clear, &mut state.held];
            all.into_iter().for_each(|unsaved| unsaved.change_ids(&Arc::new(moved.clone())));
        }
    }

    /// Whether it has edits that are not submitted.
    pub fn has_edits(&self) -> bool {
        let state = lock(&self.0);
        !state.held.is_empty() || !state.earlier.is_empty()
    }

    /// Whether [`Self::pack`] has anything to do.
    pub fn needs_packing(&self) -> bool {
        lock(&self.0).held.needs_packing()
    }

    /// Merges and compresses the edits that it holds.
    pub fn pack(&self) {
        let mut state = lock(&self.0);
        let (unpacked, names) = (state.held.take_unpacked(), state.names.clone());
        drop(state);
        for (coords, parts) in unpacked {
            let part = unsaved::packed(coords, &parts, &names);
            lock(&self.0).held.replace(coords, &parts, Some(part));
        }
    }

    /// Replaces the edits that it holds with those of `other`. Neither may have a database.
    pub fn copy_edits_from(&self, other: &Self) {
        let held = lock(&other.0).held.clone();
        lock(&self.0).held = held;
    }
}

/// The database.
impl Store {
    fn binding(&self) -> Option<Arc<Binding>> {
        lock(&self.0).binding.clone()
    }

    /// Whether it reads from any database.
    pub fn has_database(&self) -> bool {
        lock(&self.0).binding.is_some()
    }

    /// Whether it reads from the file of `handle`.
    pub fn is_in(&self, handle: &DatabaseHandle) -> bool {
        self.binding().is_some_and(|binding| Arc::ptr_eq(&binding.file, handle.file()))
    }

    /// Whether its database is known to have rows for it, or is about to.
    pub fn is_stored(&self) -> bool {
        let Some(binding) = self.binding() else { return false };
        let (has_edits, catalog) = (self.has_edits(), binding.file.database.catalog());
        has_edits
            || binding.claim.grant.get().is_some_and(|grant| catalog.is_used(&grant.rows))
            || !catalog.unsaved(&binding.claim, None).is_empty()
    }

    /// Whether its database is known to have stored it before it was bound.
    pub fn was_used(&self) -> bool {
        self.binding().is_some_and(|b| b.claim.grant.get().is_some_and(|grant| grant.was_used))
    }

    /// Takes the rows that a file has for a key and a name, and says whether those are known to be
    /// the ones that it had. It must have no other file.
    pub fn bind(&self, handle: &Arc<DatabaseHandle>, key: Option<&str>, name: &str) -> bool {
        let (is_key_fixed, key, name) = (key.is_some(), key.unwrap_or(name).into(), name.into());
        let claim =
            Claim { world: handle.id(), key, name, is_key_fixed, grant: Default::default() };
        let old = self.binding().filter(|old| old.claim.key == claim.key && self.is_stored());
        // A layer that is only renamed keeps its rows, though its key may not be recorded yet.
        let kept = old.filter(|old| {
            old.claim.world == claim.world && old.file.database.catalog().has_claim(&old.claim)
        });
        let is_kept =
            kept.and_then(|old| claim.grant.set(old.claim.grant.get()?.clone()).ok()).is_some();
        let (file, claim) = (handle.file().clone(), Arc::new(claim));
        file.database.catalog().add_claim(claim.clone());

        let mut state = lock(&self.0);
        let old = state.binding.replace(Arc::new(Binding {
            file,
            handle: Arc::downgrade(handle),
            claim,
        }));
        if old.is_none() {
            state.earlier = std::mem::take(&mut state.held);
        }
        drop(state);
        is_kept
    }

    /// Lets another layer of its world have its rows. It still reads them.
    pub fn release(&self) {
        self.binding().inspect(|binding| binding.file.database.catalog().release(&binding.claim));
    }

    /// Leaves its database. Its scene's edits are left, and with `keeps_held` those not submitted.
    pub fn unbind(&self, keeps_held: bool) {
        let mut state = lock(&self.0);
        state.held = if keeps_held { state.own(None) } else { Unsaved::default() };
        (state.earlier, state.unwritable_clear) = Default::default();
        let _dropped_unlocked = (state.binding.take(), drop(state));
    }

    /// Moves what they hold to their database in one step. `handle` must be its writer.
    pub fn submit_all(stores: &[Arc<Self>], handle: &DatabaseHandle) {
        // They stay locked, so that no read finds the edits in neither place.
        let mut states = Vec::from_iter(stores.iter().map(|store| lock(&store.0)));
        let (mut catalog, mut has_edits) = (handle.file().database.catalog(), false);
        for state in &mut states {
            let Some(claim) = state.binding.as_ref().map(|binding| binding.claim.clone()) else {
                continue;
            };
            state.fix_context();
            let (earlier, held) =
                (std::mem::take(&mut state.earlier), std::mem::take(&mut state.held));
            has_edits |= !earlier.is_empty() || !held.is_empty();
            catalog.name_old_blocks(&state.names);
            catalog.submit(&claim, earlier, held);
        }
        drop((catalog, states));
        handle.count_submission(has_edits);
    }
}

fn push_all(unsaved: &mut Unsaved, contents: &Contents) {
    let edits = contents.edits.resized(record::SIZE);
    let contents = Arc::new(Contents { edits, frozen: contents.frozen.clone() });
    for coords in contents.records() {
        let contents = contents.clone();
        unsaved.push(coords, move || contents.row(coords).into());
    }
}
