//! The blocks' own images, as slots after those of the atlas.
//!
//! They have any size, and the layers of a texture array have one. So their texels, with all frames
//! and mipmaps, lie end to end in one array, and `voxel.gdshaderinc` does the sampling.

use std::sync::{Arc, Mutex};

use godot::classes::image::Format;
use godot::classes::{Engine, Image, Material, RenderingServer, Texture2D, Texture2DArray};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::blocks::{Block, FaceRules};
use voxel_arena_core::lock;
use voxel_arena_core::voxel::Tile;

use super::atlas::{Atlas, Layout};
use super::main_thread;
use super::once::Once;
use super::textures::{Pixels, Textures};

/// The side of a layer. `voxel.gdshaderinc` has the same number.
const SIDE: usize = 1024;
/// With their mipmaps, so many fill the 256 layers that every GPU allows.
pub const MAX_PIXELS: u64 = 1 << 27;
/// `voxel_time` starts again after so many seconds, as Godot's `TIME` does.
const TIME_CYCLE: f64 = 3600.0;

/// What a block has set.
pub struct BlockTextures {
    /// That of all faces, then that of each.
    pub faces: [Option<Gd<Texture2D>>; 7],
    pub frame_rate: f32,
    pub is_cutout: bool,
}

/// The slots of a block's textures, in the same order.
#[derive(Clone, Copy)]
pub struct ImageSlots([Option<Tile>; 7]);

impl ImageSlots {
    /// Puts them in place of the block's atlas slots, and of the rules that choose among those.
    pub fn apply(self, block: &mut Block, rules: &mut FaceRules) {
        let [all, faces @ ..] = self.0;
        if all.is_some() {
            (block.tile, block.face_tiles) = (all, [None; 6]);
        }
        block.face_tiles = std::array::from_fn(|face| faces[face].or(block.face_tiles[face]));
        for (rule, face) in rules.iter_mut().zip(faces) {
            rule.take_if(|rule| face.or(all).is_some() && rule.inner_tile().image().is_none());
        }
    }
}

#[derive(PartialEq)]
struct BlockImage {
    frames: Atlas,
    /// In hundredths of a frame per second; 0 if there is one frame.
    rate: u16,
    is_cutout: bool,
}

/// Numbers the images of a set's blocks.
#[derive(Default)]
pub struct ImageList {
    images: Vec<BlockImage>,
    known: FxHashMap<(InstanceId, Layout, u16, bool), Tile>,
    pixels: u64,
    is_full: bool,
}

impl ImageList {
    pub fn add(&mut self, block: &BlockTextures, textures: &mut Textures) -> ImageSlots {
        ImageSlots(block.faces.each_ref().map(|face| self.slot(face.as_ref()?, block, textures)))
    }

    fn slot(
        &mut self,
        texture: &Gd<Texture2D>,
        block: &BlockTextures,
        textures: &mut Textures,
    ) -> Option<Tile> {
        let (pixels, region) = textures.region(texture);
        self.part(pixels, region, block)
    }

    /// The slot of a part of a texture, as an image of `block`.
    pub fn part(
        &mut self,
        pixels: Arc<Pixels>,
        region: Rect2i,
        block: &BlockTextures,
    ) -> Option<Tile> {
        let rate = (block.frame_rate * 100.0).round() as u16;
        let layout = if rate > 0 { Layout::strip(region) } else { Layout::whole(region) };
        let (rate, is_cutout) = (if layout.slots > 1 { rate } else { 0 }, block.is_cutout);
        let key = (pixels.texture.instance_id(), layout, rate, is_cutout);
        if layout.slots == 0 || self.known.contains_key(&key) {
            return self.known.get(&key).copied();
        }
        let total = self.pixels + region.size.x as u64 * region.size.y as u64;
        let tile = Tile::of_image(self.images.len()).filter(|_| total <= MAX_PIXELS);
        self.is_full |= tile.is_none();
        self.known.insert(key, tile?);
        self.pixels = total;
        self.images.push(BlockImage { frames: Atlas::new(pixels, layout, false), rate, is_cutout });
        tile
    }

    pub fn problem(&self) -> Option<String> {
        self.is_full.then(|| format!("The blocks have more than {} images of their own, or more than {MAX_PIXELS} pixels in them, so the last are not shown. Use fewer or smaller ones.", Tile::IMAGE_COUNT))
    }
}

