class_name Hud
extends Overlay
## The overlay, with a hotbar of all blocks and the world's figures.

@onready var hotbar: Hotbar = $Hotbar
@onready var _stats: StatsPanel = $Stats


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	_stats.visible = keys.visible


func watch(world: VoxelWorld) -> void:
	_stats.world = world
	hotbar.fill(world.block_set)
