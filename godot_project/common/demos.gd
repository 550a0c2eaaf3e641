extends Node
## Knows the demos, moves between them, and reads the command line.

## Each demo's folder, and what the menu says of it. The folder holds a scene of the same name, and
## the `round.gd` that `--scripted` plays there.
const LIST: Dictionary[String, String] = {
	"survival": "Mine, farm and last the night, alone or with a friend.",
	"sandbox": "Dig, build and blow things up on generated hills.",
	"gallery": "Every built-in shape, with glass, water and smoothing.",
	"house": "A level that was painted in the editor.",
	"colony": "A thousand walkers dig into a hill that you can slice.",
}
const MENU := "res://menu/menu.tscn"

var is_scripted := "--scripted" in OS.get_cmdline_user_args()


func _ready() -> void:
	if is_scripted:
		_play_rounds.call_deferred()
	elif model_path():
		open.call_deferred("sandbox")


func _unhandled_input(event: InputEvent) -> void:
	if not get_tree().current_scene:
		return
	if event.is_action_pressed("next_demo"):
		get_tree().change_scene_to_file(next().scene)
	elif event.is_action_pressed("menu"):
		get_tree().change_scene_to_file(MENU)


func open(folder: String) -> void:
	get_tree().change_scene_to_file(describe(folder).scene)


## A demo's `title`, and the paths of its `scene` and its `round`.
func describe(folder: String) -> Dictionary:
	return {
		"title": folder.capitalize(),
		"scene": "res://%s/%s.tscn" % [folder, folder],
		"round": "res://%s/round.gd" % folder,
	}


## Describes the demo after the running one.
func next() -> Dictionary:
	var folders := LIST.keys()
	var running := get_tree().current_scene.scene_file_path.get_base_dir().get_file()
	return describe(folders[(folders.find(running) + 1) % folders.size()])


## The value of `--model=`, or an empty string.
func model_path() -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--model="):
			return argument.trim_prefix("--model=")
	return ""


func _play_rounds() -> void:
	var failures := 0
	for folder: String in ["menu"] + LIST.keys():
		var demo := describe(folder)
		print(demo.title)
		var scripted: ScriptedRound = load(demo.round).new()
		add_child(scripted)
		await scripted.run()
		failures += scripted.failures
		scripted.queue_free()
	get_tree().quit(1 if failures else 0)
