//! The order of a tick.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::IVec3;

use super::floor::Floor;
use super::layer_state::{Context, LayerState};
use super::layers::{TickedLayer, chunks_in, surroundings, visible};
use super::neighbors::Neighbors;
use super::range::{SECTION, TickRange};
use super::rules::{Callbacks, ScriptId, TickRules};
use super::scheduled::Timers;
use super::task::{LayerTask, Task};
use super::writer::Writes;
use crate::layer::{Cause, Editable, Layer, LayerKey};
use crate::streaming::Interest;
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{CellBox, Face, InputError, PendingTicks};

/// What waits for loading is tried again when the number of loaded areas changes, and this often.
const RETRY_INTERVAL: u64 = 64;

/// Why a block's script is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    /// Its cell was drawn.
    Random,
    /// Its delay is over.
    Scheduled,
    /// This world cell beside it has changed.
    Neighbor(IVec3),
}

/// A call that the caller must make, with the world unlocked, before the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockCall {
    /// Whom to call.
    pub script: ScriptId,
    /// A world cell.
    pub cell: IVec3,
    /// Why.
    pub kind: CallKind,
}

/// What one step of a tick did.
#[derive(Debug, PartialEq, Eq)]
pub enum TickStep<Id> {
    /// A little work.
    Worked,
    /// It found a call for a block in this layer.
    Call(Id, BlockCall),
    /// Nothing, since no tick is running.
    Done,
}

/// A world's ticks. It holds nothing, and reads no log, before the first, unless a script listens to
/// its neighbours. Its methods must be given the world's layers.
#[derive(Default)]
pub struct Simulation {
    rules: Arc<TickRules>,
    /// How many ticks have begun.
    tick: u64,
    random_ticks: u32,
    /// Of the visible layers, each with a box around its voxels.
    states: Vec<(LayerState, Option<CellBox>)>,
    /// What is left of the running tick.
    tasks: VecDeque<Task>,
    /// What the next [`Task::ReadChanges`] has to do.
    next_tasks: Vec<Task>,
    /// The sections that are in range, but could not be entered yet.
    unentered: Vec<Task>,
    range: TickRange,
    /// The loaded areas when waiting was last tried; none if it must be again.
    loaded_count: Option<usize>,
    neighbors: Neighbors,
    floor: Floor,
    floor_height: Option<i32>,
    /// See [`Self::fluid_waits`].
    fluid_waits: BTreeMap<u16, u16>,
}

/// Its settings, and what is saved.
impl Simulation {
    /// What the blocks do.
    pub fn rules(&self) -> &TickRules {
        &self.rules
    }

    /// Everything is looked at again under new ones.
    pub fn set_rules(&mut self, layers: &mut [impl TickedLayer], rules: Arc<TickRules>) {
        if rules != self.rules {
            self.write_pending(layers);
            self.rules = rules;
            self.states.clear();
            self.follow_neighbors(layers);
        }
    }

    /// To be called when a layer comes or goes.
    pub fn follow_neighbors(&mut self, layers: &mut [impl TickedLayer]) {
        self.neighbors.follow(layers, &self.rules);
    }

    /// By delay, the ticks until the fluids that are moving take their next step. All fluids of one
    /// delay step together, so this is all that their cells do not say.
    pub fn fluid_waits(&self) -> &BTreeMap<u16, u16> {
        &self.fluid_waits
    }

    /// Starts afresh, once all voxels have been replaced.
    pub fn restart(&mut self, layers: &mut [impl TickedLayer], fluid_waits: BTreeMap<u16, u16>) {
        *self = Self { rules: self.rules.clone(), fluid_waits, ..Self::default() };
        self.follow_neighbors(layers);
    }

    /// Brings the cells' [`PendingTicks`] up to date, before they are saved.
    pub fn write_pending(&mut self, layers: &mut [impl TickedLayer]) {
        if self.states.is_empty() {
            return;
        }
        self.neighbors.take_changes(layers);
        while self.neighbors.read_entry(layers, &self.rules) {}
        for (state, _) in &mut self.states {
            let Some(layer) = with_key(layers, state.key()).map(Editable::layer_mut) else {
                continue;
            };
            state.timers().write(layer, self.tick, |_| true, true);
            for (cell, sides) in self.neighbors.pending(state.key()) {
                layer.update_ticks(cell - layer.placement().position, |ticks| {
                    ticks.neighbors |= sides
                });
            }
        }
    }

