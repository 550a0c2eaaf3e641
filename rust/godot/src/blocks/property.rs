//! What the setters of blocks and tile rules share.

use godot::obj::WithBaseField;
use godot::prelude::*;
use voxel_arena_core::voxel::InputError;

use crate::report::Report;

pub(super) trait SetChecked: WithBaseField + GodotClass<Base = Resource> {
    /// Writes a good value and emits `changed`, or reports a bad one under the name `member`.
    fn set<T>(
        &mut self,
        member: &str,
        field: fn(&mut Self) -> &mut T,
        value: Result<T, InputError>,
    ) {
        if let Some(value) = value.or_report(member) {
            *field(self) = value;
            self.base_mut().emit_changed();
        }
    }
}

/// The resources of an untyped array. A setter would refuse that, though Godot's own classes take it.
pub(super) fn typed_array<T: Inherits<Resource>>(value: &Variant) -> Option<Array<Option<Gd<T>>>> {
    value.try_to::<VarArray>().ok()?.iter_shared().map(|item| item.try_to().ok()).collect()
}
