@tool
extends VBoxContainer
## A map of a terrain's heights, biomes and structures, with a legend. It follows each change.

const MapImage := preload("map_image.gd")

const BUDGET_USEC := 6000
const ZOOMS: Array[float] = [1, 2, 4, 8, 16, 32, 64]
## With more squares that may hold a structure, their marks would hide the map.
const MOST_SQUARES := 2000.0
const STRUCTURE := Color(0.85, 0.15, 0.12)

var map: MapImage
var view := Control.new()
var legend := HFlowContainer.new()

var _terrain: VoxelTerrainSource
var _texture: ImageTexture
var _zoom := OptionButton.new()
var _readout := Label.new()
var _sites: Array[Dictionary] = []


func _init(terrain: VoxelTerrainSource) -> void:
	_terrain = terrain
	map = MapImage.new(terrain)
	_texture = ImageTexture.create_from_image(map.image)
	view.custom_minimum_size = Vector2.ONE * 256 * EditorInterface.get_editor_scale()
	view.size_flags_horizontal = SIZE_SHRINK_CENTER
	view.clip_contents = true
	view.mouse_default_cursor_shape = CURSOR_DRAG
	view.tooltip_text = "The cross is the origin. Red marks are structures, hollow if underground."
	view.draw.connect(_draw_view)
	view.gui_input.connect(_on_view_input)
	for zoom in ZOOMS:
		_zoom.add_item("%d cells" % (zoom * MapImage.SIDE))
	_zoom.select(ZOOMS.find(map.cells_per_pixel))
	_zoom.tooltip_text = "How wide the map is."
	_zoom.item_selected.connect(_on_zoom_selected)
	_readout.text = "Drag to move."
	_readout.clip_text = true
	_readout.size_flags_horizontal = SIZE_EXPAND_FILL
	var bar := HBoxContainer.new()
	bar.add_child(_zoom)
	bar.add_child(_readout)
	for control: Control in [view, bar, legend]:
		add_child(control)
	terrain.changed.connect(_restart, CONNECT_DEFERRED)


func _ready() -> void:
	_restart()


func _process(_delta: float) -> void:
	map.draw_rows(BUDGET_USEC)
	_texture.update(map.image)
	if map.is_whole():
		set_process(false)
		_find_sites()
	view.queue_redraw()


func _restart() -> void:
	map.restart()
	_sites = []
	set_process(true)
	for entry in legend.get_children():
		entry.free()
	for biome in _terrain.biomes:
		if biome:
			var height := _terrain.base_height + biome.base_height + biome.hill_height / 2.0
			var is_sea := _terrain.water_enabled and height < _terrain.water_level
			_add_to_legend(_name_of(biome), MapImage.WATER if is_sea else MapImage.color_of(biome))


func _add_to_legend(title: String, color: Color) -> void:
	var entry := HBoxContainer.new()
	for text: String in ["■", title]:
		var label := Label.new()
		label.text = text
		entry.add_child(label)
	entry.get_child(0).add_theme_color_override("font_color", color)
	legend.add_child(entry)


func _name_of(biome: VoxelTerrainBiome) -> String:
	var number := "Biome %d" % _terrain.biomes.find(biome)
	return biome.resource_name if biome.resource_name else number


func _find_sites() -> void:
	var structures := _terrain.structures.duplicate()
	for biome in _terrain.biomes:
		structures.append_array(biome.structures if biome else [])
	var squares := 0.0
	for structure: VoxelTerrainStructure in structures:
		if structure:
			squares += pow(MapImage.SIDE * map.cells_per_pixel / structure.spacing, 2.0)
	if squares < MOST_SQUARES:
		var from := map.place_at(Vector2.ZERO)
		var to := map.place_at(Vector2.ONE * MapImage.SIDE)
		_sites = _terrain.get_structure_sites(
			Vector3i(from.x, -65536, from.y), Vector3i(to.x, 65536, to.y)
		)


func _draw_view() -> void:
	view.draw_texture_rect(_texture, Rect2(Vector2.ZERO, view.size), false)
	var scaled := view.size.x / MapImage.SIDE
	for site in _sites:
		var corner := map.pixel_at(Vector2(site.origin.x, site.origin.z)) * scaled
		var extent := Vector2(site.size.x, site.size.z) / map.cells_per_pixel * scaled
		var is_underground: bool = site.structure.depth > 0
		view.draw_rect(Rect2(corner, extent.maxf(3.0)), STRUCTURE, not is_underground)
	var origin := map.pixel_at(Vector2.ZERO) * scaled
	for arm: Vector2 in [Vector2(5, 0), Vector2(0, 5)]:
		view.draw_line(origin - arm, origin + arm, Color.BLACK, 2.0)


func _on_zoom_selected(index: int) -> void:
	map.cells_per_pixel = ZOOMS[index]
	_restart()


func _on_view_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion == null:
		return
	var pixels := MapImage.SIDE / view.size.x
	if motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		map.move(-motion.relative * pixels)
		_sites = []
		set_process(true)
		return
	var place := map.place_at(motion.position * pixels)
	var biome := _terrain.get_biome(place.x, place.y)
	var height := _terrain.get_height(place.x, place.y)
	_readout.text = "%d, %d, %d  %s" % [place.x, height, place.y, _name_of(biome) if biome else ""]