    /// Has a voxel's script called after `delay` ticks, unless it is to be called sooner.
    pub fn schedule(
        &mut self,
        layer: &mut impl TickedLayer,
        cell: IVec3,
        delay: u32,
    ) -> Result<(), InputError> {
        layer.load_area(CellBox::single(cell).within_limits("cell")?)?;
        let (layer, delay, idle) = (layer.layer_mut(), delay.max(1), &mut Timers::default());
        let at = cell - layer.placement().position;
        let is_in_range = !layer.is_endless() || self.range.contains(SECTION.chunk_of(cell));
        let state =
            self.states.iter_mut().find(|state| is_in_range && state.0.key() == layer.key());
        let timers = state.map_or(idle, |state| state.0.timers());
        if timers.left(layer, at, self.tick).is_none_or(|left| delay < left) {
            layer.update_ticks(at, |ticks| ticks.delay = delay);
            timers.start(at, delay, self.tick);
        }
        Ok(())
    }
}

/// Following the world.
impl Simulation {
    /// To be called in each frame, before anything is unloaded.
    pub fn follow_frame(
        &mut self,
        layers: &mut [impl TickedLayer],
        observers: &[Interest],
        has_time: &dyn Fn() -> bool,
    ) {
        if !self.states.is_empty() {
            self.set_range(layers, observers);
        }
        // The log keeps old chunks, which must not pile up while ticks are off.
        if self.rules.has_listeners() && self.tasks.is_empty() {
            self.neighbors.take_changes(layers);
            while self.neighbors.read_entry(layers, &self.rules) && has_time() {}
        }
    }

    fn set_range(&mut self, layers: &mut [impl TickedLayer], observers: &[Interest]) {
        let range = TickRange::new(observers);
        if range == self.range {
            return;
        }
        let old = std::mem::replace(&mut self.range, range);
        self.loaded_count = None;
        self.unentered.retain(
            |task| matches!(task, Task::Of(_, LayerTask::Enter(at)) if self.range.contains(*at)),
        );
        for (state, _) in &mut self.states {
            if let Some(layer) =
                with_key(layers, state.key()).map(Editable::layer_mut).filter(|l| l.is_endless())
            {
                state.keep_within(layer, &self.range, self.tick);
                let new = self.range.sections().filter(|&section| !old.contains(section));
                self.unentered
                    .extend(new.map(|section| Task::Of(state.key(), LayerTask::Enter(section))));
            }
        }
    }

    /// Drops the state of each layer that has gone, moved or been replaced, and begins one for each new one.
    fn follow_layers(&mut self, layers: &mut [impl TickedLayer]) {
        let is_gone = |(state, _): &mut (LayerState, _), layers: &[_]| {
            !visible(layers).any(|l| state.is_of(Editable::layer(l)))
        };
        while let Some(index) = self.states.iter_mut().position(|state| is_gone(state, layers)) {
            let (mut state, cells) = self.states.remove(index);
            if let Some(layer) = with_key(layers, state.key()) {
                state.timers().write(layer.layer_mut(), self.tick, |_| true, false);
            }
            cells.inspect(|&cells| self.wake_finite(layers, cells.grown(1)));
        }
        for layer in
            layers.iter_mut().map(Editable::layer_mut).filter(|layer| layer.placement().visible)
        {
            if self.states.iter().any(|state| state.0.key() == layer.key()) {
                continue;
            }
            let (key, cells) = (layer.key(), reach(layer));
            self.states.push((LayerState::new(layer), cells));
            self.loaded_count = None;
            if layer.is_endless() {
                self.unentered.extend(
                    self.range.sections().map(|section| Task::Of(key, LayerTask::Enter(section))),
                );
            } else {
                let chunks = cells.into_iter().flat_map(|cells| chunks_in(layer, cells));
                self.next_tasks.extend(chunks.flat_map(|cells| {
                    [Task::Of(key, LayerTask::FindTicks(cells)), Task::Wake(cells, None)]
                }));
            }
        }
    }

    /// Queues a look at what the finite layers have in some cells.
    fn wake_finite(&mut self, layers: &[impl TickedLayer], cells: CellBox) {
        let finite = visible(layers).map(Editable::layer).filter(|layer| !layer.is_endless());
        self.next_tasks.extend(
            finite.flat_map(|layer| chunks_in(layer, cells)).map(|cells| Task::Wake(cells, None)),
        );
    }

