extends "arena.gd"
## A crowd on `hills`, and its cutaway.

const WALKERS := 1000
const STEPS := 120
const DELTA := 1.0 / 60.0
const BODY := Vector3(0.6, 1.8, 0.6)
const SPEED := 4.0
const GRAVITY := 24.0
const JUMP_SPEED := 8.0


## Both crowds start alike, keep their headings, and jump at walls. Only the calls are timed.
func test_crowd() -> void:
	await test_meshing()
	var shape := BoxShape3D.new()
	shape.size = BODY
	var bodies: Array[CharacterBody3D] = []
	var boxes: Array[AABB] = []
	var velocities: Array[Vector3] = []
	for i in WALKERS:
		var x := 16 + Scenes.cell_hash(i, 1, 0) % 224
		var z := 16 + Scenes.cell_hash(i, 2, 0) % 224
		boxes.append(AABB(Vector3(x + 0.2, Scenes.hills_height(x, z) + 0.6, z + 0.2), BODY))
		velocities.append(Vector3.FORWARD.rotated(Vector3.UP, i) * SPEED)
		bodies.append(_add_body(shape, boxes[i].get_center()))
	var usec := {box = 0, body = 0}
	for step in STEPS:
		await physics_frame
		for i in WALKERS:
			var motion := velocities[i] * DELTA
			var start := Time.get_ticks_usec()
			var moved := world.move_box(boxes[i], motion, 0.6)
			usec.box += Time.get_ticks_usec() - start
			boxes[i].position += moved.motion
			velocities[i].y = _rise(velocities[i].y, moved.on_floor, moved.on_wall)
		for i in WALKERS:
			var body := bodies[i]
			var rise := _rise(body.velocity.y, body.is_on_floor(), body.is_on_wall())
			body.velocity = Vector3(velocities[i].x, rise, velocities[i].z)
			var start := Time.get_ticks_usec()
			body.move_and_slide()
			usec.body += Time.get_ticks_usec() - start
	figures.move_box_ms = usec.box / 1000.0 / STEPS
	figures.move_and_slide_ms = usec.body / 1000.0 / STEPS


## Moves the cut down through every level of the land, one at a time.
func test_cutaway() -> void:
	prepare()
	figures.load_ms = (await measure(load_world, [])).total_ms
	var top := int(world.get_aabb().end.y)
	world.slice_height = top
	world.slice_enabled = true
	var samples := []
	for height in range(top - 1, -1, -1):
		await rest(20.0)
		samples.append((await measure(world.set.bind("slice_height", height), [])).total_ms)
	figures.slice_ms = median(samples)
	figures.worst_slice_ms = samples.max()


func _rise(last: float, is_on_floor: bool, is_on_wall: bool) -> float:
	if is_on_floor:
		return JUMP_SPEED if is_on_wall else -GRAVITY * DELTA
	return last - GRAVITY * DELTA


func _add_body(shape: Shape3D, centre: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	body.collision_layer = 0
	body.position = centre
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	root.add_child(body)
	return body
