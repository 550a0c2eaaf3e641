//! Classes of the modules that an export template may leave out.
//!
//! They are called by name, since the library does not load if a class that it imports is missing.

use godot::classes::ClassDb;
use godot::prelude::*;

/// None if this build of Godot lacks the class.
pub fn instantiate(class: &str) -> Option<Gd<RefCounted>> {
    let classes = ClassDb::singleton();
    classes.class_exists(class).then(|| classes.instantiate(class).to())
}
