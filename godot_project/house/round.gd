extends ScriptedRound
## Walks up the path and the stairs, and in at the door.

const MIDDLE := Vector3(0, 3.5, 0)
const FLOOR_HEIGHT := 2.0


func _play() -> void:
	player.head.face(MIDDLE)
	var is_indoors := func() -> bool: return player.position.z < MIDDLE.z + 1.0
	check(await hold_until("move_forward", is_indoors), "the house can be entered")
	check(absf(player.position.y - FLOOR_HEIGHT) < 0.2, "the stairs lead up to its floor")
