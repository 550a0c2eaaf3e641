@tool
extends RefCounted
## Makes a block of each tile of a sheet, unless it is blank or an equal one has a block.
##
## The sheet becomes the atlas of a set that has none. Any other's tiles are the blocks' own images.

const BlockBatch := preload("block_batch.gd")
const BlockEdits := preload("block_edits.gd")
const ImageBlocks := preload("image_blocks.gd")
const SheetLayout := preload("sheet_layout.gd")


static func add(
	batch: BlockBatch, block_set: VoxelBlockSet, sheet: Texture2D, layout: SheetLayout
) -> void:
	var cut := layout.set_properties()
	var is_atlas := block_set == null or block_set.atlas == null
	if is_atlas:
		batch.set_properties = cut.merged({atlas = sheet})
	elif block_set.atlas == sheet:
		is_atlas = cut.keys().all(func(key: String) -> bool: return block_set[key] == cut[key])
	var image := ImageBlocks.read(sheet)
	var seen: Dictionary[PackedByteArray, bool] = {}
	for region in _used_regions(batch, sheet, layout, is_atlas):
		seen[image.get_region(region).get_data()] = true
	var stem := sheet.resource_path.get_file().get_basename()
	for slot in layout.tile_count():
		var tile := image.get_region(layout.region_of(slot))
		if tile.is_invisible() or tile.get_data() in seen:
			continue
		seen[tile.get_data()] = true
		var properties := {alpha_mode = ImageBlocks.alpha_mode(tile)}
		if is_atlas:
			properties.tile = slot
		else:
			properties.tile_texture = AtlasTexture.new()
			properties.tile_texture.atlas = sheet
			properties.tile_texture.region = layout.region_of(slot)
			properties.tile_frame_rate = 0.0
		batch.add("%s %d" % [stem, slot + 1], properties)
	if batch.new_blocks.is_empty():
		batch.set_properties = {}
		batch.problems.append(
			"There is nothing to add: every tile is blank, or has a block already."
		)


static func _used_regions(
	batch: BlockBatch, sheet: Texture2D, layout: SheetLayout, is_atlas: bool
) -> Array[Rect2i]:
	var regions: Dictionary[Rect2i, bool] = {}
	for block in batch.old_blocks:
		for slot in BlockEdits.face_slots(block):
			if is_atlas and slot >= 0 and slot < layout.tile_count():
				regions[layout.region_of(slot)] = true
		for texture: Texture2D in BlockEdits.face_textures(block):
			if texture is AtlasTexture and texture.atlas == sheet and texture.region.has_area():
				regions[Rect2i(texture.region)] = true
	return regions.keys()
