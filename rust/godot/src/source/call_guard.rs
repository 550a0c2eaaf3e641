//! Refuses a source's script every call to a world or a layer, getters included.
//!
//! The main thread may be waiting for the script with that node bound, and gdext waits for the bind
//! before any code of ours runs. So gdext registers its methods through this module, which puts a
//! check before each. The methods of a terrain and its parts get [`settings_lock`] in the same way,
//! and the setters of typed arrays a conversion.
#![allow(unsafe_code, reason = "see above")]

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys;

use super::settings_lock;
use crate::report;

const GUARDED_CLASSES: [&str; 2] = ["VoxelWorld", "VoxelLayer"];

type RegisterMethod = unsafe extern "C" fn(
    sys::GDExtensionClassLibraryPtr,
    sys::GDExtensionConstStringNamePtr,
    *const sys::GDExtensionClassMethodInfo,
);

/// Godot's own functions.
static GET_PROC_ADDRESS: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();
static REGISTER_METHOD: OnceLock<RegisterMethod> = OnceLock::new();

#[derive(Clone, Copy, PartialEq)]
enum Guard {
    None,
    /// A source's script may not call it.
    Node,
    Terrain {
        is_setter: bool,
    },
}

/// A method as gdext has made it. Those take no user data.
struct Method {
    member: String,
    guard: Guard,
    /// If its one argument is an array of objects, their class.
    element_class: Option<String>,
    call: sys::GDExtensionClassMethodCall,
    ptrcall: sys::GDExtensionClassMethodPtrCall,
    result_type: sys::GDExtensionVariantType,
}

/// What gdext is to be given in place of Godot's `get_proc_address`.
pub fn wrap(
    of_godot: sys::GDExtensionInterfaceGetProcAddress,
) -> sys::GDExtensionInterfaceGetProcAddress {
    GET_PROC_ADDRESS.get_or_init(|| of_godot);
    Some(get_proc_address)
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: The name is a C string, and the function of that name is a `RegisterMethod`.
    unsafe {
        let function = (*GET_PROC_ADDRESS.get()?)?(name)?;
        if CStr::from_ptr(name) != c"classdb_register_extension_class_method" {
            return Some(function);
        }
        REGISTER_METHOD
            .get_or_init(|| mem::transmute::<unsafe extern "C" fn(), RegisterMethod>(function));
        Some(mem::transmute::<RegisterMethod, unsafe extern "C" fn()>(register_method))
    }
}

unsafe extern "C" fn register_method(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassMethodInfo,
) {
    // SAFETY: The arguments are valid for Godot's function, and gdext's names have Godot's layout.
    // The new user data lives for ever.
    unsafe {
        let (mut info, class_name) = (*info, (*class.cast::<StringName>()).to_string());
        let name = (*info.name.cast::<StringName>()).to_string();
        let guard = if class_name.starts_with(settings_lock::CLASS_PREFIX) {
            Guard::Terrain { is_setter: name.starts_with("set_") }
        } else if GUARDED_CLASSES.contains(&class_name.as_str()) {
            Guard::Node
        } else {
            Guard::None
        };
        let argument = (info.argument_count == 1).then(|| *info.arguments_info);
        let array =
            argument.filter(|argument| argument.type_ == sys::GDEXTENSION_VARIANT_TYPE_ARRAY);
        let element_class = array.map(|array| (*array.hint_string.cast::<GString>()).to_string());
        // One with user data is of `layer::direct`, which binds nothing.
        if (guard != Guard::None || element_class.is_some()) && info.method_userdata.is_null() {
            let result = info.return_value_info.as_ref().filter(|_| info.has_return_value != 0);
            let method = Method {
                member: format!("{class_name}.{name}"),
                guard,
                element_class: element_class.filter(|_| name.starts_with("set_")),
                call: info.call_func.replace(call),
                ptrcall: info.ptrcall_func.replace(ptrcall),
                result_type: result.map_or(sys::GDEXTENSION_VARIANT_TYPE_NIL, |info| info.type_),
            };
            info.method_userdata = Box::into_raw(Box::new(method)).cast();
        }
        REGISTER_METHOD.get().inspect(|register| register(library, class, &raw const info));
    }
}

