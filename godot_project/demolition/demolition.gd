extends Node3D
## A castle with four towers and a keep on pillars, for explosions to bring down. Beside it are a
## dam to break, and a field that grows.

const Dam := preload("dam.gd")
const Field := preload("field.gd")
const Site := preload("site.gd")

const START := Vector3(9, 0, 27)
const VIEW := Vector3(0, 7, 0)
const HINT_SECONDS := 8.0

@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play


func _ready() -> void:
	_world.block_set = Starter.copy_blocks()
	var layer := _world.add_layer("Site")
	Site.new(layer).build()
	Dam.build(layer, _world.block_set)
	Field.build(layer, _world.block_set)
	_world.auto_detach = true
	_play.start(layer, "demolition", START, VIEW)
	_play.hud.announce("Blow up a tower, the pillars of the keep, or the dam", HINT_SECONDS)
