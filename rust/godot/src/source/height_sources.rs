//! Reading a user's own shape of the land: an `Image`, or a `FastNoiseLite`.

use std::sync::Mutex;

use godot::classes::image::Format;
use godot::classes::{FileAccess, Image};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::glam::Vec2;
use voxel_arena_core::lock;
use voxel_arena_core::terrain::{HeightMap, HeightMapError, HeightNoise};

use crate::files;
use crate::report::Failure;

pub(super) fn read_noise(noise: &Gd<Resource>) -> Result<HeightNoise, String> {
    if !noise.is_class("FastNoiseLite") {
        return Err(format!("it is a {}, but must be a FastNoiseLite", noise.get_class()));
    }
    let offset = noise.get("offset").to::<Vector3>();
    let number = |name: &str| noise.get(name).try_to_relaxed().unwrap_or(f64::NAN);
    HeightNoise::new(Vec2::new(offset.x, offset.y), number).map_err(|cause| cause.to_string())
}

fn map_of(image: &Gd<Image>) -> Result<HeightMap, HeightMapError> {
    let [width, height] = [image.get_width(), image.get_height()].map(i32::cast_unsigned);
    HeightMap::check_size(width, height)?;
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    copy.decompress();
    copy.clear_mipmaps();
    copy.convert(Format::RF);
    HeightMap::new(width, copy.get_data().to_float32_array().as_slice().into())
}

/// Keeps the last image's values, since a large one takes long to convert.
#[derive(Default)]
pub(super) struct MapReader(Mutex<Option<(PackedByteArray, Layout, HeightMap)>>);

type Layout = (Vector2i, Format);

impl MapReader {
    pub(super) fn read(&self, image: &Gd<Image>) -> Result<HeightMap, HeightMapError> {
        // The image shares its bytes with the array here until it writes to them.
        let (bytes, layout) = (image.get_data(), (image.get_size(), image.get_format()));
        let mut last = lock(&self.0);
        match &*last {
            Some((held, same, map))
                if *same == layout && std::ptr::eq(held.as_slice(), bytes.as_slice()) =>
            {
                Ok(map.clone())
            }
            _ => Ok(last.insert((bytes, layout, map_of(image)?)).2.clone()),
        }
    }
}

/// An image file as one float for each pixel.
pub fn load_map(path: &GString) -> Result<Gd<Image>, Failure> {
    if !FileAccess::file_exists(path) {
        return Err(files::failure_of(Error::ERR_FILE_NOT_FOUND));
    }
    let map = if path.get_extension().to_lower() == "png" {
        HeightMap::from_png(files::read(path, |_, _| Ok(()))?.as_slice())
    } else {
        let mut image = Image::new_gd();
        // By its path in the system, or Godot warns that an export will not have the file.
        files::check(image.load(&*files::system_path(path)?.to_string_lossy()))?;
        map_of(&image)
    };
    let map = map.map_err(|cause| Failure::new(Error::ERR_FILE_CORRUPT, cause))?;
    let (size, bytes) = (map.size(), PackedFloat32Array::from(map.values()).to_byte_array());
    let image = Image::create_from_data(size.x, size.y, false, Format::RF, &bytes);
    image.ok_or_else(|| files::failure_of(Error::ERR_CANT_CREATE))
}
