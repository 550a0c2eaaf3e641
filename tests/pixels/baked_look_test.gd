extends "res://pixels/studio.gd"


func test_a_baked_mesh_looks_like_the_world():
	var atlas := tiles_of([Color(0.8, 0.5, 0.2), Color(0.2, 0.7, 0.3)], 2)
	atlas.fill_rect(Rect2i(0, 0, 12, 4), Color.WHITE)
	atlas.fill_rect(Rect2i(20, 4, 8, 8), Color.TRANSPARENT)
	use_atlas(atlas)
	var normals := tiles_of([Color(0.7, 0.6, 0.95), Color8(128, 128, 255)], 2)
	blocks.normal_atlas = ImageTexture.create_from_image(normals)
	var looks := [
		{color = Color(0.3, 0.5, 0.9), roughness = 0.5, metallic = 0.5},
		{tile = 0, shape = "stair"},
		{tile = 1, alpha_mode = VoxelBlock.ALPHA_CUTOUT, double_sided = true},
		{color = Color(1, 0.2, 0.2, 0.5), alpha_mode = VoxelBlock.ALPHA_BLEND},
		{tile = 0, color = Color(0.6, 0.6, 0.2), emission_energy = 1.0},
		{color = Color(0.7, 0.2, 0.5), custom_mesh = SphereMesh.new()},
	]
	for x in looks.size():
		ground.set_voxel(Vector3i(x - 3, 0, 0), define(looks[x]), VoxelTransform.FLIP_Z)
	ground.fill_box(Vector3i(-3, -1, -1), Vector3i(2, -1, 1), define({tile = 0}))
	light_from(Vector3(1, 2, 1.5)).light_energy = 0.6
	environment.ambient_light_color = Color(0.5, 0.5, 0.5)
	view(Vector3.ZERO, 5.0, Vector3(0.3, 0.6, 1))
	var drawn := await shoot()
	var instance := MeshInstance3D.new()
	instance.mesh = world.bake_mesh()
	add_child(instance)
	world.visible = false
	check_near(count_differences(drawn, await shoot()), 0, 50)
	check(count_pixels(drawn, func(pixel): return pixel.r > 0.2) > 10000)