    /// Queues a look at a layer's changes so far.
    fn read_log(&mut self, index: usize, layer: &mut Layer, is_own_fall: bool) {
        let ((state, cells), key) = (&mut self.states[index], layer.key());
        let (size, position) = (layer.grid().size(), layer.placement().position);
        *cells = reach(layer).into_iter().chain(*cells).reduce(CellBox::union);
        for entry in state.take_changes(layer) {
            let bounds = entry.bounds.translated(position);
            self.next_tasks.push(Task::Of(key, LayerTask::FindTicks(bounds)));
            // The land between two edits must not be disturbed.
            match entry.cells.filter(|_| layer.is_endless()) {
                Some(indices) => self.next_tasks.extend(indices.into_iter().map(|index| {
                    let cell =
                        size.cells_of(entry.coords).min + size.local_at(index as usize) + position;
                    Task::Wake(CellBox::single(cell), None)
                })),
                None => self.next_tasks.push(Task::Wake(bounds, is_own_fall.then_some(key))),
            }
        }
    }
}

/// Running.
impl Simulation {
    /// Whether a tick has begun and not ended.
    pub fn is_running(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Begins a tick, for [`Self::step`]. None may be running.
    pub fn begin(
        &mut self,
        layers: &mut [impl TickedLayer],
        observers: &[Interest],
        random_ticks: u32,
    ) {
        self.set_range(layers, observers);
        self.follow_layers(layers);
        self.follow_neighbors(layers);
        self.neighbors.take_changes(layers);
        (self.tick, self.random_ticks) = (self.tick + 1, random_ticks);
        let keys = Vec::from_iter(visible(layers).map(|layer| layer.layer().key()));
        let of_each = |task| keys.iter().map(move |&key| Task::Of(key, task));
        self.tasks.push_back(Task::ReadChanges);
        let loaded = Some(visible(layers).map(TickedLayer::loaded_count).sum());
        if std::mem::replace(&mut self.loaded_count, loaded) != loaded
            || self.tick.is_multiple_of(RETRY_INTERVAL)
        {
            self.tasks.extend(self.unentered.drain(..).chain(of_each(LayerTask::Resume)));
        }
        self.tasks.extend([Task::FollowFloor, Task::FindNeighbors]);
        self.tasks.extend(
            [LayerTask::RunTimers, LayerTask::DrawRandom(None)].into_iter().flat_map(of_each),
        );
        self.tasks
            .extend(of_each(LayerTask::BeginFalls).flat_map(|task| [Task::ReadChanges, task]));
        self.tasks.extend([Task::ReadChanges, Task::BeginFluids]);
    }

    /// Does the next task of the running tick. All changes from here to [`Self::pause`] have
    /// [`Cause::Tick`], also those of the scripts that are called.
    pub fn step<L: TickedLayer>(&mut self, layers: &mut [L]) -> TickStep<L::Id> {
        let Some(task) = self.tasks.pop_front() else { return TickStep::Done };
        layers.iter_mut().for_each(|layer| layer.layer_mut().set_cause(Cause::Tick));
        self.follow_layers(layers);
        match task {
            Task::Wake(cells, falling) => self.wake(layers, cells, falling),
            Task::ReadChanges => self.read_changes(layers),
            Task::FollowFloor => self.follow_floor(layers),
            Task::FindNeighbors => self.find_neighbors(layers),
            Task::BeginFluids => self.begin_fluids(layers),
            Task::Of(key, task) => {
                let layer = layers.iter().position(|layer| layer.layer().key() == key);
                let state = self.states.iter().position(|state| state.0.key() == key);
                if let Some((layer, state)) = layer.zip(state)
                    && let Some(call) = self.run(layers, [layer, state], task)
                {
                    return TickStep::Call(layers[layer].layer_id(), call);
                }
            }
        }
        TickStep::Worked
    }

    /// To be called after the last [`Self::step`] in a row.
    pub fn pause(layers: &mut [impl TickedLayer]) {
        layers.iter_mut().for_each(|layer| layer.layer_mut().set_cause(Cause::Edit));
    }

    /// Puts tasks ahead of all others.
    fn do_next(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
    }

    fn read_changes(&mut self, layers: &mut [impl TickedLayer]) {
        for index in 0..self.states.len() {
            if let Some(layer) = with_key(layers, self.states[index].0.key()) {
                self.read_log(index, layer.layer_mut(), false);
            }
        }
        let tasks = std::mem::take(&mut self.next_tasks);
        self.do_next(tasks);
    }

    fn wake(&mut self, layers: &[impl TickedLayer], cells: CellBox, falling: Option<LayerKey>) {
        for (state, _) in &mut self.states {
            let Some(layer) =
                layers.iter().map(Editable::layer).find(|layer| layer.key() == state.key())
            else {
                continue;
            };
            state.wake_fluids(layer, &self.rules, cells);
            if falling != Some(state.key()) {
                state.wake_blocks(layer, &self.rules, cells);
            }
        }
    }

    fn follow_floor(&mut self, layers: &[impl TickedLayer]) {
        let height = self.floor.height(visible(layers).any(|layer| layer.layer().is_endless()));
        if let Some(old) = self.floor_height.replace(height).filter(|&old| old > height) {
            let all = CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE);
            self.wake_finite(
                layers,
                CellBox { min: all.min.with_y(height), max: all.max.with_y(old) },
            );
        }
    }

