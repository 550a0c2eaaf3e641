//! Making a sound database from a damaged one.
//!
//! SQLite cannot reach the rows below a damaged page of a tree, and its recovery extension is not
//! part of the library. So the pages are read one by one, as <https://sqlite.org/fileformat2.html>
//! describes them. Each row has a checksum, so nothing else needs to be trusted.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{DatabaseError, Problem, Result};
use super::tables::{PAGE_BYTES, Tables, old_layer, with_suffix};
use crate::formats::manifest::{Manifest, Totals};
use crate::formats::{file, row};

const TABLE_LEAF: u8 = 13;
const FIRST_FREELIST_PAGE_AT: usize = 32;

/// Replaces the file, which nobody may have open, and keeps a copy. One that only seems `Foreign`
/// is repaired too, if it holds any row of ours.
pub(super) fn repair(path: &Path, cause: &DatabaseError) -> Result<Problem> {
    let mut pages = Pages::open(path)?;
    if *cause == DatabaseError::Foreign && !pages.holds_our_data() {
        return Err(DatabaseError::Foreign);
    }
    if fs::metadata(path)?.permissions().readonly() {
        return Err(DatabaseError::Damaged);
    }
    let new = with_suffix(path, "-repair");
    _ = fs::remove_file(&new);
    let lost = pages.copy_into(&new).inspect_err(|_| _ = fs::remove_file(&new))?;
    drop(pages);

    let mut names = (1..).map(|number| with_suffix(path, &format!(".damaged-{number}")));
    let copy = names.find(|name| !name.exists()).expect("there is no end of names");
    // They would be played back into the new file.
    let move_logs = |from: &Path, to: &Path| {
        let logs = ["-wal", "-journal"].map(|log| (with_suffix(from, log), with_suffix(to, log)));
        logs.iter().filter(|log| log.0.exists()).try_for_each(|(from, to)| file::rename(from, to))
    };
    let copied = move_logs(path, &copy).and_then(|()| fs::copy(path, &copy));
    copied.and_then(|_| file::rename(&new, path)).inspect_err(|_| {
        _ = (move_logs(&copy, path), fs::remove_file(&copy), fs::remove_file(&new));
    })?;
    file::note_written();
    Ok(Problem::Repaired { copy, lost })
}

enum Column {
    Integer(i64),
    Bytes(Vec<u8>),
}

/// What one row of any table is.
enum Found {
    Manifest(Manifest),
    Chunk {
        layer: String,
        coords: IVec3,
        bytes: Vec<u8>,
        row: row::StoredRow,
    },
    /// A name and a source, from version 1.
    OldLayer(String, String),
}

impl Found {
    fn of(columns: &[Column]) -> Option<Self> {
        use Column::{Bytes, Integer};
        let text = |bytes: &Vec<u8>| String::from_utf8(bytes.clone()).ok();
        match columns {
            [Bytes(bytes)] => Manifest::decode(bytes).ok().map(Self::Manifest),
            [Bytes(name), Bytes(source)] => Some(Self::OldLayer(text(name)?, text(source)?)),
            [Bytes(layer), Integer(x), Integer(y), Integer(z), Bytes(bytes), ..] => {
                let (layer, coords) = (text(layer)?, IVec3::from([x, y, z].map(|&at| at as i32)));
                let row = row::decode(&layer, coords, bytes).ok()?;
                Some(Self::Chunk { layer, coords, bytes: bytes.clone(), row })
            }
            _ => None,
        }
    }
}

struct Pages {
    file: File,
    count: u32,
}

