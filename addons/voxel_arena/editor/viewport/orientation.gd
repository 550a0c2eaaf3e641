@tool
extends RefCounted
## Which way a shape faces when it is placed.

const Aim := preload("aim.gd")

## Those that rise towards +Z, and those that rise towards the corner at +X+Z.
const _STRAIGHT: Array[StringName] = [&"stair", &"ramp"]
const _CORNERS: Array[StringName] = [
	&"stair_corner_inner",
	&"stair_corner_outer",
	&"stair_corner_peak",
	&"ramp_corner_inner",
	&"ramp_corner_outer",
	&"slab_notch",
]
const _SLABS: Array[StringName] = [&"slab_bottom", &"slab_top"]


## Slopes rise away from the camera. Against a ceiling, or high on a wall, shapes hang upside down.
static func automatic(block: VoxelBlock, aim: Aim) -> int:
	if block == null or block.custom_mesh:
		return 0
	var is_side := aim.axis != Vector3.AXIS_Y
	if block.shape in [&"panel", &"pane"]:
		# A ladder lies against the wall that was hit, and a door at the near side of its cell.
		var far := Vector3(-aim.normal) if is_side and aim.layer else aim.heading
		return VoxelTransform.facing(far if block.path_climbable else -aim.heading)
	var hangs := aim.normal.y < 0 or (is_side and aim.layer and aim.point.y - aim.cell.y > 0.5)
	var turn := 0
	if block.shape in _STRAIGHT:
		turn = VoxelTransform.facing(aim.heading)
	elif block.shape in _CORNERS:
		turn = VoxelTransform.facing(aim.heading.rotated(Vector3.UP, -PI / 4))
	elif block.shape == &"slab_beam":
		turn = VoxelTransform.facing(-aim.heading)
	elif block.shape not in _SLABS:
		return 0
	return turn | (VoxelTransform.FLIP_Y if hangs != (block.shape == &"slab_top") else 0)


## The transform of the shape that was hit, if a new one beside it would carry on its row; or -1.
static func of_row(block: VoxelBlock, aim: Aim) -> int:
	if block == null or block.shape not in _STRAIGHT or aim.packed < 0:
		return -1
	var transform := PackedVoxel.transform(aim.packed)
	var is_end := absf(VoxelTransform.to_basis(transform).x.dot(aim.normal)) > 0.5
	return transform if is_end and PackedVoxel.block_id(aim.packed) == block.id else -1
