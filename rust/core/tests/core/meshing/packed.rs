//! Joined buffers hold the triangles of their parts, whatever was replaced on the way.

use std::collections::BTreeMap;

use proptest::prelude::*;
use voxel_arena_core::meshing::{Arrays, PackedSurface, Surface};
use voxel_arena_core::voxel::Attributes;

use crate::support::scene::{STONE, Scene, WOOD};
use crate::support::{any_box, for_all, plain};

/// The bytes of each corner: position, frame, colour, UV and both words of the finish.
fn corners_of(surface: &Surface, arrays: Arrays) -> Vec<Vec<u8>> {
    let [positions, frames] = surface.vertex_bytes();
    let corner = |at: usize| {
        let attributes = &surface.attribute_bytes()[20 * at..][..20];
        let frame = &frames[8 * at..][..if arrays == Arrays::NormalMapped { 8 } else { 4 }];
        let before_finish = &attributes[..if arrays == Arrays::Plain { 4 } else { 12 }];
        let user_data = surface.attributes[at].finish.user_data();
        [&positions[12 * at..][..12], frame, before_finish, &[user_data]].concat()
    };
    surface.triangles().flatten().map(corner).collect()
}

fn unpacked(packed: &PackedSurface<Vec<u8>>) -> Vec<Vec<u8>> {
    let ([vertices, attributes, indices], count) = (packed.buffers(), packed.vertex_count());
    let (frame, stride) = (vertices.len() / count - 12, attributes.len() / count);
    let before_finish = stride - 4 * packed.finish_words();
    let corner = |index: &[u8]| {
        let at = usize::from(u16::from_ne_bytes([index[0], index[1]]));
        let (own, finish) = attributes[stride * at..][..stride].split_at(before_finish);
        let frame = &vertices[12 * count + frame * at..][..frame];
        [&vertices[12 * at..][..12], frame, own, &[finish.first().copied().unwrap_or(0)]].concat()
    };
    indices.chunks(2).map(corner).collect()
}

#[test]
fn parts_come_and_go_in_any_order() {
    let fill =
        (any_box(0..8, 7), prop_oneof![Just(STONE), Just(WOOD)], prop_oneof![Just(0), 1..9u8]);
    let change = (0..8u8, prop::collection::vec(fill, 0..3));
    let arrays =
        prop_oneof![Just(Arrays::Plain), Just(Arrays::Textured), Just(Arrays::NormalMapped)];
    for_all(40, (arrays, prop::collection::vec(change, 1..12)), |(arrays, changes)| {
        let (mut parts, mut packed) = (BTreeMap::new(), None::<PackedSurface<Vec<u8>>>);
        for (tag, fills) in changes {
            let cell = |block, byte| {
                plain(block).with_attributes(Attributes::default().with_user_data(byte))
            };
            let fills =
                Vec::from_iter(fills.into_iter().map(|(at, block, byte)| (at, cell(block, byte))));
            let new =
                Scene::of_boxes(&fills).mesh().into_values().flat_map(|mesh| mesh.surfaces).next();
            packed = PackedSurface::join(
                arrays,
                packed.as_ref(),
                |old| old != tag,
                new.iter().map(|new| (tag, new)),
            );
            parts.insert(tag, new);
            let expected =
                Vec::from_iter(parts.values().flatten().flat_map(|part| corners_of(part, arrays)));
            assert_eq!(packed.as_ref().map(unpacked).unwrap_or_default(), expected);
            let has_data = parts
                .values()
                .flatten()
                .flat_map(|part| &part.attributes)
                .any(|v| v.finish.user_data() > 0);
            assert_eq!(
                packed.as_ref().map_or(0, PackedSurface::finish_words),
                usize::from(has_data)
            );
        }
    });
}
