class_name Starter
## The ids of the addon's starter blocks.

enum {
	AIR,
	GRASS,
	DIRT,
	STONE,
	COBBLESTONE,
	STONE_BRICKS,
	SAND,
	GRAVEL,
	SNOW,
	LOG,
	PLANKS,
	BRICK,
	ROOF_TILES,
	PLASTER,
	GLASS,
	LEAVES,
	WATER,
	LAMP,
	TALL_GRASS,
	POPPY,
	DAISY,
	CRATE,
	STONE_SLAB,
	WOOD_SLAB,
	STONE_STAIRS,
	WOOD_STAIRS,
	STONE_RAMP,
	ROOF_RAMP,
	ROOF_OUTER_CORNER,
	ROOF_INNER_CORNER,
	ROOF_SLAB,
	STONE_WALL,
	WOOD_POST,
	TORCH = 1_000_001,
	WHITE_LAMP,
	RED_LAMP,
	GREEN_LAMP,
	BLUE_LAMP,
	PURPLE_LAMP,
	LAVA,
	LADDER,
}

const BLOCKS: VoxelBlockSet = preload("res://addons/voxel_arena/starter/starter_blocks.tres")


## A set that a demo can add blocks to without changing the shared one.
static func copy_blocks() -> VoxelBlockSet:
	return BLOCKS.duplicate()
