//! An atlas cut into its tiles.

use godot::classes::image::Format;
use godot::classes::{Image, Texture2D, Texture2DArray};
use godot::prelude::*;
use voxel_arena_core::voxel::Tile;

use super::once::Once;

/// The most layers that many GPUs allow. `voxel.gdshaderinc` has the same number.
const TILES_PER_ARRAY: usize = 2048;

/// Which texels each slot has: slots count along rows from the top left.
#[derive(Clone, Copy)]
pub struct Layout {
    tile_size: Vector2i,
    columns: i32,
    pub slots: usize,
    /// Whether the tile size divides the atlas.
    pub is_even: bool,
}

impl Layout {
    /// Partial tiles at the right and the bottom have no slot.
    pub fn new(atlas: &Gd<Texture2D>, tile_size: Vector2i) -> Self {
        let (columns, rows) = (atlas.get_width() / tile_size.x, atlas.get_height() / tile_size.y);
        Self {
            tile_size,
            columns,
            slots: (columns as usize * rows as usize).min(Tile::COUNT.into()),
            is_even: atlas.get_width() % tile_size.x == 0 && atlas.get_height() % tile_size.y == 0,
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
        Rect2i::new(place * self.tile_size, self.tile_size)
    }
}

/// The colour atlas or the normal atlas.
pub struct Atlas {
    texture: Gd<Texture2D>,
    pub layout: Layout,
    is_normal_map: bool,
    pixels: Once<Option<Gd<Image>>>,
    /// The plain ones, and those for cutouts.
    arrays: [Once<Vec<Gd<Texture2DArray>>>; 2],
}

impl Atlas {
    pub fn new(texture: &Gd<Texture2D>, layout: Layout, is_normal_map: bool) -> Self {
        Self {
            texture: texture.clone(),
            layout,
            is_normal_map,
            pixels: Once::default(),
            arrays: Default::default(),
        }
    }

    /// Takes the pixels that `old` has read, if they are of the same texture.
    pub fn reusing(self, old: Option<&Self>) -> Self {
        if let Some(pixels) =
            old.filter(|old| old.texture == self.texture).and_then(|old| old.pixels.get())
        {
            self.pixels.get_or_make(|| pixels.clone());
        }
        self
    }

    pub fn is_read(&self) -> bool {
        self.pixels.get().is_some()
    }

    /// None on a dedicated server, whose textures are placeholders. The first call waits for the
    /// main thread.
    pub fn pixels(&self) -> Option<&Gd<Image>> {
        let read = || {
            let mut image = Image::new_gd();
            image.copy_from(&self.texture.get_image().filter(|image| !image.is_empty())?);
            if image.is_compressed() {
                image.decompress();
            }
            image.clear_mipmaps();
            image.convert(Format::RGBA8);
            Some(image)
        };
        self.pixels.get_or_make(read).as_ref()
    }

    /// One slot with mipmaps of its own, so that no other can bleed into it.
    pub fn tile(&self, slot: usize, is_cutout: bool) -> Option<Gd<Image>> {
        let pixels = self.pixels().filter(|_| slot < self.layout.slots)?;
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
        let pixels = self.pixels().filter(|_| slot < self.layout.slots)?;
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
