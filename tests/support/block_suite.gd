extends "res://harness/suite.gd"
## The base of headless suites about blocks: an empty world with a block set, and ways to probe it.

var blocks := VoxelBlockSet.new()
var world := VoxelWorld.new()
var ground: VoxelLayer


func _ready():
	world.block_set = blocks
	add_child(world)
	ground = world.add_layer("Ground")


## Adds a block with these properties, and returns its id.
func define(properties: Dictionary) -> int:
	var block := VoxelBlock.new()
	for property: String in properties:
		block.set(property, properties[property])
	return blocks.add_block(block)


## A scene of one static box.
func door_scene() -> PackedScene:
	var body := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	body.add_child(shape)
	shape.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func blank_texture(width: int, height: int) -> Texture2D:
	var image := Image.create_empty(width, height, false, Image.FORMAT_RGB8)
	return ImageTexture.create_from_image(image)


## Waits until physics queries see every edit.
func settle():
	world.flush()
	await physics_frames(2)


func physics_ray(from: Vector3, to: Vector3) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to)
	return world.get_world_3d().direct_space_state.intersect_ray(query)


## The height of the highest collider at a point, or -100.
func collider_height(x: float, z: float) -> float:
	var hit := physics_ray(Vector3(x, 50, z), Vector3(x, -50, z))
	return hit.position.y if hit else -100.0


## Likewise for [method VoxelWorld.raycast].
func raycast_height(x: float, z: float) -> float:
	var hit := world.raycast(Vector3(x, 50, z), Vector3(x, -50, z))
	return hit.position.y if hit else -100.0


func area_of(faces: PackedVector3Array) -> float:
	var area := 0.0
	for first in range(0, faces.size(), 3):
		var corner := faces[first]
		area += (faces[first + 1] - corner).cross(faces[first + 2] - corner).length() / 2
	return snappedf(area, 0.01)


func drawn_area() -> float:
	world.flush()
	var faces := PackedVector3Array()
	for mesh in world.get_meshes().filter(func(item): return item is Mesh):
		faces += mesh.get_faces()
	return area_of(faces)
