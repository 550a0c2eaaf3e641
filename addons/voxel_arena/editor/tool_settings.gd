@tool
extends RefCounted
## What the toolbar shows and the keys change.

signal changed

## The extension's brush class counts the first six in the same way.
enum Action { PLACE, ERASE, REPLACE, MERGE, TILE, SMOOTH, PICK, SELECT, NODE }
enum Brush { CELL, CUBE, SPHERE, LINE, BOX, FACE, FLOOD, STAMP }

const MAX_SIZE := 256

var action := Action.PLACE
var brush := Brush.CELL
## For the brushes that have one. A box's is its height.
var sizes: Dictionary[Brush, int] = {Brush.CUBE: 3, Brush.SPHERE: 5, Brush.LINE: 1, Brush.BOX: 1}
var is_hollow := false
var point_type: int = VoxelWord.POINT_SMOOTH_XYZ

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


func change(property: StringName, value: Variant) -> void:
	set(property, value)
	changed.emit()


func is_painting() -> bool:
	return action <= Action.SMOOTH


## With the key held that inverts it. Tiles and smoothing keep their action, and are taken off.
func get_action(is_inverted: bool) -> Action:
	if is_inverted and action <= Action.MERGE:
		return Action.PLACE if action == Action.ERASE else Action.ERASE
	return action


func get_size() -> int:
	return sizes.get(brush, 1)


func set_size(size: int) -> void:
	if brush in sizes:
		sizes[brush] = clampi(size, 1, MAX_SIZE)
		changed.emit()


func set_level(level: int) -> void:
	grid_levels[grid_axis] = level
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
