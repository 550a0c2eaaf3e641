extends SubViewport
## One peer of a game on loopback, with a MultiplayerAPI, a World3D and a VoxelWorld of its own.

const Voxels := preload("res://support/voxels.gd")

const ADDRESS := "127.0.0.1"

var api := SceneMultiplayer.new()
var world := VoxelWorld.new()
var ground := world.add_layer("Ground")
var synchronizer := VoxelSynchronizer.new()
var closes_on_exit := true


func _init():
	own_world_3d = true
	world.name = "World"
	world.collision_enabled = false
	synchronizer.name = "Synchronizer"
	synchronizer.allow_client_edits = true
	world.add_child(synchronizer)
	add_child(world)


func _enter_tree():
	# Relaying to a peer that has just left logs errors of the engine's.
	api.server_relay = false
	get_tree().set_multiplayer(api, get_path())


func _exit_tree():
	if closes_on_exit:
		leave()
	get_tree().set_multiplayer(null, get_path())


## Returns its port.
func host(over_websocket := false) -> int:
	if not over_websocket:
		var enet := ENetMultiplayerPeer.new()
		enet.set_bind_ip(ADDRESS)
		enet.create_server(0)
		api.multiplayer_peer = enet
		return enet.host.get_local_port()
	var probe := TCPServer.new()
	probe.listen(0, ADDRESS)
	var port := probe.get_local_port()
	probe.stop()
	var socket := WebSocketMultiplayerPeer.new()
	socket.handshake_timeout = 30.0
	socket.create_server(port, ADDRESS)
	api.multiplayer_peer = socket
	return port


func join(port: int, over_websocket := false) -> void:
	if over_websocket:
		var socket := WebSocketMultiplayerPeer.new()
		socket.handshake_timeout = 30.0
		socket.create_client("ws://%s:%d" % [ADDRESS, port])
		api.multiplayer_peer = socket
	else:
		var enet := ENetMultiplayerPeer.new()
		enet.create_client(ADDRESS, port)
		api.multiplayer_peer = enet


func leave() -> void:
	api.multiplayer_peer.close()
	api.multiplayer_peer = OfflineMultiplayerPeer.new()


func observe(at: Vector3, peer_id := 0) -> VoxelObserver:
	var observer := VoxelObserver.new()
	observer.view_distance = 16
	observer.collision_distance = 0
	observer.peer_id = peer_id
	observer.position = at
	add_child(observer)
	return observer


## Equal for worlds that hold the same.
func digest() -> String:
	var layers := Voxels.of_world(world)
	for layer: Array in layers:
		layer[2].sort()
	return var_to_str(layers).md5_text()


## Within a few chunks, so that peers' edits cross.
func edit_at_random(random: RandomNumberGenerator) -> void:
	var cell := Vector3i(random.randi_range(-5, 5), random.randi_range(-2, 2), random.randi() % 3)
	var block := random.randi_range(0, 5)
	match random.randi() % 7:
		0:
			ground.fill_sphere(cell, 2.0, block)
		1:
			ground.fill_box(cell, cell + Vector3i(3, 1, 1), block)
		2:
			ground.merge_voxel(cell, block + 1, random.randi() % 8)
		3:
			ground.set_user_data(cell, random.randi() % 256)
		4:
			ground.set_cell_metadata(cell, {"gold": random.randi()})
		_:
			ground.set_voxel(cell, block)
