extends RefCounted
## The land before any digging.

const RADIUS := 64
const HEIGHT := 22.0
const SOIL := 2


## The y of the lowest air in a column.
static func height_at(x: int, z: int) -> int:
	var distance := Vector2(x, z).length() + 3.0 * sin(x * 0.13) * cos(z * 0.11)
	return roundi(HEIGHT * smoothstep(50.0, 4.0, distance))


static func build(layer: VoxelLayer) -> void:
	for z in range(-RADIUS, RADIUS + 1):
		for x in range(-RADIUS, RADIUS + 1):
			var top := Vector3i(x, height_at(x, z) - 1, z)
			layer.fill_box(Vector3i(x, -4, z), top, Starter.STONE)
			layer.fill_box(top + Vector3i.DOWN * SOIL, top, Starter.DIRT)
			layer.set_voxel(top, Starter.GRASS)
