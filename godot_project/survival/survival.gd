extends Node
## The title screen. It starts a [Game] from a save slot or as a guest, and shows again afterwards.

const GAME := preload("game.tscn")
const SLOTS := 3

var folder := "user://survival"
## Where a host listens. Port 0 is any free one.
var bind_address := "*"
var port := 24681
var game: Game

@onready var _title: Control = $Title


func _ready() -> void:
	for index in SLOTS:
		var button := Button.new()
		button.custom_minimum_size.y = 44
		button.pressed.connect(play.bind(index + 1))
		%Slots.add_child(button)
	_show_title("")


func play(slot_number: int) -> void:
	_open(SaveSlot.new(folder, slot_number))
	if %Invite.button_pressed:
		port = game.friends.host(bind_address, port)


func join() -> void:
	_open(null)
	game.progress.player_name = %PlayerName.text.strip_edges()
	game.friends.join(%Address.text.strip_edges(), port)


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
	for button: Button in %Slots.get_children():
		button.text = SaveSlot.new(folder, button.get_index() + 1).describe()
	%Message.text = message
	_title.show()
	%Slots.get_child(0).grab_focus()
