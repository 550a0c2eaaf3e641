use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::paths::Walker;

use crate::convert::{ToCore, cell_array};
use crate::report::{self, Report};
use crate::world::VoxelWorld;

/// Finds the cheapest way for a walker through a [VoxelWorld].
///
/// It reads the visible layers as they are, so nothing is baked and every edit counts at once. A
/// walker stands on collidable blocks, climbs those that are [member VoxelBlock.path_climbable],
/// and swims in fluids. It keeps to what is loaded. One pathfinder serves any number of walkers
/// with the same rules.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelPathfinder {
    /// The world to search. It reads as `null` once that is freed.
    #[var(get, set)]
    world: PhantomVar<Option<Gd<VoxelWorld>>>,
    /// How many cells of room the walker needs above its feet, from 1 to 64.
    #[var(get, set)]
    height: PhantomVar<i64>,
    /// The side of the square that the walker covers, from 1 to 16. A path's cells are in its middle;
    /// with an even width, it reaches one cell further towards +X and +Z.
    #[var(get, set)]
    width: PhantomVar<i64>,
    /// How many cells one step may rise, from 0 to 256. Half a cell is always allowed, so a walker
    /// with 0 still takes slabs, stairs and ramps.
    #[var(get, set)]
    max_climb: PhantomVar<i64>,
    /// How many cells one step may fall, from 0 to 1024. Half a cell is always allowed.
    #[var(get, set)]
    max_drop: PhantomVar<i64>,
    /// If `true`, it also steps diagonally where that cuts no corner, at 1.414 times the cost.
    #[var(get, set)]
    diagonal: PhantomVar<bool>,
    /// A search gives up once it has tried this many cells, from 1 to 16,777,216. The default is
    /// 250,000.
    #[var(get, set)]
    max_cells: PhantomVar<i64>,

    world_id: Option<InstanceId>,
    walker: Walker,
}

impl VoxelPathfinder {
    fn change(&mut self, member: &str, walker: Walker) {
        self.walker = walker.checked().or_report(member).unwrap_or(self.walker);
    }

    fn world_for(&self, member: &str) -> Option<Gd<VoxelWorld>> {
        self.get_world().ok_or("world is null; set it to a VoxelWorld first").or_report(member)
    }

    /// None means that an error was logged.
    fn start(&self, member: &str, ends: [Vector3i; 2], callback: &Callable) -> Option<()> {
        let mut node = self.world_for(member)?;
        let handle = VoxelWorld::for_call(&node, member)?;
        let (blocks, ends) = (handle.block_table(), ends.map(ToCore::core));
        let search = handle.edit(|world| world.paths().start(blocks, self.walker, ends));
        let search = search.or_report(member)?;
        node.bind_mut().frame_state().path_callbacks.insert(search, callback.clone());
        Some(())
    }

    fn find(&self, member: &str, ends: [Vector3i; 2]) -> Option<Vec<IVec3>> {
        let handle = VoxelWorld::for_call(&self.world_for(member)?, member)?;
        handle.refresh_resources();
        let (blocks, ends) = (handle.block_table(), ends.map(|end| end.core()));
        handle.with(|world| world.paths().find(blocks, self.walker, ends)).or_report(member)
    }
}

#[godot_api]
impl VoxelPathfinder {
    /// Returns the cheapest way as the cells that the feet are in, with both ends. It is empty if
    /// there is none, if the walker cannot stand at an end, or if the search reaches
    /// [member max_cells].
    ///
    /// A step costs the [member VoxelBlock.path_cost] of the block that it leads onto or through,
    /// whether it climbs or not.
    #[func]
    fn find_path(&self, from: Vector3i, to: Vector3i) -> Array<Vector3i> {
        cell_array(self.find("VoxelPathfinder.find_path", [from, to]).unwrap_or_default())
    }

    /// Returns `true` if a path can begin or end with the walker's feet in [param cell]. Use it to
    /// find a place to spawn.
    #[func]
    fn can_stand(&self, cell: Vector3i) -> bool {
        self.find("VoxelPathfinder.can_stand", [cell; 2]).is_some_and(|path| !path.is_empty())
    }

    /// Has the workers find what [method find_path] would return now, and calls [param callback]
    /// with that array. The call comes later, on the main thread and within
    /// [member VoxelWorld.frame_budget_ms]. It does not come if the world or the callback's object
    /// is freed first. After an error, the array is empty.
    #[func]
    fn find_path_async(&self, from: Vector3i, to: Vector3i, callback: Callable) {
        const MEMBER: &str = "VoxelPathfinder.find_path_async";
        if !callback.is_valid() {
            report::error(MEMBER, "callback is not valid; give a function that takes the path");
        } else if !report::may_call(MEMBER, true)
            || self.start(MEMBER, [from, to], &callback).is_none()
        {
            callback.call_deferred(vslice![cell_array(Vec::new())]);
        }
    }

    #[func]
    fn get_world(&self) -> Option<Gd<VoxelWorld>> {
        Gd::try_from_instance_id(self.world_id?).ok()
    }

    #[func]
    fn set_world(&mut self, world: Option<Gd<VoxelWorld>>) {
        self.world_id = world.map(|world| world.instance_id());
    }

    #[func]
    fn get_height(&self) -> i64 {
        self.walker.height
    }

    #[func]
    fn set_height(&mut self, height: i64) {
        self.change("VoxelPathfinder.height", Walker { height, ..self.walker });
    }

    #[func]
    fn get_width(&self) -> i64 {
        self.walker.width
    }

    #[func]
    fn set_width(&mut self, width: i64) {
        self.change("VoxelPathfinder.width", Walker { width, ..self.walker });
    }

    #[func]
    fn get_max_climb(&self) -> i64 {
        self.walker.max_climb
    }

    #[func]
    fn set_max_climb(&mut self, max_climb: i64) {
        self.change("VoxelPathfinder.max_climb", Walker { max_climb, ..self.walker });
    }

    #[func]
    fn get_max_drop(&self) -> i64 {
        self.walker.max_drop
    }

    #[func]
    fn set_max_drop(&mut self, max_drop: i64) {
        self.change("VoxelPathfinder.max_drop", Walker { max_drop, ..self.walker });
    }

    #[func]
    fn get_diagonal(&self) -> bool {
        self.walker.diagonal
    }

    #[func]
    fn set_diagonal(&mut self, diagonal: bool) {
        self.change("VoxelPathfinder.diagonal", Walker { diagonal, ..self.walker });
    }

    #[func]
    fn get_max_cells(&self) -> i64 {
        self.walker.max_cells
    }

    #[func]
    fn set_max_cells(&mut self, max_cells: i64) {
        self.change("VoxelPathfinder.max_cells", Walker { max_cells, ..self.walker });
    }
}
