//! The palette, and each type of material.

use super::super::VoxMaterial;
use super::build::*;
use super::{colors, read};

/// Opacity, roughness, metallic and emission.
type Finish = [f32; 4];

const PLAIN: Finish = [1.0, 1.0, 0.0, 0.0];

/// The finish of colour index 1.
fn finish_from(material: Bytes) -> Finish {
    let VoxMaterial { color, opacity, roughness, metallic, emission } =
        read(&file(&[dot(1), palette(), material])).material(1);
    assert_eq!(color, [0, 1, 2]);
    [opacity, roughness, metallic, emission]
}

fn finish(kind: &str, sliders: Pairs) -> Finish {
    finish_from(material(1, &[&[("_type", kind)], sliders].concat()))
}

#[test]
fn an_index_uses_the_entry_before_it_whatever_the_index_map_says() {
    let index_map = chunk(b"IMAP", &[(0..=255).rev().collect()]);
    let scene = read(&file(&[dot(255), palette(), index_map]));
    assert_eq!(colors(&scene), [255]);
    assert_eq!(scene.material(1), VoxMaterial::plain([0, 1, 2]));
    assert_eq!(scene.material(255), VoxMaterial::plain([254, 1, 2]));
}

#[test]
fn without_a_palette_the_default_one_applies() {
    let scene = read(&file(&[dot(1)]));
    let colors = [1, 2, 255].map(|index| scene.material(index).color);
    assert_eq!(colors, [[0xff; 3], [0xff, 0xff, 0xcc], [0x11; 3]]);
}

#[test]
fn the_type_decides_which_sliders_count() {
    let sliders = [
        ("_rough", "0.5"),
        ("_metal", "0.75"),
        ("_trans", "0.75"),
        ("_emit", "0.5"),
        ("_flux", "2"),
        ("_d", "0.03"),
    ];
    assert_eq!(finish("_diffuse", &sliders), PLAIN);
    assert_eq!(finish("_metal", &sliders), [1.0, 0.5, 0.75, 0.0]);
    assert_eq!(finish("_glass", &sliders), [0.25, 0.5, 0.0, 0.0]);
    assert_eq!(finish("_blend", &sliders), [0.25, 0.5, 0.75, 0.0]);
    assert_eq!(finish("_emit", &sliders), [1.0, 1.0, 0.0, 2.0]);
    assert_eq!(finish("_media", &sliders), [0.3, 1.0, 0.0, 0.0]);
    assert_eq!(finish_from(material(1, &sliders)), PLAIN);
}

#[test]
fn clear_glass_stays_visible() {
    assert_eq!(finish("_glass", &[("_alpha", "1"), ("_ior", "0.3")])[0], 0.2);
}

#[test]
fn older_files_call_the_main_slider_weight() {
    let weight = [("_weight", "0.25")];
    assert_eq!(finish("_metal", &weight), [1.0, 0.1, 0.25, 0.0]);
    assert_eq!(finish("_glass", &weight), [0.75, 0.1, 0.0, 0.0]);
    assert_eq!(finish("_emit", &weight), [1.0, 1.0, 0.0, 0.25]);
}

#[test]
fn the_oldest_material_chunk_is_read() {
    let [weight, plastic, roughness] = [0.25, 1.0, 0.5].map(f32::to_bits);
    let legacy = |kind| chunk(b"MATT", &[words(&[1, kind, weight, 0b11, plastic, roughness])]);
    assert_eq!(finish_from(legacy(0)), PLAIN);
    assert_eq!(finish_from(legacy(1)), [1.0, 0.5, 0.25, 0.0]);
    assert_eq!(finish_from(legacy(2)), [0.75, 0.5, 0.0, 0.0]);
    assert_eq!(finish_from(legacy(3)), [1.0, 1.0, 0.0, 0.25]);
}

#[test]
fn wild_values_end_up_in_range() {
    assert_eq!(finish("_emit", &[("_emit", "1"), ("_flux", "1e300")])[3], 16.0);
    assert_eq!(finish("_emit", &[("_emit", "0"), ("_flux", "1e300")]), PLAIN);
    assert_eq!(finish("_blend", &[("_rough", "9"), ("_metal", "-1"), ("_trans", "NaN")]), PLAIN);
    assert_eq!(finish_from(material(257, &[("_type", "_metal")])), PLAIN);
}
