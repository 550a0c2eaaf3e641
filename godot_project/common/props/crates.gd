class_name Crates
extends Node3D
## Rigid bodies to throw about. The world itself wakes those whose ground is dug away.

const SIZE := 0.8
const MAX_COUNT := 64
const THROW_SPEED := 9.0
const BLAST_SPEED := 18.0

@export var thrower: Player.VoxelPlayerHead

var mesh: Mesh


func _physics_process(_delta: float) -> void:
	for crate: RigidBody3D in get_children():
		if crate.position.y < Player.LOWEST_Y:
			crate.queue_free()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("crate"):
		var crate := add(thrower.position + thrower.forward() * 1.2, thrower.rotation.y)
		crate.linear_velocity = thrower.forward() * THROW_SPEED + Vector3.UP * 3.0
		crate.angular_velocity = thrower.basis.x * -2.0


func add(centre: Vector3, yaw := 0.0) -> RigidBody3D:
	if get_child_count() >= MAX_COUNT:
		get_child(0).free()
	var box := BoxShape3D.new()
	box.size = Vector3.ONE * SIZE
	var shape := CollisionShape3D.new()
	shape.shape = box
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.scale = box.size
	var crate := RigidBody3D.new()
	crate.continuous_cd = true
	crate.position = centre
	crate.rotation.y = yaw
	crate.add_child(shape)
	crate.add_child(look)
	add_child(crate)
	return crate


func blow_away(point: Vector3, radius: float) -> void:
	for crate: RigidBody3D in get_children():
		var strength := 1.0 - crate.position.distance_to(point) / (radius * 2.5)
		if strength > 0.0:
			var away := (point.direction_to(crate.position) + Vector3.UP).normalized()
			crate.apply_impulse(away * strength * BLAST_SPEED * crate.mass, Vector3.UP * 0.1)
