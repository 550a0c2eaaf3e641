use godot::prelude::*;
use voxel_arena_core::formats;
use voxel_arena_core::grid::Pattern;
use voxel_arena_core::voxel::limits::check_cell;
use voxel_arena_core::voxel::{Cell, PackedVoxel};

use crate::blocks::VoxelBlock;
use crate::convert::{self, ToCore, ToEngine};
use crate::report::{self, Report};

/// A box of voxels that can be pasted, or saved as a resource.
///
/// [method VoxelLayer.copy] makes one, and [method VoxelLayer.paste] writes it. It keeps all of
/// each cell: merged shapes, attributes and metadata. It can be read from any thread.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPattern {
    /// The extent of the copied box in cells, air included.
    #[var(get, no_set)]
    size: PhantomVar<Vector3i>,
    /// How many cells are filled.
    #[var(get, no_set)]
    voxel_count: PhantomVar<i64>,
    /// The voxels, as they are saved.
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    /// The blocks that a pattern imported from a model file brings along. [method VoxelLayer.paste]
    /// finds each in the world's block set by name or alias, and adds those that it lacks. All other
    /// voxels keep their ids.
    #[export]
    #[var(pub)]
    blocks: Array<Option<Gd<VoxelBlock>>>,

    pattern: Pattern,
    /// Kept so that saving the resource again does not destroy them.
    unreadable: Option<PackedByteArray>,
    base: Base<Resource>,
}

impl VoxelPattern {
    pub fn of(pattern: Pattern) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().pattern = pattern;
        resource
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    fn cell(&self, member: &str, cell: Vector3i) -> Cell {
        check_cell("cell", cell.core())
            .or_report(member)
            .map_or(Cell::AIR, |at| self.pattern.grid().get(at))
    }
}

#[godot_api]
impl VoxelPattern {
    /// Returns the block id at a cell counted from the box's lowest corner, or 0.
    #[func]
    fn get_voxel(&self, cell: Vector3i) -> i64 {
        convert::block_id(self.cell("VoxelPattern.get_voxel", cell))
    }

    /// Returns the packed voxel at a cell counted from the box's lowest corner, or -1.
    #[func]
    fn get_packed(&self, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(self.cell("VoxelPattern.get_packed", cell).first())
    }

    #[func]
    fn get_size(&self) -> Vector3i {
        self.pattern.size().engine()
    }

    #[func]
    fn get_voxel_count(&self) -> i64 {
        self.pattern.grid().voxel_count().cast_signed()
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.unreadable.clone().unwrap_or_else(|| formats::pattern::encode(&self.pattern).into())
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        match formats::pattern::decode(data.as_slice()) {
            Ok(pattern) => (self.pattern, self.unreadable) = (pattern, None),
            Err(cause) => {
                let path = self.base().get_path();
                report::error(
                    "VoxelPattern.data",
                    format_args!("cannot read the pattern '{path}': {cause}"),
                );
                // Bad bytes never replace good voxels.
                self.unreadable = self.pattern.grid().is_empty().then_some(data);
            }
        }
        self.base_mut().emit_changed();
    }
}
