extends Node
## Knows the demos, moves between them, and reads the command line.

## The first is the main scene. A round is what `--scripted` plays there.
const LIST: Array[Dictionary] = [
	{"title": "Sandbox", "scene": "res://sandbox/sandbox.tscn", "round": "res://sandbox/round.gd"},
	{"title": "Gallery", "scene": "res://gallery/gallery.tscn", "round": "res://gallery/round.gd"},
	{"title": "House", "scene": "res://house/house.tscn", "round": "res://house/round.gd"},
]

var is_scripted := "--scripted" in OS.get_cmdline_user_args()


func _ready() -> void:
	if is_scripted:
		_play_rounds.call_deferred()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_demo") and get_tree().current_scene:
		get_tree().change_scene_to_file(next().scene)


## The entry of [constant LIST] after the running demo's.
func next() -> Dictionary:
	var running := get_tree().current_scene.scene_file_path
	var index := LIST.find_custom(func(demo: Dictionary) -> bool: return demo.scene == running)
	return LIST[(index + 1) % LIST.size()]


## The value of `--model=`, or an empty string.
func model_path() -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--model="):
			return argument.trim_prefix("--model=")
	return ""


func _play_rounds() -> void:
	var failures := 0
	for demo in LIST:
		print(demo.title)
		var scripted: ScriptedRound = load(demo.round).new()
		add_child(scripted)
		await scripted.run()
		failures += scripted.failures
		scripted.queue_free()
	get_tree().quit(1 if failures else 0)
