extends "res://support/block_suite.gd"
## Each mistake logs one error that says how to mend it, and the voxels still draw.


func test_a_bad_value_changes_nothing():
	var block := blocks.get_block(define({shape = "slab_top"}))
	var cases := [
		["shape", &"stairs", "use one of cube, slab_bottom"],
		["id", -1, "8388607"],
		["id", 8388608, "8388607"],
		["tile", 4096, "4095"],
		["face_tiles", PackedInt32Array([0, -2]), "4095"],
		["face_tiles", PackedInt32Array(range(7)), "the size of face_tiles"],
		["face_textures", [null, null, null, null, null, null, null], "the size of face_textures"],
		["tile_frame_rate", -1.0, "VoxelBlock.tile_frame_rate"],
		["custom_mesh_offset", Vector3.INF, "VoxelBlock.custom_mesh_offset"],
		["custom_mesh_scale", Vector3(NAN, 1, 1), "VoxelBlock.custom_mesh_scale"],
		["custom_mesh_transform", Transform3D(Basis(), Vector3.INF), "custom_mesh_transform"],
		["custom_mesh_collision", PackedVector3Array([Vector3.INF]), "custom_mesh_collision"],
		["alpha_mode", 3, "VoxelBlock.alpha_mode"],
		["roughness", NAN, "VoxelBlock.roughness"],
		["metallic", 1.5, "VoxelBlock.metallic"],
		["emission_energy", -1.0, "VoxelBlock.emission_energy"],
		["color", Color(INF, 0, 0), "VoxelBlock.color"],
	]
	for case in cases:
		var before = block.get(case[0])
		expect_error(case[2])
		block.set(case[0], case[1])
		check_eq(block.get(case[0]), before, case[0])
	for member: String in ["atlas_margin", "atlas_separation"]:
		expect_error(member)
		blocks.set(member, Vector2i(1, -1))
		check_eq(blocks.get(member), Vector2i.ZERO)
	expect_error("tile_size")
	blocks.tile_size = Vector2i(0, 16)
	check_eq(blocks.tile_size, Vector2i(16, 16))
	check_still_drawn(4)


func test_an_unknown_shape_in_a_file_is_a_cube():
	define({shape = "ramp"})
	var path := temp_path("blocks.tres")
	ResourceSaver.save(blocks, path)
	var text := FileAccess.get_file_as_string(path).replace('"ramp"', '"dome"')
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	expect_error("'dome' is no shape")
	world.block_set = load(path)
	check_still_drawn(6)


func test_a_slot_outside_the_atlas():
	blocks.atlas = blank_texture(32, 16)
	define({resource_name = "Moss", face_tiles = PackedInt32Array([0, 0, 2, 0, 0, 0])})
	expect_error("'Moss' uses tile 2, but the number of slots in the atlas is 2")
	check_still_drawn(6)


func test_spare_pixels_at_the_edge_of_the_atlas_are_no_mistake():
	blocks.atlas = blank_texture(40, 16)
	define({tile = 1})
	check_still_drawn(6)


func test_a_tile_size_larger_than_the_atlas():
	blocks.atlas = blank_texture(8, 8)
	define({tile = 0})
	expect_error("No tile of 16x16 fits in the 8x8 atlas")
	check_still_drawn(6)
	check_eq(world.bake_mesh().get_surface_count(), 1)


func test_an_atlas_with_too_many_slots():
	blocks.atlas = blank_texture(65, 64)
	blocks.tile_size = Vector2i.ONE
	define({tile = 4095})
	expect_error("more than 4096 slots")
	check_still_drawn(6)


func test_a_normal_atlas_of_another_size():
	blocks.atlas = blank_texture(32, 16)
	blocks.normal_atlas = blank_texture(16, 16)
	define({tile = 1})
	expect_error("Give both the same size")
	check_still_drawn(6)


func test_a_placeholder_atlas_is_no_mistake():
	blocks.atlas = blank_texture(32, 16).create_placeholder()
	define({tile = 1})
	check_still_drawn(6)


func test_a_duplicate_id():
	define({shape = "slab_bottom"})
	expect_error("give it a free one")
	check_eq(define({id = 1}), 0)
	check_eq(blocks.blocks.size(), 1)
	expect_error("block is null")
	blocks.add_block(null)
	blocks.get_block(define({})).id = 1
	expect_error("Give it an id of its own")
	check_still_drawn(4)
	check_eq(blocks.get_block(1), blocks.blocks[0])


func test_a_placeholder_mesh():
	define({custom_mesh = BoxMesh.new().create_placeholder()})
	expect_error("no triangles")
	check_still_drawn(6)


func test_an_empty_mesh():
	define({shape = "slab_top", custom_mesh = ArrayMesh.new()})
	expect_error("Add a surface to the mesh")
	check_still_drawn(4)


## Also after another change, which must not repeat the error.
func check_still_drawn(area: float):
	ground.set_voxel(Vector3i.ZERO, 1)
	check_eq(drawn_area(), area)
	world.block_set.get_block(1).color = Color.RED
	check_eq(drawn_area(), area)
	check_eq(ground.get_voxel(Vector3i.ZERO), 1)
