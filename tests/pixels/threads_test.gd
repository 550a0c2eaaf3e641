extends "res://pixels/studio.gd"
## Worlds that are built on a Thread, while the main thread waits for it.

const ALSO_THREADED := true
const TEXTURED := """
shader_type spatial;
uniform sampler2D picture;
void fragment() { ALBEDO = texture(picture, UV).rgb; }
"""


func test_a_world_and_its_baked_mesh_get_their_tiles():
	var post := BoxMesh.new()
	post.size = Vector3(0.5, 1, 1)
	var ids := [define({tile = 1}), define({custom_mesh = post, color = Color.YELLOW})]
	var baked := MeshInstance3D.new()
	var build := func() -> VoxelWorld:
		use_atlas(tiles_of([Color.RED, Color.GREEN], 2))
		var island := VoxelWorld.new()
		island.block_set = blocks
		island.collision_enabled = false
		var layer := island.add_layer()
		for x in ids.size():
			layer.set_voxel(Vector3i(x, 0, 0), ids[x])
		island.flush()
		baked.mesh = island.bake_mesh()
		return island
	var thread := Thread.new()
	thread.start(build)
	var built: VoxelWorld = thread.wait_to_finish()
	add_child(built)
	baked.position.y = 1
	add_child(baked)
	view(front(1))
	await frames(1)
	var image := await shoot()
	for y in 2:
		check_color(image, front(0, y), Color.GREEN)
		check_color(image, front(1, y), Color.YELLOW)
	built.get_layers()[0].set_tile(Vector3i.ZERO, 0)
	await built.wait_idle()
	check_color(await shoot(), front(0), Color.RED)


func test_meshes_and_materials_that_a_thread_makes_show():
	var build := func() -> VoxelWorld:
		var post := BoxMesh.new()
		post.size = Vector3(0.25, 1, 1)
		var texture := ImageTexture.create_from_image(tiles_of([Color.GREEN], 1))
		var standard := StandardMaterial3D.new()
		standard.albedo_texture = texture
		var shaded := ShaderMaterial.new()
		shaded.shader = Shader.new()
		shaded.shader.code = TEXTURED
		shaded.set_shader_parameter("picture", texture)
		var looks := [{custom_mesh = post, color = Color.GREEN}]
		looks += [{material = standard}, {material = shaded}]
		var island := VoxelWorld.new()
		island.block_set = VoxelBlockSet.new()
		island.collision_enabled = false
		var layer := island.add_layer()
		for x in looks.size():
			layer.set_voxel(Vector3i(x, 0, 0), define(looks[x]))
		island.block_set.blocks = blocks.blocks
		island.flush()
		return island
	world.block_set = null
	var thread := Thread.new()
	thread.start(build)
	var built: VoxelWorld = thread.wait_to_finish()
	add_child(built)
	view(front(1))
	await frames(1)
	await built.wait_idle()
	var image := await shoot()
	for x in 3:
		check_color(image, front(x), Color.GREEN)
	check_color(image, front(0) + Vector3.LEFT * 0.3, BACKGROUND)
