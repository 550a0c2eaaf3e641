@tool
extends MenuButton
## Imports into the target, exports it and bakes it.

## The work of an item is over, whether or not it succeeded.
signal finished

enum Item { IMPORT_MODEL, EXPORT_VOX, EXPORT_GLTF, BAKE }

const LayerEdits := preload("../dock/layer_edits.gd")
const ModelImport := preload("model_import.gd")
const PaintState := preload("../paint_state.gd")
const ProgressWindow := preload("progress_window.gd")
const SceneAction := preload("../dock/scene_action.gd")
const Widgets := preload("../dock/widgets.gd")

const _TITLES: Array[String] = [
	"Import Model", "Export MagicaVoxel File", "Export glTF", "Bake Mesh Instance"
]
const _FILTERS := {
	Item.IMPORT_MODEL:
	[
		"*.vox;MagicaVoxel",
		"*.schem, *.litematic, *.nbt, *.schematic;Minecraft",
		"*.mts;Luanti",
		"*.qb;Qubicle",
	],
	Item.EXPORT_VOX: ["*.vox;MagicaVoxel"],
	Item.EXPORT_GLTF: ["*.glb;glTF Binary", "*.gltf;glTF Text"],
}
const _REASONS := {
	ERR_FILE_NOT_FOUND: "The file or its folder does not exist.",
	ERR_FILE_CORRUPT: "It is damaged, too large, or of a format that is not supported.",
	ERR_INVALID_DATA: "It holds no model.",
	ERR_FILE_NO_PERMISSION: "Access to it is denied.",
	ERR_FILE_UNRECOGNIZED: "Its name must end in .glb or .gltf.",
	ERR_PARAMETER_RANGE_ERROR: "The voxels spread too far.",
}
const _TOO_MANY_SURFACES := (
	"The world shows more tiles and finishes than the 256 surfaces of one mesh can hold."
	+ " Hide some layers, or export glTF."
)
const _ONLY_THE_PREVIEW := (
	"This world is endless. Only the part that is loaded now, around the camera, will be taken."
	+ " To leave the land out, hide its layer."
)

var file_dialog := EditorFileDialog.new()
var progress := ProgressWindow.new()

var _state: PaintState
var _undo_redo: EditorUndoRedoManager
var _item := Item.IMPORT_MODEL


func _init() -> void:
	text = "World"
	tooltip_text = "Import, export and bake."
	flat = false
	theme_type_variation = &"FlatMenuButton"
	switch_on_hover = true
	var popup := get_popup()
	for item: Item in Item.values():
		if item in [Item.EXPORT_VOX, Item.BAKE]:
			popup.add_separator("", Item.size() + item)
		popup.add_item(_TITLES[item] + ("" if item == Item.BAKE else "..."), item)
	popup.id_pressed.connect(_on_item_pressed)
	about_to_popup.connect(_update_items)
	file_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	file_dialog.current_dir = ProjectSettings.globalize_path("res://")
	file_dialog.file_selected.connect(_run)
	add_child(file_dialog)
	add_child(progress)


func setup(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	_state = state
	_undo_redo = undo_redo


func _update_items() -> void:
	var has_world := SceneAction.can_edit(_state.world)
	var has_voxels := has_world and _state.world.get_aabb().has_volume()
	for item: Item in Item.values():
		var index := get_popup().get_item_index(item)
		var is_usable := has_world if item == Item.IMPORT_MODEL else has_voxels
		get_popup().set_item_disabled(index, not is_usable)
		get_popup().set_item_tooltip(index, "" if is_usable else "There is no visible voxel.")


func _on_item_pressed(item: Item) -> void:
	var is_endless := func(layer: VoxelLayer) -> bool: return layer.visible and layer.source != null
	if item != Item.IMPORT_MODEL and _state.world.get_layers().any(is_endless):
		# Deferred, so that the question has closed before the next window opens.
		var go_on := func() -> void: _begin.call_deferred(item)
		Widgets.confirm(self, _TITLES[item], _ONLY_THE_PREVIEW, go_on)
	else:
		_begin(item)


func _begin(item: Item) -> void:
	_item = item
	if item == Item.BAKE:
		_run("")
		return
	file_dialog.filters = PackedStringArray(_FILTERS[item])
	if item == Item.IMPORT_MODEL:
		file_dialog.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
		file_dialog.current_file = ""
	else:
		file_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		var stem := _state.world.name.to_snake_case()
		file_dialog.current_file = stem + (".glb" if item == Item.EXPORT_GLTF else ".vox")
	file_dialog.title = _TITLES[item]
	file_dialog.popup_file_dialog()


func _run(path: String) -> void:
	if SceneAction.can_edit(_state.world):
		match _item:
			Item.IMPORT_MODEL:
				await _import(_state.world, path)
			Item.EXPORT_VOX:
				await _export(_state.world.export_vox, path)
			Item.EXPORT_GLTF:
				await _export(_state.world.export_gltf, path)
			Item.BAKE:
				await _bake(_state.world)
	finished.emit()


func _import(world: VoxelWorld, path: String) -> void:
	var job := ModelImport.new(world)
	var label := "Importing %s..." % path.get_file()
	var error: Error = await progress.run_in_thread(label, job.read.bind(path))
	if error != OK:
		_report("read", path, error)
	elif SceneAction.can_edit(world):
		LayerEdits.select(job.commit(world, _undo_redo))


func _export(write: Callable, path: String) -> void:
	var error: Error = await progress.run("Exporting %s..." % path.get_file(), write.bind(path))
	if error != OK:
		_report("written", path, error)
	elif ProjectSettings.localize_path(path).begins_with("res://"):
		EditorInterface.get_resource_filesystem().scan()


func _bake(world: VoxelWorld) -> void:
	var mesh: ArrayMesh = await progress.run("Baking %s..." % world.name, world.bake_mesh)
	if mesh == null:
		Widgets.alert(self, _TITLES[_item], _TOO_MANY_SURFACES)
		return
	var instance := MeshInstance3D.new()
	instance.name = world.name + "Mesh"
	instance.mesh = mesh
	instance.cast_shadow = world.cast_shadow as GeometryInstance3D.ShadowCastingSetting
	instance.gi_mode = world.gi_mode as GeometryInstance3D.GIMode
	instance.layers = world.render_layers
	instance.material_override = world.material_override
	# Beside the world, so that it stays when the world is hidden or deleted.
	var parent: Node = world
	if world != EditorInterface.get_edited_scene_root():
		parent = world.get_parent()
		instance.top_level = world.top_level
		instance.transform = world.transform
	var action := SceneAction.new(_undo_redo, world, "Bake Voxel Mesh Instance")
	action.add_node(parent, instance)
	action.commit()
	LayerEdits.select(instance)


func _report(verb: String, path: String, error: Error) -> void:
	var reason: String = _REASONS.get(error, error_string(error) + ".")
	var message := "'%s' cannot be %s. %s\n\nThe Output panel has the details."
	Widgets.alert(self, _TITLES[_item], message % [path, verb, reason])
