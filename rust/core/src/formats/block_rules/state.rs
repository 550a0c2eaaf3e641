//! A block as a file names it.

/// A block's name, and the properties that say how it is placed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockState {
    name: String,
    properties: String,
}

impl BlockState {
    /// `properties` are as in `facing=east,half=top`. A node of Luanti has only `param2`.
    pub fn new(name: &str, properties: &str) -> Self {
        Self { name: name.into(), properties: properties.into() }
    }

    /// Such as `minecraft:oak_stairs`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it stands for an empty cell, or for one that the file leaves alone.
    pub fn is_air(&self) -> bool {
        let name = self.name.trim_start_matches("minecraft:");
        ["air", "cave_air", "void_air", "structure_void", "ignore"].contains(&name)
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.properties.split(',').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }

    pub(super) fn is(&self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    pub(super) fn number(&self, key: &str) -> Option<u8> {
        self.get(key)?.parse().ok()
    }
}
