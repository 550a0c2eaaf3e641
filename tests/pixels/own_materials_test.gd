extends "res://pixels/studio.gd"
## A user's materials, and what `voxel.gdshaderinc` gives to their shaders.

const SHADER := """shader_type spatial;
render_mode unshaded;
#include "res://addons/voxel_arena/shaders/voxel.gdshaderinc"
void vertex() { VOXEL_VERTEX }
void fragment() { ALBEDO = %s; }
"""
const TILE := "voxel_albedo(UV, COLOR).rgb"

var material := ShaderMaterial.new()


func show_value(expression: String):
	var shader := Shader.new()
	shader.code = SHADER % expression
	material.shader = shader


func place_tiled_block(properties := {}):
	use_atlas(tiles_of([Color.RED, Color.GREEN], 2))
	ground.set_voxel(Vector3i.ZERO, define(properties.merged({tile = 1})))
	view(front(0))


func test_a_standard_material_on_a_block_and_as_the_override():
	var own := StandardMaterial3D.new()
	own.vertex_color_use_as_albedo = true
	own.vertex_color_is_srgb = true
	own.albedo_texture = ImageTexture.create_from_image(tiles_of([Color.YELLOW], 1))
	ground.set_voxel(Vector3i.ZERO, define({material = own, color = Color(0.5, 1, 1)}))
	ground.set_voxel(Vector3i(1, 0, 0), define({color = Color.CYAN}))
	view(front(0))
	var image := await shoot()
	check_color(image, front(0), Color(0.5, 1, 0))
	check_color(image, front(1), Color.CYAN)
	world.material_override = own
	check_color(await shoot(), front(1), Color.GREEN)
	world.material_override = null
	check_color(await shoot(), front(1), Color.CYAN)


func test_a_blocks_shader_follows_the_atlas():
	show_value(TILE)
	place_tiled_block({material = material})
	await check_follows_the_atlas()


func test_an_override_follows_the_atlas():
	show_value(TILE)
	place_tiled_block()
	world.flush()
	world.material_override = material
	await check_follows_the_atlas()


func test_a_shader_that_is_assigned_later_gets_the_atlas():
	place_tiled_block({material = material})
	await shoot()
	show_value(TILE)
	check_color(await shoot(), front(0), Color.GREEN)
	material.shader.code = SHADER % (TILE + ".grb")
	check_color(await shoot(), front(0), Color.RED)


func test_a_next_pass_gets_the_atlas():
	show_value(TILE)
	var first_pass := StandardMaterial3D.new()
	first_pass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	first_pass.albedo_color = Color.TRANSPARENT
	first_pass.next_pass = material
	place_tiled_block({material = first_pass})
	check_color(await shoot(), front(0), Color.GREEN)


func test_a_next_pass_that_is_added_later_gets_the_atlas():
	show_value(TILE)
	var first_pass := StandardMaterial3D.new()
	first_pass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	first_pass.albedo_color = Color.TRANSPARENT
	place_tiled_block({material = first_pass})
	check_color(await shoot(), front(0), BACKGROUND)
	first_pass.next_pass = material
	check_color(await shoot(), front(0), Color.GREEN)


func test_one_shader_material_shows_the_atlas_of_each_block_set():
	material.shader = Shader.new()
	var code := SHADER % (TILE + " + tint")
	material.shader.code = code.replace("void vertex", "uniform vec3 tint;\nvoid vertex")
	place_tiled_block({material = material})
	var other := VoxelWorld.new()
	other.block_set = blocks.duplicate()
	other.block_set.atlas = ImageTexture.create_from_image(tiles_of([Color.RED, Color.RED], 2))
	other.add_layer().set_voxel(Vector3i.RIGHT, 1)
	add_child(other)
	other.flush()
	var image := await shoot()
	check_color(image, front(0), Color.GREEN)
	check_color(image, front(1), Color.RED)
	material.set_shader_parameter("tint", Vector3(0, 0, 1))
	image = await shoot()
	check_color(image, front(0), Color.CYAN)
	check_color(image, front(1), Color.MAGENTA)


