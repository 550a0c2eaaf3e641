extends "res://harness/suite.gd"
## The base of suites whose tests start with a server, to which they add clients.

const NetPeer := preload("res://support/net_peer.gd")
const Voxels := preload("res://support/voxels.gd")

const ORIGIN := Vector3i.ZERO

var server: NetPeer
var port := 0
var over_websocket := false


func _ready():
	Engine.max_fps = 120
	server = new_peer()


func new_peer() -> NetPeer:
	var peer := NetPeer.new()
	add_child(peer, true)
	return peer


func join(client: NetPeer = new_peer()) -> NetPeer:
	if port == 0:
		port = server.host(over_websocket)
	client.join(port, over_websocket)
	await until(client.synchronizer.is_synchronized, "the client joins")
	return client


func until(condition: Callable, message: String, seconds := 30.0) -> bool:
	var deadline := Time.get_ticks_msec() + seconds * 1000.0
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames(1)
	return check(condition.call(), message)


func until_voxel(peer: NetPeer, cell: Vector3i, block: int, message: String) -> void:
	await until(func(): return peer.world.get_voxel(cell) == block, message)


func until_equal(clients: Array, message: String) -> void:
	var is_equal := func(client): return client.digest() == server.digest()
	await until(func(): return clients.all(is_equal), message)
