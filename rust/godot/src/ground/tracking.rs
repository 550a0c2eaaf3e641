//! The rigid bodies and characters in the tree.

use std::cell::{OnceCell, RefCell};

use godot::classes::object::ConnectFlags;
use godot::classes::{CharacterBody3D, Engine, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::body::{Body, BodyState};
use crate::watch;

thread_local! {
    /// Some may have left the tree.
    static BODIES: RefCell<FxHashMap<InstanceId, BodyState>> = RefCell::default();
    static ADDED: RefCell<Vec<InstanceId>> = RefCell::default();
    static STARTED: OnceCell<()> = const { OnceCell::new() };
}

/// Past this many, the freed ones are forgotten: no world may ask for a long time.
const MAX_ADDED: usize = 4096;

fn note(node: &Gd<Node>) {
    if node.clone().try_cast::<RigidBody3D>().is_ok()
        || node.clone().try_cast::<CharacterBody3D>().is_ok()
    {
        ADDED.with_borrow_mut(|added| {
            if added.len() >= MAX_ADDED && added.len() == added.capacity() {
                added.sort_unstable();
                added.dedup();
                added.retain(|id| id.lookup_validity());
                added.reserve(added.len());
            }
            added.push(node.instance_id());
        });
    }
}

fn start() -> Option<()> {
    let mut tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let found = tree.get_root()?.find_children_ex("*").type_("PhysicsBody3D").owned(false).done();
    found.iter_shared().for_each(|node| note(&node));
    let on_added = Callable::from_fn("VoxelArena.node_added", |nodes| note(&nodes[0].to()));
    watch::connect(&mut tree, "node_added", &on_added, ConnectFlags::default());
    Some(())
}

/// Gives `work` those that are in the tree. Only the main thread may call it.
pub fn with_bodies<T>(work: impl FnOnce(&mut [Body<'_>]) -> T) -> T {
    STARTED.with(|started| *started.get_or_init(|| _ = start()));
    let mut states = BODIES.take();
    ADDED.take().into_iter().for_each(|id| _ = states.entry(id).or_default());
    let (mut bodies, mut gone) = (Vec::new(), Vec::new());
    for (&id, state) in &mut states {
        match Gd::<PhysicsBody3D>::try_from_instance_id(id)
            .map(|node| (node.is_inside_tree(), node))
        {
            Ok((true, node)) => bodies.push(Body::new(node, state)),
            outside => {
                outside.into_iter().for_each(|(_, node)| state.release(&node));
                gone.push(id);
            }
        }
    }
    let result = work(&mut bodies);
    drop(bodies);
    gone.iter().for_each(|id| _ = states.remove(id));
    BODIES.set(states);
    result
}
