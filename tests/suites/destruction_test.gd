extends "res://support/debris_suite.gd"
## Explosions, what falls after an edit, mass, collision and welding.

const FIXED_FPS := 60
const FOOT := Vector3i(0, 0, 0)


## A stem at [constant FOOT], and 27 voxels on top of it.
func add_tower(block := 2):
	add_floor()
	ground.set_voxel(FOOT, 1)
	ground.fill_box(Vector3i(-1, 1, -1), Vector3i(1, 3, 1), block)


func test_a_blast_goes_by_resistance_and_shielding_in_every_layer():
	var tough := define({id = 5, blast_resistance = 3.0})
	var proof := define({id = 6, blast_resistance = INF})
	var trim := world.add_layer("Trim")
	trim.position = Vector3i(3, -5, 7)
	ground.fill_box(Vector3i(1, 0, 0), Vector3i(9, 0, 0), 1)
	trim.fill_box(Vector3i(0, 1, 0), Vector3i(0, 9, 0), tough)
	ground.fill_box(Vector3i(0, 0, 1), Vector3i(0, 0, 9), 1)
	trim.set_voxel(Vector3i(0, 0, 3), proof)
	world.begin_patch()
	var patch := world.explode(Vector3i.ZERO, 8, 8)
	var outer := world.end_patch()
	check_eq(ground.count_blocks(), {1: 3 + 6}, "8 - d must be above 1, and 6 are shielded")
	check_eq(trim.count_blocks(), {tough: 5, proof: 1})
	for name in ["Ground", "Trim"]:
		check_eq(patch.get_changes(name), outer.get_changes(name))
	world.revert_patch(patch)
	check_eq([ground.voxel_count, trim.voxel_count], [18, 10])


func test_a_blast_loads_an_endless_layer():
	ground.source = Plain.new()
	var patch := world.explode(Vector3i(500, -40, 0), 2, 10)
	check_eq(patch.get_changes("Ground").size(), 27)
	check_eq(
		[ground.get_voxel(Vector3i(501, -41, 1)), ground.get_voxel(Vector3i(502, -40, 0))], [0, 1]
	)


func test_bad_arguments_change_nothing():
	add_tower()
	var block := VoxelBlock.new()
	var calls := {
		"radius is NaN": world.explode.bind(FOOT, NAN, 1),
		"radius is 129": world.explode.bind(FOOT, 129, 1),
		"power is -1": world.explode.bind(FOOT, 4, -1),
		"center reaches": world.explode.bind(Vector3i.MAX, 4, 9),
		"max_cells is 0": world.detach_around.bind(FOOT, FOOT, 0),
		"to reaches": world.detach_around.bind(FOOT, Vector3i.MAX),
		"blast_resistance is -1": block.set.bind("blast_resistance", -1),
		"mass_density is 0": block.set.bind("mass_density", 0),
	}
	for message in calls:
		expect_error(message)
		calls[message].call()
	check(world.explode(FOOT, 0, 9).is_empty())
	check_eq(world.detach_around(Vector3i.ONE * -8_000_000, Vector3i.ONE * 8_000_000), [])
	check_eq([ground.voxel_count, block.blast_resistance, block.mass_density], [1564, 1.0, 1.0])


func test_a_small_floor_stays_and_a_large_house_falls():
	ground.fill_box(Vector3i(-20, -4, -20), Vector3i(19, -1, 19), 1)
	ground.fill_box(FOOT, Vector3i(0, 5, 0), 1)
	ground.fill_box(Vector3i(-50, 6, -40), Vector3i(49, 125, 39), 2)
	ground.fill_box(Vector3i(-49, 7, -39), Vector3i(48, 124, 38), 0)
	var house: int = ground.count_blocks()[2]
	world.explode(Vector3i(0, 3, 0), 2, 10)
	check_eq(world.detach_around(Vector3i(-2, 1, -2), Vector3i(2, 5, 2), house), [])
	var bodies := world.detach_around(Vector3i(-2, 1, -2), Vector3i(2, 5, 2))
	check_eq(bodies.map(func(body): return layer_of(body).count_blocks()), [{1: 1, 2: house}])
	check_eq(ground.count_blocks(), {1: 40 * 40 * 4 + 2})


