@tool
extends RefCounted
## What a click would do, and where. A drag keeps the one with which it began.

const Aim := preload("aim.gd")
const Orientation := preload("orientation.gd")
const PaintState := preload("../paint_state.gd")
const Settings := preload("../tool_settings.gd")

const _TITLES: Dictionary[Settings.Action, String] = {
	Settings.Action.PLACE: "Place Voxels",
	Settings.Action.ERASE: "Erase Voxels",
	Settings.Action.REPLACE: "Replace Voxels",
	Settings.Action.MERGE: "Merge Voxels",
	Settings.Action.TILE: "Paint Voxel Tiles",
	Settings.Action.SMOOTH: "Smooth Voxels",
	Settings.Action.RAISE: "Raise Ground",
	Settings.Action.LOWER: "Lower Ground",
	Settings.Action.FLATTEN: "Flatten Ground",
	Settings.Action.ERODE: "Erode Ground",
	Settings.Action.SCATTER: "Scatter Voxels",
}

var aim: Aim
var action: Settings.Action
## The packed voxel, the tile or the point type.
var value := 0
## That or the packed voxels of the mix, each followed by its weight.
var values: PackedInt64Array
var cell: Vector3i
## Where the brush's depth goes: out of the face for adding, and into it for the rest.
var side: Vector3i


func _init(at: Aim, state: PaintState, settings: Settings) -> void:
	aim = at
	action = settings.get_action(aim.is_inverted)
	var is_on_voxel := aim.cell != aim.outside
	cell = aim.outside if is_adding() else aim.cell
	side = -aim.normal if is_on_voxel and not is_adding() else aim.normal
	match action:
		Settings.Action.TILE:
			value = -1 if aim.is_inverted else state.tile
		Settings.Action.SMOOTH:
			value = VoxelWord.POINT_NORMAL if aim.is_inverted else settings.point_type
		_:
			value = _orient(state.block_id, state, settings)
	if action == Settings.Action.MERGE and is_instance_valid(state.layer) and not aim.is_on_ground:
		_fit(state.layer, settings)
	if settings.is_mixing and action in [Settings.Action.PLACE, Settings.Action.REPLACE]:
		for id: int in settings.mix:
			values.append_array([_orient(id, state, settings), settings.mix[id]])
	if values.is_empty():
		values = [value, 1]


func is_adding() -> bool:
	return action in [Settings.Action.PLACE, Settings.Action.MERGE, Settings.Action.SCATTER]


func get_title() -> String:
	return _TITLES[action]


## The cell that [param now] points at, in the plane where this began; [param otherwise] if none.
func follow(now: Aim, otherwise: Vector3i) -> Vector3i:
	var point := now.on_plane(aim.axis, aim.point[aim.axis])
	if not point.is_finite():
		return otherwise
	# Smoothing can bend a face out of its cell, so the mouse's own start is what counts.
	var reached := cell + Vector3i(point.floor() - aim.point.floor())
	reached[aim.axis] = cell[aim.axis]
	return reached


func _orient(block_id: int, state: PaintState, settings: Settings) -> int:
	var block_set := state.world.block_set
	var block := block_set.get_block(block_id) if block_set else null
	var transform := settings.turn
	if settings.orients_itself:
		transform = Orientation.of_row(block, aim) if settings.turn == 0 else -1
		if transform < 0:
			transform = VoxelTransform.compose(Orientation.automatic(block, aim), settings.turn)
	return PackedVoxel.pack(block_id, transform)


## Moves into the voxel that was hit if the shape fits there, upside down or turned if need be.
func _fit(layer: VoxelLayer, settings: Settings) -> void:
	var tries: Array[int] = [0]
	if settings.orients_itself:
		var flip := VoxelTransform.FLIP_Y
		tries = [0, flip, flip | VoxelTransform.TURN_180, flip | 1, flip | 3, 2, 1, 3]
	for turn in tries:
		var packed := PackedVoxel.turn(value, turn)
		if layer.can_merge(aim.cell, PackedVoxel.block_id(packed), PackedVoxel.transform(packed)):
			value = packed
			cell = aim.cell
			return
