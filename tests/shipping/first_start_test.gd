@tool
extends "res://support/paint_suite.gd"
## The editor's very first start on the unzipped addon. Whatever it logs outside these tests
## fails the suite too. They make the level that the other suites here play.

const Level := preload("level.gd")
const TakenNames := preload("taken_names.gd")
const VoxFile := preload("res://support/vox_file.gd")


func _ready() -> void:
	set_timeout(180)


func test_no_class_has_a_name_of_voxel_tools() -> void:
	var names := Array(ClassDB.get_class_list()).filter(_is_from_an_extension)
	check("VoxelWorld" in names, "the extension is loaded")
	for script_class in ProjectSettings.get_global_class_list():
		names.append(script_class["class"])
	check_eq(names.filter(TakenNames.has), [])
	check(TakenNames.has("VoxelBlockyModelCube") and TakenNames.has("VoxelGraphEditor"))


func test_a_vox_file_is_imported_with_no_plugin_enabled() -> void:
	var voxels: Array[Vector4i] = []
	for height in Level.TOWER_HEIGHT:
		voxels.append(Vector4i(0, 0, height, 9))
	var file := VoxFile.new()
	file.add_model(Vector3i(1, 1, Level.TOWER_HEIGHT), voxels)
	file.save(Level.MODEL)
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGB8)
	image.fill(Level.IMAGE_COLOR)
	image.save_png(Level.IMAGE)
	var file_system := EditorInterface.get_resource_filesystem()
	file_system.scan()
	while not FileAccess.file_exists(Level.MODEL + ".import") or file_system.is_scanning():
		await frames(1)
	await frames(3)
	check(load(Level.MODEL) is PackedScene)


func test_a_terrain_gets_a_height_map() -> void:
	var values := PackedFloat32Array(Level.HEIGHTS).to_byte_array()
	var image := Image.create_from_data(Level.HEIGHTS.size(), 1, false, Image.FORMAT_RF, values)
	image.save_exr(Level.HEIGHT_MAP, true)
	var settings := ConfigFile.new()
	settings.set_value("remap", "importer", "voxel_arena.height_map")
	settings.save(Level.HEIGHT_MAP + ".import")
	var file_system := EditorInterface.get_resource_filesystem()
	file_system.scan()
	await file_system.resources_reimported
	while file_system.is_scanning():
		await frames(1)
	await frames(3)
	var terrain := VoxelTerrainSource.new()
	terrain.height_map = load(Level.HEIGHT_MAP)
	terrain.height_map_height = 1
	terrain.height_noise = FastNoiseLite.new()
	terrain.caves_enabled = false
	check_eq(ResourceSaver.save(terrain, Level.TERRAIN), OK)


func test_a_level_is_painted_scripted_and_saved() -> void:
	EditorInterface.set_plugin_enabled("voxel_arena", true)
	ProjectSettings.save()
	await _add_world_to_new_scene()
	if not check(layer and world.block_set, "a new world has a layer and the starter blocks"):
		return

	await key(KEY_B)
	await drag(
		top(Level.PAINTED_FROM.x, Level.PAINTED_FROM.z), top(Level.PAINTED_TO.x, Level.PAINTED_TO.z)
	)
	check_eq(layer.voxel_count, 16)
	check_filled(Level.PAINTED_FROM, Level.PAINTED_TO, plugin.state.block_id)

	plugin.dock.file_drop.drop({type = "files", files = [Level.IMAGE]})
	plugin.dock.file_drop.sheet_dialog.get_ok_button().pressed.emit()
	ResourceSaver.save(_bench_mesh(), "res://bench.res")
	var meshes: Array[Mesh] = [_bench_mesh(), load("res://bench.res")]
	for index in meshes.size():
		var bench := VoxelBlock.new()
		bench.custom_mesh = meshes[index]
		layer.set_voxel(Level.BENCH_CELLS[index], world.block_set.add_block(bench))
	await check_saved()


func _is_from_an_extension(type: String) -> bool:
	return ClassDB.class_get_api_type(type) in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]


## In one step of the history, as the dialog for a new node does.
func _add_world_to_new_scene() -> void:
	var scene := PackedScene.new()
	var empty := Node3D.new()
	empty.name = "Level"
	scene.pack(empty)
	empty.free()
	ResourceSaver.save(scene, Level.SCENE)
	await open(Level.SCENE)

	var added := VoxelWorld.new()
	added.name = "World"
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Create Node", UndoRedo.MERGE_DISABLE, root)
	manager.add_do_method(root, &"add_child", added)
	manager.add_do_property(added, &"owner", root)
	manager.commit_action()
	await frames(2)
	await open(Level.SCENE)


func _bench_mesh() -> ArrayMesh:
	var box := BoxMesh.new()
	box.size = Vector3(0.9, Level.BENCH_HEIGHT, 0.9)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, box.get_mesh_arrays())
	return mesh
