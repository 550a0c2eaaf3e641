@tool
## Builds a MagicaVoxel file, in its own axes. Colour index i is `Color8(i, 255 - i, 7)`.

const NO_ROTATION := 4

var version := 150

var _models := PackedByteArray()
var _model_count := 0
var _nodes := PackedByteArray()
var _instances: Array[int] = []
var _extras := PackedByteArray()


static func color(index: int) -> String:
	return Color8(index, 255 - index, 7).to_html(false)


## Each voxel is (x, y, z, colour index). Returns the model's index.
func add_model(size: Vector3i, voxels: Array[Vector4i]) -> int:
	var content := _ints([voxels.size()])
	for voxel in voxels:
		content.append_array([voxel.x, voxel.y, voxel.z, voxel.w])
	_models += _chunk("SIZE", _ints([size.x, size.y, size.z])) + _chunk("XYZI", content)
	_model_count += 1
	return _model_count - 1


func place(model: int, at: Vector3i, layer := 0, rotation := NO_ROTATION) -> void:
	var id := 2 + 2 * _instances.size()
	_instances.append(id)
	_nodes += _transform(id, layer, {_t = "%d %d %d" % [at.x, at.y, at.z], _r = str(rotation)})
	_nodes += _chunk("nSHP", _ints([id + 1, 0, 1, model, 0]))


func add_layer(id: int, attributes: Dictionary) -> void:
	_extras += _chunk("LAYR", _ints([id]) + _dictionary(attributes) + _ints([-1]))


func add_material(index: int, properties: Dictionary) -> void:
	_extras += _chunk("MATL", _ints([index]) + _dictionary(properties))


func to_bytes() -> PackedByteArray:
	var body := _models.duplicate()
	if not _instances.is_empty():
		body += _transform(0, -1, {})
		body += _chunk("nGRP", _ints([1, 0, _instances.size()]) + _ints(_instances)) + _nodes
	var palette := PackedByteArray()
	for index in range(1, 257):
		palette.append_array([index & 255, 255 - index & 255, 7, 255])
	body += _chunk("RGBA", palette) + _extras
	var main := "MAIN".to_ascii_buffer() + _ints([0, body.size()])
	return "VOX ".to_ascii_buffer() + _ints([version]) + main + body


func save(path: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(to_bytes())
	return path


static func _transform(id: int, layer: int, frame: Dictionary) -> PackedByteArray:
	return _chunk("nTRN", _ints([id, 0, id + 1, -1, layer, 1]) + _dictionary(frame))


static func _chunk(id: String, content: PackedByteArray) -> PackedByteArray:
	return id.to_ascii_buffer() + _ints([content.size(), 0]) + content


static func _dictionary(entries: Dictionary) -> PackedByteArray:
	var bytes := _ints([entries.size()])
	for key: String in entries:
		for text: String in [key, entries[key]]:
			bytes += _ints([text.to_utf8_buffer().size()]) + text.to_utf8_buffer()
	return bytes


static func _ints(values: Array) -> PackedByteArray:
	return PackedInt32Array(values).to_byte_array()
