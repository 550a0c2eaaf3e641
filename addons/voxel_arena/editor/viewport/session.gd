@tool
extends RefCounted
## What all tools work with.

signal hint_changed

const Ghost := preload("ghost.gd")
const PaintState := preload("../paint_state.gd")
const PatternMatch := preload("pattern_match.gd")
const Settings := preload("../tool_settings.gd")
const Stroke := preload("stroke.gd")
const WorldSetup := preload("../world_setup.gd")

var state: PaintState
var undo_redo: EditorUndoRedoManager
var settings := Settings.new()
var ghost: Ghost
## Rises whenever the voxels may have changed, so that tools know when to search them again.
var revision := 0

## The line at the bottom of the viewport.
var hint := "":
	set(value):
		if value != hint:
			hint = value
			hint_changed.emit()

## Why a click does nothing, or did nothing. It goes above the hint.
var warning := "":
	set(value):
		if value != warning:
			warning = value
			hint_changed.emit()

var _match_key := []
var _match: PatternMatch


func get_layer() -> VoxelLayer:
	var is_there := is_instance_valid(state.layer) and state.layer.get_parent() == state.world
	return state.layer if is_there else null


## What a brush puts down while it does not mix: a block's id, or the pattern that is scattered.
func get_item() -> Variant:
	var is_pattern := settings.action == Settings.Action.SCATTER and settings.scatters_pattern
	if is_pattern and settings.pattern:
		return settings.pattern
	return state.block_id


## Kept until the world may have changed, since a hover asks at each move of the mouse.
func match_patterns(items: Array) -> PatternMatch:
	var key := [items, state.world.get_instance_id(), state.world.block_set, revision]
	if key != _match_key:
		_match_key = key
		_match = PatternMatch.new(state.world, items)
	return _match


## What keeps the layer from being painted, or an empty string.
func find_obstacle() -> String:
	var layer := get_layer()
	if layer and not layer.visible:
		return 'The layer "%s" is hidden. Show it, or select another.' % layer.name
	if layer and layer.owner == null:
		return 'The layer "%s" was made by a script, and is not saved.' % layer.name
	return ""


## Null if the layer cannot be painted.
func begin_stroke(title: String) -> Stroke:
	warning = find_obstacle()
	if warning:
		return null
	if get_layer() == null:
		var setup := WorldSetup.new(undo_redo)
		state.layer = setup.add_first_layer(state.world)
		state.target_changed.emit.call_deferred()
		setup.free()
	revision += 1
	return Stroke.new(undo_redo, state.layer, title)
