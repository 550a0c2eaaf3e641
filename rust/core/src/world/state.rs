use std::cell::LazyCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::chunk_colliders::ChunkColliders;
use super::destruction::DestructionState;
use super::far::Far;
use super::ground::{Backlog, Ground};
use super::light::{LightReader, OnDemandCache, endless_sources};
use super::paths::{PathState, Paths};
use super::persistence::Persistence;
use super::view_state::ViewState;
use super::waits::{Progress, Waits};
use super::{
    BodyCells, ChunkCollision, Destruction, LayerId, Layers, Meshes, Pieces, QueueProgress,
    SaveDatabaseError, SaveError, ScriptWork, SectionShapes, Ticks, WaitId, WorldLayer, save_file,
};
use crate::blocks::{BlockNames, BlockTable, NameTable};
use crate::executor::Executor;
use crate::far::FarView;
use crate::formats::detach::Detach;
use crate::formats::save::{Save, SavedBlock};
use crate::grid::Source;
use crate::meshing::{MeshSettings, Section};
use crate::pipeline::{Detail, SMALL_EDIT};
use crate::storage::Problem;
use crate::streaming::{AreaEvent, Interest, Streamer};
use crate::ticks::Simulation;
use crate::voxel::{CellBox, InputError};

/// What a world is told in each frame.
pub struct Tick<'a> {
    /// Counted from any fixed moment.
    pub now: Duration,
    /// Endless layers load around these.
    pub observers: &'a [Interest],
    /// Whether streaming may take another step. It always takes one.
    pub has_time: &'a dyn Fn() -> bool,
    /// Whether anyone takes [`World::next_area_event`]. If not, none is kept.
    pub wants_area_events: bool,
}

/// The engine: layers go in, and meshes and events come out.
///
/// Edit the [`Self::layers_mut`], call [`Self::tick`] once in each frame, and show what
/// [`Meshes::next_delivery`] gives. Methods that take `is_presented` must be told whether the caller
/// has finished its own work on the deliveries so far.
pub struct World {
    executor: Executor,
    layers: Layers,
    meshes: Meshes,
    streamer: Streamer,
    persistence: Persistence,
    is_for_lone_layer: bool,
    is_shared: bool,
    unknown_blocks: Vec<String>,
    waits: Waits,
    /// Set while a script builds the collision.
    colliders: Option<ChunkColliders>,
    /// Set while physics bodies are where the pipeline may not have been.
    ground: Option<Ground>,
    far: Far,
    simulation: Simulation,
    destruction: DestructionState,
    on_demand_light: OnDemandCache,
    paths: Option<PathState>,
    area_events: VecDeque<(LayerId, AreaEvent)>,
    /// The first frame in which becoming idle is to be announced; none if it is not due.
    idle_frame: Option<u64>,
}

/// Layers.
impl World {
    /// Has no layers, and starts no thread.
    pub fn new(executor: Executor) -> Self {
        Self {
            meshes: Meshes::new(executor.clone()),
            persistence: Persistence::new(executor.clone()),
            far: Far::new(executor.clone()),
            destruction: DestructionState::default(),
            is_for_lone_layer: false,
            is_shared: false,
            unknown_blocks: Vec::new(),
            executor,
            layers: Layers::default(),
            streamer: Streamer::default(),
            waits: Waits::default(),
            simulation: Simulation::default(),
            on_demand_light: OnDemandCache::default(),
            paths: None,
            colliders: None,
            ground: None,
            area_events: VecDeque::new(),
            idle_frame: None,
        }
    }

    /// Holds a layer that is between worlds. The layer still reads its last database, which gets its
    /// new edits if it returns there.
    pub fn for_lone_layer(executor: Executor) -> Self {
        Self { is_for_lone_layer: true, ..Self::new(executor) }
    }

    /// For reads.
    #[inline]
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// For edits.
    #[inline]
    pub fn layers_mut(&mut self) -> &mut Layers {
        &mut self.layers
    }

    /// Puts a layer on top. One that had another database keeps its voxels as unsaved edits.
    pub fn add_layer(&mut self, layer: WorldLayer) {
        let (id, layer) = (layer.id(), self.layers.push(layer));
        self.area_events.extend(area_events(layer, AreaEvent::Loaded));
        self.bind_layer(id);
        self.simulation.follow_neighbors(&mut self.layers);
    }

