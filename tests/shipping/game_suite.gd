extends "res://harness/suite.gd"
## The base of the suites that play the painted level.

const Level := preload("level.gd")

const BALL_RADIUS := 0.25
const MOST_FRAMES_OF_A_FALL := 300

var world: VoxelWorld
var layer: VoxelLayer


func _ready() -> void:
	var level: Node = load(Level.SCENE).instantiate()
	add_child(level)
	world = level.get_node("World")
	layer = world.get_layers()[0]


## The height of what a ball comes to rest on in that column, or -INF if it falls through.
func landing_height(column: Vector3i) -> float:
	await world.wait_idle()
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = BALL_RADIUS
	ball.add_child(shape)
	ball.position = Vector3(column) + Vector3(0.5, 1.5, 0.5)
	add_child(ball)
	await physics_frames(10)
	for _frame in MOST_FRAMES_OF_A_FALL:
		await physics_frames(1)
		if ball.linear_velocity.length() < 0.01 or ball.position.y < column.y - 2.0:
			break
	var height := ball.position.y - BALL_RADIUS
	ball.free()
	return height if height > column.y - 2.0 else -INF
