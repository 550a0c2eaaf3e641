//! Showing a world's deliveries, in steps that each fit in a frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::far::{FarUpdate, FarView};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::pipeline::SectionResult;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::BodyCells;

use super::PropKey;
use super::bodies::Bodies;
use super::instances::Style;
use super::pending_delivery::PendingDelivery;
use super::prop_role::PropRole;
use super::sections::Sections;
use super::shape_queue::{ShapeQueue, ShapeStep};
use super::shown_light::ShownLight;
use crate::blocks::CompiledBlocks;
use crate::convert::ToEngine;
use crate::handle::WorldHandle;
use crate::light_uniforms::LightUniforms;
use crate::report;

/// A large load begins at `BULK_BEGINS` pending sections, and ends below `BULK_ENDS`.
const BULK_BEGINS: usize = 128;
const BULK_ENDS: usize = 8;
/// More than one, so that the workers get ahead.
const PREVIEWS_PER_STEP: usize = 2;
/// About what a full region takes to join its temporary bodies.
const JOIN_TIME: Duration = Duration::from_millis(3);
/// A change to a body that takes less is left to the margin that any step has.
const CROWDED_BODY_TIME: Duration = Duration::from_millis(1);
/// What a large far tile takes. Measuring it as a step would leave the near view less of each frame.
const FAR_STEP_TIME: Duration = Duration::from_micros(400);
/// What the far view gets of a frame while near scenery waits.
const FAR_SHARE: Duration = Duration::from_micros(700);
const EVERYWHERE: CellBox = CellBox { min: IVec3::MIN, max: IVec3::MAX };

/// In the order in which they are preferred.
enum Step<'a> {
    Material,
    ApplyChanges,
    Far,
    JoinMesh,
    SplitMesh,
    JoinBodies,
    Prop,
    Shape(ShapeStep<'a>),
    /// With its result's place in the delivery, and how long it will take.
    LargeMesh(usize, Duration),
    Show,
}

pub struct Presenter {
    world: Arc<WorldHandle>,
    sections: Sections,
    prop: PropRole,
    shapes: ShapeQueue,
    /// Set while the world has lighting.
    light: Option<ShownLight>,
    /// Until the materials of the present settings are made: what the last one took.
    material_time: Option<Duration>,
    delivery: Option<PendingDelivery>,
    /// What the far view has taken of this frame.
    far_time: Duration,
    /// The edition of the far view that is shown.
    far_edition: Option<u64>,
    /// Where the far view has changed in this frame. None if no instance has come or gone.
    far_changes: Option<Vec<CellBox>>,
}

impl Presenter {
    pub fn new(world: Arc<WorldHandle>, owner: InstanceId) -> Self {
        let (prop, shapes, delivery, far_time, far_edition, far_changes) = Default::default();
        let sections = Sections::new(owner);
        Self {
            world,
            sections,
            prop,
            shapes,
            light: None,
            material_time: Some(Duration::ZERO),
            delivery,
            far_time,
            far_edition,
            far_changes,
        }
    }

    pub fn sections(&self) -> &Sections {
        &self.sections
    }

    pub fn sections_mut(&mut self) -> &mut Sections {
        &mut self.sections
    }

    /// To be called when the world gets new mesh settings.
    pub fn set_settings(
        &mut self,
        blocks: Arc<CompiledBlocks>,
        light: Option<Arc<LightUniforms>>,
        settings: &MeshSettings,
    ) {
        self.light = light.map(|uniforms| ShownLight::new(self.world.clone(), uniforms));
        self.material_time = Some(Duration::ZERO);
        let cell_size = settings.cell_size.engine();
        self.sections.set_settings(Style { blocks, cell_size, arrays: settings.arrays });
        self.delivery.iter_mut().for_each(PendingDelivery::drop_outdated);
        self.shapes.restart(cell_size);
        self.prop.restart();
    }

    /// Shares meshes with the other worlds that have this key. It must come before each commit.
    pub fn share(&mut self, key: Option<(PropKey, &Arc<BlockTable>)>) {
        self.sections.apply_changes();
        self.prop.choose(key, &self.world, &self.sections);
        if self.prop.is_borrower() {
            self.delivery = None;
            self.shapes.clear();
        }
    }

    /// Has the world mesh for itself, if it would otherwise wait for another.
    pub fn stop_waiting(&mut self) {
        self.prop.stop_waiting(&self.world, &self.sections);
    }

    /// See [`World::update_ground`](voxel_arena_core::world::World::update_ground).
    pub fn update_ground(&mut self, bodies: &[BodyCells], is_presented: bool) -> Vec<bool> {
        let has_ground = self.world.lock().update_ground(bodies, &mut self.sections, is_presented);
        self.sections.bodies.apply_changes();
        has_ground
    }

