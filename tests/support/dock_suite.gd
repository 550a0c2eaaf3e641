@tool
extends "res://harness/suite.gd"
## A base for suites that use the palette dock and the menu on scenes open in the editor.

## Where the world and its blocks come from.
enum Kind { OWN, EXTERNAL_SET, INSTANCED, NESTED, INHERITED }

const PaintState := preload("res://addons/voxel_arena/editor/paint_state.gd")
const PaletteDock := preload("res://addons/voxel_arena/editor/dock/palette_dock.gd")
const WorldMenu := preload("res://addons/voxel_arena/editor/menu/world_menu.gd")

var state := PaintState.new()
var dock: PaletteDock
var menu: WorldMenu
var undo_redo := EditorInterface.get_editor_undo_redo()
var world: VoxelWorld:
	get:
		return EditorInterface.get_edited_scene_root().find_child("World", true, false)

var _files_made := 0
var _base_path := ""
var _base_text := ""


func _ready() -> void:
	set_timeout(180)
	# A layer of its own, so that clicks reach it before the editor.
	var canvas := CanvasLayer.new()
	add_child(canvas)
	dock = PaletteDock.new()
	dock.setup(state, undo_redo)
	canvas.add_child(dock)
	dock.size = Vector2(400, 800)
	menu = WorldMenu.new()
	menu.setup(state, undo_redo)
	canvas.add_child(menu)
	menu.position.x = 400


func new_path(extension: String) -> String:
	_files_made += 1
	# The editor reopens the scenes of an earlier suite, which may have tests of the same names.
	return "res://%s_%d_%d.%s" % [name, OS.get_process_id(), _files_made, extension]


## Waits until the editor has imported files that were just written.
func import_files(paths: Array) -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	for path: String in paths:
		while (
			files.is_scanning() or not ResourceLoader.exists(path) or not files.get_file_type(path)
		):
			await frames(1)
	await frames(5)


func drop(paths: Array) -> void:
	var data := {type = "files_and_dirs", files = paths}
	check(dock._can_drop_data(Vector2.ZERO, data))
	dock._drop_data(Vector2.ZERO, data)
	await frames(2)


## Opens a scene whose world has the layers Ground and Top, three blocks and a 2x2 atlas.
func open(kind := Kind.OWN) -> void:
	var root := Node3D.new()
	root.name = "World" if kind == Kind.INSTANCED else "Level"
	var made := _make_world(kind == Kind.EXTERNAL_SET)
	if kind == Kind.INSTANCED:
		root.free()
		root = made
	else:
		root.add_child(made)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var path := new_path("tscn")
	ResourceSaver.save(scene, path)
	_base_path = path if kind > Kind.EXTERNAL_SET else ""
	if _base_path:
		_base_text = FileAccess.get_file_as_string(path)
		path = _write_user_of(path, kind)
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	await aim()


func aim(layer_name := "Top") -> void:
	state.set_target(world, world.get_layer(layer_name))
	await frames(2)


func history() -> UndoRedo:
	var root := EditorInterface.get_edited_scene_root()
	return undo_redo.get_history_undo_redo(undo_redo.get_object_history_id(root))


## Runs [param work], and checks that it is one step that undoes, redoes and marks the scene.
func step(title: String, work: Callable) -> void:
	var before := describe(EditorInterface.get_edited_scene_root())
	var steps := history().get_current_action()
	await work.call()
	await frames(2)
	var after := describe(EditorInterface.get_edited_scene_root())
	check(after != before, title + " changes something")
	if not check_eq(history().get_current_action(), steps + 1, title + " is one step"):
		return
	check(_is_marked_unsaved(), title + " marks the scene")
	await undo()
	check_eq(describe(EditorInterface.get_edited_scene_root()), before, title + " is undone")
	await undo(true)
	check_eq(describe(EditorInterface.get_edited_scene_root()), after, title + " is redone")