    fn find_neighbors(&mut self, layers: &[impl TickedLayer]) {
        if self.neighbors.read_entry(layers, &self.rules) {
            return self.do_next([Task::FindNeighbors]);
        }
        let keys = visible(layers).map(|layer| layer.layer().key());
        let cells =
            keys.flat_map(|key| self.neighbors.pending(key).map(move |(cell, _)| (key, cell)));
        self.do_next(Vec::from_iter(
            cells.map(|(key, cell)| Task::Of(key, LayerTask::TellNeighbor(cell))),
        ));
    }

    fn begin_fluids(&mut self, layers: &[impl TickedLayer]) {
        let delay = |fluid| self.rules.motion(fluid).fluid_delay;
        for delay in self.states.iter().flat_map(|state| state.0.woken_fluids()).map(delay) {
            self.fluid_waits.entry(delay).or_insert(delay);
        }
        let mut due = self.rules.fluids();
        due.retain(|&fluid| self.fluid_waits.get(&delay(fluid)) == Some(&1));
        self.fluid_waits.retain(|_, wait| {
            *wait -= 1;
            *wait > 0
        });
        // One after another, so that no two enter the same cell.
        for key in visible(layers).map(|layer| layer.layer().key()) {
            self.tasks.extend(due.iter().flat_map(|&fluid| {
                [Task::ReadChanges, Task::Of(key, LayerTask::PlanFluid(fluid))]
            }));
        }
    }

    /// The indices are those of the task's layer, and of its state.
    fn run<L: TickedLayer>(
        &mut self,
        layers: &mut [L],
        indices @ [layer, state]: [usize; 2],
        task: LayerTask,
    ) -> Option<BlockCall> {
        let Self { rules, range, tick, .. } = self;
        let floor = self.floor_height.unwrap_or(-MAX_COORDINATE);
        let context =
            &Context { layers, layer: layers[layer].layer(), rules, range, floor, tick: *tick };
        let (key, position, state) =
            (context.layer.key(), context.layer.placement().position, &mut self.states[state].0);
        let own = |task| Task::Of(key, task);
        match task {
            LayerTask::FindTicks(cells) => {
                self.floor.note(context.layer, rules, cells);
                state
                    .find_ticks(context, cells)
                    .into_iter()
                    .for_each(|(cell, sides)| self.neighbors.add(key, cell, sides));
            }
            LayerTask::Resume => {
                let resumed = state.take_resumed(context);
                self.do_next(resumed.into_iter().map(|cells| Task::Wake(cells, None)));
            }
            LayerTask::Enter(section) if context.is_ticking(section) => {
                self.enter(layers, layer, section)
            }
            LayerTask::Enter(section) => {
                self.unentered.extend(context.is_in_range(section).then_some(own(task)))
            }
            LayerTask::TellNeighbor(cell) => {
                let is_in_range = context.is_in_range(SECTION.chunk_of(cell));
                return self.tell_neighbor(layers[layer].layer_mut(), cell, is_in_range);
            }
            LayerTask::RunTimers => {
                let due = state.timers().next_due(layers[layer].layer_mut(), *tick)?;
                self.do_next([own(task)]);
                return self.call(layers[layer].layer(), due? + position, CallKind::Scheduled);
            }
            LayerTask::DrawRandom(first) => {
                let (cells, next) = state.draw_random(context, first, self.random_ticks);
                let rest = next.map(|next| LayerTask::DrawRandom(Some(next)));
                self.do_next(cells.into_iter().map(LayerTask::CallRandom).chain(rest).map(own));
            }
            LayerTask::CallRandom(cell) => {
                return self.call(layers[layer].layer(), cell, CallKind::Random);
            }
            LayerTask::BeginFalls => {
                state.begin_falls();
                self.do_next([own(LayerTask::Fall)]);
            }
            LayerTask::Fall => {
                let writes = state.drop_next(context)?;
                self.write(layers, indices, writes, task);
            }
            LayerTask::PlanFluid(fluid) => {
                let next = if state.plan_next(context, fluid) {
                    task
                } else {
                    LayerTask::MoveFluid(fluid)
                };
                self.do_next([own(next)]);
            }
            LayerTask::MoveFluid(fluid) => {
                let writes = state.flow_next(context, fluid)?;
                self.write(layers, indices, writes, task);
            }
        }
        None
    }