impl Pages {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let count = (file.metadata()?.len() / PAGE_BYTES as u64).try_into().unwrap_or(u32::MAX);
        Ok(Self { file, count })
    }

    /// Pages count from 1.
    fn read(&mut self, number: u32) -> Option<Vec<u8>> {
        let mut page = vec![0; PAGE_BYTES];
        self.file
            .seek(SeekFrom::Start(u64::from(number.checked_sub(1)?) * PAGE_BYTES as u64))
            .ok()?;
        self.file.read_exact(&mut page).ok().map(|()| page)
    }

    fn holds_our_data(&mut self) -> bool {
        let is_ours = |(_, found): &(u64, Found)| !matches!(found, Found::OldLayer(..));
        (2..=self.count).any(|number| self.rows_in(number).iter().any(is_ours))
    }

    /// Gives the number of lost rows, if the manifest tells it.
    fn copy_into(&mut self, path: &Path) -> Result<Option<u32>> {
        let (tables, free) = (Tables::open_for_writing(path)?, self.free_pages());
        let (mut manifest, mut old_layers) = (None, Vec::new());
        let (mut row_ids, mut totals) = (FxHashMap::default(), Totals::default());
        tables.begin(0)?;
        for number in 2..=self.count {
            for (row_id, found) in self.rows_in(number) {
                match found {
                    Found::Manifest(found) => manifest = Some(found),
                    // Version 1 left deleted rows on free pages.
                    Found::OldLayer(..) if free.contains(&number) => {}
                    Found::Chunk { row, .. } if !row.has_names() && free.contains(&number) => {}
                    Found::OldLayer(name, source) => old_layers.push(old_layer(name, source)),
                    Found::Chunk { layer, coords, bytes, row } => {
                        let newest = row_ids.entry((layer.clone(), coords)).or_insert_with(|| {
                            totals.change(&layer, coords, true);
                            row_id
                        });
                        if row_id >= *newest {
                            *newest = row_id;
                            tables.write(&layer, coords, &bytes, row.is_frozen())?;
                        }
                    }
                }
            }
        }
        let lost = manifest.as_ref().map(|old| old.totals.count.saturating_sub(totals.count));
        let manifest = manifest.unwrap_or(Manifest { layers: old_layers, ..Manifest::default() });
        tables.commit(&Manifest { totals, ..manifest })?;
        tables.close(path);
        Ok(lost)
    }

    fn free_pages(&mut self) -> FxHashSet<u32> {
        let mut free = FxHashSet::default();
        let mut trunk = self.read(1).map_or(0, |page| word(&page[FIRST_FREELIST_PAGE_AT..]));
        while free.insert(trunk)
            && let Some(page) = self.read(trunk)
        {
            free.extend(page[8..].chunks(4).take(word(&page[4..]) as usize).map(word));
            trunk = word(&page);
        }
        free
    }

    /// The rows that begin in a page, each with its row id.
    fn rows_in(&mut self, number: u32) -> Vec<(u64, Found)> {
        let Some(page) = self.read(number).filter(|page| page[0] == TABLE_LEAF) else {
            return Vec::new();
        };
        let short = |bytes: &[u8]| usize::from(u16::from_be_bytes([bytes[0], bytes[1]]));
        let starts = page[8..].chunks(2).take(short(&page[3..])).map(short);
        starts.filter_map(|start| self.row_at(page.get(start..)?)).collect()
    }

    fn row_at(&mut self, mut cell: &[u8]) -> Option<(u64, Found)> {
        const MOST_LOCAL: usize = PAGE_BYTES - 35;
        const LEAST_LOCAL: usize = (PAGE_BYTES - 12) * 32 / 255 - 23;
        let (length, row_id) = (usize::try_from(varint(&mut cell)?).ok()?, varint(&mut cell)?);
        if length / PAGE_BYTES > self.count as usize {
            return None;
        }
        let local = match length {
            ..=MOST_LOCAL => length,
            _ => Some(LEAST_LOCAL + (length - LEAST_LOCAL) % (PAGE_BYTES - 4))
                .filter(|&local| local <= MOST_LOCAL)
                .unwrap_or(LEAST_LOCAL),
        };
        let mut payload = cell.get(..local)?.to_vec();
        let mut next = cell.get(local..local + 4).map(word);
        while payload.len() < length {
            let overflow = self.read(next?)?;
            next = Some(word(&overflow));
            payload.extend(&overflow[4..]);
        }
        Some((row_id, Found::of(&columns(&payload)?)?))
    }
}

fn word(bytes: &[u8]) -> u32 {
    u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

/// None of ours takes the ninth byte that SQLite allows.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(8).position(|&byte| byte < 128)? + 1;
    Some(bytes.split_off(..length)?.iter().fold(0, |all, &byte| all << 7 | u64::from(byte & 127)))
}

fn columns(payload: &[u8]) -> Option<Vec<Column>> {
    let (mut types, mut values) = payload.split_at_checked(varint(&mut &*payload)? as usize)?;
    varint(&mut types)?;
    let read = |kind: u64| match kind {
        1..=4 => {
            let bytes = values.split_off(..kind as usize)?;
            let sign = i64::from(bytes[0].cast_signed() >> 7);
            Some(Column::Integer(bytes.iter().fold(sign, |all, &byte| all << 8 | i64::from(byte))))
        }
        8 | 9 => Some(Column::Integer(kind.cast_signed() - 8)),
        12.. => Some(Column::Bytes(values.split_off(..(kind as usize - 12) / 2)?.to_vec())),
        _ => None,
    };
    std::iter::from_fn(|| varint(&mut types)).take(5).map(read).collect()
}