func undo(is_redo := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = is_redo
	key.pressed = true
	get_viewport().gui_release_focus()
	get_viewport().push_input(key)
	await frames(2)


## Saves, and checks both what the files hold and what the editor shows on reopening them.
func check_survives_saving() -> void:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	var expected := describe(EditorInterface.get_edited_scene_root())
	EditorInterface.save_scene_as(path, false)
	await frames(2)
	check(not _is_marked_unsaved(), "saving takes the mark away")
	var scene: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
	var copy := scene.instantiate()
	check_eq(describe(copy), expected, "the files of " + path)
	copy.free()
	EditorInterface.reload_scene_from_path(path)
	await frames(3)
	check_eq(describe(EditorInterface.get_edited_scene_root()), expected, "reopening " + path)
	if _base_path:
		check_eq(FileAccess.get_file_as_string(_base_path), _base_text, "the base scene's file")
		var base: Node = load(_base_path).instantiate()
		var base_world := base if base is VoxelWorld else base.get_node("World")
		check_eq(base_world.block_set.blocks.size(), 3, "the base scene's blocks")
		check_eq(base_world.block_set.get_block(1).color, Color.WHITE, "the base scene's blocks")
		base.free()
	await aim()


## All that the dock and the menu can change.
func describe(root: Node) -> Array:
	var facts := []
	for node in root.find_children("*", "", true, false):
		facts.append(String(root.get_path_to(node)))
		if node is VoxelLayer:
			facts.append([node.visible, hash(node.data)])
		elif node is MeshInstance3D:
			facts.append([node.transform, node.mesh.get_faces().size()])
		elif node is VoxelWorld and node.block_set:
			var atlas: Texture2D = node.block_set.atlas
			facts.append(hash(atlas.get_image().get_data()) if atlas else 0)
			for block: VoxelBlock in node.block_set.blocks:
				facts.append([block.id, block.resource_name, block.color.to_html(), block.shape])
				facts.append([block.tile, block.face_tiles, block.alpha_mode, block.scene != null])
				facts.append(
					([block.tile_texture] + Array(block.face_textures)).map(_describe_image)
				)
				facts.append(block.custom_mesh.get_faces().size() if block.custom_mesh else 0)
	return facts


func click(control: Control, at := Vector2.INF) -> void:
	var page: Node = control
	while page != dock and not page.get_parent() is TabContainer:
		page = page.get_parent()
	page.show()
	await frames(3)
	for is_pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = is_pressed
		event.position = control.global_position + (at if at.is_finite() else control.size / 2)
		var motion := InputEventMouseMotion.new()
		motion.position = event.position
		get_viewport().push_input(motion)
		get_viewport().push_input(event)
	await frames(2)


## Clicks the button of [param part] that has that editor icon.
func press(part: Control, icon: String) -> void:
	await click(part.find_child(icon, true, false))


## Presses OK in the message that [param part] shows, and returns its text.
func accept_message(part: Node) -> String:
	await frames(2)
	for child in part.get_children():
		if child is AcceptDialog and child.visible and child.dialog_text:
			var text: String = child.dialog_text
			child.get_ok_button().pressed.emit()
			await frames(2)
			return text
	return ""


## A sheet of plain tiles.
static func sheet(colors: Array[Color], columns: int, side := 16) -> Image:
	var rows := ceili(float(colors.size()) / columns)
	var image := Image.create_empty(columns * side, rows * side, false, Image.FORMAT_RGBA8)
	for index in colors.size():
		var place := Vector2i(index % columns, floori(float(index) / columns))
		image.fill_rect(Rect2i(place * side, Vector2i(side, side)), colors[index])
	return image


func _describe_image(texture: Texture2D) -> Variant:
	if texture is AtlasTexture:
		return [texture.atlas.resource_path, texture.region]
	return texture.resource_path if texture else ""


func _is_marked_unsaved() -> bool:
	var stem := EditorInterface.get_edited_scene_root().scene_file_path.get_file().get_basename()
	for bar: TabBar in EditorInterface.get_base_control().find_children("*", "TabBar", true, false):
		for tab in bar.tab_count:
			if bar.get_tab_title(tab) == stem + "(*)":
				return true
	return false


func _make_world(has_external_set: bool) -> VoxelWorld:
	var block_set := VoxelBlockSet.new()
	var colors: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW]
	block_set.atlas = ImageTexture.create_from_image(sheet(colors, 2))
	for block_name: String in ["stone", "stone slab", "glass"]:
		var block := VoxelBlock.new()
		block.resource_name = block_name
		block_set.add_block(block)
	block_set.get_block(1).tile = 0
	block_set.get_block(2).shape = &"slab_bottom"
	block_set.get_block(3).alpha_mode = VoxelBlock.ALPHA_BLEND
	if has_external_set:
		var path := new_path("tres")
		ResourceSaver.save(block_set, path)
		block_set = load(path)
	var made := VoxelWorld.new()
	made.name = "World"
	made.block_set = block_set
	made.add_layer("Ground").fill_box(Vector3i.ZERO, Vector3i(3, 0, 3), 1)
	made.add_layer("Top").fill_box(Vector3i(0, 1, 0), Vector3i(0, 4, 0), 1)
	return made


# Scripts cannot make an inherited scene in any other way.
func _write_user_of(base: String, kind: Kind) -> String:
	var text := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % base
	if kind == Kind.INHERITED:
		text += '[node name="Level" instance=ExtResource("1")]\n'
	else:
		text += '[node name="Main" type="Node3D"]\n'
		var node_name := "World" if kind == Kind.INSTANCED else "Level"
		text += '[node name="%s" parent="." instance=ExtResource("1")]\n' % node_name
	if kind == Kind.NESTED:
		text += '[editable path="Level"]\n'
	var path := new_path("tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path
