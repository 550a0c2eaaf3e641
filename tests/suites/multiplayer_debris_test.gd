extends "res://support/net_suite.gd"
## The authority's debris shows on every peer.

const FOOT := Vector3i(4, 0, 0)
const GAP := Vector3i(5, 4, 0)


func add_tower():
	server.world.collision_enabled = true
	server.ground.fill_box(Vector3i(-16, -1, -16), Vector3i(15, -1, 15), 1)
	server.ground.fill_box(FOOT, FOOT + Vector3i.UP * 3, 1)
	server.ground.fill_box(Vector3i(0, 4, 0), Vector3i(8, 4, 0), 2)


func fell(peer: NetPeer) -> Array:
	peer.ground.fill_box(FOOT, FOOT + Vector3i.UP * 3, 0)
	return peer.world.detach_around(FOOT, FOOT + Vector3i.UP * 3)


func has_same_debris(client: NetPeer) -> bool:
	var own := client.world.get_debris()
	var true_ones := server.world.get_debris()
	var is_same := func(index: int):
		var worlds := [own[index].world, true_ones[index].world]
		var cells := worlds.map(func(world): return world.get_layer("Ground").count_blocks())
		var points := worlds.map(func(world): return world.to_global(Vector3(8, 4, 0)))
		return cells[0] == cells[1] and points[0].distance_to(points[1]) < 0.15
	return own.size() == true_ones.size() and range(own.size()).all(is_same)


func until_same(clients: Array, message: String) -> void:
	await until(func(): return clients.all(has_same_debris), message, 10)
	await until_equal(clients, message)


func test_falling_digging_breaking_welding_and_freeing_show():
	add_tower()
	var clients := [await join()]
	var body: VoxelDebris = fell(server)[0]
	await until(func(): return body.position.y < 0.6, "it lands")
	await until_same(clients, "the fall shows")
	clients.append(await join())
	check_eq(clients[1].world.get_debris().size(), 1, "a late peer has it once it is synchronized")
	body.world.get_layer("Ground").erase_voxel(GAP)
	await until_same(clients, "digging shows")
	var part: VoxelDebris = body.world.detach_around(GAP, GAP)[0]
	await until_same(clients, "breaking shows")
	check(part.weld())
	await until_same(clients, "welding shows")
	body.queue_free()
	await until_same(clients, "freeing shows")
	await frames(2)
	check_eq(find_children("", "VoxelDebris", true, false), [])


func test_the_authority_makes_the_cut_of_a_client():
	add_tower()
	var client := await join()
	check_eq(fell(client), [])
	await until(func(): return client.world.get_debris().size() == 1, "the piece arrives")
	await until_same([client], "all agree")
	check_eq(server.ground.count_blocks().keys(), [1])


func test_auto_detach_follows_a_client_on_the_authority():
	add_tower()
	var client := await join()
	for peer in [server, client]:
		peer.world.auto_detach = true
	client.world.explode(FOOT + Vector3i.UP, 1, 9)
	await until(func(): return client.world.get_debris().size() == 1, "the piece arrives")
	check_eq(server.world.get_debris().map(func(body): return body.mass), [11.0])


func test_what_a_client_does_to_a_piece_is_taken_back_until_it_leaves():
	add_tower()
	fell(server)
	var client := await join()
	var body := client.world.get_debris()[0]
	for refused in [body.weld, body.world.detach_around.bind(GAP, GAP)]:
		expect_error("only the authority")
		refused.call()
	body.world.get_layer("Ground").erase_voxel(GAP)
	await until_same([client], "the voxel comes back")
	body.free()
	await until_same([client], "the body comes back")
	check(client.world.get_debris()[0].freeze)
	client.leave()
	await until(func(): return not client.world.get_debris()[0].freeze, "it is its own")


func test_undoing_a_cut_where_another_peer_has_built_keeps_the_piece():
	add_tower()
	var client := await join()
	server.world.begin_patch()
	fell(server)
	var patch := server.world.end_patch()
	await until_voxel(client, GAP, 0, "the cut shows")
	client.ground.set_voxel(GAP, 3)
	await until_voxel(server, GAP, 3, "the client builds")
	server.world.revert_patch(patch)
	check_eq(server.ground.count_blocks(), {1: 32 * 32 + 4, 3: 1})
	check_eq(server.world.get_debris().size(), 1)
