//! Following a signal, mostly a resource's `changed`.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::callable;

/// Use this rather than gdext's `connect`. In the editor, that keeps every closure for a hot reload,
/// which this library does not allow: its list grows with each call, and it warns at exit.
pub fn connect(source: &mut Object, signal: &str, callable: &Callable, flags: ConnectFlags) {
    source.call("connect", vslice![signal, *callable, flags.ord().cast_signed()]);
}

/// A connection that ends when this is dropped.
pub struct Watch {
    source: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Watch {
    /// Calls `on_change`, which may run on any thread and while any object is bound.
    pub fn new<T: Inherits<Resource>>(
        source: &Gd<T>,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self::of_signal(source.clone().upcast::<Resource>().upcast(), "changed", on_change)
    }

    pub fn of_signal(
        source: Gd<Object>,
        signal: &'static str,
        on_signal: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self::with_arguments(source, signal, move |_| on_signal())
    }

    pub fn with_arguments(
        mut source: Gd<Object>,
        signal: &'static str,
        on_signal: impl Fn(&[&Variant]) + Send + Sync + 'static,
    ) -> Self {
        let callable = callable::thread_safe("VoxelArena.on_signal", on_signal);
        connect(&mut source, signal, &callable, ConnectFlags::default());
        Self { source: source.instance_id(), signal, callable }
    }

    /// Makes `owner` count as changed whenever `source` is.
    pub fn forward<T: Inherits<Resource>>(source: &Gd<T>, owner: InstanceId) -> Self {
        Self::new(source, move || emit_changed(owner))
    }
}

pub fn emit_changed(resource: InstanceId) {
    if let Ok(mut resource) = Gd::<Resource>::try_from_instance_id(resource) {
        resource.emit_changed();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source) {
            source.disconnect(self.signal, &self.callable);
        }
    }
}
