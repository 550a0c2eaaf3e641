extends ScriptedRound
## Hosts a game for a second peer in this process, and then joins that peer's.

const Lobby := preload("lobby.gd")
const Network := preload("network.gd")

const LOOPBACK := "127.0.0.1"

var _other_world := VoxelWorld.new()
var _other_network := Network.new()


func run() -> void:
	await _enter()
	var lobby: Lobby = get_tree().current_scene.get_node("Lobby")
	var other := _add_other_peer()
	var layer := play.builder.layer
	var cell := world.local_to_map(world.get_aabb().end) + Vector3i.UP

	lobby.network.bind_address = LOOPBACK
	lobby.network.port = 0
	await press("network")
	check(lobby.visible, "a key opens the lobby")
	lobby.host_button.pressed.emit()
	_other_network.port = lobby.network.port
	_other_network.join(LOOPBACK)
	var has_world := func() -> bool:
		var copy := _other_world.get_layer(layer.name)
		return copy and copy.voxel_count == layer.voxel_count
	if check(await eventually(has_world), "a guest gets the host's world"):
		_other_world.get_layer(layer.name).set_voxel(cell, Starter.STONE)
		check(await eventually(_has_block.bind(cell, Starter.STONE)), "its edit arrives")
		var figure: Node3D = _other_network.get_child(0)
		var is_seen := func() -> bool: return figure.position.distance_to(player.position) < 0.5
		check(await eventually(is_seen), "it sees the host's figure")

		_other_network.bind_address = LOOPBACK
		_other_network.port = 0
		_other_network.host()
		_other_world.get_layer(layer.name).erase_voxel(cell)
		lobby.network.port = _other_network.port
		await press("network")
		lobby.get_ok_button().pressed.emit()
		check(await eventually(_has_block.bind(cell, Starter.AIR)), "joining shows another's world")
	lobby.network.leave()
	var path := other.get_path()
	other.free()
	get_tree().set_multiplayer(null, path)


## It has the sandbox's node paths, under a MultiplayerAPI and in a World3D of its own.
func _add_other_peer() -> Node:
	var other := SubViewport.new()
	other.own_world_3d = true
	add_child(other, true)
	get_tree().set_multiplayer(SceneMultiplayer.new(), other.get_path())
	var sandbox := _add(other, Node.new(), "Sandbox")
	_other_world.collision_enabled = false
	_add(sandbox, _other_world, "World")
	_add(_other_world, VoxelSynchronizer.new(), "Synchronizer")
	_add(sandbox, _other_network, "Network")
	return other


func _add(parent: Node, child: Node, child_name: String) -> Node:
	child.name = child_name
	parent.add_child(child)
	return child


func _has_block(cell: Vector3i, block_id: int) -> bool:
	return world.get_voxel(cell) == block_id
