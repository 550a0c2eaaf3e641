extends RefCounted
## Makes the model that a world has just imported fit to walk on: scales it and gives it a lawn.

## The size in metres that a model is scaled towards.
const SPAN := 40.0
const MIN_CELL := 0.1
const MAX_CELL := 1.0
## The lawn around the model, in metres.
const MARGIN := 24.0
const LAWN_CELLS_DEEP := 6
const SAMPLES := 12

var layer: VoxelLayer
## The model without its lawn, in global space.
var box: AABB

var _world: VoxelWorld


func _init(world: VoxelWorld) -> void:
	_world = world
	layer = world.get_layers().back()
	var cells := layer.local_bounds()
	var cell := clampf(SPAN / cells.get_longest_axis_size(), MIN_CELL, MAX_CELL)
	world.cell_size = Vector3.ONE * cell
	var half := Vector3i(cells.size * Vector3(0.5, 0.0, 0.5))
	layer.position = -Vector3i(cells.position) - half
	box = world.get_aabb()

	var corner := half + Vector3i(1, 0, 1) * ceili(MARGIN / cell)
	layer.fill_box(Vector3i.DOWN - corner, corner + Vector3i.DOWN * LAWN_CELLS_DEEP, Starter.DIRT)
	layer.fill_box(Vector3i.DOWN - corner, corner + Vector3i.DOWN, Starter.GRASS)


## The place on the model's own floor that has most of it in view, or else one on the lawn.
func entrance() -> Vector3:
	var best := Vector3(box.end.x + 5.0, 0.0, box.position.z - 8.0)
	var best_view := 0.0
	for x in SAMPLES:
		for z in SAMPLES:
			var fraction := Vector3(x + 0.5, 0.0, z + 0.5) / SAMPLES
			var spot := _ground_at(box.position + box.size * fraction)
			var is_floor := spot.y > MIN_CELL / 2.0 and spot.y < box.size.y / 3.0
			if is_floor and _has_room(spot) and _view_from(spot) > best_view:
				best = spot
				best_view = _view_from(spot)
	return best


func _ground_at(point: Vector3) -> Vector3:
	var above := Vector3(point.x, box.end.y + 1.0, point.z)
	return _world.raycast(above, Vector3(point.x, -1.0, point.z)).position


func _has_room(spot: Vector3) -> bool:
	for x in range(-2, 3):
		for z in range(-2, 3):
			var beside := _ground_at(spot + Vector3(x, 0.0, z) * Player.RADIUS)
			if absf(beside.y - spot.y) > MIN_CELL / 2.0:
				return false
	return true


## How far one sees from there towards the middle.
func _view_from(spot: Vector3) -> float:
	var eye := spot + Vector3.UP * Player.VoxelPlayerHead.EYE_HEIGHT
	var hit := _world.raycast(eye, box.get_center())
	return eye.distance_to(hit.get("position", box.get_center()))
