class_name Connection
extends Node
## Hosts or joins, and shares where the players are. The voxels need no code: the world's
## [VoxelSynchronizer] picks up whichever connection is made here.

signal joined
signal failed(reason: String)
signal announced(text: String)

@export var player: Player

var _poses: Dictionary[int, Vector4] = {}
var _observers: Dictionary[int, VoxelObserver] = {}

@onready var _figures: Figures = $Figures


func _ready() -> void:
	multiplayer.connected_to_server.connect(func() -> void: joined.emit())
	multiplayer.connection_failed.connect(_fail.bind("No game answers there."))
	multiplayer.server_disconnected.connect(_fail.bind("The host has left."))
	multiplayer.peer_disconnected.connect(_remove)


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


## Returns the port that it listens on.
func host(bind_address: String, port: int) -> int:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(bind_address)
	if peer.create_server(port) != OK:
		failed.emit("UDP port %d is in use." % port)
		return port
	multiplayer.multiplayer_peer = peer
	return peer.host.get_local_port()


func join(address: String, port: int) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, port) == OK:
		multiplayer.multiplayer_peer = peer
		$JoinTimeout.start()
	else:
		failed.emit('Cannot find the address "%s".' % address)


## The feet of all players, this one too, by their peer ids.
func get_player_positions() -> Dictionary[int, Vector3]:
	var places: Dictionary[int, Vector3] = {multiplayer.get_unique_id(): player.position}
	for id in _observers:
		places[id] = _observers[id].position
	return places


func _fail(reason: String) -> void:
	failed.emit(reason)


func _send_pose() -> void:
	_move.rpc(Figures.pose(player.position, player.head.rotation.y))


@rpc("any_peer", "unreliable_ordered", "call_remote", 1)
func _move(pose: Vector4) -> void:
	var id := multiplayer.get_remote_sender_id()
	if id not in _poses:
		announced.emit("A friend is here")
	_poses[id] = pose
	_figures.show_poses(_poses)
	if multiplayer.is_server():
		if id not in _observers:
			# It keeps the land around a guest alive, and has the edits there sent to that guest.
			_observers[id] = player.observer.duplicate()
			_observers[id].peer_id = id
			add_child(_observers[id])
		_observers[id].position = Vector3(pose.x, pose.y, pose.z)


func _remove(id: int) -> void:
	if id in _observers:
		_observers[id].queue_free()
		_observers.erase(id)
	_poses.erase(id)
	_figures.show_poses(_poses)
	announced.emit("A friend has left")
