extends "res://support/net_suite.gd"
## Endless worlds, with all peers in this process.

const FAR := Vector3i(1000, -1, 0)
const NEAR := Vector3i(0, -1, 0)


class Flat:
	extends VoxelSource

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return PackedInt32Array([1 if origin.y < 0 else 0])


func new_peer() -> NetPeer:
	var peer := super()
	peer.ground.source = Flat.new()
	return peer


## Returns its observer on the server.
func _join_at_origin(client: NetPeer, has_ground := true) -> VoxelObserver:
	client.observe(Vector3.ZERO)
	await join(client)
	if has_ground:
		await client.world.wait_area(NEAR, NEAR)
	return server.observe(Vector3.ZERO, client.api.get_unique_id())


func test_a_peer_is_sent_what_it_is_near_and_catches_up_on_return():
	server.ground.set_voxel(FAR, 2)
	server.ground.erase_voxel(NEAR)
	var client := new_peer()
	var observer := await _join_at_origin(client)
	await until_voxel(client, NEAR, 0, "it gets the hole")
	check_eq(client.world.get_voxel(FAR), 1, "but nothing from far away")

	observer.position = FAR
	await until_voxel(client, FAR, 2, "until it goes there")
	server.ground.set_voxel(NEAR, 3)
	server.ground.set_voxel(FAR, 4)
	await until_voxel(client, FAR, 4, "patches follow")
	check_eq(client.world.get_voxel(NEAR), 0, "but not from where it was")
	observer.position = Vector3.ZERO
	await until_voxel(client, NEAR, 3, "until it comes back")

	server.ground.clear()
	await until_voxel(client, NEAR, 1, "forgotten edits are forgotten there too")


func test_a_peers_far_view_gets_its_edits_and_is_built_only_there():
	var client := new_peer()
	var observer := await _join_at_origin(client)
	observer.far_distance = 2048
	server.ground.set_voxel(FAR, 2)
	await until_voxel(client, FAR, 2, "an edit in its far view arrives")
	await server.world.wait_view()
	check_eq(server.world.get_stats().far_triangles, 0)
	observer.peer_id = 1
	await until(func(): return server.world.get_stats().far_triangles > 0, "around its own it is")


func test_generated_cells_never_travel():
	var client := new_peer()
	await _join_at_origin(client)
	client.ground.source = VoxelSource.new()
	await server.world.wait_area(NEAR, NEAR)
	server.ground.set_voxel(NEAR, 2)
	await until_voxel(client, NEAR, 2, "the edit arrives")
	check_eq(client.ground.voxel_count, 1, "and nothing else")


func test_a_frozen_chunk_travels_once_the_source_has_changed():
	server.world.database_path = temp_path("server.db")
	server.ground.set_voxel(NEAR, 1 + server.ground.get_voxel(NEAR))
	server.ground.source = VoxelSource.new()
	var client := new_peer()
	client.ground.source = VoxelSource.new()
	await _join_at_origin(client, false)
	await until_voxel(client, NEAR + Vector3i.DOWN, 1, "the old land arrives")
	check_eq([client.world.get_voxel(NEAR), client.world.get_voxel(NEAR * 20)], [2, 0])


func test_the_filter_sees_generated_cells_and_can_put_them_back():
	var seen := []
	server.synchronizer.edit_filter = func(_peer, patch: VoxelPatch):
		seen.append(patch.get_changes("Ground"))
		return seen.size() > 1
	var client := new_peer()
	await _join_at_origin(client)
	client.ground.erase_voxel(NEAR)
	await until_voxel(client, NEAR, 1, "the hole is taken back")
	client.ground.erase_voxel(NEAR)
	await until(func(): return seen.size() == 2, "the next is allowed")
	check_eq(server.world.get_voxel(NEAR), 0)
	client.ground.clear()
	await until_voxel(server, NEAR, 1, "a client's clear is an edit too")
	var stone := PackedVoxel.pack(1, 0)
	var dug := {NEAR: Vector2i(stone, -1)}
	check_eq(seen, [dug, dug, {NEAR: Vector2i(-1, stone)}])


