@tool
extends Node
## Pictures of blocks, drawn by a real world, one row of them a frame.

## Some pictures are new.
signal rendered

const BlockIds := preload("block_ids.gd")
const ModelPicture := preload("model_picture.gd")

const _PER_ROW := 16
## From one block to the next, which is to the right as the camera sees it.
const _STEP := Vector3i(-2, 0, -2)
## From the front, so that the steps of a stair show.
const _TO_CAMERA := Vector3(1.0, 0.85, -1.0)
## The side of a picture, in cells.
const _FRAME := 1.75

var _side: int
var _block_set: VoxelBlockSet
var _user_id := 0
var _textures: Dictionary[int, ImageTexture] = {}
var _stale: Dictionary[int, bool] = {}
var _drawing: Array[int] = []
var _viewport: SubViewport
var _world: VoxelWorld
var _models: Array[ModelPicture] = []


func _init(side: int) -> void:
	_side = side


func _enter_tree() -> void:
	if DisplayServer.get_name() != "headless":
		RenderingServer.frame_post_draw.connect(_collect)


func _exit_tree() -> void:
	if RenderingServer.frame_post_draw.is_connected(_collect):
		RenderingServer.frame_post_draw.disconnect(_collect)


func _process(_delta: float) -> void:
	if _stale.is_empty() or DisplayServer.get_name() == "headless":
		set_process(false)
	elif _drawing.is_empty():
		_draw_row()


func use(world: VoxelWorld) -> void:
	# A world that has just been given a copy of its set must not flash.
	if world.block_set != _block_set and world.get_instance_id() != _user_id:
		_textures.clear()
		_stale.clear()
		_drawing.clear()
	_block_set = world.block_set
	_user_id = world.get_instance_id()


## A plain colour at first. The same texture later takes the picture.
func texture(id: int) -> Texture2D:
	if id not in _textures:
		_textures[id] = ImageTexture.create_from_image(_swatch(id))
		_stale[id] = true
		set_process(true)
	return _textures[id]


## Draws all again, [param first] before the others. The old pictures show until then.
func refresh(first: int) -> void:
	if first > 0:
		texture(first)
	# Those that are waiting keep their turn, or a long drag would starve the last.
	var waiting := _stale.keys()
	_stale.clear()
	for id: int in [first] + waiting + _textures.keys():
		refresh_one(id)


func refresh_one(id: int) -> void:
	if id not in _textures:
		return
	if DisplayServer.get_name() == "headless":
		# Textures cannot be changed there.
		_textures[id] = ImageTexture.create_from_image(_swatch(id))
	_stale[id] = true
	set_process(true)


func _swatch(id: int) -> Image:
	var block := _block_set.get_block(id) if _block_set else null
	var image := Image.create_empty(_side, _side, false, Image.FORMAT_RGBA8)
	var color := block.color if block else BlockIds.default_color(id)
	image.fill_rect(Rect2i(0, 0, _side, _side).grow(-roundi(_side * 0.15)), color)
	return image


func _draw_row() -> void:
	if _viewport == null:
		_build_stage()
	_drawing.assign(_stale.keys().slice(0, _PER_ROW))
	_world.block_set = _block_set
	var layer := _world.get_layers()[0]
	layer.clear()
	while _models:
		_models.pop_back().free()
	for index in _drawing.size():
		_stale.erase(_drawing[index])
		var block := _block_set.get_block(_drawing[index]) if _block_set else null
		if block and (block.custom_mesh or block.scene):
			_models.append(ModelPicture.new())
			_models[-1].position = Vector3(_STEP * index) + Vector3.ONE / 2.0
			_viewport.add_child(_models[-1])
			_models[-1].show_block(block, _new_world())
		else:
			layer.set_voxel(_STEP * index, _drawing[index])
	_world.flush()
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE


func _collect() -> void:
	if _drawing.is_empty():
		return
	var row := _viewport.get_texture().get_image()
	row.convert(Image.FORMAT_RGBA8)
	var height := row.get_height()
	var pitch := float(row.get_width()) / _PER_ROW
	for index in _drawing.size():
		var left := roundi((index + 0.5) * pitch - height / 2.0)
		var picture := row.get_region(Rect2i(left, 0, height, height))
		picture.fix_alpha_edges()
		picture.shrink_x2()
		_textures[_drawing[index]].set_image(picture)
	_drawing.clear()
	rendered.emit()


func _build_stage() -> void:
	_viewport = SubViewport.new()
	_viewport.own_world_3d = true
	_viewport.transparent_bg = true
	# Twice the size, to be shrunk for smooth edges in every renderer.
	_viewport.size = Vector2i(roundi(_PER_ROW * _STEP.length() / _FRAME * _side * 2), _side * 2)

	var camera := Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = _FRAME
	var middle := Vector3(_STEP) * (_PER_ROW - 1) / 2.0 + Vector3.ONE / 2.0
	# Far away, so that highlights are alike along the row.
	camera.transform = Transform3D(Basis.looking_at(-_TO_CAMERA), middle + _TO_CAMERA * 200.0)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.62, 0.62, 0.62)
	_viewport.add_child(camera)

	var light := DirectionalLight3D.new()
	light.basis = Basis.looking_at(Vector3(-0.1, -1.0, 0.5))
	light.light_energy = 0.75
	_viewport.add_child(light)

	_world = _new_world()
	_viewport.add_child(_world)
	add_child(_viewport)


func _new_world() -> VoxelWorld:
	var world := VoxelWorld.new()
	world.collision_enabled = false
	world.block_set = _block_set
	ClassDB.class_call_static(&"VoxelArenaPreview", &"show_shapes_only", world)
	world.add_layer()
	return world
