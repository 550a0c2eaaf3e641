extends "res://harness/suite.gd"
## Voxel light as scripts read it. The core's tests compare it with a naive flood.

const ALSO_WITHOUT_THREADS := true
const STARTER := "res://addons/voxel_arena/starter/"
const STONE := 3
const GLASS := 14
const SLAB := 22
const TORCH := 1_000_001
const WHITE_LAMP := 1_000_002
const INSIDE := Vector3i(3, 2, 3)

var world := VoxelWorld.new()
var ground: VoxelLayer


class RoofedSource:
	extends VoxelSource

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return [STONE] if origin.y < 0 or origin.y == 496 and origin.x < 0 else []


func _ready():
	world.block_set = load(STARTER + "starter_blocks.tres").duplicate(true)
	world.lighting = true
	add_child(world)
	ground = world.add_layer("Ground")


func build_room(roof := STONE):
	ground.fill_box(Vector3i.ZERO, Vector3i(6, 4, 6), STONE)
	ground.fill_box(Vector3i.ONE, Vector3i(5, 4, 5), 0)
	ground.fill_box(Vector3i(0, 5, 0), Vector3i(6, 5, 6), roof)
	world.flush()


func observe(view := 32):
	var observer := VoxelObserver.new()
	observer.view_distance = view
	observer.collision_distance = 0
	add_child(observer)
	await world.wait_view()


func test_it_is_off_by_default_and_then_all_is_under_the_sky():
	var other: VoxelWorld = VoxelWorld.new()
	check_eq([other.lighting, other.sky_energy, other.light_world], [false, 1.0, null])
	other.free()
	build_room()
	world.sky_energy = 0.2
	world.lighting = false
	check_eq(world.get_sky_light(INSIDE), 15)
	check_eq(world.get_block_light(INSIDE), Vector3i.ZERO)
	check_near(world.sample_light(INSIDE), Color.WHITE, 0.001)
	world.lighting = true
	check_eq(world.get_sky_light(INSIDE), 0)


func test_a_roof_of_slabs_is_dark_below_and_one_of_glass_is_not():
	build_room(SLAB)
	check_eq(world.get_sky_light(INSIDE), 0)
	build_room(GLASS)
	check_eq(world.get_sky_light(INSIDE), 15)


func test_the_light_is_there_at_idle():
	ground.set_voxel(Vector3i.ZERO, WHITE_LAMP)
	ground.set_voxel(Vector3i(10, 0, 0), WHITE_LAMP)
	await world.wait_idle()
	check_eq(world.get_block_light(Vector3i.ZERO), Vector3i(15, 15, 15))
	ground.erase_voxel(Vector3i.ZERO)
	await world.wait_idle()
	check_eq(world.get_block_light(Vector3i.ZERO), Vector3i(5, 5, 5))


func test_a_change_to_a_block_relights():
	build_room(GLASS)
	ground.set_voxel(INSIDE, TORCH)
	var torch := world.block_set.get_block(TORCH)
	torch.light_emission = 9
	torch.light_emission_color = Color(1, 0.5, 0)
	world.block_set.get_block(GLASS).light_absorption = 4
	world.flush()
	check_eq(world.get_block_light(INSIDE), Vector3i(9, 5, 0))
	check_eq(world.get_sky_light(Vector3i(3, 4, 3)), 9)


func test_layers_light_together_and_hidden_ones_do_not():
	build_room()
	var lamps := world.add_layer("Lamps")
	lamps.set_voxel(INSIDE, WHITE_LAMP)
	world.flush()
	check_eq(world.get_block_light(INSIDE + Vector3i.UP).x, 14)
	check_eq(world.get_block_light(INSIDE + Vector3i.UP * 4).x, 0)
	ground.visible = false
	lamps.position = Vector3i.UP
	world.flush()
	check_eq(world.get_block_light(INSIDE + Vector3i.UP * 4).x, 12)


func test_undo_brings_the_dark_back():
	build_room()
	world.begin_patch()
	ground.erase_voxel(Vector3i(3, 5, 3))
	var patch := world.end_patch()
	world.flush()
	check_eq(world.get_sky_light(INSIDE), 15)
	world.revert_patch(patch)
	world.flush()
	check_eq(world.get_sky_light(INSIDE), 0)


