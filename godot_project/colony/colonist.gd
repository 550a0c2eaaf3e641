extends RefCounted
## One colonist: it digs a cell, carries the stone out of the hill, and comes back.

const Hill := preload("hill.gd")
const Mine := preload("mine.gd")

## In cells a second.
const SPEEDS := Vector2(5.0, 8.0)
## How far from the middle of the hill the stone is put down.
const YARD := 56.0

## It is on its way from the last cell to this one.
var cell: Vector3i
var is_carrying := false

var _last_cell: Vector3i
## From 0 to 1, of the step.
var _progress := 1.0
var _speed := randf_range(SPEEDS.x, SPEEDS.y)
## Keeps walkers in one cell apart.
var _offset := Vector3(randf_range(0.3, 0.7), 0.0, randf_range(0.3, 0.7))
## The cells ahead, with the next one last.
var _path: Array[Vector3i] = []
var _is_waiting := false
var _job: Mine.Job
var _finder: VoxelPathfinder
var _mine: Mine


func _init(finder: VoxelPathfinder, mine: Mine, start: Vector3i) -> void:
	_finder = finder
	_mine = mine
	cell = start
	_last_cell = start


static func yard_cell(angle: float) -> Vector3i:
	var column := Vector2i(Vector2.from_angle(angle) * (YARD + randf() * 6.0))
	return Vector3i(column.x, Hill.height_at(column.x, column.y), column.y)


## Moves on, and returns where its feet are, in cells.
func advance(delta: float) -> Vector3:
	_progress += delta * _speed
	if _progress >= 1.0:
		_progress = fmod(_progress, 1.0)
		_last_cell = cell
		if not _is_waiting:
			_take_step()
	return Vector3(_last_cell).lerp(cell, _progress) + _offset


func _take_step() -> void:
	var world := _finder.world
	# Someone may have dug or built since the path was found.
	if _path and _can_stand(_path[-1]):
		cell = _path.pop_back()
	elif _can_stand(cell):
		_choose_goal()
	elif world.get_voxel(cell) or world.get_voxel(cell + Vector3i.UP):
		cell.y += 1
	else:
		cell = cell + Vector3i.DOWN if cell.y > -Hill.RADIUS else yard_cell(randf() * TAU)


func _can_stand(at: Vector3i) -> bool:
	return not _finder.find_path(at, at).is_empty()


func _choose_goal() -> void:
	var from_middle := Vector2(cell.x, cell.z)
	if _job and cell == _job.stand:
		_mine.dig(_job)
		_job = null
		is_carrying = true
	elif from_middle.length() > YARD - 2.0:
		is_carrying = false
	if not is_carrying and not _job:
		_job = _mine.take_job()
	var goal := yard_cell(from_middle.angle() + randf_range(-0.3, 0.3))
	if _job:
		goal = _job.stand
	elif not is_carrying and _mine.floors:
		goal = _mine.floors.pick_random()
	_is_waiting = true
	_finder.find_path_async(cell, goal, _follow)


func _follow(path: Array[Vector3i]) -> void:
	_is_waiting = false
	path.reverse()
	_path = path
	if _job and path.is_empty():
		_mine.give_back(_job)
		_job = null
	_path.pop_back()