    /// Submits the edits so far, and takes a layer out. Its rows stay in the database.
    pub fn remove_layer(&mut self, id: LayerId) -> Option<WorldLayer> {
        self.write_pending_ticks();
        self.submit_edits_of(id);
        self.collect_area_events();
        let mut layer = self.layers.remove(id)?;
        self.simulation.follow_neighbors(&mut self.layers);
        layer.fix_storage_key_if_stored();
        layer.store().inspect(|store| store.release());
        self.area_events.extend(area_events(&mut layer, AreaEvent::Unloaded));
        Some(layer)
    }

    /// A layer that has stored anything keeps its storage key.
    pub fn rename_layer(&mut self, id: LayerId, name: String) {
        if let Some(layer) = self.layers.with_id(id).filter(|layer| layer.name() != name) {
            layer.fix_storage_key_if_stored();
            layer.set_name(name);
            self.bind_layer(id);
        }
    }

    /// Has a layer show what is stored under another key; with none, under its name. Says whether
    /// the key was free.
    pub fn set_storage_key(&mut self, id: LayerId, key: Option<String>) -> bool {
        let is_taken =
            |layer: &WorldLayer| layer.id() != id && Some(layer.storage_key()) == key.as_deref();
        let is_free = !self.layers.iter().any(is_taken);
        if is_free {
            self.submit_edits_of(id);
            self.layers
                .with_id(id)
                .into_iter()
                .for_each(|layer| layer.set_storage_key(key.clone()));
            self.bind_layer(id);
        }
        is_free
    }

    /// Keeps a layer's further edits out of the database, or lets them in.
    pub fn set_persistent(&mut self, id: LayerId, is_persistent: bool) {
        let Some(layer) = self.layers.with_id(id).filter(|l| l.is_persistent() != is_persistent)
        else {
            return;
        };
        layer.set_persistent(is_persistent);
        if !is_persistent && layer.store().is_some_and(|store| !store.is_stored()) {
            layer.unbind(false);
        }
        self.bind_layer(id);
    }

    /// Those of the other layers go with them, so that the file never has part of a move.
    fn submit_edits_of(&mut self, id: LayerId) {
        if self.layers.with_id(id).is_some_and(|layer| layer.has_unsubmitted_edits()) {
            self.persistence.submit(&mut self.layers);
        }
    }

    fn bind_layer(&mut self, id: LayerId) {
        self.layers.make_key_unique(id);
        if let Some(layer) = self.layers.with_id(id).filter(|_| !self.is_for_lone_layer) {
            self.persistence.bind(layer);
        }
    }

    /// Makes a layer endless, or with no source finite. Its edits stay.
    pub fn set_source(&mut self, id: LayerId, source: Option<Arc<dyn Source>>) {
        let Some(layer) = self.layers.with_id(id) else { return };
        self.area_events
            .extend(layer.set_source(source, &self.executor).into_iter().map(|e| (id, e)));
    }
}

/// Block names, and save files.
impl World {
    /// What its block ids mean to stored data and to other peers.
    pub fn block_names(&self) -> &Arc<BlockNames> {
        self.persistence.names()
    }

    /// Tells it of its block set.
    pub fn set_blocks(&mut self, blocks: Arc<NameTable>) {
        self.persistence.set_blocks(&mut self.layers, blocks);
    }

    /// The names of the stored blocks that its set was found to lack since the last call.
    pub fn take_unknown_blocks(&mut self) -> Vec<String> {
        self.unknown_blocks.extend(self.persistence.names().take_unknown());
        std::mem::take(&mut self.unknown_blocks)
    }

    /// All of it, with the `blocks` of its set.
    pub fn to_save(&mut self, blocks: Vec<SavedBlock>) -> Result<Save, SaveError> {
        self.write_pending_ticks();
        let read = self.persistence.wait_for_pieces(&mut self.layers);
        let save = save_file::make(
            &mut self.layers,
            self.persistence.names(),
            blocks,
            self.persistence.pieces(),
        )?;
        let save = Save { fluid_waits: self.simulation.fluid_waits().clone(), ..save };
        read.map(|()| save).map_err(|cause| SaveError::Database("debris".into(), cause))
    }

