@tool
extends RefCounted
## One step in the undo history of a world's scene, built so that saving keeps what it changes.

const BlockIds := preload("block_ids.gd")

var _undo_redo: EditorUndoRedoManager
## The world that is changed, or what one is made from.
var _world: Node3D
var _root: Node


func _init(
	undo_redo: EditorUndoRedoManager, world: Node3D, title: String, merge := UndoRedo.MERGE_DISABLE
) -> void:
	_undo_redo = undo_redo
	_world = world
	_root = EditorInterface.get_edited_scene_root()
	undo_redo.create_action(title, merge, world, true)
	# Otherwise a resource from another file asks for another history.
	undo_redo.force_fixed_history()


## Whether the world is still there, in the scene being edited.
static func can_edit(world: Variant) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return is_instance_valid(world) and root and (world == root or root.is_ancestor_of(world))


## Whether a node comes from an instanced or inherited scene, which fixes its name and its place.
static func is_borrowed(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	if node.owner != root:
		return true
	if not ResourceLoader.exists(root.scene_file_path):
		return false
	var path := NodePath("./%s" % root.get_path_to(node))
	var state := (load(root.scene_file_path) as PackedScene).get_state()
	while state.get_node_count() > 0 and state.get_node_instance(0):
		state = state.get_node_instance(0).get_state()
		for index in state.get_node_count():
			if state.get_node_path(index) == path:
				return true
	return false


## Whether a node is, or is inside, an instance of another scene without Editable Children.
static func is_in_closed_instance(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	if not can_edit(node):
		return false
	while node and node != root:
		if node.scene_file_path and not root.is_editable_instance(node):
			return true
		node = node.owner
	return false


## [param wanted], with a number added if another child has that name.
static func free_name(parent: Node, wanted: String) -> String:
	var candidate := wanted.validate_node_name()
	var stem := candidate
	var number := 1
	while parent.has_node(candidate):
		number += 1
		candidate = "%s%d" % [stem, number]
	return candidate


func change(object: Object, property: StringName, value: Variant) -> void:
	if object is Node:
		keep_edits_of(object)
	_undo_redo.add_do_property(object, property, value)
	_undo_redo.add_undo_property(object, property, object.get(property))


## What [method restore_edits] needs, from before an edit. Null for a finite layer.
static func edits_of(layer: VoxelLayer) -> Variant:
	if layer.source == null:
		return null
	return layer.data


## Call it before [method play]. Reverting a patch writes the old cells back, and an endless layer
## would keep those as edits although its source made them.
func restore_edits(layer: VoxelLayer, edits: Variant) -> void:
	if edits != null:
		_undo_redo.add_undo_property(layer, &"data", edits)


func play(patch: VoxelPatch) -> void:
	_undo_redo.add_do_method(_world, &"apply_patch", patch)
	_undo_redo.add_undo_method(_world, &"revert_patch", patch)


## Turns on Editable Children where needed, since Godot saves nothing inside a closed instance.
func keep_edits_of(node: Node) -> void:
	var instance := node.owner if node != _root else null
	while instance and instance != _root:
		if not _root.is_editable_instance(instance):
			_undo_redo.add_do_method(_root, &"set_editable_instance", instance, true)
			_undo_redo.add_undo_method(_root, &"set_editable_instance", instance, false)
		instance = instance.owner


func add_node(parent: Node, node: Node) -> void:
	keep_edits_of(parent)
	node.name = free_name(parent, node.name)
	_undo_redo.add_do_method(parent, &"add_child", node, true)
	_undo_redo.add_do_method(node, &"set_owner", _root)
	_undo_redo.add_do_reference(node)
	_undo_redo.add_undo_method(parent, &"remove_child", node)


## For a node with no children. The undo steps run last to first.
func remove_node(node: Node) -> void:
	var parent := node.get_parent()
	_undo_redo.add_do_method(parent, &"remove_child", node)
	_undo_redo.add_undo_method(node, &"set_owner", node.owner)
	_undo_redo.add_undo_method(parent, &"move_child", node, node.get_index())
	_undo_redo.add_undo_method(parent, &"add_child", node, true)
	_undo_redo.add_undo_reference(node)


## For a node with no children. The new one takes its name, its place and its groups.
func replace_node(old: Node, new: Node) -> void:
	var parent := old.get_parent()
	new.name = old.name
	remove_node(old)
	add_node(parent, new)
	# It was given a number, since the old one is still there.
	new.name = old.name
	new.unique_name_in_owner = old.unique_name_in_owner
	for group in old.get_groups():
		if not group.begins_with("_"):
			new.add_to_group(group, true)
	_undo_redo.add_do_method(parent, &"move_child", new, old.get_index())


## The block set to change in this step: the world's, or a copy if that could not be saved.
func edit_block_set() -> VoxelBlockSet:
	var block_set := (_world as VoxelWorld).block_set
	if block_set == null:
		block_set = VoxelBlockSet.new()
	elif _is_read_only(block_set) or block_set.blocks.any(_is_read_only):
		var blocks := block_set.blocks.duplicate()
		for index in blocks.size():
			if _is_read_only(blocks[index]):
				blocks[index] = BlockIds.copy(blocks[index])
		if _is_read_only(block_set):
			block_set = block_set.duplicate()
		# At once, so that the caller finds the copies.
		_undo_redo.add_undo_property(block_set, &"blocks", block_set.blocks)
		_undo_redo.add_do_property(block_set, &"blocks", blocks)
		block_set.blocks = blocks
	# Even if it is the same: a merged step keeps only its last part's "do" half.
	change(_world, &"block_set", block_set)
	# Godot writes an external resource only if a step has called it.
	_undo_redo.add_do_method(block_set, &"emit_changed")
	_undo_redo.add_undo_method(block_set, &"emit_changed")
	return block_set


func add_blocks(blocks: Array[VoxelBlock]) -> void:
	if blocks:
		var block_set := edit_block_set()
		change(block_set, &"blocks", block_set.blocks + blocks)


func commit() -> void:
	_undo_redo.commit_action()


## Part of another scene, made by an importer, or shipped with the addon and lost by its update.
func _is_read_only(resource: Resource) -> bool:
	var file := resource.resource_path.get_slice("::", 0) if resource else ""
	if file.is_empty() or file == _root.scene_file_path:
		return false
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
	return file.get_extension() not in ["tres", "res"] or file.begins_with(addon + "/")
