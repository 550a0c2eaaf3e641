//! Following the scene tree, and passing changed properties on to meshing and to the servers.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D};
use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::meshing::MeshSettings;

use super::VoxelWorld;
use crate::blocks::CompiledBlocks;
use crate::collision::{ColliderKeys, VoxelCollider};
use crate::convert::{self, ToCore};
use crate::layer::SharedLayer;
use crate::scene::{BodySettings, DrawSettings, Stage};

#[godot_api]
impl INode3D for VoxelWorld {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE => {
                self.shared.is_in_tree.store(true, Relaxed);
                self.base_mut().set_notify_transform(true);
                super::monitors::add();
                super::navigation::add_parser();
                self.begin_entering();
                self.shared.save_namesakes();
                self.shared.wake();
            }
            N::POST_ENTER_TREE => self.refuses_children = false,
            N::EXIT_TREE => {
                self.shared.is_in_tree.store(false, Relaxed);
                self.shared.save_before_leaving();
            }
            N::APPLICATION_PAUSED => self.shared.save_before_leaving(),
            N::ENTER_WORLD | N::EXIT_WORLD => {
                self.is_in_world = what == N::ENTER_WORLD;
                self.glide = None;
                self.update_scene();
            }
            N::TRANSFORM_CHANGED => {
                self.glide();
                self.update_scene();
            }
            N::VISIBILITY_CHANGED => {
                if self.collider.is_some() {
                    self.collider_keys.invalidate();
                    self.shared.wake();
                }
                self.update_scene();
            }
            N::CHILD_ORDER_CHANGED => self.follow_child_order(),
            N::PREDELETE => {
                self.refuses_children = true;
                self.shared.save_before_leaving();
                self.replace_collider(None);
                self.output = None;
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_layer = "This world has no voxels to show. Add a VoxelLayer as its child.";
        let own = self.shared.layers().is_empty().then_some(no_layer);
        let unsaved = "The database keeps only layers that have a source. Give the others an empty \
            VoxelSource, or use save_to_file.";
        let is_finite = |layer: &Arc<SharedLayer>| layer.lock().stream.is_none();
        let has_unsaved =
            !self.database_path.is_empty() && self.shared.layers().iter().any(is_finite);
        own.into_iter()
            .chain(has_unsaved.then_some(unsaved))
            .chain(self.blocks.problems.iter().map(String::as_str))
            .map(GString::from)
            .collect()
    }
}

impl Drop for VoxelWorld {
    fn drop(&mut self) {
        self.shared.unregister();
    }
}

impl VoxelWorld {
    /// The block set as it is now.
    pub(super) fn current_blocks(&mut self) -> Arc<CompiledBlocks> {
        if self.shared.are_blocks_stale.swap(false, Relaxed) {
            self.blocks =
                self.block_set.as_mut().map(|set| set.bind_mut().compiled()).unwrap_or_default();
            self.remesh();
            if Engine::singleton().is_editor_hint() {
                self.base_mut().call_deferred("update_configuration_warnings", &[]);
            }
        }
        self.blocks.clone()
    }

    pub fn block_table(&mut self) -> Arc<BlockTable> {
        self.current_blocks().table.clone()
    }

    pub fn mesh_settings(&mut self) -> MeshSettings {
        let blocks = self.current_blocks();
        MeshSettings {
            blocks: if self.is_preview { &blocks.shapes } else { &blocks.table }.clone(),
            cell_size: self.cell_size.core(),
            ambient_occlusion: self.ambient_occlusion as f32,
            collision: self.collision_enabled && self.collider.is_none(),
            ceiling: self.ceiling,
            reach: 1,
        }
    }

    /// Has everything meshed again, since what [`Self::mesh_settings`] gives has changed.
    pub(super) fn remesh(&mut self) {
        if let Some(output) = &mut self.output {
            output.is_stale = true;
        }
        self.collider_keys.invalidate();
        self.shared.wake();
    }

    pub(super) fn replace_collider(&mut self, collider: Option<Gd<VoxelCollider>>) {
        self.collider_keys = ColliderKeys::default();
        if let Some(mut old) = self.collider.clone() {
            old.bind_mut().world.take_if(|world| *world == self.shared.id);
        }
        let other =
            collider.clone().and_then(|mut new| new.bind_mut().world.replace(self.shared.id));
        if other.is_some() && !Engine::singleton().is_editor_hint() {
            godot_warn!(
                "VoxelWorld.collider: another world has this collider too, and their keys will clash. Give each its own, or turn on resource_local_to_scene."
            );
        }
        if let Some(old) =
            std::mem::replace(&mut self.collider, collider).filter(VoxelCollider::can_run)
        {
            let _allow_calls = self.base_mut();
            VoxelCollider::dispose(old);
        }
    }

    pub(super) fn to_global(&self) -> Transform3D {
        convert::to_global(&self.base())
    }

    /// Brings what is on the servers in line with the node.
    pub(super) fn update_scene(&mut self) {
        if self.output.is_none() {
            return;
        }
        let node = self.base();
        let is_shown = self.is_in_world && node.is_inside_tree() && node.is_visible_in_tree();
        let stage = Stage {
            world: is_shown.then(|| node.get_world_3d()).flatten(),
            transform: self.to_global(),
        };
        let (drawing, bodies) = (self.draw_settings(), self.body_settings());
        let transform = self.glide.as_ref().map_or(stage.transform, |glide| glide.transform);
        if let Some(output) = &mut self.output {
            output.instances.update(&Stage { transform, ..stage.clone() }, drawing);
            output.bodies.update(&stage, bodies);
        }
    }

    fn draw_settings(&self) -> DrawSettings {
        DrawSettings {
            cast_shadow: self.cast_shadow as i32,
            gi_mode: self.gi_mode as i32,
            material_override: self.material_override.clone(),
            render_layers: self.render_layers as u32,
        }
    }

    fn body_settings(&self) -> BodySettings {
        let signed = |value: f32, is_negative| if is_negative { -value } else { value };
        let material = self.physics_material.as_ref();
        BodySettings {
            layer: self.collision_layer as u32,
            mask: self.collision_mask as u32,
            friction: material.map_or(1.0, |m| signed(m.get_friction(), m.is_rough())),
            bounce: material.map_or(0.0, |m| signed(m.get_bounce(), m.is_absorbent())),
            is_kinematic: self.use_kinematic_bodies,
            region_size: self.collision_region_size as i32,
        }
    }
}
