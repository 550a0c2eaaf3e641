extends "bot.gd"
## Walks to a place, and there does at random all that a player can.

const SUPPLIES: Array[String] = ["planks", "torch", "chest", "seeds", "water", "wheat", "tnt"]

## How often each thing has happened in this player's game.
var tally: Dictionary[String, int] = {}
var random := RandomNumberGenerator.new()


func enter() -> void:
	await super()
	player.get_node("Builder").dug.connect(note.bind("blocks dug").unbind(2))
	player.get_node("Builder").placed.connect(note.bind("blocks placed").unbind(2))
	player.get_node("Hands").chest_opened.connect(note.bind("chests opened").unbind(1))
	game.get_node("Explosives").exploded.connect(note.bind("blasts").unbind(2))
	world.debris_added.connect(note.bind("pieces of debris").unbind(1))
	game.creatures.figures.child_entered_tree.connect(note.bind("creatures").unbind(1))
	game.health.wounded.connect(note.bind("wounds"))
	game.health.died.connect(note.bind("deaths"))


func note(event: String) -> void:
	tally[event] = tally.get(event, 0) + 1


## Runs towards a column for some seconds, and is then put there, whatever was in the way.
func travel(column: Vector2i) -> void:
	var terrain: VoxelTerrainSource = game.land.source
	var height := maxi(terrain.get_height(column.x, column.y), terrain.water_level)
	var cell := Vector3i(column.x, height, column.y)
	await run_towards(top_of(cell), 7.0)
	player.teleport(top_of(cell))
	player.climb_out()
	await world.wait_area(cell - Game.NEAR, cell + Game.NEAR)
	for item in SUPPLIES:
		game.inventory.add(item, maxi(12 - game.inventory.count(item), 0))


func run_towards(point: Vector3, seconds: float) -> void:
	player.head.face(point)
	for is_down: bool in [true, false]:
		for action: StringName in [&"move_forward", &"jump", &"sprint"]:
			hold(action, is_down)
		await wait(seconds if is_down else 0.5)


func act() -> void:
	await _fight()
	var around := Vector3.FORWARD.rotated(Vector3.UP, random.randf() * TAU) * 2.5
	var hit := world.raycast(player.head.position, player.position + around + Vector3.DOWN)
	var choice := random.randf()
	if hit.is_empty() or choice < 0.08:
		await run_towards(player.head.position + around, 0.4)
	elif choice < 0.5:
		await dig(hit.cell)
	elif choice < 0.85:
		await place(
			["planks", "planks", "torch", "seeds", "seeds", "water"][random.randi() % 6], hit.cell
		)
	elif choice < 0.98:
		await _trade(hit.cell)
	else:
		await _blow_up_tower(hit.cell, around)
	await wait(0.4)


func _fight() -> void:
	for figure: Node3D in game.creatures.figures.shown.values():
		if figure.position.distance_to(player.position) < 3.0:
			await strike(figure)
			break
	if game.health.points < 6:
		await take_in_hand("wheat")
		player.head.face(player.head.position + Vector3(0, 9, 1))
		await press("use")


func _trade(ground: Vector3i) -> void:
	var chest: Variant = game.land.find_nearest(ground, Starter.CHEST, 4.0)
	if chest == null:
		await place("chest", ground)
		return
	await use(chest)
	var panel := game.screen.panel
	if panel.visible:
		panel.other.get_child(random.randi() % 2).pressed.emit()
		panel.own.get_child(random.randi() % panel.own.get_child_count()).pressed.emit()
		await press("pack")


func _blow_up_tower(ground: Vector3i, around: Vector3) -> void:
	await place("tnt", ground)
	await take_in_hand("planks")
	await use(ground + Vector3i.UP)
	var foot := ground + Vector3i(around.normalized().round()) * 2
	game.land.fill_box(foot - Vector3i(1, 0, 1), foot + Vector3i(1, 12, 1), Starter.BRICK)
	await run_towards(player.head.position - around, 2.0)
