extends "scripted/bot.gd"
## Plays a day and a night in the village with a friend in the same process, and starts again.

const UP := Vector3i.UP

## The road under the player's home. It runs along Z.
var _road: Vector3i
var _chest: Vector3i
var _friend: Game


func run() -> void:
	title = get_tree().current_scene
	prepare("user://scripted_survival")
	title.child_entered_tree.connect(
		func(_game: Node) -> void: enter.call_deferred(), CONNECT_ONE_SHOT
	)
	await press("ui_accept")
	if check(await eventually(_is_standing), "a new game starts on the ground"):
		_road = world.local_to_map(player.home) - UP
		check(
			await eventually(func() -> bool: return world.get_stats().far_triangles > 0),
			"far land shows"
		)
		await _mine_and_build()
		await _farm()
		await _loot()
		await _meet_friend()
		await _blow_up_house()
		await _fight_at_night()
		await _die()
		await _restart()
		await _restart_during_blast()
	await open_next_demo()


func enter() -> void:
	# No creature may disturb a check.
	title.game.creatures.per_player = 0
	await super()


func _mine_and_build() -> void:
	var cell := _road + Vector3i(1, 0, 1)
	await press_on(cell, "dig")
	check(name_at(cell) == "path", "one click digs nothing")
	await dig(cell)
	check(name_at(cell) == "air" and _count("dirt") == 1, "holding it digs, and gives the item")
	for attempt in 2:
		await take_in_hand("dirt")
		player.head.face(top_of(cell - UP) + Vector3(0.3, 0.5, 0.5))
		await press("place")
	var is_back := name_at(cell) == "dirt" and name_at(cell + UP) == "air"
	check(is_back and _count("dirt") == 0, "one item makes one block")
	await place("torch", _road + Vector3i(-1, 0, 2))
	await world.wait_idle()
	check(world.get_block_light(_road + Vector3i(-1, 1, 2)).x == 14, "a torch gives light")
	await take_in_hand("planks")
	player.head.face(world.map_to_local(_road + Vector3i(-1, 1, 2)) + Vector3.DOWN * 0.2)
	await press("place")
	check(name_at(_road + Vector3i(-1, 1, 2)) == "torch", "no block takes its place")
	await press("pack")
	game.screen.panel.other.get_child(Blocks.RECIPES.keys().find("door")).pressed.emit()
	await press("pack")
	check(_count("door") == 1 and _count("planks") == 28, "four planks make a door")


func _farm() -> void:
	var plant := _road + Vector3i(1, 1, 1)
	var ditch := _road + Vector3i(-1, 0, 0)
	await place("seeds", plant - UP)
	world.random_ticks = 4096
	world.step(10)
	check(name_at(plant) == "seeds", "seeds do not grow without water")
	game.land.fill_box(ditch, ditch + Vector3i.FORWARD, Starter.AIR)
	await take_in_hand("water")
	player.head.face(top_of(ditch - UP) + Vector3(-0.5, 0.5, 0.0))
	await press("place")
	world.step(30)
	world.random_ticks = 3
	check(name_at(ditch + Vector3i.FORWARD) == "water", "water flows along a ditch")
	check(name_at(plant) == "wheat", "beside it they ripen")
	await dig(plant)
	check(_count("wheat") == 5 and _count("seeds") == 9, "the harvest gives food and seeds")
	var water := _count("water")
	await dig(ditch + Vector3i.FORWARD)
	check(_count("water") == water, "flowing water cannot be scooped")
	await dig(ditch)
	check(_count("water") == water + 1, "its source can")


func _loot() -> void:
	_chest = game.land.find_nearest(_road, Starter.CHEST, 40.0)
	await stand_on(_chest + _front() * 2 - UP)
	await use(_chest)
	var planks: int = _count("planks") + game.chests.get_items(_chest).planks
	check(game.screen.panel.visible, "a villager's chest opens")
	game.screen.panel.other.chosen.emit("planks")
	game.screen.panel.own.chosen.emit("door")
	await press("pack")
	var is_swapped := _count("planks") == planks and _count("door") == 0
	check(is_swapped and "door" in game.chests.get_items(_chest), "items go out of it, and in")


