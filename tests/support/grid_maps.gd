extends RefCounted
## Grid maps to convert.

## Each is a set of a [GridMap]'s properties.
const SETTINGS := [
	{cell_size = Vector3.ONE},
	{cell_size = Vector3(2, 2, 2), cell_center_y = false},
	{cell_size = Vector3(2, 1.5, 2.5), cell_center_x = false, cell_scale = 1.3},
]


## Its items are a textured prism under a mesh transform, and a box with no material.
static func library() -> MeshLibrary:
	var image := Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	for index in 4:
		image.set_pixel(index % 2, index >> 1, Color.from_hsv(index / 4.0, 1, 1))
	var prism := PrismMesh.new()
	prism.left_to_right = 0.2
	prism.material = StandardMaterial3D.new()
	prism.material.albedo_texture = ImageTexture.create_from_image(image)
	prism.material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	var box := BoxMesh.new()
	box.size = Vector3(0.9, 0.3, 0.5)
	var result := MeshLibrary.new()
	add_item(result, 0, "roof", prism)
	var turned := Basis(Vector3(1, 2, 3).normalized(), 0.4).scaled(Vector3.ONE * 0.7)
	result.set_item_mesh_transform(0, Transform3D(turned, Vector3(0.1, 0.2, -0.05)))
	add_item(result, 7, "plank", box)
	return result


static func add_item(to: MeshLibrary, item: int, item_name: String, mesh: Mesh, shapes := []):
	to.create_item(item)
	to.set_item_name(item, item_name)
	to.set_item_mesh(item, mesh)
	to.set_item_shapes(item, shapes)


## Each item in all 24 orientations, in the XY plane. [param gap] is the step from one to the next.
static func filled(with: MeshLibrary, properties: Dictionary, gap := 1) -> GridMap:
	var grid_map := GridMap.new()
	grid_map.name = "Level"
	grid_map.mesh_library = with
	for property: String in properties:
		grid_map.set(property, properties[property])
	var items := with.get_item_list()
	for index in items.size() * 24:
		var cell := Vector3i(index % 8 - 4, (index >> 3) - 3, 0) * gap
		grid_map.set_cell_item(cell, items[floori(index / 24.0)], index % 24)
	return grid_map
