@tool
extends Node3D
## The grid on which brushes work where nothing is hit, and the planes of the mirrors.

const Outline := preload("outline.gd")
const Settings := preload("../tool_settings.gd")

## How many cells it reaches from the mouse before it has faded out.
const _RADIUS := 24
const _ALPHA := 0.55
const _MIRROR_HEIGHT := 4.0
const _AXIS_COLORS: Array[StringName] = [&"axis_x_color", &"axis_y_color", &"axis_z_color"]

var lines := MeshInstance3D.new()

var _material := StandardMaterial3D.new()
var _mirrors: Array[Outline] = []


func _init() -> void:
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_material.vertex_color_use_as_albedo = true
	_material.disable_fog = true
	lines.mesh = _make_lines()
	lines.material_override = _material
	lines.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(lines)
	for axis in 3:
		_mirrors.append(Outline.new())
		add_child(_mirrors[axis])
	visible = false


func show_around(cell: Vector3i, cells_to_global: Transform3D, settings: Settings) -> void:
	var theme := EditorInterface.get_editor_theme()
	var axis := settings.get_grid_axis()
	var center := Vector3(cell)
	# Just clear of a floor at the same height.
	center[axis] = settings.grid_levels[axis] + 0.005
	var axes := Basis()
	var upright := Basis(axes[(axis + 2) % 3], axes[axis], axes[(axis + 1) % 3])
	lines.transform = cells_to_global * Transform3D(upright, center)
	_material.albedo_color = theme.get_color(&"accent_color", &"Editor")
	for across in 3:
		_mirrors[across].hide()
		if settings.mirror_axes & (1 << across) and _shows_mirror(settings, across):
			var plane := AABB(center, Vector3.ZERO).grow(_RADIUS / 2.0)
			plane.position[axis] = center[axis]
			plane.size[axis] = _MIRROR_HEIGHT
			plane.position[across] = (settings.mirror_sum[across] + 1) / 2.0
			plane.size[across] = 0.0
			var color := theme.get_color(_AXIS_COLORS[across], &"Editor")
			_mirrors[across].show_box(cells_to_global, plane, color)
	visible = true


static func _make_lines() -> ArrayMesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_LINES)
	for line in range(1 - _RADIUS, _RADIUS):
		var end := sqrt(_RADIUS * _RADIUS - line * line)
		for swap: bool in [false, true]:
			for along: float in [-end, 0.0, 0.0, end]:
				var point := Vector3(line, 0, along) if swap else Vector3(along, 0, line)
				surface.set_color(Color(1, 1, 1, _ALPHA * (1.0 - point.length() / _RADIUS)))
				surface.add_vertex(point)
	return surface.commit()


func _shows_mirror(settings: Settings, across: int) -> bool:
	return across != Vector3.AXIS_Y if settings.is_on_ground() else settings.is_painting()
