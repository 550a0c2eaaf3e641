//! The pixels of the textures that a block set uses, each read once until it changes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::image::Format;
use godot::classes::{AtlasTexture, Engine, Image, RenderingServer, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::once::Once;
use super::viewport_atlas::{after_render, shows_viewport};
use crate::report;
use crate::watch::{self, Watch};

/// One state of a texture.
pub struct Pixels {
    pub texture: Gd<Texture2D>,
    image: Once<Option<Gd<Image>>>,
}

impl Pixels {
    pub fn new(texture: &Gd<Texture2D>) -> Arc<Self> {
        Arc::new(Self { texture: texture.clone(), image: Once::default() })
    }

    pub fn is_read(&self) -> bool {
        self.image.get().is_some()
    }

    /// None on a dedicated server, whose textures are placeholders. The first call waits for the
    /// main thread.
    pub fn image(&self) -> Option<&Gd<Image>> {
        let read = || {
            let mut image = Image::new_gd();
            image.copy_from(
                &as_imported(&self.texture).get_image().filter(|image| !image.is_empty())?,
            );
            if image.is_compressed() {
                image.decompress();
            }
            image.clear_mipmaps();
            image.convert(Format::RGBA8);
            Some(image)
        };
        self.image.get_or_make(read).as_ref()
    }
}

/// Without a window, Godot goes on giving a texture's old pixels after its file is imported again.
fn as_imported(texture: &Gd<Texture2D>) -> Gd<Texture2D> {
    let is_affected = Engine::singleton().is_editor_hint()
        && texture.is_class("CompressedTexture2D")
        && RenderingServer::singleton().get_video_adapter_name().is_empty();
    if is_affected { texture.duplicate_resource() } else { texture.clone() }
}

struct Entry {
    pixels: Arc<Pixels>,
    is_stale: Arc<AtomicBool>,
    is_used: bool,
    _watch: Watch,
}

impl Entry {
    fn new(texture: &Gd<Texture2D>, owner: InstanceId) -> Self {
        let is_stale = Arc::new(AtomicBool::new(false));
        let flag = is_stale.clone();
        let mark = move || {
            flag.store(true, Relaxed);
            watch::emit_changed(owner);
        };
        let watch = if shows_viewport(texture) {
            let id = texture.instance_id();
            let render = move || after_render(id, Box::new(mark.clone()));
            render();
            Watch::new(texture, render)
        } else {
            Watch::new(texture, mark)
        };
        Self { pixels: Pixels::new(texture), is_stale, is_used: true, _watch: watch }
    }
}

/// The block set `owner` counts as changed whenever one of them does.
pub struct Textures {
    owner: InstanceId,
    entries: FxHashMap<InstanceId, Entry>,
}

impl Textures {
    pub fn new(owner: InstanceId) -> Self {
        Self { owner, entries: FxHashMap::default() }
    }

    pub fn pixels(&mut self, texture: &Gd<Texture2D>) -> Arc<Pixels> {
        let entry = self.entries.entry(texture.instance_id());
        let entry = entry.or_insert_with(|| Entry::new(texture, self.owner));
        if entry.is_stale.swap(false, Relaxed) {
            entry.pixels = Pixels::new(texture);
        }
        entry.is_used = true;
        entry.pixels.clone()
    }

    /// The pixels behind a texture, and the part of them that it shows. An `AtlasTexture` does not
    /// say when its sheet changes, and would read all of that for each tile.
    pub fn region(&mut self, texture: &Gd<Texture2D>) -> (Arc<Pixels>, Rect2i) {
        let own = self.pixels(texture);
        let part = texture.clone().try_cast::<AtlasTexture>().ok();
        let part = part.filter(|_| !shows_viewport(texture));
        let Some((sheet, part)) = part.and_then(|p| Some((p.get_atlas()?, p.get_region()))) else {
            let size = Vector2i::new(texture.get_width(), texture.get_height());
            return (own, Rect2i::new(Vector2i::ZERO, size));
        };
        let (pixels, whole) = self.region(&sheet);
        // A side of 0 stands for that of the sheet.
        let clip = |start: f32, side: f32, whole: i32| {
            let start = (start as i32).clamp(0, whole);
            (start, if side < 1.0 { whole } else { side as i32 }.min(whole - start))
        };
        let (x, width) = clip(part.position.x, part.size.x, whole.size.x);
        let (y, height) = clip(part.position.y, part.size.y, whole.size.y);
        (pixels, Rect2i::new(whole.position + Vector2i::new(x, y), Vector2i::new(width, height)))
    }

    /// Whether to read a texture as it is assigned, for threads that bake or export while the main
    /// thread waits for them. A scene that is being loaded has no viewports yet.
    pub fn reads_early(texture: &Gd<Texture2D>) -> bool {
        report::is_main_thread() && !shows_viewport(texture)
    }

    /// Lets go of those that nobody has asked for since the last call.
    pub fn forget_unused(&mut self) {
        self.entries.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}
