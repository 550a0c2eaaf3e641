//! The order of a tick.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::IVec3;

use super::call::{BlockCall, CallKind};
use super::fall_limit::FallLimit;
use super::layer_state::Context;
use super::layers::{TickedLayer, surroundings, visible, with_key};
use super::neighbors::Neighbors;
use super::range::SECTION;
use super::rules::TickRules;
use super::scheduled::Timers;
use super::task::{LayerTask, Task};
use super::tracker::Tracker;
use super::writer::Writes;
use crate::layer::{Cause, Layer, LayerKey};
use crate::streaming::Interest;
use crate::voxel::{CellBox, InputError};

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
    is_active: bool,
    random_ticks: u32,
    /// What is left of the running tick.
    tasks: VecDeque<Task>,
    tracker: Tracker,
    neighbors: Neighbors,
    fall_limit: FallLimit,
    /// See [`Self::fluid_waits`].
    fluid_waits: BTreeMap<u16, u16>,
}

/// Between ticks.
impl Simulation {
    /// What the blocks do.
    pub fn rules(&self) -> &TickRules {
        &self.rules
    }

    /// Everything is looked at again under new ones.
    pub fn set_rules(&mut self, layers: &mut [impl TickedLayer], rules: Arc<TickRules>) {
        if rules != self.rules {
            self.write_pending(layers);
            (self.rules, self.tracker) = (rules, Tracker::default());
            self.tasks.clear();
            self.follow_neighbors(layers);
        }
    }

    /// To be called when a layer comes or goes.
    pub fn follow_neighbors(&mut self, layers: &mut [impl TickedLayer]) {
        self.neighbors.follow(layers, &self.rules);
    }

    /// To be called in each frame, before anything is unloaded.
    pub fn follow_frame(
        &mut self,
        layers: &mut [impl TickedLayer],
        observers: &[Interest],
        has_time: &dyn Fn() -> bool,
    ) {
        if self.tracker.has_begun() {
            self.tracker.follow_observers(layers, observers, self.tick);
        }
        // The log keeps old chunks, which must not pile up while ticks are off.
        if self.rules.has_listeners() && !self.is_running() {
            self.neighbors.take_changes(layers);
            while self.neighbors.read_entry(layers, &self.rules) && has_time() {}
        }
    }

    /// By delay, the ticks until the fluids that are moving take their next step. All fluids of one
    /// delay step together, so this is all that their cells do not say.
    pub fn fluid_waits(&self) -> &BTreeMap<u16, u16> {
        &self.fluid_waits
    }

    /// Starts afresh, once all voxels have been replaced.
    pub fn restart(&mut self, layers: &mut [impl TickedLayer], fluid_waits: BTreeMap<u16, u16>) {
        *self = Self {
            rules: self.rules.clone(),
            is_active: self.is_active,
            fluid_waits,
            ..Self::default()
        };
        self.follow_neighbors(layers);
    }

    /// Brings the cells' [`PendingTicks`](crate::voxel::PendingTicks) up to date, before they are saved.
    pub fn write_pending(&mut self, layers: &mut [impl TickedLayer]) {
        if self.tracker.has_begun() {
            self.neighbors.write_pending(layers, &self.rules);
        }
        for state in self.tracker.states() {
            with_key(layers, state.key())
                .into_iter()
                .for_each(|layer| state.timers().write(layer, self.tick, |_| true, true));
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
        let (layer, unused) = (layer.layer_mut(), &mut Timers::default());
        let is_in_range = self.tracker.is_in_range(layer, cell);
        let state = self.tracker.state(layer.key()).filter(|_| is_in_range);
        let at = cell - layer.placement().position;
        state.map_or(unused, |(state, _)| state.timers()).schedule(
            layer,
            at,
            delay.max(1),
            self.tick,
        );
        Ok(())
    }
}

/// Running.
impl Simulation {
    /// Whether more ticks are about to run, so that falling blocks will come down by themselves.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// See [`Self::is_active`].
    pub fn set_active(&mut self, is_active: bool) {
        self.is_active = is_active;
    }

