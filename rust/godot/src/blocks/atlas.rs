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

    fn region(self, slot: usize) -> Rect2i {
        let place = Vector2i::new(slot as i32 % self.columns, slot as i32 / self.columns);
        Rect2i::new(place * self.tile_size, self.tile_size)
    }
}

/// The colour atlas or the normal atlas. Its pixels are read only when something is drawn.
pub struct Atlas {
    texture: Gd<Texture2D>,
    pub layout: Layout,
    is_normal_map: bool,
    pixels: Once<Option<Gd<Image>>>,
    arrays: Once<Vec<Gd<Texture2DArray>>>,
}

impl Atlas {
    pub fn new(texture: &Gd<Texture2D>, layout: Layout, is_normal_map: bool) -> Self {
        Self {
            texture: texture.clone(),
            layout,
            is_normal_map,
            pixels: Once::default(),
            arrays: Once::default(),
        }
    }

    /// None on a dedicated server, whose textures are placeholders.
    fn pixels(&self) -> Option<&Gd<Image>> {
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
    pub fn tile(&self, slot: usize) -> Option<Gd<Image>> {
        let pixels = self.pixels().filter(|_| slot < self.layout.slots)?;
        let mut tile = pixels.get_region(self.layout.region(slot))?;
        if !self.is_normal_map {
            // Otherwise the colour under a hole darkens its edge at a distance.
            tile.fix_alpha_edges();
        }
        tile.generate_mipmaps();
        Some(tile)
    }

    /// All tiles, in up to two arrays.
    pub fn arrays(&self) -> &[Gd<Texture2DArray>] {
        self.arrays.get_or_make(|| {
            let tiles: Vec<_> = (0..self.layout.slots).map_while(|slot| self.tile(slot)).collect();
            let array = |tiles: &[Gd<Image>]| {
                let mut array = Texture2DArray::new_gd();
                array.create_from_images(&tiles.iter().cloned().collect::<Array<_>>());
                array
            };
            tiles.chunks(TILES_PER_ARRAY).map(array).collect()
        })
    }

    /// The mean colour of a slot's visible texels.
    pub fn mean_color(&self, slot: usize) -> Option<[u8; 3]> {
        let pixels = self.pixels().filter(|_| slot < self.layout.slots)?;
        let data = pixels.get_region(self.layout.region(slot))?.get_data();
        let texels = data.as_slice().as_chunks::<4>().0;
        let weight: u64 = texels.iter().map(|texel| u64::from(texel[3])).sum();
        let sum = |channel: usize| {
            texels.iter().map(|t| u64::from(t[channel]) * u64::from(t[3])).sum::<u64>()
        };
        (weight > 0).then(|| [0, 1, 2].map(|channel| (sum(channel) / weight) as u8))
    }
}
