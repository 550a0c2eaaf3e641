@tool
extends RefCounted
## What the toolbar shows and the keys change.

signal changed

## The extension's brush class counts the first six in the same way.
enum Action {
	PLACE,
	ERASE,
	REPLACE,
	MERGE,
	TILE,
	SMOOTH,
	PICK,
	SELECT,
	NODE,
	RAISE,
	LOWER,
	FLATTEN,
	ERODE,
	SCATTER
}
enum Brush { CELL, CUBE, SPHERE, LINE, BOX, FACE, FLOOD, STAMP }

const MAX_SIZE := 256
## For the landscape actions that have a strength: its name, its highest value and its unit.
const STRENGTHS: Dictionary[Action, Array] = {
	Action.RAISE: ["Height", 64, ""],
	Action.LOWER: ["Depth", 64, ""],
	Action.ERODE: ["Reach", 8, ""],
	Action.SCATTER: ["Density", 100, "%"],
}

var action := Action.PLACE
var brush := Brush.CELL
## For the brushes that have one. A box's is its height.
var sizes: Dictionary[Brush, int] = {Brush.CUBE: 3, Brush.SPHERE: 5, Brush.LINE: 1, Brush.BOX: 1}
var is_hollow := false
var point_type: int = VoxelWord.POINT_SMOOTH_XYZ

## Whether a brush that can do so lies on the ground, instead of staying in one plane.
var follows_ground := false
## The diameter for all landscape actions.
var landscape_size := 17
var strengths: Dictionary[Action, int] = {
	Action.RAISE: 4, Action.LOWER: 3, Action.ERODE: 2, Action.SCATTER: 30
}
## Over how much of its radius an action fades out, in percent.
var softnesses: Dictionary[Action, int] = {
	Action.RAISE: 100, Action.LOWER: 70, Action.FLATTEN: 40, Action.ERODE: 50
}
## What goes beneath raised ground that has no soil. 0 leaves that to the surface's block.
var soil_id := 0
## The least and the greatest slope to scatter or to paint on, in degrees.
var slopes := Vector2(0, 90)
var scatters_pattern := false

## Whether it works only on the block where the stroke begins.
var keeps_to_block: bool:
	get:
		return _get_own().keeps_to_block
	set(value):
		_get_own().keeps_to_block = value
var is_mixing: bool:
	get:
		return _get_own().is_mixing
	set(value):
		_get_own().is_mixing = value
## The weight of each block's id, and of each pattern.
var mix: Dictionary:
	get:
		return _get_own().mix
	set(value):
		_get_own().mix = value

var orients_itself := true
## The user's turns and flips, which come after the automatic ones.
var turn := 0
var pattern: VoxelPattern
var pattern_turn := 0

## Bit 0 is X.
var mirror_axes := 0
## What a cell and its image add up to: -1 puts the planes through the world's origin.
var mirror_sum := -Vector3i.ONE

var grid_axis: int = Vector3.AXIS_Y
var grid_levels := Vector3i.ZERO
## Whether the brush stays on the grid even where a voxel is under the mouse.
var is_grid_locked := false

## A wood has other things in it than a road, and should spare the road.
var _for_scatter := {keeps_to_block = true, is_mixing = false, mix = {}}
var _for_brushes := {keeps_to_block = false, is_mixing = false, mix = {}}


func change(property: StringName, value: Variant) -> void:
	set(property, value)
	changed.emit()


func is_painting() -> bool:
	return action <= Action.SMOOTH


func is_landscaping() -> bool:
	return action >= Action.RAISE


func can_follow_ground() -> bool:
	return is_painting() and brush <= Brush.BOX


func is_on_ground() -> bool:
	return is_landscaping() or (follows_ground and can_follow_ground())


func can_mix() -> bool:
	return action in [Action.PLACE, Action.REPLACE, Action.SCATTER]


## With the key held that inverts it. Tiles and smoothing keep their action, and are taken off.
func get_action(is_inverted: bool) -> Action:
	if is_inverted and action <= Action.MERGE:
		return Action.PLACE if action == Action.ERASE else Action.ERASE
	if is_inverted and action in [Action.RAISE, Action.LOWER]:
		return Action.LOWER if action == Action.RAISE else Action.RAISE
	return action


func get_size() -> int:
	return landscape_size if is_landscaping() else sizes.get(brush, 1)


func set_size(size: int) -> void:
	if is_landscaping():
		landscape_size = clampi(size, 1, MAX_SIZE)
	elif brush in sizes:
		sizes[brush] = clampi(size, 1, MAX_SIZE)
	changed.emit()


func get_strength() -> int:
	return strengths.get(action, 1)


func set_strength(strength: int) -> void:
	if action in strengths:
		strengths[action] = clampi(strength, 1, STRENGTHS[action][1])
		changed.emit()


func set_softness(softness: int) -> void:
	if action in softnesses:
		softnesses[action] = clampi(softness, 0, 100)
		changed.emit()


## The grid is level for a stroke on the ground.
func get_grid_axis() -> int:
	return Vector3.AXIS_Y if is_on_ground() else grid_axis


func set_level(level: int) -> void:
	grid_levels[get_grid_axis()] = level
	changed.emit()


## The flips of each image of a stroke, the stroke itself first. Bit 0 is X.
func mirror_images() -> Array[int]:
	var images: Array[int] = []
	for flips in 8:
		if flips & ~mirror_axes == 0:
			images.append(flips)
	return images


## From cells to their image under [param flips].
func mirror_transform(flips: int) -> Transform3D:
	var transform := Transform3D.IDENTITY
	for axis in 3:
		if flips & (1 << axis):
			transform.basis[axis] = -transform.basis[axis]
			transform.origin[axis] = mirror_sum[axis] + 1
	return transform


func _get_own() -> Dictionary:
	return _for_scatter if action == Action.SCATTER else _for_brushes
