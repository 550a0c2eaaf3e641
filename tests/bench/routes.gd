extends RefCounted
## The ends of the benchmark's paths over `hills`.

const Scenes := preload("scenes.gd")
const COUNT := 40
const STEPS := 100


## Pairs of cells on the ground that are [constant STEPS] apart along the grid, in all directions.
static func all() -> Array[Array]:
	var routes: Array[Array] = []
	for i in COUNT:
		var along := Scenes.cell_hash(i, 1, 0) % (STEPS + 1)
		var offset := Vector2i(along * (1 - (i & 2)), (STEPS - along) * (1 - 2 * (i & 1)))
		var middle := Vector2i(Scenes.cell_hash(i, 2, 0) % 128, Scenes.cell_hash(i, 3, 0) % 128)
		var from := middle + Vector2i(64, 64) - offset / 2
		routes.append([_on_ground(from), _on_ground(from + offset)])
	return routes


## The mean time of `find(from, to)`, in the median of five rounds.
static func usec_each(routes: Array[Array], find: Callable) -> float:
	var times := []
	for repeat in 5:
		var start := Time.get_ticks_usec()
		for route in routes:
			find.call(route[0], route[1])
		times.append(float(Time.get_ticks_usec() - start) / routes.size())
	times.sort()
	return times[2]


static func _on_ground(column: Vector2i) -> Vector3i:
	return Vector3i(column.x, Scenes.hills_height(column.x, column.y), column.y)
