//! The rigid bodies and characters in the tree.

use std::cell::RefCell;

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::body::{Body, BodyState};
use crate::tree::AddedNodes;

thread_local! {
    /// Some may have left the tree.
    static BODIES: RefCell<FxHashMap<InstanceId, BodyState>> = RefCell::default();
    static ADDED: AddedNodes = AddedNodes::new(["RigidBody3D", "CharacterBody3D"]);
}

/// Gives `work` those that are in the tree. Only the main thread may call it.
pub fn with_bodies<T>(work: impl FnOnce(&mut [Body<'_>]) -> T) -> T {
    let mut states = BODIES.take();
    ADDED.with(AddedNodes::take).into_iter().for_each(|id| _ = states.entry(id).or_default());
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
