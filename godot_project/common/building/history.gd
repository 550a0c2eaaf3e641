class_name History
extends Node
## Undoes and redoes edits with patches, and saves and loads the world.

signal announced(text: String)
## Voxels have come back, and already collide.
signal restored

var world: VoxelWorld
var path: String

var _steps := UndoRedo.new()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_steps.free()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("undo", true):
		_finish(_steps.undo(), "Undone", "Nothing to undo")
	elif event.is_action_pressed("redo", true):
		_finish(_steps.redo(), "Redone", "Nothing to redo")
	elif event.is_action_pressed("save"):
		var error := world.save_to_file(path)
		announced.emit("Not saved: " + error_string(error) if error else "Saved to " + path)
	elif event.is_action_pressed("load"):
		_load()


## Calls [param edit], and makes all that it changes one step.
func record(edit: Callable) -> VoxelPatch:
	world.begin_patch()
	edit.call()
	return add(world.end_patch())


## Makes a patch that is already applied one step.
func add(patch: VoxelPatch) -> VoxelPatch:
	if not patch.is_empty():
		_steps.create_action("Edit")
		_steps.add_do_method(world.apply_patch.bind(patch))
		_steps.add_undo_method(world.revert_patch.bind(patch))
		_steps.commit_action(false)
	return patch


## For when the world has been replaced, so that the patches describe one that is gone.
func start_afresh(message: String) -> void:
	_steps.clear_history()
	_finish(true, message, "")


func _load() -> void:
	if not FileAccess.file_exists(path):
		announced.emit("Nothing has been saved yet")
		return
	var error := world.load_from_file(path)
	if error == OK:
		start_afresh("Loaded")
	else:
		announced.emit("Not loaded: " + error_string(error))


func _finish(worked: bool, success: String, failure: String) -> void:
	if worked:
		world.flush()
		restored.emit()
	announced.emit(success if worked else failure)
