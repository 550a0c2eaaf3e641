/// Writes a resource's `#[godot_api]` block, with a getter and a setter for each listed field of
/// its `settings`. So the core alone knows the defaults and the ranges.
macro_rules! settings_api {
    (
        $class:ident { $($field:ident: $type:ident, $get:ident, $set:ident;)* }
        $($other_methods:tt)*
    ) => {
        #[godot_api]
        impl $class {
            $($other_methods)*

            $(
                #[func]
                fn $get(&self) -> $type {
                    self.settings.$field
                }

                #[func]
                fn $set(&mut self, value: $type) {
                    let member = concat!(stringify!($class), ".", stringify!($field));
                    let mut settings = self.settings;
                    settings.$field = value;
                    if settings != self.settings && settings.check().or_report(member).is_some() {
                        self.settings = settings;
                        super::settings_lock::emit_changed_afterwards(self.base().instance_id());
                    }
                }
            )*
        }
    };
}

pub(super) use settings_api;