    /// The first step of a load: checks a save, and names the layers that are to take its own.
    pub fn match_layers(&self, save: &mut Save) -> Result<(), InputError> {
        save_file::match_layers(&self.layers, &mut save.layers)
    }

    /// The last step, once those layers are there: replaces all voxels. Gives the save's blocks that
    /// are to be added to its set.
    pub fn load(&mut self, mut save: Save) -> Result<Vec<SavedBlock>, InputError> {
        let missing = save_file::resolve_blocks(self.persistence.names(), &mut save);
        self.unknown_blocks = self.take_unknown_blocks();
        save_file::load(&mut self.layers, &save.layers)?;
        self.persistence.replace_pieces(save.pieces);
        self.persistence.forget_own_edits();
        self.layers.take_removals();
        self.simulation.restart(&mut self.layers, save.fluid_waits);
        Ok(missing)
    }
}

/// Debris.
impl World {
    /// Its pieces.
    pub fn pieces(&self) -> &Pieces {
        self.persistence.pieces()
    }

    /// With those of its database, if that can be read.
    pub fn pieces_mut(&mut self) -> &mut Pieces {
        _ = self.persistence.read_pieces(&mut self.layers);
        self.persistence.pieces_mut()
    }

    /// For one explosion, cut or weld.
    pub fn destruction<'a>(&'a mut self, blocks: &'a Arc<BlockTable>) -> Destruction<'a> {
        let (is_client, pieces) = (self.is_client(), self.persistence.pieces_mut());
        Destruction {
            layers: &mut self.layers,
            pieces,
            state: &mut self.destruction,
            blocks,
            is_client,
            simulation: &self.simulation,
        }
    }

    /// Whether [`Self::take_detach_requests`] would give any.
    pub fn has_detach_requests(&self) -> bool {
        self.destruction.has_requests()
    }

    /// On a client: the cuts that the authority is to be asked for.
    pub fn take_detach_requests(&mut self) -> Vec<Detach> {
        self.destruction.take_requests()
    }
}

/// The database.
impl World {
    /// The file that it has been given.
    pub fn database_path(&self) -> Option<&Path> {
        self.persistence.path()
    }

    /// Saves, and then shows the edits of another file.
    pub fn set_database_path(&mut self, path: Option<PathBuf>) {
        self.switch_database(path, self.is_client());
    }

    fn switch_database(&mut self, path: Option<PathBuf>, is_client: bool) {
        self.write_pending_ticks();
        self.persistence.switch(&mut self.layers, path, is_client);
        self.simulation.restart(&mut self.layers, Default::default());
    }

    /// Whether it shows the world of a multiplayer authority, and leaves its database alone.
    pub fn is_client(&self) -> bool {
        self.persistence.is_client()
    }

    /// Whether other peers may edit it.
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// See [`Self::is_shared`].
    pub fn set_shared(&mut self, is_shared: bool) {
        self.is_shared = is_shared;
    }

    /// Suspends its database, or takes it up again.
    pub fn set_client(&mut self, is_client: bool) {
        if is_client != self.is_client() {
            self.switch_database(self.database_path().map(Path::to_owned), is_client);
        }
    }

    /// To be called before an authority's edits replace its own, which a database is to get later.
    pub fn stash_own_edits(&mut self) {
        self.persistence.stash_own_edits(&mut self.layers);
    }

    /// Writes every edit so far, in one transaction.
    pub fn save_database(&mut self) -> Result<(), SaveDatabaseError> {
        self.write_pending_ticks();
        self.persistence.save(&mut self.layers)
    }

    /// Like [`Self::save_database`], for when the game may end soon. A failure becomes a problem.
    pub fn save_before_leaving(&mut self) {
        self.write_pending_ticks();
        self.persistence.try_save_once(&mut self.layers);
    }

    /// Has every edit so far written in the background.
    pub fn start_saving(&mut self) {
        self.write_pending_ticks();
        self.persistence.start_saving(&mut self.layers);
    }

