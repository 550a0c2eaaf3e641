@tool
extends EditorFileDialog
## Saves a pattern, and hands it to the stamp.

const Settings := preload("../tool_settings.gd")

var _pattern: VoxelPattern
var _settings: Settings


func _init() -> void:
	file_mode = FILE_MODE_SAVE_FILE
	title = "Save the Selection as a Pattern"
	add_filter("*.tres, *.res", "VoxelPattern")
	file_selected.connect(_save)


func open(pattern: VoxelPattern, settings: Settings) -> void:
	_pattern = pattern
	_settings = settings
	current_file = "pattern.tres"
	popup_file_dialog()


func _save(path: String) -> void:
	var error := ResourceSaver.save(_pattern, path)
	if error != OK:
		push_error("Cannot save the pattern as '%s': %s." % [path, error_string(error)])
		return
	# An earlier pattern of that name may still be loaded.
	_pattern.take_over_path(path)
	_settings.pattern_turn = 0
	_settings.change(&"pattern", _pattern)
