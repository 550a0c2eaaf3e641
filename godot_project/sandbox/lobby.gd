extends AcceptDialog
## Asks whether to host or to join, and holds the game still meanwhile.

const Network := preload("network.gd")

@export var network: Network

var address := LineEdit.new()
var host_button: Button


func _ready() -> void:
	title = "Play together"
	ok_button_text = "Join"
	address.text = "127.0.0.1"
	address.placeholder_text = "The host's address"
	address.custom_minimum_size.x = 320
	add_child(address)
	register_text_enter(address)
	host_button = add_button("Host", false, "host")
	add_button("Play alone", true, "leave")
	confirmed.connect(func() -> void: network.join(address.text.strip_edges()))
	custom_action.connect(_choose)
	visibility_changed.connect(func() -> void: get_tree().paused = visible)


func open() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	popup_centered()
	address.grab_focus()


func _choose(action: StringName) -> void:
	hide()
	if action == &"host":
		network.host()
	else:
		network.leave()
