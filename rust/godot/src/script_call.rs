//! Calling a virtual method that returns nothing.

use godot::prelude::*;

/// Does nothing if the script lacks it. gdext's own call would panic at what a method that awaits returns.
pub fn call_virtual(object: &mut Object, method: &str, arguments: &[Variant]) {
    if object.has_method(method) {
        object.call(method, arguments);
    }
}
