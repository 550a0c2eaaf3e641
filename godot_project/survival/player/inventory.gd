class_name Inventory
extends Node
## The player's items, and which of them are on the hotbar.

signal changed

## An item stays listed when its count reaches 0, so that the others do not move.
var counts := {"torch": 16, "planks": 32, "chest": 1, "seeds": 8, "water": 2, "wheat": 4, "tnt": 4}
var hotbar: PackedStringArray = ["torch", "planks", "chest", "seeds", "water", "wheat", "tnt", ""]
var selected := 0


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_block"):
		select(selected + 1)
	elif event.is_action_pressed("previous_block"):
		select(selected - 1)
	for index in hotbar.size():
		if event.is_action_pressed("slot_%d" % (index + 1)):
			select(index)


func select(index: int) -> void:
	selected = posmod(index, hotbar.size())
	changed.emit()


func in_hand() -> String:
	return hotbar[selected]


## Puts an item in the selected place of the hotbar.
func hold(item: String) -> void:
	if item in hotbar:
		hotbar[hotbar.find(item)] = in_hand()
	hotbar[selected] = item
	changed.emit()


func count(item: String) -> int:
	return counts.get(item, 0)


## A negative amount takes away.
func add(item: String, amount: int) -> void:
	counts[item] = count(item) + amount
	for index in hotbar.size():
		if amount > 0 and item not in hotbar and count(hotbar[index]) == 0:
			hotbar[index] = item
	changed.emit()


func can_craft(item: String) -> bool:
	var parts: Dictionary = Blocks.RECIPES[item][1]
	return parts.keys().all(func(part: String) -> bool: return count(part) >= parts[part])


func craft(item: String) -> void:
	if can_craft(item):
		var parts: Dictionary = Blocks.RECIPES[item][1]
		for part: String in parts:
			add(part, -parts[part])
		add(item, Blocks.RECIPES[item][0])


func take_all() -> Dictionary:
	var taken := {}
	for item: String in counts:
		if counts[item] > 0:
			taken[item] = counts[item]
			counts[item] = 0
	changed.emit()
	return taken


func restore(saved_counts: Dictionary, saved_hotbar: PackedStringArray) -> void:
	counts = saved_counts
	hotbar = saved_hotbar
	changed.emit()
