//! Following the resources that a source's script exports, such as a noise.

use std::collections::HashSet;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;

use super::VoxelSource;
use super::exported::exported_properties;
use crate::{report, watch};

/// An array may hold itself.
const MAX_VALUES: usize = 1 << 16;

/// Has the source emit `changed` whenever a resource in it does.
pub(super) fn forward_changes(source: &Gd<VoxelSource>) -> Vec<watch::Watch> {
    let owner = source.instance_id();
    // What `_generate` itself does to a resource is no new setting.
    let forward = move || _ = report::is_main_thread().then(|| watch::emit_changed(owner));
    exported_resources(source).iter().map(|resource| watch::Watch::new(resource, forward)).collect()
}

/// At any depth.
pub(super) fn exported_resources(source: &Gd<VoxelSource>) -> Vec<Gd<Resource>> {
    let (mut seen, mut found) = (HashSet::from([source.instance_id()]), Vec::new());
    let mut values =
        Vec::from_iter(exported_properties(source.upcast_ref()).map(|(_, value)| value));
    for _ in 0..MAX_VALUES {
        let Some(value) = values.pop() else { break };
        if let Ok(resource) = value.try_to::<Gd<Resource>>() {
            if seen.insert(resource.instance_id()) {
                found.push(resource.clone());
                values.extend(exported_properties(&resource).map(|(_, value)| value));
            }
        } else if value.get_type() == VariantType::ARRAY {
            values.extend(value.to::<AnyArray>().iter_shared());
        } else if value.get_type() == VariantType::DICTIONARY {
            values.extend(value.to::<AnyDictionary>().iter_shared().map(|(_, value)| value));
        }
    }
    found
}
