//! The instances of blocks' scenes, which follow the sections' results.
//!
//! [`CellScenes`] only tracks them. Making or freeing an instance runs scripts, so it hands
//! that out as a [`SceneJob`], to be done with the world unbound.

mod job;

use std::collections::{BTreeMap, VecDeque};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{SceneCell, Section};
use voxel_arena_core::voxel::BlockId;
use voxel_arena_core::world::QueueProgress;

use crate::blocks::CompiledBlocks;
use crate::convert::{self, ToCore, ToEngine};
pub use job::{Freeing, SceneJob, free_copied_instances, set_cut};

/// One `fill_box` could otherwise ask for more nodes than memory holds.
pub const MAX_INSTANCES: usize = 1 << 16;

/// A voxel with a scene.
struct Slot {
    at: SceneCell,
    scene: Gd<PackedScene>,
    /// The voxel's centre and orientation in the world's own space.
    place: Transform3D,
    /// None until it is made, or if that failed. It stays when the game frees the node, which so
    /// does not come back before its voxel has gone.
    instance: Option<InstanceId>,
    /// Its place among all slots and jobs, while it waits for its instance.
    number: u64,
}

#[derive(Default)]
struct SectionScenes {
    slots: Vec<Slot>,
    /// The slots that wait for their instance, the oldest last.
    pending_slots: Vec<usize>,
}

impl SectionScenes {
    fn next_number(&self) -> Option<u64> {
        Some(self.slots[*self.pending_slots.last()?].number)
    }
}

#[derive(Default)]
pub struct CellScenes {
    sections: FxHashMap<Section, SectionScenes>,
    slot_count: usize,
    /// Those with slots that wait, by the number of the oldest.
    waiting: BTreeMap<u64, Section>,
    /// Freeing and moving, which go before making. Each has its number.
    jobs: VecDeque<(u64, SceneJob)>,
    last_number: u64,
    /// Set while a job runs: how often the world's children have changed since it began.
    running: Option<u32>,
    /// The blocks whose scene could not be instanced, so that it is said only once.
    refused: FxHashSet<(BlockId, InstanceId)>,
    has_overflowed: bool,
    /// Instances above it are hidden rather than freed, so that they keep their state and their bodies.
    slice_height: Option<i32>,
}

fn place_of(SceneCell { cell, voxel }: SceneCell, cell_size: Vector3) -> Transform3D {
    let centre = (cell.as_dvec3() + 0.5) * cell_size.core().as_dvec3();
    Transform3D::new(convert::basis(voxel.transform()), centre.engine())
}

impl CellScenes {
    /// Replaces a section's voxels. One that has only been turned keeps its instance.
    pub fn set(
        &mut self,
        section: Section,
        cells: &[SceneCell],
        blocks: &CompiledBlocks,
        cell_size: Vector3,
    ) {
        if cells.is_empty() && self.sections.is_empty() {
            return;
        }
        let old = self.sections.remove(&section).unwrap_or_default();
        self.slot_count -= old.slots.len();
        let slot = |&at: &SceneCell| {
            let scene = blocks.scene(at.voxel.block())?.clone();
            Some(Slot { at, scene, place: place_of(at, cell_size), instance: None, number: 0 })
        };
        let mut slots: Vec<_> = cells.iter().filter_map(slot).collect();
        old.next_number().inspect(|number| _ = self.waiting.remove(number));
        let waited = old.pending_slots.iter().map(|&index| &old.slots[index]);
        let mut numbers = FxHashMap::from_iter(waited.map(|slot| (slot.at.cell, slot.number)));
        self.reuse_instances(old.slots, &mut slots);
        self.keep_to_limit(&mut slots);

        let is_pending = |&index: &usize| slots[index].instance.is_none();
        let mut pending_slots: Vec<_> = (0..slots.len()).filter(is_pending).collect();
        for &index in &pending_slots {
            let slot = &mut slots[index];
            slot.number = numbers.remove(&slot.at.cell).unwrap_or_else(|| self.new_number());
        }
        pending_slots.sort_unstable_by_key(|&index| !slots[index].number);
        self.slot_count += slots.len();
        let scenes = SectionScenes { slots, pending_slots };
        self.waiting.extend(scenes.next_number().map(|number| (number, section)));
        if !scenes.slots.is_empty() {
            self.sections.insert(section, scenes);
        }
    }

    /// Follows the cutaway.
    pub fn set_slice_height(&mut self, y: i32) {
        let old = self.slice_height.replace(y).unwrap_or(i32::MAX);
        if old == y {
            return;
        }
        let slots = self.sections.values().flat_map(|scenes| &scenes.slots);
        let passed = slots.filter(|slot| (slot.at.cell.y > old) != (slot.at.cell.y > y));
        for instance in Vec::from_iter(passed.filter_map(|slot| slot.instance)) {
            self.add_job(SceneJob::SetCut { instance, is_cut: y < old });
        }
    }

    fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    fn add_job(&mut self, job: SceneJob) {
        let number = self.new_number();
        self.jobs.push_back((number, job));
    }

