extends Node3D
## The player's eyes. They follow the body on every frame, so that looking never waits for physics.

const EYE_HEIGHT := 1.62
const RADIANS_PER_PIXEL := 0.0025
const MAX_PITCH := PI / 2.0 - 0.01
const CATCH_UP_RATE := 14.0

## How far the eyes are below their place. The body takes a step at once, and they glide after it.
var lag := 0.0

@onready var camera: Camera3D = $Arm/Camera
## Holds the camera behind the shoulder, and in front of any wall there.
@onready var arm: SpringArm3D = $Arm
@onready var _body: PhysicsBody3D = get_parent()


func _ready() -> void:
	arm.add_excluded_object(_body.get_rid())
	camera.basis = arm.basis.inverse()
	_point(_body.global_rotation.y, 0.0)


func _process(delta: float) -> void:
	lag *= exp(-CATCH_UP_RATE * delta)
	position = _body.get_global_transform_interpolated().origin + Vector3.UP * (EYE_HEIGHT - lag)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if event.is_action_pressed(&"release_mouse"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif motion and _has_mouse():
		var turn := motion.screen_relative * RADIANS_PER_PIXEL
		_point(rotation.y - turn.x, rotation.x - turn.y)
	elif event is InputEventMouseButton and event.is_pressed() and not _has_mouse():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		# The click that captures the mouse does not dig.
		if _has_mouse():
			get_viewport().set_input_as_handled()


## Looks at a global point.
func face(target: Vector3) -> void:
	var to := position.direction_to(target)
	_point(atan2(-to.x, -to.z), asin(to.y))


func forward() -> Vector3:
	return -basis.z


## The point beside the eyes that lies under the crosshair.
func aim_origin() -> Vector3:
	return Plane(forward(), position).project(camera.global_position)


func _has_mouse() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _point(yaw: float, pitch: float) -> void:
	rotation = Vector3(clampf(pitch, -MAX_PITCH, MAX_PITCH), wrapf(yaw, -PI, PI), 0.0)
