extends "res://support/net_suite.gd"
## Finite worlds, with all peers in this process.

const UDP_AND_IP_BYTES := 28
const JOIN: PackedByteArray = [0, 2, 0]
const CLOSE: PackedByteArray = [2, 0]


## Sends what no synchronizer would.
func _send_raw(from: NetPeer, to: int, packet: PackedByteArray) -> void:
	var address := "VXA".to_ascii_buffer()
	address.resize(7)
	address.encode_u32(3, "/World/Synchronizer".hash())
	from.api.send_bytes(address + packet, to)


func test_a_game_that_is_not_networked_is_left_alone():
	server.ground.set_voxel(ORIGIN, 1)
	await frames(3)
	server.api.multiplayer_peer = null
	await frames(3)
	check(server.synchronizer.is_synchronized())
	check_eq(server.world.get_voxel(ORIGIN), 1)
	server.api.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_a_joiner_gets_the_authoritys_layers_in_place_of_its_own():
	Voxels.add_assorted(server.ground)
	var below := server.world.add_layer("Below")
	server.world.move_child(below, 0)
	below.position = Vector3i(3, -7, 1)
	below.compositing = VoxelLayer.COMPOSITING_REPLACE
	below.set_voxel(ORIGIN, 4)
	var client := new_peer()
	client.world.chunk_size = 8
	client.ground.fill_box(Vector3i(-20, 0, 0), Vector3i(40, 0, 0), 9)
	var own := client.world.add_layer("Own")
	own.set_voxel(ORIGIN, 9)
	await join(client)
	check_eq(own.voxel_count, 0)
	own.free()
	check_eq(client.digest(), server.digest())

	client.ground.position = Vector3i.ONE
	server.world.add_layer("Later").set_voxel(Vector3i.ONE, 5)
	below.visible = false
	await until_equal([client], "layers follow the authority's")
	client.world.get_layer("Later").free()
	await until_equal([client], "a freed layer comes back")


func test_every_kind_of_edit_reaches_all_peers():
	var clients := [await join(), await join()]
	for peer: NetPeer in [server, clients[0]]:
		var edits := [
			Voxels.add_assorted.bind(peer.ground),
			peer.world.save_to_file.bind(temp_path("world.vxa")),
			peer.ground.clear,
			peer.world.load_from_file.bind(temp_path("world.vxa")),
			peer.world.begin_patch,
			peer.ground.fill_sphere.bind(ORIGIN, 3.0, 0),
			func(): peer.world.revert_patch(peer.world.end_patch()),
			peer.ground.clear,
		]
		for edit: Callable in edits:
			edit.call()
			var expected := peer.digest()
			await until_equal(clients, str(edit))
			check_eq(server.digest(), expected)


func test_the_filter_refuses_and_the_edit_is_taken_back():
	server.ground.set_voxel(ORIGIN, 1)
	var asked := []
	server.synchronizer.edit_filter = func(peer: int, patch: VoxelPatch):
		asked.append([peer, patch.get_changes("Ground")])
		server.ground.set_voxel(Vector3i.UP, asked.size())
		return not patch.get_changes("Ground").has(ORIGIN)
	var client := await join()
	client.ground.erase_voxel(ORIGIN)
	check_eq(client.world.get_voxel(ORIGIN), 0, "it shows at once")
	await until_voxel(client, ORIGIN, 1, "it is taken back")
	var change := Vector2i(PackedVoxel.pack(1, 0), -1)
	check_eq(asked, [[client.api.get_unique_id(), {ORIGIN: change}]])
	client.ground.set_voxel(Vector3i.RIGHT, 3)
	await until_voxel(client, Vector3i.UP, 2, "the filter's own edit arrives")
	await until_voxel(server, Vector3i.RIGHT, 3, "an allowed edit is made")


func test_a_filter_that_cannot_answer_refuses():
	var client := await join()
	var gone := Node.new()
	var filters := [func(_peer, _patch): pass, gone.is_in_group]
	gone.free()
	for filter: Callable in filters:
		server.synchronizer.edit_filter = filter
		expect_error("return a bool")
		client.ground.set_voxel(ORIGIN, 1)
		await until_voxel(client, ORIGIN, 0, "it is taken back")


func test_an_open_patch_holds_only_this_peers_edits():
	var client := await join()
	for peer: NetPeer in [server, client]:
		peer.world.begin_patch()
	server.ground.set_voxel(ORIGIN, 1)
	client.ground.set_voxel(Vector3i.ONE, 2)
	await until_equal([client], "edits travel meanwhile")
	check_eq(server.world.end_patch().get_changes("Ground").keys(), [ORIGIN])
	check_eq(client.world.end_patch().get_changes("Ground").keys(), [Vector3i.ONE])


func test_a_large_world_fits_through_a_websocket():
	over_websocket = true
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var ids := PackedInt32Array()
	for _cell in 64 * 64 * 64:
		ids.append(random.randi() % 200)
	var far := Vector3i.ONE * 63
	server.ground.set_box(ORIGIN, far, ids)
	var client := await join()
	check(client.ground.get_box(ORIGIN, far) == ids, "the joiner has it all")
	ids.reverse()
	client.ground.set_box(ORIGIN, far, ids)
	await until(func(): return server.ground.get_box(ORIGIN, far) == ids, "and so has the server")


