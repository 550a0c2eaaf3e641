//! The images of a block in a save.

use super::FormatError;
use super::error::ensure;
use super::wire::{Reader, Writer};

/// One texture of a block.
#[derive(Clone, Debug, PartialEq)]
pub enum SavedImage {
    /// An image file of the game, and the x, y, width and height of the part that is shown.
    File(String, [u16; 4]),
    /// The pixels of a texture that has no file.
    Png(Vec<u8>),
}

/// A block's `tile_texture`, `face_textures` and `tile_frame_rate`.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedImages {
    /// In frames per second.
    pub frame_rate: f32,
    /// The image of all faces, then that of each: 0 for none, else its place in `images` plus 1.
    pub faces: [u8; 7],
    /// At most seven.
    pub images: Vec<SavedImage>,
}

impl SavedImage {
    /// How many pixels decoding it would make, by what a PNG's header says.
    pub fn decoded_pixels(&self) -> u64 {
        let Self::Png(png) = self else { return 0 };
        let side = |at: usize| Some(u64::from(u32::from_be_bytes(*png.get(at..)?.first_chunk()?)));
        let size = side(16).zip(side(20)).filter(|_| png[12..16] == *b"IHDR");
        size.map_or(u64::MAX, |(width, height)| width * height)
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        if reader.choice(&[false, true])? {
            return Ok(Self::Png(reader.bytes()?.into()));
        }
        let (path, mut region) = (reader.text()?, [0; 4]);
        for value in &mut region {
            *value = u16::try_from(reader.number()?)
                .map_err(|_| FormatError::Damaged("a block's image is too large"))?;
        }
        Ok(Self::File(path, region))
    }
}

impl SavedImages {
    /// The highest `tile_frame_rate`.
    pub const MAX_FRAME_RATE: f32 = 120.0;

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.float(self.frame_rate);
        writer.raw(&self.faces);
        for image in &self.images {
            writer.byte(matches!(image, SavedImage::Png(_)).into());
            match image {
                SavedImage::Png(png) => writer.bytes(png),
                SavedImage::File(path, region) => {
                    writer.bytes(path.as_bytes());
                    region.iter().for_each(|&value| writer.number(value.into()));
                }
            }
        }
    }

    pub(super) fn read(mut part: Reader<'_>) -> Result<Self, FormatError> {
        let (frame_rate, mut faces, mut images) = (part.float()?, [0; 7], Vec::new());
        faces.copy_from_slice(part.raw(7)?);
        while !part.is_empty() && images.len() < faces.len() {
            images.push(SavedImage::read(&mut part)?);
        }
        let is_valid = (0.0..=Self::MAX_FRAME_RATE).contains(&frame_rate)
            && faces.iter().all(|&face| usize::from(face) <= images.len())
            && part.is_empty();
        ensure(is_valid, "a block's images are out of range")?;
        Ok(Self { frame_rate, faces, images })
    }
}
