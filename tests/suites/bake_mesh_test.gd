extends "res://support/block_suite.gd"


func test_an_empty_world_gives_an_empty_mesh():
	check_eq(world.bake_mesh().get_surface_count(), 0)


func test_it_holds_every_visible_edit_in_local_space_without_the_tree():
	remove_child(world)
	world.position = Vector3(100, 0, 0)
	world.cell_size = Vector3(2, 1, 1)
	ground.fill_box(Vector3i(-1, 0, 0), Vector3i(16, 0, 0), 1)
	var hidden := world.add_layer("Hidden")
	hidden.set_voxel(Vector3i(0, 9, 0), 1)
	hidden.visible = false
	var mesh := world.bake_mesh()
	world.free()
	check_eq(mesh.get_aabb(), AABB(Vector3(-2, 0, 0), Vector3(36, 1, 1)))
	check_eq(area_of(mesh.get_faces()), 146)


func test_each_finish_gets_an_ordinary_material():
	var own := ORMMaterial3D.new()
	var looks := [{color = Color.RED}, {color = Color.BLUE}, {material = own}]
	looks.append({alpha_mode = VoxelBlock.ALPHA_BLEND, color = Color(1, 1, 1, 0.4), metallic = 1})
	for x in looks.size():
		ground.set_voxel(Vector3i(x * 2, 0, 0), define(looks[x]))
	var mesh := world.bake_mesh()
	var materials := range(mesh.get_surface_count()).map(mesh.surface_get_material)
	check_eq(materials.size(), 3, "colours share a surface")
	check(materials[0] is StandardMaterial3D and materials[0].vertex_color_use_as_albedo)
	check_eq(materials[1].transparency, BaseMaterial3D.TRANSPARENCY_ALPHA)
	check_near(Vector2(materials[1].albedo_color.a, materials[1].metallic), Vector2(0.4, 1), 0.01)
	check_eq(materials[2], own)


func test_a_saved_mesh_has_its_tiles_and_needs_no_addon():
	blocks.atlas = blank_texture(32, 16)
	ground.set_voxel(Vector3i.ZERO, define({tile = 1}))
	var path := temp_path("baked.tres")
	check_eq(ResourceSaver.save(world.bake_mesh(), path), OK)
	var text := FileAccess.get_file_as_string(path)
	check(not text.contains("voxel_arena") and not text.contains("Shader"))
	var mesh: ArrayMesh = load(path)
	check_eq(area_of(mesh.get_faces()), 6)
	check_eq(mesh.surface_get_material(0).albedo_texture.get_size(), Vector2(16, 16))
	check_eq(mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_CUSTOM0, 0)


func test_more_looks_than_a_mesh_can_hold_is_an_error():
	blocks.atlas = blank_texture(257, 1)
	blocks.tile_size = Vector2i.ONE
	ground.fill_box(Vector3i.ZERO, Vector3i(256, 0, 0), 1)
	for x in 257:
		ground.set_tile(Vector3i(x, 0, 0), x)
	expect_error("use export_gltf")
	check_eq(world.bake_mesh(), null)
	ground.erase_voxel(Vector3i.ZERO)
	check_eq(world.bake_mesh().get_surface_count(), 256)


func test_a_voxel_gi_gets_materials_that_it_can_read():
	blocks.atlas = blank_texture(16, 16)
	var looks := [{color = Color.RED}, {color = Color.BLUE, tile = 0, emission_energy = 1.0}]
	looks.append({color = Color.GREEN, material = ShaderMaterial.new()})
	for x in looks.size():
		ground.set_voxel(Vector3i(x, 0, 0), define(looks[x]))
	var area := drawn_area()
	var shown := world.get_meshes()
	var gi := VoxelGI.new()
	add_child(gi)
	check_eq(drawn_area(), area)
	var mesh: Mesh = world.get_meshes()[1]
	var materials := range(mesh.get_surface_count()).map(mesh.surface_get_material)
	var colors := materials.map(func(own): return own.albedo_color)
	check_eq(colors, [Color.GREEN, Color.RED, Color.BLUE])
	check(materials[2].albedo_texture and materials[2].emission_enabled)
	gi.free()
	check_eq(world.get_meshes(), shown)
