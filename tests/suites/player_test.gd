extends "res://support/world_suite.gd"
## The addon's player, in a project with no input map.

const PLAYER := preload("res://addons/voxel_arena/player/player.tscn")
const STARTER := preload("res://addons/voxel_arena/starter/starter_blocks.tres")
const STONE := 3
const WATER := 16
const SLAB := 22
const LADDER := 1_000_008
const DOOR := 1_000_028

var player := PLAYER.instantiate()


func _ready():
	super()
	Engine.time_scale = 4.0
	Engine.physics_ticks_per_second = 240
	world.block_set = STARTER
	ground.fill_box(Vector3i(-4, -6, -12), Vector3i(4, -1, 4), STONE)
	player.position = Vector3(0.5, 0.2, 0.5)


func _exit_tree():
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60


func begin():
	world.flush()
	add_child(player)
	check(await eventually(player.is_on_floor), "it lands")


func eventually(condition: Callable) -> bool:
	for step in 2000:
		if condition.call():
			return true
		await physics_frames(1)
	return false


func send_key(key: Key, is_down: bool):
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	await frames(2)


func hold_until(keys: Array, condition: Callable) -> bool:
	for key: Key in keys:
		await send_key(key, true)
	var came_true := await eventually(condition)
	for key: Key in keys:
		await send_key(key, false)
	return came_true


func click(button: MouseButton, target: Vector3):
	player.head.face(target)
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = button
		event.pressed = is_down
		Input.parse_input_event(event)
	await frames(2)


func test_it_climbs_a_step_and_a_ladder_but_no_wall():
	ground.fill_box(Vector3i(-1, 0, -3), Vector3i(1, 0, -2), SLAB)
	ground.fill_box(Vector3i(-1, 0, -12), Vector3i(1, 4, -4), STONE)
	await begin()
	check(await hold_until([KEY_W], func(): return player.position.z < -2.6))
	check_near(player.position.y, 0.5, 0.05)
	for y in range(1, 5):
		ground.set_voxel(Vector3i(0, y, -3), LADDER, VoxelTransform.TURN_180)
	check(await hold_until([KEY_W], func(): return player.position.z < -4 and player.is_on_floor()))
	check_near(player.position.y, 5.0, 0.05)


func test_it_builds_opens_passes_and_digs_a_door():
	var halves := [Vector3i(0, 0, -2), Vector3i(0, 1, -2)]
	player.get_node("Builder").block_id = DOOR
	await begin()
	await frames(2)
	await click(MOUSE_BUTTON_RIGHT, Vector3(0.5, 0, -1.5))
	check_eq(halves.map(world.get_voxel), [DOOR, DOOR])
	world.flush()
	check(await hold_until([KEY_W], player.is_on_wall))
	check_near(player.position.z, -1.0 + player.RADIUS, 0.03)
	var count := ground.voxel_count
	await click(MOUSE_BUTTON_RIGHT, Vector3(0.5, 1.5, -1.1))
	check_eq([halves.map(world.get_voxel), ground.voxel_count], [[DOOR + 1, DOOR + 1], count])
	player.teleport(Vector3(0.5, 0, -1.1))
	var leaf := Vector3(0.1, 1.5, -1.6)
	await click(MOUSE_BUTTON_RIGHT, leaf)
	check_eq(world.get_voxel(halves[0]), DOOR + 1, "it does not close on the player")
	player.head.face(Vector3(0.5, 1.6, -9))
	check(await hold_until([KEY_W], func(): return player.position.z < -3))
	await click(MOUSE_BUTTON_RIGHT, leaf)
	check_eq(halves.map(world.get_voxel), [DOOR, DOOR])
	await click(MOUSE_BUTTON_LEFT, Vector3(0.5, 1.5, -1.1))
	check_eq(halves.map(world.get_voxel), [0, 0])


func test_a_block_with_a_front_faces_whoever_places_it():
	const Placement := preload("res://addons/voxel_arena/player/placement.gd")
	var chest := STARTER.find_block("chest")
	check_eq(chest.face_tiles.find(chest.tile), 4, "its lock is at +Z")
	var oven := VoxelBlock.new()
	oven.face_textures = [null, null, null, null, PlaceholderTexture2D.new()]
	add_child(player)
	for block: VoxelBlock in [chest, oven]:
		var code := Placement._orient(block, Vector3.UP, Vector3.RIGHT, false)
		check_eq(VoxelTransform.to_basis(code).z, Vector3.LEFT)


func test_it_hangs_a_ladder_on_the_wall_that_it_aims_at():
	ground.fill_box(Vector3i(2, 0, -4), Vector3i(2, 2, 0), STONE)
	player.get_node("Builder").block_id = LADDER
	await begin()
	await frames(2)
	await click(MOUSE_BUTTON_RIGHT, Vector3(2, 1.5, -3.5))
	var hit := world.raycast(Vector3(0, 1.5, -3.5), Vector3(3, 1.5, -3.5))
	check_eq([hit.block_id, hit.position.x], [LADDER, 1.875])


func test_it_swims_climbs_a_bank_and_flies():
	ground.fill_box(Vector3i(-4, 0, -12), Vector3i(4, 0, -2), STONE)
	ground.fill_box(Vector3i(-1, -5, -1), Vector3i(1, -1, 1), WATER)
	await begin()
	check_near(player.position.y, -5.0, 0.05)
	check(await hold_until([KEY_SPACE, KEY_W], func(): return player.position.z < -2))
	await hold_until([KEY_F], func(): return true)
	check(await hold_until([KEY_SPACE], func(): return player.position.y > 8))


