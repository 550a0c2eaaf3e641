extends "res://support/world_suite.gd"


func _ready():
	super()
	ground.fill_box(Vector3i(-4, 0, 0), Vector3i(19, 0, 3), 1)
	ground.set_voxel(Vector3i(2, 1, 2), 2)


func test_bake_meshes_have_uv2_and_every_edit_so_far():
	var baked := world.get_bake_meshes()
	var area := 0.0
	for index in range(0, baked.size(), 2):
		var mesh: ArrayMesh = baked[index]
		area += Voxels.mesh_area(mesh)
		check(baked[index + 1] is Transform3D and mesh.lightmap_size_hint.x > 0)
		var uv2 := Array(mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2])
		check(uv2.all(Rect2(0, 0, 1, 1).has_point) and uv2.min() != uv2.max())
	check_near(area, 252.0, 0.01)
	world.flush()
	check_eq([Voxels.area(world), shown_uv2(world)], [252, uv2_of(baked)])


func test_a_loaded_level_shows_the_uv2_that_was_baked():
	var baked := uv2_of(world.get_bake_meshes())
	var loaded := new_world(8)
	loaded.add_layer().data = ground.data
	var instances := {}
	for index in baked.size():
		instances[loaded.get_bake_mesh_instance(index)] = true
	check(instances.size() == baked.size() and RID() not in instances)
	for index in [-1, baked.size(), 1 << 40]:
		check_eq(loaded.get_bake_mesh_instance(index), RID())
	await loaded.wait_idle()
	check_eq(shown_uv2(loaded), baked)


func test_a_world_that_no_lightmap_asks_about_has_no_uv2():
	world.flush()
	check_eq(shown_uv2(world), [null, null])


func test_an_edit_takes_the_lightmap_from_its_surroundings_until_it_is_undone():
	var baked := uv2_of(world.get_bake_meshes())
	var instance := world.get_bake_mesh_instance(1)
	ground.set_voxel(Vector3i(8, 1, 2), 1)
	world.flush()
	check_eq([shown_uv2(world), Voxels.area(world)], [[baked[0], null, baked[2]], 256])
	ground.erase_voxel(Vector3i(8, 1, 2))
	world.flush()
	check_eq([shown_uv2(world), world.get_bake_mesh_instance(1)], [baked, instance])
	ground.clear()
	world.flush()
	check_eq([world.get_meshes(), world.get_stats().triangles], [[], 0])


func test_baking_again_follows_the_edits():
	world.get_bake_meshes()
	world.flush()
	ground.fill_box(Vector3i(-4, 0, 0), Vector3i(3, 0, 3), 0)
	var baked := uv2_of(world.get_bake_meshes())
	world.flush()
	check_eq([baked.size(), shown_uv2(world)], [2, baked])


func test_only_a_visible_static_world_is_baked_and_with_its_override():
	world.material_override = StandardMaterial3D.new()
	check_eq(world.get_bake_meshes()[0].surface_get_material(0), world.material_override)
	world.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	check_eq(world.get_bake_meshes(), [])
	world.gi_mode = GeometryInstance3D.GI_MODE_STATIC
	world.visible = false
	check_eq(world.get_bake_meshes(), [])


func uv2_of(items: Array) -> Array:
	var all := []
	for mesh in items.filter(func(item): return item is Mesh):
		all.append(mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2])
	return all


func shown_uv2(shown: VoxelWorld) -> Array:
	return uv2_of(shown.get_meshes())