    /// The database's part of a [`Self::tick`], for a world that gets none. Says whether it has more
    /// to do.
    pub fn autosave(&mut self, now: Duration) -> bool {
        self.persistence.update(&mut self.layers, now)
    }

    /// A world that is in play takes its file from one that is not.
    pub fn set_in_play(&mut self, is_in_play: bool) {
        self.persistence.set_in_play(is_in_play);
        if !is_in_play {
            self.far.stop();
        }
    }

    /// What the user should hear of since the last call, each with its file.
    pub fn take_problems(&mut self) -> Vec<(PathBuf, Problem)> {
        self.persistence.take_problems()
    }
}

/// Each frame's work.
impl World {
    /// How far meshing has come.
    pub fn meshes(&self) -> &Meshes {
        &self.meshes
    }

    /// For settings and deliveries.
    pub fn meshes_mut(&mut self) -> &mut Meshes {
        &mut self.meshes
    }

    /// Has everything built again, once [`Meshes::set_settings`] has given new settings.
    pub fn remesh(&mut self) {
        self.meshes.invalidate_settings();
        self.on_demand_light = OnDemandCache::default();
        self.ground.iter_mut().for_each(Ground::invalidate);
        self.far_mut().into_iter().for_each(FarView::invalidate_settings);
        self.rebuild_chunk_colliders();
    }

    /// Changes only [`MeshSettings::slice_height`], which leaves colliders and light as they are.
    pub fn set_slice_height(&mut self, y: i32) {
        self.meshes.set_slice_height(y);
        self.far_mut().into_iter().for_each(FarView::invalidate_settings);
    }

    /// Stops meshing, since the caller shows the meshes of an equal world.
    pub fn borrow_meshes(&mut self) {
        if self.meshes.borrow(&mut self.layers.stack_mut()) {
            self.idle_frame.get_or_insert(0);
        }
    }

    /// Meshes for itself again, starting from the sections `shown`. If those are the `whole` of what
    /// was borrowed, only what has changed since is meshed.
    pub fn resume_meshing(&mut self, shown: Vec<Section>, whole: bool) {
        self.meshes.resume(&mut self.layers.stack_mut(), shown, whole);
    }

    /// Saves, loads and unloads, and then commits. Says whether its database needs another tick.
    pub fn tick(&mut self, tick: &Tick<'_>) -> bool {
        match self.is_client() {
            true => self.simulation.restart(&mut self.layers, Default::default()),
            false => self.simulation.follow_frame(&mut self.layers, tick.observers, tick.has_time),
        }
        let is_saving = self.autosave(tick.now);
        self.follow_layers();
        if self.far.tick(&mut self.layers, &self.meshes, tick.observers, tick.now) {
            self.streamer.check_again();
        }
        if let Some(pipeline) = self.meshes.pipeline_mut().filter(|_| self.streamer.is_endless()) {
            let is_needed = |cells| self.far.view().is_some_and(|far| far.relies_on(cells));
            let layers = &mut self.layers.endless_mut();
            let mut interests = self.waits.interests(&self.far.near_observers());
            interests.extend(self.colliders.iter().flat_map(ChunkColliders::interests));
            self.streamer.set_interests(layers, &interests);
            // Events that lag behind would tell of areas that are gone again.
            while self.area_events.is_empty()
                && self.streamer.step(layers, pipeline.view_mut(), &is_needed)
                && (tick.has_time)()
            {}
        }
        self.collect_area_events();
        if !tick.wants_area_events {
            self.area_events.clear();
        }
        self.commit();
        is_saving
    }

    /// None unless an observer had a far distance at the last tick.
    pub fn far(&self) -> Option<&FarView> {
        self.far.view()
    }

    /// For its settings and updates.
    pub fn far_mut(&mut self) -> Option<&mut FarView> {
        self.far.view_mut()
    }

