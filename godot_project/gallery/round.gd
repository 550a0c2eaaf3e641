extends ScriptedRound
## Checks that the exhibits are there and work.

const Exhibits := preload("exhibits.gd")


func _play() -> void:
	var layer := play.builder.layer
	var missing := Array(VoxelBlock.get_shape_names())
	for id: int in layer.count_blocks():
		missing.erase(String(world.block_set.get_block(id).shape))
	check(missing.is_empty(), "every shape is on show")
	check(Starter.BLOCKS.find_block("cube") == null, "the shared starter blocks are unchanged")
	check(world.get_partner(Exhibits.MERGED) != PackedVoxel.ABSENT, "a cell is merged")

	await stand_on(Exhibits.DAMAGED + Vector3i(0, -1, -2))
	await press_on(Exhibits.DAMAGED, "dig")
	check(layer.get_user_data(Exhibits.DAMAGED) > 0, "a blow damages a tough block")

	await stand_on(Exhibits.HILL + Vector3i(0, -1, -Exhibits.HILL_RADIUS - 2))
	player.head.face(top_of(Exhibits.HILL))
	var summit := Exhibits.HILL.y + Exhibits.HILL_HEIGHT
	var is_on_top := func() -> bool: return player.position.y > summit - 1.0
	check(await hold_until("move_forward", is_on_top), "the smoothed hill can be walked up")
