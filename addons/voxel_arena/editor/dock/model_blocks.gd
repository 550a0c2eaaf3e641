@tool
extends RefCounted
## Makes blocks of models, each fitted to its cell, and of scenes.

const BlockBatch := preload("block_batch.gd")

## The metadata in which a joined mesh has the path of its file.
const _SOURCE := &"_voxel_arena_model"


static func add(batch: BlockBatch, path: String, cell_size: Vector3) -> void:
	var resource := load(path)
	var properties := {}
	if resource is PackedScene and not FileAccess.file_exists(path + ".import"):
		properties = _of_scene(resource)
	elif resource:
		properties = _of_mesh(resource if resource is Mesh else _join(resource), cell_size)
	if properties.is_empty():
		batch.problems.append("'%s' holds no 3D model that can be a block here." % path)
		return
	for block in batch.old_blocks:
		var mesh := block.custom_mesh
		if resource in [block.scene, mesh] or (mesh and mesh.get_meta(_SOURCE, "") == path):
			batch.update(block, {} if "scene" in properties else properties)
			return
	batch.add(path.get_file().get_basename(), properties)


static func _of_scene(scene: PackedScene) -> Dictionary:
	var root := scene.instantiate()
	var is_spatial := root is Node3D
	if root:
		root.free()
	var is_edited := scene.resource_path == EditorInterface.get_edited_scene_root().scene_file_path
	return {scene = scene, scene_only = true} if is_spatial and not is_edited else {}


## It stands in the middle of the floor, as large as fits, and keeps its proportions.
static func _of_mesh(mesh: Mesh, cell_size: Vector3) -> Dictionary:
	var bounds := mesh.get_aabb()
	if mesh.get_surface_count() == 0 or not bounds.has_surface():
		return {}
	var in_cells := bounds.size / cell_size
	var scale := Vector3.ONE / cell_size / in_cells[in_cells.max_axis_index()]
	var foot := Vector3(bounds.get_center().x, bounds.position.y, bounds.get_center().z)
	var alpha: int = VoxelBlock.ALPHA_OPAQUE
	for surface in mesh.get_surface_count():
		var material := mesh.surface_get_material(surface) as BaseMaterial3D
		if material and material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
			alpha = maxi(alpha, VoxelBlock.ALPHA_CUTOUT)
			if material.transparency != BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
				alpha = VoxelBlock.ALPHA_BLEND
	var fit := Transform3D(Basis.from_scale(scale), Vector3.DOWN / 2.0 - foot * scale)
	return {custom_mesh = mesh, custom_mesh_transform = fit, alpha_mode = alpha}


## All that a scene's meshes show, in the space of its root's parent.
static func _join(scene: PackedScene) -> ArrayMesh:
	var tools: Dictionary[Array, SurfaceTool] = {}
	var root := scene.instantiate()
	_collect(root, Transform3D.IDENTITY, tools)
	root.free()
	var joined := ArrayMesh.new()
	for tool: SurfaceTool in tools.values():
		tool.commit(joined)
	joined.set_meta(_SOURCE, scene.resource_path)
	return joined


## [param tools] has one for each material and format.
static func _collect(node: Node, place: Transform3D, tools: Dictionary[Array, SurfaceTool]) -> void:
	if node is Node3D:
		if not node.visible:
			return
		place *= node.transform
	var mesh: Mesh = node.mesh if node is MeshInstance3D else null
	if node is VoxelWorld:
		mesh = node.bake_mesh()
	for surface in mesh.get_surface_count() if mesh else 0:
		if (
			mesh is ArrayMesh
			and mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES
		):
			continue
		var material := mesh.surface_get_material(surface)
		if node is MeshInstance3D:
			material = node.get_active_material(surface)
		var part := ArrayMesh.new()
		var arrays := _placed(mesh.surface_get_arrays(surface), place)
		part.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		var key := [material, part.surface_get_format(0)]
		if key not in tools:
			tools[key] = SurfaceTool.new()
			tools[key].begin(Mesh.PRIMITIVE_TRIANGLES)
			# The next import replaces what is inside the model's file.
			var is_inside := material and material.is_built_in()
			tools[key].set_material(material.duplicate() if is_inside else material)
		tools[key].append_from(part, 0, Transform3D.IDENTITY)
	for child in node.get_children():
		_collect(child, place, tools)


## [SurfaceTool] would bend normals under a stretch, and turn a mirrored part inside out.
static func _placed(arrays: Array, place: Transform3D) -> Array:
	var tool := SurfaceTool.new()
	for unused: int in range(Mesh.ARRAY_TEX_UV2, Mesh.ARRAY_INDEX):
		arrays[unused] = null
	arrays[Mesh.ARRAY_VERTEX] = place * arrays[Mesh.ARRAY_VERTEX]
	if arrays[Mesh.ARRAY_INDEX] == null:
		arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(range(arrays[Mesh.ARRAY_VERTEX].size()))
	if place.basis.determinant() < 0.0:
		arrays[Mesh.ARRAY_INDEX].reverse()
	arrays[Mesh.ARRAY_TANGENT] = null
	if arrays[Mesh.ARRAY_NORMAL] == null or place.basis.determinant() == 0.0:
		return arrays
	var of_normals := place.basis.inverse().transposed()
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	for index in normals.size():
		normals[index] = (of_normals * normals[index]).normalized()
	if arrays[Mesh.ARRAY_TEX_UV] == null:
		return arrays
	tool.create_from_arrays(arrays)
	tool.generate_tangents()
	return tool.commit_to_arrays()
