extends ScriptedRound
## Watches the colony dig, slices the hill, and prints what the frames cost.

const Colony := preload("colony.gd")

const DUG_CELLS := 400
const CARRIERS := 100


func _play() -> void:
	var colony: Colony = get_tree().current_scene
	var walkers := colony.crowd.walkers
	check(walkers.size() == 1000, "there are a thousand walkers")
	var times: Array[int] = []
	var goal := colony.mine.floors.size() + DUG_CELLS
	var has_dug := func() -> bool:
		times.append(world.get_stats().last_frame_usec)
		return colony.mine.floors.size() >= goal
	check(await eventually(has_dug), "they dig tunnels")
	var carriers := 0
	var buried := 0
	for walker in walkers:
		carriers += int(walker.is_carrying)
		buried += int(world.get_voxel(walker.cell) != Starter.AIR)
	check(carriers >= CARRIERS, "they carry the stone out")
	check(buried <= 10, "they keep out of the rock")
	times.sort()
	print("  The world's share of 99 frames in 100: %d µs" % times[int(times.size() * 0.99)])

	var height := world.slice_height
	await press("slice_down")
	var hit := world.raycast(Vector3(4.5, 40, 4.5), Vector3(4.5, -9, 4.5))
	check(hit.cell.y == height - 1, "a key slices the hill lower")
	await press("overview")
	check(player.is_ancestor_of(get_viewport().get_camera_3d()), "a key leaves the overview")
