extends "arena.gd"
## Paths and maps on `hills`, beside what a script would do.

const Routes := preload("routes.gd")
const SIDES: Array[Vector3i] = [Vector3i.RIGHT, Vector3i.LEFT, Vector3i.BACK, Vector3i.FORWARD]
## From the middle of a room to its walls.
const ROOM := Vector3i(5, 0, 5)

var _finder := VoxelPathfinder.new()


func test_paths() -> void:
	await _load_hills()
	var routes := Routes.all()
	figures.path_usec = Routes.usec_each(routes, _finder.find_path)
	figures.script_usec = Routes.usec_each(routes, _find_by_script)
	figures.cells = 0.0
	for route in routes:
		var cells := _finder.find_path(route[0], route[1]).size()
		assert(cells > 0 and cells == _find_by_script(route[0], route[1]).size())
		figures.cells += float(cells) / routes.size()

	var times := 0.0
	for route in routes:
		world.begin_patch()
		layer.fill_box(route[1] - ROOM + Vector3i.DOWN, route[1] + ROOM + Vector3i.UP * 3, 3)
		var inner := ROOM - ROOM.sign()
		layer.fill_box(route[1] - inner, route[1] + inner + Vector3i.UP * 2, 0)
		var room := world.end_patch()
		await world.wait_idle()
		assert(_finder.find_path(route[0], route[1]).is_empty())
		times += Routes.usec_each([route], _finder.find_path)
		world.revert_patch(room)
	figures.sealed_usec = times / routes.size()


## It needs copies=4.
func test_map() -> void:
	await _load_hills()
	var times := []
	for repeat in 9:
		var start := now_ms()
		world.render_map(Vector3i.ZERO, Vector3i(511, size.y, 511))
		times.append(now_ms() - start)
	figures.map_ms = median(times)


func _load_hills() -> void:
	prepare()
	load_world()
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	_finder.world = world
	await world.wait_idle()


## A* with a binary heap, which breaks ties as the addon does. It knows only cubes and air.
func _find_by_script(from: Vector3i, to: Vector3i) -> Array[Vector3i]:
	var cells: Array[Vector3i] = [from]
	var parents := PackedInt32Array([0])
	var costs: Dictionary[Vector3i, int] = {from: 0}
	var closed: Dictionary[Vector3i, bool] = {}
	var heap: Array[int] = [0]
	while heap:
		var index := _pop(heap) & 0xFFFFF
		var cell := cells[index]
		if cell == to:
			var path: Array[Vector3i] = [to]
			while index > 0:
				index = parents[index]
				path.append(cells[index])
			path.reverse()
			return path
		if cell in closed:
			continue
		closed[cell] = true
		var cost := costs[cell] + 1
		for side in SIDES:
			var next := _step(cell, cell + side)
			if next != cell and cost < costs.get(next, 1 << 30):
				costs[next] = cost
				var rest := (to - next).abs()
				_push(
					heap,
					(cost + rest.x + rest.z) << 44 | rest.length_squared() << 20 | cells.size()
				)
				cells.append(next)
				parents.append(index)
	return []


## Where a step towards [param next] ends, or [param cell] if it cannot be taken.
func _step(cell: Vector3i, next: Vector3i) -> Vector3i:
	if layer.get_voxel(next + Vector3i.UP):
		return cell
	if layer.get_voxel(next):
		var above := Vector3i.UP * 2
		var is_low := layer.get_voxel(next + above) or layer.get_voxel(cell + above)
		return cell if is_low else next + Vector3i.UP
	for drop in 4:
		if layer.get_voxel(next + Vector3i.DOWN):
			return next
		next.y -= 1
	return cell


func _push(heap: Array[int], key: int) -> void:
	var at := heap.size()
	heap.append(key)
	while at > 0 and heap[(at - 1) >> 1] > key:
		heap[at] = heap[(at - 1) >> 1]
		at = (at - 1) >> 1
	heap[at] = key


func _pop(heap: Array[int]) -> int:
	var least := heap[0]
	var key: int = heap.pop_back()
	var count := heap.size()
	var at := 0
	while 2 * at + 1 < count:
		var child := 2 * at + 1
		if child + 1 < count and heap[child + 1] < heap[child]:
			child += 1
		if heap[child] >= key:
			break
		heap[at] = heap[child]
		at = child
	if count > 0:
		heap[at] = key
	return least
