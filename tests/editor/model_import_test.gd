@tool
extends "res://harness/suite.gd"
## The importers behind the FileSystem dock.

const SchemFile := preload("res://support/schem_file.gd")
const VoxFile := preload("res://support/vox_file.gd")
const Voxels := preload("res://support/voxels.gd")

var file := VoxFile.new()
var files := EditorInterface.get_resource_filesystem()


## Two posts on two layers, together the cells (10, 4, -1) to (13, 5, -1).
func _ready():
	var post := file.add_model(Vector3i(1, 1, 2), [Vector4i(0, 0, 0, 1), Vector4i(0, 0, 1, 2)])
	file.place(post, Vector3i(10, 0, 5), 0)
	file.place(post, Vector3i(13, 0, 5), 1)
	file.add_layer(0, {_name = "Walls"})
	file.add_layer(1, {_name = "屋根"})


func drop(path: String) -> Resource:
	if path.get_extension() == "schem":
		SchemFile.save(path, ["oak_stairs[facing=east]", "stone"])
	else:
		file.save(path)
	files.scan()
	await files.resources_reimported
	while files.is_scanning():
		await frames(1)
	await frames(2)
	return load(path)


func reimport(path: String, options := {}, importer := "voxel_arena.vox_scene") -> Resource:
	var settings := ConfigFile.new()
	settings.load(path + ".import")
	settings.set_value("remap", "importer", importer)
	for option: String in options:
		settings.set_value("params", option, options[option])
	settings.save(path + ".import")
	files.reimport_files([path])
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func instantiate(scene: PackedScene) -> VoxelWorld:
	var world: VoxelWorld = scene.instantiate()
	add_child(world)
	return world


func test_a_dropped_file_becomes_a_world_that_follows_it():
	var path := "res://Моя башня.VOX"
	var world := instantiate(await drop(path))
	check_eq(world.get_aabb(), AABB(Vector3(10, 4, -1), Vector3(4, 2, 1)))
	check_eq(Voxels.colors(world).get(Vector3i(13, 5, -1)), VoxFile.color(2))
	check_eq([world.name, world.get_layers().size()], [&"Моя башня", 1])
	await world.wait_idle()
	check(Voxels.area(world) == 20 and world.get_stats().collision_triangles > 0)
	file.place(0, Vector3i.ZERO)
	file.save(path)
	check_eq(instantiate(reimport(path)).get_layers()[0].voxel_count, 6)


func test_options():
	var path := "res://options.vox"
	await drop(path)
	var options := {cell_size = 0.5, collision = false, separate_layers = true}
	var corners := {1: Vector3(-1, 0, 0), 2: Vector3(-1, -0.5, 0), 3: Vector3.ZERO}
	for pivot: int in corners:
		var world := instantiate(reimport(path, options.merged({pivot = pivot})))
		check_eq(world.get_aabb(), AABB(corners[pivot], Vector3(2, 1, 0.5)))
		check(not world.collision_enabled)
		check_eq([world.get_layer("Walls").voxel_count, world.get_layer("屋根").voxel_count], [2, 2])


func test_the_mesh_variant():
	var path := "res://mesh.vox"
	await drop(path)
	var mesh: ArrayMesh = reimport(path, {cell_size = 2.0, pivot = 3}, "voxel_arena.vox_mesh")
	check_eq(mesh.get_aabb(), AABB(Vector3.ZERO, Vector3(8, 4, 2)))
	check_near(Voxels.mesh_area(mesh), 80, 0.001)
	check(mesh.surface_get_material(0) is StandardMaterial3D)


func test_a_layer_added_in_the_editor_is_saved_with_the_scene():
	var world := instantiate(await drop("res://edited.vox"))
	world.add_layer("Extra").set_voxel(Vector3i.ZERO, 1)
	var scene := PackedScene.new()
	scene.pack(world)
	check_eq(Voxels.of_world(instantiate(scene)), Voxels.of_world(world))


func test_a_schematic_becomes_a_scene_a_mesh_or_a_pattern_of_the_users_blocks():
	var path := "res://hut.schem"
	var names := ["minecraft:oak_stairs", "minecraft:stone"]
	check_eq(SchemFile.names_in(instantiate(await drop(path)), 2), names)

	var own := VoxelBlockSet.new()
	var rock := VoxelBlock.new()
	rock.resource_name = "rock"
	rock.name_aliases = ["minecraft:stone"]
	own.add_block(rock)
	ResourceSaver.save(own, "res://own.tres")
	var options := {block_set = "res://own.tres"}
	names[1] = "rock"
	check_eq(SchemFile.names_in(instantiate(reimport(path, options)), 2), names)
	check_eq(load("res://own.tres").blocks.size(), 1)

	var mesh: ArrayMesh = reimport(path, options, "voxel_arena.vox_mesh")
	check_eq(mesh.get_aabb(), AABB(Vector3.ZERO, Vector3(2, 1, 1)))

	var pattern: VoxelPattern = reimport(path, options, "voxel_arena.pattern")
	check_eq([pattern.size, pattern.blocks.size()], [Vector3i(2, 1, 1), 1])
	var world := VoxelWorld.new()
	add_child(world)
	world.block_set = own
	world.add_layer().paste(pattern, Vector3i.ZERO)
	check_eq(SchemFile.names_in(world, 2), names)
