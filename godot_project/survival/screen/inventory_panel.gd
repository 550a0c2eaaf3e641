class_name InventoryPanel
extends Control
## All of the player's items, with what can be made of them or with an open chest.

signal leave_pressed

@export var player: Player
@export var inventory: Inventory
@export var chests: Chests

## The cell of the open chest, or null.
var _chest: Variant

@onready var own: ItemGrid = %Own
@onready var other: ItemGrid = %Other


func _unhandled_input(event: InputEvent) -> void:
	if visible and (event.is_action_pressed("pack") or event.is_action_pressed("release_mouse")):
		get_viewport().set_input_as_handled()
		close()
	elif event.is_action_pressed("pack"):
		open(null)


func open(chest: Variant) -> void:
	_chest = chest
	show()
	refresh()
	player.controls_enabled = false
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func close() -> void:
	hide()
	player.controls_enabled = true
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func refresh() -> void:
	if not visible:
		return
	own.show_items(inventory.counts.keys(), inventory.counts)
	%OwnTitle.text = "Pack: click to " + ("hold" if _chest == null else "store")
	%OtherTitle.text = "Click to make" if _chest == null else "Chest: click to take"
	if _chest == null:
		_show_recipes()
	else:
		var items := chests.get_items(_chest)
		other.show_items(items.keys(), items)


func _show_recipes() -> void:
	var items := Blocks.RECIPES.keys()
	var counts := {}
	for item: String in items.filter(inventory.can_craft):
		counts[item] = Blocks.RECIPES[item][0]
	other.show_items(items, counts)
	for index in items.size():
		var parts: Dictionary = Blocks.RECIPES[items[index]][1]
		for part: String in parts:
			other.get_child(index).tooltip_text += "\n%d × %s" % [parts[part], part.capitalize()]


func _on_own_chosen(item: String) -> void:
	if _chest == null:
		inventory.hold(item)
	else:
		chests.store(_chest, item)


func _on_other_chosen(item: String) -> void:
	if _chest == null:
		inventory.craft(item)
	else:
		chests.take(_chest, item)


func _on_leave_pressed() -> void:
	leave_pressed.emit()
