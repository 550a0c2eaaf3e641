extends "res://support/endless_suite.gd"
## Scripts that add to a source's chunks.

const ALSO_WITHOUT_THREADS := true
const CHEST := Vector3i(15, 40, -1)


class Land:
	extends VoxelTerrainSource

	var add: Callable

	func _decorate(chunk: VoxelSourceChunk) -> void:
		add.call(chunk)


class Alone:
	extends VoxelSource

	@export var pattern: VoxelPattern
	var add: Callable

	func _decorate(chunk: VoxelSourceChunk) -> void:
		add.call(chunk)


class AfterGenerate:
	extends Alone

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return [int(origin.y < 0)]


class Waiting:
	extends VoxelSource

	var waiting := Resource.new()

	func _decorate(_chunk: VoxelSourceChunk) -> void:
		await waiting.changed


func use(decorated: VoxelSource, add: Callable) -> void:
	decorated.add = add
	ground.source = decorated


## On a chunk or on a layer.
static func draw(target, pattern: VoxelPattern) -> void:
	target.fill_box(Vector3i(-20, -3, -20), Vector3i(20, 0, 20), 2)
	target.fill_sphere(Vector3i(1, 2, 3), 5.5, 4)
	target.fill_line(Vector3i(-19, 9, 3), Vector3i(18, -5, -7), 5)
	target.replace_block(ORIGIN, Vector3i(30, 30, 30), 4, 6)
	target.smooth_box(-Vector3i.ONE * 3, Vector3i.ONE, VoxelWord.POINT_SMOOTH_XYZ)
	target.set_box(Vector3i(-1, 12, 0), Vector3i(1, 12, 0), [7, VoxelLayer.KEEP, 8])
	target.paste(pattern, Vector3i(-2, 14, -2), VoxelTransform.TIP_X | VoxelTransform.TURN_90)
	target.erase_voxel(Vector3i(9, 0, 9))
	target.set_packed(Vector3i(9, 1, 9), PackedVoxel.pack(24, 2))
	target.set_voxel(CHEST, 22, VoxelTransform.TURN_90)
	target.merge_voxel(CHEST, 23, VoxelTransform.FLIP_Y)
	target.set_tile(CHEST, target.get_voxel(CHEST))
	target.set_user_data(CHEST, target.get_tile(CHEST) + 1)
	target.set_point_type(CHEST, 1)
	target.set_cell_metadata(CHEST, {gold = target.get_user_data(CHEST)})


func test_a_chunk_takes_edits_as_a_layer_does():
	var plain := world.add_layer("Plain")
	plain.fill_box(ORIGIN, Vector3i(4, 2, 3), 24)
	plain.set_cell_metadata(ORIGIN, "corner")
	var pattern := plain.copy(ORIGIN, Vector3i(4, 3, 3))
	plain.clear()
	draw(plain, pattern)
	use(Alone.new(), draw.bind(pattern))
	var corners := [Vector3i(-32, -16, -32), Vector3i(31, 47, 31)]
	check_eq(ground.copy(corners[0], corners[1]).data, plain.copy(corners[0], corners[1]).data)
	check_eq(ground.get_cell_metadata(CHEST), {gold = 23})


func test_it_follows_generate_and_the_terrain():
	var pave := func(chunk: VoxelSourceChunk):
		chunk.replace_block(chunk.origin, chunk.origin + Vector3i.ONE * (chunk.size - 1), 1, 11)
	use(AfterGenerate.new(), pave)
	check_eq([ground.get_voxel(DOWN), ground.get_voxel(ORIGIN)], [11, 0])
	var land := Land.new()
	land.caves_enabled = false
	use(land, pave)
	check_eq([ground.get_voxel(DOWN), ground.get_voxel(ORIGIN), ground.get_voxel(UP)], [2, 11, 0])