func test_an_anchor_block_holds_through_another_layer():
	add_tower()
	var hook := world.add_layer("Hook")
	hook.position = Vector3i(5, 6, 7)
	hook.set_voxel(Vector3i(0, 4, 0), define({id = 5, debris_anchor = true}))
	ground.erase_voxel(FOOT)
	check_eq(world.detach_around(FOOT, FOOT) + world.detach_islands(FROM, TO), [])
	hook.set_voxel(Vector3i(0, 4, 0), 1)
	check_eq(world.detach_around(FOOT, FOOT).map(func(body): return body.mass), [28.0])


func test_a_tower_on_water_falls_and_takes_only_its_own_water():
	var water := define({id = 5, collidable = false})
	for detach in [world.detach_around.bind(FOOT, FOOT), world.detach_islands.bind(FROM, TO)]:
		add_tower()
		ground.fill_box(Vector3i(-4, 0, -4), Vector3i(4, 0, 4), water)
		ground.set_voxel(Vector3i(0, 3, 0), water)
		var bodies: Array = detach.call()
		check_eq(bodies.map(func(body): return layer_of(body).count_blocks()), [{2: 26, water: 1}])
		check_eq(ground.count_blocks()[water], 81)


func test_pieces_past_max_bodies_stay():
	for index in 100:
		ground.set_voxel(Vector3i(index % 10, 1, index / 10) * 2, 1)
	check_eq([world.detach_islands(FROM, TO).size(), ground.voxel_count], [64, 36])


func test_auto_detach_follows_removals_only_and_is_undone_with_them():
	world.auto_detach = true
	ground.fill_sphere(Vector3i(20, 20, 0), 2, 3)
	add_tower()
	ground.erase_voxel(FOOT)
	await world.wait_idle()
	check_eq(world.get_debris().map(func(body): return body.mass), [27.0])
	var piece := world.get_debris()[0]
	piece.world.get_layer("Ground").fill_box(Vector3i(0, 1, -1), Vector3i(0, 3, 1), 0)
	await piece.world.wait_idle()
	check_eq(world.get_debris().map(func(body): return body.mass), [9.0, 9.0], "so do its pieces")

	var dig := func():
		world.begin_patch()
		ground.erase_voxel(FOOT)
		return world.end_patch()
	for edit in [dig, world.explode.bind(FOOT, 1, 9)]:
		add_tower()
		var before := ground.count_blocks()
		var patch: VoxelPatch = edit.call()
		check_eq(world.get_debris().size(), 3)
		world.revert_patch(patch)
		await world.wait_idle()
		check_eq([world.get_debris().size(), ground.count_blocks()], [2, before])


func test_undo_frees_a_piece_with_its_parts_and_redo_brings_it_back():
	world.begin_patch()
	ground.fill_box(Vector3i(0, 5, 0), Vector3i(8, 5, 0), 2)
	add_floor()
	world.end_patch()
	world.begin_patch()
	var body := world.detach_around(Vector3i(0, 4, 0), Vector3i(0, 4, 0))[0] as VoxelDebris
	var patch := VoxelPatch.from_bytes(world.end_patch().to_bytes())
	var gap := Vector3i(5, 5, 0)
	body.world.begin_patch()
	body.world.explode(gap, 1, 9)
	var parts := body.world.detach_around(gap, gap)
	var inner := body.world.end_patch()
	check_eq([body.mass, parts[0].mass, world.get_debris().size()], [5.0, 3.0, 2])
	body.world.revert_patch(inner)
	check_eq([layer_of(body).voxel_count, world.get_debris()], [9, [body]])
	body.world.apply_patch(inner)
	await physics_frames(20)

	world.revert_patch(patch)
	body.queue_free()
	await frames(2)
	check_eq([ground.count_blocks()[2], find_children("", "VoxelDebris", false, false)], [9, []])
	world.apply_patch(patch)
	check_eq(world.get_debris().map(func(each): return each.position), [Vector3(4.5, 5.5, 0.5)])
	check(not ground.count_blocks().has(2))


