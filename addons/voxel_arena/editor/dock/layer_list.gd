@tool
extends VBoxContainer
## The target's layers, the top one first.

const LayerEdits := preload("layer_edits.gd")
const LayerInfo := preload("layer_info.gd")
const LayerMerge := preload("layer_merge.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")
const Widgets := preload("widgets.gd")

const _MERGE_TOOLTIP := "Merge the selected layer into the one below it."
const _MERGE_WARNING := (
	"%d cell(s) will not stay as they are. A cell holds at most two shapes, with one painted tile"
	+ " and one set of data. The upper layer's are kept. The merged layer also takes the"
	+ " lower one's compositing."
)
const _UNREADABLE := (
	'The stored voxels of the layer "%s" could not be read, so it cannot be merged.'
	+ " See its warning in the Scene dock."
)

var tree := Tree.new()

var _state: PaintState
var _edits: LayerEdits
var _rename: Button
var _merge: Button
var _is_refreshing := false


func _init(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	_state = state
	_edits = LayerEdits.new(state, undo_redo)
	var bar := HBoxContainer.new()
	add_child(bar)
	Widgets.add_button(bar, &"Add", "Add a layer on top.", _edits.add)
	_rename = Widgets.add_button(bar, &"Rename", "Rename the selected layer.", _start_renaming)
	_merge = Widgets.add_button(bar, &"MoveDown", "", _merge_down)
	_merge.text = "Merge Down"

	tree.hide_root = true
	tree.hide_folding = true
	tree.allow_search = false
	tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	tree.theme_type_variation = &"TreeSecondary"
	tree.custom_minimum_size.y = Widgets.scaled(48)
	tree.size_flags_vertical = SIZE_EXPAND_FILL
	tree.create_item()
	tree.item_selected.connect(_on_selected)
	tree.item_activated.connect(_start_renaming)
	tree.item_edited.connect(_on_renamed)
	tree.button_clicked.connect(_on_eye_clicked.unbind(3))
	add_child(tree)


func refresh() -> void:
	var layers := _state.world.get_layers()
	layers.reverse()
	# Rows are reused, so that a click or a rename in progress outlasts this.
	var root := tree.get_root()
	while root.get_child_count() > layers.size():
		root.get_child(-1).free()
	while root.get_child_count() < layers.size():
		root.create_child().add_button(0, Widgets.icon(&"GuiVisibilityVisible"))
	_is_refreshing = true
	for index in layers.size():
		_show_layer(root.get_child(index), layers[index])
	_is_refreshing = false

	var has_layer := is_instance_valid(_state.layer) and _state.layer in layers
	var obstacle := _edits.merge_obstacle(_state.layer) if has_layer else _MERGE_TOOLTIP
	_merge.disabled = not obstacle.is_empty()
	_merge.tooltip_text = obstacle if obstacle else _MERGE_TOOLTIP
	_rename.disabled = not has_layer


func _show_layer(item: TreeItem, layer: VoxelLayer) -> void:
	var eye := &"GuiVisibilityVisible" if layer.visible else &"GuiVisibilityHidden"
	item.set_metadata(0, layer)
	item.set_text(0, layer.name)
	var amount := "Endless" if layer.source else "%d voxels" % layer.voxel_count
	item.set_tooltip_text(0, "%s\n%s" % [layer.name, amount])
	item.set_button(0, 0, Widgets.icon(eye))
	item.set_button_tooltip_text(0, 0, "Toggle Visibility")
	if layer == _state.layer and not item.is_selected(0):
		item.select(0)


func _on_selected() -> void:
	if not _is_refreshing:
		LayerEdits.select(tree.get_selected().get_metadata(0))


func _on_eye_clicked(item: TreeItem) -> void:
	_edits.toggle(item.get_metadata(0))


func _start_renaming() -> void:
	if SceneAction.is_borrowed(_state.layer):
		var text := "This layer comes from another scene, and can only be renamed there."
		Widgets.alert(self, "Rename Layer", text)
	else:
		tree.edit_selected(true)


func _on_renamed() -> void:
	var item := tree.get_selected()
	_edits.rename(item.get_metadata(0), item.get_text(0))
	refresh()


func _merge_down() -> void:
	var upper := _state.layer
	var lower := _edits.below(upper)
	for layer: VoxelLayer in [upper, lower]:
		if LayerInfo.is_unreadable(layer):
			Widgets.alert(self, "Merge Down", _UNREADABLE % layer.name)
			return
	var merge := LayerMerge.new(_state.world, upper, lower)
	if merge.changed_cells == 0:
		_edits.merge_down(upper, merge)
	else:
		var text := _MERGE_WARNING % merge.changed_cells
		Widgets.confirm(self, "Merge Down", text, _edits.merge_down.bind(upper, merge))
