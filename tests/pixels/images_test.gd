extends "res://pixels/studio.gd"
## A block's own images, which must look as the same tiles in an atlas do.

const SIDES := [
	Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN, Vector3.BACK, Vector3.FORWARD
]
const COLORS := [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA]
const SHADER := """shader_type spatial;
#include "res://addons/voxel_arena/shaders/voxel.gdshaderinc"
void vertex() { VOXEL_VERTEX }
void fragment() { ALBEDO = voxel_albedo(UV, COLOR).rgb; }"""


func test_an_image_looks_as_an_atlas_tile_from_near_and_far_and_when_baked():
	var image := _noise(24, 24)
	var block := blocks.get_block(define({tile = 0, color = Color(1, 0.8, 0.9)}))
	use_atlas(image)
	blocks.tile_size = image.get_size()
	ground.fill_box(Vector3i(-40, -30, 0), Vector3i(40, 30, 0), block.id)
	for height: float in [2.0, 13.0, 50.0]:
		view(Vector3(0.013, 0.017, 0), height)
		block.tile_texture = null
		block.tile = 0
		var expected := await shoot()
		block.tile = -1
		block.tile_texture = ImageTexture.create_from_image(image)
		check(count_differences(await shoot(), expected) < 300, "%s cells high" % height)
	view(Vector3(0.013, 0.017, 0), 2.0)
	var drawn := await shoot()
	var baked := MeshInstance3D.new()
	baked.mesh = world.bake_mesh()
	add_child(baked)
	world.hide()
	check(count_differences(await shoot(), drawn) < 300, "baked")


func test_faces_take_their_image_then_the_blocks_then_their_slot():
	use_atlas(tiles_of([Color.WHITE], 1))
	var faces := COLORS.map(func(color): return _texture([color], 4 + 3 * COLORS.find(color)))
	faces[3] = null
	var block := blocks.get_block(define({tile = 0, face_textures = faces}))
	ground.set_voxel(Vector3i.ZERO, block.id)
	for side in SIDES.size():
		view(Vector3.ONE / 2, 2.0, SIDES[side])
		check_color(await shoot(), Vector3.ONE / 2, Color.WHITE if side == 3 else COLORS[side])
	view(Vector3.ONE / 2, 2.0, Vector3.DOWN)
	block.tile_texture = _texture([Color.YELLOW])
	check_color(await shoot(), Vector3.ONE / 2, Color.YELLOW)
	block.tile_texture.set_image(tiles_of([Color.CYAN], 1, 32))
	check_color(await shoot(), Vector3.ONE / 2, Color.CYAN, "repainted")
	ground.set_tile(Vector3i.ZERO, 0)
	check_color(await shoot(), Vector3.ONE / 2, Color.WHITE, "a painted tile wins")


func test_a_large_image_keeps_each_texel_beside_small_ones():
	var large := Image.create_empty(1100, 1100, false, Image.FORMAT_RGB8)
	large.set_pixel(1050, 1075, Color.GREEN)
	ground.set_voxel(Vector3i.ZERO, define({tile_texture = ImageTexture.create_from_image(large)}))
	ground.set_voxel(Vector3i(1, 0, 0), define({tile_texture = _texture([Color.RED])}))
	var texel := Vector3(1050.5 / 1100, 1 - 1075.5 / 1100, 1)
	view(texel, 0.02)
	var image := await shoot()
	check_color(image, texel, Color.GREEN)
	check_color(image, texel + Vector3(1.0 / 1100, 0, 0), Color.BLACK)
	view(front(1))
	check_color(await shoot(), front(1), Color.RED)


func test_a_strip_plays_its_frames_in_order_also_in_a_users_shader():
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = SHADER
	var strip := _texture(COLORS.slice(0, 4))
	var block := blocks.get_block(define({tile_texture = strip, tile_frame_rate = 3.0}))
	ground.set_voxel(Vector3i.ZERO, block.id)
	var own := define({tile_texture = strip, tile_frame_rate = 3.0, material = material})
	ground.set_voxel(Vector3i(1, 0, 0), own)
	view(front(0))
	# However slowly frames are drawn, none is skipped.
	Engine.max_physics_steps_per_frame = 4
	var seen := []
	while seen.size() < 5:
		var image := await shoot()
		var shown := COLORS.find(color_at(image, Vector3(0.5, 0.9, 1)).clamp())
		if seen.is_empty() or seen[-1] != shown:
			seen.append(shown)
			check_color(image, Vector3(0.5, 0.1, 1), COLORS[shown], "one frame fills the face")
			check_color(image, front(1), COLORS[shown], "the user's shader")
	Engine.max_physics_steps_per_frame = 8
	check_eq(seen, [0, 1, 2, 3, 0])
	block.tile_frame_rate = 0.0
	var still := await shoot()
	check_color(still, Vector3(0.5, 0.9, 1), Color.RED)
	check_color(still, Vector3(0.5, 0.1, 1), Color.YELLOW)


func test_an_atlas_with_a_margin_gaps_and_spare_pixels():
	var sheet := Image.create_empty(3 + 3 * 10 + 5, 1 + 2 * 9 + 4, false, Image.FORMAT_RGB8)
	sheet.fill(Color.WHITE)
	for slot in COLORS.size():
		var corner := Vector2i(3 + slot % 3 * 10, 1 + int(slot > 2) * 9)
		sheet.fill_rect(Rect2i(corner, Vector2i(8, 8)), COLORS[slot])
		ground.set_voxel(Vector3i(slot, 0, 0), define({tile = slot}))
	use_atlas(sheet)
	blocks.tile_size = Vector2i(8, 8)
	blocks.atlas_margin = Vector2i(3, 1)
	blocks.atlas_separation = Vector2i(2, 1)
	view(Vector3(3, 0.5, 1), 6.0)
	var image := await shoot()
	for slot in COLORS.size():
		check_color(image, front(slot), COLORS[slot])
	check_eq(count_pixels(image, func(pixel): return minf(pixel.r, pixel.g) * pixel.b > 0.2), 0)


func _texture(frame_colors: Array, side := 16) -> ImageTexture:
	return ImageTexture.create_from_image(tiles_of(frame_colors, 1, side))


func _noise(width: int, height: int) -> Image:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var image := Image.create_empty(width, height, false, Image.FORMAT_RGBA8)
	for y in height:
		for x in width:
			image.set_pixel(x, y, Color(random.randf(), float(x) / width, float(y) / height))
	return image
