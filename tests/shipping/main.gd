extends Node
## The game's main scene runs the suites, since a release template takes no `--script`.

const Runner := preload("res://harness/runner.gd")


func _ready() -> void:
	add_child(Runner.new())
