extends RefCounted
## Lays out a field, in which a few sprouts flower and sow the rest.

const Plant := preload("plant.gd")

const FROM := Vector3i(39, 0, 24)
const TO := Vector3i(65, 0, 44)


## Adds its plants to [param blocks].
static func build(layer: VoxelLayer, blocks: VoxelBlockSet) -> void:
	var sprout := _add_plant(blocks, Starter.TALL_GRASS, "sprout")
	for like: int in [Starter.POPPY, Starter.DAISY]:
		var flower := _add_plant(blocks, like, "field_" + blocks.get_block(like).resource_name)
		flower.sows = sprout.id
		sprout.grows_into.append(flower.id)
	for x in range(FROM.x, TO.x + 1, 2):
		layer.fill_box(Vector3i(x, -1, FROM.z), Vector3i(x, -1, TO.z), Starter.DIRT)
		layer.set_voxel(Vector3i(x, 0, FROM.z + x * 7 % 12), sprout.id)


static func count_plants(layer: VoxelLayer) -> int:
	var ids := layer.get_box(FROM, TO)
	return ids.size() - ids.count(Starter.AIR)


static func _add_plant(blocks: VoxelBlockSet, like: int, block_name: String) -> Plant:
	var block: VoxelBlock = blocks.get_block(like).duplicate()
	block.set_script(Plant)
	block.id = 0
	block.resource_name = block_name
	blocks.add_block(block)
	return block
