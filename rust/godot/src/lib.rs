//! The Godot classes of Voxel Arena: they check arguments, call the core and talk to the servers.
//!
//! Doc comments on classes and their members are the editor's help, so they are written for game
//! developers and use Godot's `[method name]` links.

mod blocks;
mod brush;
mod collision;
mod convert;
mod debris;
mod editor;
mod files;
mod helpers;
mod layer;
mod observer;
mod patch;
mod pattern;
mod registry;
mod report;
mod scene;
mod source;
mod sync;
mod watch;
mod workers;
mod world;

#[allow(unsafe_code, reason = "gdext declares the entry point unsafe")]
mod entry {
    use godot::init::{ExtensionLibrary, InitLevel, InitStage, gdextension};

    struct VoxelArena;

    // SAFETY: The library keeps to gdext's rules, `layer::direct` and `source::lineage` included,
    // and joins its threads before it unloads.
    #[gdextension]
    unsafe impl ExtensionLibrary for VoxelArena {
        /// gdext's default, but also its only call before it registers any class.
        fn min_level() -> InitLevel {
            crate::source::lineage::withhold_from_gdext();
            InitLevel::Scene
        }

        fn on_stage_init(stage: InitStage) {
            crate::source::lineage::on_stage_init(stage);
            if stage == InitStage::Scene {
                crate::layer::DIRECT_CALLS.iter().for_each(|call| call.register());
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::world::SharedWorld::save_all_at_exit();
                crate::world::monitors::remove();
                crate::world::navigation::remove_parser();
                crate::workers::shut_down();
                crate::scene::Kiln::shut_down();
            }
            crate::source::lineage::on_stage_deinit(stage);
        }
    }
}
