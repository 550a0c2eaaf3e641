extends ScriptedRound
## Plays the survival game through its input actions and its buttons.

const Title := preload("../survival.gd")

const LOOPBACK := "127.0.0.1"
## A scripted game has no picture.
const VIEW_DISTANCE := 48
const FAR_DISTANCE := 128

var title: Title
var game: Game


## Has the title screen use empty slots of its own, and host on a free port of this machine alone.
func prepare(folder: String) -> void:
	title.folder = folder
	title.bind_address = LOOPBACK
	title.port = 0
	title.get_node("%Invite").button_pressed = true
	DirAccess.make_dir_recursive_absolute(folder)
	for file in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))


## Takes over the game that the title screen has just opened.
func enter() -> void:
	game = title.game
	world = game.world
	player = game.player
	shorten_view(game)
	await game.started


func leave() -> void:
	await press("pack")
	game.screen.panel.get_node("%Leave").pressed.emit()
	await eventually(func() -> bool: return title.get_node("Title").visible)


func reopen(slot_number: int) -> void:
	await leave()
	title.play(slot_number)
	await enter()


func shorten_view(of: Game) -> void:
	of.player.observer.view_distance = VIEW_DISTANCE
	of.player.observer.far_distance = FAR_DISTANCE


func wait(seconds: float) -> void:
	await get_tree().create_timer(seconds, true, true).timeout


func take_in_hand(item: String) -> void:
	if item in game.inventory.hotbar:
		await press("slot_%d" % (game.inventory.hotbar.find(item) + 1))
	else:
		await press("pack")
		game.screen.panel.own.chosen.emit(item)
		await press("pack")


## Holds the button until a block in view is dug, or for two seconds.
func dig(cell: Vector3i) -> void:
	var before := world.get_voxel(cell)
	var timer := get_tree().create_timer(2.0, true, true)
	player.head.face(top_of(cell) + Vector3.DOWN * 0.05)
	await hold_until(
		"dig", func() -> bool: return world.get_voxel(cell) != before or not timer.time_left
	)
	await get_tree().process_frame


func place(item: String, ground: Vector3i) -> void:
	await take_in_hand(item)
	await press_on(ground, "place")


func use(cell: Vector3i) -> void:
	player.head.face(world.map_to_local(cell))
	await press("use")


func strike(figure: Node3D) -> void:
	player.head.face(figure.position + Vector3.UP)
	await press("dig")


func name_at(cell: Vector3i) -> String:
	var id := world.get_voxel(cell)
	return world.block_set.get_block(id).resource_name if id else "air"
