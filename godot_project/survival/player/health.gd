class_name Health
extends Node
## The player's hearts. Bites, blasts, long falls and long dives take them.

signal changed(points: int)
signal wounded
signal died

const FULL := 10
## The speed after a fall of four cells.
const SAFE_SPEED := 14.0
const BREATH_SECONDS := 15.0

@export var player: Player

var points := FULL:
	set(value):
		points = clampi(value, 0, FULL)
		changed.emit(points)

var _is_under_water := false
var _breath := BREATH_SECONDS


func _physics_process(delta: float) -> void:
	_breath = _breath - delta if _is_under_water else BREATH_SECONDS
	if _breath < 0.0:
		_breath = 1.0
		hurt(1)


## The host calls this on the player whom a creature bites.
@rpc("call_local")
func hurt(amount: int, push := Vector3.ZERO) -> void:
	# A player whose land is still loading cannot fight back.
	if amount <= 0 or not player.can_process():
		return
	points -= amount
	player.velocity += push
	wounded.emit()
	if points == 0:
		died.emit()


func _on_landed(speed: float) -> void:
	hurt(ceili((speed - SAFE_SPEED) / 2.0))


func _on_dived(is_under_water: bool) -> void:
	_is_under_water = is_under_water


func _on_exploded(point: Vector3, radius: float) -> void:
	var strength := 1.0 - point.distance_to(player.position) / (radius * 1.5)
	hurt(ceili(strength * FULL), point.direction_to(player.head.position) * strength * 20.0)