/// All images of a block set.
#[derive(Default)]
pub struct Images {
    list: Vec<BlockImage>,
    array: Once<Option<Gd<Texture2DArray>>>,
    /// The materials that are told the time.
    animated: Mutex<Vec<InstanceId>>,
}

impl Images {
    /// Gives `old` if that has the same images.
    pub fn reusing(list: ImageList, old: &Arc<Self>) -> Arc<Self> {
        match list.images == old.list {
            true => old.clone(),
            false => Arc::new(Self { list: list.images, ..Self::default() }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The frames of an image, by [`Tile::image`].
    pub fn frames(&self, image: usize) -> Option<&Atlas> {
        self.list.get(image).map(|image| &image.frames)
    }

    pub fn all_frames(&self) -> impl Iterator<Item = &Atlas> {
        self.list.iter().map(|image| &image.frames)
    }

    pub fn array(&self) -> Option<&Gd<Texture2DArray>> {
        let make = || {
            let mut texels = (!self.is_empty()).then(|| self.texels())?;
            let rows = texels.len().div_ceil(4 * SIDE).min(SIDE);
            texels.resize(texels.len().next_multiple_of(4 * SIDE * rows), 0);
            let layer = |bytes: &[u8]| {
                let bytes = PackedByteArray::from(bytes);
                Image::create_from_data(SIDE as i32, rows as i32, false, Format::RGBA8, &bytes)
            };
            let layers: Array<_> = texels.chunks(4 * SIDE * rows).filter_map(layer).collect();
            let mut array = Texture2DArray::new_gd();
            array.create_from_images(&layers);
            Some(array)
        };
        self.array.get_or_make(make).as_ref()
    }

    /// Each number takes a texel. First comes the count of images. Each then has four: where its
    /// texels start, or 0 if it has none; its size; the length of a frame; its frames and their rate.
    fn texels(&self) -> Vec<u8> {
        let mut table = vec![self.list.len()];
        let mut texels = vec![0; 4 * (1 + 4 * self.list.len())];
        for BlockImage { frames, rate, is_cutout } in &self.list {
            let (start, Layout { tile_size, slots, .. }) = (texels.len() / 4, frames.layout);
            for frame in (0..slots).map_while(|slot| frames.tile(slot, *is_cutout)) {
                texels.extend(frame.get_data().as_slice());
            }
            let length = (texels.len() / 4 - start) / slots;
            table.extend([
                if length == 0 { 0 } else { start },
                (tile_size.x | tile_size.y << 16) as usize,
                length,
                slots | usize::from(*rate) << 16,
            ]);
        }
        for (texel, number) in texels.as_chunks_mut().0.iter_mut().zip(table) {
            *texel = (number as u32).to_le_bytes();
        }
        texels
    }

    /// Sets `voxel_time` in each frame while `material` lives, if an image moves. With `TIME`, Godot
    /// would redraw the editor and the shadows of cutouts all the time, in every user's shader.
    pub fn animate(self: &Arc<Self>, material: &Gd<Material>) {
        if !self.list.iter().any(|image| image.rate > 0) {
            return;
        }
        let mut animated = lock(&self.animated);
        if animated.is_empty() {
            let this = self.clone();
            main_thread::defer(move || this.show_time(0.0));
        }
        animated.retain(|&id| id != material.instance_id());
        animated.push(material.instance_id());
    }

    fn show_time(self: &Arc<Self>, time: f64) {
        let mut animated = lock(&self.animated);
        animated.retain(|&id| {
            let set = |material: &Gd<Material>| {
                let (rid, time) = (material.get_rid(), time.to_variant());
                RenderingServer::singleton().material_set_param(rid, "voxel_time", &time);
            };
            Gd::try_from_instance_id(id).inspect(set).is_ok()
        });
        if !animated.is_empty() {
            let this = Arc::downgrade(self);
            main_thread::next_frame(move || {
                this.upgrade().inspect(|this| this.show_time((time + frame_time()) % TIME_CYCLE));
            });
        }
    }
}

fn frame_time() -> f64 {
    let tree = Engine::singleton().get_main_loop().and_then(|l| l.try_cast::<SceneTree>().ok());
    tree.and_then(|tree| tree.get_root()).map_or(0.0, |root| root.get_process_delta_time())
}
