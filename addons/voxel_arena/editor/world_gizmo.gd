@tool
extends EditorNode3DGizmoPlugin
## Lets a click on a world's voxels select it.
##
## The editor picks by a gizmo's triangles, and a world's own would take long to gather after each
## edit. So just before a click, the gizmo gets one small triangle where the world's raycast hits.

const Aim := preload("viewport/aim.gd")

## By instance id, since a gizmo holds its plugin.
var _gizmos: Dictionary[int, bool] = {}


func _get_gizmo_name() -> String:
	return "VoxelWorld"


func _has_gizmo(node: Node3D) -> bool:
	return node is VoxelWorld


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	var world: VoxelWorld = gizmo.get_node_3d()
	_gizmos[gizmo.get_instance_id()] = true
	if not world.idle.is_connected(_on_idle):
		world.idle.connect(_on_idle.bind(world.get_instance_id()))
	_set_triangles(gizmo, [])


## Worlds that were in the scene before the plugin was enabled do not ask for a gizmo again.
func adopt_worlds() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		return
	for node: Node in root.find_children("", "VoxelWorld") + [root]:
		if node is VoxelWorld and node.get_gizmos().is_empty():
			node.clear_gizmos()
			node.update_gizmos()


func prepare_click(camera: Camera3D, position: Vector2) -> void:
	var ray := Aim.ray_of(camera, position)
	for id: int in _gizmos.keys():
		var gizmo := instance_from_id(id) as EditorNode3DGizmo
		if gizmo == null:
			_gizmos.erase(id)
			continue
		var world := gizmo.get_node_3d() as VoxelWorld
		if not Aim.can_aim_at(world):
			continue
		var hit := world.raycast(ray[0], ray[1])
		var corners := PackedVector3Array()
		if hit:
			var size := (world.global_basis * world.cell_size).length() / 8.0
			for corner: Vector3 in [Vector3(-1, -1, 0), Vector3(0, 1, 0), Vector3(1, -1, 0)]:
				corners.append(world.to_local(hit.position + camera.global_basis * corner * size))
		_set_triangles(gizmo, corners)


func _on_idle(id: int) -> void:
	(instance_from_id(id) as VoxelWorld).update_gizmos()


func _set_triangles(gizmo: EditorNode3DGizmo, corners: PackedVector3Array) -> void:
	gizmo.clear()
	var box: AABB = gizmo.get_node_3d().get_aabb()
	if not box.has_volume():
		return
	# Triangles with no area cannot be hit, but tell the editor how far the world reaches.
	box = box.grow(0.01)
	for index in 8:
		var corner := box.get_endpoint(index)
		corners.append_array([corner, corner, corner])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	gizmo.add_collision_triangles(mesh.generate_triangle_mesh())