func test_only_the_authority_writes_its_database():
	server.world.database_path = temp_path("server.db")
	var client := new_peer()
	client.world.database_path = temp_path("client.db")
	client.ground.set_voxel(Vector3i.UP, 5)
	check_eq(client.world.save_database(), OK)
	await _join_at_origin(client)
	var bytes := _database_bytes("client.db")
	check_eq(client.world.get_voxel(Vector3i.UP), 0, "its own edits are put aside")
	client.ground.set_voxel(NEAR, 2)
	await until_voxel(server, NEAR, 2, "its edit arrives")
	expect_error("only the authority")
	check_eq(client.world.save_database(), ERR_UNAVAILABLE)
	check(_database_bytes("client.db") == bytes, "its file is untouched")

	client.leave()
	await until_voxel(client, Vector3i.UP, 5, "it has its own world again")
	check_eq(client.world.get_voxel(NEAR), 1, "and none of the server's")
	await _join_at_origin(client)
	await until_voxel(client, NEAR, 2, "which has kept the edit")
	check_eq(server.world.get_voxel(Vector3i.UP), 0)
	server.world.database_path = temp_path("other.db")
	await until_voxel(client, NEAR, 1, "clients follow a change of database")


func test_a_database_that_is_chosen_after_leaving_gets_none_of_the_servers_edits():
	var client := new_peer()
	server.ground.set_voxel(NEAR, 2)
	await _join_at_origin(client)
	await until_voxel(client, NEAR, 2, "the edit arrives")
	client.leave()
	await frames(3)
	check_eq(client.world.get_voxel(NEAR), 2, "it keeps what it has")
	client.world.database_path = temp_path("client.db")
	check_eq(client.world.save_database(), OK)
	await until_voxel(client, NEAR, 1, "until it opens a game of its own")


func test_a_join_that_fails_costs_no_edits():
	var client := new_peer()
	client.ground.set_voxel(NEAR, 2)
	client.join(server.host())
	server.leave()
	await frames(3)
	client.leave()
	await frames(3)
	client.ground.set_voxel(FAR, 3)
	await _check_is_saved(client, {NEAR: 2, FAR: 3})


func test_edits_from_before_a_session_reach_the_database_that_is_chosen_after_it():
	var client := new_peer()
	client.ground.set_voxel(NEAR, 2)
	await join(client)
	client.leave()
	await frames(3)
	await _check_is_saved(client, {NEAR: 2})


func test_a_save_that_is_loaded_after_leaving_is_the_clients_own():
	server.ground.set_voxel(NEAR, 2)
	server.world.save_to_file(temp_path("world.vxa"))
	var client := await join()
	client.leave()
	await frames(3)
	client.world.load_from_file(temp_path("world.vxa"))
	await _check_is_saved(client, {NEAR: 2})


func test_clients_get_the_rows_of_a_database_that_recovers():
	var path := temp_path("server.db")
	server.world.database_path = path
	server.ground.set_voxel(FAR, 2)
	server.world.database_path = ""
	var bytes := FileAccess.get_file_as_bytes(path)
	FileAccess.open(path, FileAccess.WRITE).store_string("No database")
	expect_error("it is not a Voxel Arena database")
	server.world.database_path = path
	var client := new_peer()
	var observer := await _join_at_origin(client)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	check_eq(server.world.save_database(), OK)
	observer.position = FAR
	await until_voxel(client, FAR, 2, "the stored edit arrives")


func test_a_world_that_is_made_on_a_client_never_makes_its_file():
	var client := await join()
	client.remove_child(client.world)
	client.world.database_path = temp_path("client.db")
	client.add_child(client.world)
	client.observe(Vector3.ZERO)
	await client.synchronizer.synchronized
	client.ground.set_voxel(NEAR, 2)
	await until_voxel(server, NEAR, 2, "its edit arrives")
	# Godot logs errors for calls that are still on their way to a freed node.
	server.observe(Vector3.ZERO, client.api.get_unique_id())
	server.ground.set_voxel(NEAR, 3)
	await until_voxel(client, NEAR, 3, "and is answered")
	client.world.free()
	await frames(2)
	check(not FileAccess.file_exists(temp_path("client.db")))


## Gives a peer a new database, and looks into that through another world.
func _check_is_saved(peer: NetPeer, blocks: Dictionary) -> void:
	peer.world.database_path = temp_path("own.db")
	check_eq(peer.world.save_database(), OK)
	var reader := new_peer().world
	reader.database_path = peer.world.database_path
	for cell: Vector3i in blocks:
		await reader.wait_area(cell, cell)
		check_eq(reader.get_voxel(cell), blocks[cell])


func _database_bytes(file_name: String) -> PackedByteArray:
	var bytes := PackedByteArray()
	for path in [temp_path(file_name), temp_path(file_name + "-wal")]:
		if FileAccess.file_exists(path):
			bytes += FileAccess.get_file_as_bytes(path)
	return bytes
