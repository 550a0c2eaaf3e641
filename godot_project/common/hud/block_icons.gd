class_name BlockIcons
extends SubViewport
## Draws a row of blocks with a small world of its own, so that any block gets a true icon.

## From one block to the next. It lies across the view, which is along a diagonal.
const STRIDE := Vector3i(-2, 0, 2)
## How many cells an icon is wide and high.
const VIEW_SIZE := 1.8

var _world := VoxelWorld.new()
var _layer := _world.add_layer("Icons")
var _pitch: float


func _init(count: int, pixels := 128) -> void:
	_pitch = STRIDE.length() / VIEW_SIZE * pixels
	size = Vector2i(roundi(_pitch * count), pixels)
	own_world_3d = true
	transparent_bg = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_world.collision_enabled = false
	_world.process_mode = PROCESS_MODE_ALWAYS
	add_child(_world)

	var camera := Camera3D.new()
	camera.set_orthogonal(VIEW_SIZE, 0.1, 20.0)
	camera.basis = Basis.looking_at(Vector3(1.0, -0.8, 1.0))
	camera.position = Vector3(STRIDE) * (count - 1) / 2.0 + Vector3.ONE / 2.0 + camera.basis.z * 5.0
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.7, 0.7, 0.75)
	add_child(camera)

	var light := DirectionalLight3D.new()
	light.basis = Basis.looking_at(Vector3(0.1, -1.0, 0.6))
	add_child(light)


func icon(index: int) -> Texture2D:
	var texture := AtlasTexture.new()
	texture.atlas = get_texture()
	texture.region = Rect2(_pitch * (index + 0.5) - size.y / 2.0, 0.0, size.y, size.y)
	return texture


func draw_blocks(block_set: VoxelBlockSet, blocks: Array[VoxelBlock]) -> void:
	_world.block_set = block_set
	_layer.clear()
	for index in blocks.size():
		_layer.set_voxel(STRIDE * index, blocks[index].id)
	_world.flush()
	# A lamp would shine on the icons beside it.
	for light: Light3D in _world.find_children("", "Light3D", true, false):
		light.hide()
	render_target_update_mode = UPDATE_ONCE
