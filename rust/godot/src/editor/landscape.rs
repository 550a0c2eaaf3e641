//! The core's landscape brushes, for the editor plugin alone.

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::brush::landscape::{
    Path, Scatter, Sculpt, SculptMode, Stroke, StrokeOptions, is_ground_block,
};
use voxel_arena_core::glam::{DVec3, IVec3};
use voxel_arena_core::grid::{Grid, Pattern};
use voxel_arena_core::voxel::{BlockId, Cell, InputError};
use voxel_arena_core::world::WorldLayer;

use super::brush::{VoxelArenaBrush, mirror_of, mix_of};
use crate::convert::{ToCore, ToEngine};
use crate::layer::VoxelLayer;
use crate::pattern::VoxelPattern;
use crate::report::Report;
use crate::world::VoxelWorld;

const MEMBER: &str = "The landscape brush";

/// One stroke on the ground, or the preview of one. A dab gives `false` if it is too large.
#[derive(GodotClass)]
#[class(internal, tool, no_init, base = RefCounted)]
struct VoxelArenaGroundStroke {
    stroke: Stroke,
    is_preview: bool,
}

/// `item` is a pattern or a block's id.
fn pattern_of(item: &Variant) -> Option<Pattern> {
    if let Ok(pattern) = item.try_to::<Gd<VoxelPattern>>() {
        return Some(pattern.bind().pattern().clone());
    }
    let (mut grid, block) = (Grid::default(), BlockId::new("the block", item.try_to().ok()?).ok());
    grid.set(IVec3::ZERO, Cell::of_block(block), None);
    Pattern::new(IVec3::ONE, grid)
}

type Layers<'a> = (&'a mut [WorldLayer], usize);
type Dab<'a> = &'a dyn Fn(&mut Stroke, Layers, &BlockTable) -> Result<(), InputError>;

impl VoxelArenaGroundStroke {
    fn run(&mut self, layer: &Gd<VoxelLayer>, dab: Dab) -> bool {
        let handle = VoxelLayer::handle(layer);
        let blocks = handle.world().block_table();
        handle.world().refresh_resources();
        let result = handle.world().with(|world| {
            let layers = world.layers_mut().load_stored();
            let Some(target) = layers.iter().position(|layer| layer.id() == handle.id()) else {
                return Ok(());
            };
            layers[target].check_editable()?;
            dab(&mut self.stroke, (layers, target), &blocks)
        });
        let fits = !matches!(result, Err(InputError::EditTooLarge | InputError::LoadTooLarge));
        if fits && !self.is_preview {
            handle.world().wake();
            result.or_report(MEMBER);
        }
        fits
    }
}

#[godot_api]
impl VoxelArenaGroundStroke {
    #[func]
    fn begin(
        floor: i32,
        mirror_axes: u8,
        mirror_sum: Vector3i,
        keeps_to_block: bool,
        slopes: Vector2,
        is_preview: bool,
    ) -> Gd<Self> {
        let mirror = mirror_of(mirror_axes, mirror_sum).or_report(MEMBER).unwrap_or_default();
        let slopes = slopes.x.min(slopes.y)..=slopes.x.max(slopes.y);
        let options = StrokeOptions { floor, mirror, keeps_to_block, slopes, is_preview };
        Gd::from_object(Self { stroke: Stroke::new(options), is_preview })
    }

    #[func]
    fn is_ground_block(world: Gd<VoxelWorld>, id: i64) -> bool {
        let blocks = VoxelWorld::handle(&world).block_table();
        BlockId::new("id", id).is_ok_and(|id| is_ground_block(&blocks.block(id)))
    }

    /// `mode` has 0 to raise, 1 to flatten or 2 to erode; the amount; and the softness in percent.
    /// `blocks` has the surface's id, and the soil's or 0.
    #[func]
    fn sculpt(
        &mut self,
        layer: Gd<VoxelLayer>,
        from: Vector3i,
        to: Vector3i,
        size: u16,
        mode: Vector3i,
        blocks: Vector2i,
    ) -> bool {
        self.run(&layer, &|stroke, layers, table| {
            let sculpt = Sculpt {
                mode: match mode.x {
                    0 => SculptMode::Raise(mode.y as i16),
                    1 => SculptMode::Flatten(mode.y),
                    _ => SculptMode::Erode(mode.y as u8),
                },
                softness: mode.z as f32 / 100.0,
                surface: BlockId::new("the block", blocks.x.into())?,
                soil: BlockId::or_air("the soil", blocks.y.into())?,
            };
            let path = Path { from: from.core(), to: to.core(), size };
            stroke.sculpt(layers, path, sculpt, table)
        })
    }

    /// `items` has each pattern or block's id followed by its weight. A negative `density` removes.
    #[func]
    fn scatter(
        &mut self,
        layer: Gd<VoxelLayer>,
        from: Vector3i,
        to: Vector3i,
        size: u16,
        items: VarArray,
        density: f32,
    ) -> bool {
        let entry =
            |i| Some((pattern_of(&items.get(2 * i)?)?, items.get(2 * i + 1)?.try_to().ok()?));
        let patterns: Vec<_> = (0..items.len() / 2).filter_map(entry).collect();
        let path = Path { from: from.core(), to: to.core(), size };
        Scatter::new(&patterns, density).is_some_and(|scatter| {
            self.run(&layer, &|stroke, layers, blocks| {
                stroke.scatter(layers, path, &scatter, density < 0.0, blocks)
            })
        })
    }

    /// Paints `cells`, made for level ground at the height `level`, on the ground that `start` is in.
    #[func]
    fn drape(
        &mut self,
        layer: Gd<VoxelLayer>,
        cells: Gd<VoxelArenaBrush>,
        level: i32,
        start: Vector3i,
        action: i64,
        values: PackedInt64Array,
    ) -> bool {
        self.run(&layer, &|stroke, layers, blocks| {
            let mix = mix_of(action, &values)?;
            stroke.drape(layers, cells.bind().mask(), (level, start.core()), &mix, blocks)
        })
    }

    /// The cell where a ray that now meets the ground at `point` did so before the stroke.
    #[func]
    fn aim(
        &self,
        world: Gd<VoxelWorld>,
        origin: Vector3,
        point: Vector3,
        otherwise: Vector3i,
    ) -> Vector3i {
        let handle = VoxelWorld::handle(&world);
        let [origin, point] = [origin, point].map(|v| DVec3::from(v.to_array().map(f64::from)));
        let (direction, distance) = (point - origin).normalize_and_length();
        let blocks = handle.block_table();
        let cell =
            handle.read(|stack| self.stroke.aim(stack, [origin, direction], distance, &blocks));
        cell.map_or(otherwise, ToEngine::engine)
    }

    /// A preview's cells as the buffer of a `MultiMesh`, with the strength in the colour's alpha.
    #[func]
    fn get_marks(&self) -> PackedFloat32Array {
        let instance = |&(cell, strength): &(IVec3, f32)| {
            let [x, y, z] = cell.as_vec3().to_array();
            [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z, 1.0, 1.0, 1.0, strength]
        };
        Vec::from_iter(self.stroke.marks().iter().map(instance)).as_flattened().into()
    }
}
