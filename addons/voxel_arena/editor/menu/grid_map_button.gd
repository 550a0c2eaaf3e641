@tool
extends Button
## Converts the selected [GridMap] into a [VoxelWorld], in one undo step.

const LayerEdits := preload("../dock/layer_edits.gd")
const SceneAction := preload("../dock/scene_action.gd")
const Widgets := preload("../dock/widgets.gd")

const _COPIED: Array[StringName] = [
	&"transform",
	&"top_level",
	&"visible",
	&"process_mode",
	&"collision_layer",
	&"collision_mask",
	&"physics_material",
]

var _undo_redo: EditorUndoRedoManager


func _init(undo_redo: EditorUndoRedoManager) -> void:
	_undo_redo = undo_redo
	text = "Convert to VoxelWorld"
	tooltip_text = "Put a VoxelWorld with the same cells in place of this GridMap."
	theme_type_variation = &"FlatButton"
	visible = false
	pressed.connect(_convert)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)


func _follow_selection() -> void:
	visible = _selected() != null


## By name, since a build of Godot may lack the class.
func _selected() -> Node3D:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	return nodes[0] if nodes.size() == 1 and nodes[0].is_class("GridMap") else null


func _convert() -> void:
	var grid_map := _selected()
	if not SceneAction.can_edit(grid_map):
		return
	if grid_map.get(&"mesh_library") == null:
		Widgets.alert(self, text, "This GridMap has no MeshLibrary.")
		return
	var world := VoxelWorld.new()
	if world.call(&"import_grid_map", grid_map) != OK:
		world.free()
		Widgets.alert(self, text, "It cannot be converted. The Output panel has the details.")
		return
	var layer := world.get_layers()[0]
	layer.owner = null
	world.remove_child(layer)
	layer.name = "Layer"
	var is_root := grid_map == EditorInterface.get_edited_scene_root()
	# As a child, the world has the place and the visibility already.
	for property: StringName in _COPIED.slice(4 if is_root else 0):
		world.set(property, grid_map.get(property))

	var action := SceneAction.new(_undo_redo, grid_map, text)
	var is_plain := grid_map.get_child_count() == 0 and grid_map.get_script() == null
	if is_plain and not is_root and not SceneAction.is_borrowed(grid_map):
		action.replace_node(grid_map, world)
	else:
		# Hidden, it would still collide, and hide its children.
		action.change(grid_map, &"mesh_library", null)
		world.name = grid_map.name + "Voxels"
		action.add_node(grid_map if is_root else grid_map.get_parent(), world)
	action.add_node(world, layer)
	action.commit()
	LayerEdits.select(world)
