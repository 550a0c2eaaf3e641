extends SceneTree
## Writes the addon's example of an auto-tiling sheet:
##     godot --headless --path godot_project --script tools/starter_blocks/generate_road.gd

const Canvas := preload("canvas.gd")
const Ground := preload("ground_tiles.gd")
const Natural := preload("natural_tiles.gd")

const PATH := "res://addons/voxel_arena/examples/road_sheet.png"
## The peering bits of each tile, as docs/auto-tiling.md defines them.
const TEMPLATE: Array[Array] = [
	[16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
	[17, 21, 85, 81, 29, 127, 253, 113, 31, 119, -1, 245],
	[1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
	[0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
]
## How far the grass reaches in, at each pixel along an edge.
const VERGE: Array[int] = [3, 3, 3, 4, 4, 3, 2, 2, 3, 4, 4, 3, 2, 3, 3, 3]


func _init() -> void:
	var size := Vector2i.ONE * Canvas.SIZE
	var sheet := Image.create_empty(12 * size.x, 4 * size.y, false, Image.FORMAT_RGBA8)
	for row in 4:
		for column in 12:
			if TEMPLATE[row][column] >= 0:
				var tile := _draw(TEMPLATE[row][column])
				sheet.blit_rect(tile, Rect2i(Vector2i.ZERO, size), Vector2i(column, row) * size)
	quit(1 if sheet.save_png(PATH) else 0)


func _draw(bits: int) -> Image:
	var road := Canvas.new("path_top")
	var grass := Canvas.new("grass_top")
	Ground.path_top(road)
	Natural.grass_top(grass)
	for y in Canvas.SIZE:
		for x in Canvas.SIZE:
			var inset := _inset(bits, x, y)
			if inset < 0:
				road.image.set_pixel(x, y, grass.image.get_pixel(x, y))
			elif inset == 0:
				road.dot(x, y, 0)
	return road.image


## How many pixels lie between a point and the nearest verge; negative on one.
func _inset(bits: int, x: int, y: int) -> int:
	var last := Canvas.SIZE - 1
	var sides: Array[int] = [y - VERGE[x], last - x - VERGE[y], last - y - VERGE[x], x - VERGE[y]]
	var inset := last
	for side in 4:
		if bits & (1 << 2 * side) == 0:
			inset = mini(inset, sides[side])
		if bits & (2 << 2 * side) == 0:
			inset = mini(inset, maxi(sides[side], sides[(side + 1) % 4]))
	return inset
