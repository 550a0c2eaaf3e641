@tool
## Writes grey PNG files of 16 bits, which Godot cannot.


static func save_png(path: String, width: int, values: Array) -> void:
	var rows := StreamPeerBuffer.new()
	rows.big_endian = true
	for index in values.size():
		if index % width == 0:
			rows.put_u8(0)
		rows.put_u16(values[index])
	var header := StreamPeerBuffer.new()
	header.big_endian = true
	header.put_u32(width)
	header.put_u32(values.size() / width)
	header.put_data([16, 0, 0, 0, 0])
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.big_endian = true
	file.store_buffer([137, 80, 78, 71, 13, 10, 26, 10])
	_store_chunk(file, "IHDR", header.data_array)
	_store_chunk(file, "IDAT", rows.data_array.compress(FileAccess.COMPRESSION_DEFLATE))
	_store_chunk(file, "IEND", [])


static func _store_chunk(file: FileAccess, type: String, data: PackedByteArray) -> void:
	var body := type.to_ascii_buffer() + data
	# A gzip stream ends with the same checksum, and its length.
	var zipped := body.compress(FileAccess.COMPRESSION_GZIP)
	file.store_32(data.size())
	file.store_buffer(body)
	file.store_32(zipped.decode_u32(zipped.size() - 8))
