class_name Overlay
extends CanvasLayer
## What every demo draws over the world: the crosshair, the keys and messages.

const MESSAGE_SECONDS := 2.0

var _fade: Tween

@onready var keys: KeysPanel = $Keys
@onready var _message: Label = $Message
@onready var _hint: Label = $Hint
@onready var _water: ColorRect = $Water
@onready var _curtain: ColorRect = $Curtain


func _process(_delta: float) -> void:
	_hint.visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("toggle_help"):
		keys.visible = not keys.visible


## Lifts the curtain that hides the world while it is first meshed.
func reveal() -> void:
	var lift := create_tween()
	lift.tween_property(_curtain, "modulate:a", 0.0, 0.4)
	lift.tween_callback(_curtain.hide)


func announce(text: String, seconds := MESSAGE_SECONDS) -> void:
	_message.text = text
	_message.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(_message, "modulate:a", 0.0, 0.4).set_delay(seconds)


func show_water(is_under_water: bool) -> void:
	_water.visible = is_under_water
