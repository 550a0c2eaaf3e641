@tool
extends MultiMeshInstance3D
## Tints cells of the ground, each as strongly as a brush works there.

## A transform and a colour.
const _FLOATS_PER_CELL := 16

var _material := ShaderMaterial.new()


func _init() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = BoxMesh.new()
	_material.shader = preload("ground_marks.gdshader")
	# After water, so that it shows on the bed of a lake.
	_material.render_priority = 1
	material_override = _material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	visible = false


func show_cells(buffer: PackedFloat32Array, cells_to_global: Transform3D, tint: Color) -> void:
	@warning_ignore("integer_division")
	multimesh.instance_count = buffer.size() / _FLOATS_PER_CELL
	if buffer:
		multimesh.buffer = buffer
	transform = cells_to_global.translated_local(Vector3.ONE / 2.0)
	_material.set_shader_parameter(&"tint", tint)
	visible = true
