## Draws the tiles of ground, trees, water and plants.

const Canvas := preload("canvas.gd")
const Palette := preload("palette.gd")


static func grass_top(tile: Canvas) -> void:
	turf(tile, Palette.GRASS)


static func turf(tile: Canvas, ramp: Array[Color]) -> void:
	tile.ramp = ramp
	tile.fill(2)
	tile.scatter(7, [".33.", "3333", ".33."])
	tile.scatter(9, ["3.3", "1.1", ".1."])
	tile.scatter(5, ["4", "3"])


static func grass_side(tile: Canvas) -> void:
	covered_dirt(tile, Palette.GRASS, [4, 5, 5, 4, 3, 4, 6, 5, 4, 4, 5, 4, 3, 5, 6, 4])


## Dirt from the side, under a cover that hangs down by `fringe` in each column.
static func covered_dirt(tile: Canvas, ramp: Array[Color], fringe: Array[int]) -> void:
	dirt(tile)
	for x in Canvas.SIZE:
		tile.ramp = Palette.DIRT
		tile.dot(x, fringe[x], 0)
		tile.ramp = ramp
		tile.box(x, 0, 1, fringe[x], 2)
		tile.box(x, 0, 1, tile.random.randi_range(1, 2), 3)
		tile.dot(x, fringe[x] - 1, 1)


static func dirt(tile: Canvas) -> void:
	tile.ramp = Palette.DIRT
	tile.fill(2)
	tile.scatter(8, [".33", "332", ".11"])
	tile.scatter(8, ["11"])
	tile.scatter(3, ["43", "11"])


static func stone(tile: Canvas) -> void:
	tile.ramp = Palette.STONE
	tile.fill(2)
	tile.scatter(5, [".3333..", "3333333", "..333.."])
	tile.scatter(5, ["111..", "33111", "..33."])
	tile.scatter(4, ["44"])


static func sand(tile: Canvas) -> void:
	tile.ramp = Palette.SAND
	tile.fill(2)
	tile.scatter(6, ["..333.", "331113", "11...."])
	tile.scatter(7, ["4"])


static func gravel(tile: Canvas) -> void:
	tile.ramp = Palette.GRAVEL
	tile.fill(2)
	tile.scatter(14, ["11", "1."])
	tile.scatter(12, ["33", "11"])
	tile.scatter(5, ["443", "332", ".00"])


static func snow(tile: Canvas) -> void:
	tile.ramp = Palette.SNOW
	tile.fill(3)
	tile.scatter(5, [".444.", "2...2", ".222."])
	tile.scatter(4, ["1"])


static func bark(tile: Canvas) -> void:
	tile.ramp = Palette.BARK
	tile.fill(2)
	for x: int in [0, 4, 8, 12]:
		var top := tile.random.randi() % Canvas.SIZE
		tile.box(x, top, 1, 9, 1)
		tile.box(x, top + 2, 1, 5, 0)
		tile.box(x + 1, top, 1, 8, 3)
		tile.box(x + 1, top + 2, 1, 3, 4)
		tile.box(x + 1, top + 9, 1, 7, 1)
		tile.box(x + 2, top + 10, 1, 5, 3)


static func log_end(tile: Canvas) -> void:
	bark(tile)
	growth_rings(tile, Palette.WOOD)


static func growth_rings(tile: Canvas, ramp: Array[Color]) -> void:
	tile.ramp = ramp
	var rings: Array[int] = [1, 3, 4, 2, 4, 3, 2, 3]
	for y in range(1, 15):
		for x in range(1, 15):
			var away := (Vector2(x, y) - Vector2(7.5, 7.5)).abs()
			var ring := int(lerpf(maxf(away.x, away.y), away.length(), 0.5))
			tile.dot(x, y, rings[mini(ring, 7)])


static func leaves(tile: Canvas) -> void:
	tile.ramp = Palette.LEAF
	tile.fill(1)
	for hole in tile.spread(11):
		tile.image.fill_rect(Rect2i(hole, Vector2i(2, 2)), Color.TRANSPARENT)
	tile.scatter(12, [".22", "222", "00."])
	tile.scatter(11, [".43.", "3332", ".21."])


static func water(tile: Canvas) -> void:
	tile.ramp = Palette.WATER
	tile.fill(1)
	tile.scatter(5, [".0000.", "00..00"])
	tile.scatter(4, [".222..", "2...22"])
	tile.scatter(2, ["232"])


static func lava(tile: Canvas) -> void:
	tile.ramp = Palette.LAVA
	tile.fill(2)
	tile.scatter(6, [".111.", "11011", ".11.."])
	tile.scatter(5, [".33.", "3443", "..3."])


static func tall_grass(tile: Canvas) -> void:
	tile.ramp = Palette.GRASS
	# Each blade's foot, height and lean.
	for blade: Vector3i in [
		Vector3i(3, 6, -2),
		Vector3i(5, 10, -2),
		Vector3i(6, 5, -1),
		Vector3i(7, 12, 1),
		Vector3i(9, 8, 1),
		Vector3i(11, 10, 2),
		Vector3i(12, 5, 2),
	]:
		for step in blade.y:
			var along := step / (blade.y - 1.0)
			tile.dot(blade.x + roundi(blade.z * along * along), 15 - step, 1 + int(along * 3.9))


static func poppy(tile: Canvas) -> void:
	_stalks(tile)
	tile.ramp = Palette.POPPY
	tile.stamp(3, 3, [".323.", "32223", "22022", ".111."])
	tile.stamp(10, 7, ["323", "202", ".1."])


static func daisy(tile: Canvas) -> void:
	_stalks(tile)
	tile.ramp = Palette.DAISY
	tile.stamp(3, 2, [".3.3.", "33333", ".313.", "32023", ".2.2."])
	tile.stamp(10, 7, [".3.", "313", ".2."])


static func _stalks(tile: Canvas) -> void:
	tile.ramp = Palette.LEAF
	tile.stamp(5, 6, ["2", "2", "3", "3", ".3", ".3", ".2", ".2", "..2", "..1"])
	tile.stamp(9, 10, ["..3", "..3", ".3.", ".2.", "2..", "1.."])
	tile.stamp(3, 11, ["44.", ".33"])
	tile.stamp(11, 13, [".44", "33."])