func test_a_pattern_that_names_its_blocks_must_be_exported():
	var plain := world.add_layer("Plain")
	plain.set_voxel(ORIGIN, 7)
	var pattern := plain.copy(ORIGIN, ORIGIN)
	plain.free()
	var block := VoxelBlock.new()
	block.id = 7
	block.resource_name = "marble"
	pattern.blocks = [block]
	var alone := Alone.new()
	alone.pattern = pattern
	use(alone, func(chunk): chunk.paste(pattern, ORIGIN))
	await frames(2)
	check_eq(ground.get_voxel(ORIGIN), world.block_set.find_block("marble").id)
	use(Alone.new(), func(chunk): chunk.paste(pattern, ORIGIN))
	expect_error("must be in an @export variable")
	expect_warning("gives no cells elsewhere")
	check_eq(ground.get_voxel(ORIGIN), 0)


func test_it_is_no_edit_and_survives_one():
	use(Land.new(), _place_chest)
	ground.erase_voxel(CHEST + UP)
	check_eq(world.save_to_file(temp_path("slot.vxa")), OK)
	ground.erase_voxel(CHEST)
	check_eq(world.load_from_file(temp_path("slot.vxa")), OK)
	check_eq([ground.get_voxel(CHEST), ground.get_voxel(CHEST + UP)], [21, 0])
	ground.clear()
	check_eq(ground.get_voxel(CHEST + UP), 21)


func test_it_shows_from_afar():
	var land := Land.new()
	land.mountain_height = 0
	var foot := Vector3i(200, land.get_height(200, 0), 0)
	use(land, func(chunk): chunk.fill_box(foot, Vector3i(200, 150, 0), 5))
	observe(ORIGIN, 32, 0).far_distance = 256
	await world.wait_view()
	var meshes := world.get_far_meshes()
	var top := -INF
	for index in range(0, meshes.size(), 2):
		top = maxf(top, (meshes[index] * meshes[index + 1].get_aabb()).end.y)
	check_near(top, 151, 1.0)


func test_a_script_can_be_attached_to_a_terrain_in_use():
	ground.source = VoxelTerrainSource.new()
	check_eq(ground.get_voxel(CHEST), 0)
	ground.source.set_script(Land)
	ground.source.add = _place_chest
	check_eq(ground.get_voxel(CHEST), 21)


func test_a_script_that_awaits_is_stopped():
	ground.source = Waiting.new()
	expect_error("must not await")
	check_eq(ground.get_voxel(ORIGIN), 0)
	ground.source.waiting.emit_changed()


func test_an_error_leaves_that_chunk_as_it_was():
	var add := func(chunk: VoxelSourceChunk):
		chunk.set_voxel(chunk.origin, 11)
		if chunk.origin == Vector3i(0, -16, 0):
			chunk.set_voxel(chunk.origin, -7)
	use(AfterGenerate.new(), add)
	expect_error("VoxelSourceChunk.set_voxel: block_id is -7")
	check_eq(ground.get_voxel(Vector3i(0, -16, 0)), 1)
	check_eq(ground.get_voxel(Vector3i(16, -16, 0)), 11)


func test_a_script_that_always_fails_logs_once_and_leaves_the_land():
	use(Land.new(), func(_chunk): ground.get_voxel(ORIGIN))
	expect_error("may not use a world or a layer")
	expect_warning("gives no cells elsewhere either")
	check(ground.find_cells(Vector3i(-40, -99, -40), Vector3i(40, -99, 40), 3).size() == 81 * 81)


func test_a_chunk_that_is_kept_is_refused():
	var kept := []
	use(Alone.new(), func(chunk): kept.append(chunk))
	check_eq(ground.get_voxel(ORIGIN), 0)
	expect_error("only during the call of _decorate")
	kept[0].set_voxel(ORIGIN, 3)
	check_eq([kept[0].origin, ground.get_voxel(ORIGIN)], [ORIGIN, 0])


static func _place_chest(chunk: VoxelSourceChunk) -> void:
	chunk.fill_box(CHEST, CHEST + UP, 21)
