@tool
extends MeshInstance3D
## The edges of a box of cells: strong where they are in view, and faint behind voxels.

const _HIDDEN_ALPHA := 0.4
const _MARGIN := 0.02

var _material := StandardMaterial3D.new()


func _init() -> void:
	var corners := PackedVector3Array()
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if corner & bit == 0:
				var cube := AABB(Vector3.ZERO, Vector3.ONE)
				corners.append_array([cube.get_endpoint(corner), cube.get_endpoint(corner | bit)])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_material.disable_fog = true
	_material.render_priority = 1
	var behind: StandardMaterial3D = _material.duplicate()
	behind.no_depth_test = true
	_material.next_pass = behind
	material_override = _material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	visible = false


func show_box(cells_to_global: Transform3D, box: AABB, color: Color) -> void:
	var is_flat := box.size.y == 0.0
	box = box.grow(_MARGIN)
	if not is_flat:
		# The lower edges would be buried in the floor on which the box stands.
		box.position.y += 2 * _MARGIN
		box.size.y -= 2 * _MARGIN
	transform = cells_to_global * Transform3D(Basis.from_scale(box.size), box.position)
	if _material.albedo_color != color:
		_material.albedo_color = color
		_material.next_pass.albedo_color = Color(color, color.a * _HIDDEN_ALPHA)
	visible = true
