extends ScriptedRound
## Tries each control on a platform in the sky, so that hills and any model play alike.

const NetworkRound := preload("network_round.gd")

const PLATFORM_METRES := 9.0

var _layer: VoxelLayer
## The top cell of the platform, under the player.
var _middle: Vector3i


func _play() -> void:
	check(absf(player.position.y - player.home.y) < 0.2, "the player starts on solid ground")
	_layer = play.builder.layer
	_middle = world.local_to_map(Vector3.UP * (world.get_aabb().end.y + 8.0))
	var corner := _offset(PLATFORM_METRES, 0.0, PLATFORM_METRES)
	_layer.fill_box(_middle - corner, _middle + corner + _offset(0, -1, 0), Starter.STONE)
	await stand_on(_middle)
	await _dig_and_undo()
	await _build()
	await _explode_save_and_load()
	await _drop_crate()
	await _move()
	await press("fly")
	var together := NetworkRound.new()
	add_child(together)
	await together.run()
	failures += together.failures


func _dig_and_undo() -> void:
	var cell := _middle + _offset(2, 0, 0)
	await press_on(cell, "dig")
	check(world.get_voxel(cell) == Starter.AIR, "digging removes a block")
	await press("undo")
	check(world.get_voxel(cell) == Starter.STONE, "undo brings it back")
	await press("redo")
	check(world.get_voxel(cell) == Starter.AIR, "redo removes it again")
	await press("undo")


func _build() -> void:
	var hotbar := play.hud.hotbar
	var ground := _middle + _offset(-2, 0, 0)
	await press_on(ground, "pick")
	check(hotbar.block().id == Starter.STONE, "picking takes the block in view")
	await press("previous_block")
	await press("slot_6")
	check(hotbar.block().id != Starter.STONE, "the hotbar follows its keys")

	hotbar.select_block(Starter.WOOD_STAIRS)
	await press_on(ground, "place")
	var stairs := PackedVoxel.pack(Starter.WOOD_STAIRS, VoxelTransform.facing(Vector3.LEFT))
	check(world.get_packed(ground + Vector3i.UP) == stairs, "stairs rise away from the player")

	ground = _middle + _offset(0, 0, 1)
	var cell := ground + Vector3i.UP
	hotbar.select_block(Starter.STONE_SLAB)
	await press_on(ground, "place")
	hotbar.select_block(Starter.WOOD_SLAB)
	player.head.face(world.map_to_local(cell))
	await press("place")
	check(world.get_partner(cell) != PackedVoxel.ABSENT, "two slabs merge")
	await press_on(cell, "dig")
	var slab := PackedVoxel.pack(Starter.STONE_SLAB, 0)
	check(
		world.get_packed(cell) == slab and world.get_partner(cell) < 0, "digging takes one of them"
	)


func _explode_save_and_load() -> void:
	await press("save")
	var saved := _layer.voxel_count
	await press_on(_middle + _offset(0, 0, -6), "explode")
	check(_layer.voxel_count < saved - 30, "an explosion leaves a crater")
	await press("load")
	check(_layer.voxel_count == saved, "loading restores what was saved")
	DirAccess.remove_absolute(play.history.path)


func _drop_crate() -> void:
	player.head.face(top_of(_middle + _offset(1.5, 0, -1.5)))
	await press("crate")
	var crate: RigidBody3D = play.crates.get_child(-1)
	await eventually(crate.is_sleeping)
	var level := top_of(_middle).y
	check(crate.sleeping and crate.position.y > level, "a thrown crate comes to rest")
	var under := world.local_to_map(crate.position)
	_layer.fill_box(under - _offset(1, 3, 1), under + _offset(1, 0, 1), Starter.AIR)
	var has_fallen := func() -> bool: return crate.position.y < level
	check(await eventually(has_fallen), "it wakes when its ground goes")


func _move() -> void:
	var start := _middle + _offset(-5, 0, 3)
	var ledge := start + Vector3i.UP
	_layer.fill_box(ledge + _offset(-1, 0, 2), ledge + _offset(1, 0, 5), Starter.STONE_SLAB)
	await stand_on(start)
	var from := player.position
	player.head.face(player.head.position + Vector3.BACK)
	await hold_until("move_forward", func() -> bool: return player.position.z > from.z + 2.5)
	check(player.position.y > from.y + world.cell_size.y * 0.4, "walking steps up onto slabs")
	var is_above := func(metres: float) -> bool: return player.position.y > from.y + metres
	check(await hold_until("jump", is_above.bind(1.1)), "jumping leaves the ground")
	await press("fly")
	check(await hold_until("jump", is_above.bind(4.0)), "flying goes higher")


## From metres to cells.
func _offset(x: float, y: float, z: float) -> Vector3i:
	return Vector3i((Vector3(x, y, z) / world.cell_size).round())
