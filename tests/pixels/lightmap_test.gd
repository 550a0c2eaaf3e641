extends "res://pixels/studio.gd"
## The lightmaps here are plain colours, since only the editor can bake.


func test_each_mesh_shows_its_own_lightmap_until_its_shape_changes():
	environment.ambient_light_color = Color.BLUE
	world.ambient_occlusion = 0.0
	ground.fill_box(Vector3i(-2, 0, 0), Vector3i(1, 0, 0), define({}))
	var colors: Array[Color] = [Color.RED, Color.GREEN]
	var images: Array[Image] = []
	var data := LightmapGIData.new()
	for index in colors.size():
		images.append(tiles_of([colors[index]], 1))
		data.add_user(world.get_path(), Rect2(0, 0, 1, 1), index, index)
	var texture := Texture2DArray.new()
	texture.create_from_images(images)
	data.lightmap_textures = [texture]
	var light := LightmapGI.new()
	light.light_data = data
	add_child(light)
	view(Vector3.ZERO)

	var image := await shoot()
	check_color(image, front(-1), Color.RED)
	check_color(image, front(0), Color.GREEN)
	ground.set_voxel(Vector3i(1, 1, 0), 1)
	image = await shoot()
	check_color(image, front(-1), Color.RED, "far from the edit")
	check_color(image, front(0), Color.BLUE, "near the edit")
	ground.erase_voxel(Vector3i(1, 1, 0))
	world.hide()
	world.show()
	check_color(await shoot(), front(0), Color.GREEN, "after the edit is undone")