    /// Gives the instances of `old` to the slots of the same cell and block, and frees the rest.
    fn reuse_instances(&mut self, old: Vec<Slot>, new: &mut [Slot]) {
        let key = |slot: &Slot| (slot.at.cell, slot.at.voxel.block(), slot.scene.instance_id());
        let mut spare: FxHashMap<_, Vec<(Transform3D, InstanceId)>> = FxHashMap::default();
        for slot in &old {
            spare.entry(key(slot)).or_default().extend(slot.instance.map(|id| (slot.place, id)));
        }
        // A cell may hold a block twice, and then the one that stays as it was chooses first.
        for may_move in [false, true] {
            for slot in new.iter_mut().filter(|slot| slot.instance.is_none()) {
                let Some(spare) = spare.get_mut(&key(slot)) else { continue };
                let fitting = spare.iter().position(|spare| may_move || spare.0 == slot.place);
                let Some((from, instance)) = fitting.map(|index| spare.remove(index)) else {
                    continue;
                };
                slot.instance = Some(instance);
                if from != slot.place {
                    let by = slot.place * from.affine_inverse();
                    self.add_job(SceneJob::Move { instance, by });
                }
            }
        }
        spare.into_values().flatten().for_each(|(_, old)| self.add_job(SceneJob::Free(old)));
    }

    fn keep_to_limit(&mut self, slots: &mut Vec<Slot>) {
        let mut excess = (self.slot_count + slots.len()).saturating_sub(MAX_INSTANCES);
        if excess > 0 && !std::mem::replace(&mut self.has_overflowed, true) {
            self.add_job(SceneJob::ReportOverflow);
        }
        slots.retain(|slot| {
            let is_kept = excess == 0 || slot.instance.is_some();
            excess -= usize::from(!is_kept);
            is_kept
        });
    }

    /// How many sections wait for instances, and how many other jobs there are.
    pub fn pending(&self) -> usize {
        self.waiting.len() + self.jobs.len()
    }

    pub fn progress(&self) -> QueueProgress {
        let firsts = self.waiting.keys().next().into_iter().chain(self.jobs.front().map(|j| &j.0));
        QueueProgress { added: self.last_number, oldest: firsts.copied().min() }
    }

    pub fn is_running_job(&self) -> bool {
        self.running.is_some()
    }

    /// Call [`Self::end_job`] once it has run.
    pub fn begin_job(&mut self) -> Option<SceneJob> {
        self.next_job().inspect(|_| self.running = Some(0))
    }

    /// Says whether the world's children have changed otherwise than by the job's own instance.
    pub fn end_job(&mut self) -> bool {
        self.running.take() > Some(1)
    }

    /// Counts a change to the world's children, and says whether a job is running.
    pub fn note_child_change(&mut self) -> bool {
        self.running.as_mut().map(|changes| *changes += 1).is_some()
    }

    fn next_job(&mut self) -> Option<SceneJob> {
        if let Some((_, job)) = self.jobs.pop_front() {
            return Some(job);
        }
        loop {
            let (_, section) = self.waiting.pop_first()?;
            let scenes = self.sections.get_mut(&section)?;
            let slot = &scenes.slots[scenes.pending_slots.pop()?];
            self.waiting.extend(scenes.next_number().map(|number| (number, section)));
            if !self.refused.contains(&(slot.at.voxel.block(), slot.scene.instance_id())) {
                return Some(SceneJob::Make {
                    at: slot.at,
                    scene: slot.scene.clone(),
                    place: slot.place,
                    is_cut: self.slice_height.is_some_and(|y| slot.at.cell.y > y),
                });
            }
        }
    }

    /// Notes the instance that a job has made, or its failure, and says whether it is still wanted.
    pub fn note_made(
        &mut self,
        at: SceneCell,
        scene: &Gd<PackedScene>,
        instance: Option<InstanceId>,
    ) -> bool {
        if instance.is_none() {
            self.refused.insert((at.voxel.block(), scene.instance_id()));
            return false;
        }
        let section = Section::of(at.cell);
        let Some(scenes) = self.sections.get_mut(&section) else { return false };
        let wants = |slot: &Slot| slot.at == at && slot.instance.is_none() && slot.scene == *scene;
        let Some(index) = scenes.slots.iter().position(wants) else { return false };
        scenes.slots[index].instance = instance;
        // The scene's `_init` may have flushed the world, which queues the slot again.
        if let Some(place) = scenes.pending_slots.iter().rposition(|&other| other == index) {
            scenes.pending_slots.remove(place);
            self.waiting.remove(&scenes.slots[index].number);
            self.waiting.extend(scenes.next_number().map(|number| (number, section)));
        }
        true
    }

    /// What [`Self::set`] was given for each section.
    pub fn cells(&self) -> impl Iterator<Item = (Section, Vec<SceneCell>)> {
        let cells = |scenes: &SectionScenes| scenes.slots.iter().map(|slot| slot.at).collect();
        self.sections.iter().map(move |(&section, scenes)| (section, cells(scenes)))
    }

    /// The top layer's, and of a merged cell the first shape's.
    pub fn instance_at(&self, cell: IVec3) -> Option<Gd<Node3D>> {
        let slots = self.sections.get(&Section::of(cell))?.slots.iter();
        let mut instances = slots.filter(|slot| slot.at.cell == cell).filter_map(|s| s.instance);
        instances.find_map(|id| Gd::try_from_instance_id(id).ok())
    }
}
