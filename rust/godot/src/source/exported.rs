//! The variables that a source's script exports, which are its settings.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::VoxelSource;

/// Resources may refer to each other in a circle.
const MAX_DEPTH: usize = 6;

/// The name and the value of each variable that a resource's script exports.
pub(super) fn exported_properties(resource: &Resource) -> impl Iterator<Item = (String, Variant)> {
    let exported = (PropertyUsageFlags::SCRIPT_VARIABLE | PropertyUsageFlags::STORAGE).ord();
    let properties = Vec::from_iter(resource.get_property_list().iter_shared());
    properties.into_iter().filter_map(move |property| {
        let usage = property.get("usage")?.try_to::<i64>().ok()?.cast_unsigned();
        let name = property.get("name").filter(|_| usage & exported == exported)?.to_string();
        Some((name.clone(), resource.get(name.as_str())))
    })
}

/// Such as a seed. Other types have no text that is sure to be the same in every release.
pub(super) fn exported_values(source: &Gd<VoxelSource>) -> Vec<String> {
    let describe = |(name, value): (String, Variant)| match value.get_type() {
        VariantType::FLOAT => Some(format!("{name} {}", value.to::<f64>() as f32)),
        VariantType::BOOL | VariantType::INT | VariantType::STRING | VariantType::STRING_NAME => {
            Some(format!("{name} {value}"))
        }
        _ => None,
    };
    let mut values: Vec<_> =
        exported_properties(source.upcast_ref()).filter_map(describe).collect();
    values.sort();
    values
}

/// A text that is equal for equal settings on all peers. Of Godot's own resources it has only noise:
/// a dedicated server's export leaves most others out.
pub(super) fn describe(value: &Variant, depth: usize) -> String {
    let list = |values: Vec<Variant>| {
        values.iter().map(|value| describe(value, depth + 1)).collect::<Vec<_>>().join(",")
    };
    match value.get_type() {
        _ if depth > MAX_DEPTH => String::new(),
        VariantType::FLOAT => (value.to::<f64>() as f32).to_string(),
        VariantType::ARRAY => list(value.to::<AnyArray>().iter_shared().collect()),
        VariantType::DICTIONARY => {
            list(value.to::<AnyDictionary>().iter_shared().flat_map(<[_; 2]>::from).collect())
        }
        VariantType::OBJECT => match value.try_to::<Gd<Resource>>() {
            Ok(noise) if noise.is_class("Noise") => {
                let properties = Vec::from_iter(noise.get_property_list().iter_shared());
                let names = properties.iter().filter_map(|p| Some(p.get("name")?.to_string()));
                let settings = names.filter(|name| {
                    !name.starts_with("resource_") && !name.starts_with("metadata/")
                });
                list(settings.map(|name| noise.get(name.as_str())).collect())
            }
            Ok(resource) => list(exported_properties(&resource).map(|p| p.1).collect()),
            Err(_) => String::new(),
        },
        _ => value.to_string(),
    }
}