func test_mass_goes_by_each_block():
	var lead := define({id = 5, mass_density = 7.0})
	world.cell_size = Vector3.ONE * 0.5
	ground.set_voxel(Vector3i(1, 5, 0), lead)
	ground.set_voxel(
		Vector3i(1, 6, 0), define({id = 6, mass_density = 4.0, shape = &"slab_bottom"})
	)
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(0, 5, 0))
	check_near(body.mass, 10.0 / 8, 1e-5)
	check_near(body.position.x, (0.5 + 9 * 1.5) / 10 / 2, 1e-5)
	body.mass *= 3
	layer_of(body).erase_voxel(Vector3i(1, 5, 0))
	body.world.flush()
	check_near(body.mass, 3 * 3.0 / 8, 1e-5)


func test_small_and_thin_pieces_do_not_pass_through_the_ground():
	world.cell_size = Vector3.ONE * 0.1
	ground.fill_box(Vector3i(-60, -10, -60), Vector3i(60, -1, 60), 1)
	for index in 30:
		var corner := Vector3i(index % 6 * 12 - 36, 60 + index, index / 6 * 12 - 30)
		var size := Vector3i.ONE if index < 20 else Vector3i(index % 3 * 3, 0, index % 2 * 5)
		ground.fill_box(corner, corner + size, 2)
	var bodies := world.detach_islands(Vector3i(-60, 0, -60), Vector3i(60, 99, 60))
	world.flush()
	for body in bodies.slice(25):
		body.linear_velocity = Vector3.DOWN * 30
	await physics_frames(180)
	check_eq([bodies.size(), bodies.filter(func(body): return body.position.y < 0).size()], [30, 0])


func test_every_hit_on_a_ruin_lands_on_a_voxel_also_after_digging():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var any_cell := func():
		return Vector3i(random.randi() % 60, random.randi() % 60, random.randi() % 60)
	ground.fill_box(Vector3i.ZERO, Vector3i.ONE * 59, 1)
	for hole in 90:
		ground.fill_sphere(any_cell.call(), 8.5, 0)
	var body: VoxelDebris = (
		world.detach_islands(Vector3i.ONE * -9, Vector3i.ONE * 69, AABB(), 999)[0]
	)
	check(layer_of(body).voxel_count > 80_000)
	body.freeze = true
	for turn in 3:
		await settle()
		var wrong := 0
		for ray in 300:
			var to := Vector3(any_cell.call()) + Vector3(0.31, 0.43, 0.57)
			var from := (
				to + Vector3(random.randfn(), random.randfn(), random.randfn()).normalized() * 120
			)
			var hit := physics_ray(from, to)
			var exact := body.world.raycast(from, to)
			if (
				hit.is_empty() != exact.is_empty()
				or hit and hit.position.distance_to(exact.position) > 0.02
			):
				wrong += 1
		check_eq(wrong, 0)
		body.world.explode(Vector3i.ONE * 59 * turn, 40.0 / (turn + 1), 99)
		body.world.flush()


func test_a_contact_may_break_a_rough_piece_and_weld_a_part():
	add_floor()
	ground.fill_sphere(Vector3i(0, 12, 0), 9, 2)
	var body: VoxelDebris = world.detach_islands(FROM, TO)[0]
	var voxels := ground.voxel_count + layer_of(body).voxel_count
	body.contact_monitor = true
	body.max_contacts_reported = 1
	var gap := [Vector3i(-9, 15, -9), Vector3i(9, 15, 9)]
	var shatter := func(_other):
		layer_of(body).fill_box(gap[0], gap[1], 0)
		check(body.world.detach_around(gap[0], gap[1])[0].weld())
	body.body_entered.connect(shatter, CONNECT_ONE_SHOT)
	await physics_frames(120)
	check_eq(ground.voxel_count + layer_of(body).voxel_count, voxels - 225)
	check(body.position.y > 3 and body.position.y < 10, "the rest lies on the floor")


