extends "res://pixels/studio.gd"
## Textures and normal maps turn with their block.

const TILTED_RIGHT := Color(0.85, 0.5, 0.85)
const TILTED_UP := Color(0.5, 0.85, 0.85)


func test_a_turned_block_looks_like_the_block_turned():
	var atlas := tiles_of(
		[Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA], 6
	)
	for slot in 6:
		# No turn or mirror maps this mark onto itself.
		atlas.fill_rect(Rect2i(slot * 16, 0, 12, 4), Color.WHITE)
	use_atlas(atlas)
	var block := blocks.get_block(define({face_tiles = PackedInt32Array(range(6))}))
	world.ambient_occlusion = 0.0
	for shape in ["cube", "ramp"]:
		block.shape = shape
		await check_all_orientations(block.id)


func check_all_orientations(id: int):
	ground.clear()
	ground.set_voxel(Vector3i.ZERO, id)
	world.flush()
	var unturned := world.get_meshes()
	ground.clear()
	var copies := Node3D.new()
	add_child(copies)
	var codes := range(96).filter(func(code): return code & 8 == 0)
	for index in codes.size():
		var cell := Vector3i(index & 7, index >> 3, 0) * 2
		ground.set_voxel(cell, id, codes[index])
		var copy := MeshInstance3D.new()
		copy.mesh = unturned[1]
		var turn := Transform3D(VoxelTransform.to_basis(codes[index]), world.map_to_local(cell))
		copy.transform = turn.translated_local(-Vector3.ONE / 2) * unturned[0]
		copies.add_child(copy)
	for direction: Vector3 in [Vector3(0.4, 0.5, 1), Vector3(-0.4, -0.5, -1)]:
		view(Vector3(7.5, 5.5, 0.5), 13.0, direction)
		var images := []
		for shows_world in [true, false]:
			world.visible = shows_world
			copies.visible = not shows_world
			images.append(await shoot())
		check(count_pixels(images[0], func(pixel): return pixel == Color.WHITE) > 1000)
		# One face that is wrong differs in more pixels than rounding does in all of them.
		check_near(count_differences(images[0], images[1]), 0, 8, str(direction))
	copies.free()


func test_a_flat_normal_map_changes_nothing():
	use_atlas(tiles_of([Color.WHITE], 1))
	var shapes := ["cube", "ramp", "stair"]
	for x in shapes.size():
		var id := define({tile = 0, shape = shapes[x]})
		ground.set_voxel(Vector3i(x * 2, 0, 0), id)
		ground.set_voxel(Vector3i(x * 2, 2, 0), id, VoxelTransform.FLIP_X | VoxelTransform.TIP_Z)
	ground.set_voxel(Vector3i(6, 0, 0), define({}))
	view(Vector3(3.5, 1.5, 0.5), 6.0, Vector3(0.4, 0.6, -1))
	light_from(Vector3(1, 2, -1.5))
	var plain := await shoot()
	use_normal(Color8(128, 128, 255))
	check_eq(count_differences(plain, await shoot()), 0)
	check(count_pixels(plain, func(pixel): return pixel.r > 0.5) > 3000, "it is lit")


func test_a_tilted_normal_map_faces_the_light_also_when_mirrored():
	use_atlas(tiles_of([Color.WHITE], 1))
	var codes := [0, VoxelTransform.FLIP_X, VoxelTransform.FLIP_Y]
	for y in 2:
		var id := define({tile = 0, shape = ["cube", "stair"][y]})
		for x in codes.size():
			ground.set_voxel(Vector3i(x, y, 0), id, codes[x])
	view(Vector3(1.5, 1, 1))
	var sun := light_from(Vector3(1, 0, 0.6))
	use_normal(TILTED_RIGHT)
	check_lit(await shoot(), [true, false, true])
	sun.look_at_from_position(Vector3(0, 1, 0.6), Vector3.ZERO)
	use_normal(TILTED_UP)
	check_lit(await shoot(), [true, true, false])


func use_normal(color: Color):
	blocks.normal_atlas = ImageTexture.create_from_image(tiles_of([color], 1))


func check_lit(image: Image, are_lit: Array):
	for x in are_lit.size():
		for y in 2:
			var light := color_at(image, front(x, y)).r
			check(light > 0.85 if are_lit[x] else light < 0.15, "%s at %d, %d" % [light, x, y])
