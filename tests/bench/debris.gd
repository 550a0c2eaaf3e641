extends "arena.gd"
## An explosion of radius 8 on `hills`, with `detach_islands` over a box of side 64 around it.
##
## Each blast takes the pillar from under a hollow tower, and frees some balconies.

const BLAST_RADIUS := 8
const BLASTS := 7


func test_explosion() -> void:
	prepare()
	load_world()
	var centers: Array[Vector3i] = []
	for i in BLASTS:
		var center := Vector3i(35 + 31 * i, 0, 40 + 80 * (i % 3))
		center.y = Scenes.hills_height(center.x, center.z) + 2
		_build_tower(center)
		centers.append(center)

	var samples := {"explosion_ms": [], "bodies": [], "longest_frame_ms": []}
	for center in centers:
		await rest(50.0)
		var start := now_ms()
		layer.fill_sphere(center, BLAST_RADIUS, 0)
		var bodies := world.detach_islands(center - Vector3i.ONE * 32, center + Vector3i.ONE * 31)
		samples.explosion_ms.append(now_ms() - start)
		samples.bodies.append(bodies.size())
		samples.longest_frame_ms.append((await _frames_until_idle()).max())
		for body in bodies:
			body.free()
	for figure: String in samples:
		figures[figure] = median(samples[figure])


## How long each frame took, from the rest of this one on.
func _frames_until_idle() -> Array[float]:
	var lengths: Array[float] = []
	while lengths.size() < 2 or not is_idle():
		var start := now_ms()
		await process_frame
		lengths.append(now_ms() - start)
	return lengths


func _build_tower(center: Vector3i) -> void:
	var box := func(from: Vector3i, to: Vector3i, block: int) -> void:
		layer.fill_box(center + from, center + to, block)
	box.call(Vector3i(-14, -2, -14), Vector3i(14, 31, 14), 0)
	box.call(Vector3i(-2, -6, -2), Vector3i(2, 6, 2), 3)
	box.call(Vector3i(-7, 7, -7), Vector3i(7, 28, 7), 4)
	for storey in 3:
		var y := 8 + 7 * storey
		box.call(Vector3i(-6, y, -6), Vector3i(6, y + 5, 6), 0)
		box.call(Vector3i(-7, y + 2, -1), Vector3i(7, y + 4, 1), 0)
	for out: Vector3i in [Vector3i.LEFT, Vector3i.RIGHT, Vector3i.FORWARD, Vector3i.BACK]:
		for y: int in [0, 4]:
			box.call(Vector3i.UP * y, out * 12 + Vector3i.UP * (y + 1), 5)