    /// Whether the meshes and colliders of every edit so far are on the servers.
    pub fn shows_all_meshes(&self) -> bool {
        !self.has_meshes_to_show() && self.world.lock().is_meshed()
    }

    fn has_meshes_to_show(&self) -> bool {
        self.prop.is_behind() || self.sections.bodies.has_temporary() || self.sections.has_changes()
    }

    /// Whether it has finished with the deliveries so far.
    pub fn is_done(&self) -> bool {
        !self.has_meshes_to_show()
            && !self.prop.must_publish()
            && self.sections.scenes.pending() == 0
    }

    /// Whether the next delivery is a small edit.
    pub fn has_edit(&mut self) -> bool {
        self.take_delivery().is_some() && self.delivery.as_ref().is_some_and(|next| next.is_edit())
    }

    /// How long the next step will take, if it is one for the physics engine, a large mesh or the
    /// far view.
    pub fn next_build_time(&mut self) -> Option<Duration> {
        let pending = self.take_delivery()?;
        match self.next_step(self.delivery.as_ref(), pending) {
            Step::Material => self.material_time,
            // The end of the frame would take that time otherwise.
            Step::ApplyChanges => Some(Duration::ZERO),
            Step::Far => Some(FAR_STEP_TIME),
            Step::JoinBodies => Some(JOIN_TIME),
            Step::Shape(step) => self.shapes.estimate(step),
            Step::LargeMesh(_, time) => Some(time),
            Step::Show => {
                let results = self.delivery.iter().flat_map(PendingDelivery::results);
                let new = results.map(|result| (result.section, &result.mesh.collider));
                Some(self.sections.bodies.time_to_add(new)).filter(|&time| time > CROWDED_BODY_TIME)
            }
            Step::JoinMesh | Step::SplitMesh | Step::Prop => None,
        }
    }

    /// Builds at most one part of a collider, or shows the results that belong together once all of
    /// theirs are built. Says whether there was anything to do.
    pub fn step(&mut self) -> bool {
        // Meshes wait for the light's texture too, or they would be drawn unlit.
        if self.light.as_ref().is_some_and(|light| !light.try_make_room()) {
            return false;
        }
        // Light is no step of its own, or a flickering lamp could use up all steps.
        let has_worked = self.light.as_ref().is_some_and(ShownLight::show_next) | self.try_step();
        if has_worked {
            self.far_changes.get_or_insert_default();
        }
        has_worked
    }

    /// To be called after a frame's last step. It takes [`Sections::time_to_apply`].
    pub fn finish_frame(&mut self) {
        self.sections.apply_changes();
        self.light.iter().for_each(ShownLight::finish_frame);
        self.follow_far_edition();
        self.far_time = Duration::ZERO;
        let world = self.world.lock();
        if let Some((regions, far)) = self.far_changes.take().zip(world.far()) {
            self.sections.instances.follow_far(&regions, |cube| far.replaces(cube));
        }
    }

    /// Waits for the light's texture to grow, and says whether it had to.
    pub fn wait_for_light(&self) -> bool {
        self.light.as_ref().is_some_and(ShownLight::wait_for_room)
    }

    /// Starts over if the far view has been turned on or off.
    fn follow_far_edition(&mut self) {
        let edition = self.world.lock().far().map(FarView::edition);
        if std::mem::replace(&mut self.far_edition, edition) != edition {
            self.sections.far.clear();
            self.sections.instances.follow_far(&[EVERYWHERE], |_| false);
            self.far_changes = Some(vec![EVERYWHERE]);
        }
    }

    /// It never is while an edit or streamed ground waits.
    fn is_turn_of_far(&self) -> bool {
        let is_ground = |r: &SectionResult| r.is_streamed && !r.mesh.collider.triangles.is_empty();
        let can_wait =
            |near: &PendingDelivery| !near.is_edit() && !near.results().iter().any(is_ground);
        self.world.lock().far().filter(|far| far.has_update()).is_some_and(|far| {
            let has_share = self.far_time < FAR_SHARE && !far.gives_way();
            self.delivery.as_ref().is_none_or(|near| has_share && can_wait(near))
        })
    }

    /// Makes one mesh, near or far, or swaps tiles once all of theirs are made.
    fn step_far(&mut self) {
        self.follow_far_edition();
        let holes = self.world.lock().far().map(FarView::next_holes).unwrap_or_default();
        if holes.into_iter().any(|cube| self.sections.instances.join(cube)) {
            return;
        }
        let update = self.world.lock().far_mut().and_then(FarView::next_update);
        match update {
            Some(FarUpdate::Mesh(mesh)) => self.sections.prepare_far(mesh),
            Some(FarUpdate::Swap { region, removed }) => {
                self.far_changes.get_or_insert_default().push(region);
                self.sections.far.swap(&removed);
            }
            None => {}
        }
    }

