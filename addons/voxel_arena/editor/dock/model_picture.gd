@tool
extends Node3D
## A block with a mesh or a scene, shrunk if need be to the cell around this node's origin.

## What would light, film or sound the other pictures, or has bounds that mean nothing.
const _UNWANTED: Array[StringName] = [
	&"Light3D",
	&"Camera3D",
	&"WorldEnvironment",
	&"ReflectionProbe",
	&"GPUParticles3D",
	&"CPUParticles3D",
	&"AudioStreamPlayer",
	&"AudioStreamPlayer3D",
	&"CanvasItem",
	&"CanvasLayer",
	&"Window",
]

var _fitted := Node3D.new()


func _init() -> void:
	process_mode = PROCESS_MODE_DISABLED
	add_child(_fitted)


## Call it in the tree. [param world] is empty, and shows the block unless its scene stands for it.
func show_block(block: VoxelBlock, world: VoxelWorld) -> void:
	var bounds := AABB(-Vector3.ONE / 2.0, Vector3.ONE)
	var scene_boxes := _add_scene(block.scene)
	for box in scene_boxes:
		bounds = bounds.merge(box)
	world.position = -Vector3.ONE / 2.0
	_fitted.add_child(world)
	if scene_boxes.is_empty() or not block.scene_only:
		world.get_layers()[0].set_voxel(Vector3i.ZERO, block.id)
		world.flush()
		if block.custom_mesh:
			var in_cell := Transform3D(Basis.from_scale(block.custom_mesh_scale), Vector3.ZERO)
			in_cell = in_cell.translated(block.custom_mesh_offset) * block.custom_mesh_transform
			bounds = bounds.merge(in_cell * block.custom_mesh.get_aabb())
	_fitted.scale = Vector3.ONE / bounds.get_longest_axis_size()
	_fitted.position = -bounds.get_center() * _fitted.scale


## Returns the bounds of each part that can be seen.
func _add_scene(scene: PackedScene) -> Array[AABB]:
	var boxes: Array[AABB] = []
	if scene == null or not scene.can_instantiate():
		return boxes
	var instance := Node3D.new()
	instance.add_child(scene.instantiate())
	_strip(instance)
	_fitted.add_child(instance)
	for node: Node3D in instance.find_children("*", "Node3D", true, false):
		if node is VoxelWorld:
			node.flush()
		elif node is not GeometryInstance3D:
			continue
		elif node.has_method(&"_update_shape"):
			# A CSG shape would have its mesh only in the next frame.
			node.call(&"_update_shape")
		if node.is_visible_in_tree() and node.get_aabb().has_surface():
			boxes.append(global_transform.inverse() * node.global_transform * node.get_aabb())
	return boxes


## Before the nodes enter the tree, so that no tool script runs there.
static func _strip(parent: Node) -> void:
	for node in parent.get_children():
		if _UNWANTED.any(node.is_class):
			node.free()
		else:
			node.set_script(null)
			_strip(node)
