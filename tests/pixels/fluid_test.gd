extends "studio.gd"
## Flowing fluid.


func test_the_tile_of_a_stream_moves_downhill_and_that_of_its_source_stays():
	var tile := tiles_of([Color.RED], 1)
	tile.fill_rect(Rect2i(0, 0, 16, 4), Color.GREEN)
	use_atlas(tile)
	var stone := define({color = Color.BLACK})
	ground.fill_box(Vector3i(-1, -1, -1), Vector3i(8, 0, 1), stone)
	ground.fill_box(Vector3i.ZERO, Vector3i(7, 0, 0), 0)
	ground.set_voxel(Vector3i.ZERO, define({tile = 0, fluid_reach = 7, fluid_delay = 30}))
	world.ambient_occlusion = 0
	world.step(300)
	view(Vector3(2, 0, 0.5), 4.0, Vector3.UP)
	var stripes := []
	var sources := []
	for shot in 2:
		world.step(0)
		var seconds := Time.get_ticks_msec() / 1000.0
		var image := await shoot()
		var sum := Vector2.ZERO
		for step in 48:
			sum += (
				Vector2.from_angle(TAU * step / 48)
				* color_at(image, Vector3(2 + step / 48.0, 0, 0.5)).g
			)
		stripes.append(Vector2(sum.angle() / TAU, seconds))
		sources.append(
			range(8).map(func(step): return color_at(image, Vector3(0.5, 1, step / 8.0 + 0.05)))
		)
		await get_tree().create_timer(0.6).timeout
	var moved: Vector2 = stripes[1] - stripes[0]
	check_near(
		wrapf(moved.x - 0.25 * moved.y, -0.5, 0.5), 0.0, 0.05, "a quarter of a cell a second"
	)
	check_eq(sources[0], sources[1])
