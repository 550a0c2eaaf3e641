class_name Trees
## Grows trees. A root is the cell above the ground.


static func oak(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	var top := root + Vector3i.UP * random.randi_range(4, 6)
	layer.fill_sphere(top, 2.5, Starter.LEAVES)
	for bough in 3:
		var out := Vector3i(
			random.randi_range(-2, 2), random.randi_range(-1, 1), random.randi_range(-2, 2)
		)
		layer.fill_sphere(top + out, 1.8, Starter.LEAVES)
	layer.fill_box(root, top, Starter.LOG)


static func pine(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	var tip := root + Vector3i.UP * random.randi_range(9, 11)
	var radii: Array[float] = [0.0, 0.0, 1.0, 1.5, 1.0, 2.0, 1.5, 2.5]
	for down in radii.size():
		for x in range(-2, 3):
			for z in range(-2, 3):
				if Vector2(x, z).length() <= radii[down]:
					layer.set_voxel(tip + Vector3i(x, -down, z), Starter.LEAVES)
	layer.fill_box(root, tip + Vector3i.DOWN * 3, Starter.LOG)
