@tool
extends EditorPlugin
## Runs a suite inside the editor. It does nothing unless the command line names one.

const Options := preload("res://harness/options.gd")
const Runner := preload("res://harness/runner.gd")

## A headless window is too small for the editor's viewports to take input.
const WINDOW_SIZE := Vector2i(1400, 900)


func _ready() -> void:
	var has_suite := not Options.value("suite").is_empty()
	set_process(has_suite)
	if has_suite:
		get_tree().root.size = WINDOW_SIZE


# Not an await, which a project's first scan would cancel by reloading this script.
func _process(_delta: float) -> void:
	if not EditorInterface.get_resource_filesystem().is_scanning():
		set_process(false)
		add_child(Runner.new())
