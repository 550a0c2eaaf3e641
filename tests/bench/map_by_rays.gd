extends "arena.gd"
## A map of 32x32 with a ray for each pixel. It also runs on the first release.


func test_map() -> void:
	prepare()
	load_world()
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	await world.wait_idle()
	var times := []
	for repeat in 9:
		var start := now_ms()
		var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
		for z in 32:
			for x in 32:
				var top := Vector3(x + 0.5, size.y, z + 0.5)
				var hit := world.raycast(top, top * Vector3(1, 0, 1))
				image.set_pixel(x, z, world.block_set.get_block(hit.block_id).color)
		times.append(now_ms() - start)
	figures.map_ms = median(times)