    /// Whether it has run a tick on the present voxels.
    pub fn has_begun(&self) -> bool {
        self.tracker.has_begun()
    }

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
        self.tracker.follow_observers(layers, observers, self.tick);
        self.tracker.follow_layers(layers, self.tick);
        self.follow_neighbors(layers);
        self.neighbors.take_changes(layers);
        (self.tick, self.random_ticks) = (self.tick + 1, random_ticks);
        let of_each = |task| keys(layers).map(move |key| Task::Of(key, task));
        self.tasks.push_back(Task::ReadChanges);
        self.tasks.extend(self.tracker.take_retries(layers, self.tick));
        self.tasks.extend([Task::FollowFallLimit, Task::FindNeighbors]);
        self.tasks
            .extend(of_each(LayerTask::RunTimers).chain(of_each(LayerTask::DrawRandom(None))));
        self.tasks
            .extend(of_each(LayerTask::BeginFalls).flat_map(|task| [Task::ReadChanges, task]));
        self.tasks.extend([Task::ReadChanges, Task::BeginFluids]);
    }

    /// Does the next task of the running tick. All changes from here to [`Self::end_steps`] have
    /// [`Cause::Tick`], also those of the scripts that are called.
    pub fn step<L: TickedLayer>(&mut self, layers: &mut [L]) -> TickStep<L::Id> {
        let Some(task) = self.tasks.pop_front() else { return TickStep::Done };
        layers.iter_mut().for_each(|layer| layer.layer_mut().set_cause(Cause::Tick));
        self.tracker.follow_layers(layers, self.tick);
        match task {
            Task::Wake(cells, falling) => self.wake(layers, cells, falling),
            Task::ReadChanges => do_next(&mut self.tasks, self.tracker.take_tasks(layers)),
            Task::FollowFallLimit => {
                let opened =
                    self.fall_limit.update(visible(layers).any(|layer| layer.layer().is_endless()));
                opened.inspect(|&cells| self.tracker.wake_finite(layers, cells));
            }
            Task::FindNeighbors => self.find_neighbors(layers),
            Task::BeginFluids => self.begin_fluids(layers),
            Task::Of(key, task) => {
                if let Some(index) = layers.iter().position(|layer| layer.layer().key() == key)
                    && let Some((cell, kind)) = self.run(layers, index, task)
                    && let Some(call) =
                        BlockCall::new(layers[index].layer(), &self.rules, cell, kind)
                {
                    return TickStep::Call(layers[index].layer_id(), call);
                }
            }
        }
        TickStep::Worked
    }

    /// To be called after the last [`Self::step`] in a row.
    pub fn end_steps(layers: &mut [impl TickedLayer]) {
        layers.iter_mut().for_each(|layer| layer.layer_mut().set_cause(Cause::Edit));
    }

    fn wake(&mut self, layers: &mut [impl TickedLayer], cells: CellBox, falling: Option<LayerKey>) {
        for state in self.tracker.states() {
            let Some(layer) = with_key(layers, state.key()) else { continue };
            state.wake_fluids(layer, &self.rules, cells);
            if falling != Some(state.key()) {
                state.wake_blocks(layer, &self.rules, cells);
            }
        }
    }

    fn find_neighbors(&mut self, layers: &[impl TickedLayer]) {
        if self.neighbors.read_entry(layers, &self.rules) {
            return self.tasks.push_front(Task::FindNeighbors);
        }
        let tasks = |key| {
            self.neighbors
                .pending(key)
                .map(move |cell| Task::Of(key, LayerTask::TellNeighbor(cell)))
        };
        do_next(&mut self.tasks, Vec::from_iter(keys(layers).flat_map(tasks)));
    }

    fn begin_fluids(&mut self, layers: &[impl TickedLayer]) {
        let delay = |fluid| self.rules.motion(fluid).fluid_delay;
        for delay in self.tracker.states().iter().flat_map(|state| state.woken_fluids()).map(delay)
        {
            self.fluid_waits.entry(delay).or_insert(delay);
        }
        if self.fluid_waits.is_empty() {
            return;
        }
        let mut due = self.rules.fluids();
        due.retain(|&fluid| self.fluid_waits.get(&delay(fluid)) == Some(&1));
        self.fluid_waits.values_mut().for_each(|wait| *wait -= 1);
        self.fluid_waits.retain(|_, wait| *wait > 0);
        // One after another, so that no two enter the same cell.
        for key in keys(layers) {
            let steps = due.iter().map(|&fluid| Task::Of(key, LayerTask::PlanFluid(fluid)));
            self.tasks.extend(steps.flat_map(|task| [Task::ReadChanges, task]));
        }
    }

