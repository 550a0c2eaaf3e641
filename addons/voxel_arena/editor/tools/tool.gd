@tool
extends RefCounted
## What the painter asks of a tool. An aim may have hit nothing.

const Aim := preload("../viewport/aim.gd")
const Cells := preload("../viewport/cells.gd")
const Ghost := preload("../viewport/ghost.gd")
const Session := preload("../viewport/session.gd")
const Settings := preload("../tool_settings.gd")
const Shortcuts := preload("../shortcuts.gd")
const Stroke := preload("../viewport/stroke.gd")

const TOO_LARGE := "That is too many cells for one stroke."
## Meshing a larger ghost would lag behind the mouse, so it shows only as an outline.
const MAX_GHOST_CELLS := 300_000

var session: Session
var settings: Settings


func _init(of_session: Session) -> void:
	session = of_session
	settings = session.settings


func hover(_aim: Aim) -> void:
	pass


## Says whether a drag has begun.
func press(_aim: Aim) -> bool:
	return false


func drag(_aim: Aim) -> void:
	pass


func release(_aim: Aim) -> void:
	pass


## Keeps what has been painted, and drops what has only been shown.
func interrupt() -> void:
	pass


func cancel() -> void:
	interrupt()


func resize(step: int) -> void:
	settings.set_size(settings.get_size() + step)


func lift(step: int) -> void:
	settings.set_level(settings.grid_levels[settings.get_grid_axis()] + step)


func turn(transform: int) -> void:
	settings.turn = VoxelTransform.compose(settings.turn, transform)


static func theme_color(name: StringName, alpha := 1.0) -> Color:
	return Color(EditorInterface.get_editor_theme().get_color(name, &"Editor"), alpha)


## The cell of a one-cell box, or the size of a larger one.
static func describe(box: AABB) -> String:
	if box.size == Vector3.ONE:
		return str(Cells.first_of(box))
	return "%d × %d × %d" % [box.size.x, box.size.y, box.size.z]


func show_pattern(original: VoxelPattern, corner: Vector3i, transform: int) -> void:
	var matched := session.match_patterns([original])
	var pattern: VoxelPattern = matched.items[0]
	var fill := func(layer: VoxelLayer) -> void:
		if pattern.voxel_count <= MAX_GHOST_CELLS:
			layer.paste(pattern, Vector3i.ZERO, transform)
	var box := AABB(corner, Cells.turned_size(pattern, transform))
	session.ghost.show_voxels(
		[pattern, transform], fill, corner, box, Ghost.AS_BLOCKS, matched.block_set
	)
