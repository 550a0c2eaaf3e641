extends "res://support/world_suite.gd"
## The base of suites whose layer "Ground" is endless: block 1 below a height of 0.

const FlatSource := preload("res://support/flat_source.gd")

const FAR := Vector3i(5000, 0, -5000)
const UP := Vector3i.UP
const DOWN := Vector3i.DOWN

var source := FlatSource.new()


func _ready():
	super()
	ground.source = source


func observe(cell := ORIGIN, view_distance := 16, collision_distance := 8) -> VoxelObserver:
	var observer := VoxelObserver.new()
	observer.view_distance = view_distance
	observer.collision_distance = collision_distance
	observer.position = Vector3(cell)
	add_child(observer)
	return observer


## Waits until streaming has nothing left to do.
func settle(which := world) -> void:
	await frames(2)
	await until(func(): return which.get_stats().is_view_complete and which.is_idle())
	await frames(2)


func travel(observer: VoxelObserver, cell: Vector3i, which := world) -> void:
	observer.position = Vector3(cell)
	await settle(which)


func until(condition: Callable) -> void:
	while not condition.call():
		OS.delay_msec(1)
		await frames(1)


## Places block 7 on the ground, and digs the cell beside its foot.
static func edit_at(layer: VoxelLayer, cell: Vector3i) -> void:
	layer.set_voxel(cell, 7)
	layer.erase_voxel(cell + Vector3i(1, -1, 0))


## Loads the place, and checks whether it is as [method edit_at] leaves it, or untouched.
func check_edited(layer: VoxelLayer, cell: Vector3i, is_edited := true, block := 1) -> void:
	await layer.get_parent().wait_area(cell + DOWN, cell + Vector3i.RIGHT)
	var expected := [block, 0, 7, 0] if is_edited else [block, block, 0, 0]
	check_eq(Array(layer.get_box(cell + DOWN, cell + Vector3i.RIGHT)), expected, "at %s" % cell)