    /// Makes what `task` has worked out, and has it go on.
    fn write(
        &mut self,
        layers: &mut [impl TickedLayer],
        [layer, state]: [usize; 2],
        writes: Writes,
        task: LayerTask,
    ) {
        let layer = layers[layer].layer_mut();
        self.read_log(state, layer, false);
        writes.apply(layer);
        self.read_log(state, layer, matches!(task, LayerTask::Fall));
        self.do_next([Task::Of(layer.key(), task)]);
    }

    /// What a source made lies still, so only the edits can have left anything to move.
    fn enter(&mut self, layers: &mut [impl TickedLayer], layer: usize, section: IVec3) {
        let (key, cells) = (layers[layer].layer().key(), SECTION.cells_of(section));
        let mut surveys =
            visible(layers).map(|layer| self.rules.survey(layer.layer(), surroundings(cells)));
        let can_move = surveys.any(|survey| survey.has_falling || !survey.fluids.is_empty());
        drop(surveys);
        match if can_move { layers[layer].edits_near(cells) } else { Some(Vec::new()) } {
            Some(edits) => {
                let wakes = edits.into_iter().map(|cells| Task::Wake(cells, None));
                self.do_next(wakes.chain([Task::Of(key, LayerTask::FindTicks(cells))]));
            }
            None => self.unentered.push(Task::Of(key, LayerTask::Enter(section))),
        }
    }

    /// Tells a cell of one side. Out of range, the cell keeps its sides for later.
    fn tell_neighbor(
        &mut self,
        layer: &mut Layer,
        cell: IVec3,
        is_in_range: bool,
    ) -> Option<BlockCall> {
        let (sides, at) =
            (self.neighbors.remove(layer.key(), cell)?, cell - layer.placement().position);
        if !is_in_range {
            layer.update_ticks(at, |ticks| ticks.neighbors |= sides);
            return None;
        }
        layer.update_ticks(at, |ticks| *ticks = PendingTicks { neighbors: 0, ..*ticks });
        if !sides.is_power_of_two() {
            self.neighbors.add(layer.key(), cell, sides & (sides - 1));
            self.do_next([Task::Of(layer.key(), LayerTask::TellNeighbor(cell))]);
        }
        self.call(
            layer,
            cell,
            CallKind::Neighbor(cell + Face::ALL[sides.trailing_zeros() as usize].normal()),
        )
    }

    /// None if the cell's block does not take it, as after an earlier call has changed the cell.
    fn call(&self, layer: &Layer, cell: IVec3, kind: CallKind) -> Option<BlockCall> {
        let takes: fn(Callbacks) -> bool = match kind {
            CallKind::Random => |takes| takes.random,
            CallKind::Scheduled => |takes| takes.scheduled,
            CallKind::Neighbor(_) => |takes| takes.neighbor,
        };
        Some(BlockCall { script: self.rules.script(layer.get(cell).ok()?, takes)?, cell, kind })
    }
}

fn with_key<L: TickedLayer>(layers: &mut [L], key: LayerKey) -> Option<&mut L> {
    layers.iter_mut().find(|layer| layer.layer().key() == key)
}

/// A box around a layer's voxels, in world cells.
fn reach(layer: &Layer) -> Option<CellBox> {
    Some(layer.grid().reach()?.translated(layer.placement().position))
}
