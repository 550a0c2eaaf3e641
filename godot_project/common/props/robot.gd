extends VoxelWorld
## A robot's figure, 14 cells tall, which faces +Z.


func _ready() -> void:
	block_set = VoxelBlockSet.new()
	var steel := _add_block(Color(0.35, 0.38, 0.45))
	var paint := _add_block(Color(0.95, 0.55, 0.15))
	var eye := _add_block(Color(0.4, 0.95, 1.0), 2.0)
	var body := add_layer("Body")
	body.fill_box(Vector3i(-3, 4, -2), Vector3i(2, 8, 1), paint)
	body.fill_box(Vector3i(-1, 9, -1), Vector3i(0, 9, 0), steel)
	body.fill_box(Vector3i(-3, 10, -2), Vector3i(2, 13, 1), paint)
	for x: int in [-3, 1]:
		body.fill_box(Vector3i(x, 0, -1), Vector3i(x + 1, 3, 0), steel)
	for x: int in [-4, 3]:
		body.fill_box(Vector3i(x, 4, -1), Vector3i(x, 8, 0), steel)
	for x: int in [-2, 1]:
		body.fill_box(Vector3i(x, 11, 1), Vector3i(x, 12, 1), eye)


func _add_block(color: Color, glow := 0.0) -> int:
	var block := VoxelBlock.new()
	block.color = color
	block.emission_energy = glow
	return block_set.add_block(block)
