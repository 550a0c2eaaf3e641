@tool
extends EditorPlugin
## Puts the painting tools into the editor, and points them at the selected world or layer.

const Commands := preload("editor/commands.gd")
const GridMapButton := preload("editor/menu/grid_map_button.gd")
const OptionBar := preload("editor/toolbar/option_bar.gd")
const Painter := preload("editor/viewport/painter.gd")
const PaintState := preload("editor/paint_state.gd")
const PaletteDock := preload("editor/dock/palette_dock.gd")
const SceneAction := preload("editor/dock/scene_action.gd")
const Shortcuts := preload("editor/shortcuts.gd")
const TerrainInspector := preload("editor/terrain/terrain_inspector.gd")
const ToolStrip := preload("editor/toolbar/tool_strip.gd")
const WorldGizmo := preload("editor/world_gizmo.gd")
const WorldMenu := preload("editor/menu/world_menu.gd")
const WorldSetup := preload("editor/world_setup.gd")

var state: PaintState
var painter: Painter
var commands: Commands
var strip: ToolStrip
var options: OptionBar
var dock: PaletteDock
var grid_map_button: GridMapButton

var _setup: WorldSetup
var _gizmo: WorldGizmo
var _terrain_inspector: TerrainInspector
## The instance id of the one selected node, or 0.
var _selected := 0


func _enter_tree() -> void:
	Shortcuts.register()
	state = PaintState.new()
	painter = Painter.new(state, get_undo_redo())
	painter.session.hint_changed.connect(update_overlays)
	painter.session.settings.changed.connect(update_overlays)
	add_child(painter)
	commands = Commands.new(painter)
	_setup = WorldSetup.new(get_undo_redo())
	_setup.world_added.connect(state.fit_block)
	_setup.world_added.connect(_reveal_dock)
	add_child(_setup)
	_gizmo = WorldGizmo.new()
	add_node_3d_gizmo_plugin(_gizmo)
	_terrain_inspector = TerrainInspector.new()
	add_inspector_plugin(_terrain_inspector)
	_add_controls()

	# The target follows the selection rather than the inspector, which may be showing a block.
	set_input_event_forwarding_always_enabled()
	set_force_draw_over_forwarding_enabled()
	EditorInterface.get_selection().selection_changed.connect(_retarget)
	scene_changed.connect(_on_scene_changed)
	_on_scene_changed.call_deferred(null)


func _exit_tree() -> void:
	painter.interrupt()
	EditorInterface.get_selection().selection_changed.disconnect(_retarget)
	scene_changed.disconnect(_on_scene_changed)
	_set_target(null, null)
	remove_node_3d_gizmo_plugin(_gizmo)
	remove_inspector_plugin(_terrain_inspector)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_SIDE_LEFT, strip)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_BOTTOM, options)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, grid_map_button)
	remove_control_from_docks(dock)
	for node: Node in [strip, options, dock, grid_map_button, painter, _setup]:
		node.free()
	_gizmo = null
	_terrain_inspector = null
	commands = null
	state = null
	Shortcuts.unregister()
	update_overlays()


func _enable_plugin() -> void:
	_on_enabled.call_deferred()


func _apply_changes() -> void:
	if state:
		painter.interrupt()


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	var is_used := painter.has_target() and (commands.run_key(event) or painter.take(camera, event))
	if is_used:
		# Otherwise the editor's own shortcut for the key acts as well.
		if event is InputEventKey:
			get_viewport().set_input_as_handled()
		return AFTER_GUI_INPUT_STOP
	if event is InputEventMouseButton:
		_gizmo.prepare_click(camera, event.position)
	return AFTER_GUI_INPUT_PASS


func _forward_3d_force_draw_over_viewport(overlay: Control) -> void:
	if state:
		painter.draw_over(overlay)


func _add_controls() -> void:
	strip = ToolStrip.new(commands)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_SIDE_LEFT, strip)
	var menu := WorldMenu.new()
	menu.setup(state, get_undo_redo())
	options = OptionBar.new(commands, menu)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_BOTTOM, options)
	dock = PaletteDock.new()
	dock.setup(state, get_undo_redo())
	# At full height, and apart from the FileSystem, from which images are dropped on it.
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, dock)
	grid_map_button = GridMapButton.new(get_undo_redo())
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, grid_map_button)
	strip.hide()
	options.hide()


func _on_enabled() -> void:
	if state and painter.has_target():
		_reveal_dock()


func _on_scene_changed(_root: Node) -> void:
	if state:
		_gizmo.adopt_worlds()
		_retarget()


func _retarget() -> void:
	if state == null:
		return
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	var node: Node = nodes[0] if nodes.size() == 1 and nodes[0].is_inside_tree() else null
	var selected := node.get_instance_id() if node else 0
	var is_newly_selected := selected != _selected
	_selected = selected
	if is_newly_selected:
		commands.restore_brush()
	if node is VoxelLayer and node.get_parent() is VoxelWorld:
		_set_target(node.get_parent(), node)
	elif node is VoxelWorld:
		_set_target(node, _default_layer(node))
		# A model in a level is more often moved than painted.
		if is_newly_selected and SceneAction.is_in_closed_instance(node):
			commands.leave_brush_down()
	else:
		_set_target(null, null)


## The one last painted, or else the top one that can be seen.
func _default_layer(world: VoxelWorld) -> VoxelLayer:
	var layers := world.get_layers()
	if is_instance_valid(state.layer) and state.layer in layers:
		return state.layer
	var shown := layers.filter(func(layer: VoxelLayer) -> bool: return layer.visible)
	return null if layers.is_empty() else (shown if shown else layers).back()


func _set_target(world: VoxelWorld, layer: VoxelLayer) -> void:
	var old: VoxelWorld = state.world if is_instance_valid(state.world) else null
	if old and old == world and is_instance_valid(state.layer) and state.layer == layer:
		return
	if old:
		old.child_order_changed.disconnect(_retarget)
	if world:
		world.child_order_changed.connect(_retarget, CONNECT_DEFERRED)
	state.set_target(world, layer)
	strip.visible = world != null
	options.visible = world != null


## Only for a new world or a newly enabled plugin, since the dock covers the Inspector.
func _reveal_dock() -> void:
	# From 4.6 the tab is a wrapper around the dock.
	var tab: Node = dock
	while tab and tab.get_parent() is not TabContainer:
		tab = tab.get_parent()
	if tab is Control:
		tab.show()
