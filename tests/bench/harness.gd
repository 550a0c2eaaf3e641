extends SceneTree
## The measurements that every contestant goes through. Each overrides the hooks at the top.
##
## Options follow `--` as key=value. It prints one line of JSON, from figure to number.

const Scenes := preload("scenes.gd")
const CALLS_SIDE := 64
const DIG_RADIUS := 16
const TIMEOUT_MS := 120000.0

var options := {"test": "world", "scene": "hills", "collision": "0", "edits": "0"}
var figures := {}
var scene: String
var size: Vector3i
var collision: bool


func _initialize() -> void:
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.split("=", true, 1)[1]
	scene = options.scene
	size = Scenes.SIZES[scene]
	collision = options.collision == "1"
	await process_frame
	await call("test_" + options.test)
	print(JSON.stringify(figures))
	quit()


## Untimed: puts the scene's cells in the form that the bulk path takes.
func prepare() -> void:
	pass


## Timed: makes the node and hands it the prepared cells.
func load_world() -> void:
	pass


func is_idle() -> bool:
	return true


## Adds the contestant's own figures.
func describe_world() -> void:
	pass


func set_block(_cell: Vector3i, _block: int) -> void:
	pass


func dig_sphere(_center: Vector3i, _radius: int) -> void:
	pass


func test_world() -> void:
	prepare()
	var probes: Array[Vector3i] = []
	for z in range(3, size.z, size.z >> 3):
		for x in range(5, size.x, size.x >> 3):
			probes.append(Vector3i(x, Scenes.top(scene, x, z), z))
	await rest(100.0)
	var memory := resident_mb()
	var run := await measure(load_world, probes)
	await rest(100.0)
	figures.merge({"load_ms": run.total_ms, "longest_frame_ms": run.longest_frame_ms})
	figures.memory_mb = resident_mb() - memory
	describe_world()
	if options.edits == "1":
		await _single_edits()
		await _digs()


## In a window, with the whole scene in view and lit by a sun without shadows.
func test_drawing() -> void:
	var camera := Camera3D.new()
	root.add_child(camera)
	root.add_child(DirectionalLight3D.new())
	camera.look_at_from_position(Vector3(size.x / 2.0, size.x, size.z * 1.2), size / 2.0)
	prepare()
	await measure(load_world, [])
	var samples := []
	for frame in 9:
		var start := now_ms()
		await process_frame
		samples.append(now_ms() - start)
	figures.frame_ms = median(samples)
	figures.draw_calls = Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
	figures.buffer_mb = Performance.get_monitor(Performance.RENDER_BUFFER_MEM_USED) / 1048576.0


## Runs `action`, then frames until the contestant is idle and, with collision, a ray down each
## probe's column lands at the probe's height. A hole is a frame in which the first ray hit nothing.
func measure(action: Callable, probes: Array[Vector3i], rays_only := false) -> Dictionary:
	var start := now_ms()
	await action.call()
	var run := {"holes": 0, "longest_frame_ms": 0.0}
	var frame_start := now_ms()
	while true:
		await process_frame
		run.longest_frame_ms = maxf(run.longest_frame_ms, now_ms() - frame_start)
		frame_start = now_ms()
		if rays_only and is_nan(_ray_height(probes[0])):
			run.holes += 1
		if (rays_only or is_idle()) and (not collision or probes.all(_ray_lands)):
			break
		if now_ms() - start > TIMEOUT_MS:
			push_error("The contestant never settled.")
			break
	run.total_ms = now_ms() - start
	return run


func rest(duration_ms: float) -> void:
	var until := now_ms() + duration_ms
	await process_frame
	while now_ms() < until or not is_idle():
		await process_frame


## The cost of one call in a sweep over a cube of cells, the loop included.
func ns_per_cell(sweep: Callable) -> float:
	var samples := []
	for repeat in 7:
		var start := now_ms()
		sweep.call(1 + repeat % 3)
		samples.append((now_ms() - start) * 1e6 / CALLS_SIDE ** 3)
	return median(samples)


static func now_ms() -> float:
	return Time.get_ticks_usec() / 1000.0


## 0 where the system has no `/proc`.
static func resident_mb() -> float:
	var statm := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(statm.get_line().get_slice(" ", 1)) * 4096 / 1048576.0 if statm else 0.0


## How the addon's work in each of some frames compares with its budget.
static func overruns(work_ms: Array, budget_ms: float) -> Dictionary:
	work_ms.sort()
	return {
		work_p99_ms = work_ms[int(work_ms.size() * 0.99)],
		budget_share_p999 = work_ms[int(work_ms.size() * 0.999)] / budget_ms,
		longest_work_ms = work_ms[-1],
	}


static func median(samples: Array) -> float:
	samples.sort()
	return samples[samples.size() >> 1]


## Alternately removes a column's top voxel and adds one, at varied phases of the physics tick.
func _single_edits() -> void:
	var samples := []
	figures.holes = 0
	for i in 40:
		var x := 8 + Scenes.cell_hash(i, 1, 0) % 240
		var z := 2 + i
		var height := Scenes.hills_height(x, z)
		var add := i & 1
		await rest(20.0 + Scenes.cell_hash(i, 2, 0) % 1667 / 100.0)
		var edit := set_block.bind(Vector3i(x, height - 1 + add, z), add)
		var run := await measure(edit, [Vector3i(x, height - 1 + 2 * add, z)], collision)
		samples.append(run.total_ms)
		figures.holes += run.holes
	figures.edit_ms = median(samples)


func _digs() -> void:
	var samples := []
	for i in 5:
		var center := Vector3i(37 + 43 * i, 0, 100 + 25 * i)
		center.y = Scenes.hills_height(center.x, center.z)
		await rest(40.0 + 3.3 * i)
		# Off-centre, so that the floor does not depend on how a contestant rounds the pole.
		var probe := center + Vector3i(3, 1 - DIG_RADIUS, 2)
		samples.append((await measure(dig_sphere.bind(center, DIG_RADIUS), [probe])).total_ms)
	figures.dig_ms = median(samples)


func _ray_height(probe: Vector3i) -> float:
	var from := Vector3(probe.x + 0.4, size.y + 8, probe.z + 0.55)
	var query := PhysicsRayQueryParameters3D.create(from, Vector3(from.x, -1, from.z))
	var hit := root.world_3d.direct_space_state.intersect_ray(query)
	return hit.position.y if hit else NAN


func _ray_lands(probe: Vector3i) -> bool:
	return absf(_ray_height(probe) - probe.y) < 0.1
