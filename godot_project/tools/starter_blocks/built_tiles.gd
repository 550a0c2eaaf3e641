## Draws the tiles of masonry, carpentry and fittings.

const Canvas := preload("canvas.gd")
const Palette := preload("palette.gd")


static func cobblestone(tile: Canvas) -> void:
	tile.ramp = Palette.STONE
	tile.fill(0)
	for stone: Rect2i in [
		Rect2i(0, 0, 6, 5),
		Rect2i(6, -1, 5, 5),
		Rect2i(11, 1, 5, 5),
		Rect2i(-2, 5, 5, 6),
		Rect2i(3, 5, 5, 5),
		Rect2i(8, 4, 4, 3),
		Rect2i(8, 7, 6, 5),
		Rect2i(1, 11, 6, 5),
		Rect2i(6, 10, 4, 5),
		Rect2i(10, 12, 7, 5),
	]:
		var at := stone.position
		var shade := tile.random.randi_range(2, 3)
		tile.box(at.x, at.y + 1, stone.size.x, stone.size.y - 2, 1)
		tile.box(at.x, at.y + 1, stone.size.x - 1, stone.size.y - 3, shade)
		tile.box(at.x + 1, at.y, stone.size.x - 2, 1, shade + 1)
		tile.box(at.x + 1, at.y + stone.size.y - 2, stone.size.x - 2, 1, shade - 1)
		tile.dot(at.x, at.y + 1, shade + 1)


static func mossy_cobblestone(tile: Canvas) -> void:
	cobblestone(tile)
	tile.ramp = Palette.FOREST_GRASS
	tile.scatter(4, [".443..", "43332.", "232321", ".1.21.", "...1.."])
	tile.scatter(4, ["32", "1."])


## A variant, whose moss its own seed puts elsewhere.
static func mossy_cobblestone_2(tile: Canvas) -> void:
	mossy_cobblestone(tile)


## Courses are half a tile high, so that slabs and stairs end on a joint.
static func stone_bricks(tile: Canvas) -> void:
	tile.ramp = Palette.STONE
	tile.fill(0)
	for course in 2:
		var x := 4 + course * 8
		var y := course * 8
		tile.bevel(x, y, 15, 7, 3)
		tile.box(x, y, 1, 6, 4)
		tile.box(x + 14, y + 1, 1, 6, 2)
		tile.stamp(x + 3 + course * 5, y + 2, ["22..", ".222"])
		tile.stamp(x + 10 - course * 7, y + 4, ["22"])


static func planks(tile: Canvas) -> void:
	tile.ramp = Palette.WOOD
	var joints: Array[int] = [3, 11, 6, 14]
	for board in 4:
		var y := board * 4
		var shade := 2 + board % 2
		tile.box(0, y, 16, 3, shade)
		tile.box(0, y + 3, 16, 1, 0 if board % 2 else 1)
		tile.box(joints[board] + 1, y, 7, 1, shade + 1)
		tile.box(joints[board] + tile.random.randi_range(3, 6), y + 2, 4, 1, shade - 1)
		tile.box(joints[board] + tile.random.randi_range(9, 11), y + 1, 4, 1, shade - 1)
		tile.box(joints[board], y, 1, 3, 1)


static func brick(tile: Canvas) -> void:
	tile.ramp = Palette.PLASTER
	tile.fill(0)
	tile.ramp = Palette.BRICK
	var shades: Array[int] = [2, 3, 2, 2, 3, 2, 1, 2]
	for course in 4:
		for i in 2:
			tile.bevel(2 + i * 8 + course % 2 * 4, course * 4, 7, 3, shades[course * 2 + i])


static func roof_tiles(tile: Canvas) -> void:
	tile.ramp = Palette.ROOF
	for course in 4:
		for i in 4:
			var is_pale := tile.random.randf() < 0.3
			var rows: Array[String] = ["1221", "2321", "2321", "1110"]
			if is_pale:
				rows = ["2221", "3432", "3432", "1220"]
			tile.stamp(i * 4 + course % 2 * 2, course * 4, rows)


static func plaster(tile: Canvas) -> void:
	tile.ramp = Palette.PLASTER
	tile.fill(3)
	tile.scatter(6, ["..22", "222.", "2..."])
	tile.scatter(5, [".44", "44."])


static func glass(tile: Canvas) -> void:
	tile.ramp = Palette.GLASS
	tile.fill(2)
	tile.box(0, 0, 15, 15, 3)
	tile.box(1, 1, 14, 14, 0)
	tile.stamp(3, 3, ["..1..1", ".1..1.", "1..1..", "..1...", ".1...."])
	tile.stamp(10, 10, ["..1", ".1.", "1.."])


static func lamp(tile: Canvas) -> void:
	_lamp_in(tile, Palette.LAMP)


## Grey, for a block's colour to tint.
static func tinted_lamp(tile: Canvas) -> void:
	_lamp_in(tile, Palette.LANTERN)


