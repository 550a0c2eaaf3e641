extends SceneTree
## Compiles every script under the folder given after `--`, so that Godot logs their errors.


func _initialize() -> void:
	_compile_folder(OS.get_cmdline_user_args()[0])
	quit()


func _compile_folder(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			load(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			_compile_folder(folder.path_join(child))
