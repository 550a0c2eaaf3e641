extends "harness.gd"
## The first full view of generated hills. `view` is the view distance.

const COLLISION_DISTANCE := 48
const HILL_HEIGHT := 24
const HILL_WIDTH := 128
const EYE := Vector3(0, 16, 0)

var view_distance: int:
	get:
		return int(options.view)


## The Y of the top cell of ground, or null where that is not loaded.
func height_at(_x: int, _z: int) -> Variant:
	return null


func test_view() -> void:
	prepare()
	await process_frame
	figures.load_ms = (await measure(load_world, [])).total_ms
	describe_world()
	_describe_ground()


## Says how alike the contestants' work is, from one column in each square of side 16.
func _describe_ground() -> void:
	var samples := 0
	var steps := 0
	var reach := view_distance + 64
	for z in range(8 - reach, reach, 16):
		for x in range(8 - reach, reach, 16):
			var heights := [height_at(x, z), height_at(x + 1, z), height_at(x, z + 1)]
			if null not in heights:
				samples += 1
				steps += absi(heights[1] - heights[0]) + absi(heights[2] - heights[0])
	figures.columns = samples * 256
	figures.roughness = float(steps) / maxi(samples, 1)
