//! A layer as a plain map of plain numbers.

use std::collections::{BTreeMap, BTreeSet};

use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::grid::Line;
use voxel_arena_core::layer::{KEEP, Layer};
use voxel_arena_core::voxel::{CellBox, PackedVoxel, Tile};

use super::edits::{Edit, MAX_FLOOD};
use super::{SIDES, matrix_of, orientations};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// One or two packed values, rising.
    pub shapes: Vec<u32>,
    pub point_type: u8,
    pub tile: Option<i32>,
    pub user_data: u8,
    pub metadata: Option<u8>,
}

fn pack(block: u32, code: u32) -> u32 {
    block << 8 | if code >= 96 { code - 96 } else { code }
}

impl Entry {
    fn of(mut shapes: Vec<u32>) -> Self {
        shapes.retain(|shape| shape >> 8 != 0);
        Self { shapes, ..Self::default() }
    }

    fn turned(mut self, code: u32) -> Self {
        let matrix = matrix_of(code);
        for shape in self.shapes.iter_mut().filter(|_| code != 0) {
            let both = matrix * matrix_of(*shape & 127);
            *shape = pack(*shape >> 8, orientations().find(|&c| matrix_of(c) == both).unwrap());
        }
        let axes = Vec3::from([0, 1, 2].map(|axis| f32::from(self.point_type >> axis & 1)));
        self.point_type = (matrix * axes).abs().dot(Vec3::new(1.0, 2.0, 4.0)) as u8;
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// By world cell.
    pub cells: BTreeMap<[i32; 3], Entry>,
    pub position: IVec3,
    /// Around the cells that changed, until the test takes it.
    pub changed: Option<CellBox>,
}

impl Model {
    /// What `layer` holds.
    pub fn read(layer: &Layer) -> Self {
        let position = layer.placement().position;
        let cells = layer.grid().voxels().map(|(at, cell, metadata)| {
            let attributes = cell.attributes();
            let entry = Entry {
                shapes: cell.shapes().map(|shape| PackedVoxel::to_bits(Some(shape))).collect(),
                point_type: attributes.point_type().get(),
                tile: attributes.tile().map(|tile| Tile::to_script(Some(tile))),
                user_data: attributes.user_data(),
                metadata: metadata.map(|metadata| metadata.value().unwrap()[0]),
            };
            ((at + position).into(), entry)
        });
        Self { cells: cells.collect(), position, changed: None }
    }

    /// Names the first cell that differs, rather than printing them all.
    #[track_caller]
    pub fn assert_matches(&self, layer: &Layer) {
        let actual = Self::read(layer);
        if actual.cells != self.cells {
            for at in self.cells.keys().chain(actual.cells.keys()) {
                assert_eq!(actual.cells.get(at), self.cells.get(at), "at {at:?}");
            }
        }
    }

    pub fn get(&self, at: IVec3) -> Entry {
        self.cells.get(&at.to_array()).cloned().unwrap_or_default()
    }

    /// The first shape's block, or 0.
    pub fn block(&self, at: IVec3) -> u32 {
        self.cells.get(&at.to_array()).map_or(0, |entry| entry.shapes[0] >> 8)
    }

    pub fn positions(&self) -> impl Iterator<Item = IVec3> {
        self.cells.keys().map(|&at| at.into())
    }

    fn put(&mut self, at: IVec3, mut entry: Entry) {
        entry.shapes.sort_unstable();
        let is_changed = match entry.shapes.is_empty() {
            true => self.cells.remove(&at.to_array()).is_some(),
            false => self.cells.insert(at.into(), entry.clone()) != Some(entry),
        };
        if is_changed {
            self.changed = CellBox::around(self.changed.into_iter().chain([CellBox::single(at)]));
        }
    }

    fn change(&mut self, at: IVec3, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.get(at);
        change(&mut entry);
        self.put(at, entry);
    }

    fn fill(&mut self, cells: impl IntoIterator<Item = IVec3>, block: u32) {
        cells.into_iter().for_each(|at| self.put(at, Entry::of(vec![block << 8])));
    }

