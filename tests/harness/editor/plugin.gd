@tool
extends EditorPlugin
## Runs a suite inside the editor. It does nothing unless the command line names one.

const Options := preload("res://harness/options.gd")
const Runner := preload("res://harness/runner.gd")

## A headless window is too small for the editor's viewports to take input.
const WINDOW_SIZE := Vector2i(1400, 900)


func _ready() -> void:
	if Options.value("suite").is_empty():
		return
	get_tree().root.size = WINDOW_SIZE
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	add_child(Runner.new())
