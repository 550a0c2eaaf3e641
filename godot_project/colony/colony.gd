extends Node3D
## A thousand walkers dig four storeys of tunnels into a hill, which can be sliced to watch them.

const Crowd := preload("crowd.gd")
const Hill := preload("hill.gd")
const Mine := preload("mine.gd")

const START := Vector3(4, 0, 62)
## The camera that circles the hill: where it starts, and its radians a second.
const OVERVIEW := Vector3(0, 62, 56)
const TURN_SPEED := 0.04

var mine: Mine

@onready var crowd: Crowd = $World/Crowd
@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play
@onready var _overview: Camera3D = $Overview


func _ready() -> void:
	_world.block_set = Starter.BLOCKS
	var layer := _world.add_layer("Hill")
	Hill.build(layer)
	mine = Mine.new(layer)
	crowd.start(mine)
	_play.start(layer, "colony", START, Vector3.UP * 8.0)
	_play.hud.keys.add_row("Slice higher", &"slice_up")
	_play.hud.keys.add_row("Slice lower", &"slice_down")
	_play.hud.keys.add_row("Overview, on foot", &"overview")
	_overview.look_at_from_position(OVERVIEW, Vector3.BACK * 6.0)
	_overview.make_current()
	_slice_at(Mine.LEVELS[1] + 1)


func _process(delta: float) -> void:
	_overview.transform = _overview.transform.rotated(Vector3.UP, TURN_SPEED * delta)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("slice_up", true):
		_slice_at(_world.slice_height + 1)
	elif event.is_action_pressed("slice_down", true):
		_slice_at(_world.slice_height - 1)
	elif event.is_action_pressed("overview"):
		_overview.current = not _overview.current


func _slice_at(height: int) -> void:
	_world.slice_height = clampi(height, 0, int(Hill.HEIGHT))
	_world.slice_enabled = height < Hill.HEIGHT
