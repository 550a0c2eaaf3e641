@tool
extends RefCounted
## Voxels that follow the mouse. The layer changes only when they are put down, so that an
## interrupted move cannot lose them.

const Aim := preload("../viewport/aim.gd")
const Cells := preload("../viewport/cells.gd")

var title: String
var pattern: VoxelPattern
var turn := 0
## The cells to erase when they are put down; of no size for a copy.
var source: AABB
## How many cells they are raised above the plane or the face.
var lift := 0
var corner: Vector3i

## With a grip they slide in its plane, and without one they stand on what is under the mouse.
var _grip := Vector3.INF
var _axis: int
var _home: AABB


func _init(of_title: String, of_pattern: VoxelPattern) -> void:
	title = of_title
	pattern = of_pattern


func slide_from(home: AABB, grip: Vector3, axis: int) -> void:
	_home = home
	_grip = grip
	_axis = axis
	corner = Cells.first_of(home)


func get_box() -> AABB:
	return AABB(corner, Cells.turned_size(pattern, turn))


func follow(aim: Aim) -> void:
	var size := Cells.turned_size(pattern, turn)
	if _grip.is_finite():
		var point := aim.on_plane(_axis, _grip[_axis])
		if point.is_finite():
			corner = corner_in(_home, size) + Vector3i((point - _grip).round())
			corner[_axis] += lift
	elif aim.is_valid:
		corner = Cells.corner_on(aim.outside, aim.normal, size) + aim.normal * lift


## The lowest corner of a turned box that keeps the middle and the floor of [param home].
static func corner_in(home: AABB, size: Vector3i) -> Vector3i:
	# Rounded towards zero, so that turning back returns to the same cells.
	var shift := Vector3i((home.size - Vector3(size)) / 2.0)
	return Cells.first_of(home) + Vector3i(shift.x, 0, shift.z)
