@tool
extends RefCounted
## Which ids a world has, with or without blocks for them.


static func block(world: VoxelWorld, id: int) -> VoxelBlock:
	return world.block_set.get_block(id) if world.block_set else null


## The ids of the block set, in its order, as keys.
static func defined(world: VoxelWorld) -> Dictionary[int, bool]:
	var ids: Dictionary[int, bool] = {}
	if world.block_set:
		for each: VoxelBlock in world.block_set.blocks:
			if each and each.id > 0:
				ids[each.id] = true
	return ids


## The ids that have a block or a voxel. A new block must not take over existing voxels.
static func taken(world: VoxelWorld) -> Dictionary[int, bool]:
	var ids := defined(world)
	for layer in world.get_layers():
		for id: int in layer.count_blocks():
			ids[id] = true
	return ids


## The colour of the cube that an id with no block is drawn as.
static func default_color(id: int) -> Color:
	var world := VoxelWorld.new()
	world.add_layer().set_voxel(Vector3i.ZERO, id)
	var color: Color = world.bake_mesh().surface_get_arrays(0)[Mesh.ARRAY_COLOR][0]
	world.free()
	return Color(color, 1.0)


## The id's block, or else a new one that looks as the id does.
static func block_or_default(world: VoxelWorld, id: int) -> VoxelBlock:
	var found := block(world, id)
	if found == null:
		found = VoxelBlock.new()
		found.id = id
		found.color = default_color(id)
	return found


## A block whose tile rules are its own too.
static func copy(original: VoxelBlock) -> VoxelBlock:
	var copied: VoxelBlock = original.duplicate()
	var rules: Array[VoxelTileRule] = []
	for rule in original.tile_rules:
		rules.append(rule.duplicate() if rule else null)
	copied.tile_rules = rules
	return copied


static func label(world: VoxelWorld, id: int) -> String:
	var found := block(world, id)
	return found.resource_name if found and found.resource_name else "Block %d" % id
