class_name Player
extends "res://addons/voxel_arena/player/player.gd"
## The addon's player, who comes back after a fall off the world.

signal announced(text: String)

const LOWEST_Y := -80.0

## Where such a fall ends.
var home := Vector3.ZERO
var lowest_y := LOWEST_Y


func _ready() -> void:
	flying_changed.connect(
		func(is_on: bool) -> void: announced.emit("Flying" if is_on else "Walking")
	)


func _physics_process(delta: float) -> void:
	super(delta)
	if position.y < lowest_y:
		teleport(home)
