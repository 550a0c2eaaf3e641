class_name Hotbar
extends VBoxContainer
## Chooses the block in hand from all those of a set, one row at a time.

signal selected(block_id: int)

const SLOTS := 8
const ICON_SIZE := Vector2(52, 52)
## A bit of everything, for the first row.
const FAVOURITES: Array[int] = [
	Starter.GRASS,
	Starter.BRICK,
	Starter.PLANKS,
	Starter.GLASS,
	Starter.LAMP,
	Starter.WOOD_STAIRS,
	Starter.STONE_SLAB,
	Starter.ROOF_RAMP,
]

var _block_set: VoxelBlockSet
var _blocks: Array[VoxelBlock] = []
var _selected := 0
var _row_start := -1
var _icons := BlockIcons.new(SLOTS)

@onready var _title: Label = $Title
@onready var _slots: HBoxContainer = $Slots


func _ready() -> void:
	add_child(_icons)
	for slot in SLOTS:
		_slots.add_child(_make_slot(slot))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_block"):
		_select(posmod(_selected + 1, _blocks.size()))
	elif event.is_action_pressed("previous_block"):
		_select(posmod(_selected - 1, _blocks.size()))
	elif event.is_action_pressed("next_row"):
		_select(_selected + SLOTS if _row_start + SLOTS < _blocks.size() else _selected % SLOTS)
	for slot in SLOTS:
		if event.is_action_pressed("slot_%d" % (slot + 1)):
			_select(_row_start + slot)


func fill(block_set: VoxelBlockSet) -> void:
	_block_set = block_set
	_blocks.assign(FAVOURITES.map(block_set.get_block))
	for other in block_set.blocks:
		if other.id not in FAVOURITES:
			_blocks.append(other)
	_select(0)


func block() -> VoxelBlock:
	return _blocks[_selected]


func select_block(id: int) -> void:
	var index := _blocks.find(_block_set.get_block(id))
	if index >= 0:
		_select(index)


func _select(index: int) -> void:
	_selected = mini(index, _blocks.size() - 1)
	selected.emit(block().id)
	var row := floori(float(_selected) / SLOTS)
	if _row_start != row * SLOTS:
		_row_start = row * SLOTS
		_icons.draw_blocks(_block_set, _blocks.slice(_row_start, _row_start + SLOTS))
	var rows := ceili(float(_blocks.size()) / SLOTS)
	_title.text = "%s  ·  row %d of %d" % [block().resource_name.capitalize(), row + 1, rows]
	for slot: Control in _slots.get_children():
		var is_selected := _row_start + slot.get_index() == _selected
		slot.theme_type_variation = &"SelectedSlot" if is_selected else &"Slot"


func _make_slot(slot: int) -> Control:
	var number := Label.new()
	number.text = str(slot + 1)
	number.position = Vector2(-1, -5)
	var icon := TextureRect.new()
	icon.texture = _icons.icon(slot)
	icon.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	icon.custom_minimum_size = ICON_SIZE
	icon.mouse_filter = MOUSE_FILTER_IGNORE
	icon.add_child(number)
	var panel := PanelContainer.new()
	panel.mouse_filter = MOUSE_FILTER_IGNORE
	panel.add_child(icon)
	return panel
