extends Node
## The title screen. It starts a [Game] from a save slot or as a guest, and shows again afterwards.

const GAME := preload("game.tscn")
const ROW := preload("screen/slot_row.tscn")
const SLOTS := 3

var folder := "user://survival"
## Where a host listens. Port 0 is any free one.
var bind_address := "*"
var port := 24681
var game: Game

@onready var _title: Control = $Title


func _ready() -> void:
	for index in SLOTS:
		var row := ROW.instantiate()
		row.get_node("Play").pressed.connect(play.bind(index + 1))
		row.get_node("Confirm").confirmed.connect(delete.bind(index + 1))
		%Slots.add_child(row)
	_show_title("")


func play(slot_number: int) -> void:
	_open(SaveSlot.new(folder, slot_number))
	if %Invite.button_pressed:
		port = game.connection.host(bind_address, port)


func delete(slot_number: int) -> void:
	SaveSlot.new(folder, slot_number).delete()
	_show_title("")


func join() -> void:
	_open(null)
	game.screen.get_node("Curtain/Label").text = "Joining…"
	game.saves.player_name = %PlayerName.text.strip_edges()
	game.connection.join(%Address.text.strip_edges(), port)


func _open(slot: SaveSlot) -> void:
	_title.hide()
	game = GAME.instantiate()
	game.slot = slot
	game.ended.connect(_close, CONNECT_ONE_SHOT)
	add_child(game)


func _close(reason: String) -> void:
	# Without its connection, a guest's game would take itself for the host in its last frame.
	game.process_mode = PROCESS_MODE_DISABLED
	game.tree_exited.connect(_show_title.bind(reason), CONNECT_DEFERRED)
	game.queue_free()


func _show_title(message: String) -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	for row in %Slots.get_children():
		var slot := SaveSlot.new(folder, row.get_index() + 1)
		row.get_node("Play").text = slot.describe()
		row.get_node("Delete").visible = slot.is_used()
	%Message.text = message
	_title.show()
	%Slots.get_child(0).get_node("Play").grab_focus()
