//! The editor's layers and their names.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::Fields;

/// The default is the layer of an object that names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LayerId(u32);

impl LayerId {
    /// A node on no layer stores -1.
    pub fn from_stored(id: u32) -> Option<Self> {
        (id.cast_signed() >= 0).then_some(Self(id))
    }
}

pub(super) struct Layer<'a> {
    pub hidden: bool,
    name: &'a [u8],
}

impl<'a> Layer<'a> {
    pub fn parse(mut fields: Fields<'a>) -> Option<(LayerId, Self)> {
        let (id, attributes) = (LayerId(fields.u32()?), fields.dict()?);
        let hidden = attributes.flag("_hidden");
        let name = attributes.get("_name").unwrap_or_default();
        Some((id, Self { hidden, name }))
    }
}

/// A distinct, non-empty name for each of `ids`.
pub(super) fn unique_names(ids: &[LayerId], layers: &BTreeMap<LayerId, Layer>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    ids.iter()
        .map(|&id| {
            let mut name = readable_name(id, layers.get(&id).map_or(&[], |layer| layer.name));
            while !taken.insert(name.clone()) {
                name = format!("{name} ({})", id.0);
            }
            name
        })
        .collect()
}

fn readable_name(id: LayerId, stored: &[u8]) -> String {
    match String::from_utf8_lossy(stored).replace(char::is_control, " ").trim() {
        "" => format!("Layer {}", id.0),
        name => name.to_owned(),
    }
}
