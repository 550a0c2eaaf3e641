extends RefCounted
## Builds a lake behind a dam, and the steps and the ditch that its water takes to the field.

## The middle of the dam's foot, on its dry side.
const FOOT := Vector3i(52, 7, 4)
const REACH := 13
const STEPS := 4
const STEP_LENGTH := 4
## Where the water arrives.
const DITCH := Vector3i(FOOT.x, -1, FOOT.z + 1 + STEPS * STEP_LENGTH)


## Adds a block to [param blocks] that no blast breaks, since a crater would hold the water.
static func build(layer: VoxelLayer, blocks: VoxelBlockSet) -> void:
	var bedrock: VoxelBlock = blocks.get_block(Starter.COBBLESTONE).duplicate()
	bedrock.id = 0
	bedrock.resource_name = "bedrock"
	bedrock.blast_resistance = INF
	blocks.add_block(bedrock)
	var side := Vector3i(REACH, 0, 0)
	var back := Vector3i(FOOT.x - REACH - 2, 0, FOOT.z - 26)
	layer.fill_box(back, FOOT + side + Vector3i(2, 3, -1), Starter.DIRT)
	layer.fill_box(back + Vector3i.UP * 11, FOOT + side + Vector3i(2, 4, -1), Starter.GRASS)
	var shore := FOOT - side + Vector3i(0, 1, -24)
	layer.fill_box(shore, FOOT + side + Vector3i(0, 4, -1), Starter.AIR)
	layer.fill_box(shore, FOOT + side + Vector3i(0, 3, -1), Starter.WATER)
	var wall := Vector3i(back.x, 0, FOOT.z)
	layer.fill_box(wall, FOOT + side + Vector3i(2, 4, 0), Starter.BRICK)
	layer.fill_box(shore + Vector3i.DOWN, FOOT + side, bedrock.id)
	for step in STEPS:
		var top := FOOT + Vector3i(9, -2 * step - 1, (step + 1) * STEP_LENGTH)
		layer.fill_box(wall + Vector3i(REACH - 7, 0, 1), top, bedrock.id)
	layer.fill_box(DITCH - side, DITCH + side, Starter.AIR)