func test_a_one_cell_edit_takes_at_most_150_bytes():
	Voxels.add_assorted(server.ground)
	var client := await join()
	for pair in [[server, client], [client, server]]:
		var connection: ENetConnection = pair[0].api.multiplayer_peer.host
		var costs := []
		for block in range(10, 19):
			await frames(4)
			connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
			pair[0].ground.set_voxel(Vector3i(5, -1, 1), block)
			await until_voxel(pair[1], Vector3i(5, -1, 1), block, "it arrives")
			costs.append(connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA))
		# The median, since pings and packets that are sent again come in between.
		var cost: float = Voxels.sorted(costs)[4] + UDP_AND_IP_BYTES
		print("A one-cell edit takes %d bytes." % cost)
		check(cost > UDP_AND_IP_BYTES and cost <= 150, str(cost))


func test_bad_messages_change_nothing_and_warn_once():
	server.ground.set_voxel(ORIGIN, 1)
	var before := server.digest()
	var filling := PackedByteArray()
	filling.resize(8192)
	var cases := [
		["checksum", 5, PackedByteArray([1, 2, 3, 4, 5, 6]), 1],
		["no known kind", 9, PackedByteArray(), 1],
		["over 8 KiB", 4, filling + filling, 1],
		["over 1048576 bytes", 4, filling, 129],
		["too frequent", 5, PackedByteArray(), 120],
	]
	var witness := await join()
	for case: Array in cases:
		var client := new_peer()
		client.synchronizer.free()
		var packets := []
		client.api.peer_packet.connect(func(_peer, packet): packets.append(packet.slice(7)))
		client.join(port)
		await client.api.connected_to_server
		_send_raw(client, 1, JOIN)
		expect_warning(case[0])
		for index in case[3]:
			var number := [index] if index < 128 else [index, 1]
			_send_raw(client, 1, PackedByteArray([case[1], 0] + number) + case[2])
		await until(func(): return CLOSE in packets, "its session ends")
		check_eq(server.digest(), before)
		check_eq(witness.digest(), before)


func test_a_client_cannot_act_as_the_authority():
	server.api.server_relay = true
	var clients := [new_peer(), new_peer()]
	for client: NetPeer in clients:
		client.api.server_relay = true
		await join(client)
	var victim: NetPeer = clients[1]
	var joins := []
	victim.synchronizer.synchronized.connect(func(): joins.append(true))
	await until(func(): return clients[0].api.get_peers().size() == 2, "they know each other")
	for session in 256:
		_send_raw(clients[0], victim.api.get_unique_id(), [2, session])
	clients[0].ground.set_voxel(ORIGIN, 1)
	await until_voxel(victim, ORIGIN, 1, "edits still arrive")
	check_eq(joins, [], "another client cannot end its session")


func test_the_authority_can_be_a_client_of_the_network():
	var client := await join()
	client.ground.set_voxel(ORIGIN, 1)
	await until_voxel(server, ORIGIN, 1, "it arrives")
	for peer: NetPeer in [server, client]:
		peer.world.set_multiplayer_authority(client.api.get_unique_id())
	client.synchronizer.edit_filter = func(_peer, _patch): return false
	await server.synchronizer.synchronized
	server.ground.erase_voxel(ORIGIN)
	await until_voxel(server, ORIGIN, 1, "the server's edit is taken back")


func test_clients_join_again_when_the_authoritys_node_is_replaced():
	var client := await join()
	server.world.remove_child(server.synchronizer)
	server.ground.set_voxel(ORIGIN, 1)
	server.world.add_child(server.synchronizer)
	await until_voxel(client, ORIGIN, 1, "it catches up")


func test_a_client_can_wait_until_the_authority_has_its_edits():
	var client := await join()
	check(not client.synchronizer.has_pending_edits())
	client.ground.fill_box(ORIGIN, Vector3i(300, 0, 300), 1)
	server.ground.set_voxel(Vector3i.UP, 1)
	check(client.synchronizer.has_pending_edits() and not server.synchronizer.has_pending_edits())
	await until(func(): return not client.synchronizer.has_pending_edits(), "all are answered")
	check_eq(server.ground.voxel_count, 301 * 301 + 1)


func test_an_edit_in_the_frame_of_leaving_the_tree_arrives():
	var client := await join()
	client.ground.set_voxel(ORIGIN, 1)
	client.world.free()
	await until_voxel(server, ORIGIN, 1, "it arrives")
	await frames(5)


func test_a_misplaced_synchronizer_says_so():
	expect_error("parent must be a VoxelWorld")
	add_child(VoxelSynchronizer.new())
	expect_error("another one")
	server.world.add_child(VoxelSynchronizer.new())
	expect_error("peer_id is -1")
	check_eq(server.observe(Vector3.ZERO, -1).peer_id, 0)


func test_only_the_authority_ticks_and_clients_see_its_levels():
	var client := new_peer()
	for peer: NetPeer in [server, client]:
		peer.world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	server.ground.fill_box(Vector3i(-9, -1, -9), Vector3i(9, -1, 9), 3)
	await join(client)
	client.ground.set_voxel(ORIGIN, 16)
	client.world.step(50)
	check_eq(client.ground.get_fluid_level(Vector3i.RIGHT), 0)
	server.world.ticks_per_second = 200
	await until(func(): return client.ground.get_fluid_level(Vector3i(7, 0, 0)) == 1, "it flows")
	await until_equal([client], "all of it")
	var late := new_peer()
	late.world.block_set = server.world.block_set
	await join(late)
	check_eq(late.ground.get_fluid_level(Vector3i(-3, 0, 1)), 4)
