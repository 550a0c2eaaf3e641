## A cave with a pool, lit by coloured lamps.

const DEPTH := 26
## From the middle of its floor.
const ENTRANCE := Vector3i(0, 0, 13)
const LAMPS: Dictionary[Vector3i, int] = {
	Vector3i(-9, 0, -3): Starter.RED_LAMP,
	Vector3i(9, 0, -4): Starter.BLUE_LAMP,
	Vector3i(0, 0, -13): Starter.GREEN_LAMP,
	Vector3i(7, 0, 7): Starter.PURPLE_LAMP,
	Vector3i(-5, 0, 8): Starter.TORCH,
}
const HOLLOWS: Dictionary[Vector3i, float] = {
	Vector3i(0, 1, 0): 9.0,
	Vector3i(-8, 1, -2): 6.0,
	Vector3i(8, 1, -3): 6.5,
	Vector3i(0, 1, -11): 5.5,
	Vector3i(5, 1, 6): 5.5,
	Vector3i(-2, 1, 10): 6.0,
}


## Digs it around the middle of its floor, unless that has been done.
static func dig(layer: VoxelLayer, middle: Vector3i) -> void:
	if layer.get_voxel(middle + ENTRANCE) == Starter.AIR:
		return
	layer.fill_box(middle - Vector3i(17, 3, 18), middle + Vector3i(17, 12, 18), Starter.STONE)
	for centre in HOLLOWS:
		layer.fill_sphere(middle + centre, HOLLOWS[centre], Starter.AIR)
	layer.fill_box(middle - Vector3i(17, 9, 18), middle + Vector3i(17, -1, 18), Starter.STONE)
	layer.fill_box(middle - Vector3i(3, 2, 3), middle + Vector3i(2, -1, 3), Starter.WATER)
	for pillar: Vector3i in [Vector3i(-5, 0, -5), Vector3i(5, 0, 0)]:
		layer.fill_box(middle + pillar, middle + pillar + Vector3i(0, 9, 1), Starter.STONE_BRICKS)
	for cell in LAMPS:
		layer.set_voxel(middle + cell, LAMPS[cell])
