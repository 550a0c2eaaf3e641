class_name PlayerSaves
extends Node
## Keeps each player's place, health and items in the host's save slot, and gives them back.

signal restored
signal refused(reason: String)

@export var player: Player
@export var health: Health
@export var inventory: Inventory
@export var day: DayCycle

## Null for a guest.
var slot: SaveSlot
## What the host knows a guest by.
var player_name := ""

var _is_restored := false
var _names: Dictionary[int, String] = {}


func _ready() -> void:
	multiplayer.peer_disconnected.connect(_forget)


func _exit_tree() -> void:
	save()


func sign_in() -> void:
	_sign_in.rpc_id(1, player_name)


func save() -> void:
	send_state()
	if slot:
		slot.time = day.time
		slot.write()


## Sends this player's state to the host.
func send_state() -> void:
	var status := multiplayer.multiplayer_peer.get_connection_status()
	if _is_restored and status == MultiplayerPeer.CONNECTION_CONNECTED:
		var state := {"feet": player.position, "view": player.head.rotation}
		state.merge({"health": health.points, "counts": inventory.counts, "bar": inventory.hotbar})
		_store_state.rpc_id(1, state)


func _forget(id: int) -> void:
	_names.erase(id)


@rpc("any_peer", "call_local")
func _sign_in(guest_name: String) -> void:
	var id := multiplayer.get_remote_sender_id()
	var key := "host" if id == 1 else "guest " + guest_name.to_lower()
	if key in _names.values():
		_refuse.rpc_id(id)
	elif slot:
		_names[id] = key
		_restore.rpc_id(id, slot.players.get(key, {}))


@rpc
func _refuse() -> void:
	refused.emit("Someone of that name is playing there. Choose another.")


@rpc("any_peer", "call_local")
func _store_state(state: Dictionary) -> void:
	var id := multiplayer.get_remote_sender_id()
	if id in _names:
		slot.players[_names[id]] = state


@rpc("call_local")
func _restore(state: Dictionary) -> void:
	if state:
		player.teleport(state.feet)
		player.head.rotation = state.view
		health.points = state.health
		inventory.restore(state.counts, state.bar)
	_is_restored = true
	restored.emit()
