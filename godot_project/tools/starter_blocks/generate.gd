extends SceneTree
## Writes the addon's starter blocks and their atlas:
##     godot --headless --path godot_project --script tools/starter_blocks/generate.gd
##
## Games store block ids and atlas slots, so only ever append to the two lists here.

const Canvas := preload("canvas.gd")
const Natural := preload("natural_tiles.gd")
const Ground := preload("ground_tiles.gd")
const Plants := preload("plant_tiles.gd")
const Built := preload("built_tiles.gd")

const ATLAS_PATH := "res://addons/voxel_arena/starter/starter_atlas.png"
const BLOCKS_PATH := "res://addons/voxel_arena/starter/starter_blocks.tres"
const LAMP_LIGHT := preload("res://addons/voxel_arena/starter/lamp_light.tscn")
const COLUMNS := 8
## Games that extend the set hold the ids from 33 up, so the later blocks begin here.
const SECOND_RANGE := 1_000_001

const CROSS := {"shape": &"cross", "alpha_mode": VoxelBlock.ALPHA_CUTOUT, "collidable": false}
const PLANT := {"displaceable": true}
const FLAME := {
	"emission_energy": 1.5, "light_emission": 14, "light_emission_color": Color(1, 0.85, 0.6)
}
const LAMP_COLORS: Dictionary[String, Color] = {
	"white": Color.WHITE,
	"red": Color(1, 0.3, 0.2),
	"green": Color(0.3, 1, 0.4),
	"blue": Color(0.3, 0.5, 1),
	"purple": Color(0.8, 0.3, 1),
}
const GLASS := {"alpha_mode": VoxelBlock.ALPHA_BLEND, "roughness": 0.1}
const WATER := {
	"alpha_mode": VoxelBlock.ALPHA_BLEND,
	"roughness": 0.15,
	"double_sided": true,
	"collidable": false,
	"fluid_reach": 7,
	"fluid_renews": true,
	"path_cost": 4.0,
}
const LAVA := {
	"collidable": false,
	"emission_energy": 1.0,
	"light_emission": 15,
	"light_emission_color": Color(1, 0.7, 0.45),
	"light_absorption": 1,
	"fluid_reach": 3,
	"fluid_delay": 30,
	"path_cost": INF,
}
const LOOSE := {"falling_enabled": true}
const LEAVES := {"alpha_mode": VoxelBlock.ALPHA_CUTOUT, "double_sided": true}
const LADDER := {
	"shape": &"panel",
	"alpha_mode": VoxelBlock.ALPHA_CUTOUT,
	"double_sided": true,
	"collidable": false,
	"path_climbable": true,
}
const CRYSTAL := {
	"emission_energy": 0.2, "light_emission": 6, "light_emission_color": Color(0.5, 0.85, 1)
}

## In the order of their slots.
var _tiles: Array[Callable] = [
	Natural.grass_top,
	Natural.grass_side,
	Natural.dirt,
	Natural.stone,
	Built.cobblestone,
	Built.stone_bricks,
	Natural.sand,
	Natural.gravel,
	Natural.snow,
	Natural.bark,
	Natural.log_end,
	Built.planks,
	Built.brick,
	Built.roof_tiles,
	Built.plaster,
	Built.glass,
	Natural.leaves,
	Natural.water,
	Built.lamp,
	Natural.tall_grass,
	Natural.poppy,
	Natural.daisy,
	Built.crate,
	Built.torch,
	Built.tinted_lamp,
	Natural.lava,
	Built.ladder,
	Ground.coal_ore,
	Ground.iron_ore,
	Ground.gold_ore,
	Ground.crystal_ore,
	Ground.sandstone_side,
	Ground.sandstone_top,
	Plants.cactus_side,
	Plants.cactus_top,
	Plants.dry_bush,
	Ground.snowy_side,
	Ground.forest_top,
	Ground.forest_side,
	Plants.pine_leaves,
	Plants.birch_bark,
	Plants.birch_end,
	Plants.birch_leaves,
	Built.mossy_cobblestone,
	Ground.path_top,
	Ground.path_side,
	Built.chest_front,
	Built.chest_side,
	Built.chest_top,
	Plants.fern,
	Plants.mushroom,
	Plants.wheat,
	Ground.ice,
	Built.door_bottom,
	Built.door_top,
	Built.mossy_cobblestone_2,
	Built.door_bottom_back,
	Built.door_top_back,
]
var _block_set := VoxelBlockSet.new()
var _next_id := 1


