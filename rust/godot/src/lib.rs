//! The Godot classes of Voxel Arena: they check arguments, call the core and talk to the servers.
//!
//! Doc comments on classes and their members are the editor's help, so they are written for game
//! developers and use Godot's `[method name]` links.

mod blocks;
mod budget;
mod callable;
mod cameras;
mod chunk_collision;
mod collider;
mod convert;
mod debris;
mod editor;
mod executor;
mod files;
mod frame;
mod ground;
mod handle;
mod helpers;
mod layer;
mod light_texture;
mod light_uniforms;
mod monitors;
mod navigation;
mod observer;
mod optional_class;
mod patch;
mod paths;
mod pattern;
mod report;
mod scene;
mod scheduler;
mod script_call;
mod source;
mod sync;
mod ticks;
mod tree;
mod watch;
mod world;

#[allow(unsafe_code, reason = "gdext declares the entry point unsafe")]
mod entry {
    use godot::init::{ExtensionLibrary, InitStage, gdextension};
    use godot::sys;
    use voxel_arena_core::formats::file::ON_WRITTEN;
    use voxel_arena_core::world::World;

    use crate::frame::{after_edits, help_workers, run_jobs, take_turn};
    use crate::ground::before_physics;
    use crate::handle::{DEBRIS_WORK, WorldHandle};
    use crate::scheduler::{FRAME_WORK, FrameWork};

    struct VoxelArena;

    /// Where Godot enters the library.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn gdext_rust_init(
        get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
        library: sys::GDExtensionClassLibraryPtr,
        init: *mut sys::GDExtensionInitialization,
    ) -> sys::GDExtensionBool {
        // SAFETY: The arguments are Godot's, or do what those do.
        unsafe {
            voxel_arena_init(crate::source::call_guard::wrap(get_proc_address), library, init)
        }
    }

    // SAFETY: The library keeps to gdext's rules, `layer::direct`, `source::call_guard` and
    // `source::subclass` included, and joins its threads before it unloads.
    #[gdextension(entry_symbol = voxel_arena_init)]
    unsafe impl ExtensionLibrary for VoxelArena {
        fn on_stage_init(stage: InitStage) {
            crate::source::subclass::on_stage_init(stage);
            if stage == InitStage::Scene {
                crate::layer::DIRECT_CALLS.iter().for_each(|call| call.register());
                FRAME_WORK.get_or_init(|| FrameWork {
                    after_edits,
                    take_turn,
                    run_jobs,
                    help_workers,
                    before_physics,
                });
                DEBRIS_WORK.get_or_init(|| crate::debris::run_task);
                if cfg!(target_family = "wasm") {
                    ON_WRITTEN.get_or_init(|| crate::files::store_in_browser);
                }
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                // For the worlds that a game took out of the tree and never freed.
                WorldHandle::all().iter().for_each(|world| world.with(World::save_before_leaving));
                for (path, cause) in voxel_arena_core::storage::save_all_databases() {
                    let cause =
                        format!("the last edits for '{}' are lost: {cause}", path.display());
                    crate::report::error("VoxelWorld.database_path", cause);
                }
                crate::blocks::free_shaders();
                crate::monitors::remove();
                crate::navigation::remove_parser();
                crate::executor::EXECUTOR.shut_down();
                crate::scene::ShapeBaker::shut_down();
            }
            crate::source::subclass::on_stage_deinit(stage);
        }
    }
}
