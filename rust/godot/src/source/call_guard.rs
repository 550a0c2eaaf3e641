//! Refuses a source's script every call to a world or a layer, getters included.
//!
//! The main thread may be waiting for the script with that node bound, and gdext waits for the bind
//! before any code of ours runs. So gdext registers its methods through this module, which puts a
//! check before each.
#![allow(unsafe_code, reason = "see above")]

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use godot::prelude::*;
use godot::sys;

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

/// A method as gdext has made it. Those take no user data.
struct Method {
    member: String,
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
        // One with user data is of `layer::direct`, which binds nothing.
        if GUARDED_CLASSES.contains(&class_name.as_str()) && info.method_userdata.is_null() {
            let result = info.return_value_info.as_ref().filter(|_| info.has_return_value != 0);
            let method = Method {
                member: format!("{class_name}.{}", *info.name.cast::<StringName>()),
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
    /// Logs the error, and gives the zero of its result's type.
    #[cold]
    fn refuse(&self) -> Variant {
        report::may_call(&self.member, true);
        let (mut zero, mut error) = (Variant::nil(), sys::default_call_error());
        // SAFETY: A nil needs no dropping, and each type can be made from no arguments.
        unsafe {
            let (construct, place) = (sys::interface_fn!(variant_construct), &raw mut zero);
            construct(self.result_type, place.cast(), ptr::null(), 0, &raw mut error);
        }
        zero
    }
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
        if report::is_generating() {
            *result.cast::<Variant>() = method.refuse();
        } else if let Some(call) = method.call {
            call(ptr::null_mut(), instance, arguments, count, result, error);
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
        if report::is_generating() {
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
            ptrcall(ptr::null_mut(), instance, arguments, result);
        }
    }
}