impl Method {
    fn is_refused(&self) -> bool {
        self.guard == Guard::Node && report::is_generating()
    }

    #[inline]
    fn run(&self, call: impl FnOnce()) {
        match self.guard {
            Guard::Terrain { is_setter } => settings_lock::run(is_setter, call),
            _ => call(),
        }
    }

    /// A plain array as the typed one that it takes. Godot's own classes accept one, but gdext does not.
    fn typed(&self, argument: &Variant) -> Option<Variant> {
        let class = self
            .element_class
            .as_ref()
            .filter(|class| ClassDb::singleton().class_exists(*class))?;
        let plain = argument.try_to::<VarArray>().ok()?;
        let fits = |element: Variant| {
            element.is_nil() || element.try_to::<Gd<Object>>().is_ok_and(|one| one.is_class(class))
        };
        let arguments =
            vslice![plain, VariantType::OBJECT.ord(), StringName::from(class), Variant::nil()];
        plain
            .iter_shared()
            .all(fits)
            .then(|| construct(sys::GDEXTENSION_VARIANT_TYPE_ARRAY, arguments))
    }

    /// Logs the error, and gives the zero of its result's type.
    #[cold]
    fn refuse(&self) -> Variant {
        report::may_call(&self.member, true);
        construct(self.result_type, &[])
    }
}

/// Calls the constructor of a type that takes those arguments.
fn construct(kind: sys::GDExtensionVariantType, arguments: &[Variant]) -> Variant {
    let (mut made, mut error) = (Variant::nil(), sys::default_call_error());
    let pointers = Vec::from_iter(arguments.iter().map(|argument| ptr::from_ref(argument).cast()));
    // SAFETY: A nil needs no dropping, and gdext's variants have Godot's layout.
    unsafe {
        let (construct, place) = (sys::interface_fn!(variant_construct), &raw mut made);
        construct(kind, place.cast(), pointers.as_ptr(), pointers.len() as i32, &raw mut error);
    }
    made
}

unsafe extern "C" fn call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: The user data is from `register_method`. The result is a variant, and the error is "OK".
    unsafe {
        let method = &*method.cast::<Method>();
        if method.is_refused() {
            *result.cast::<Variant>() = method.refuse();
        } else if let Some(call) = method.call {
            let typed =
                (count == 1).then(|| method.typed(&*(*arguments).cast::<Variant>())).flatten();
            let pointer = typed.as_ref().map(|typed| ptr::from_ref(typed).cast());
            let arguments = pointer.as_ref().map_or(arguments, ptr::from_ref);
            method.run(|| call(ptr::null_mut(), instance, arguments, count, result, error));
        }
    }
}

unsafe extern "C" fn ptrcall(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: The user data is from `register_method`, and the result has room for its type.
    unsafe {
        let method = &*method.cast::<Method>();
        if method.is_refused() {
            let mut zero = method.refuse();
            // The caller has made a result of any other type empty.
            let plain = sys::GDEXTENSION_VARIANT_TYPE_BOOL..=sys::GDEXTENSION_VARIANT_TYPE_COLOR;
            if plain.contains(&method.result_type)
                && method.result_type != sys::GDEXTENSION_VARIANT_TYPE_STRING
                && let Some(write) =
                    sys::interface_fn!(get_variant_to_type_constructor)(method.result_type)
            {
                write(result.cast(), (&raw mut zero).cast());
            }
        } else if let Some(ptrcall) = method.ptrcall {
            method.run(|| ptrcall(ptr::null_mut(), instance, arguments, result));
        }
    }
}
