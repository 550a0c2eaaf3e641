extends RefCounted
## The benchmark's scenes. Integer maths only, so that the mesher's benchmark has the same cells.

const SIZES := {
	"hills": Vector3i(256, 64, 256),
	"noise": Vector3i(64, 64, 64),
	"solid": Vector3i(128, 128, 128),
}


static func cell_hash(x: int, y: int, z: int) -> int:
	var h := ((x * 73856093) ^ (y * 19349663) ^ (z * 83492791)) & 0xFFFFFFFF
	h = ((h ^ (h >> 15)) * 0x2C1B3C6D) & 0xFFFFFFFF
	h = ((h ^ (h >> 12)) * 0x297A2D39) & 0xFFFFFFFF
	return h ^ (h >> 15)


static func hills_height(x: int, z: int) -> int:
	@warning_ignore("integer_division")
	return 16 + _wave(x + z / 2, 48) / 3 + _wave(z + x / 3, 29) / 2 + _wave(x * 2 + z, 11) / 4


## Where a ray down a column lands.
static func top(scene: String, x: int, z: int) -> int:
	if scene == "hills":
		return hills_height(x, z)
	var y: int = SIZES[scene].y
	while scene == "noise" and y > 0 and _noise_block(x, y - 1, z) == 0:
		y -= 1
	return y


## The block of each cell, at the index `strides.dot(cell)`.
static func cells(scene: String, strides: Vector3i) -> PackedInt32Array:
	var size: Vector3i = SIZES[scene]
	var ids := PackedInt32Array()
	ids.resize(size.x * size.y * size.z)
	ids.fill(3 if scene == "solid" else 0)
	for z in size.z:
		for x in size.x:
			var column := x * strides.x + z * strides.z
			if scene == "hills":
				var height := hills_height(x, z)
				for y in height:
					ids[column + y * strides.y] = 3 if y < height - 4 else 2 - int(y == height - 1)
			elif scene == "noise":
				for y in size.y:
					ids[column + y * strides.y] = _noise_block(x, y, z)
	return ids


static func _wave(value: int, period: int) -> int:
	return absi(value % (2 * period) - period)


static func _noise_block(x: int, y: int, z: int) -> int:
	var h := cell_hash(x, y, z)
	return 1 + (h >> 1) % 3 if h & 1 else 0
