@tool
extends RefCounted
## Makes blocks of images. Files that differ only in a face's name, such as oak_top and oak_side,
## make one.

const BlockBatch := preload("block_batch.gd")

## The faces that the last word of a file's name stands for. A later word overrules an earlier one.
const _FACES := {
	"side": [0, 1, 4, 5],
	"sides": [0, 1, 4, 5],
	"top": [2, 3],
	"up": [2, 3],
	"end": [2, 3],
	"bottom": [3],
	"down": [3],
	"right": [0],
	"east": [0],
	"left": [1],
	"west": [1],
	"front": [4],
	"south": [4],
	"back": [5],
	"north": [5],
}
const _NORMAL_MAP_WORDS := ["n", "normal"]


static func add(batch: BlockBatch, paths: PackedStringArray) -> void:
	var groups: Dictionary[String, Array] = {}
	var stems := Array(paths).map(func(path: String) -> String: return path.get_basename())
	for path in paths:
		var parts := _split(path, _NORMAL_MAP_WORDS)
		if parts[1] and parts[0] in stems:
			continue
		var texture := load(path) as Texture2D
		if read(texture) == null:
			batch.problems.append("The pixels of '%s' cannot be read." % path)
		else:
			groups.get_or_add(_group_of(texture), []).append(texture)
	var known: Dictionary[String, VoxelBlock] = {}
	for block in batch.old_blocks:
		var group := _group_of(block.tile_texture)
		if group not in known or block.resource_name == group.get_file():
			known[group] = block
	for group in groups:
		_add_group(batch, group, groups[group], known.get(group))


## Makes the opaque blocks see-through whose images at those paths have been given holes.
static func follow_alpha(batch: BlockBatch, paths: PackedStringArray) -> void:
	for block in batch.old_blocks:
		for texture: Texture2D in [block.tile_texture] + Array(block.face_textures):
			var path := texture.resource_path if texture else ""
			# A headless editor keeps the old pixels of a loaded texture.
			var ignore := ResourceLoader.CACHE_MODE_IGNORE
			var image := read(ResourceLoader.load(path, "", ignore)) if path in paths else null
			if image and block.alpha_mode == VoxelBlock.ALPHA_OPAQUE and image.detect_alpha():
				batch.update(block, {alpha_mode = alpha_mode(image)})


## Whether an image is plainly a block's, and no sheet.
static func is_one_block(texture: Texture2D, block_set: VoxelBlockSet) -> bool:
	var side := block_set.tile_size.x if block_set else 16
	var is_narrow := texture.get_width() <= side and frame_count(texture.get_size()) > 0
	if is_narrow or _split(texture.resource_path, _FACES.keys())[1]:
		return true
	var has_it := func(block: VoxelBlock) -> bool: return block and block.tile_texture == texture
	return block_set != null and block_set.blocks.any(has_it)


## How many squares fill an image from top to bottom, or 0 if they do not.
static func frame_count(size: Vector2i) -> int:
	@warning_ignore("integer_division")
	return size.y / size.x if size.x > 0 and size.y % size.x == 0 else 0


static func read(texture: Texture2D) -> Image:
	var image := texture.get_image() if texture else null
	if image and image.is_compressed():
		image = image.duplicate()
		image.decompress()
	return image


static func alpha_mode(image: Image) -> int:
	match image.detect_alpha():
		Image.ALPHA_BIT:
			return VoxelBlock.ALPHA_CUTOUT
		Image.ALPHA_BLEND:
			return VoxelBlock.ALPHA_BLEND
	return VoxelBlock.ALPHA_OPAQUE


## [param block] is the one that an earlier drop made of the group, if any.
static func _add_group(
	batch: BlockBatch, group: String, textures: Array, block: VoxelBlock
) -> void:
	if block:
		var own: Array = [block.tile_texture] + Array(block.face_textures)
		var added := textures.filter(func(texture: Texture2D) -> bool: return texture not in own)
		var kept := own.filter(func(texture: Texture2D) -> bool: return _group_of(texture) == group)
		var properties := _properties(kept + added)
		# What the user has put on a face by hand stays.
		for face in block.face_textures.size():
			if block.face_textures[face] and block.face_textures[face] not in kept:
				properties.face_textures.resize(6)
				properties.face_textures[face] = block.face_textures[face]
		properties.alpha_mode = maxi(properties.alpha_mode, block.alpha_mode)
		batch.update(block, properties if added else {alpha_mode = properties.alpha_mode})
	else:
		batch.add(group.get_file(), _properties(textures))


static func _properties(textures: Array) -> Dictionary:
	var by_word: Dictionary[String, Texture2D] = {}
	var alpha: int = VoxelBlock.ALPHA_OPAQUE
	for texture: Texture2D in textures:
		by_word[_split(texture.resource_path, _FACES.keys())[1]] = texture
		alpha = maxi(alpha, alpha_mode(read(texture)))
	var main: Texture2D = by_word.get("")
	var faces: Array[Texture2D] = []
	for word: String in _FACES:
		if word not in by_word:
			continue
		main = main if main else by_word[word]
		for face: int in _FACES[word] if by_word[word] != main else []:
			faces.resize(6)
			faces[face] = by_word[word]
	return {tile_texture = main, face_textures = faces, alpha_mode = alpha}


## The path of a texture's file, without its extension and its face.
static func _group_of(texture: Texture2D) -> String:
	if texture == null or texture.is_built_in():
		return ""
	return _split(texture.resource_path, _FACES.keys())[0]


## A path without its extension, and its last word apart if that is one of [param words].
static func _split(path: String, words: Array) -> PackedStringArray:
	var stem := path.get_basename()
	var end := maxi(stem.rfind("_"), maxi(stem.rfind("-"), stem.rfind(" ")))
	var word := stem.substr(end + 1).to_lower()
	return [stem.left(end), word] if word in words and end > stem.rfind("/") + 1 else [stem, ""]
