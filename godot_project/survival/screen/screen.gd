class_name GameScreen
extends Overlay
## The demos' overlay, with hearts, a hotbar of counted items, and the pack.

const ICON_PIXELS := 72
const CONTROLS: Dictionary[String, Array] = {
	"Move": [&"move_forward", &"move_left", &"move_back", &"move_right"],
	"Jump, run": [&"jump", &"sprint"],
	"Dig, hit": [&"dig"],
	"Place, open, eat, light TNT": [&"use"],
	"Pack, make, leave": [&"pack"],
	"Hide this": [&"toggle_help"],
}

@export var world: VoxelWorld
@export var inventory: Inventory

@onready var panel: InventoryPanel = $InventoryPanel
@onready var _hotbar: ItemGrid = $Bar/Hotbar


func _enter_tree() -> void:
	$Keys.controls = CONTROLS


func _ready() -> void:
	var blocks := world.block_set.blocks
	var sheet := BlockIcons.new(blocks.size(), ICON_PIXELS)
	add_child(sheet)
	sheet.draw_blocks(world.block_set, blocks)
	for index in blocks.size():
		_hotbar.icons[blocks[index].resource_name] = sheet.icon(index)
	panel.own.icons = _hotbar.icons
	panel.other.icons = _hotbar.icons
	_show_items()


func _show_items() -> void:
	_hotbar.show_items(inventory.hotbar, inventory.counts, inventory.selected)
	$Bar/Status/Item.text = inventory.in_hand().capitalize()
	panel.refresh()


func _show_health(points: int) -> void:
	$Bar/Status/Hearts.value = points


func _flash() -> void:
	create_tween().tween_property($Wound, "color:a", 0.0, 0.5).from(0.35)