    /// For its fluids, its falling blocks and its blocks' scripts.
    pub fn ticks(&mut self) -> Ticks<'_> {
        let is_client = self.is_client();
        Ticks { layers: &mut self.layers, simulation: &mut self.simulation, is_client }
    }

    /// Brings the delays in its cells up to date, before they are stored.
    pub fn write_pending_ticks(&mut self) {
        self.simulation.write_pending(&mut self.layers);
    }

    /// For its searches.
    pub fn paths(&mut self) -> Paths<'_> {
        Paths { layers: &mut self.layers, state: &mut self.paths, executor: &self.executor }
    }

    /// For reads of its light.
    pub fn light(&mut self) -> LightReader<'_> {
        let Self { layers, meshes, on_demand_light: on_demand, executor, .. } = self;
        LightReader { layers, meshes, on_demand, executor }
    }

    /// Sends the changes so far to the workers. Calling it after a frame's edits has them meshed
    /// before the next [`Self::tick`].
    pub fn commit(&mut self) {
        self.commit_within(Duration::ZERO);
    }

    /// See [`Pipeline::commit_within`](crate::pipeline::Pipeline::commit_within).
    pub fn commit_within(&mut self, time: Duration) {
        self.follow_layers();
        let collision_changes = self.streamer.take_collision_changes();
        if let Some(colliders) = &mut self.colliders {
            colliders.follow(&mut self.layers);
            collision_changes.iter().for_each(|at| colliders.mark_cells(&self.layers, at.cells()));
        }
        if let Some(pipeline) = self.meshes.pipeline_mut().filter(|p| p.light().is_some()) {
            pipeline.set_endless(endless_sources(&mut self.layers));
        }
        let layers = &mut self.layers.stack_mut();
        if self.meshes.pipeline_mut().is_some_and(|p| p.commit_within(layers, time)) {
            self.idle_frame.get_or_insert(0);
        }
    }

    /// Tells the streamer of changed layers, and the waits of edits that are not sent yet.
    fn follow_layers(&mut self) {
        let Some(reach) = self.meshes.settings().map(MeshSettings::load_reach) else { return };
        let Some(pipeline) = self.meshes.pipeline_mut() else { return };
        self.streamer.follow(&self.layers.endless_mut(), pipeline.view_mut(), reach);
        if self.streamer.is_endless() {
            let edits = self.layers.iter().flat_map(|layer| pipeline.unsent_edits(layer));
            self.waits.note_edits(pipeline.next_commit(), edits);
        }
    }

    fn collect_area_events(&mut self) {
        for layer in self.layers.iter_mut() {
            let (id, events) = (layer.id(), layer.endless_mut().map(|layer| layer.take_events()));
            self.area_events.extend(events.into_iter().flatten().map(|event| (id, event)));
        }
    }

    /// The oldest that has not been taken. Streaming waits until all are.
    pub fn next_area_event(&mut self) -> Option<(LayerId, AreaEvent)> {
        self.area_events.pop_front()
    }

    /// Whether [`Self::update_ground`] may have anything to do.
    pub fn may_lack_ground(&self, is_presented: bool) -> bool {
        self.ground.is_some() || self.layers.any_endless() || !self.is_idle(is_presented)
    }

    /// To be called before each physics step: makes the colliders that `bodies` need and that are
    /// not shown yet. Says for each whether its ground is there. If not, it must be held.
    pub fn update_ground(
        &mut self,
        bodies: &[BodyCells],
        shapes: &mut impl SectionShapes,
        is_presented: bool,
    ) -> Vec<bool> {
        self.follow_layers();
        if let Some(colliders) = &mut self.colliders {
            self.ground = None;
            return colliders.update_ground(&mut self.layers, &self.meshes, bodies);
        }
        let backlog = match self.is_idle(is_presented) {
            true => Backlog::None,
            false if self.pending() <= SMALL_EDIT && !self.is_waiting_for_database() => {
                Backlog::Small
            }
            false => Backlog::Large,
        };
        let collides = self.meshes.settings().is_some_and(|settings| settings.collision);
        let (mut has_ground, is_endless) = (vec![true; bodies.len()], self.layers.any_endless());
        if collides && (self.ground.is_some() || !bodies.is_empty()) {
            let ground = self.ground.get_or_insert_with(|| Ground::new(&mut self.layers));
            has_ground =
                ground.update((&mut self.layers, &mut self.meshes, backlog), bodies, shapes);
        }
        let is_needed = !bodies.is_empty() && (is_endless || backlog != Backlog::None);
        if self.ground.take_if(|ground| !collides || ground.is_empty() && !is_needed).is_some() {
            self.layers.endless_mut().into_iter().for_each(|layer| layer.load_for_bodies(&[]));
            self.meshes.forget_replaced();
        }
        has_ground
    }

    /// Starts or stops following chunks for a script's collider, which holds none at the start.
    pub fn set_has_chunk_collider(&mut self, has_one: bool) {
        self.colliders = has_one.then(|| self.colliders.take().unwrap_or_default());
    }

    /// Has a script's collider hear of every chunk again.
    pub fn rebuild_chunk_colliders(&mut self) {
        self.colliders.iter_mut().for_each(ChunkColliders::invalidate);
    }

    /// What a script's collider must build next. Unless the world `is_solid`, that is nothing.
    pub fn next_chunk_collision(&mut self, is_solid: bool) -> Option<ChunkCollision> {
        let view = self.meshes.pipeline()?.view();
        let is_near = |section| view.detail(section) == Some(Detail::Collidable);
        let collides = |cells| !self.streamer.is_endless() || Section::touching(cells).any(is_near);
        self.colliders.as_mut()?.next(&self.layers, |cells| is_solid && collides(cells))
    }
}

