extends "arena.gd"
## Whether frames keep to the budget, with light, ticks and the far view on. The scene is loaded,
## edited and dug, again and again. Only the frames in which the addon works are counted.

const FRAMES := 2000
## What the addon plans to use of the default budget.
const CONTROL_MS := 3.5

var _work_ms := []


func test_overruns() -> void:
	prepare()
	Engine.max_fps = 120
	var observer := VoxelObserver.new()
	observer.position = Vector3(size.x / 2.0, size.y, size.z / 2.0)
	observer.far_distance = 2048
	root.add_child(observer)
	process_frame.connect(_note_frame)
	while _work_ms.size() < FRAMES:
		load_world()
		world.ticks_per_second = 20
		await world.wait_view()
		for index in 30:
			await _edit(index + _work_ms.size())
		figures.merge(overruns(_work_ms, world.frame_budget_ms), true)
		world.free()


## The same figures for a loop that only watches the clock: what the machine itself allows.
func test_control() -> void:
	Engine.max_fps = 120
	for frame in FRAMES:
		await process_frame
		var start := now_ms()
		while now_ms() - start < CONTROL_MS:
			pass
		_work_ms.append(now_ms() - start)
	figures.merge(overruns(_work_ms, 4.0))


func _edit(index: int) -> void:
	var cell := Vector3i(Scenes.cell_hash(index, 1, 0), 0, Scenes.cell_hash(index, 2, 0)) % size
	cell.y = Scenes.top(scene, cell.x, cell.z)
	if index % 10 == 0:
		dig_sphere(cell, DIG_RADIUS)
	else:
		set_block(cell, LAMP if index % 2 else 1)
	await world.wait_idle()


func _note_frame() -> void:
	if is_instance_valid(world) and not world.is_idle():
		_work_ms.append(world.get_stats().last_frame_usec / 1000.0)
