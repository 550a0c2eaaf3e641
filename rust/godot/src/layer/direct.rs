//! Registers the hottest per-cell calls straight with Godot's C interface.
//!
//! gdext's own entry into a method casts and checks the object each time, which alone takes longer
//! than all of a `GridMap` call. `cargo xtask bench calls` measures what is left.
#![allow(unsafe_code, reason = "see above")]

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::Arc;

use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::register::info::{MethodFlags, PropertyUsageFlags};
use godot::sys;

use super::VoxelLayer;
use crate::handle::LayerHandle;

const MAX_NUMBERS: usize = 2;
const CACHED_LAYERS: usize = 8;

/// A method of `VoxelLayer` that takes a cell and some integers.
pub struct CellCall {
    pub name: &'static str,
    /// The names of the arguments after the cell.
    pub numbers: &'static [&'static str],
    /// How many of the last may be left out, and are then 0.
    pub optional: usize,
    pub returns_number: bool,
    /// The numbers are apart, since an array that is stored in parts and loaded whole stalls the processor.
    pub run: fn(&LayerHandle, &Vector3i, i64, i64) -> i64,
}

thread_local! {
    /// The layers that this thread called last, by the address of their instance.
    static RECENT: RefCell<Vec<(usize, Arc<LayerHandle>)>> = const { RefCell::new(Vec::new()) };
}

impl CellCall {
    /// To be called once, after gdext has registered the class.
    pub fn register(&'static self) {
        assert!(self.optional <= self.numbers.len() && self.numbers.len() <= MAX_NUMBERS);
        let (class, method) = (StringName::from("VoxelLayer"), StringName::from(self.name));
        let (no_name, no_hint, zero) = (StringName::default(), GString::new(), 0.to_variant());
        let names: Vec<_> =
            ["cell"].iter().chain(self.numbers).map(|&name| StringName::from(name)).collect();
        let property = |type_, name: &StringName| sys::GDExtensionPropertyInfo {
            type_,
            name: ptr::from_ref(name).cast_mut().cast(),
            class_name: ptr::from_ref(&no_name).cast_mut().cast(),
            hint: 0,
            hint_string: ptr::from_ref(&no_hint).cast_mut().cast(),
            usage: PropertyUsageFlags::DEFAULT.ord() as u32,
        };
        let mut result = property(sys::GDEXTENSION_VARIANT_TYPE_INT, &no_name);
        let mut arguments = vec![property(sys::GDEXTENSION_VARIANT_TYPE_VECTOR3I, &names[0])];
        arguments.extend(
            names[1..].iter().map(|name| property(sys::GDEXTENSION_VARIANT_TYPE_INT, name)),
        );
        let wide = sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_INT_IS_INT64;
        let mut metadata = [sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE, wide, wide];
        let mut defaults = [ptr::from_ref(&zero).cast_mut().cast(); MAX_NUMBERS];
        let info = sys::GDExtensionClassMethodInfo {
            name: ptr::from_ref(&method).cast_mut().cast(),
            method_userdata: ptr::from_ref(self).cast_mut().cast(),
            call_func: Some(call_with_variants),
            ptrcall_func: Some(call_with_values),
            method_flags: MethodFlags::NORMAL.ord() as u32,
            has_return_value: self.returns_number.into(),
            return_value_info: &raw mut result,
            return_value_metadata: wide,
            argument_count: arguments.len() as u32,
            arguments_info: arguments.as_mut_ptr(),
            arguments_metadata: metadata.as_mut_ptr(),
            default_argument_count: self.optional as u32,
            default_arguments: defaults.as_mut_ptr(),
        };
        // SAFETY: gdext's strings and variants have Godot's layout. Godot copies all that `info`
        // points to during the call, except the user data, which is static.
        unsafe {
            let register = sys::interface_fn!(classdb_register_extension_class_method);
            register(sys::get_library(), ptr::from_ref(&class).cast(), &raw const info);
        }
    }

