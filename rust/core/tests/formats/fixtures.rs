//! Files that each version wrote. They must stay readable, so they are never written again.

use voxel_arena_core::blocks::BlockLight;
use voxel_arena_core::formats::record::{Decoder, Encoder};
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::formats::{FormatError, patch, pattern};

use crate::samples;
use crate::voxels;

/// A format, and its fixture.
pub struct Format {
    pub name: &'static str,
    pub magic: &'static [u8],
    pub fixture: &'static [u8],
    /// Reads bytes, and says whether they hold what the fixture does.
    pub read: fn(&[u8]) -> Result<bool, FormatError>,
}

impl Format {
    /// The fixture's parts.
    pub fn parts(&self) -> &'static [u8] {
        &self.fixture[self.magic.len() + 5..]
    }
}

macro_rules! format_of {
    ($name:ident, $magic:literal, $decode:expr) => {
        Format {
            name: stringify!($name),
            magic: $magic,
            fixture: include_bytes!(concat!(
                "../../../../tests/fixtures/formats/",
                stringify!($name),
                "_v1.vxa"
            )),
            read: |bytes| $decode(bytes).map(|read| read == samples::$name()),
        }
    };
}

pub const FORMATS: [Format; 5] = [
    format_of!(record, b"", |bytes| Decoder::default().decode(bytes)),
    format_of!(layer, b"VXAL", voxels::decode),
    format_of!(save, b"VXAS", Save::decode),
    format_of!(patch, b"VXAP", patch::decode),
    format_of!(pattern, b"VXAT", pattern::decode),
];

#[test]
fn each_fixture_holds_exactly_its_sample() {
    for format in FORMATS {
        assert_eq!((format.read)(format.fixture), Ok(true), "{}", format.name);
    }
}

#[test]
fn a_save_holds_the_light_of_its_blocks() {
    let bytes = include_bytes!("../../../../tests/fixtures/formats/save_v1_light.vxa");
    let save = Save::decode(bytes).unwrap();
    let light = BlockLight { emission: 12, color: [1.0, 0.5, 0.25], absorption: Some(3) };
    assert_eq!(save.blocks[0].light, light);
    assert_eq!(Save::decode(&save.encode().unwrap()), Ok(save));
}

#[test]
fn only_a_record_with_flowing_fluid_is_of_version_2() {
    let bytes = include_bytes!("../../../../tests/fixtures/formats/record_v2.vxa");
    assert_eq!(Decoder::default().decode(bytes), Ok(samples::record_2()));
    let versions =
        [samples::record(), samples::record_2()].map(|chunk| Encoder::default().encode(&chunk)[4]);
    assert_eq!(versions, [1, 2]);
}

#[test]
fn a_save_holds_its_ticks() {
    let bytes = include_bytes!("../../../../tests/fixtures/formats/save_v1_ticks.vxa");
    assert_eq!(Save::decode(bytes), Ok(samples::save_with_ticks()));
    assert_eq!(Save::decode(&samples::save_with_ticks().encode().unwrap()), Save::decode(bytes));
}

#[test]
fn a_save_holds_the_images_of_its_blocks() {
    let bytes = include_bytes!("../../../../tests/fixtures/formats/save_v1_images.vxa");
    let mut save = Save::decode(bytes).unwrap();
    assert_eq!(Save::decode(&save.encode().unwrap()).as_ref(), Ok(&save));
    let images = save.blocks[0].images.as_mut().unwrap();
    assert_eq!((images.frame_rate, images.faces), (2.5, [1, 1, 0, 2, 3, 0, 0]));
    assert_eq!(Vec::from_iter(images.images.iter().map(|i| i.decoded_pixels())), [8 * 16, 0, 0]);
    images.faces[6] = 4;
    assert!(save.encode().is_err(), "there is no fourth image");
}

#[test]
fn a_save_holds_the_path_fields_of_its_blocks() {
    let bytes = include_bytes!("../../../../tests/fixtures/formats/save_v1_paths.vxa");
    let save = Save::decode(bytes).unwrap();
    let fields = save.blocks.iter().map(|block| (block.path.cost, block.path.is_climbable));
    assert_eq!(Vec::from_iter(fields), [(0.25, true), (f32::INFINITY, false)]);
    assert_eq!(Save::decode(&save.encode().unwrap()), Ok(save));
}