func _meet_friend() -> void:
	game.day.time = 0.3
	_friend = _add_friend()
	var has_door := func() -> bool: return "door" in _friend.chests.get_items(_chest)
	check(await eventually(has_door), "a friend joins, and sees what is in the chest")
	_friend.chests.take(_chest, "door")
	_friend.chests.take(_chest, "door")
	await eventually(func() -> bool: return not has_door.call())
	check(_friend.inventory.count("door") == 1, "the friend takes it, once")
	var is_seen := func(viewer: Game, other: Game) -> bool:
		var figures: Array = viewer.connection.get_node("Figures").shown.values()
		return figures and figures[0].position.distance_to(other.player.position) < 0.5
	check(await eventually(is_seen.bind(game, _friend)), "the host sees the friend")
	check(await eventually(is_seen.bind(_friend, game)), "the friend sees the host")
	check(await eventually(func() -> bool: return _friend.day.time > 0.3), "they share the clock")
	var namesake: Title = _add_friend().get_parent()
	var is_refused := func() -> bool: return "that name" in namesake.get_node("%Message").text
	check(await eventually(is_refused), "a second friend of the same name is refused")
	_remove_friend(namesake)


func _blow_up_house() -> void:
	var side := Vector3i(_front().z, 0, _front().x)
	var cell := _chest + _front() * 2 + side * (2 if name_at(_chest + side) == "air" else -2)
	await place("tnt", cell - UP)
	await take_in_hand("planks")
	await use(cell)
	check(name_at(cell) == "lit_tnt", "TNT is lit")
	await stand_on(_road)
	var has_roof := func(of: VoxelWorld) -> bool:
		return of.get_debris().any(func(piece: VoxelDebris) -> bool: return piece.mass > 30.0)
	check(await eventually(has_roof.bind(world)), "it brings the house down")
	check(await eventually(has_roof.bind(_friend.world)), "the friend sees that")
	var reach := Vector3i(12, 16, 12)
	var roof := game.land.find_cells(cell - reach, cell + reach, Starter.ROOF_RAMP).size()
	await eventually(func() -> bool: return not _has_debris())
	var ruin := game.land.find_cells(cell - reach, cell + reach, Starter.ROOF_RAMP).size()
	check(ruin > roof, "the rubble becomes blocks again")
	var is_same := func() -> bool:
		return (
			world.get_heights(cell - reach, cell + reach)
			== _friend.world.get_heights(cell - reach, cell + reach)
		)
	check(await eventually(is_same), "the friend has the same ruin")


func _fight_at_night() -> void:
	var creatures := game.creatures
	game.day.time = 0.7
	check(await eventually(func() -> bool: return world.sky_energy < 0.2), "night falls")
	_friend.player.teleport(top_of(_road + Vector3i(0, 0, -18)))
	creatures.per_player = 4
	check(await eventually(func() -> bool: return creatures.living.size() > 0), "creatures appear")
	var is_seen := func() -> bool: return _friend.creatures.figures.shown.size() > 0
	check(await eventually(is_seen), "the friend sees them")
	game.day.time = 1.25
	check(
		await eventually(func() -> bool: return creatures.living.is_empty()), "daylight ends them"
	)

	# Only one, so that it is known which bites.
	game.day.time = 1.7
	creatures.per_player = 0
	await wait(0.1)
	game.land.fill_box(_road + Vector3i(-3, 1, 3), _road + Vector3i(3, 3, 3), Starter.BRICK)
	var creature := creatures.spawn(_road + Vector3i(0, 1, 5))
	var is_bitten := func() -> bool: return game.health.points < Health.FULL
	check(await eventually(is_bitten), "one finds its way around a wall, and bites")
	for attempt in 40:
		if creature.health > 0:
			await strike(creatures.figures.shown.values()[0])
			await wait(0.2)
	check(_count("coal_ore") == 1, "three blows end it, and give coal")
	var points := game.health.points
	await take_in_hand("wheat")
	await press("use")
	check(game.health.points > points, "wheat heals")


