## Draws the tiles of the trees and plants in deserts, forests and fields.

const Canvas := preload("canvas.gd")
const Natural := preload("natural_tiles.gd")
const Palette := preload("palette.gd")


static func cactus_side(tile: Canvas) -> void:
	tile.ramp = Palette.CACTUS
	var rib: Array[int] = [1, 3, 2, 0]
	for x in Canvas.SIZE:
		tile.box(x, 0, 1, 16, rib[x % 4] if x % 8 != 3 else 1)
	for i in 4:
		for y: int in [1, 9]:
			tile.stamp(1 + i * 4, y + i % 2 * 4, ["4", "1"])


static func cactus_top(tile: Canvas) -> void:
	tile.ramp = Palette.CACTUS
	for y in Canvas.SIZE:
		for x in Canvas.SIZE:
			var away := Vector2(x, y) - Vector2(7.5, 7.5)
			var is_rib := cos(away.angle() * 8.0) > -0.2
			tile.dot(x, y, (3 if away.length() < 6.0 else 2) - int(not is_rib))
	for spine: Vector2i in [Vector2i(3, 3), Vector2i(12, 3), Vector2i(3, 12), Vector2i(12, 12)]:
		tile.dot(spine.x, spine.y, 4)
	tile.stamp(7, 7, ["43", "34"])


static func dry_bush(tile: Canvas) -> void:
	tile.ramp = Palette.PATH
	tile.stamp(2, 4, [".....4......", ".4...3...4..", "..3.3...3...", "..2.2..3...4"])
	tile.stamp(2, 8, ["4..2.2.2..3.", ".3.1.1.1.2..", "..2.1.11.1.3", "...1101.122."])
	tile.stamp(2, 12, ["32...011....", "..11100.....", ".....00.....", ".....00....."])


static func pine_leaves(tile: Canvas) -> void:
	tile.ramp = Palette.PINE
	tile.fill(1)
	for hole in tile.spread(10):
		tile.image.fill_rect(Rect2i(hole, Vector2i(1, 3)), Color.TRANSPARENT)
	tile.scatter(10, [".2.", "202", "0.0"])
	tile.scatter(10, ["..4..", ".323.", "3.2.2"])


static func birch_bark(tile: Canvas) -> void:
	tile.ramp = Palette.BIRCH_BARK
	tile.fill(3)
	tile.scatter(6, ["44", "44", "44", "4."])
	tile.scatter(6, ["222"])
	tile.scatter(3, ["10001", ".112."])
	tile.scatter(3, ["11"])


static func birch_end(tile: Canvas) -> void:
	birch_bark(tile)
	Natural.growth_rings(tile, Palette.BIRCH_WOOD)


static func birch_leaves(tile: Canvas) -> void:
	tile.ramp = Palette.BIRCH_LEAF
	tile.fill(1)
	for hole in tile.spread(14):
		tile.image.fill_rect(Rect2i(hole, Vector2i(2, 2)), Color.TRANSPARENT)
	tile.scatter(13, ["22", "20"])
	tile.scatter(13, ["43.", "332", ".1."])


static func fern(tile: Canvas) -> void:
	tile.ramp = Palette.LEAF
	tile.stamp(0, 2, ["........4.......", ".......43.......", ".......324......"])
	tile.stamp(0, 5, ["......4.2.......", ".44....323...44.", "4.33..3.2...33.4"])
	tile.stamp(0, 8, ["..323..212.323..", ".3.22.2.1.322.3.", "...2.2..1.2.2..."])
	tile.stamp(0, 11, [".43..12.121..34.", "3.232.1.11.232.3", "..2.21101112.2.."])
	tile.stamp(0, 14, ["......1001......", ".......00......."])


static func mushroom(tile: Canvas) -> void:
	tile.ramp = Palette.PLASTER
	tile.stamp(5, 11, ["0000", ".31.", ".42.", ".42.", "4421"])
	tile.stamp(12, 14, ["1", "3"])
	tile.ramp = Palette.POPPY
	tile.stamp(3, 7, ["..3322..", ".332222.", "32222221", "11111111"])
	tile.stamp(11, 12, ["322", "111"])
	tile.ramp = Palette.DAISY
	tile.stamp(4, 7, ["...3..", ".3....", "...3.2"])


static func wheat(tile: Canvas) -> void:
	tile.ramp = Palette.WHEAT
	# Each stalk's column, and the row where its ear begins.
	for stalk: Vector2i in [
		Vector2i(1, 4), Vector2i(4, 1), Vector2i(7, 3), Vector2i(10, 0), Vector2i(13, 3)
	]:
		tile.box(stalk.x, stalk.y + 6, 1, 10 - stalk.y, 1)
		tile.box(stalk.x, 14, 1, 2, 0)
		tile.stamp(stalk.x, stalk.y, [".4", "43", "32", "43", "32", "2."])
		tile.stamp(stalk.x + 1, stalk.y + 8, [".2", "1."])
