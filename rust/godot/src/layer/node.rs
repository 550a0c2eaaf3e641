//! The node: its properties, its stored bytes and its place in a world.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use voxel_arena_core::formats;
use voxel_arena_core::voxel::limits::check_range;
use voxel_arena_core::world::{Compositing, Placement};

use super::SharedLayer;
use crate::convert::{ToCore, ToEngine};
use crate::registry::lock;
use crate::report::{self, Report};
use crate::world::SharedWorld;

/// Holds voxels, as a child of a [VoxelWorld].
///
/// All edits are made on layers. They stack in child order, the last on top. Every cell is given
/// in the world's cells, whatever the layer's [member position], and every box by two inclusive
/// corners in any order. Block 0 is air, so writing it erases.
///
/// A read sees each edit at once. Meshes and colliders follow a few frames later; see
/// [method VoxelWorld.wait_idle]. A bad argument logs one error and changes nothing.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct VoxelLayer {
    /// Moves all of the layer's voxels by whole cells.
    #[export]
    #[var(get, set)]
    position: PhantomVar<Vector3i>,
    /// If `false`, the layer is not drawn, does not collide, and is left out of reads through the
    /// world. It can still be read and edited itself.
    #[export]
    #[var(get, set)]
    visible: PhantomVar<bool>,
    /// Which of its voxels hide those of lower layers: [constant COMPOSITING_COMPOSITE] or
    /// [constant COMPOSITING_REPLACE].
    #[export(enum = (Composite, Replace))]
    #[var(get, set)]
    compositing: PhantomVar<i64>,
    /// How many cells are filled. A merged cell counts once.
    #[var(get, no_set)]
    voxel_count: PhantomVar<i64>,
    /// The voxels, as they are saved with the scene.
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,

    shared: Arc<SharedLayer>,
    /// The bytes of one revision. The editor asks often, and a scene that is saved unedited must
    /// not change.
    stored: Mutex<Option<(u64, PackedByteArray)>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for VoxelLayer {
    fn init(base: Base<Node>) -> Self {
        Self {
            position: PhantomVar::default(),
            visible: PhantomVar::default(),
            compositing: PhantomVar::default(),
            voxel_count: PhantomVar::default(),
            data: PhantomVar::default(),
            shared: SharedLayer::register(base.to_init_gd().instance_id()),
            stored: Mutex::default(),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.shared.is_in_tree.store(true, Relaxed),
            NodeNotification::EXIT_TREE => self.shared.is_in_tree.store(false, Relaxed),
            NodeNotification::PARENTED => {
                let parent = self.base().get_parent();
                if let Some(world) =
                    parent.and_then(|parent| SharedWorld::find(parent.instance_id()))
                {
                    self.take_lasting_name();
                    world.attach(&self.shared);
                }
            }
            NodeNotification::UNPARENTED => {
                let world = self.shared.lock().world.take();
                world.inspect(|world| world.detach(&self.shared));
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.shared.lock();
        let orphan =
            "A VoxelLayer is drawn only as a direct child of a VoxelWorld. Move it under one.";
        let damaged = "This layer's voxels cannot be read: they are damaged, or from a newer Voxel Arena. \
            They are saved as they are. Update the addon, or restore the scene from a backup.";
        let warnings =
            [state.world.is_none().then_some(orphan), state.unreadable.as_ref().map(|_| damaged)];
        warnings.into_iter().flatten().map(GString::from).collect()
    }
}

impl Drop for VoxelLayer {
    fn drop(&mut self) {
        self.shared.unregister();
    }
}

impl VoxelLayer {
    /// Saves and patches find a layer by name. One that Godot made up, such as `@VoxelLayer@7`,
    /// differs from run to run, and no node can be given it again.
    fn take_lasting_name(&mut self) {
        if self.base().get_name().begins_with("@") {
            self.base_mut().set_name("Layer");
        }
    }

    fn placement(&self) -> Placement {
        self.shared.lock().layer.placement()
    }

    fn place(&self, member: &str, placement: Placement) {
        if self.shared.may_call(member) {
            let mut state = self.shared.lock();
            let result = state.layer.set_placement(placement);
            state.wake_world();
            drop(state);
            result.or_report(member);
        }
    }
}

#[godot_api]
impl VoxelLayer {
    /// Only an opaque full cube hides what lower layers have in its cell.
    #[constant]
    const COMPOSITING_COMPOSITE: i32 = Compositing::Composite as i32;
    /// Any voxel hides what lower layers have in its cell.
    #[constant]
    const COMPOSITING_REPLACE: i32 = Compositing::Replace as i32;
    /// In the ids of [method set_box], leaves a cell as it is.
    #[constant]
    const KEEP: i32 = voxel_arena_core::world::KEEP;

    #[func]
    fn get_position(&self) -> Vector3i {
        self.placement().position.engine()
    }

    #[func]
    fn set_position(&mut self, position: Vector3i) {
        self.place(
            "VoxelLayer.position",
            Placement { position: position.core(), ..self.placement() },
        );
    }

    #[func(rename = is_visible)]
    fn get_visible(&self) -> bool {
        self.placement().visible
    }

    #[func]
    fn set_visible(&mut self, visible: bool) {
        self.place("VoxelLayer.visible", Placement { visible, ..self.placement() });
    }

    #[func]
    fn get_compositing(&self) -> i64 {
        self.placement().compositing as i64
    }

    #[func]
    fn set_compositing(&mut self, compositing: i64) {
        const MEMBER: &str = "VoxelLayer.compositing";
        if let Some(index) =
            check_range::<usize>("compositing", compositing, 0..=1).or_report(MEMBER)
        {
            self.place(
                MEMBER,
                Placement { compositing: Compositing::ALL[index], ..self.placement() },
            );
        }
    }

    #[func]
    fn get_voxel_count(&self) -> i64 {
        self.shared.lock().layer.grid().voxel_count().cast_signed()
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        let state = self.shared.lock();
        if let Some(unreadable) = &state.unreadable {
            return PackedByteArray::from(&unreadable[..]);
        }
        let revision = state.layer.revision();
        let mut stored = lock(&self.stored);
        stored.take_if(|stored| stored.0 != revision);
        let encode = || (revision, formats::layer::encode(state.layer.grid()).into());
        stored.get_or_insert_with(encode).1.clone()
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        const MEMBER: &str = "VoxelLayer.data";
        if !self.shared.may_call(MEMBER) {
            return;
        }
        let position = self.placement().position;
        if self.shared.is_in_tree.load(Relaxed) {
            // Deferred, since the editor asks for the warnings at once.
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        let decoded = formats::layer::decode(data.as_slice()).map_err(|cause| cause.to_string());
        let decoded = decoded.and_then(|grid| {
            let fits = grid.bounds().map(|cells| cells.translated(position).within_limits("it"));
            fits.transpose().map(|_| grid).map_err(|cause| cause.to_string())
        });
        let mut state = self.shared.lock();
        match decoded {
            Ok(grid) => {
                state.unreadable = None;
                state.layer.replace_grid(&grid);
                *lock(&self.stored) = Some((state.layer.revision(), data));
                state.wake_world();
            }
            Err(cause) => {
                // Also over voxels that the layer has: an inherited scene's own bytes come second.
                state.unreadable = Some(data.to_vec());
                drop(state);
                report::error(MEMBER, format_args!("cannot read the layer's voxels: {cause}"));
            }
        }
    }
}
