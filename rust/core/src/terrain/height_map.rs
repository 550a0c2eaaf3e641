//! An image whose brightness is the height of the land.

use std::io::Cursor;
use std::sync::Arc;

use glam::{DVec2, IVec2};

/// That of an image of 8,192 by 8,192, with room for one more row and column, as tools write them.
const MAX_PIXELS: u64 = 8193 * 8193;

/// Why an image is no height map.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum HeightMapError {
    #[error("the image has {0}x{1} pixels, but must have from 1 to {MAX_PIXELS}")]
    WrongSize(u32, u32),
    #[error("the pixel at {0} is not a finite number")]
    NotFinite(IVec2),
    #[error("it is not a whole PNG file: {0}")]
    Png(#[from] png::DecodingError),
}

/// A value for each pixel: 0 for black and 1 for white, but any number will do. Clones share them.
#[derive(Clone, Debug)]
pub struct HeightMap {
    size: IVec2,
    values: Arc<[f32]>,
    range: [f32; 2],
}

impl HeightMap {
    /// To be called before making the values.
    pub fn check_size(width: u32, height: u32) -> Result<(), HeightMapError> {
        let fits = (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)));
        fits.then_some(()).ok_or(HeightMapError::WrongSize(width, height))
    }

    /// From whole rows of `width` values.
    pub fn new(width: u32, values: Arc<[f32]>) -> Result<Self, HeightMapError> {
        let height = (values.len() as u32).checked_div(width).unwrap_or(0);
        Self::check_size(width, height)?;
        let size = IVec2::new(width as i32, height as i32);
        if let Some(bad) = values.iter().position(|value| !value.is_finite()) {
            return Err(HeightMapError::NotFinite(IVec2::new(
                bad as i32 % size.x,
                bad as i32 / size.x,
            )));
        }
        let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
        Ok(Self { size, range: values.iter().fold([f32::MAX, f32::MIN], widen), values })
    }

    /// From the grey or the red of a PNG file, with all of its 16 bits.
    pub fn from_png(bytes: &[u8]) -> Result<Self, HeightMapError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let (width, height) = decoder.read_header_info()?.size();
        Self::check_size(width, height)?;
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut pixels)?;
        let depth = frame.bit_depth as usize / 8;
        let pixels = pixels[..frame.buffer_size()].chunks_exact(depth * frame.color_type.samples());
        // One byte, taken twice, is the same share of 16 bits.
        let value = |pixel: &[u8]| f32::from(u16::from_be_bytes([pixel[0], pixel[depth - 1]]));
        Self::new(frame.width, pixels.map(|pixel| value(pixel) / f32::from(u16::MAX)).collect())
    }

    /// In pixels.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The least and the greatest value.
    pub(super) fn range(&self) -> [f32; 2] {
        self.range
    }

    /// Blends between pixels. The edges go on for ever.
    pub(super) fn at(&self, pixel: DVec2) -> f32 {
        let pixel = pixel.clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let low = pixel.as_ivec2();
        let (high, part) = ((low + 1).min(self.size - 1), pixel - low.as_dvec2());
        let value = |x: i32, y: i32| f64::from(self.values[(x + y * self.size.x) as usize]);
        let row = |y| value(low.x, y) + (value(high.x, y) - value(low.x, y)) * part.x;
        (row(low.y) + (row(high.y) - row(low.y)) * part.y) as f32
    }
}
