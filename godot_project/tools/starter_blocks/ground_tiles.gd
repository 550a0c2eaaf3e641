## Draws the tiles of ores, and of the ground in deserts, forests and cold lands.

const Canvas := preload("canvas.gd")
const Natural := preload("natural_tiles.gd")
const Palette := preload("palette.gd")


static func coal_ore(tile: Canvas) -> void:
	_ore(tile, Palette.COAL, [".211", "1100", ".00."])


static func iron_ore(tile: Canvas) -> void:
	_ore(tile, Palette.IRON, ["221.", "1110", ".00."])


static func gold_ore(tile: Canvas) -> void:
	_ore(tile, Palette.GOLD, [".21", "210", "10."])


static func crystal_ore(tile: Canvas) -> void:
	_ore(tile, Palette.CRYSTAL, [".2.", "221", "110", ".0."])


## The lumps keep off the edges, where plain stone beside the ore would cut them.
static func _ore(tile: Canvas, ramp: Array[Color], lump: Array[String]) -> void:
	Natural.stone(tile)
	var places: Array[Vector2i] = [
		Vector2i(2, 1), Vector2i(10, 2), Vector2i(6, 6), Vector2i(1, 10), Vector2i(11, 10)
	]
	for at in places:
		tile.ramp = Palette.STONE
		tile.box(at.x + 1, at.y + lump.size(), 2, 1, 1)
		tile.ramp = ramp
		tile.stamp(at.x, at.y, lump)
	tile.stamp(7, 13, ["10"])
	tile.stamp(13, 7, ["1"])


static func sandstone_side(tile: Canvas) -> void:
	tile.ramp = Palette.SANDSTONE
	tile.fill(2)
	tile.box(0, 0, 16, 3, 3)
	tile.box(0, 9, 16, 2, 3)
	for y: int in [3, 8, 13]:
		var x := tile.random.randi() % Canvas.SIZE
		tile.box(x, y, 10, 1, 1)
		tile.box(x + 3, y, 3, 1, 0)
		tile.box(x + 1, y + 1, 7, 1, 4)
		tile.box(x + 10, y + 1, 6, 1, 1)
	tile.scatter(4, ["33"])


static func sandstone_top(tile: Canvas) -> void:
	tile.ramp = Palette.SANDSTONE
	tile.fill(3)
	tile.scatter(5, [".222.", "22222", "..44."])
	tile.scatter(4, ["1"])


static func snowy_side(tile: Canvas) -> void:
	Natural.covered_dirt(tile, Palette.SNOW, [5, 5, 6, 6, 5, 4, 4, 5, 7, 6, 5, 5, 4, 4, 5, 6])


static func forest_top(tile: Canvas) -> void:
	Natural.turf(tile, Palette.FOREST_GRASS)
	tile.ramp = Palette.LITTER
	tile.scatter(3, ["21", ".0"])
	tile.scatter(3, [".1", "0."])


static func forest_side(tile: Canvas) -> void:
	var fringe: Array[int] = [5, 4, 6, 5, 4, 3, 5, 6, 4, 5, 4, 3, 5, 6, 5, 4]
	Natural.covered_dirt(tile, Palette.FOREST_GRASS, fringe)


static func path_top(tile: Canvas) -> void:
	tile.ramp = Palette.PATH
	tile.fill(2)
	tile.scatter(6, [".333.", "33333", "..33."])
	tile.scatter(6, ["11.", ".11"])
	tile.scatter(4, ["44", "10"])


static func path_side(tile: Canvas) -> void:
	Natural.covered_dirt(tile, Palette.PATH, [3, 3, 4, 4, 3, 3, 3, 4, 3, 3, 4, 4, 4, 3, 3, 3])


static func ice(tile: Canvas) -> void:
	tile.ramp = Palette.ICE
	tile.fill(1)
	tile.scatter(5, ["..222", ".222.", "222.."])
	tile.scatter(3, ["...3", "..40", ".30.", "3..."])
	tile.scatter(3, [".3", "3."])
