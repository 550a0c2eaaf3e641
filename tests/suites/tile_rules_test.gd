extends "res://support/block_suite.gd"
## Auto-tiling and variants, as a script sets them up and a baked mesh shows them.

const TOP := 4


func _ready():
	super()
	# Eight columns and five rows.
	blocks.atlas = blank_texture(128, 80)


func define_tiled(properties: Dictionary) -> VoxelBlock:
	var rule := VoxelTileRule.new()
	for property: String in properties:
		rule.set(property, properties[property])
	return blocks.get_block(define({tile = 39, tile_rules = [rule]}))


## The slot on top of each cell of a row along X.
func top_slots(count: int, from := Vector3.ZERO) -> Array:
	var mesh := world.bake_mesh()
	var slots := []
	slots.resize(count)
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var corners := Array(arrays[Mesh.ARRAY_INDEX]).map(func(i): return arrays[0][i])
		for first in range(0, corners.size(), 3):
			for x in count:
				var above := from + Vector3(x + 0.4, 1.5, 0.3)
				var segment := [above, above + Vector3.DOWN] + corners.slice(first, first + 3)
				if Geometry3D.segment_intersects_triangle.callv(segment) != null:
					slots[x] = mesh.surface_get_material(surface).resource_name.to_int()
	return slots


func test_a_sheet_is_a_rectangle_of_the_atlas():
	var road := define_tiled({match_mode = VoxelTileRule.MATCH_SIDES, tiles = [10], faces = TOP})
	ground.fill_box(Vector3i(14, 0, 0), Vector3i(17, 0, 0), road.id)
	ground.set_voxel(Vector3i(19, 0, 0), road.id)
	# The template's last row: alone, then the left end, the middle and the right end of a row.
	check_eq(top_slots(6, Vector3(14, 0, 0)), [35, 36, 36, 37, null, 34])
	ground.set_voxel(Vector3i(19, 0, 0), road.id, VoxelTransform.FLIP_Y)
	check_eq(top_slots(1, Vector3(19, 0, 0)), [39], "the other faces keep their tile")


func test_worlds_follow_a_change_to_a_rule():
	var road := define_tiled({match_mode = VoxelTileRule.MATCH_SIDES, tiles = [0]})
	var rule := road.tile_rules[0]
	ground.set_voxel(Vector3i.ZERO, road.id)
	ground.set_voxel(Vector3i(1, 1, 0), 7)
	check_eq(top_slots(1), [24])
	rule.joined_blocks = [7]
	check_eq(top_slots(1), [24])
	rule.join_steps = true
	check_eq(top_slots(1), [25])
	road.tile_rules = []
	check_eq(top_slots(1), [39])


func test_variants_keep_their_places_in_a_saved_scene_of_any_chunk_size():
	var block := define_tiled({tiles = [3, 9, 20], weights = [1, 0]})
	ground.fill_box(Vector3i.ZERO, Vector3i(19, 0, 0), block.id)
	var before := top_slots(20)
	check(before.count(3) > 3 and before.count(20) > 3 and 9 not in before, str(before))
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	ResourceSaver.save(scene, temp_path("level.tscn"))
	world = load(temp_path("level.tscn")).instantiate()
	world.chunk_size = 8
	add_child(world)
	check_eq(top_slots(20), before)


func test_debris_keeps_its_variants():
	var block := define_tiled({tiles = [3, 9, 20]})
	ground.position = Vector3i(2, 3, 4)
	ground.fill_box(Vector3i(21, 5, 3), Vector3i(32, 5, 3), block.id)
	var before := top_slots(12, Vector3(21, 5, 3))
	world = world.detach_islands(Vector3i.ZERO, Vector3i.ONE * 40)[0].world
	check_eq(top_slots(12, world.get_aabb().position), before)


func test_a_gltf_export_has_the_tiles_that_show():
	var road := define_tiled({match_mode = VoxelTileRule.MATCH_SIDES, tiles = [0], faces = TOP})
	ground.fill_box(Vector3i.ZERO, Vector3i(3, 0, 0), road.id)
	world.export_gltf(temp_path("road.gltf"))
	var file: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(temp_path("road.gltf")))
	var names: Array = file.images.map(func(image): return image.name)
	check_eq(names, ["tile_25", "tile_26", "tile_27", "tile_39"])


func test_a_sheet_that_does_not_fit_is_reported_and_left_out():
	expect_error("sheet of 4 by 4 tiles at slot 5 does not fit")
	var road := define_tiled({match_mode = VoxelTileRule.MATCH_SIDES, tiles = [5]})
	ground.set_voxel(Vector3i.ZERO, road.id)
	check_eq(top_slots(1), [39])


func test_a_texture_that_is_no_sheet_is_reported_and_left_out():
	expect_error("50x64 texture is no sheet of 4 by 4 tiles")
	var road := define_tiled({match_mode = 1, textures = [null, blank_texture(50, 64)]})
	ground.set_voxel(Vector3i.ZERO, road.id)
	check_eq(top_slots(1), [39])


func test_bad_values_are_refused():
	var rule := VoxelTileRule.new()
	var bad := {
		faces = 64,
		match_mode = 3,
		tiles = PackedInt32Array([4096]),
		weights = PackedFloat32Array([NAN]),
		joined_blocks = PackedInt32Array([-1]),
		peering_bits = PackedInt32Array([256]),
		columns = 0,
	}
	for property: String in bad:
		var before = rule.get(property)
		expect_error("VoxelTileRule." + property)
		rule.set(property, bad[property])
		check_eq(rule.get(property), before)
