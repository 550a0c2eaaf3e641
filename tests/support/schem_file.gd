@tool
## Builds a Sponge schematic of version 2.


## One cell along x for each of up to 128 states, such as "minecraft:oak_log[axis=x]".
static func to_bytes(states: Array) -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	_begin_tag(stream, 10, "Schematic")
	var numbers := {Version = 2, Width = states.size(), Height = 1, Length = 1}
	for key: String in numbers:
		_begin_tag(stream, 2, key)
		stream.put_16(numbers[key])
	_begin_tag(stream, 10, "Palette")
	for index in states.size():
		_begin_tag(stream, 3, states[index])
		stream.put_32(index)
	stream.put_8(0)
	_begin_tag(stream, 7, "BlockData")
	stream.put_32(states.size())
	stream.put_data(PackedByteArray(range(states.size()) + [0]))
	return stream.data_array.compress(FileAccess.COMPRESSION_GZIP)


static func save(path: String, states: Array) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(to_bytes(states))
	return path


## The names of the blocks in the first cells along x.
static func names_in(world: VoxelWorld, count: int) -> Array:
	var name_at := func(x: int) -> String:
		var block := world.block_set.get_block(world.get_voxel(Vector3i(x, 0, 0)))
		return block.resource_name if block else ""
	return range(count).map(name_at)


static func _begin_tag(stream: StreamPeerBuffer, type: int, name: String) -> void:
	stream.put_8(type)
	stream.put_16(name.length())
	stream.put_data(name.to_ascii_buffer())