    /// # Safety
    ///
    /// `instance` must be that of a living `VoxelLayer`.
    #[inline(always)]
    unsafe fn dispatch(
        &self,
        instance: sys::GDExtensionClassInstancePtr,
        cell: &Vector3i,
        [first, second]: [i64; MAX_NUMBERS],
    ) -> i64 {
        // A reference, since copying what it captures would stall the processor too.
        let run = &|recent: &RefCell<Vec<(usize, Arc<LayerHandle>)>>| {
            // A layer can move to another world, and a new one can have the address of a freed one.
            let is_wanted = |entry: &&(usize, Arc<LayerHandle>)| {
                entry.0 == instance.addr() && entry.1.is_current()
            };
            if let Some((_, layer)) = recent.borrow().iter().find(is_wanted) {
                return (self.run)(layer, cell, first, second);
            }
            // SAFETY: The caller vouches for the instance.
            let layer = VoxelLayer::handle(&unsafe { as_storage::<VoxelLayer>(instance) }.get_gd());
            // It is borrowed if a logger's script calls while an error is being reported.
            if let Ok(mut recent) = recent.try_borrow_mut() {
                recent.truncate(CACHED_LAYERS - 1);
                recent.insert(0, (instance.addr(), layer.clone()));
            }
            (self.run)(&layer, cell, first, second)
        };
        // gdext's hook has logged the panic, which must not unwind into Godot.
        catch_unwind(AssertUnwindSafe(|| RECENT.with(run))).unwrap_or_default()
    }
}

/// Godot comes here when a script's types are known and it leaves out no argument.
unsafe extern "C" fn call_with_values(
    method: *mut std::ffi::c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: Godot passes back what `register` gave it: the call, a pointer to each declared
    // argument with integers as 64 bits, and room for the result if one was declared.
    unsafe {
        let call = &*method.cast::<CellCall>();
        let number = |index: usize| {
            if index < call.numbers.len() { *(*arguments.add(1 + index)).cast() } else { 0 }
        };
        let value = call.dispatch(instance, &*(*arguments).cast(), std::array::from_fn(number));
        if call.returns_number {
            result.cast::<i64>().write(value);
        }
    }
}

/// Godot comes here otherwise, and has checked neither the number nor the types of the arguments.
unsafe extern "C" fn call_with_variants(
    method: *mut std::ffi::c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: Godot passes back the call, `count` pointers to variants, an initialised variant for
    // the result, and room for the error.
    unsafe {
        let call = &*method.cast::<CellCall>();
        let variants = if count > 0 {
            std::slice::from_raw_parts(arguments.cast(), count as usize)
        } else {
            &[]
        };
        match read_arguments(call, variants) {
            Ok((cell, numbers)) => {
                let value = call.dispatch(instance, &cell, numbers);
                if call.returns_number {
                    *result.cast::<Variant>() = value.to_variant();
                }
                (*error).error = sys::GDEXTENSION_CALL_OK;
            }
            Err(refusal) => error.write(refusal),
        }
    }
}

#[inline(always)]
fn read_arguments(
    call: &CellCall,
    variants: &[&Variant],
) -> Result<(Vector3i, [i64; MAX_NUMBERS]), sys::GDExtensionCallError> {
    let refusal = |error, argument: usize, expected: usize| sys::GDExtensionCallError {
        error,
        argument: argument as i32,
        expected: expected as i32,
    };
    let most = 1 + call.numbers.len();
    if variants.len() > most {
        return Err(refusal(sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, most));
    }
    if variants.len() < most - call.optional {
        return Err(refusal(
            sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS,
            0,
            most - call.optional,
        ));
    }
    let mistyped = |index, expected: VariantType| {
        refusal(sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, expected.ord() as usize)
    };
    let cell = variants[0].try_to_relaxed().map_err(|_| mistyped(0, VariantType::VECTOR3I))?;
    let number = |index: usize| match variants.get(index) {
        Some(variant) => variant.try_to_relaxed().map_err(|_| mistyped(index, VariantType::INT)),
        None => Ok(0),
    };
    Ok((cell, [number(1)?, number(2)?]))
}
