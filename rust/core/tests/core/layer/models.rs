use std::sync::Arc;

use voxel_arena_core::formats::layer::encode;
use voxel_arena_core::formats::model::Model;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::{Editable, Layer};

use crate::support::{plain, span};

#[test]
fn layers_of_equal_bytes_share_each_chunk_until_it_is_edited() {
    let mut original = Layer::default();
    original.fill_box(span([1, 1, 1], [20, 3, 3]), plain(7)).unwrap();
    let bytes = encode(original.contents());
    let models = [(); 2].map(|()| Model::decode(&bytes).unwrap());
    let [mut first, mut second] = [Layer::default(), Layer::default()];
    first.replace_contents(&models[0].contents);
    second.replace_contents(&models[1].contents);

    first.write(IVec3::ONE, plain(0)).unwrap();
    let is_shared =
        |at| Arc::ptr_eq(first.grid().chunk(at).unwrap(), second.grid().chunk(at).unwrap());
    assert!(is_shared(IVec3::X) && !is_shared(IVec3::ZERO));
    assert_eq!(second.grid(), original.grid());
    assert_ne!(Model::decode(&encode(first.contents())).unwrap().id, models[0].id);

    let id = models[0].id;
    drop(models);
    assert_ne!(Model::decode(&bytes).unwrap().id, id, "nothing keeps a model that nobody holds");
}
