extends Node3D
## A building on pillars, a chimney and a water tower, for explosions to bring down.

const Site := preload("site.gd")

const START := Vector3(17, 0, -13)
const VIEW := Vector3(0, 7, 0)
const HINT_SECONDS := 8.0

@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play


func _ready() -> void:
	_world.block_set = Starter.copy_blocks()
	var layer := _world.add_layer("Site")
	Site.new(layer).build()
	_play.start(layer, "demolition", START, VIEW)
	_play.hud.announce("Blow up the pillars, and then what falls", HINT_SECONDS)
