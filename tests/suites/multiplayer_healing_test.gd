extends "res://support/net_suite.gd"
## Peers agree whatever is lost, and in whatever order their levels come and go.


class Seeded:
	extends VoxelSource
	@export var noise := FastNoiseLite.new()

	func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
		return [1 + noise.seed]


class Unexported:
	extends VoxelSource
	var height := 0

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return [int(origin.y < height)]


func test_clients_may_not_edit_by_default():
	server.synchronizer.allow_client_edits = ClassDB.class_get_property_default_value(
		"VoxelSynchronizer", "allow_client_edits"
	)
	server.ground.set_voxel(ORIGIN, 1)
	var client := await join()
	expect_warning("turn on allow_client_edits")
	for _try in 2:
		client.ground.erase_voxel(ORIGIN)
		await until_voxel(client, ORIGIN, 1, "it is taken back")


func test_an_edit_in_the_frame_of_dropping_the_connection_arrives():
	for uses_websocket in [false, true]:
		server = new_peer()
		port = 0
		over_websocket = uses_websocket
		var client := await join()
		client.ground.set_voxel(ORIGIN, 1)
		client.api.multiplayer_peer = OfflineMultiplayerPeer.new()
		await until_voxel(server, ORIGIN, 1, "it arrives")
		await until(func(): return server.api.get_peers().is_empty(), "the connection ends")


func test_peers_with_different_seeds_are_not_synchronized():
	var client := new_peer()
	for peer: NetPeer in [server, client]:
		peer.ground.source = Seeded.new()
	server.ground.source.noise.seed = 4
	server.ground.set_voxel(ORIGIN, 9)
	expect_warning("the layer 'Ground' has another source")
	client.join(server.host())
	await client.api.connected_to_server
	server.observe(Vector3.ZERO, client.api.get_unique_id())
	await until_voxel(client, ORIGIN, 9, "edits arrive")
	await get_tree().create_timer(1.5).timeout
	check(not client.synchronizer.is_synchronized())
	client.ground.source.noise.seed = 4
	await client.synchronizer.synchronized
	check_eq([client.world.get_voxel(ORIGIN), client.world.get_voxel(Vector3i.UP)], [9, 5])


func test_peers_whose_scripts_make_other_land_are_not_synchronized():
	var client := new_peer()
	for peer: NetPeer in [server, client]:
		peer.ground.source = Unexported.new()
	server.ground.source.height = 16
	var joins := []
	client.synchronizer.synchronized.connect(joins.append.bind(true))
	expect_warning("the layer 'Ground' has another source")
	client.join(server.host())
	await client.api.connected_to_server
	await get_tree().create_timer(2.5).timeout
	check(not client.synchronizer.is_synchronized() and joins.is_empty())
	client.ground.source.height = 16
	client.ground.source.emit_changed()
	await until(client.synchronizer.is_synchronized, "they agree")


func test_a_large_edit_arrives_although_the_level_is_loaded_again_at_once():
	over_websocket = true
	var client := await join()
	client.ground.set_box(ORIGIN, Vector3i.ONE * 63, Voxels.random_ids(64 ** 3))
	client.remove_child(client.world)
	client.add_child(client.world)
	await until(func(): return server.ground.voxel_count == 64 ** 3, "it arrives")
	await until(client.synchronizer.is_synchronized, "the client is back")
	check_eq(client.ground.voxel_count, 64 ** 3)


func test_what_a_full_websocket_drops_is_sent_again():
	over_websocket = true
	var client := await join()
	var socket: WebSocketPeer = server.api.multiplayer_peer.get_peer(client.api.get_unique_id())
	var size := socket.outbound_buffer_size
	socket.outbound_buffer_size = 1
	Engine.print_error_messages = false
	server.ground.set_voxel(ORIGIN, 1)
	await frames(5)
	Engine.print_error_messages = true
	socket.outbound_buffer_size = size
	await until_voxel(client, ORIGIN, 1, "it arrives")


func test_nothing_is_sent_to_a_websocket_that_has_just_closed():
	over_websocket = true
	var client := await join()
	var socket: WebSocketPeer = server.api.multiplayer_peer.get_peer(client.api.get_unique_id())
	var close := func(_peer, _packet):
		socket.close()
		server.ground.set_voxel(Vector3i.UP, 1)
	server.api.peer_packet.connect(close, CONNECT_ONE_SHOT)
	client.ground.set_voxel(ORIGIN, 1)
	await until(func(): return server.api.get_peers().is_empty(), "the client is dropped")


func test_levels_come_go_and_move_in_either_order():
	var client := await join()
	var block := 0
	for peers: Array in [[server, client], [client, server]]:
		for change: Callable in [
			func(peer): peer.world.name += "x",
			func(peer):
				peer.remove_child(peer.world)
				await frames(70)
				peer.add_child(peer.world)
		]:
			await change.call(peers[0])
			block += 1
			server.ground.set_voxel(ORIGIN, block)
			await frames(20)
			await change.call(peers[1])
			await until_voxel(client, ORIGIN, block, "they agree again")


func test_undo_leaves_what_another_peer_has_built_since():
	var client := await join()
	client.world.begin_patch()
	client.ground.fill_box(ORIGIN, Vector3i.ONE, 1)
	var patch := client.world.end_patch()
	await until_voxel(server, ORIGIN, 1, "it arrives")
	server.ground.set_voxel(ORIGIN, 2)
	await until_voxel(client, ORIGIN, 2, "it is built over")
	client.world.revert_patch(patch)
	check_eq([client.world.get_voxel(ORIGIN), client.ground.voxel_count], [2, 1])
	client.world.apply_patch(patch)
	check_eq([client.world.get_voxel(ORIGIN), client.ground.voxel_count], [2, 8])


func test_wait_area_waits_for_the_authoritys_edits():
	var far := Vector3i(1000, 0, 0)
	var client := new_peer()
	for peer: NetPeer in [server, client]:
		peer.ground.source = Seeded.new()
	server.ground.set_voxel(far, 9)
	await join(client)
	var arrive := server.observe.bind(far, client.api.get_unique_id())
	get_tree().create_timer(0.3).timeout.connect(arrive)
	await client.world.wait_area(far, far)
	check_eq(client.world.get_voxel(far), 9)