    /// `pending` sections wait behind its `delivery`.
    fn next_step<'a>(&self, delivery: Option<&'a PendingDelivery>, pending: usize) -> Step<'a> {
        let (Sections { instances, bodies, .. }, is_idle) = (&self.sections, delivery.is_none());
        if !is_idle && self.material_time.is_some() {
            Step::Material
        } else if is_idle && self.sections.has_changes() || bodies.has_many_changes() {
            Step::ApplyChanges
        } else if self.is_turn_of_far() {
            Step::Far
        } else if !delivery.is_some_and(PendingDelivery::is_edit) && instances.is_join_due(is_idle)
        {
            Step::JoinMesh
        } else if is_idle && instances.has_mesh_to_split() {
            Step::SplitMesh
        } else if pending < BULK_ENDS && bodies.has_temporary() {
            Step::JoinBodies
        } else {
            delivery.map_or(Step::Prop, |delivery| self.next_step_of(delivery))
        }
    }

    fn next_step_of<'a>(&self, delivery: &'a PendingDelivery) -> Step<'a> {
        let needed =
            delivery.results().iter().flat_map(|&SectionResult { section, ref mesh, .. }| {
                let parts = self.sections.bodies.missing_parts(section, &mesh.collider);
                parts.map(move |part| (section, part))
            });
        match self.shapes.next_step(needed, delivery.is_edit()) {
            Some(step) => Step::Shape(step),
            None => match self.sections.next_large(delivery.results()) {
                Some((place, time)) => Step::LargeMesh(place, time),
                None => Step::Show,
            },
        }
    }

    fn try_step(&mut self) -> bool {
        let Some(pending) = self.take_delivery() else { return false };
        let step = self.next_step(self.delivery.as_ref(), pending);
        // Previews are not steps of their own, or steady edits could use up all steps.
        if matches!(step, Step::Shape(_) | Step::LargeMesh(..) | Step::Show)
            && !self.delivery.as_ref().is_some_and(PendingDelivery::is_edit)
        {
            preview(&self.world, &self.sections.bodies, &mut self.shapes);
        }
        match step {
            Step::Material => {
                let (has_far_view, started) = (self.world.lock().far().is_some(), Instant::now());
                let is_last = self.sections.make_next_material(has_far_view);
                self.material_time = (!is_last).then(|| started.elapsed());
            }
            Step::ApplyChanges => self.sections.apply_changes(),
            Step::Far => {
                let started = Instant::now();
                self.step_far();
                self.far_time += started.elapsed();
            }
            Step::JoinMesh => self.sections.instances.join_streamed(),
            Step::SplitMesh => self.sections.instances.split_next(),
            Step::JoinBodies => self.sections.bodies.join_temporary(),
            Step::Prop => {
                return self.prop.step(&mut self.sections, || self.world.lock().is_meshed());
            }
            Step::Shape(step) => self.shapes.work(step),
            Step::LargeMesh(place, _) => {
                if let Some(delivery) = &mut self.delivery {
                    delivery.draw_ahead(place, |result| self.sections.prepare_large(result));
                }
            }
            Step::Show => self.show_delivery(pending),
        }
        true
    }

    fn show_delivery(&mut self, pending: usize) {
        let Some(delivery) = self.delivery.take() else { return };
        self.light.iter().for_each(|light| light.show_for(&delivery));
        let is_bulk = pending >= BULK_BEGINS || self.sections.bodies.has_temporary();
        for result in delivery.into_results() {
            let built = self.shapes.take(result.1.section);
            self.sections.show_result(result, &built, is_bulk);
        }
        self.world.lock().meshes_mut().confirm_shown();
    }

    /// Takes a delivery unless it has one, and gives how many edited sections wait behind that.
    /// None while the world's settings are outdated, since the results may be too.
    fn take_delivery(&mut self) -> Option<usize> {
        let mut world = self.world.lock();
        let meshes = world.meshes_mut();
        meshes.settings()?;
        if self.delivery.is_none() {
            self.delivery = meshes.next_delivery().map(PendingDelivery::new);
        }
        let (pending, panics) =
            (meshes.pipeline().map_or(0, |p| p.pending()), meshes.take_panics());
        drop(world);
        for message in panics {
            let cause =
                format_args!("a meshing job failed, which is a bug in Voxel Arena: {message}");
            report::error("VoxelWorld", cause);
        }
        Some(pending)
    }
}

/// Has the workers build the shapes of results that will be delivered soon.
fn preview(world: &WorldHandle, bodies: &Bodies, shapes: &mut ShapeQueue) {
    for _ in 0..PREVIEWS_PER_STEP {
        if shapes.has_room()
            && let Some(SectionResult { section, mesh, .. }) = world.lock().meshes_mut().preview()
        {
            shapes.begin_ahead(*section, bodies.missing_parts(*section, &mesh.collider));
        }
    }
}
