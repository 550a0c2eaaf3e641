extends "harness.gd"
## GridMap with only the cells of `hills` that touch air above or beside them: under 4% of them.
##
## It builds for a frame before it enters the tree, which is its fastest way to load.

var map: GridMap
var cells: Array[Vector4i] = []


func prepare() -> void:
	var ids := Scenes.cells(scene, Vector3i(1, size.x, size.x * size.y))
	for z in size.z:
		for x in size.x:
			for y in range(_lowest_exposed(x, z), Scenes.hills_height(x, z)):
				cells.append(Vector4i(x, y, z, ids[x + size.x * (y + size.y * z)]))


func load_world() -> void:
	map = _new_map()
	for cell in cells:
		map.set_cell_item(Vector3i(cell.x, cell.y, cell.z), cell.w)
	await process_frame
	root.add_child(map)


func describe_world() -> void:
	figures.triangles = 12 * map.get_used_cells().size()


func test_calls() -> void:
	map = _new_map()
	root.add_child(map)
	figures.set_ns = ns_per_cell(_set_all)
	figures.get_ns = ns_per_cell(_get_all)
	map.free()


func _new_map() -> GridMap:
	var made := GridMap.new()
	made.mesh_library = MeshLibrary.new()
	made.cell_size = Vector3.ONE
	for item in range(1, 4):
		made.mesh_library.create_item(item)
		made.mesh_library.set_item_mesh(item, BoxMesh.new())
		if collision:
			made.mesh_library.set_item_shapes(item, [BoxShape3D.new(), Transform3D.IDENTITY])
	return made


func _lowest_exposed(x: int, z: int) -> int:
	var lowest := Scenes.hills_height(x, z) - 1
	for side: Vector2i in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
		var next := (Vector2i(x, z) + side).clampi(0, size.x - 1)
		lowest = mini(lowest, Scenes.hills_height(next.x, next.y))
	return lowest


func _set_all(block: int) -> void:
	var target := map
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.set_cell_item(Vector3i(x, y, z), block)


func _get_all(_block: int) -> void:
	var target := map
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.get_cell_item(Vector3i(x, y, z))