func test_a_sample_follows_the_node_and_the_sky_energy():
	build_room()
	world.cell_size = Vector3(2, 2, 2)
	world.position = Vector3(100, 0, 0)
	world.flush()
	var meshes := world.get_meshes()
	check_near(world.sample_light(Vector3(107, 5, 7)), Color.BLACK, 0.001)
	check_near(world.sample_light(Vector3(107, 13, 7)), Color.WHITE, 0.001)
	world.sky_energy = 0.214
	check_near(world.sample_light(Vector3(107, 13, 7)), Color(0.5, 0.5, 0.5), 0.005)
	check(world.is_idle(), "nothing is rebuilt")
	world.flush()
	check_eq(world.get_meshes(), meshes)
	ground.set_voxel(INSIDE, TORCH)
	world.flush()
	var warm := world.sample_light(Vector3(105, 5, 7))
	check(warm.r > warm.g and warm.g > warm.b and warm.b > 0.0, str(warm))


func test_a_save_keeps_the_light_of_its_blocks():
	world.block_set.get_block(GLASS).light_absorption = 0
	ground.set_voxel(Vector3i.ZERO, TORCH)
	world.flush()
	check_eq(world.save_to_file(temp_path("lit.vxa")), OK)
	var other := VoxelWorld.new()
	other.lighting = true
	add_child(other)
	check_eq(other.load_from_file(temp_path("lit.vxa")), OK)
	other.flush()
	check_eq(other.get_block_light(Vector3i.UP), world.get_block_light(Vector3i.UP))
	check_eq(other.block_set.get_block(GLASS).light_absorption, 0)
	check_eq(other.block_set.get_block(STONE).light_absorption, -1)


func test_a_scripts_roof_shades_from_500_cells_up():
	ground.source = RoofedSource.new()
	await observe()
	check(not ground.is_loaded(Vector3i(-20, 500, 0)), "the roof is not loaded")
	check_eq([-20, -3, 3].map(func(x): return world.get_sky_light(Vector3i(x, 1, 0))), [0, 12, 15])
	ground.fill_box(Vector3i(-20, 496, 0), Vector3i(-20, 511, 0), 0)
	world.flush()
	check_eq(world.get_sky_light(Vector3i(-20, 1, 0)), 15)
	check_eq(world.get_sky_light(Vector3i(-5000, 1, 0)), 0, "outside the view")


func test_a_roof_in_the_database_shades():
	var terrain: VoxelTerrainSource = load(STARTER + "starter_terrain.tres")
	var cell := Vector3i(0, terrain.get_height(0, 0) + 14, 0)
	ground.source = terrain
	world.database_path = temp_path("roofed.db")
	ground.fill_box(Vector3i(-20, 500, -20), Vector3i(20, 500, 20), STONE)
	for slot in [["open.db", 15], ["roofed.db", 0]]:
		world.database_path = temp_path(slot[0])
		await observe(48)
		check_eq(world.get_sky_light(cell), slot[1])


func test_debris_is_shaded_by_the_world_that_it_was_cut_from():
	ground.set_voxel(Vector3i(0, 5, 0), STONE)
	var piece: VoxelDebris = world.detach_islands(Vector3i(-2, 2, -2), Vector3i(2, 8, 2))[0]
	check_eq([piece.world.light_world, piece.world.lighting], [world, false])
	world.sky_energy = 0.0
	check_near(piece.world.sample_light(Vector3(0, 9, 0)), Color.BLACK, 0.001)
	world.free()
	check_eq(piece.world.light_world, null)
	await piece.world.wait_idle()


func test_a_scene_keeps_the_light_world():
	var prop := VoxelWorld.new()
	prop.name = "Prop"
	world.add_child(prop)
	prop.owner = world
	prop.light_world = world
	var scene := PackedScene.new()
	scene.pack(world)
	for copy in [scene.instantiate(), world.duplicate()]:
		check_eq(copy.get_node("Prop").light_world, copy)
		copy.free()


func test_bad_values_change_nothing():
	var block := VoxelBlock.new()
	for bad in [
		[block, "light_emission", 16],
		[block, "light_absorption", -2],
		[block, "light_emission_color", Color(2, 0, 0)],
		[world, "sky_energy", -1.0],
		[world, "sky_energy", NAN],
		[world, "light_world", world],
	]:
		var old = bad[0].get(bad[1])
		expect_error(bad[1])
		bad[0].set(bad[1], bad[2])
		check_eq(bad[0].get(bad[1]), old)
	expect_error("get_sky_light")
	world.get_sky_light(Vector3i(1 << 30, 0, 0))
	expect_error("sample_light")
	world.sample_light(Vector3(NAN, 0, 0))
	check_near(world.sample_light(Vector3(1e30, 0, 0)), Color.WHITE, 0.001)
