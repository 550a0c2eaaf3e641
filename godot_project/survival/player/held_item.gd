extends VoxelWorld
## The block in the player's hand. It is a world of one cell, so that it gets the land's light.

@export var player: Player
@export var inventory: Inventory

var _layer := add_layer("Item")

@onready var _flame: OmniLight3D = $Flame


func _ready() -> void:
	block_set = light_world.block_set
	_show_item()


func _process(_delta: float) -> void:
	visible = not player.third_person


func swing() -> void:
	var tween := create_tween()
	tween.tween_property(self, "rotation:x", -0.7, 0.06)
	tween.tween_property(self, "rotation:x", 0.0, 0.14)


func _show_item() -> void:
	var item := inventory.in_hand()
	_layer.set_voxel(Vector3i.ZERO, Blocks.id_of(item, block_set) if inventory.count(item) else 0)
	# Voxel light belongs to cells, so a torch that moves has one of Godot's lights.
	_flame.visible = _layer.get_voxel(Vector3i.ZERO) == Starter.TORCH
