//! Cell metadata: any value without objects, as Godot's own encoding of it.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use voxel_arena_core::formats::variant::{MAX_DEPTH, is_plain_value};
use voxel_arena_core::voxel::Metadata;
use voxel_arena_core::voxel::limits::MAX_METADATA_BYTES;

/// What Godot writes for an array or a dictionary, at least, besides the elements.
const CONTAINER_BYTES: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum MetadataError {
    #[error("the value holds an object, a callable, a signal or an RID, which cannot be saved")]
    NotPlain,
    #[error("the value is nested more than {MAX_DEPTH} deep, or holds itself")]
    TooDeep,
    #[error("the value takes more than the {MAX_METADATA_BYTES} bytes that a cell's metadata may")]
    TooLarge,
    #[error("the stored value is damaged, or holds an object")]
    Damaged,
}

/// None for null.
pub fn encode(value: &Variant) -> Result<Option<Metadata>, MetadataError> {
    if value.is_nil() {
        return Ok(None);
    }
    check(value, 0, &mut 0)?;
    Metadata::new(var_to_bytes(value).as_slice()).map(Some).map_err(|_| MetadataError::TooLarge)
}

/// The bytes may come from any file, so Godot sees them only if they hold no object.
pub fn decode(metadata: &Metadata) -> Result<Variant, MetadataError> {
    let Some(bytes) = metadata.value() else { return Ok(Variant::nil()) };
    let decode = || bytes_to_var(&PackedByteArray::from(bytes));
    is_plain_value(bytes).then(decode).ok_or(MetadataError::Damaged)
}

/// Adds up `bytes` as it goes, so that a value which repeats its parts is refused before Godot
/// writes them all out.
fn check(value: &Variant, depth: usize, bytes: &mut usize) -> Result<(), MetadataError> {
    let children: Vec<Variant> = match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY if depth == MAX_DEPTH => {
            return Err(MetadataError::TooDeep);
        }
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
            return Err(MetadataError::NotPlain);
        }
        VariantType::ARRAY => {
            value.to::<AnyArray>().iter_shared().take(MAX_METADATA_BYTES).collect()
        }
        VariantType::DICTIONARY => {
            let entries = value.to::<AnyDictionary>();
            entries.iter_shared().take(MAX_METADATA_BYTES).flat_map(<[Variant; 2]>::from).collect()
        }
        _ => Vec::new(),
    };
    *bytes += if children.is_empty() { var_to_bytes(value).len() } else { CONTAINER_BYTES };
    if *bytes > MAX_METADATA_BYTES {
        return Err(MetadataError::TooLarge);
    }
    children.iter().try_for_each(|child| check(child, depth + 1, bytes))
}
