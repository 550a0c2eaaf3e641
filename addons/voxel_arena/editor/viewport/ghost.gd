@tool
extends Node3D
## Shows what a click would do. It is made of small worlds, so its shapes are the true ones.

const Aim := preload("aim.gd")
const GroundMarks := preload("ground_marks.gd")
const Outline := preload("outline.gd")
const PaintState := preload("../paint_state.gd")
const Settings := preload("../tool_settings.gd")

## The tint with which blocks show as they are.
const AS_BLOCKS := Color(0, 0, 0, 0)

## The cells that it covers, without their images.
var box: AABB
## One for the stroke, and one for each of its images.
var worlds: Array[VoxelWorld] = []
var marks := GroundMarks.new()

var _state: PaintState
var _settings: Settings
var _material := ShaderMaterial.new()
var _outlines: Array[Outline] = []
## What each world was last filled with.
var _keys: Array[Array] = []


func _init(state: PaintState, settings: Settings) -> void:
	_state = state
	_settings = settings
	_material.shader = preload("ghost.gdshader")
	add_child(marks)
	visible = false


## [param fill] writes the voxels to a layer, and is called only when [param key] is a new one.
## They are then moved by [param offset], which is all that following the mouse has to cost.
## [param block_set] stands in for the world's.
func show_voxels(
	key: Array,
	fill: Callable,
	offset: Vector3i,
	bounds: AABB,
	tint: Color,
	block_set: VoxelBlockSet = null
) -> void:
	if block_set == null:
		block_set = _state.world.block_set
	box = bounds
	marks.hide()
	_material.set_shader_parameter(&"tint", tint)
	var is_mirrored := _settings.is_painting()
	var images := _settings.mirror_images() if is_mirrored else ([0] as Array[int])
	var to_global := Aim.cells_to_global(_state.world)
	var color := Color.WHITE if tint == AS_BLOCKS else Color(tint, 1.0)
	while worlds.size() < images.size():
		_add_world()
	for index in worlds.size():
		var world := worlds[index]
		world.visible = index < images.size()
		_outlines[index].visible = world.visible
		if not world.visible:
			continue
		if world.block_set != block_set:
			world.block_set = block_set
		if key != _keys[index]:
			_keys[index] = key
			var layer: VoxelLayer = world.get_child(0)
			layer.clear()
			if fill.is_valid():
				fill.call(layer)
		var image := to_global * _settings.mirror_transform(images[index])
		world.transform = image.translated_local(offset)
		_outlines[index].show_box(image, box, color)
	visible = true


func show_outline(bounds: AABB, tint: Color) -> void:
	show_voxels([], Callable(), Vector3i.ZERO, bounds, tint)


## Tints the ground that the preview of a stroke has met.
func show_ground(preview: RefCounted, tint: Color) -> void:
	for node: Node3D in worlds + _outlines:
		node.hide()
	marks.show_cells(preview.get_marks(), Aim.cells_to_global(_state.world), tint)
	visible = true


## Lets go of the world's blocks, and of the memory of a large brush.
func reset() -> void:
	visible = false
	for node: Node in worlds + _outlines:
		node.free()
	worlds.clear()
	_outlines.clear()
	_keys.clear()


func _add_world() -> void:
	var world := VoxelWorld.new()
	ClassDB.class_call_static(&"VoxelArenaPreview", &"show_shapes_only", world)
	world.collision_enabled = false
	world.ambient_occlusion = 0.0
	world.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	world.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	world.material_override = _material
	world.add_child(VoxelLayer.new())
	add_child(world)
	worlds.append(world)
	_outlines.append(Outline.new())
	add_child(_outlines.back())
	_keys.append([])
