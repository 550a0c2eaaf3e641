extends "res://pixels/studio.gd"

const CAP := Vector3(-4.5, 1, 0.5)
const FLOOR := Vector3(0.5, -2, 0.5)


func test_the_cut_is_capped_and_lit_while_a_cave_stays_dark():
	world.ambient_occlusion = 0.0
	ground.fill_box(Vector3i(-40, -20, -40), Vector3i(40, 20, 40), define({color = Color.RED}))
	ground.fill_box(Vector3i(-40, 21, -40), Vector3i(40, 21, 40), define({color = Color.GREEN}))
	ground.fill_box(Vector3i(-2, -3, -2), Vector3i(2, -3, 2), define({color = Color.YELLOW}))
	ground.fill_box(Vector3i(-2, -2, -2), Vector3i(2, 3, 2), 0)
	view(Vector3.ZERO, 56.0, Vector3.UP)
	for is_lit: bool in [false, true]:
		world.lighting = is_lit
		world.slice_enabled = false
		check_color(await shoot(), CAP, Color.GREEN, "whole")
		world.slice_enabled = true
		var image := await shoot()
		check_color(image, CAP, Color.RED, "the cap")
		check_color(image, Vector3(24, 1, 24), Color.RED, "the cap of buried sections")
		check_color(image, FLOOR, Color.BLACK if is_lit else Color.YELLOW, "the cave")
		check_eq(count_pixels(image, func(pixel): return pixel.b > 0.2), 0, "no hole")
