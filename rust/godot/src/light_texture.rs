//! The texture array that holds a world's [`Atlas`].

use godot::classes::image::Format;
use godot::classes::{DisplayServer, Image, Texture2DArray};
use godot::prelude::*;
use voxel_arena_core::executor::JobHandle;
use voxel_arena_core::light::Atlas;

use crate::executor::EXECUTOR;

/// A texture that another thread fills. Forward+ and Mobile also upload it there.
pub struct NewTexture {
    texture: Gd<Texture2DArray>,
    job: Option<JobHandle>,
}

impl NewTexture {
    pub fn start(atlas: &Atlas, layers: usize) -> Self {
        let texture = Texture2DArray::new_gd();
        let (id, atlas) = (texture.instance_id(), atlas.clone());
        // The headless renderer keeps no texels, and its table of textures has no lock.
        let is_headless = DisplayServer::singleton().get_name() == "headless";
        let fill = move || {
            let blank = image_of(&atlas, layers);
            let image = |layer| match !is_headless && atlas.layer(layer).any(|page| page.is_some())
            {
                true => image_of(&atlas, layer),
                false => blank.clone(),
            };
            let images: Array<_> = (0..layers).filter_map(image).collect();
            Gd::<Texture2DArray>::from_instance_id(id).create_from_images(&images);
        };
        if is_headless {
            fill();
            return Self { texture, job: None };
        }
        Self { texture, job: Some(EXECUTOR.spawn_blocking(fill)) }
    }

    pub fn is_done(&self) -> bool {
        self.job.as_ref().is_none_or(JobHandle::is_done)
    }

    /// Waits for it.
    pub fn finish(self) -> Gd<Texture2DArray> {
        self.texture.clone()
    }
}

impl Drop for NewTexture {
    /// The job knows the texture only by its id.
    fn drop(&mut self) {
        self.job.take().into_iter().for_each(JobHandle::wait);
    }
}

pub fn update_layer(texture: &mut Texture2DArray, atlas: &Atlas, layer: usize) {
    texture.update_layer(image_of(atlas, layer).as_ref(), layer as i32);
}

fn image_of(atlas: &Atlas, layer: usize) -> Option<Gd<Image>> {
    let (width, height, mut bytes) = (Atlas::WIDTH, atlas.height(), PackedByteArray::new());
    bytes.resize(4 * width * height);
    for (to, page) in bytes.as_mut_slice().chunks_mut(Atlas::PAGE_BYTES).zip(atlas.layer(layer)) {
        page.inspect(|page| to.copy_from_slice(page));
    }
    Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, &bytes)
}
