extends "res://support/net_suite.gd"
## The starter door, whose whole state is in its cells.

const Doors := preload("res://addons/voxel_arena/player/doors.gd")
const SchemFile := preload("res://support/schem_file.gd")
const STARTER := preload("res://addons/voxel_arena/starter/starter_blocks.tres")

var door := STARTER.find_block("door").id
var open := STARTER.find_block("door_open").id


func _ready():
	super()
	server.world.block_set = STARTER
	server.ground.fill_box(Vector3i(-2, -1, -2), Vector3i(2, -1, 2), 3)
	server.ground.fill_box(Vector3i(-2, 0, 0), Vector3i(2, 2, 0), 3)
	server.ground.fill_box(ORIGIN, Vector3i.UP, door)


func halves(peer: NetPeer = server) -> Array:
	return [ORIGIN, Vector3i.UP].map(peer.world.get_voxel)


func test_it_swings_about_its_hinge_in_every_orientation():
	for code in 96:
		var cell := Vector3i(code * 4, 20, 0)
		var turn := Transform3D(VoxelTransform.to_basis(code), server.world.map_to_local(cell))
		var other := cell + Vector3i(turn.basis.y)
		for at: Vector3i in [cell, other]:
			server.ground.set_voxel(at, door, code)
		check(Doors.toggle(server.ground, cell))
		var hit := server.world.raycast(turn * Vector3(1, 1, 0), turn * Vector3(-1, 1, 0))
		check_near(hit.position, turn * Vector3(-0.375, 1, 0), 0.001, "it lies at the hinge's side")
		var swung := Transform3D(VoxelTransform.to_basis(PackedVoxel.transform(hit.packed)))
		check_eq(-swung.basis.x, turn.basis.z, "its hinge is where it was")
		check(Doors.toggle(server.ground, other))
		check_eq(VoxelTransform.to_basis(server.ground.get_packed(cell) & 127), turn.basis)
	check(
		(
			not Doors.toggle(server.ground, Vector3i.DOWN)
			and not Doors.toggle(server.ground, Vector3i.BACK)
		)
	)


func test_it_keeps_all_else_in_its_cells():
	var slab := STARTER.find_block("stone_slab").id
	server.ground.merge_voxel(ORIGIN, slab)
	server.ground.set_user_data(ORIGIN, 9)
	server.ground.set_cell_metadata(ORIGIN, {key = "brass"})
	Doors.toggle(server.ground, Vector3i.UP)
	var shapes := [server.ground.get_packed(ORIGIN), server.ground.get_partner(ORIGIN)]
	check_eq(shapes.map(PackedVoxel.block_id), [slab, open])
	check_eq(server.ground.get_user_data(ORIGIN), 9)
	check_eq(server.ground.get_cell_metadata(ORIGIN), {key = "brass"})


func test_paths_lead_only_through_an_open_one_and_undo_and_saves_keep_that():
	var finder := VoxelPathfinder.new()
	finder.world = server.world
	var steps := func(): return finder.find_path(Vector3i(0, 0, -2), Vector3i(0, 0, 2)).size()
	check_eq(steps.call(), 0)
	server.world.begin_patch()
	Doors.toggle(server.ground, ORIGIN)
	var patch := server.world.end_patch()
	check_eq([halves(), steps.call()], [[open, open], 5])
	server.world.save_to_file(temp_path("open.vxa"))
	server.world.revert_patch(patch)
	check_eq([halves(), steps.call()], [[door, door], 0])
	server.world.load_from_file(temp_path("open.vxa"))
	check_eq([halves(), steps.call()], [[open, open], 5])


func test_a_client_opens_it_for_all():
	var clients := [new_peer(), new_peer()]
	for client: NetPeer in clients:
		client.world.block_set = STARTER
	await join(clients[0])
	Doors.toggle(clients[0].ground, ORIGIN)
	await until(func(): return halves() == [open, open], "the server has it")
	await join(clients[1])
	check_eq(halves(clients[1]), [open, open])
	Doors.toggle(server.ground, ORIGIN)
	await until_equal(clients, "it closes")
	check_eq(halves(clients[0]), [door, door])


func test_a_games_own_block_of_that_name_comes_first_and_is_no_door():
	var own := VoxelBlock.new()
	own.resource_name = "door"
	server.world.block_set = STARTER.duplicate()
	server.world.block_set.add_block(own)
	check_eq(server.world.block_set.find_block("door"), own)
	for expected: int in [open, door]:
		Doors.toggle(server.ground, ORIGIN)
		check_eq(halves(), [expected, expected])


func test_a_games_own_pair_and_the_starters_keep_apart():
	var blocks: VoxelBlockSet = STARTER.duplicate()
	server.world.block_set = blocks
	var own := [door, open].map(func(id): return blocks.get_block(id).duplicate())
	for block: VoxelBlock in own:
		block.id = 0
		blocks.add_block(block)
	var others := [own[0].id, own[1].id, door, open].map(
		func(id): return Doors.other_state(blocks, id).id
	)
	check_eq(others, [own[1].id, own[0].id, open, door])
	var pattern := server.ground.copy(ORIGIN, ORIGIN)
	pattern.blocks = [STARTER.get_block(door)]
	server.ground.paste(pattern, ORIGIN)
	check_eq(server.ground.get_voxel(ORIGIN), own[0].id, "a name finds what find_block does")


func test_an_imported_door_opens_into_the_files_open_state():
	var blocks := VoxelBlockSet.new()
	for id: int in [door, open]:
		blocks.add_block(STARTER.get_block(id).duplicate())
	blocks.get_block(door).name_aliases = ["minecraft:oak_door", "minecraft:oak_trapdoor"]
	server.world.block_set = blocks
	var states := []
	for form: String in ["door[hinge=left", "door[hinge=right", "trapdoor[half=top"]:
		for side: String in ["north", "east", "south", "west"]:
			for is_open: bool in [false, true]:
				states.append("oak_%s,facing=%s,open=%s]" % [form, side, is_open])
			states.append("air")
	check_eq(server.world.import_model(SchemFile.save(temp_path("doors.schem"), states)), OK)
	var layer := server.world.get_layer("doors")
	for x in range(0, states.size(), 3):
		var cells := [Vector3i(x, 0, 0), Vector3i(x + 1, 0, 0)]
		check_eq(cells.map(layer.get_voxel), [door, open], states[x])
		var expected := layer.get_packed(cells[1])
		Doors.toggle(layer, cells[0])
		check_eq(layer.get_packed(cells[0]), expected, states[x])
	check_eq(blocks.blocks.size(), 2)
