//! Hiding the pieces that are above their world's cutaway. A piece may be turned, so it is not cut.

use godot::prelude::*;

use crate::handle::WorldHandle;
use crate::scene::set_cut;
use crate::world::VoxelWorld;

pub fn follow_slice(home: &WorldHandle) {
    let Some(world) = home.node::<VoxelWorld>() else { return };
    let height = world.bind().active_slice_height();
    let mut changed = Vec::new();
    for (&id, link) in home.debris().bodies().iter_mut() {
        let middle = || home.lock().pieces().get(id).map(|piece| piece.state.position.y);
        let is_cut = height < i32::MAX && middle().is_some_and(|y| y.floor() > height.into());
        if std::mem::replace(&mut link.is_cut, is_cut) != is_cut {
            changed.push((link.body, is_cut));
        }
    }
    // Scripts hear of it, and may free anything.
    for (body, is_cut) in changed {
        if let Ok(mut body) = Gd::try_from_instance_id(body) {
            set_cut(&mut body, is_cut);
        }
    }
}
