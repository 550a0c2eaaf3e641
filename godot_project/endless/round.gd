extends ScriptedRound
## Builds, visits the cave by night, goes far away and comes back, and then starts the demo again.

const JOURNEY := Vector3i(3000, 0, -2000)

var _built: Vector3i
var _dug: Vector3i


func _play() -> void:
	# An earlier round has left its edits and its place.
	play.builder.layer.clear()
	player.is_flying = false
	var home := await _travel(Vector3i.ZERO)
	await _build(home)
	await _walk_and_fly()
	await _visit_cave_at_night()
	var far := await _travel(JOURNEY)
	check(absf(player.position.y - top_of(far).y) < 0.2, "there is ground far away")
	check(await eventually(_is_unloaded), "the place that was left unloads")
	await _travel(home)
	check(_has_edits(), "the edits are there on coming back")

	var feet := player.position
	get_tree().reload_current_scene()
	await _enter()
	check(player.position.distance_to(feet) < 0.2, "a restart keeps the player's place")
	check(_has_edits(), "and the edits")


## Stands on the ground above or below a cell, and returns the cell under the feet.
func _travel(to: Vector3i) -> Vector3i:
	var terrain: VoxelTerrainSource = play.builder.layer.source
	var cell := Vector3i(to.x, terrain.get_height(to.x, to.z), to.z)
	player.teleport(top_of(cell))
	await world.wait_area(cell - Play.NEAR, cell + Play.NEAR)
	await stand_on(cell)
	return cell


func _build(home: Vector3i) -> void:
	var layer := play.builder.layer
	layer.fill_box(home + Vector3i(-3, 1, -3), home + Vector3i(3, 12, 12), Starter.AIR)
	layer.fill_box(home + Vector3i(-3, 0, -3), home + Vector3i(3, 0, 12), Starter.PLANKS)
	await stand_on(home)
	_dug = home + Vector3i(2, 0, 0)
	_built = home + Vector3i(-2, 1, 0)
	await press_on(_dug, "dig")
	play.hud.hotbar.select_block(Starter.BRICK)
	await press_on(_built + Vector3i.DOWN, "place")
	check(_has_edits(), "digging and building work")


func _walk_and_fly() -> void:
	var from := player.position
	player.head.face(player.head.position + Vector3.BACK)
	var has_walked := func() -> bool: return player.position.z > from.z + 3.0
	check(await hold_until("move_forward", has_walked), "the player walks")
	await press("fly")
	var has_risen := func() -> bool: return player.position.y > from.y + 6.0
	check(await hold_until("jump", has_risen), "the player flies")
	await press("fly")


func _visit_cave_at_night() -> void:
	await press("night")
	check(await eventually(func() -> bool: return world.sky_energy < 0.1), "night falls")
	await press("cave")
	var cell := world.local_to_map(player.position)
	await world.wait_area(cell - Play.NEAR, cell + Play.NEAR)
	check(world.get_sky_light(cell) == 0, "the cave has no sky light")
	check(world.get_block_light(cell) != Vector3i.ZERO, "its lamps light it")


func _has_edits() -> bool:
	return world.get_voxel(_built) == Starter.BRICK and world.get_voxel(_dug) == Starter.AIR


func _is_unloaded() -> bool:
	return not play.builder.layer.is_loaded(_built)
