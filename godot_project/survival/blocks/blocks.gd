class_name Blocks
## The game's blocks: the starter set, with a crop and TNT. An item is the name of a block.

## The ground withstands more than walls do, so a blast takes a house and leaves a small crater.
const GROUND: Array[String] = ["grass", "forest_grass", "snowy_grass", "path", "dirt", "stone"]
const GROUND_RESISTANCE := 7.5
## What digging gives, where that is not the block itself.
const DROPS: Dictionary[String, Dictionary] = {
	"grass": {"dirt": 1},
	"forest_grass": {"dirt": 1},
	"snowy_grass": {"dirt": 1},
	"path": {"dirt": 1},
	"stone": {"cobblestone": 1},
	"birch_log": {"log": 1},
	"door_open": {"door": 1},
	"lit_tnt": {"tnt": 1},
	"tall_grass": {"seeds": 1},
	"young_wheat": {"seeds": 1},
	"wheat": {"wheat": 1, "seeds": 2},
}
## For each item: how many are made at once, and from what.
const RECIPES: Dictionary[String, Array] = {
	"planks": [4, {"log": 1}],
	"torch": [6, {"planks": 1, "coal_ore": 1}],
	"chest": [1, {"planks": 6}],
	"door": [1, {"planks": 4}],
	"ladder": [4, {"planks": 2}],
	"stone_bricks": [4, {"cobblestone": 4}],
	"glass": [4, {"sand": 4, "coal_ore": 1}],
	"tnt": [1, {"sand": 2, "coal_ore": 2}],
}


static func make_set() -> VoxelBlockSet:
	var blocks := VoxelBlockSet.new()
	blocks.atlas = Starter.BLOCKS.atlas
	for original in Starter.BLOCKS.blocks:
		# The originals are shared by all that load the starter set.
		var block: VoxelBlock = original.duplicate()
		if block.displaceable:
			block.set_script(Plant)
		if block.resource_name in GROUND:
			block.blast_resistance = GROUND_RESISTANCE
		blocks.add_block(block)
	# Creatures cannot swim, so a moat keeps them out.
	blocks.find_block("water").path_cost = INF
	# A chest's items would go with it.
	blocks.find_block("chest").blast_resistance = INF
	for block_name: String in ["seeds", "young_wheat", "tnt", "lit_tnt"]:
		blocks.add_block(load("res://survival/blocks/%s.tres" % block_name).duplicate())
	return blocks


## Air for an item that a save still holds, though its block has left the game.
static func id_of(item: String, blocks: VoxelBlockSet) -> int:
	var block := blocks.find_block(item) if item else null
	return block.id if block else Starter.AIR


static func dig_seconds(block: VoxelBlock) -> float:
	if not block.collidable or block.alpha_mode != VoxelBlock.ALPHA_OPAQUE:
		return 0.1
	return 0.9 if block.resource_name.contains("stone") or "_ore" in block.resource_name else 0.4