    /// Does a task of the layer at `index`. Gives a world cell whose script is to be called.
    fn run(
        &mut self,
        layers: &mut [impl TickedLayer],
        index: usize,
        task: LayerTask,
    ) -> Option<(IVec3, CallKind)> {
        let (layer, rules, tasks) = (layers[index].layer(), &*self.rules, &mut self.tasks);
        let (key, position) = (layer.key(), layer.placement().position);
        let (state, range) = self.tracker.state(key)?;
        let context = &Context {
            layers,
            layer,
            rules,
            range,
            floor: self.fall_limit.height(),
            tick: self.tick,
        };
        let own = |task| Task::Of(key, task);
        match task {
            LayerTask::FindTicks(cells) => {
                self.fall_limit.note(layer, rules, cells);
                state
                    .find_ticks(context, cells)
                    .into_iter()
                    .for_each(|(cell, sides)| self.neighbors.add(key, cell, sides));
            }
            LayerTask::Resume => do_next(
                tasks,
                state.take_resumed(context).into_iter().map(|cells| Task::Wake(cells, None)),
            ),
            LayerTask::Enter(section) if context.is_ticking(section) => {
                self.enter(layers, index, section)
            }
            LayerTask::Enter(section) => self.tracker.enter_later(key, section),
            LayerTask::TellNeighbor(cell) if context.is_in_range(SECTION.chunk_of(cell)) => {
                let (side, has_more) = self.neighbors.take_side(layers[index].layer_mut(), cell)?;
                do_next(tasks, has_more.then_some(own(task)));
                return Some((cell, CallKind::Neighbor(cell + side.normal())));
            }
            LayerTask::TellNeighbor(cell) => {
                self.neighbors.move_into_cell(layers[index].layer_mut(), cell)
            }
            LayerTask::RunTimers => {
                let due = state.timers().next_due(layers[index].layer_mut(), self.tick)?;
                tasks.push_front(own(task));
                return Some((due? + position, CallKind::Scheduled));
            }
            LayerTask::DrawRandom(first) => {
                let (cells, next) = state.draw_random(context, first, self.random_ticks);
                let rest = next.map(|next| LayerTask::DrawRandom(Some(next)));
                do_next(tasks, cells.into_iter().map(LayerTask::CallRandom).chain(rest).map(own));
            }
            LayerTask::CallRandom(cell) => return Some((cell, CallKind::Random)),
            LayerTask::BeginFalls => {
                state.begin_falls();
                tasks.push_front(own(LayerTask::Fall));
            }
            LayerTask::Fall => {
                let writes = state.drop_next(context)?;
                self.write(layers[index].layer_mut(), writes, task);
            }
            LayerTask::PlanFluid(fluid) => {
                tasks.push_front(own(if state.plan_next(context, fluid) {
                    task
                } else {
                    LayerTask::MoveFluid(fluid)
                }));
            }
            LayerTask::MoveFluid(fluid) => {
                let writes = state.flow_next(context, fluid)?;
                self.write(layers[index].layer_mut(), writes, task);
            }
        }
        None
    }

    /// Makes what `task` has worked out, and has it go on.
    fn write(&mut self, layer: &mut Layer, writes: Writes, task: LayerTask) {
        self.tracker.read_log(layer, false);
        writes.apply(layer);
        self.tracker.read_log(layer, matches!(task, LayerTask::Fall));
        self.tasks.push_front(Task::Of(layer.key(), task));
    }

    /// What a source made lies still, so only the edits can have left anything to move.
    fn enter(&mut self, layers: &mut [impl TickedLayer], index: usize, section: IVec3) {
        let (key, cells) = (layers[index].layer().key(), SECTION.cells_of(section));
        let can_move = visible(layers)
            .any(|layer| self.rules.summary(layer.layer(), surroundings(cells)).can_move());
        let Some(edits) =
            (if can_move { layers[index].edits_near(cells) } else { Some(Vec::new()) })
        else {
            return self.tracker.enter_later(key, section);
        };
        let wakes = edits.into_iter().map(|cells| Task::Wake(cells, None));
        do_next(&mut self.tasks, wakes.chain([Task::Of(key, LayerTask::FindTicks(cells))]));
    }
}

/// Of the layers that tick, from the bottom up.
fn keys(layers: &[impl TickedLayer]) -> impl Iterator<Item = LayerKey> {
    visible(layers).map(|layer| layer.layer().key())
}

/// Puts tasks ahead of all others.
fn do_next(
    queue: &mut VecDeque<Task>,
    tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>,
) {
    tasks.into_iter().rev().for_each(|task| queue.push_front(task));
}
