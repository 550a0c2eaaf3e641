@tool
extends RefCounted
## The images and models among what is dragged from the FileSystem dock, with folders opened.

var images := PackedStringArray()
## Scenes and meshes.
var models := PackedStringArray()


func _init(drag_data: Variant) -> void:
	if drag_data is not Dictionary or drag_data.get("type") not in ["files", "files_and_dirs"]:
		return
	var files := EditorInterface.get_resource_filesystem()
	for path: String in drag_data.files:
		if DirAccess.dir_exists_absolute(path):
			_add_folder(files.get_filesystem_path(path))
		else:
			_add(path, files.get_file_type(path))


func is_empty() -> bool:
	return images.is_empty() and models.is_empty()


## The images, without the textures of the models.
func loose_images() -> PackedStringArray:
	var used := {}
	for model in models:
		for dependency in ResourceLoader.get_dependencies(model):
			used[dependency.rsplit("::")[-1]] = true
	return Array(images).filter(func(path: String) -> bool: return path not in used)


## Only imported files, since a folder's other scenes may be whole levels.
func _add_folder(folder: EditorFileSystemDirectory) -> void:
	if folder == null:
		return
	for index in folder.get_file_count():
		if FileAccess.file_exists(folder.get_file_path(index) + ".import"):
			_add(folder.get_file_path(index), folder.get_file_type(index))
	for index in folder.get_subdir_count():
		_add_folder(folder.get_subdir(index))


func _add(path: String, type: StringName) -> void:
	if not ClassDB.class_exists(type) or path in images or path in models:
		return
	if ClassDB.is_parent_class(type, &"Texture2D"):
		images.append(path)
	elif type == &"PackedScene" or ClassDB.is_parent_class(type, &"Mesh"):
		models.append(path)
