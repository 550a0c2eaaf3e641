//! Finding nodes in the tree.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::watch;

/// Past this many, the freed ones are forgotten: nobody may ask for a long time.
const MAX_ADDED: usize = 4096;

pub fn self_and_ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

/// Collects the nodes of some classes as they enter the tree, for good. It is for the main thread.
pub struct AddedNodes(Rc<RefCell<Vec<InstanceId>>>);

impl AddedNodes {
    /// It begins with those that are there.
    pub fn new(classes: [&str; 2]) -> Self {
        let (all, names) = (Rc::<RefCell<Vec<InstanceId>>>::default(), classes.map(GString::from));
        let own = all.clone();
        let note = move |node: Gd<Node>| {
            if names.iter().any(|class| node.is_class(class)) {
                let mut added = own.borrow_mut();
                if added.len() >= MAX_ADDED && added.len() == added.capacity() {
                    added.sort_unstable();
                    added.dedup();
                    added.retain(|id| id.lookup_validity());
                    let count = added.len();
                    added.reserve(count);
                }
                added.push(node.instance_id());
            }
        };
        let tree =
            Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some((root, mut tree)) = tree.and_then(|tree| Some((tree.get_root()?, tree))) {
            for class in classes {
                root.find_children_ex("*")
                    .type_(class)
                    .owned(false)
                    .done()
                    .iter_shared()
                    .for_each(&note);
            }
            let on_added =
                Callable::from_fn("VoxelArena.node_added", move |nodes| note(nodes[0].to()));
            watch::connect(&mut tree, "node_added", &on_added, ConnectFlags::default());
        }
        Self(all)
    }

    /// Those since the last call. Some may have left again, or come twice.
    pub fn take(&self) -> Vec<InstanceId> {
        self.0.take()
    }
}