/// Readiness.
impl World {
    /// Whether the meshes of every edit so far are shown.
    pub fn is_meshed(&self) -> bool {
        self.meshes.is_current(&self.layers.stack())
    }

    /// Whether every finite layer has been read, and every edit so far is drawn and collidable.
    pub fn is_idle(&self, is_presented: bool) -> bool {
        self.shows_edits(is_presented) && !self.is_waiting_for_database()
    }

    fn is_waiting_for_database(&self) -> bool {
        self.layers.iter().any(WorldLayer::is_waiting_for_database)
    }

    /// Whether every edit so far is drawn and collidable.
    pub fn shows_edits(&self, is_presented: bool) -> bool {
        is_presented
            && self.colliders.as_ref().is_none_or(ChunkColliders::is_done)
            && self.is_meshed()
    }

    /// Whether all that is wanted is loaded and shown, and all else is unloaded.
    pub fn is_view_complete(&self) -> bool {
        self.view_state().is_near_complete()
    }

    fn view_state(&self) -> ViewState<'_> {
        let Self { layers, meshes, streamer, far, .. } = self;
        ViewState { layers, meshes, streamer, far }
    }

    /// From 0 to 1: how much is drawn of what `observers` see, near and far, with every edit so far.
    pub fn view_progress(&self, observers: &[Interest], is_presented: bool) -> f32 {
        self.view_state().progress(observers, self.is_idle(is_presented), || self.pending())
    }

    /// How many chunks and sections are known to wait for being shown.
    pub fn pending(&self) -> usize {
        let unsent = |layer| self.meshes.pipeline().map_or(0, |p| p.unsent_edits(layer).count());
        let colliders = self.colliders.as_ref().map_or(0, ChunkColliders::pending);
        self.layers.stack().into_iter().map(unsent).sum::<usize>()
            + self.meshes.pending()
            + colliders
    }

    /// The memory of its voxels, on all threads.
    pub fn bytes(&self) -> usize {
        self.layers.iter().map(WorldLayer::bytes).sum::<usize>()
            + self.meshes.pipeline().map_or(0, |p| p.bytes())
    }

    fn with_progress<T>(
        &mut self,
        is_presented: bool,
        ask: impl FnOnce(&mut Waits, &Progress<'_>) -> T,
    ) -> T {
        self.follow_layers();
        self.meshes.note_progress();
        let progress = Progress {
            meshes: &self.meshes,
            is_endless: self.layers.any_endless(),
            is_client: self.is_client(),
            is_idle: self.is_idle(is_presented),
            is_held_up: self.is_waiting_for_database()
                || self.colliders.as_ref().is_some_and(|c| c.pending() > 0),
        };
        ask(&mut self.waits, &progress)
    }

    /// Whether some world cells are loaded and collidable, with their edits so far.
    pub fn is_area_ready(&mut self, cells: CellBox, is_presented: bool) -> bool {
        self.with_progress(is_presented, |waits, progress| waits.is_ready(cells, progress))
    }

    /// Has an area loaded, and [`Self::take_ended_waits`] tell when it is ready. With none it tells
    /// at once, so that an error leaves nobody waiting.
    pub fn wait_for_area(&mut self, area: Option<Interest>) -> WaitId {
        self.waits.begin(area)
    }

    /// On a client: the waits that do not end before [`Self::confirm_waits`], and their cells.
    pub fn waits_for_authority(&self) -> impl Iterator<Item = (WaitId, CellBox)> {
        self.waits.unconfirmed()
    }

    /// To be called once the authority's edits in their areas are made.
    pub fn confirm_waits(&mut self, ids: &[WaitId]) {
        self.waits.confirm(ids);
    }

    /// To be called at the end of each frame's work.
    pub fn take_ended_waits(&mut self, is_presented: bool) -> Vec<WaitId> {
        let has_events = !self.area_events.is_empty();
        self.with_progress(is_presented, |waits, progress| {
            waits.update(progress);
            if has_events { Vec::new() } else { waits.take_ready(progress) }
        })
    }

    /// Whether a wait or an event is yet to be taken.
    pub fn is_awaited(&self) -> bool {
        !self.waits.is_empty() || !self.area_events.is_empty()
    }

    /// Has [`Self::take_idle`] tell of the next time that it is idle, from `frame` on, and
    /// [`Self::take_shown_waits`] of when the edits so far are shown.
    pub fn wait_for_idle(&mut self, frame: u64) -> WaitId {
        self.idle_frame = Some(frame);
        self.waits.begin_for_edits()
    }

    /// Like [`Self::wait_for_idle`], but the wait also lasts until the observers' view is drawn.
    pub fn wait_for_view(&mut self, frame: u64) -> WaitId {
        let id = self.wait_for_idle(frame);
        self.waits.extend_to_view(id, self.far.ticks());
        id
    }

    /// To be called once in each frame, after [`Self::take_idle`], whose answer is `is_idle`.
    /// Steady edits keep a world from being idle, but end these waits all the same.
    /// `is_joined` says whether the caller draws all that was streamed.
    pub fn take_shown_waits(
        &mut self,
        is_idle: bool,
        scenes: QueueProgress,
        is_joined: bool,
    ) -> Vec<WaitId> {
        let is_unread = self.is_waiting_for_database();
        self.colliders.iter_mut().for_each(|colliders| colliders.follow(&mut self.layers));
        let collider = LazyCell::new(|| self.colliders.as_ref().map(ChunkColliders::progress));
        let pipeline =
            self.meshes.pipeline().filter(|_| self.meshes.settings().is_some() && !is_unread);
        let last_commit = || Some(pipeline?.last_commit(self.layers.stack().into_iter()));
        let has_shown = |commit| pipeline.is_some_and(|pipeline| pipeline.has_shown(commit));
        let shown = self.waits.take_shown(|wait| {
            is_idle || wait.update(last_commit, has_shown, [scenes, collider.unwrap_or_default()])
        });
        let mut waits = std::mem::take(&mut self.waits);
        let ended = waits.take_viewed(shown, |tick| {
            is_joined && self.view_state().shows(self.far.observers(), tick)
        });
        self.waits = waits;
        ended
    }

    /// What the oldest wait for edits still lacks. That should go first, or the meshes of later
    /// edits could take up every frame.
    pub fn awaited_script_work(&self) -> Option<ScriptWork> {
        self.meshes.settings().and(self.waits.awaited_script_work())
    }

    /// None while it has changes to show or to announce. Otherwise whether that is news, which it is
    /// once after each burst of edits.
    pub fn take_idle(&mut self, frame: u64, is_presented: bool) -> Option<bool> {
        let is_due = self.idle_frame <= Some(frame) && !self.layers.has_changed_boxes();
        (is_due && self.is_idle(is_presented)).then(|| self.idle_frame.take().is_some())
    }
}

/// An event for each loaded area of a layer that comes or goes, in place of those that it has.
fn area_events(
    layer: &mut WorldLayer,
    event: fn(CellBox) -> AreaEvent,
) -> Vec<(LayerId, AreaEvent)> {
    let id = layer.id();
    let Some(endless) = layer.endless_mut() else { return Vec::new() };
    endless.take_events();
    endless.announced().map(|cells| (id, event(cells))).collect()
}
