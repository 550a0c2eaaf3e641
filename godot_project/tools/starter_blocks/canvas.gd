extends RefCounted
## One tile being drawn. Coordinates wrap, so whatever is drawn on it tiles seamlessly.

const SIZE := 16

var image := Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RGBA8)
var random := RandomNumberGenerator.new()

## The colours in use, darkest first. A shade is an index into it.
var ramp: Array[Color] = []


## Each tile has its own seed, so that redrawing one leaves the others as they were.
func _init(tile_name: String) -> void:
	random.seed = tile_name.hash()


func dot(x: int, y: int, shade: int) -> void:
	image.set_pixel(posmod(x, SIZE), posmod(y, SIZE), ramp[clampi(shade, 0, ramp.size() - 1)])


func box(x: int, y: int, width: int, height: int, shade: int) -> void:
	for row in height:
		for column in width:
			dot(x + column, y + row, shade)


func fill(shade: int) -> void:
	box(0, 0, SIZE, SIZE, shade)


## A box that is lit from the top left.
func bevel(x: int, y: int, width: int, height: int, shade: int) -> void:
	box(x, y, width, height, shade)
	box(x + 1, y + height - 1, width - 1, 1, shade - 1)
	box(x, y, width - 1, 1, shade + 1)


## Draws rows in which a digit is a shade, and any other character is left out.
func stamp(x: int, y: int, rows: Array[String]) -> void:
	for row in rows.size():
		for column in rows[row].length():
			if rows[row][column].is_valid_int():
				dot(x + column, y + row, rows[row][column].to_int())


## Stamps the same rows at evenly spread places.
func scatter(count: int, rows: Array[String]) -> void:
	for point in spread(count):
		stamp(point.x, point.y, rows)


## Random points that keep apart, since a clump would show as a pattern on a large wall.
func spread(count: int) -> Array[Vector2i]:
	var points: Array[Vector2i] = []
	for i in count:
		var best := Vector2i.ZERO
		var best_gap := -1.0
		for attempt in 12:
			var point := Vector2i(random.randi() % SIZE, random.randi() % SIZE)
			var gap := INF
			for other in points:
				gap = minf(gap, offset(point, other).length())
			if gap > best_gap:
				best = point
				best_gap = gap
		points.append(best)
	return points


## The shortest way between two points, which may cross an edge.
static func offset(from: Vector2i, to: Vector2i) -> Vector2i:
	return Vector2i(wrapi(to.x - from.x, -8, 8), wrapi(to.y - from.y, -8, 8))
