@tool
extends RefCounted
## What one drop does to a block set. It changes nothing itself.

## The set's blocks as they are now.
var old_blocks: Array[VoxelBlock] = []
## They have no ids yet.
var new_blocks: Array[VoxelBlock] = []
## The properties to set, by the id of an old block.
var changes: Dictionary[int, Dictionary] = {}
var set_properties := {}
## The id of an old block that the drop is about, changed or not.
var found_id := 0
## What was left out, and why.
var problems := PackedStringArray()

var _names: Dictionary[String, bool] = {}


func _init(block_set: VoxelBlockSet) -> void:
	for block: VoxelBlock in block_set.blocks if block_set else []:
		if block and block.id > 0:
			old_blocks.append(block)
			_names[block.resource_name] = true


## The name gets a number if another block has it.
func add(block_name: String, properties: Dictionary) -> void:
	var block := VoxelBlock.new()
	block.resource_name = block_name
	var number := 1
	while block.resource_name in _names:
		number += 1
		block.resource_name = "%s %d" % [block_name, number]
	_names[block.resource_name] = true
	for property: StringName in properties:
		block.set(property, properties[property])
	new_blocks.append(block)


func update(block: VoxelBlock, properties: Dictionary) -> void:
	found_id = block.id
	for property: StringName in properties:
		if block.get(property) != properties[property]:
			changes.get_or_add(block.id, {})[property] = properties[property]