func _die() -> void:
	var spot := _road + Vector3i(0, 1, 10)
	var planks := _count("planks")
	player.teleport(world.map_to_local(spot) + Vector3.UP * 28.0)
	await eventually(func() -> bool: return _count("planks") == 0)
	var is_home := player.position.distance_to(player.home) < 1.0
	check(is_home and game.health.points == Health.FULL, "a long fall kills, and leads home")
	check(game.chests.get_items(spot).get("planks") == planks, "a chest there has the items")
	await stand_on(spot + Vector3i(0, -1, -2))
	await dig(spot)
	await use(spot)
	game.screen.panel.other.chosen.emit("planks")
	await press("pack")
	check(_count("planks") == planks, "it cannot be dug, but gives them back")
	var bottom := _road + Vector3i.DOWN * 30
	game.land.fill_box(_road, bottom, Starter.STONE)
	game.land.fill_box(_road, bottom + UP, Starter.AIR)
	game.health.hurt(Health.FULL)
	await wait(3.0)
	check(
		game.health.points == Health.FULL and player.position.y < bottom.y + 2, "a pit is no fall"
	)
	game.land.fill_box(_road, bottom, Starter.STONE)
	await stand_on(_road + Vector3i.BACK)
	game.inventory.add("removed_block", 1)
	game.inventory.hold("removed_block")


func _restart() -> void:
	var feet := player.position
	var counts := game.inventory.counts.duplicate()
	var grave := _road + Vector3i(0, 1, 10)
	var items := game.chests.get_items(grave)
	var friend_title: Title = _friend.get_parent()
	await leave()
	check(
		await eventually(func() -> bool: return not is_instance_valid(_friend)),
		"the friend's game ends too"
	)
	title.play(2)
	await enter()
	check(name_at(grave) == "air" and _count("planks") == 32, "another slot is another game")
	await leave()
	title.delete(2)
	var is_gone := not Array(DirAccess.get_files_at(title.folder)).any(
		func(file: String) -> bool: return "2" in file
	)
	check(is_gone, "a slot can be deleted")
	title.play(1)
	await enter()
	check(player.position.distance_to(feet) < 0.2, "a restart keeps the player's place")
	check(game.inventory.counts == counts and game.day.time > 1.7, "and the items and the clock")
	check(items and game.chests.get_items(grave) == items, "and the chests")
	_join(friend_title)
	var has_door := func() -> bool: return friend_title.game.inventory.count("door") == 1
	check(await eventually(has_door), "and the friend's items")
	_remove_friend(friend_title)
	await eventually(func() -> bool: return multiplayer.get_peers().is_empty())


func _restart_during_blast() -> void:
	var foot := _road + Vector3i(0, 1, 24)
	var other := foot + Vector3i(5, 0, 0)
	var chest := foot + Vector3i(0, 0, -1)
	game.chests.place_with_items(chest, {"glass": 50})
	game.land.fill_box(foot + UP, foot + Vector3i(1, 12, 1), Starter.BRICK)
	for cell: Vector3i in [foot, other]:
		game.land.set_voxel(cell, world.block_set.find_block("tnt").id)
	game.get_node("Explosives").light(foot)
	await reopen(1)
	check(await eventually(_has_debris), "a fuse burns on after a restart")
	check(name_at(other) == "lit_tnt", "the blast lights other TNT")
	await reopen(1)
	check(await eventually(_has_debris), "what was falling comes back")
	check(await eventually(func() -> bool: return not _has_debris()), "and settles")
	chest = game.land.find_nearest(chest, Starter.CHEST, 16.0)
	check(game.chests.get_items(chest) == {"glass": 50}, "a chest outlasts the blasts")


func _has_debris() -> bool:
	return not world.get_debris().is_empty()


## The friend has the same node paths, under a MultiplayerAPI and in a World3D of its own.
func _add_friend() -> Game:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport, true)
	get_tree().set_multiplayer(SceneMultiplayer.new(), viewport.get_path())
	var friend_title: Title = load(title.scene_file_path).instantiate()
	viewport.add_child(friend_title)
	_join(friend_title)
	return friend_title.game


func _remove_friend(friend_title: Title) -> void:
	var viewport := friend_title.get_parent()
	var path := viewport.get_path()
	viewport.free()
	get_tree().set_multiplayer(null, path)


func _join(friend_title: Title) -> void:
	friend_title.port = title.port
	friend_title.join()
	friend_title.game.player.controls_enabled = false
	shorten_view(friend_title.game)


func _is_standing() -> bool:
	return player != null and player.is_on_floor()


func _count(item: String) -> int:
	return game.inventory.count(item)


## From the chest into its room.
func _front() -> Vector3i:
	return Vector3i(VoxelTransform.to_basis(PackedVoxel.transform(world.get_packed(_chest))).z)
