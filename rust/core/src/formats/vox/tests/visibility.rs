//! What is shown, on which layer, and what is passed over.

use super::build::*;
use super::{colors, read};

/// Colour 1 below `outer` (node 1) and `inner` (node 3), beside colour 2. Layer 5 is hidden.
fn colors_below(outer: Bytes, inner: Bytes) -> Vec<u8> {
    let nodes = [group(0, &[1, 5]), outer, group(2, &[3]), inner, shape(4, &[0]), shape(5, &[1])];
    let layers = [layer(5, HIDDEN), layer(0, &[("_hidden", "0")])];
    colors(&read(&file(&[dot(1), dot(2), nodes.concat(), layers.concat()])))
}

#[test]
fn a_hidden_layer_hides_at_any_depth() {
    assert_eq!(colors_below(on_layer(1, 2, 0), on_layer(3, 4, 0)), [1, 2]);
    assert_eq!(colors_below(on_layer(1, 2, 5), on_layer(3, 4, 0)), [2]);
    assert_eq!(colors_below(on_layer(1, 2, 0), on_layer(3, 4, 5)), [2]);
}

#[test]
fn a_hidden_node_hides_at_any_depth() {
    let hidden = |id, child| animated(id, HIDDEN, child, 0, &[&[]]);
    assert_eq!(colors_below(hidden(1, 2), on_layer(3, 4, 0)), [2]);
    assert_eq!(colors_below(on_layer(1, 2, 0), hidden(3, 4)), [2]);
}

#[test]
fn layers_with_visible_voxels_get_distinct_names_in_order() {
    let named = |id, name| layer(id, &[("_name", name)]);
    let mut chunks = vec![dot(1), shape(99, &[0]), group(0, &[9, 3, 1, 2, 4, 6])];
    chunks.extend([1, 2, 3, 4, 6, 9].map(|id| on_layer(id, 99, id)));
    chunks.extend([named(0, "Unused"), named(1, "Wall"), named(2, "Wall (4)"), named(3, " \0")]);
    chunks.extend([named(4, "Wall"), layer(6, HIDDEN)]);

    let scene = read(&file(&chunks));
    assert_eq!(scene.layer_names(), ["Wall", "Wall (4)", "Layer 3", "Wall (4) (4)", "Layer 9"]);
    let mut layers = Vec::new();
    scene.for_each_voxel(|layer, _, _| layers.push(layer));
    assert_eq!(layers, [4, 2, 0, 1, 3]);
}

#[test]
fn a_node_on_no_layer_takes_its_parents() {
    let scene = read(&file(&[dot(1), on_layer(0, 1, 2), transform(1, 2, &[]), shape(2, &[0])]));
    assert_eq!(scene.layer_names(), ["Layer 2"]);
}

#[test]
fn a_name_need_not_be_utf8() {
    let latin1 = chunk(b"LAYR", &[words(&[0, 1]), string(b"_name"), string(b"T\xfcr")]);
    assert_eq!(read(&file(&[dot(1), latin1])).layer_names(), ["T\u{fffd}r"]);
}

#[test]
fn empty_models_keep_their_index_and_place_nothing() {
    let nodes = [group(0, &[1, 2, 3]), shape(1, &[0]), shape(2, &[1]), shape(3, &[])];
    let scene = read(&file(&[model([0; 3], &[]), dot(7), nodes.concat()]));
    assert_eq!(colors(&scene), [7]);
    assert_eq!(scene.instance_boxes().count(), 1);
}

#[test]
fn colour_zero_is_empty_and_an_empty_scene_still_has_a_layer() {
    let scene = read(&file(&[dot(0)]));
    assert_eq!(colors(&scene), []);
    assert_eq!(scene.layer_names(), ["Layer 0"]);
}

#[test]
fn unknown_chunks_and_padding_are_skipped() {
    let nested = |level: u32| [b"NEST".to_vec(), words(&[0, level * 12])].concat();
    let deep = (0..50_000).rev().flat_map(nested).collect();
    let bytes = file(&[chunk(b"\xff\0?!", &[vec![1; 5]]), deep, dot(3)]);
    assert_eq!(colors(&read(&[bytes, vec![0; 64]].concat())), [3]);
}