func _init() -> void:
	var atlas := _draw_atlas()
	# The set refers to the PNG by path, whether or not that has been imported yet.
	var texture := ImageTexture.create_from_image(atlas)
	texture.take_over_path(ATLAS_PATH)
	_block_set.tile_size = Vector2i.ONE * Canvas.SIZE
	_block_set.atlas = texture
	_add_blocks()
	var failed := atlas.save_png(ATLAS_PATH) or ResourceSaver.save(_block_set, BLOCKS_PATH)
	quit(1 if failed else 0)


func _draw_atlas() -> Image:
	var side := COLUMNS * Canvas.SIZE
	var atlas := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	for slot in _tiles.size():
		var tile := Canvas.new(_tiles[slot].get_method())
		_tiles[slot].call(tile)
		# Holes take their neighbours' colour, or distant leaves would darken.
		tile.image.fix_alpha_edges()
		@warning_ignore("integer_division")
		var corner := Vector2i(slot % COLUMNS, slot / COLUMNS) * Canvas.SIZE
		atlas.blit_rect(tile.image, Rect2i(Vector2i.ZERO, tile.image.get_size()), corner)
	return atlas


## In the order of their ids.
func _add_blocks() -> void:
	_add("grass", Natural.grass_top, _faces(Natural.grass_side, Natural.grass_top, Natural.dirt))
	_add("dirt", Natural.dirt)
	_add("stone", Natural.stone)
	_add("cobblestone", Built.cobblestone)
	_add("stone_bricks", Built.stone_bricks)
	_add("sand", Natural.sand, LOOSE)
	_add("gravel", Natural.gravel, LOOSE)
	_add("snow", Natural.snow)
	_add_column("log", Natural.bark, Natural.log_end)
	_add("planks", Built.planks)
	_add("brick", Built.brick)
	_add("roof_tiles", Built.roof_tiles)
	_add("plaster", Built.plaster)
	_add("glass", Built.glass, GLASS)
	_add("leaves", Natural.leaves, LEAVES)
	_add("water", Natural.water, WATER)
	_add("lamp", Built.lamp, FLAME.merged({"scene": LAMP_LIGHT}))
	_add("tall_grass", Natural.tall_grass, CROSS.merged(PLANT))
	_add("poppy", Natural.poppy, CROSS.merged(PLANT))
	_add("daisy", Natural.daisy, CROSS.merged(PLANT))
	_add("crate", Built.crate)
	_add("stone_slab", Built.stone_bricks, {"shape": &"slab_bottom"})
	_add("wood_slab", Built.planks, {"shape": &"slab_bottom"})
	_add("stone_stairs", Built.stone_bricks, {"shape": &"stair"})
	_add("wood_stairs", Built.planks, {"shape": &"stair"})
	_add("stone_ramp", Built.cobblestone, {"shape": &"ramp"})
	_add("roof_ramp", Built.roof_tiles, {"shape": &"ramp"})
	_add("roof_outer_corner", Built.roof_tiles, {"shape": &"ramp_corner_outer"})
	_add("roof_inner_corner", Built.roof_tiles, {"shape": &"ramp_corner_inner"})
	_add("roof_slab", Built.roof_tiles, {"shape": &"slab_bottom"})
	_add("stone_wall", Built.cobblestone, {"shape": &"wall"})
	_add("wood_post", Natural.bark, {"shape": &"pole"})
	_next_id = SECOND_RANGE
	_add("torch", Built.torch, CROSS.merged(FLAME))
	for title in LAMP_COLORS:
		var color := LAMP_COLORS[title]
		var light := {"color": color, "light_emission_color": color, "light_emission": 15}
		_add(title + "_lamp", Built.tinted_lamp, light.merged({"emission_energy": 1.0}))
	_add("lava", Natural.lava, LAVA)
	_add("ladder", Built.ladder, LADDER)
	_add("coal_ore", Ground.coal_ore)
	_add("iron_ore", Ground.iron_ore)
	_add("gold_ore", Ground.gold_ore)
	_add("crystal_ore", Ground.crystal_ore, CRYSTAL)
	_add_column("sandstone", Ground.sandstone_side, Ground.sandstone_top)
	_add_column("cactus", Plants.cactus_side, Plants.cactus_top)
	_add("dry_bush", Plants.dry_bush, CROSS.merged(PLANT))
	_add("snowy_grass", Natural.snow, _faces(Ground.snowy_side, Natural.snow, Natural.dirt))
	_add(
		"forest_grass",
		Ground.forest_top,
		_faces(Ground.forest_side, Ground.forest_top, Natural.dirt)
	)
	_add("pine_leaves", Plants.pine_leaves, LEAVES)
	_add_column("birch_log", Plants.birch_bark, Plants.birch_end)
	_add("birch_leaves", Plants.birch_leaves, LEAVES)
	var moss := _rule("moss", [Built.mossy_cobblestone, Built.mossy_cobblestone_2])
	_add("mossy_cobblestone", Built.mossy_cobblestone, _rules([moss]))
	_add("path", Ground.path_top, _faces(Ground.path_side, Ground.path_top, Natural.dirt))
	var chest := _faces(Built.chest_side, Built.chest_top, Built.chest_top)
	# A block's front is at +Z.
	chest.face_tiles[4] = _tiles.find(Built.chest_front)
	_add("chest", Built.chest_front, chest)
	_add("fern", Plants.fern, CROSS.merged(PLANT))
	_add("mushroom", Plants.mushroom, CROSS.merged(PLANT))
	_add("wheat", Plants.wheat, CROSS.merged(PLANT))
	_add("ice", Ground.ice, GLASS)
	var door := _rules([_door_rule(4, Built.door_bottom), _door_rule(5, Built.door_bottom_back)])
	door.shape = &"panel"
	_add("door", Built.planks, door)
	_add("door_open", Built.planks, door.merged({"collidable": false}))
	_add("glass_pane", Built.glass, GLASS.merged({"shape": &"pane"}))
	# No walker climbs it, so that it keeps animals in.
	_add("fence", Built.planks, {"shape": &"fence", "path_cost": INF})


