class_name Figures
extends Node3D
## Shows friends or creatures, gliding between poses that arrive ten times a second.
##
## Each is a small [VoxelWorld], so that the light of the land shades it.

## Boxes of one half of a figure that faces -Z: two corners, a colour and a glow.
const FRIEND: Array[Array] = [
	[Vector3i(0, 0, -1), Vector3i(2, 6, 0), Color("39476b"), 0.0],
	[Vector3i(0, 0, -2), Vector3i(2, 0, 0), Color("4a3020"), 0.0],
	[Vector3i(0, 7, -2), Vector3i(2, 12, 1), Color("2f8fd0"), 0.0],
	[Vector3i(3, 9, -1), Vector3i(4, 12, 0), Color("2879b3"), 0.0],
	[Vector3i(3, 6, -1), Vector3i(4, 8, 0), Color("eab58c"), 0.0],
	[Vector3i(0, 13, -3), Vector3i(2, 17, 2), Color("6b3f22"), 0.0],
	[Vector3i(0, 13, -3), Vector3i(2, 16, -1), Color("eab58c"), 0.0],
	[Vector3i(1, 15, -3), Vector3i(1, 15, -3), Color("20242c"), 0.0],
]
const CREATURE: Array[Array] = [
	[Vector3i(1, 0, 0), Vector3i(2, 5, 1), Color("3a2f55"), 0.0],
	[Vector3i(0, 5, -1), Vector3i(3, 11, 2), Color("57468a"), 0.0],
	[Vector3i(4, 9, -5), Vector3i(5, 10, 1), Color("4a3b75"), 0.0],
	[Vector3i(4, 8, -6), Vector3i(5, 10, -6), Color("d8d0c0"), 0.0],
	[Vector3i(0, 11, -4), Vector3i(2, 15, 0), Color("6a57a3"), 0.0],
	[Vector3i(2, 16, -3), Vector3i(2, 17, -3), Color("d8d0c0"), 0.0],
	[Vector3i(0, 12, -4), Vector3i(1, 12, -4), Color("18121f"), 0.0],
	[Vector3i(1, 14, -4), Vector3i(2, 14, -4), Color("9dff5c"), 3.0],
]
const GLIDE_RATE := 12.0

@export var world: VoxelWorld
@export var are_creatures := false

var shown: Dictionary[int, VoxelWorld] = {}

var _poses := {}
var _blocks := VoxelBlockSet.new()

@onready var _boxes := CREATURE if are_creatures else FRIEND


func _ready() -> void:
	for box in _boxes:
		var block := VoxelBlock.new()
		block.color = box[2]
		block.emission_energy = box[3]
		_blocks.add_block(block)


func _process(delta: float) -> void:
	var share := 1.0 - exp(-GLIDE_RATE * delta)
	for id in shown:
		var figure := shown[id]
		var feet := Vector3(_poses[id].x, _poses[id].y, _poses[id].z)
		var lag := minf(figure.position.distance_to(feet), 0.4)
		figure.position = figure.position.lerp(feet, share)
		figure.rotation.y = lerp_angle(figure.rotation.y, _poses[id].w, share)
		# It sways from foot to foot while it walks.
		figure.rotation.z = sin((figure.position.x + figure.position.z) * 4.0) * lag * 0.3


static func pose(feet: Vector3, yaw: float) -> Vector4:
	return Vector4(feet.x, feet.y, feet.z, yaw)


## Takes a [method pose] for each id. Figures of other ids go.
func show_poses(poses: Dictionary) -> void:
	_poses = poses
	for id: int in shown.keys():
		if id not in poses:
			shown[id].queue_free()
			shown.erase(id)
	for id: int in poses:
		if id not in shown:
			shown[id] = _build()
			shown[id].position = Vector3(poses[id].x, poses[id].y, poses[id].z)
			add_child(shown[id])


func _build() -> VoxelWorld:
	var figure := VoxelWorld.new()
	figure.block_set = _blocks
	figure.cell_size = Vector3.ONE * 0.1
	figure.collision_enabled = false
	figure.light_world = world
	var layer := figure.add_layer("Body")
	for index in _boxes.size():
		var from: Vector3i = _boxes[index][0]
		var to: Vector3i = _boxes[index][1]
		var id := _blocks.blocks[index].id
		layer.fill_box(from, to, id)
		layer.fill_box(Vector3i(-1 - from.x, from.y, from.z), Vector3i(-1 - to.x, to.y, to.z), id)
	return figure
