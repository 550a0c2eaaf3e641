extends SceneTree
## Runs a suite outside the editor.

const Runner := preload("res://harness/runner.gd")


func _initialize() -> void:
	root.add_child(Runner.new())
