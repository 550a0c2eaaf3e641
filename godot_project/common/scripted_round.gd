class_name ScriptedRound
extends Node
## Plays the running demo through the same input actions as a player, and checks the outcome.

const PATIENCE_SECONDS := 30.0

var failures := 0
var play: Play
var world: VoxelWorld
var player: Player


## Plays, prints the world's figures, and goes on to the next demo.
func run() -> void:
	if await _enter():
		await _play()
		await world.wait_idle()
		var figures := StatsPanel.describe(world.get_stats())
		for figure in figures:
			print("  %s: %s" % [figure, figures[figure]])
	await open_next_demo()


func open_next_demo() -> void:
	var next_scene: String = Demos.next().scene
	await press("next_demo")
	check(await opens(next_scene), "the next demo opens")


## Whether a scene becomes the current one.
func opens(path: String) -> bool:
	var is_open := func() -> bool:
		var scene := get_tree().current_scene
		return scene and scene.scene_file_path == path
	return await eventually(is_open)


func check(holds: bool, claim: String) -> bool:
	if holds:
		print("  ok: ", claim)
	else:
		failures += 1
		push_error("The scripted round failed: " + claim)
	return holds


## Whether the condition comes true in time. That is counted in physics steps, which slow down
## with the machine.
func eventually(condition: Callable) -> bool:
	for step in int(PATIENCE_SECONDS * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return false


func hold(action: StringName, is_down: bool) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = is_down
	Input.parse_input_event(event)


func press(action: StringName) -> void:
	hold(action, true)
	hold(action, false)
	for frame in 2:
		await get_tree().process_frame


## Holds an action until the condition comes true, and returns whether it did.
func hold_until(action: StringName, condition: Callable) -> bool:
	hold(action, true)
	var came_true := await eventually(condition)
	hold(action, false)
	return came_true


## Aims at the middle of the top of a cell, and presses an action.
func press_on(cell: Vector3i, action: StringName) -> void:
	player.head.face(top_of(cell))
	await press(action)


func top_of(cell: Vector3i) -> Vector3:
	return world.to_global(world.map_to_local(cell) + Vector3.UP * world.cell_size.y / 2.0)


## Drops the player on a cell, and waits for the landing.
func stand_on(cell: Vector3i) -> void:
	await world.wait_idle()
	player.teleport(top_of(cell) + Vector3.UP * 0.1)
	for step in 2:
		await get_tree().physics_frame
	await eventually(player.is_on_floor)
	# The view follows on drawn frames, and one of those can span the whole fall.
	for frame in 2:
		await get_tree().process_frame


## Each demo's own part.
func _play() -> void:
	pass


func _enter() -> bool:
	await eventually(func() -> bool: return get_tree().current_scene != null)
	play = get_tree().current_scene.get_node("Play")
	world = play.world
	player = play.player
	await world.wait_idle()
	return await eventually(player.is_on_floor) or check(false, "the player lands on the ground")
