extends "res://support/world_suite.gd"
## glTF exports, read back.


func read_mesh(path: String) -> ImporterMesh:
	var state := GLTFState.new()
	state.handle_binary_image = GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED
	check_eq(GLTFDocument.new().append_from_file(path, state), OK, path)
	return state.meshes[0].mesh


func test_a_block_has_its_area_and_its_texture():
	var image := Image.create_empty(8, 4, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(4, 0, 4, 4), Color.GREEN)
	var block := VoxelBlock.new()
	block.id = 1
	block.tile = 1
	world.block_set = VoxelBlockSet.new()
	world.block_set.tile_size = Vector2i(4, 4)
	world.block_set.atlas = ImageTexture.create_from_image(image)
	world.block_set.add_block(block)
	ground.fill_box(ORIGIN, Vector3i.ONE, 1)
	var names := ["a.glb", "b.gltf", "C.GLB", "D.GLTF", "мой мир.gltf"]
	for path: String in names.map(temp_path) + ["user://e.gltf"]:
		check_eq(world.export_gltf(path), OK)
		var mesh := read_mesh(path)
		check_near(Voxels.mesh_area(mesh.get_mesh()), 24, 0.001)
		var material: BaseMaterial3D = mesh.get_surface_material(0)
		check_eq(material.albedo_texture.get_image().get_pixel(1, 1), Color.GREEN, path)


func test_a_world_without_blocks_exports_outside_the_tree():
	remove_child(world)
	ground.fill_box(ORIGIN, Vector3i.ONE, 1)
	check_eq(world.export_gltf(temp_path("plain.glb")), OK)
	world.free()
	var mesh := read_mesh(temp_path("plain.glb"))
	check_near(Voxels.mesh_area(mesh.get_mesh()), 24, 0.001)
	check(mesh.get_surface_material(0) != null)


func test_failures_name_the_file():
	expect_error("empty.glb")
	check(world.export_gltf(temp_path("empty.glb")) != OK)
	ground.set_voxel(ORIGIN, 1)
	write_file("no", [])
	for path: String in ["no/folder.glb", "no/folder.gltf", "model.obj"].map(temp_path):
		expect_error(path)
		check(world.export_gltf(path) != OK)
