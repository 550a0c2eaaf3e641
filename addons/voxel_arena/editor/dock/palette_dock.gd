@tool
extends VBoxContainer
## The dock: lays out its parts, and tells them when what they show has changed.

const BlockEdits := preload("block_edits.gd")
const BlockInspector := preload("block_inspector.gd")
const BlockList := preload("block_list.gd")
const FileDrop := preload("file_drop.gd")
const HeightSlider := preload("height_slider.gd")
const LayerList := preload("layer_list.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")
const TilePicker := preload("tile_picker.gd")
const Widgets := preload("widgets.gd")

## How long painting and loading must pause before the voxels are counted again.
const _SETTLE_SECONDS := 0.4

var blocks: BlockList
var properties: BlockInspector
var tiles: TilePicker
var layers: LayerList
var height: HeightSlider
var file_drop: FileDrop

var _state: PaintState
var _hint: Label
var _split: VSplitContainer
var _settle: Timer
var _world: VoxelWorld
var _block_set: VoxelBlockSet
var _is_refresh_due := false
var _are_blocks_stale := false


func _init() -> void:
	name = "Voxels"


func _can_drop_data(_at: Vector2, data: Variant) -> bool:
	return file_drop.can_drop(data)


func _drop_data(_at: Vector2, data: Variant) -> void:
	blocks.search.clear()
	file_drop.drop(data)


func setup(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	_state = state
	_build(undo_redo)
	state.target_changed.connect(_refresh)
	state.paint_changed.connect(_queue_refresh)
	# Neither a layer's visibility nor a world's block set has a signal of its own.
	undo_redo.history_changed.connect(_queue_refresh)
	undo_redo.version_changed.connect(_queue_refresh)
	theme_changed.connect(_queue_refresh)
	_refresh()


func _build(undo_redo: EditorUndoRedoManager) -> void:
	var edits := BlockEdits.new(_state, undo_redo)
	_hint = Widgets.add_hint(self, "Select a VoxelWorld or a VoxelLayer to paint it.")
	_split = VSplitContainer.new()
	_split.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(_split)
	blocks = BlockList.new(_state, edits)
	blocks.size_flags_vertical = SIZE_EXPAND_FILL
	blocks.size_flags_stretch_ratio = 1.4
	_split.add_child(blocks)

	var tabs := TabContainer.new()
	tabs.theme_type_variation = &"TabContainerInner"
	tabs.size_flags_vertical = SIZE_EXPAND_FILL
	tabs.clip_tabs = false
	_split.add_child(tabs)
	layers = LayerList.new(_state, undo_redo)
	layers.name = "Layers"
	tabs.add_child(layers)
	tiles = TilePicker.new(_state, edits)
	tiles.name = "Tiles"
	tabs.add_child(tiles)
	properties = BlockInspector.new(_state, edits)
	properties.name = "Block"
	tabs.add_child(properties)
	blocks.items.item_activated.connect(properties.show.unbind(1))

	height = HeightSlider.new()
	add_child(height)
	file_drop = FileDrop.new(_state, edits)
	add_child(file_drop)
	blocks.file_requested.connect(_choose_file)
	for part: Control in [blocks.items, tiles, tiles.view, layers.tree]:
		part.set_drag_forwarding(Callable(), _can_drop_data, _drop_data)

	_settle = Timer.new()
	_settle.one_shot = true
	_settle.wait_time = _SETTLE_SECONDS
	_settle.timeout.connect(_queue_refresh)
	add_child(_settle)


# The FileSystem dock may be a tab behind this one, with no way to drag from it.
func _choose_file() -> void:
	EditorInterface.popup_quick_open(_on_file_chosen, [&"Texture2D", &"PackedScene", &"Mesh"])


func _on_file_chosen(path: String) -> void:
	if path and SceneAction.can_edit(_state.world):
		_drop_data(Vector2.ZERO, {type = "files", files = [path]})


func _queue_refresh() -> void:
	if not _is_refresh_due:
		_is_refresh_due = true
		_refresh.call_deferred()


func _refresh() -> void:
	_is_refresh_due = false
	var world: VoxelWorld = _state.world if SceneAction.can_edit(_state.world) else null
	_watch_world(world)
	_watch_block_set(world.block_set if world else null)
	height.set_world(world)
	_hint.visible = world == null
	_split.visible = world != null
	height.visible = world != null
	if world == null:
		return
	blocks.thumbnails.use(world)
	if _are_blocks_stale:
		_are_blocks_stale = false
		blocks.thumbnails.refresh(_state.block_id)
	elif _block_set:
		# Neither a material nor a scene says when it changes.
		for block: VoxelBlock in _block_set.blocks:
			if block and (block.material or block.scene and block.id == _state.block_id):
				blocks.thumbnails.refresh_one(block.id)
	blocks.refresh()
	properties.refresh()
	tiles.refresh()
	layers.refresh()
	height.refresh()


func _watch_world(world: VoxelWorld) -> void:
	if is_instance_valid(_world):
		_world.voxels_changed.disconnect(_on_voxels_changed)
		_world.area_loaded.disconnect(_on_voxels_changed)
		_world.child_order_changed.disconnect(_queue_refresh)
		_world.tree_exited.disconnect(_queue_refresh)
	_world = world
	if world:
		world.voxels_changed.connect(_on_voxels_changed)
		world.area_loaded.connect(_on_voxels_changed)
		world.child_order_changed.connect(_queue_refresh)
		world.tree_exited.connect(_queue_refresh)


func _watch_block_set(block_set: VoxelBlockSet) -> void:
	if block_set == _block_set:
		return
	if _block_set:
		_block_set.changed.disconnect(_on_blocks_changed)
	_block_set = block_set
	_are_blocks_stale = true
	if block_set:
		block_set.changed.connect(_on_blocks_changed)


func _on_blocks_changed() -> void:
	_are_blocks_stale = true
	_queue_refresh()


func _on_voxels_changed(_layer: VoxelLayer, _from: Vector3i, _to: Vector3i) -> void:
	if is_inside_tree():
		_settle.start()