static func torch(tile: Canvas) -> void:
	tile.ramp = Palette.WOOD
	tile.box(7, 7, 1, 9, 1)
	tile.box(8, 7, 1, 9, 0)
	tile.ramp = Palette.LAMP
	tile.stamp(6, 1, [".2..", ".32.", "2332", "3443", "2442", ".11."])


static func _lamp_in(tile: Canvas, ramp: Array[Color]) -> void:
	tile.ramp = ramp
	tile.fill(0)
	tile.box(1, 1, 14, 14, 1)
	for y in range(2, 14):
		for x in range(2, 14):
			tile.dot(x, y, 4 - int(Vector2(x, y).distance_to(Vector2(7.5, 7.5)) / 3.3))
	for corner: Vector2i in [Vector2i(2, 2), Vector2i(13, 2), Vector2i(2, 13), Vector2i(13, 13)]:
		tile.dot(corner.x, corner.y, 1)


static func crate(tile: Canvas) -> void:
	tile.ramp = Palette.WOOD
	tile.fill(3)
	tile.box(0, 0, 16, 1, 4)
	tile.box(0, 15, 16, 1, 1)
	tile.box(15, 0, 1, 16, 1)
	tile.box(2, 2, 12, 12, 0)
	for x: int in [3, 7, 11]:
		tile.box(x, 3, 3 if x < 11 else 2, 10, 1)
	for step in 10:
		tile.stamp(2 + step, 12 - step, ["443", ".32"])
	tile.ramp = Palette.STONE
	for corner: Vector2i in [Vector2i(0, 0), Vector2i(14, 0), Vector2i(0, 14), Vector2i(14, 14)]:
		tile.stamp(corner.x, corner.y, ["31", "10"])


static func chest_top(tile: Canvas) -> void:
	tile.ramp = Palette.BARK
	tile.fill(1)
	tile.ramp = Palette.WOOD
	tile.box(1, 1, 14, 14, 0)
	for y: int in [1, 6, 11]:
		tile.bevel(1, y, 14, 4, 2)
	tile.ramp = Palette.STONE
	for x: int in [3, 11]:
		tile.box(x, 0, 1, 16, 1)
		tile.box(x + 1, 0, 1, 16, 0)
		for y: int in [2, 8, 13]:
			tile.dot(x, y, 4)


static func chest_side(tile: Canvas) -> void:
	chest_top(tile)
	tile.ramp = Palette.BARK
	tile.box(0, 5, 16, 1, 0)


static func chest_front(tile: Canvas) -> void:
	chest_side(tile)
	tile.ramp = Palette.GOLD
	tile.stamp(6, 4, ["2221", "2110", "1110", "1110", ".00."])
	tile.ramp = Palette.BARK
	tile.box(7, 6, 2, 1, 0)


## The rails are as wide as a panel is thick, and no rung touches the top or the bottom. So the
## panel's edges show only rails.
static func ladder(tile: Canvas) -> void:
	tile.ramp = Palette.WOOD
	for y: int in [2, 7, 12]:
		tile.box(2, y, 12, 1, 4)
		tile.box(2, y + 1, 12, 1, 2)
	for x: int in [0, 14]:
		tile.box(x, 0, 1, 16, 2)
		tile.box(x + 1, 0, 1, 16, 1)
		for y: int in [2, 7, 12]:
			tile.dot(x + 1, y, 0)


## A door's lower half from +Z, with its hinge at the left. Alone, it is a gate.
static func door_bottom(tile: Canvas) -> void:
	_door_frame(tile)
	for x: int in [3, 9]:
		tile.box(x, 5, 4, 8, 0)
		tile.box(x + 1, 6, 3, 7, 2)
	tile.box(1, 15, 14, 1, 1)
	tile.ramp = Palette.STONE
	tile.stamp(0, 11, ["11", "00"])
	tile.ramp = Palette.GOLD
	tile.stamp(12, 1, ["21", "10"])


static func door_top(tile: Canvas) -> void:
	_door_frame(tile)
	tile.box(1, 0, 14, 1, 4)
	tile.box(3, 3, 10, 10, 0)
	tile.ramp = Palette.WINDOW
	for corner: Vector2i in [Vector2i(4, 4), Vector2i(9, 4), Vector2i(4, 9), Vector2i(9, 9)]:
		tile.stamp(corner.x, corner.y, ["121", "211", "110"])
	tile.ramp = Palette.WOOD
	tile.box(7, 3, 2, 10, 2)
	tile.box(3, 7, 10, 2, 2)
	tile.ramp = Palette.STONE
	tile.stamp(0, 3, ["11", "00"])


static func door_bottom_back(tile: Canvas) -> void:
	door_bottom(tile)
	tile.image.flip_x()


static func door_top_back(tile: Canvas) -> void:
	door_top(tile)
	tile.image.flip_x()


static func _door_frame(tile: Canvas) -> void:
	tile.ramp = Palette.WOOD
	tile.fill(1)
	tile.box(1, 0, 14, 16, 3)
	tile.box(1, 0, 1, 16, 4)
	tile.box(14, 0, 1, 16, 2)
