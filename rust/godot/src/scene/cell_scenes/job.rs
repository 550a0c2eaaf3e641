//! Making, moving and freeing one instance. Scripts run meanwhile.

use std::cell::Cell;

use godot::classes::node::InternalMode;
use godot::classes::{RigidBody3D, StaticBody3D};
use godot::prelude::*;
use voxel_arena_core::meshing::SceneCell;

use super::MAX_INSTANCES;
use crate::report;
use crate::tree::self_and_ancestors;

const MEMBER: &str = "VoxelBlock.scene";
/// The metadata in which an instance has the instance id of its `PackedScene`.
const SOURCE: &str = "_voxel_arena_scene";
/// The metadata of an instance that the cutaway has hidden.
const CUT: &str = "_voxel_arena_cut";
/// How deep worlds in blocks' scenes may go. It stops scripts that pack a new scene at each level.
const MAX_DEPTH: usize = 8;

thread_local! {
    /// How many scenes are being instantiated, and so are nobody's ancestor yet.
    static UNATTACHED: Cell<usize> = const { Cell::new(0) };
}

pub enum SceneJob {
    Make { at: SceneCell, scene: Gd<PackedScene>, place: Transform3D, is_cut: bool },
    SetCut { instance: InstanceId, is_cut: bool },
    Move { instance: InstanceId, by: Transform3D },
    Free(InstanceId),
    ReportOverflow,
}

/// When an instance may be destroyed.
#[derive(Clone, Copy, PartialEq)]
pub enum Freeing {
    AtOnce,
    /// A script has called the world, and may be the instance's own.
    Queued,
}

impl SceneJob {
    /// Runs it. `made` gets the new instance, or none on failure, before the instance is
    /// in the tree, and says whether it is wanted.
    pub fn run(
        self,
        world: InstanceId,
        freeing: Freeing,
        made: impl FnOnce(SceneCell, &Gd<PackedScene>, Option<InstanceId>) -> bool,
    ) {
        let parent = || Gd::<Node>::try_from_instance_id(world).ok();
        // One that the game has given another parent is the game's.
        let child = |id| {
            let instance = Gd::<Node3D>::try_from_instance_id(id).ok();
            instance.filter(|instance| instance.get_parent() == parent())
        };
        match self {
            Self::Make { at, scene, place, is_cut } => {
                let Some(instance) = parent().map(|world| instantiate(&scene, &world)) else {
                    return;
                };
                let is_wanted = made(at, &scene, instance.as_ref().ok().map(Gd::instance_id));
                match (instance, parent()) {
                    (Ok(mut instance), Some(world)) if is_wanted => {
                        set_cut(&mut instance, is_cut);
                        attach(instance, place, world);
                    }
                    (Ok(instance), _) => instance.free(),
                    (Err(cause), _) => report::error(
                        MEMBER,
                        format_args!("the scene of block {} {cause}", at.voxel.block().get()),
                    ),
                }
            }
            Self::SetCut { instance, is_cut } => {
                if let Some(mut instance) = child(instance) {
                    set_cut(&mut instance, is_cut);
                }
            }
            Self::Move { instance, by } => {
                if let Some(mut instance) = child(instance) {
                    let moved = by * instance.get_transform();
                    instance.set_transform(moved);
                }
            }
            Self::Free(instance) => {
                if let Some((instance, world)) = child(instance).zip(parent()) {
                    detach(instance, world, freeing);
                }
            }
            Self::ReportOverflow => report::error(
                MEMBER,
                format_args!(
                    "a world holds at most {MAX_INSTANCES} instances, so some cells get none"
                ),
            ),
        }
    }
}

fn instantiate(scene: &Gd<PackedScene>, world: &Gd<Node>) -> Result<Gd<Node3D>, &'static str> {
    let source = scene.instance_id().to_i64().to_variant();
    let ancestors = self_and_ancestors(world.clone());
    let outer: Vec<_> =
        ancestors.filter(|n| n.has_meta(SOURCE)).map(|n| n.get_meta(SOURCE)).collect();
    if outer.contains(&source) || outer.len() + UNATTACHED.get() >= MAX_DEPTH {
        return Err("contains that block itself, which gets no instance there");
    }
    UNATTACHED.set(UNATTACHED.get() + 1);
    let node = scene.can_instantiate().then(|| scene.instantiate()).flatten();
    UNATTACHED.set(UNATTACHED.get() - 1);
    let mut instance = node.ok_or("is empty or damaged")?.try_cast::<Node3D>().map_err(|node| {
        node.free();
        "must have a Node3D as its root"
    })?;
    instance.set_meta(SOURCE, &source);
    Ok(instance)
}

/// One that was hidden already stays so when the cutaway leaves it.
pub fn set_cut(instance: &mut Gd<Node3D>, is_cut: bool) {
    let is_changed =
        if is_cut { instance.get("visible").booleanize() } else { instance.has_meta(CUT) };
    if is_changed {
        instance.set_meta(CUT, &if is_cut { true.to_variant() } else { Variant::nil() });
        instance.set("visible", &(!is_cut).to_variant());
    }
}

// Both call by name, which has Godot refuse a script's `free()` of the world in the midst of it.

/// An internal child with no owner is neither saved nor duplicated.
fn attach(mut instance: Gd<Node3D>, place: Transform3D, mut world: Gd<Node>) {
    let placed = place * instance.get_transform();
    instance.set_transform(placed);
    world.call("add_child", vslice![instance, false, InternalMode::BACK]);
    if !instance.is_instance_valid() {
        return;
    }
    match instance.get_parent() {
        Some(world) => exclude_carrier(&instance, &world),
        None => instance.queue_free(),
    }
}

/// A body that carries the world, as debris does, would be pushed for ever by static bodies in it.
fn exclude_carrier(instance: &Gd<Node3D>, world: &Gd<Node>) {
    let Some(Ok(carrier)) = world.get_parent().map(Gd::try_cast::<RigidBody3D>) else { return };
    let inner = instance.find_children_ex("*").type_("StaticBody3D").owned(false).done();
    let nodes = inner.iter_shared().chain([instance.clone().upcast()]);
    for mut body in nodes.filter_map(|node| node.try_cast::<StaticBody3D>().ok()) {
        body.add_collision_exception_with(&carrier);
    }
}

fn detach(mut instance: Gd<Node3D>, mut world: Gd<Node>, freeing: Freeing) {
    world.call("remove_child", vslice![instance]);
    if !instance.is_instance_valid() {
        return;
    }
    match freeing {
        Freeing::AtOnce if instance.get_parent().is_none() => instance.free(),
        _ => instance.queue_free(),
    }
}

/// Frees the instances that came with a copy of a world: Godot 4.4 duplicates internal children.
pub fn free_copied_instances(world: &Gd<Node>) {
    let (all, own) = (world.get_children_ex().include_internal(true).done(), world.get_children());
    let copied = all.iter_shared().filter(|child| child.has_meta(SOURCE) && !own.contains(child));
    copied.for_each(Gd::free);
}
