extends RefCounted
## The plan of the tunnels, and which of their cells can be dug next.

const Hill := preload("hill.gd")

## The y of the feet in each storey.
const LEVELS: Array[int] = [1, 5, 9, 13]
const SIDES: Array[Vector3i] = [Vector3i.RIGHT, Vector3i.LEFT, Vector3i.BACK, Vector3i.FORWARD]
## Tunnels cross this many cells apart, and rooms lie at some crossings.
const SPACING := 8
## The tunnels that are there at the start.
const MAIN_SPACING := 3 * SPACING

## The cells that have been dug.
var floors: Array[Vector3i] = []

var _layer: VoxelLayer
## The cells that are yet to be offered.
var _planned: Dictionary[Vector3i, bool] = {}
var _jobs: Array[Job] = []


class Job:
	## Where the digger stands.
	var stand: Vector3i
	var cell: Vector3i


func _init(layer: VoxelLayer) -> void:
	_layer = layer
	var entrances: Array[Vector3i] = []
	for z in range(-Hill.RADIUS, Hill.RADIUS):
		for x in range(-Hill.RADIUS, Hill.RADIUS):
			var height := Hill.height_at(x, z)
			for y in LEVELS:
				if height > y and _is_planned(x, z, height - y):
					_planned[Vector3i(x, y, z)] = true
				elif height == y:
					entrances.append(Vector3i(x, y, z))
	for cell: Vector3i in _planned.keys():
		if posmod(cell.x, MAIN_SPACING) < 2 or posmod(cell.z, MAIN_SPACING) < 2:
			_planned.erase(cell)
			_clear(cell)
	for entrance: Vector3i in floors + entrances:
		_offer_beside(entrance)


## Null if none is free.
func take_job() -> Job:
	return _jobs.pop_front()


func give_back(job: Job) -> void:
	_jobs.append(job)


func dig(job: Job) -> void:
	_clear(job.cell)
	_offer_beside(job.cell)


func _clear(cell: Vector3i) -> void:
	_layer.fill_box(cell, cell + Vector3i.UP, Starter.AIR)
	_layer.set_voxel(cell + Vector3i.DOWN, Starter.PLANKS)
	floors.append(cell)


func _is_planned(x: int, z: int, depth: int) -> bool:
	var room := Vector2i(posmod(x + 2, 2 * SPACING), posmod(z + 2, 2 * SPACING))
	var is_room := depth > 3 and room.x < 6 and room.y < 6
	return is_room or posmod(x, SPACING) < 2 or posmod(z, SPACING) < 2


func _offer_beside(stand: Vector3i) -> void:
	for side in SIDES:
		if _planned.erase(stand + side):
			var job := Job.new()
			job.stand = stand
			job.cell = stand + side
			_jobs.append(job)