func test_a_transparent_standard_material_stays_solid_in_corners():
	var own := StandardMaterial3D.new()
	own.vertex_color_use_as_albedo = true
	var block := blocks.get_block(define({material = own}))
	ground.fill_box(Vector3i(-2, -2, 0), Vector3i(2, 2, 0), block.id)
	ground.fill_box(Vector3i(0, -2, 1), Vector3i(0, 2, 1), block.id)
	view(front(0))
	world.flush()
	own.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	await frames(2)
	check_color(await shoot(), Vector3(1.03, 0.5, 1), Color.WHITE, "a block's")
	block.material = null
	world.flush()
	world.material_override = own
	check_color(await shoot(), Vector3(1.03, 0.5, 1), Color.WHITE, "the override")


func test_a_shader_reads_the_tile_and_the_user_byte():
	show_value(
		(
			"vec3(float(voxel_tile() == 4095), float(voxel_user_data() == 255),"
			+ " float(voxel_tile() == -1 && voxel_user_data() == 0))"
		)
	)
	world.material_override = material
	ground.fill_box(Vector3i.ZERO, Vector3i(2, 0, 0), 1)
	ground.set_voxel(Vector3i(3, 0, 0), define({id = 2, shape = "stair", tile = 4095}))
	ground.set_tile(Vector3i(1, 0, 0), 4095)
	ground.set_user_data(Vector3i(2, 0, 0), 255)
	ground.set_user_data(Vector3i(3, 0, 0), 255)
	view(Vector3(2, 0.5, 1))
	var image := await shoot()
	var expected := [Color.BLUE, Color.RED, Color.GREEN, Color.YELLOW]
	for x in expected.size():
		check_color(image, front(x), expected[x])


func test_a_shader_reads_the_occlusion():
	show_value("vec3(voxel_ambient_occlusion(COLOR))")
	world.material_override = material
	ground.fill_box(Vector3i(-2, -2, 0), Vector3i(2, 2, 0), 1)
	ground.fill_box(Vector3i(0, -2, 1), Vector3i(0, 2, 1), 1)
	view(front(0))
	var image := await shoot()
	check_color(image, front(2), Color.WHITE)
	check_near(color_at(image, Vector3(1.03, 0.5, 1)).r, 0.77, 0.1)


func test_the_atlas_is_not_saved_with_the_material():
	show_value(TILE)
	place_tiled_block({material = material})
	check_color(await shoot(), front(0), Color.GREEN)
	var path := temp_path("material.tres")
	check_eq(ResourceSaver.save(material, path), OK)
	check(not FileAccess.get_file_as_string(path).contains("Texture"))
	check_color(await shoot(), front(0), Color.GREEN, "after saving")


func test_a_baked_mesh_keeps_a_shader_and_outlives_the_world():
	show_value(TILE)
	place_tiled_block({material = material, color = Color.YELLOW})
	var instance := MeshInstance3D.new()
	instance.mesh = world.bake_mesh()
	add_child(instance)
	world.visible = false
	check_color(await shoot(), front(0), Color.GREEN)
	world.free()
	blocks = null
	check_color(await screenshot(), front(0), Color.YELLOW, "the tiles go with the block set")


func check_follows_the_atlas():
	check_color(await shoot(), front(0), Color.GREEN)
	use_atlas(tiles_of([Color.RED, Color.CYAN], 2))
	check_color(await shoot(), front(0), Color.CYAN)
	blocks.atlas = null
	check_color(await shoot(), front(0), Color.WHITE)


func test_a_world_without_an_atlas_leaves_a_shared_material_alone():
	show_value(TILE)
	place_tiled_block({material = material})
	await shoot()
	var other := VoxelWorld.new()
	other.material_override = material
	other.add_layer().set_voxel(Vector3i(50, 0, 0), 1)
	add_child(other)
	other.flush()
	check_color(await shoot(), front(0), Color.GREEN)