    /// Gives the count of the edits that have one, or none if the edit is refused.
    pub fn apply(&mut self, edit: &Edit) -> Option<u64> {
        match *edit {
            Edit::Write(at, id, code) => self.put(at, Entry::of(vec![pack(id, code)])),
            Edit::Erase(at) => self.fill([at], 0),
            Edit::Merge(at, id, code) => self.change(at, |entry| {
                if entry.shapes.len() == 2 {
                    entry.shapes.clear();
                }
                entry.shapes.push(pack(id, code));
            }),
            Edit::Unmerge(at, which) => self.change(at, |entry| {
                if which < entry.shapes.len() {
                    entry.shapes.remove(which);
                }
            }),
            Edit::PointType(at, axes) => self.change(at, |entry| entry.point_type = axes),
            Edit::Tile(at, slot) => self.change(at, |e| e.tile = (slot >= 0).then_some(slot)),
            Edit::UserData(at, byte) => self.change(at, |entry| entry.user_data = byte),
            Edit::Metadata(at, byte) => self.change(at, |entry| entry.metadata = byte),
            Edit::Box(region, id) => self.fill(region.cells(), id),
            Edit::Sphere(centre, radius, id) => {
                let around = CellBox::single(centre).grown(radius as i32 + 1).cells();
                self.fill(around.filter(|&at| (at - centre).as_dvec3().length() <= radius), id);
            }
            Edit::Line(from, to, id) => self.fill(Line::new(from, to).unwrap().cells(), id),
            Edit::SetBox(region, ref ids) => {
                for (at, &id) in region.cells().zip(ids.iter().cycle()) {
                    self.fill((id != KEEP).then_some(at), id as u32);
                }
            }
            Edit::Flood(at, id) => return self.flood(at, id),
            Edit::Replace(region, old, new) => return Some(self.replace(region, old, new)),
            Edit::Smooth(region, axes) => {
                region.cells().for_each(|at| self.change(at, |entry| entry.point_type = axes));
            }
            Edit::Paste(region, origin, code) => self.paste(region, origin, code),
            Edit::Clear => self.fill(Vec::from_iter(self.positions()), 0),
            Edit::Move(position) => {
                let shift = position - std::mem::replace(&mut self.position, position);
                let cells = std::mem::take(&mut self.cells).into_iter();
                self.cells = cells.map(|(at, e)| ((IVec3::from(at) + shift).into(), e)).collect();
            }
            Edit::Resize(_) => {}
        }
        Some(0)
    }

    fn flood(&mut self, start: IVec3, new: u32) -> Option<u64> {
        let old = self.block(start);
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(at) = open.pop().filter(|_| old != new) {
            if self.block(at) == old && reached.insert(at.to_array()) {
                open.extend(SIDES.map(|side| at + side));
            }
            if reached.len() > MAX_FLOOD {
                return None;
            }
        }
        self.fill(reached.iter().map(|&at| at.into()), new);
        Some(reached.len() as u64)
    }

    fn replace(&mut self, region: CellBox, old: u32, new: u32) -> u64 {
        let mut count = 0;
        for at in region.cells().filter(|_| old != new) {
            let shapes = self.cells.get(&at.to_array()).map_or(vec![0], |e| e.shapes.clone());
            if shapes.iter().any(|shape| shape >> 8 == old) {
                let swap =
                    |shape: u32| if shape >> 8 == old { pack(new, shape & 127) } else { shape };
                let Entry { shapes, .. } = Entry::of(shapes.into_iter().map(swap).collect());
                self.put(at, Entry { shapes, ..self.get(at) });
                count += 1;
            }
        }
        count
    }

    fn paste(&mut self, region: CellBox, origin: IVec3, code: u32) {
        let matrix = matrix_of(code);
        let turn = |at: IVec3| (matrix * at.as_vec3()).as_ivec3();
        let lowest = turn(region.min).min(turn(region.max));
        let copied = Vec::from_iter(self.positions().filter(|&at| region.contains(at)));
        let mut known: Vec<(Entry, Entry)> = Vec::new();
        let entries = Vec::from_iter(copied.iter().map(|&at| self.get(at)));
        for (at, entry) in copied.into_iter().zip(entries) {
            let place = known.iter().position(|pair| pair.0 == entry).unwrap_or_else(|| {
                known.push((entry.clone(), entry.turned(code)));
                known.len() - 1
            });
            self.put(origin + turn(at) - lowest, known[place].1.clone());
        }
    }
}
