extends "res://support/block_suite.gd"
## VoxelBlock and VoxelBlockSet as resources.

const HardBlock := preload("res://fixtures/looks/hard_block.gd")
const DEFAULTS := {
	id = 0,
	color = Color.WHITE,
	tile = -1,
	shape = &"cube",
	custom_mesh = null,
	alpha_mode = VoxelBlock.ALPHA_OPAQUE,
	double_sided = false,
	roughness = 1.0,
	metallic = 0.0,
	emission_energy = 0.0,
	collidable = true,
	material = null,
}

var changed := {
	id = 8388607,
	color = Color(0.25, 0.5, 0.75, 0.5),
	tile = 3,
	face_tiles = PackedInt32Array([0, 1, -1, 3, 2, 1]),
	shape = &"ramp",
	alpha_mode = VoxelBlock.ALPHA_BLEND,
	double_sided = true,
	roughness = 0.25,
	metallic = 0.5,
	emission_energy = 2.0,
	collidable = false,
}


func test_a_new_block_is_a_plain_white_cube():
	var block := VoxelBlock.new()
	check_fields(block, DEFAULTS)
	check(block.face_tiles.is_empty())


func test_every_member_announces_a_change_through_its_set():
	var block := blocks.get_block(define({}))
	world.flush()
	var heard := []
	blocks.changed.connect(func(): heard.append(true))
	var values := changed.merged({material = ShaderMaterial.new(), custom_mesh = BoxMesh.new()})
	for property: String in values:
		heard.clear()
		block.set(property, values[property])
		check_eq(heard.size(), 1, property)
	check_fields(block, values)


func test_blocks_are_found_by_id_and_by_name():
	check_eq([define({id = 2, resource_name = "Stone"}), define({}), define({})], [2, 1, 3])
	var stone := blocks.find_block("Stone")
	check_eq(blocks.get_block(2), stone)
	check(not (blocks.find_block("Mud") or blocks.get_block(9) or blocks.get_block(0)))
	stone.id = 9
	check(blocks.get_block(2) == null and blocks.get_block(9) == stone)
	blocks.blocks = [null, stone]
	check(blocks.get_block(1) == null and blocks.get_block(9) == stone)


func test_a_world_follows_blocks_that_come_and_go():
	ground.set_voxel(Vector3i.ZERO, 1)
	check_eq(drawn_area(), 6)
	define({shape = "slab_bottom"})
	check_eq(drawn_area(), 4)
	var slab: VoxelBlock = blocks.blocks.pop_back()
	blocks.emit_changed()
	check_eq(drawn_area(), 6)
	blocks.blocks = [slab]
	check_eq(drawn_area(), 4)
	world.block_set = null
	check_eq(drawn_area(), 6)


func test_a_set_is_saved_and_loaded_with_a_scripts_fields():
	var loaded: VoxelBlockSet = ResourceLoader.load(save_full_set("blocks.tres"))
	check_full_set(loaded)
	check_full_set(ResourceLoader.load(save_full_set("blocks.res")))


func test_a_set_loads_on_a_thread():
	var path := save_full_set("threaded.tres")
	# Not by load_threaded_request: Godot can leak its token of a load that is taken just as it ends.
	var thread := Thread.new()
	thread.start(func(): return load(path))
	check_full_set(thread.wait_to_finish())


func test_a_duplicate_is_independent():
	var slab := blocks.get_block(define({shape = "slab_bottom"}))
	ground.set_voxel(Vector3i.ZERO, slab.id)
	world.flush()
	var copy: VoxelBlockSet = blocks.duplicate()
	var twin: VoxelBlock = slab.duplicate()
	twin.id = 0
	twin.shape = "cube"
	check_eq(copy.add_block(twin), 2)
	check_eq([blocks.blocks.size(), copy.blocks.size(), slab.id], [1, 2, 1])
	check_eq(drawn_area(), 4)
	world.block_set = copy
	slab.shape = "slab_corner"
	check_eq(drawn_area(), 1.5, "a shallow copy shares its blocks")


func test_a_set_that_was_used_is_freed_while_its_blocks_live_on():
	var block := blocks.get_block(define({custom_mesh = BoxMesh.new()}))
	blocks.atlas = blank_texture(16, 16)
	ground.set_voxel(Vector3i.ZERO, block.id)
	world.flush()
	var reference: WeakRef = weakref(blocks)
	world.block_set = null
	blocks = null
	check_eq(reference.get_ref(), null)
	block.custom_mesh.size = Vector3.ONE / 2
	check_eq(drawn_area(), 6)


func save_full_set(file_name: String) -> String:
	var block := HardBlock.new()
	for property: String in changed:
		block.set(property, changed[property])
	block.resource_name = "Ore"
	block.hardness = 7
	block.custom_mesh = PrismMesh.new()
	block.material = StandardMaterial3D.new()
	var full := VoxelBlockSet.new()
	full.add_block(block)
	full.atlas = blank_texture(16, 8)
	full.normal_atlas = blank_texture(16, 8)
	full.tile_size = Vector2i(8, 4)
	check_eq(ResourceSaver.save(full, temp_path(file_name)), OK)
	return temp_path(file_name)


func check_full_set(loaded: VoxelBlockSet):
	var block := loaded.find_block("Ore")
	check_fields(block, changed.merged({hardness = 7}))
	check(block.custom_mesh is PrismMesh and block.material is StandardMaterial3D)
	check_eq([loaded.atlas.get_width(), loaded.normal_atlas.get_height()], [16, 8])
	check_eq(loaded.tile_size, Vector2i(8, 4))
	world.block_set = loaded
	ground.set_voxel(Vector3i.ZERO, block.id)
	check_eq(drawn_area(), area_of(block.custom_mesh.get_faces()))


func check_fields(block: VoxelBlock, expected: Dictionary):
	for property: String in expected:
		check_eq(block.get(property), expected[property], property)