func _add_column(block_name: String, side: Callable, ends: Callable) -> void:
	_add(block_name, side, _faces(side, ends, ends))


func _add(block_name: String, tile: Callable, properties: Dictionary = {}) -> void:
	var block := VoxelBlock.new()
	block.id = _next_id
	_next_id += 1
	block.resource_name = block_name
	block.resource_scene_unique_id = block_name
	block.tile = _tiles.find(tile)
	for property: String in properties:
		block.set(property, properties[property])
	_block_set.add_block(block)


func _faces(side: Callable, top: Callable, bottom: Callable) -> Dictionary:
	var slots := [side, side, top, bottom, side, side].map(_tiles.find)
	return {"face_tiles": PackedInt32Array(slots)}


func _rules(rules: Array[VoxelTileRule]) -> Dictionary:
	return {"tile_rules": rules}


func _rule(rule_name: String, sheets: Array[Callable]) -> VoxelTileRule:
	var rule := VoxelTileRule.new()
	rule.resource_scene_unique_id = rule_name
	rule.tiles = sheets.map(_tiles.find)
	return rule


## The tile after `bottom` is for a cell with more of the door below it, and none above.
func _door_rule(face: int, bottom: Callable) -> VoxelTileRule:
	var rule := _rule("door_face_%d" % face, [bottom])
	rule.faces = 1 << face
	rule.match_mode = VoxelTileRule.MATCH_SIDES
	rule.columns = 2
	rule.peering_bits = [1, 16]
	return rule
