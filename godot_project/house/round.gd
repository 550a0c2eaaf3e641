extends ScriptedRound
## Walks up the path and the stairs, and in at the door. So does the robot, until that is shut.

const MIDDLE := Vector3(0, 3.5, 0)
const FLOOR_HEIGHT := 2.0
const GARDEN := Vector3(0, 1, 8)
const ROOM := Vector3(-2, 2, -1)


func _play() -> void:
	player.head.face(MIDDLE)
	var is_indoors := func() -> bool: return player.position.z < MIDDLE.z + 1.0
	check(await hold_until("move_forward", is_indoors), "the house can be entered")
	check(absf(player.position.y - FLOOR_HEIGHT) < 0.2, "the stairs lead up to its floor")
	check(world.get_cell_scene(Vector3i(-3, 3, 7)) is Light3D, "the lamps give light")

	var walker: Walker = world.get_node("../Walker")
	var is_in_room := func() -> bool: return walker.position.distance_to(ROOM) < 1.0
	check(await eventually(is_in_room), "the robot finds its way in")
	world.get_layer("Layer").fill_box(Vector3i(-1, 2, 3), Vector3i(0, 4, 3), Starter.BRICK)
	check(await eventually(_is_shut_in), "a wall in the door shuts it in")


func _is_shut_in() -> bool:
	var path := NavigationServer3D.map_get_path(
		world.get_world_3d().navigation_map, ROOM, GARDEN, true
	)
	return not path.is_empty() and path[-1].distance_to(GARDEN) > 3.0
