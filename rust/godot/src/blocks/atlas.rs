//! An atlas cut into its tiles.

use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::{Image, Texture2DArray};
use godot::prelude::*;
use voxel_arena_core::voxel::Tile;

use super::once::Once;
use super::textures::Pixels;

/// The most layers that many GPUs allow. `voxel.gdshaderinc` has the same number.
const TILES_PER_ARRAY: usize = 2048;

/// Which texels each slot has: slots count along rows from the top left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    origin: Vector2i,
    pub tile_size: Vector2i,
    separation: Vector2i,
    columns: i32,
    pub slots: usize,
    /// Whether it has tiles after the last slot.
    pub overflows: bool,
}

impl Layout {
    /// Partial tiles at the right and the bottom have no slot.
    pub fn new(area: Rect2i, tile_size: Vector2i, separation: Vector2i) -> Self {
        let grid = (area.size + separation).coord_max(Vector2i::ZERO) / (tile_size + separation);
        let tiles = grid.x as usize * grid.y as usize;
        let slots = tiles.min(Tile::COUNT.into());
        let (origin, columns) = (area.position, grid.x);
        Self { origin, tile_size, separation, columns, slots, overflows: tiles > slots }
    }

    /// One tile.
    pub fn whole(area: Rect2i) -> Self {
        Self::new(area, area.size.coord_max(Vector2i::ONE), Vector2i::ZERO)
    }

    /// Squares one below the other, or one tile if those would not fill it.
    pub fn strip(area: Rect2i) -> Self {
        match area.size.y.checked_rem(area.size.x) {
            Some(0) => Self::new(area, Vector2i::splat(area.size.x), Vector2i::ZERO),
            _ => Self::whole(area),
        }
    }

    /// The slot so many columns to the right of `slot` and so many rows below it, if there is one.
    pub fn slot_beside(self, slot: usize, right: usize, down: usize) -> Option<usize> {
        let columns = self.columns as usize;
        let found = slot + right + down * columns;
        (found < self.slots && slot % columns + right < columns).then_some(found)
    }

    fn region(self, slot: usize) -> Rect2i {
        let place = Vector2i::new(slot as i32 % self.columns, slot as i32 / self.columns);
        Rect2i::new(self.origin + place * (self.tile_size + self.separation), self.tile_size)
    }
}

/// The colour atlas, the normal atlas, or the frames of a block's own image.
pub struct Atlas {
    pub pixels: Arc<Pixels>,
    pub layout: Layout,
    is_normal_map: bool,
    /// The plain ones, and those for cutouts.
    arrays: [Once<Vec<Gd<Texture2DArray>>>; 2],
}

impl PartialEq for Atlas {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels) && self.layout == other.layout
    }
}

impl Atlas {
    pub fn new(pixels: Arc<Pixels>, layout: Layout, is_normal_map: bool) -> Self {
        Self { pixels, layout, is_normal_map, arrays: Default::default() }
    }

    /// Gives `old` if that is the same, since cutting an atlas is slow.
    pub fn reusing(self, old: Option<&Arc<Self>>) -> Arc<Self> {
        old.filter(|old| ***old == self).cloned().unwrap_or_else(|| Arc::new(self))
    }

    /// One slot with mipmaps of its own, so that no other can bleed into it.
    pub fn tile(&self, slot: usize, is_cutout: bool) -> Option<Gd<Image>> {
        let pixels = self.pixels.image().filter(|_| slot < self.layout.slots)?;
        let mut tile = pixels.get_region(self.layout.region(slot))?;
        if !self.is_normal_map {
            // Otherwise the colour under a hole darkens its edge at a distance.
            tile.fix_alpha_edges();
        }
        tile.generate_mipmaps();
        if is_cutout && !self.is_normal_map {
            keep_cover(&mut tile);
        }
        Some(tile)
    }

    /// All tiles, in up to two arrays.
    pub fn arrays(&self, is_cutout: bool) -> &[Gd<Texture2DArray>] {
        self.arrays[usize::from(is_cutout && !self.is_normal_map)].get_or_make(|| {
            let tiles: Vec<_> =
                (0..self.layout.slots).map_while(|slot| self.tile(slot, is_cutout)).collect();
            let array = |tiles: &[Gd<Image>]| {
                let mut array = Texture2DArray::new_gd();
                array.create_from_images(&tiles.iter().cloned().collect::<Array<_>>());
                array
            };
            tiles.chunks(TILES_PER_ARRAY).map(array).collect()
        })
    }

    /// The mean colour of a slot's visible texels, and the mean alpha of all.
    pub fn mean_color(&self, slot: usize) -> Option<[u8; 4]> {
        let pixels = self.pixels.image().filter(|_| slot < self.layout.slots)?;
        let data = pixels.get_region(self.layout.region(slot))?.get_data();
        let texels = data.as_slice().as_chunks::<4>().0;
        let weight: u64 = texels.iter().map(|texel| u64::from(texel[3])).sum();
        let sum = |channel: usize| {
            texels.iter().map(|t| u64::from(t[channel]) * u64::from(t[3])).sum::<u64>()
        };
        let [red, green, blue] = [0, 1, 2].map(|channel| (sum(channel) / weight.max(1)) as u8);
        (weight > 0).then(|| [red, green, blue, (weight / texels.len() as u64) as u8])
    }
}

/// Makes the same share of each mipmap solid as of the tile. Averaged alpha falls below the cut, and
/// so a thin plant would vanish at a distance.
fn keep_cover(tile: &mut Gd<Image>) {
    let (mut data, width, height) = (tile.get_data(), tile.get_width(), tile.get_height());
    let (base, mut rest) =
        data.as_mut_slice().as_chunks_mut::<4>().0.split_at_mut((width * height) as usize);
    let cover = base.iter().filter(|texel| texel[3] >= 128).count() as f32 / base.len() as f32;
    for level in 1..=tile.get_mipmap_count() {
        let count = ((width >> level).max(1) * (height >> level).max(1)) as usize;
        let Some((texels, smaller)) = rest.split_at_mut_checked(count) else { break };
        // The most opaque come first, and equal ones in a scattered order.
        let key = |(at, texel): (u32, &[u8; 4])| {
            u64::from(!texel[3]) << 56
                | u64::from(at.wrapping_mul(0x9E37_79B9) >> 8) << 32
                | u64::from(at)
        };
        let mut keys: Vec<_> = (0..).zip(&*texels).map(key).collect();
        keys.sort_unstable();
        let solid =
            ((cover * count as f32).round() as usize).max(usize::from(cover > 0.0 && count > 1));
        for (rank, key) in keys.into_iter().enumerate() {
            texels[key as u32 as usize][3] = if rank < solid { 255 } else { 0 };
        }
        rest = smaller;
    }
    tile.set_data(width, height, true, Format::RGBA8, &data);
}
