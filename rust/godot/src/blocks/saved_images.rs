//! A block's own images, to and from a save file.

use godot::classes::{AtlasTexture, Image, ImageTexture, ResourceLoader, Texture2D};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::block_images::{SavedImage, SavedImages};

use super::images::BlockTextures;
use super::textures::Textures;
use super::{VoxelBlock, main_thread};

const IMAGE_FILES: [&str; 9] = ["png", "jpg", "jpeg", "webp", "svg", "tga", "bmp", "exr", "hdr"];
/// In all PNGs of a save. A blank one is tiny, and its pixels are not.
const MAX_PIXELS: u64 = 1 << 23;

/// A save comes from a player, and must not have the game load anything else.
fn is_image_of_game(path: &GString) -> bool {
    let extension = path.get_extension().to_lower();
    path.begins_with("res://")
        && !path.contains("..")
        && IMAGE_FILES.iter().any(|e| extension == *e)
}

/// Takes the images of one save's blocks, as far as [`ImageLoader`] would read them.
#[derive(Default)]
pub struct ImageSaver {
    pixels: u64,
}

impl ImageSaver {
    /// None if the block has no image.
    pub fn save(&mut self, block: &BlockTextures, textures: &mut Textures) -> Option<SavedImages> {
        let mut seen = Vec::<(InstanceId, u8)>::new();
        let mut images = Vec::new();
        let mut place = |texture: &Gd<Texture2D>| {
            let known =
                seen.iter().find(|(id, _)| *id == texture.instance_id()).map(|known| known.1);
            known.or_else(|| {
                images.push(self.save_one(texture, textures)?);
                seen.push((texture.instance_id(), images.len() as u8));
                Some(images.len() as u8)
            })
        };
        let faces =
            block.faces.each_ref().map(|face| face.as_ref().and_then(&mut place).unwrap_or(0));
        (!images.is_empty()).then_some(SavedImages { frame_rate: block.frame_rate, faces, images })
    }

    fn save_one(&mut self, texture: &Gd<Texture2D>, textures: &mut Textures) -> Option<SavedImage> {
        let (pixels, region @ Rect2i { position, size }) = textures.region(texture);
        let path = pixels.texture.get_path();
        if is_image_of_game(&path) {
            // A file may grow, and all of it is then still shown.
            let part = if pixels.texture == *texture { Vector2i::ZERO } else { size };
            let region = [position.x, position.y, part.x, part.y].map(|value| value as u16);
            return Some(SavedImage::File(path.to_string(), region));
        }
        let total = self.pixels + size.x as u64 * size.y as u64;
        if total > MAX_PIXELS {
            return None;
        }
        if !pixels.is_read() {
            let pixels = pixels.clone();
            main_thread::run(move || _ = pixels.image())?;
        }
        let image = pixels.image().filter(|_| region.has_area())?.get_region(region)?;
        self.pixels = total;
        Some(SavedImage::Png(image.save_png_to_buffer().to_vec()))
    }
}

/// Gives the blocks of one save their images. A block does without one that the game no longer has.
pub struct ImageLoader {
    pixels_left: u64,
}

impl Default for ImageLoader {
    fn default() -> Self {
        Self { pixels_left: MAX_PIXELS }
    }
}

impl ImageLoader {
    pub fn restore(&mut self, block: &mut Gd<VoxelBlock>, saved: &SavedImages) {
        let textures = Vec::from_iter(saved.images.iter().map(|image| self.texture(image)));
        let [all, faces @ ..] =
            saved.faces.map(|place| textures.get(usize::from(place).checked_sub(1)?)?.clone());
        let mut block = block.bind_mut();
        block.set_tile_texture(all);
        if faces.iter().any(Option::is_some) {
            block.set_face_textures(faces.into_iter().collect());
        }
        block.set_tile_frame_rate(saved.frame_rate.into());
    }

    fn texture(&mut self, saved: &SavedImage) -> Option<Gd<Texture2D>> {
        self.pixels_left = self.pixels_left.checked_sub(saved.decoded_pixels())?;
        match saved {
            SavedImage::Png(png) => {
                let mut image = Image::new_gd();
                let is_read = image.load_png_from_buffer(&png[..].into()) == Error::OK;
                Some(ImageTexture::create_from_image(is_read.then_some(&image)?)?.upcast())
            }
            SavedImage::File(path, region) => {
                let path = GString::from(path);
                let exists = is_image_of_game(&path) && ResourceLoader::singleton().exists(&path);
                let sheet = exists.then(|| try_load::<Texture2D>(&path).ok())??;
                if *region == [0; 4] {
                    return Some(sheet);
                }
                let (mut part, [x, y, width, height]) =
                    (AtlasTexture::new_gd(), region.map(f32::from));
                part.set_atlas(&sheet);
                part.set_region(Rect2::from_components(x, y, width, height));
                Some(part.upcast())
            }
        }
    }
}
