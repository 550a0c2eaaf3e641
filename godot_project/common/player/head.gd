class_name Head
extends Camera3D
## The player's view. It follows the body on every frame, so that looking never waits for physics.

const EYE_HEIGHT := 1.62
const RADIANS_PER_PIXEL := 0.0025
const MAX_PITCH := PI / 2.0 - 0.01
const CATCH_UP_RATE := 14.0

## How far the eyes are below their place. The body takes a step at once, and they glide after it.
var lag := 0.0

@onready var _body: Node3D = get_parent()


func _process(delta: float) -> void:
	lag *= exp(-CATCH_UP_RATE * delta)
	position = _body.get_global_transform_interpolated().origin + Vector3.UP * (EYE_HEIGHT - lag)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := motion.screen_relative * RADIANS_PER_PIXEL
		_point(rotation.y - turn.x, rotation.x - turn.y)


func face(target: Vector3) -> void:
	var to := position.direction_to(target)
	_point(atan2(-to.x, -to.z), asin(to.y))


func forward() -> Vector3:
	return -basis.z


func _point(yaw: float, pitch: float) -> void:
	rotation = Vector3(clampf(pitch, -MAX_PITCH, MAX_PITCH), wrapf(yaw, -PI, PI), 0.0)
