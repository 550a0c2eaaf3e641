//! What every reader writes to. It numbers the states, and keeps the file within the limits.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec3, IVec3};

use super::limits::{
    MAX_BLOCKS, MAX_CELLS, MAX_NAME_BYTES, MAX_PALETTE_ENTRIES, MAX_REGIONS, MAX_STATES,
};
use super::{Result, SchematicError};
use crate::formats::block_rules::BlockState;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

pub(super) const NOT_IN_PALETTE: SchematicError =
    SchematicError::Damaged("a cell's block is not in the palette");
pub(super) const TOO_FEW_CELLS: SchematicError =
    SchematicError::Damaged("it has fewer cells than its size says");

/// A state's number. Air has none.
pub(super) type StateId = Option<u16>;
type Visitor<'a> = &'a mut dyn FnMut(usize, IVec3, usize);

#[derive(Debug)]
pub(super) struct Contents {
    pub states: Vec<Option<BlockState>>,
    pub regions: Vec<(String, CellBox)>,
}

#[derive(Default)]
pub(super) struct Collector<'a> {
    visit: Option<Visitor<'a>>,
    ids: BTreeMap<BlockState, u16>,
    is_used: Vec<bool>,
    regions: Vec<(String, CellBox)>,
    palette_entries: usize,
    cells: u64,
}

impl<'a> Collector<'a> {
    pub fn new(visit: Option<Visitor<'a>>) -> Self {
        Self { visit, ..Self::default() }
    }

    /// Takes one entry of a palette. `properties` are as in `facing=east,half=top`.
    pub fn add_state(&mut self, name: &str, properties: &str) -> Result<StateId> {
        let is_text = !name.is_empty() && !name.contains(char::is_control);
        if !is_text || name.len() + properties.len() > MAX_NAME_BYTES {
            return Err(SchematicError::Damaged("a block's name is empty, too long or not text"));
        }
        self.palette_entries += 1;
        if self.palette_entries > MAX_PALETTE_ENTRIES || self.ids.len() == MAX_STATES {
            return Err(SchematicError::TooManyBlocks);
        }
        let (state, next) = (BlockState::new(name, properties), self.ids.len() as u16);
        let id = (!state.is_air()).then(|| *self.ids.entry(state).or_insert(next));
        self.is_used.resize(self.ids.len(), false);
        Ok(id)
    }

    /// Like [`Self::add_state`], for Minecraft's names, which may leave their namespace out.
    pub fn add_minecraft_state(&mut self, name: &str, properties: &str) -> Result<StateId> {
        let namespace = if name.contains(':') || name.is_empty() { "" } else { "minecraft:" };
        self.add_state(&format!("{namespace}{name}"), properties)
    }

    /// Begins the region that later cells belong to, and gives its box unless that is empty.
    pub fn add_region(
        &mut self,
        name: &str,
        min: I64Vec3,
        size: I64Vec3,
    ) -> Result<Option<CellBox>> {
        if size.min_element() < 0 {
            return Err(SchematicError::Damaged("its size is negative"));
        } else if size.min_element() == 0 {
            return Ok(None);
        }
        let volume = size.as_u64vec3().to_array().into_iter().fold(1, u64::saturating_mul);
        self.cells = self.cells.saturating_add(volume);
        let max = min + size - 1;
        if self.cells > MAX_CELLS {
            return Err(SchematicError::TooManyCells);
        } else if min.abs().max(max.abs()).max_element() > MAX_COORDINATE.into() {
            return Err(SchematicError::OutOfRange);
        } else if self.regions.len() == MAX_REGIONS {
            return Err(SchematicError::TooManyRegions);
        }
        let cells = CellBox { min: min.as_ivec3(), max: max.as_ivec3() };
        let name = name.chars().filter(|letter| !letter.is_control()).take(64).collect();
        self.regions.push((name, cells));
        Ok(Some(cells))
    }

    /// Begins the one region of a format that has no others.
    pub fn add_only_region(&mut self, size: IVec3) -> Result<CellBox> {
        self.add_region("", I64Vec3::ZERO, size.into())?.ok_or(SchematicError::NoModel)
    }

    /// Air is left out, so that it erases nothing of another region.
    #[inline]
    pub fn add_cell(&mut self, cell: IVec3, state: StateId) {
        let Some(state) = state.map(usize::from) else { return };
        match &mut self.visit {
            Some(visit) => visit(self.regions.len() - 1, cell, state),
            None => self.is_used[state] = true,
        }
    }

    /// Fills `cells` in Minecraft's order, which is by y, then z, with x fastest.
    pub fn fill(
        &mut self,
        CellBox { min, max }: CellBox,
        mut state_at: impl FnMut(&mut Self, usize) -> Result<StateId>,
    ) -> Result<()> {
        let mut index = 0;
        for y in min.y..=max.y {
            for z in min.z..=max.z {
                for x in min.x..max.x + 1 {
                    let state = state_at(self, index)?;
                    self.add_cell(IVec3::new(x, y, z), state);
                    index += 1;
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Contents> {
        let mut states = vec![None; self.ids.len()];
        for (state, id) in self.ids {
            states[usize::from(id)] = self.is_used[usize::from(id)].then_some(state);
        }
        let mut names = BTreeSet::new();
        names.extend(states.iter().flatten().map(BlockState::name));
        if self.regions.is_empty() {
            Err(SchematicError::NoModel)
        } else if names.len() > MAX_BLOCKS {
            Err(SchematicError::TooManyBlocks)
        } else {
            Ok(Contents { states, regions: self.regions })
        }
    }
}

/// The entry of a palette that a cell points to.
#[inline]
pub(super) fn look_up<T: Copy>(palette: &[T], index: usize) -> Result<T> {
    let Some(&entry) = palette.get(index) else { return Err(NOT_IN_PALETTE) };
    Ok(entry)
}
