## Labels the exhibits.

const HEADING_METRES := 0.7


## Adds text that faces -Z, [param height] metres a line.
static func add(parent: Node3D, text: String, point: Vector3, height := HEADING_METRES) -> Label3D:
	var label := Label3D.new()
	label.text = text
	label.position = point
	label.rotation.y = PI
	label.font_size = 48
	label.outline_size = 14
	label.outline_modulate = Color("1b2230")
	label.pixel_size = height / label.font_size
	label.double_sided = false
	# Above glass and water, which are also sorted as see-through.
	label.render_priority = 3
	label.outline_render_priority = 2
	parent.add_child(label)
	return label
