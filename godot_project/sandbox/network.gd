extends Node3D
## Hosts or joins a game, and shows the other players. The voxels need no code: the world's
## [VoxelSynchronizer] picks up whichever connection is made here.

signal announced(text: String)

const Robot := preload("res://common/props/robot.gd")

const PORT := 24680
const FIGURE_CELL := 0.125

@export var player: Player

## Where a host listens. Port 0 is any free one.
var bind_address := "*"
var port := PORT

var _figures: Dictionary[int, Robot] = {}


func _ready() -> void:
	multiplayer.peer_connected.connect(_add_figure)
	multiplayer.peer_disconnected.connect(_remove_figure)
	multiplayer.connection_failed.connect(_end.bind("No game answers there"))
	multiplayer.server_disconnected.connect(_end.bind("The host has left"))


func _exit_tree() -> void:
	leave()


func _physics_process(_delta: float) -> void:
	if player and _figures:
		_place_figure.rpc(player.position, player.head.rotation.y)


func host() -> void:
	leave()
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(bind_address)
	if peer.create_server(port) != OK:
		announced.emit("Cannot host: port %d is in use" % port)
		return
	multiplayer.multiplayer_peer = peer
	port = peer.host.get_local_port()
	announced.emit("Hosting on UDP port %d" % port)


func join(address: String) -> void:
	leave()
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, port) != OK:
		announced.emit("Cannot find " + address)
		return
	multiplayer.multiplayer_peer = peer
	announced.emit("Joining %s…" % address)


func leave() -> void:
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	for id: int in _figures.keys():
		_remove_figure(id)


func _end(reason: String) -> void:
	leave()
	announced.emit(reason)


func _add_figure(id: int) -> void:
	var figure := Robot.new()
	figure.cell_size = Vector3.ONE * FIGURE_CELL
	figure.collision_enabled = false
	_figures[id] = figure
	add_child(figure)


func _remove_figure(id: int) -> void:
	if id in _figures:
		_figures[id].queue_free()
		_figures.erase(id)


@rpc("any_peer", "unreliable_ordered", "call_remote", 1)
func _place_figure(feet: Vector3, yaw: float) -> void:
	var figure: Robot = _figures.get(multiplayer.get_remote_sender_id())
	if figure:
		figure.transform = Transform3D(Basis(Vector3.UP, yaw + PI), feet)
