//! Walking the scene tree.

use godot::prelude::*;

/// The node, then its parent, and so on up to the root.
pub fn self_and_ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}
