extends "game_suite.gd"
## What holds only in an export.

const ADDON := "res://addons/voxel_arena"


func test_it_is_a_release_build_of_its_preset() -> void:
	check(OS.has_feature("template") and not OS.is_debug_build())
	var is_server := OS.get_executable_path().get_file() == "server"
	check_eq(OS.has_feature("dedicated_server"), is_server)


func test_only_gltf_export_needs_the_gltf_module() -> void:
	var is_whole := not OS.has_feature("dedicated_server")
	for type: String in ["GLTFDocument", "GridMap", "SceneMultiplayer"]:
		check_eq(ClassDB.class_exists(type), is_whole, type)
	if not is_whole:
		expect_error("has no glTF module")
	check_eq(world.export_gltf("user://level.glb"), OK if is_whole else ERR_UNAVAILABLE)


func test_a_grid_maps_hull_collides() -> void:
	var grid_map = ClassDB.instantiate("GridMap") if ClassDB.class_exists("GridMap") else null
	check_eq(grid_map == null, OS.has_feature("dedicated_server"))
	if grid_map:
		add_child(grid_map)
		grid_map.mesh_library = MeshLibrary.new()
		grid_map.mesh_library.create_item(0)
		grid_map.mesh_library.set_item_shapes(
			0, [BoxMesh.new().create_convex_shape(), Transform3D()]
		)
		check_eq(world.import_grid_map(grid_map), OK)
		check_eq(world.block_set.blocks[-1].custom_mesh_collision.size(), 36)


func test_importing_a_raw_vox_file_says_what_to_do() -> void:
	expect_error("an export leaves raw .vox files out")
	check_eq(world.import_vox(Level.MODEL), ERR_FILE_NOT_FOUND)


func test_saving_into_the_pack_says_what_to_do() -> void:
	expect_error("cannot write to res://; use user://")
	check_eq(world.save_to_file("res://slot.vxa"), ERR_FILE_NO_PERMISSION)


func test_none_of_the_editors_code_is_loaded() -> void:
	await world.wait_idle()
	check(ResourceLoader.has_cached(get_script().resource_path), "a loaded script would show")
	var scripts := _files_under(ADDON.path_join("editor")) + [ADDON.path_join("plugin.gd")]
	check_eq(scripts.filter(ResourceLoader.has_cached), [])
	for type in ClassDB.get_class_list():
		if type.begins_with("Voxel"):
			check(not ClassDB.get_parent_class(type).begins_with("Editor"), type)


func _files_under(folder: String) -> Array:
	var paths := []
	for entry in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		paths.append_array(_files_under(path) if entry.ends_with("/") else [path])
	return paths
