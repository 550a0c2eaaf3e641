extends "arena.gd"
## `explode` and `detach_around` on `hills`. With script=1, GDScript does what `explode` does.

const RADIUS := 20
const POWER := 20.0
## By block id. The deepest block withstands most of the blast.
const RESISTANCES: Array[float] = [0.0, 3.0, 1.0, 0.5, 1.0]
const PILLAR := 5


func test_blast() -> void:
	await _load_hills()
	var times := []
	figures.voxels = 0
	for i in 9:
		var center := _surface(45 + 80 * (i % 3), 45 + 80 * (i / 3))
		layer.fill_box(center + Vector3i(6, -20, 2), center + Vector3i(7, 9, 3), PILLAR)
		await world.wait_idle()
		var before := layer.voxel_count
		var start := now_ms()
		if options.has("script"):
			_explode_by_script(center)
		else:
			world.explode(center, RADIUS, POWER)
		times.append(now_ms() - start)
		figures.voxels += (before - layer.voxel_count) / 9.0
	figures.blast_ms = median(times)


func test_dig() -> void:
	await _load_hills()
	var times := []
	for i in 400:
		var center := _surface(10 + 12 * (i % 20), 10 + 12 * (i / 20))
		layer.fill_sphere(center, 2, 0)
		var start := now_ms()
		var bodies := world.detach_around(center - Vector3i.ONE * 2, center + Vector3i.ONE * 2)
		times.append((now_ms() - start) * 1000.0)
		assert(bodies.is_empty())
	figures.first_search_usec = times[0]
	figures.search_usec = median(times)


func _load_hills() -> void:
	prepare()
	load_world()
	world.block_set = VoxelBlockSet.new()
	for id in range(1, PILLAR + 1):
		var block := VoxelBlock.new()
		block.id = id
		block.blast_resistance = INF if id == PILLAR else RESISTANCES[id]
		world.block_set.add_block(block)
	await world.wait_idle()


func _surface(x: int, z: int) -> Vector3i:
	return Vector3i(x, Scenes.hills_height(x, z) - 1, z)


## It reads and writes the box at once, and traces only lines that something could be in the way of.
func _explode_by_script(center: Vector3i) -> VoxelPatch:
	var corner := Vector3i.ONE * RADIUS
	var side := 2 * RADIUS + 1
	var strides := Vector3i(1, side, side * side)
	var cells := layer.get_box(center - corner, center + corner)
	var stays := PackedByteArray()
	stays.resize(cells.size())
	var resistances := PackedFloat64Array([0.0])
	for id in range(1, PILLAR + 1):
		resistances.append(world.block_set.get_block(id).blast_resistance)
	# From the middle outwards, since a voxel that is shielded shields in turn.
	var order: Array[int] = [0]
	for step in range(1, RADIUS + 1):
		order.append_array([step, -step])
	var nearest := RADIUS * RADIUS
	for z in order:
		for y in order:
			for x in order:
				var squared := x * x + y * y + z * z
				if squared >= RADIUS * RADIUS:
					break
				var index := x + RADIUS + (y + RADIUS) * side + (z + RADIUS) * side * side
				var id := cells[index]
				if id == 0:
					continue
				if (
					POWER * (1.0 - sqrt(squared) / RADIUS) > resistances[id]
					and not (
						squared > nearest
						and _is_shielded(Vector3i(x, y, z), index, strides, stays, nearest)
					)
				):
					cells[index] = 0
				elif squared > 0:
					stays[index] = 1
					nearest = mini(nearest, squared)
	world.begin_patch()
	layer.set_box(center - corner, center + corner, cells)
	return world.end_patch()


func _is_shielded(
	at: Vector3i, index: int, strides: Vector3i, stays: PackedByteArray, nearest: int
) -> bool:
	var inwards := -at.sign()
	var steps := Vector3.ONE / Vector3(at.abs())
	var next := steps / 2.0
	while at.length_squared() >= nearest:
		var axis := next.min_axis_index()
		at[axis] += inwards[axis]
		next[axis] += steps[axis]
		index += inwards[axis] * strides[axis]
		if stays[index]:
			return true
	return false
