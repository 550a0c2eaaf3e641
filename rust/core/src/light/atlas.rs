//! All of a world's light as the layers of one texture array. `voxel.gdshaderinc` reads it.
//!
//! It is made of equal pages. Page 0 is a hash table from regions of 16 sections a side to their
//! pages. A region's page has an entry for each section: 0 for the open sky, [`UNIFORM`] with a light, or
//! [`PER_CELL`] with the page of its texels.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::Light;
use super::section_light::{Drawn, TEXELS, Texels};
use crate::meshing::Section;

const UNIFORM: u32 = 1 << 16;
const PER_CELL: u32 = 2 << 16;
/// Of the hash table, which takes two texels for each. It is a prime.
const SLOTS: u32 = 2909;
/// Keeps the table's probes short.
const MAX_REGIONS: usize = 2048;
const MAX_PAGES: usize = 1 << 16;
/// The most that many GPUs allow.
const MAX_LAYERS: usize = 2048;
/// The texture grows while it still has room for this many pages, which is more than a step shows.
const SPARE_PAGES: usize = 32;

/// What must be done to the texture.
#[derive(Debug, PartialEq)]
pub enum Upload {
    /// It must be made anew, with this many layers.
    All(usize),
    /// One layer has changed.
    Layer(usize),
}

/// The pages, and which of them the texture lacks. A clone shares the pages.
#[derive(Clone)]
pub struct Atlas {
    pages: Vec<Option<Arc<Texels>>>,
    free: BTreeSet<usize>,
    /// Each one's page, and how many of its entries are not 0.
    regions: FxHashMap<IVec3, (usize, usize)>,
    /// How many pages the texture has room for.
    capacity: usize,
    changed_texels: BTreeSet<usize>,
    changed_tables: BTreeSet<usize>,
}

impl Default for Atlas {
    fn default() -> Self {
        let (free, regions, capacity, changed_texels, changed_tables) = Default::default();
        Self { pages: vec![None], free, regions, capacity, changed_texels, changed_tables }
    }
}

impl Atlas {
    /// Of a layer, in texels of four bytes.
    pub const WIDTH: usize = 72;
    /// The size of a page.
    pub const PAGE_BYTES: usize = size_of::<Texels>();

    fn page_mut(&mut self, page: usize) -> &mut Texels {
        self.changed_tables.insert(page);
        Arc::make_mut(self.pages[page].get_or_insert_with(|| Arc::new([0; TEXELS])))
    }

    fn allocate(&mut self) -> Option<usize> {
        self.free.pop_first().or_else(|| {
            (self.pages.len() < MAX_PAGES).then(|| self.pages.push(None))?;
            Some(self.pages.len() - 1)
        })
    }

    fn release(&mut self, page: usize) {
        self.pages[page] = None;
        self.free.insert(page);
    }

    fn write_table(&mut self) {
        let regions =
            Vec::from_iter(self.regions.iter().map(|(&at, region)| (at, region.0 as u32)));
        let table = self.page_mut(0);
        table.fill(0);
        for (region, page) in regions {
            let [x, y, z] = region.to_array().map(|axis| u32::from(axis as u16));
            let hash = (x | y << 16).wrapping_mul(0x9E37_79B1) ^ z.wrapping_mul(0x85EB_CA77);
            let mut slots = (0..SLOTS).map(|probe| (((hash >> 8) + probe) % SLOTS) as usize);
            let slot = slots.find(|slot| table[2 * slot + 1] == 0).expect("it is never full");
            table[2 * slot..][..2].copy_from_slice(&[x | y << 16, z | page << 16]);
        }
    }

    /// Past its limits a section shows the open sky.
    pub(super) fn set(&mut self, Section { coords, .. }: Section, light: Drawn<'_>) -> Option<()> {
        let (region, index) = (coords >> 4, (coords & 15).dot(IVec3::new(1, 256, 16)) as usize);
        if !self.regions.contains_key(&region) {
            let is_needed = light != Drawn::Uniform(Light::SKY) && self.regions.len() < MAX_REGIONS;
            let page = is_needed.then(|| self.allocate())??;
            self.page_mut(page);
            self.regions.insert(region, (page, 0));
            self.write_table();
        }
        let (page, count) = self.regions[&region];
        let old = self.pages[page].as_ref()?[index];
        let old_page = (old & PER_CELL != 0).then_some(usize::from(old as u16));
        let new = match light {
            Drawn::Uniform(light) => {
                old_page.into_iter().for_each(|page| self.release(page));
                if light == Light::SKY { 0 } else { UNIFORM | u32::from(light.0) }
            }
            Drawn::PerCell(texels) => {
                let own = old_page.or_else(|| self.allocate())?;
                self.pages[own] = Some(texels.clone());
                self.changed_texels.insert(own);
                PER_CELL | own as u32
            }
        };
        if new != old {
            self.page_mut(page)[index] = new;
        }
        let count = count + usize::from(new != 0) - usize::from(old != 0);
        self.regions.insert(region, (page, count));
        if count == 0 {
            self.regions.remove(&region);
            self.release(page);
            self.write_table();
        }
        Some(())
    }

    /// Has the next upload be of all layers.
    pub fn forget_texture(&mut self) {
        self.capacity = 0;
    }

    fn pages_per_layer(&self) -> usize {
        self.capacity.div_ceil(MAX_LAYERS)
    }

    /// How many more pages the texture takes.
    pub fn room(&self) -> usize {
        (self.capacity + self.free.len()).saturating_sub(self.pages.len())
    }

    /// Whether to [`Self::grow`] before more is shown, so that no upload need be of all layers.
    pub fn is_nearly_full(&self) -> bool {
        self.room() < SPARE_PAGES && self.capacity < MAX_PAGES
    }

    /// Gives the number of layers of a larger texture, which must be made of the pages as they are now.
    pub fn grow(&mut self) -> usize {
        let wanted = self.pages.len() + SPARE_PAGES.max(self.pages.len() / 4);
        self.capacity = wanted.next_power_of_two().min(MAX_PAGES);
        (self.changed_texels, self.changed_tables) = Default::default();
        self.capacity / self.pages_per_layer()
    }

    /// The next change that the texture lacks. Those to the tables, which most changes touch, are left
    /// for a frame's last call, which `is_last`.
    pub fn take_upload(&mut self, is_last: bool) -> Option<Upload> {
        if self.pages.len() > self.capacity {
            if !is_last {
                return None;
            }
            return Some(Upload::All(self.grow()));
        }
        let tables = self.changed_tables.first().filter(|_| is_last);
        let count = self.pages_per_layer();
        let layer = self.changed_texels.first().or(tables)? / count;
        for page in layer * count..(layer + 1) * count {
            self.changed_texels.remove(&page);
            self.changed_tables.remove(&page);
        }
        Some(Upload::Layer(layer))
    }

    /// Of a layer, in texels.
    pub fn height(&self) -> usize {
        self.pages_per_layer() * TEXELS / Self::WIDTH
    }

    /// The bytes of each page of a layer; none for one that is not in use.
    pub fn layer(&self, layer: usize) -> impl Iterator<Item = Option<&[u8]>> {
        let count = self.pages_per_layer();
        let bytes =
            |page| Some(bytemuck::cast_slice(&self.pages.get::<usize>(page)?.as_ref()?[..]));
        (layer * count..(layer + 1) * count).map(bytes)
    }

    /// The memory of its pages.
    pub fn bytes(&self) -> usize {
        (self.pages.len() - self.free.len()) * Self::PAGE_BYTES
    }
}