func test_it_digs_and_builds_without_a_block_set_and_not_into_itself():
	world.block_set = null
	await begin()
	await frames(2)
	await click(MOUSE_BUTTON_LEFT, Vector3(2.5, 0, 0.5))
	check_eq(world.get_voxel(Vector3i(2, -1, 0)), 0)
	await click(MOUSE_BUTTON_WHEEL_DOWN, Vector3.ZERO)
	await click(MOUSE_BUTTON_RIGHT, Vector3(-1.5, 0, 0.5))
	await click(MOUSE_BUTTON_RIGHT, Vector3(0.5, 0, 0.6))
	check_eq([Vector3i(-2, 0, 0), ORIGIN].map(world.get_voxel), [2, 0])


func test_digging_takes_the_time_that_the_game_gives():
	var builder := player.get_node("Builder")
	var times := {Vector3i(2, -1, 0): 0.0, Vector3i(-2, -1, 0): 1.0, Vector3i(0, -1, 2): INF}
	builder.dig_time = func(cell, _id): return times.get(cell, INF)
	await begin()
	await frames(2)
	for cell: Vector3i in times:
		await click(MOUSE_BUTTON_LEFT, Vector3(cell) + Vector3(0.5, 1, 0.5))
	check_eq(times.keys().map(world.get_voxel), [0, STONE, STONE], "a click digs only what is soft")

	var button := InputEventMouseButton.new()
	button.button_index = MOUSE_BUTTON_LEFT
	button.pressed = true
	player.head.face(Vector3(-1.5, 0, 0.5))
	Input.parse_input_event(button)
	check(await eventually(func(): return builder.dig_progress > 0.0))
	player.head.face(Vector3(0.5, 0, 2.5))
	await frames(2)
	check_eq(builder.dig_progress, 0.0, "another cell starts over")
	player.head.face(Vector3(-1.5, 0, 0.5))
	check(await eventually(func(): return world.get_voxel(Vector3i(-2, -1, 0)) == 0))
	await click(MOUSE_BUTTON_LEFT, Vector3(0.5, 0, 2.5))


func test_a_game_chooses_the_block_and_where_it_may_go():
	var builder := player.get_node("Builder")
	builder.can_choose = false
	builder.place_filter = func(cell, id): return cell.x > 0 and id == 1
	await begin()
	await frames(2)
	await click(MOUSE_BUTTON_WHEEL_DOWN, Vector3.ZERO)
	await click(MOUSE_BUTTON_MIDDLE, Vector3(2.5, 0, 0.5))
	await click(MOUSE_BUTTON_RIGHT, Vector3(2.5, 0, 0.5))
	await click(MOUSE_BUTTON_RIGHT, Vector3(-1.5, 0, 0.5))
	check_eq([Vector3i(2, 0, 0), Vector3i(-2, 0, 0)].map(world.get_voxel), [1, 0])


func test_without_controls_it_only_falls_and_lands():
	var speeds := []
	player.landed.connect(speeds.append)
	player.controls_enabled = false
	player.position.y = 5.0
	ground.set_voxel(Vector3i(0, 0, 2), DOOR)
	await begin()
	for key: Key in [KEY_W, KEY_SPACE, KEY_F]:
		await send_key(key, true)
		await physics_frames(10)
		await send_key(key, false)
	await click(MOUSE_BUTTON_LEFT, Vector3(2.5, 0, 0.5))
	await click(MOUSE_BUTTON_RIGHT, Vector3(0.5, 0.5, 2.9))
	check_near(player.position, Vector3(0.5, 0, 0.5), 0.05)
	check_eq([Vector3i(2, -1, 0), Vector3i(0, 0, 2)].map(world.get_voxel), [STONE, DOOR])
	check(not player.is_flying and not player.head.is_processing_unhandled_input())
	if check_eq(speeds.size(), 1):
		check_near(speeds[0], sqrt(2.0 * player.get_gravity().length() * 5.0), 0.5)
	player.controls_enabled = true
	check(player.head.is_processing_unhandled_input())
	check(await hold_until([KEY_W], func(): return player.position.z > 1.0))


func test_the_wheel_skips_empty_slots():
	world.block_set = VoxelBlockSet.new()
	world.block_set.blocks = [STARTER.get_block(1), null, STARTER.get_block(STONE)]
	await begin()
	await click(MOUSE_BUTTON_WHEEL_DOWN, Vector3.ZERO)
	check_eq(player.get_node("Builder").block_id, STONE)


func test_the_third_person_camera_stays_before_a_wall():
	await begin()
	await hold_until([KEY_F5], func(): return true)
	check(await eventually(func(): return player.head.camera.global_position.z > 4))
	ground.fill_box(Vector3i(-4, 0, 3), Vector3i(4, 5, 3), STONE)
	check(await eventually(func(): return player.head.camera.global_position.z < 3))


func test_it_finds_endless_land_and_rises_out_of_it():
	var terrain := VoxelTerrainSource.new()
	var land := new_world()
	land.add_layer().source = terrain
	var height := terrain.get_height(900, 900)
	player.position = Vector3(900.5, height - 1, 900.5)
	player.get_node("Observer").view_distance = 16
	await begin()
	check(player.world == land and player.position.y > height + 0.9)
