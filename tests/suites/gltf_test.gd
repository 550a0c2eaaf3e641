extends "res://support/world_suite.gd"
## glTF exports, read back.

const STARTER := "res://addons/voxel_arena/starter/starter_blocks.tres"


## Puts a block with each of these properties in a row.
func place(looks: Array):
	if not world.block_set:
		world.block_set = VoxelBlockSet.new()
	for x in looks.size():
		var block := VoxelBlock.new()
		for property: String in looks[x]:
			block.set(property, looks[x][property])
		ground.set_voxel(Vector3i(x * 2, 0, 0), world.block_set.add_block(block))


func glowing_material() -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(load(STARTER).atlas.get_image())
	material.emission_enabled = true
	material.emission = Color(0.5, 0.25, 0.1)
	material.emission_energy_multiplier = 10
	return material


func on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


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


func test_khronos_validator_finds_no_error():
	if OS.execute("node", ["-e", "require.resolve(process.argv[1])", "gltf-validator"]) != 0:
		skip("Node finds no gltf-validator; see docs/testing.md")
		return
	world.block_set = load(STARTER).duplicate()
	world.block_set.normal_atlas = world.block_set.atlas
	for block in world.block_set.blocks:
		ground.set_voxel(Vector3i(block.id % 100, block.id >> 19, 3), block.id, block.id % 100)
	ground.fill_sphere(Vector3i(0, 9, 0), 3, 1)
	ground.smooth_box(Vector3i(-3, 6, -3), Vector3i(3, 12, 3), VoxelWord.POINT_SMOOTH_XYZ)
	var sphere := SphereMesh.new()
	sphere.material = ShaderMaterial.new()
	place([{emission_energy = 16}, {material = glowing_material()}, {custom_mesh = sphere}])
	var paths := ["a.glb", "мой мир.gltf"].map(temp_path)
	for path: String in paths:
		check_eq(world.export_gltf(path), OK)
	var script := ProjectSettings.globalize_path("res://support/validate_gltf.js")
	var output := []
	check_eq(OS.execute("node", [script] + paths, output, true), 0, str(output))


func test_a_glow_is_linear_and_keeps_its_energy():
	var looks := [1.0, 0.25, 16.0].map(func(energy): return {emission_energy = energy})
	looks = looks.map(func(look): return look.merged({color = Color(0.5, 0.25, 0.1)}))
	place(looks + [{material = glowing_material()}])
	check_eq(world.export_gltf(temp_path("glow.gltf")), OK)
	var energies := []
	var file: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(temp_path("glow.gltf")))
	for material: Dictionary in file.materials:
		var factor: Array = material.emissiveFactor
		var extension = material.get("extensions", {}).get("KHR_materials_emissive_strength", {})
		check_near(Vector2(factor[1], factor[2]) / factor[0], Vector2(0.051, 0.01) / 0.214, 0.005)
		energies.append(factor[0] * extension.get("emissiveStrength", 1.0) / 0.214)
	energies.sort()
	for at in 4:
		check_near(energies[at] / [0.25, 1.0, 10.0, 16.0][at], 1.0, 0.03)


func test_a_dark_colour_survives_also_under_a_shader():
	var dark := Color8(20, 12, 5)
	place([{color = dark}, {color = dark, material = ShaderMaterial.new()}])
	check_eq(world.export_gltf(temp_path("dark.glb")), OK)
	var mesh := read_mesh(temp_path("dark.glb"))
	check_eq(mesh.get_surface_count(), 1)
	for color: Color in mesh.get_surface_arrays(0)[Mesh.ARRAY_COLOR]:
		check_near(color.linear_to_srgb(), dark, 0.002)


func test_what_only_the_main_thread_can_read_never_hangs_a_thread():
	remove_child(world)
	var path := temp_path("a.glb")
	on_thread(func(): place([{custom_mesh = PrismMesh.new()}]))
	expect_error("only the main thread can read a custom_mesh")
	check_eq(on_thread(world.export_gltf.bind(path)), ERR_BUSY)
	expect_error("only the main thread can read a custom_mesh")
	check_eq(on_thread(world.bake_mesh), null)
	await frames(1)
	check_eq(on_thread(world.bake_mesh).get_faces().size(), PrismMesh.new().get_faces().size())

	place([{material = glowing_material()}])
	expect_error("only the main thread can read a material's textures")
	check_eq(on_thread(world.export_gltf.bind(path)), ERR_BUSY)
	await frames(1)
	var thread := Thread.new()
	thread.start(world.export_gltf.bind(path))
	while thread.is_alive():
		await frames(1)
	check_eq(thread.wait_to_finish(), OK)
	check(read_mesh(path).get_surface_material(0).albedo_texture)
	world.free()


func test_a_thread_exports_while_the_main_thread_waits_for_it():
	remove_child(world)
	world.block_set = load(STARTER).duplicate()
	ground.set_voxel(ORIGIN, 1)
	check_eq(on_thread(world.export_vox.bind(temp_path("a.vox"))), OK)
	check_eq(on_thread(world.export_gltf.bind(temp_path("a.glb"))), OK)
	check(read_mesh(temp_path("a.glb")).get_surface_material(0).albedo_texture)
	world.block_set.atlas.emit_changed()
	expect_error("only the main thread can read the atlas")
	check_eq(on_thread(world.export_gltf.bind(temp_path("b.glb"))), ERR_BUSY)
	await frames(1)
	check_eq(on_thread(world.export_gltf.bind(temp_path("b.glb"))), OK)
	world.free()
