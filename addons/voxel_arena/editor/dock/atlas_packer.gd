@tool
extends RefCounted
## Adds the tiles of images to a copy of a block set's atlas, and makes a block for each.
##
## The atlas only grows downwards, or sideways while it has one row, so slots keep their numbers.

const BlockEdits := preload("block_edits.gd")

const MAX_SLOTS := 4096
const _MAX_SIDE := 16384
const _FLAT_NORMAL := Color(0.5, 0.5, 1.0)

## The new blocks, with no ids yet.
var blocks: Array[VoxelBlock] = []

var _old: VoxelBlockSet
var _tile_size: Vector2i
var _columns := 1
## Every slot up to the last that is in use.
var _tiles: Array[Image] = []
var _old_tile_count := 0
var _slot_by_pixels: Dictionary[PackedByteArray, int] = {}
var _slots_with_blocks: Dictionary[int, bool] = {}
## A first image becomes the atlas as it is, and so follows later changes to its file.
var _whole: Texture2D


## [param tile_size] is used only if the set has no atlas.
func _init(block_set: VoxelBlockSet, tile_size: Vector2i) -> void:
	_old = block_set if block_set and block_set.atlas else null
	_tile_size = _old.tile_size if _old else tile_size
	if _old == null:
		return
	for block: VoxelBlock in _old.blocks:
		for slot in BlockEdits.face_slots(block):
			_slots_with_blocks[slot] = true
	_adopt(_old.atlas)
	while _tiles and _tiles[-1].is_invisible() and _tiles.size() - 1 not in _slots_with_blocks:
		_tiles.pop_back()
	_old_tile_count = _tiles.size()


static func place_of(slot: int, columns: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(slot % columns, slot / columns)


## Cuts a texture into tiles of [param cut_size]. Blank tiles, and those with a block, make none.
func add(texture: Texture2D, cut_size: Vector2i) -> void:
	if _old == null and _tiles.is_empty() and cut_size == _tile_size:
		if Vector2i(texture.get_size()) % cut_size == Vector2i.ZERO:
			_whole = texture
			_adopt(texture)
			_old_tile_count = _tiles.size()
	var tiles := _cut(_read(texture), cut_size)
	var stem := texture.resource_path.get_file().get_basename().capitalize()
	for index in tiles.size():
		var tile := tiles[index]
		if tile.is_invisible():
			continue
		# Before scaling softens the edges of holes.
		var alpha := tile.detect_alpha()
		if cut_size != _tile_size:
			var shrinks := cut_size.x > _tile_size.x
			var filter := Image.INTERPOLATE_LANCZOS if shrinks else Image.INTERPOLATE_NEAREST
			tile.resize(_tile_size.x, _tile_size.y, filter)
		var slot: int = _slot_by_pixels.get_or_add(tile.get_data(), _tiles.size())
		if slot == _tiles.size():
			_tiles.append(tile)
		elif slot in _slots_with_blocks:
			continue
		_slots_with_blocks[slot] = true
		_add_block(stem if tiles.size() == 1 else "%s %d" % [stem, index + 1], slot, alpha)


## Why the result cannot be used, or nothing.
func problem() -> String:
	if _tiles.size() > MAX_SLOTS or _grid().y * _tile_size.y > _MAX_SIDE:
		var limits := [_tiles.size(), MAX_SLOTS, _MAX_SIDE]
		return "The atlas would need %d tiles. It holds at most %d, within %d pixels." % limits
	if blocks.is_empty():
		return "There is nothing to add: every tile is blank, or has a block already."
	return ""


## The properties of the block set that must change.
func set_properties() -> Dictionary:
	if _tiles.size() == _old_tile_count:
		return {atlas = _whole, tile_size = _tile_size} if _whole else {}
	var properties := {atlas = _join(_tiles, Color(0, 0, 0, 0)), tile_size = _tile_size}
	if _old and _old.normal_atlas and _old.normal_atlas.get_size() == _old.atlas.get_size():
		var normals := _cut(_read(_old.normal_atlas), _tile_size).slice(0, _old_tile_count)
		properties.normal_atlas = _join(normals, _FLAT_NORMAL)
	return properties


func _adopt(atlas: Texture2D) -> void:
	_columns = maxi(floori(atlas.get_size().x / _tile_size.x), 1)
	_tiles = _cut(_read(atlas), _tile_size)
	for slot in _tiles.size():
		_slot_by_pixels.get_or_add(_tiles[slot].get_data(), slot)


func _add_block(block_name: String, slot: int, alpha: Image.AlphaMode) -> void:
	var block := VoxelBlock.new()
	block.resource_name = block_name
	block.tile = slot
	match alpha:
		Image.ALPHA_BIT:
			block.alpha_mode = VoxelBlock.ALPHA_CUTOUT
		Image.ALPHA_BLEND:
			block.alpha_mode = VoxelBlock.ALPHA_BLEND
	blocks.append(block)


func _grid() -> Vector2i:
	var columns := _columns
	if _old_tile_count <= _columns:
		columns = maxi(columns, mini(8, floori(float(_MAX_SIDE) / _tile_size.x)))
	return Vector2i(columns, ceili(float(_tiles.size()) / columns))


func _join(tiles: Array[Image], background: Color) -> Texture2D:
	var grid := _grid()
	var size := grid * _tile_size
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(background)
	for slot in tiles.size():
		var corner := place_of(slot, grid.x) * _tile_size
		image.blit_rect(tiles[slot], Rect2i(Vector2i.ZERO, _tile_size), corner)
	# It is saved inside the block set, where an ImageTexture would take raw pixels.
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS)
	return texture


static func _cut(image: Image, size: Vector2i) -> Array[Image]:
	var tiles: Array[Image] = []
	var grid := image.get_size() / size
	for slot in grid.x * grid.y:
		tiles.append(image.get_region(Rect2i(place_of(slot, grid.x) * size, size)))
	return tiles


static func _read(texture: Texture2D) -> Image:
	var image: Image = texture.get_image().duplicate()
	if image.is_compressed():
		image.decompress()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	return image
