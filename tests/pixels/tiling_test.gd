extends "res://pixels/studio.gd"
## An auto-tiled area has a border around it and none inside, however its blocks are turned.

const BORDER := Color.RED
const INSIDE := Color.GREEN
## Where the documented template has a border: each tile as three by three parts.
const TEMPLATE := [
	"### ### ### ### ..# ### ### #.. ### #.# ### ###",
	"#.# #.. ... ..# ... ... ... ... #.. ... ... ..#",
	"#.# #.# #.# #.# #.# #.. ..# #.# #.. ... ... ..#",
	"#.# #.# #.# #.# #.# #.. ..# #.# #.. #.. ### ..#",
	"#.# #.. ... ..# #.. ... ... ..# #.. ... ### ...",
	"#.# #.# #.# #.# #.. ... ... ..# #.. ..# ### ..#",
	"#.# #.# #.# #.# #.. ... ... ..# #.. ... ..# ..#",
	"#.# #.. ... ..# #.. ... ... ..# ... ... ... ..#",
	"### ### ### ### #.# #.. ..# #.# #.. ... #.. ..#",
	"### ### ### ### #.# #.. ..# #.# #.. ... ... ..#",
	"#.# #.. ... ..# ... ... ... ... #.. ... ... ..#",
	"### ### ### ### ..# ### ### #.. ### ### #.# ###",
]

var rule := VoxelTileRule.new()
var random := RandomNumberGenerator.new()


func sheet() -> Image:
	var image := Image.create_empty(36, 12, false, Image.FORMAT_RGBA8)
	for y in 12:
		var row: String = TEMPLATE[y].replace(" ", "")
		for x in 36:
			image.set_pixel(x, y, BORDER if row[x] == "#" else INSIDE)
	image.resize(36 * 4, 12 * 4, Image.INTERPOLATE_NEAREST)
	return image


func test_a_border_runs_around_each_area():
	var atlas := Image.create_empty(3 + 12 * 14, 3 + 4 * 14, false, Image.FORMAT_RGBA8)
	for x in 12:
		for y in 4:
			var place := Vector2i(x, y)
			atlas.blit_rect(
				sheet(), Rect2i(place * 12, Vector2i(12, 12)), place * 14 + Vector2i(3, 3)
			)
	use_atlas(atlas)
	blocks.atlas_margin = Vector2i(3, 3)
	blocks.atlas_separation = Vector2i(2, 2)
	blocks.tile_size = Vector2i(12, 12)
	rule.tiles = [0]
	await check_borders(define({tile_rules = [rule]}))


func test_a_sheet_may_be_an_image_of_its_own_and_be_repainted():
	var texture := ImageTexture.create_from_image(tiles_of([Color.BLUE], 1, 48))
	rule.textures = [texture]
	var red := ImageTexture.create_from_image(tiles_of([Color.RED], 1))
	var id := define({tile_rules = [rule], tile_texture = red})
	ground.set_voxel(Vector3i.ZERO, id)
	view(Vector3.ZERO)
	check_color(await shoot(), front(0), Color.BLUE)
	texture.set_image(sheet())
	await check_borders(id)


func check_borders(id: int):
	rule.match_mode = VoxelTileRule.MATCH_CORNERS_AND_SIDES
	world.ambient_occlusion = 0.0
	random.seed = 1
	view(Vector3.ZERO, 12.0)
	# Eight sections meet in the middle. Each round edits what the last one drew.
	for round in 4:
		for index in 16 * 12:
			@warning_ignore("integer_division")
			var cell := Vector3i(index % 16 - 8, index / 16 - 6, 0)
			if round == 0 or (cell.x >= 0) == (round == 1):
				ground.set_voxel(cell, id if random.randf() < 0.75 else 0, random.randi() % 96)
		check_eq(wrong_parts(await shoot()), [])
	var baked := MeshInstance3D.new()
	baked.mesh = world.bake_mesh()
	add_child(baked)
	world.visible = false
	check_eq(wrong_parts(await shoot()), [], "baked")


## A ninth of a face is a border unless all cells that it touches are filled.
func wrong_parts(image: Image) -> Array:
	var wrong := []
	for cell in ground.get_used_cells():
		for x in range(-1, 2):
			for y in range(-1, 2):
				var touched := [Vector3i(x, 0, 0), Vector3i(0, y, 0), Vector3i(x, y, 0)]
				var is_inside := touched.all(func(step): return ground.get_voxel(cell + step) != 0)
				var color := color_at(image, front(cell.x, cell.y) + Vector3(x, y, 0) / 3.0)
				if (color.g > color.r) != is_inside or color.b > 0.2:
					wrong.append([cell, x, y])
	return wrong
