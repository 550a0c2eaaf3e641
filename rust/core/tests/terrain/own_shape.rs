//! Height maps, and the PNG files that they come from.

use voxel_arena_core::terrain::HeightMap;

use super::*;

fn png_file(width: u32, color: png::ColorType, depth: png::BitDepth, bytes: &[u8]) -> Vec<u8> {
    let (mut file, row) = (Vec::new(), width as usize * color.samples() * depth as usize / 8);
    let mut encoder = png::Encoder::new(&mut file, width, (bytes.len() / row) as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

#[test]
fn pixels_are_heights_and_the_edges_go_on() {
    let settings = Settings {
        base_height: 10,
        height_map_height: 100,
        height_map_pixel_size: 4.0,
        caves_enabled: false,
        ..Settings::default()
    };
    let map = HeightMap::new(3, [0.0, 1.0, 0.2, -0.5, 3.0, 0.4].into()).unwrap();
    let definition = Definition { height_map: Some(map), ..settings.into() };
    let (land, terrain) =
        (Land::new(&definition).unwrap(), Terrain::new(definition.clone()).unwrap());
    for (x, z, height) in [
        (0, 0, 10),
        (1, 0, 35),
        (4, 0, 110),
        (4, 2, 210),
        (4, 4, 310),
        (-999, 999, -40),
        (999, -9, 30),
    ] {
        let top = ivec3(x, height, z);
        let grid = generate_box(&terrain, CellBox::single(top).grown(1));
        assert_eq!(land.top(top.xz()), height);
        assert!(
            ![0, 16].map(block).contains(&grid.get(top))
                && [0, 16].map(block).contains(&grid.get(top + IVec3::Y))
        );
    }
    let centered =
        Definition { settings: Settings { height_map_centered: true, ..settings }, ..definition };
    assert_eq!(Land::new(&centered).unwrap().top(IVec2::ZERO), 210);
}

#[test]
fn a_png_keeps_all_of_its_bits() {
    use png::BitDepth::{Eight, Four, Sixteen};
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb};
    let (fine, coarse) = ([0x1234, 0xfffe].map(|n| n as f32 / 65535.0), [0.2, 1.0]);
    let files: [(_, _, &[u8], _); 5] = [
        (Grayscale, Sixteen, &[0x12, 0x34, 0xff, 0xfe], fine),
        (GrayscaleAlpha, Sixteen, &[0x12, 0x34, 0, 0, 0xff, 0xfe, 9, 9], fine),
        (Grayscale, Eight, &[51, 255], coarse),
        (Rgb, Eight, &[51, 1, 2, 255, 3, 4], coarse),
        (Grayscale, Four, &[0x3f], coarse),
    ];
    for (color, depth, bytes, values) in files {
        assert_eq!(
            HeightMap::from_png(&png_file(2, color, depth, bytes)).unwrap().values(),
            values
        );
    }
}

#[test]
fn bad_images_are_refused() {
    let file = png_file(8, png::ColorType::Grayscale, png::BitDepth::Sixteen, &[7; 128]);
    assert!((0..file.len() - 20).all(|length| HeightMap::from_png(&file[..length]).is_err()));
    let mut huge = file.clone();
    huge[16..24].copy_from_slice(&[0, 1, 0, 0, 0, 1, 0, 0]);
    let checksum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert!(HeightMap::from_png(&huge).unwrap_err().to_string().contains("65536x65536"));
    let error = HeightMap::new(2, [0.0, 0.0, 0.0, f32::NAN].into()).unwrap_err();
    assert!(error.to_string().contains("[1, 1]"));
}
