//! Streaming a world's endless layers in each frame, and waiting for areas.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;
use voxel_arena_core::meshing::Section;
use voxel_arena_core::streaming::{Event, Interest, Streamer};
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::Layer;

use super::VoxelWorld;
use super::output::Output;
use crate::convert::{ToEngine, cell_box};
use crate::layer::SharedLayer;
use crate::observer::VoxelObserver;
use crate::report::{self, Report};

/// How far the editor previews around its camera, in cells.
const PREVIEW_DISTANCE: i32 = 160;

/// Owns the signal of one call of `wait_area`.
#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct VoxelArenaAreaWait {
    base: Base<RefCounted>,
}

#[godot_api]
impl VoxelArenaAreaWait {
    #[signal]
    fn ready();
}

struct Wait {
    /// None after an error, which must not leave the caller waiting for ever.
    area: Option<(CellBox, Interest)>,
    /// Once the box is loaded: the commit of the last edit in it. Later ones are not waited for, or
    /// steady editing would never let it end.
    last_edit: Option<u32>,
    owner: Gd<VoxelArenaAreaWait>,
}

/// A signal to emit with nothing bound or locked.
pub struct Emission(Gd<Object>, &'static str, Vec<Variant>);

impl Emission {
    pub fn make(mut self) {
        self.0.emit_signal(self.1, &self.2);
    }
}

#[derive(Default)]
pub struct Areas {
    streamer: Streamer,
    observed: Vec<Interest>,
    waits: Vec<Wait>,
    /// Of the waits that are over. They stay until an observer moves or another wait begins.
    lingering: Vec<Interest>,
    /// Each area signal's name, layer and box.
    signals: VecDeque<(&'static str, u64, CellBox)>,
    /// Each commit whose edits may not show yet, and the box around those.
    edited: Vec<(u32, CellBox)>,
}

impl Areas {
    pub fn is_endless(&self) -> bool {
        self.streamer.is_endless()
    }

    /// Whether a script awaits a signal.
    pub fn is_awaited(&self) -> bool {
        !self.waits.is_empty() || !self.signals.is_empty()
    }
}

fn edited_box(layer: &Layer) -> Option<CellBox> {
    let local = CellBox::around(layer.journal().chunks.values().map(|change| change.bounds))?;
    Some(local.translated(layer.placement().position))
}

impl VoxelWorld {
    /// To be called before each commit.
    pub(super) fn follow_layers(&mut self) {
        self.shared.layers().iter().for_each(|layer| layer.refresh_source());
        let Some(output) = &mut self.output else { return };
        let Areas { streamer, edited, .. } = &mut self.areas;
        self.shared.edit_layers(|layers| {
            streamer.follow(layers, output.pipeline.view_mut());
            if streamer.is_endless() {
                let boxes = layers.iter().filter_map(|layer| edited_box(layer));
                let commit = output.pipeline.next_commit();
                let earlier = edited.pop_if(|last| last.0 == commit).map(|last| last.1);
                edited.extend(CellBox::around(boxes.chain(earlier)).map(|cells| (commit, cells)));
            }
        });
    }

    /// All of them, or those of one peer.
    pub fn observers(&self, peer: Option<i32>) -> Vec<Interest> {
        let node = self.base();
        let Some(space) = node.is_inside_tree().then(|| node.get_world_3d()).flatten() else {
            return Vec::new();
        };
        let to_local = self.to_global().affine_inverse();
        let cell = |point| self.to_cells(to_local * point).floor().as_ivec3();
        let observers = VoxelObserver::all_in(&space, peer).into_iter().map(|observer| {
            let VoxelObserver { view_distance, collision_distance, .. } = *observer.bind();
            let (view_distance, collision_distance) =
                (view_distance as i32, collision_distance as i32);
            Interest::around(
                cell(observer.get_global_position()),
                view_distance,
                collision_distance,
            )
        });
        let preview =
            editor_camera().map(|point| Interest::around(cell(point), PREVIEW_DISTANCE, 0));
        observers.chain(preview).collect()
    }

    /// Loads, unloads and saves until `deadline`, but does at least one step. Says whether there
    /// may be anything to commit.
    pub(super) fn stream(&mut self, deadline: Instant) -> bool {
        if !self.areas.is_endless() && self.areas.streamer.events.is_empty() {
            return false;
        }
        // A layer may have been renamed.
        self.shared.layers().iter().for_each(|layer| self.shared.bind(layer));
        let (observed, areas) = (self.observers(None), &mut self.areas);
        if areas.observed != observed {
            (areas.observed, areas.lingering) = (observed, Vec::new());
        }
        let awaited = areas.waits.iter().filter_map(|wait| Some(wait.area?.1));
        let interests =
            Vec::from_iter(awaited.chain([&areas.lingering[..], &areas.observed].concat()));
        let Some(view) = self.output.as_mut().map(|output| output.pipeline.view_mut()) else {
            return false;
        };
        self.shared.edit_layers(|layers| {
            areas.streamer.set_interests(layers, &interests);
            // Signals that lag behind would tell of areas that are gone again.
            while areas.signals.is_empty()
                && areas.streamer.step(layers, view)
                && Instant::now() < deadline
            {}
        });
        let has_unloaded = self.route_events();
        self.save_in_background(has_unloaded, deadline);
        true
    }

    /// Says whether any area was unloaded.
    fn route_events(&mut self) -> bool {
        let [hears_loads, hears_unloads] =
            ["area_loaded", "area_unloaded"].map(|signal| self.base().has_connections(signal));
        let mut has_unloaded = false;
        for event in self.areas.streamer.events.drain(..) {
            has_unloaded |= matches!(event, Event::Unloaded(..));
            match event {
                Event::Loaded(layer, cells) if hears_loads => {
                    self.areas.signals.push_back(("area_loaded", layer, cells));
                }
                Event::Unloaded(layer, cells) if hears_unloads => {
                    self.areas.signals.push_back(("area_unloaded", layer, cells));
                }
                Event::Collision(section) if self.collider.is_some() => {
                    self.shared
                        .read_layers(|all| self.collider_keys.note_cells(all, section.cells()));
                }
                _ => {}
            }
        }
        has_unloaded
    }

    pub(super) fn next_area_signal(&mut self) -> Option<Emission> {
        while let Some((signal, layer, cells)) = self.areas.signals.pop_front() {
            if let Some(layer) = SharedLayer::node_tagged(layer) {
                let arguments = vslice![layer, cells.min.engine(), cells.max.engine()].to_vec();
                return Some(Emission(self.to_gd().upcast(), signal, arguments));
            }
        }
        None
    }

    /// The signals of the waits that are over.
    pub(super) fn end_waits(&mut self) -> Vec<Emission> {
        if !self.areas.edited.is_empty() && self.has_settled() {
            self.areas.edited.clear();
        } else if let Some(output) = &self.output {
            self.areas.edited.retain(|&(commit, _)| !output.has_shown(commit));
        }
        let mut waits = std::mem::take(&mut self.areas.waits);
        let is_over = |wait: &mut Wait| self.areas.signals.is_empty() && self.is_over(wait);
        let over = Vec::from_iter(waits.extract_if(.., is_over));
        self.areas.waits = waits;
        self.areas.lingering.extend(over.iter().filter_map(|wait| Some(wait.area?.1)));
        over.into_iter().map(|wait| Emission(wait.owner.upcast(), "ready", Vec::new())).collect()
    }

    fn is_over(&self, wait: &mut Wait) -> bool {
        let Some((cells, _)) = wait.area else { return true };
        if wait.last_edit.is_none() && self.is_collidable(cells) {
            wait.last_edit = self.last_edit_in(cells);
        }
        let is_shown = |commit| self.areas.edited.iter().all(|edit| edit.0 != commit);
        self.is_ready(cells) || wait.last_edit.is_some_and(is_shown) && self.is_collidable(cells)
    }

    fn is_ready(&self, cells: CellBox) -> bool {
        if self.shared.read_layers(|layers| layers.iter().all(|layer| layer.endless().is_none())) {
            return self.has_settled();
        }
        let is_elsewhere = !self.areas.edited.is_empty() && self.last_edit_in(cells).is_none();
        self.is_collidable(cells) && (is_elsewhere || self.has_settled())
    }

    /// Whether the endless layers collide there, with or without their latest edits.
    fn is_collidable(&self, cells: CellBox) -> bool {
        let Some(output) = self.output.as_ref().filter(|output| !output.is_stale) else {
            return false;
        };
        self.collider_keys.pending() == 0
            && !output.holds(cells)
            && Section::touching(cells).all(|at| output.pipeline.view().is_collidable(at))
    }

    fn last_edit_in(&self, cells: CellBox) -> Option<u32> {
        let is_near = |edit: &&(u32, CellBox)| edit.1.grown(1).intersection(cells).is_some();
        self.areas.edited.iter().rfind(is_near).map(|edit| edit.0)
    }

    /// Whether all that is wanted is loaded and shown, and all else is unloaded.
    pub(super) fn is_view_complete(&self) -> bool {
        self.areas.streamer.is_done() && self.output.as_ref().is_none_or(Output::shows_whole_view)
    }
}

fn editor_camera() -> Option<Vector3> {
    let editor = Engine::singleton().is_editor_hint().then(EditorInterface::singleton)?;
    Some(editor.get_editor_viewport_3d()?.get_camera_3d()?.get_global_position())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns `true` if a box of cells is loaded and collidable, with its edits so far. In an
    /// endless world that holds only within the [member VoxelObserver.collision_distance] of an
    /// observer, or after [method wait_area]. In any other it is [method is_idle].
    #[func]
    fn is_area_ready(&mut self, from: Vector3i, to: Vector3i) -> bool {
        const MEMBER: &str = "VoxelWorld.is_area_ready";
        let cells = self.shared.may_call(MEMBER).then(|| cell_box(from, to).or_report(MEMBER));
        cells.flatten().is_some_and(|cells| {
            self.follow_layers();
            self.is_ready(cells)
        })
    }

    /// Returns a signal that is emitted once [method is_area_ready] holds for the box, in a later
    /// frame: `await world.wait_area(from, to)`. Await it before a body is let go, at the start
    /// and after a teleport.
    ///
    /// The box is loaded first, even with no observer near, and then stays until an observer moves
    /// or this is called again.
    #[func]
    fn wait_area(&mut self, from: Vector3i, to: Vector3i) -> Signal {
        const MEMBER: &str = "VoxelWorld.wait_area";
        let owner = VoxelArenaAreaWait::new_gd();
        let signal = Signal::from_object_signal(&owner, "ready");
        if report::may_call(MEMBER, true) {
            let area = cell_box(from, to).and_then(|cells| Ok((cells, Interest::of_box(cells)?)));
            self.areas.lingering.clear();
            self.areas.waits.push(Wait { area: area.or_report(MEMBER), last_edit: None, owner });
            self.shared.is_awaited.store(true, Relaxed);
            self.shared.wake();
        }
        signal
    }
}