func test_a_fallen_piece_is_welded_where_it_lies_and_that_is_undone():
	world.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(1, 2, 3))
	world.cell_size = Vector3.ONE * 0.5
	add_floor()
	var trim := world.add_layer("Trim")
	trim.position = Vector3i(3, -5, 1)
	trim.set_voxel(Vector3i(3, 5, 0), 3)
	trim.set_cell_metadata(Vector3i(3, 5, 0), "chest")
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0), 2)
	await physics_frames(120)
	world.begin_patch()
	check(body.weld())
	var patch := world.end_patch()
	check(not body.weld() and body.is_queued_for_deletion(), "only once")
	check_eq(ground.get_box(FOOT, Vector3i(3, 0, 0)), PackedInt32Array([2, 2, 2, 0]))
	check_eq([trim.get_cell_metadata(Vector3i(3, 0, 0)), world.get_debris()], ["chest", []])
	world.revert_patch(patch)
	check_eq([trim.voxel_count, world.get_debris().map(func(each): return each.mass)], [0, [0.5]])


func test_a_weld_needs_room_and_a_world():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0), 2)
	ground.fill_box(Vector3i(-3, 2, -3), Vector3i(5, 8, 3), 1)
	check(not body.weld() and not body.is_queued_for_deletion())
	world.free()
	expect_error("no piece of a living world")
	check(not body.weld())
	await frames(2)
	check_eq(layer_of(body).voxel_count, 3, "without a database it outlives its world")


func test_a_buried_piece_is_lifted_no_farther_than_it_needs_or_may():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0), 2)
	ground.fill_box(Vector3i(-3, 2, -3), Vector3i(5, 8, 3), 1)
	var start := body.position
	expect_error("max_lift")
	check(not body.weld(-1))
	check(not body.weld(3) and body.position == start)
	check(body.weld(1024))
	var found := ground.find_cells(Vector3i(-9, -9, -9), Vector3i(9, 99, 9), 2)
	check_eq(found, [Vector3i(0, 9, 0), Vector3i(1, 9, 0), Vector3i(2, 9, 0)])


func _cut_loose_voxel() -> VoxelDebris:
	ground.set_voxel(Vector3i(0, -9, 0), 1)
	ground.set_voxel(Vector3i.ZERO, 2)
	return world.detach_around(Vector3i.ZERO, Vector3i.ZERO)[0]


func test_undo_after_a_weld_and_a_rename_doubles_nothing():
	ground.fill_box(Vector3i(0, -9, 0), Vector3i(0, -9, 0), 1)
	ground.set_voxel(Vector3i.ZERO, 2)
	world.begin_patch()
	var piece := _cut_loose_voxel()
	var patch := world.end_patch()
	piece.position.x += 5
	check(piece.weld())
	ground.name = "Renamed"
	world.revert_patch(patch)
	check_eq(ground.voxel_count, 2)


func test_a_weld_leaves_a_hidden_layer_alone():
	var piece := _cut_loose_voxel()
	ground.set_voxel(Vector3i.ZERO, 3)
	ground.visible = false
	check_eq([piece.weld(), ground.get_voxel(Vector3i.ZERO)], [false, 3])


func test_a_load_forgets_the_edits_before_it():
	ground.set_voxel(Vector3i(0, -9, 0), 1)
	ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT, 2)
	world.save_to_file(temp_path("floating.vxa"))
	world.auto_detach = true
	ground.erase_voxel(Vector3i.ZERO)
	world.load_from_file(temp_path("floating.vxa"))
	world.flush()
	check_eq([ground.voxel_count, world.get_debris().size()], [3, 0])
