//! Luanti's `.mts`, in versions 1 to 4. Its z is mirrored within its box.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::collector::{Collector, TOO_FEW_CELLS, look_up};
use super::cursor::Cursor;
use super::{Result, SchematicError, inflate};

/// The node above a door, whose model is two cells high.
const DOOR_TOP: &[u8] = b"doors:hidden";

struct Header<'a> {
    size: IVec3,
    names: Vec<&'a [u8]>,
    /// All that follows it.
    nodes: &'a [u8],
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor(bytes);
        cursor.take(4)?;
        let version = cursor.u16_be()?;
        if !(1..=4).contains(&version) {
            return Err(SchematicError::Version(version.into()));
        }
        let [x, y, z] = [cursor.u16_be()?, cursor.u16_be()?, cursor.u16_be()?];
        // Each level's chance of being placed.
        cursor.take(if version >= 3 { y.into() } else { 0 })?;
        let names = (0..cursor.u16_be()?).map(|_| cursor.text()).collect::<Result<_>>()?;
        Ok(Self { size: [x, y, z].map(i32::from).into(), names, nodes: cursor.0 })
    }
}

/// The same file with its nodes uncompressed, as [`read`] takes it.
pub(super) fn inflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let Header { nodes, .. } = Header::read(bytes)?;
    inflate::zlib(&bytes[..bytes.len() - nodes.len()], nodes)
}

pub(super) fn read(bytes: &[u8], collector: &mut Collector) -> Result<()> {
    let Header { size, names, nodes } = Header::read(bytes)?;
    let cells = collector.add_only_region(size)?;
    // All ids come first, then all chances, and then each node's `param2`.
    let volume = cells.volume() as usize;
    let params = nodes.get(3 * volume..4 * volume).ok_or(TOO_FEW_CELLS)?;
    let mut states = FxHashMap::default();
    for (index, (cell, &id)) in cells.cells().zip(nodes.as_chunks().0).enumerate() {
        let id = u16::from_be_bytes(id);
        let name = look_up(&names, id.into())?;
        let is_door_top = name == DOOR_TOP && cell.y > 0;
        let param = params[if is_door_top { index - size.x as usize } else { index }];
        let state = match states.get(&(id, param)) {
            Some(&state) => state,
            None => {
                let name = String::from_utf8_lossy(name);
                let state = collector.add_state(&name, &format!("param2={param}"))?;
                *states.entry((id, param)).or_insert(state)
            }
        };
        collector.add_cell(cell.with_z(size.z - 1 - cell.z), state);
    }
    Ok(())
}
