//! Getting a viewport rendered before its texture is read as an atlas.

use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{AtlasTexture, RenderingServer, Texture2D};
use godot::prelude::*;

use super::main_thread;

/// The rest of this frame, one that shows the texture, and one that renders its viewport.
const FRAMES: u8 = 3;

pub fn shows_viewport(texture: &Gd<Texture2D>) -> bool {
    match texture.clone().try_cast::<AtlasTexture>() {
        Ok(part) => part.get_atlas().is_some_and(|whole| shows_viewport(&whole)),
        Err(texture) => texture.is_class("ViewportTexture"),
    }
}

/// Calls `then` once the viewport of `texture` has been rendered as it is now.
///
/// By default Godot renders a `SubViewport` only while its texture is drawn, and blocks draw a copy.
/// So the texture is drawn off screen meanwhile.
pub fn after_render(texture: InstanceId, then: Box<dyn FnOnce()>) {
    main_thread::defer(move || {
        if let Ok(texture) = Gd::try_from_instance_id(texture) {
            HiddenCanvas::new(texture).show_for(FRAMES, then);
        }
    });
}

struct HiddenCanvas {
    texture: Gd<Texture2D>,
    item: Rid,
    canvas: Rid,
    viewport: Rid,
}

impl HiddenCanvas {
    fn new(texture: Gd<Texture2D>) -> Self {
        let mut server = RenderingServer::singleton();
        let (item, canvas) = (server.canvas_item_create(), server.canvas_create());
        let viewport = server.viewport_create();
        server.canvas_item_set_parent(item, canvas);
        server.viewport_attach_canvas(viewport, canvas);
        // Godot skips a viewport of one pixel.
        server.viewport_set_size(viewport, 2, 2);
        server.viewport_set_update_mode(viewport, ViewportUpdateMode::ALWAYS);
        server.viewport_set_active(viewport, true);
        Self { texture, item, canvas, viewport }
    }

    fn show_for(self, frames: u8, then: Box<dyn FnOnce()>) {
        if frames == 0 {
            return then();
        }
        // Drawn again each time, since the editor renders no frame in which nothing changed.
        let rect = Rect2::new(Vector2::ZERO, Vector2::splat(2.0));
        RenderingServer::singleton().canvas_item_add_texture_rect(
            self.item,
            rect,
            self.texture.get_rid(),
        );
        main_thread::next_frame(move || self.show_for(frames - 1, then));
    }
}

impl Drop for HiddenCanvas {
    fn drop(&mut self) {
        for rid in [self.viewport, self.item, self.canvas] {
            RenderingServer::singleton().free_rid(rid);
        }
    }
}
