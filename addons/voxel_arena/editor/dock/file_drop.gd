@tool
extends Node
## Turns the files that are dropped on the dock into blocks, in one undo step.

const BlockBatch := preload("block_batch.gd")
const BlockEdits := preload("block_edits.gd")
const DroppedFiles := preload("dropped_files.gd")
const ImageBlocks := preload("image_blocks.gd")
const ModelBlocks := preload("model_blocks.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")
const SheetBlocks := preload("sheet_blocks.gd")
const SheetDialog := preload("sheet_dialog.gd")
const SheetLayout := preload("sheet_layout.gd")
const Widgets := preload("widgets.gd")

const _TITLE := "Make Voxel Blocks from Files"
const _MOST_PROBLEMS := 10

var sheet_dialog := SheetDialog.new()

var _state: PaintState
var _edits: BlockEdits


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_edits = edits
	sheet_dialog.layout_chosen.connect(_cut)
	add_child(sheet_dialog)
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reimported.connect(_on_reimported, CONNECT_DEFERRED)


func can_drop(drag_data: Variant) -> bool:
	return SceneAction.can_edit(_state.world) and not DroppedFiles.new(drag_data).is_empty()


func drop(drag_data: Variant) -> void:
	var files := DroppedFiles.new(drag_data)
	var block_set := _state.world.block_set
	if files.models.is_empty() and files.images.size() == 1:
		var texture := load(files.images[0]) as Texture2D
		if ImageBlocks.read(texture) and not ImageBlocks.is_one_block(texture, block_set):
			sheet_dialog.open(texture, block_set)
			return
	var batch := BlockBatch.new(block_set)
	ImageBlocks.add(batch, files.loose_images())
	for path in files.models:
		ModelBlocks.add(batch, path, _state.world.cell_size)
	_commit(batch)


func _cut(sheet: Texture2D, layout: SheetLayout) -> void:
	sheet_dialog.hide()
	if not SceneAction.can_edit(_state.world):
		return
	var batch := BlockBatch.new(_state.world.block_set)
	if layout.tile_size == Vector2i(sheet.get_size()):
		ImageBlocks.add(batch, [sheet.resource_path])
	else:
		SheetBlocks.add(batch, _state.world.block_set, sheet, layout)
	_commit(batch)


func _on_reimported(paths: PackedStringArray) -> void:
	if is_instance_valid(_state.world) and SceneAction.can_edit(_state.world):
		var batch := BlockBatch.new(_state.world.block_set)
		ImageBlocks.follow_alpha(batch, paths)
		if batch.changes:
			_edits.add("Follow a Repainted Image", [], {}, batch.changes)


func _commit(batch: BlockBatch) -> void:
	if batch.found_id > 0:
		_state.block_id = batch.found_id
	if batch.new_blocks or batch.changes:
		_edits.add(_TITLE, batch.new_blocks, batch.set_properties, batch.changes)
	if batch.problems:
		Widgets.alert(get_parent(), _TITLE, "\n".join(batch.problems.slice(0, _MOST_PROBLEMS)))
