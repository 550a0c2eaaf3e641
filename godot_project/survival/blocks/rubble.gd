extends Node
## Turns what has fallen back into blocks, so that it can be dug and bodies do not pile up.

const FALL_SECONDS := 6.0
## How many cells a piece may be raised to find room.
const MAX_LIFT := 256
const PUSH_SPEED := 9.0
## No blast gives more momentum than this, so that heavy pieces barely move.
const MAX_IMPULSE := 400.0

@export var world: VoxelWorld


func _on_debris_added(piece: VoxelDebris) -> void:
	if multiplayer.is_server():
		# The tween goes with the piece.
		piece.create_tween().tween_callback(piece.weld.bind(MAX_LIFT)).set_delay(FALL_SECONDS)


func _push(point: Vector3, radius: float) -> void:
	if not multiplayer.is_server():
		return
	for piece in world.get_debris():
		if piece.position.distance_to(point) < radius * 2.0:
			var impulse := minf(PUSH_SPEED * piece.mass, MAX_IMPULSE)
			piece.apply_impulse(point.direction_to(piece.position) * impulse, Vector3.ONE * 0.3)
