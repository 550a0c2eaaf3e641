@tool
extends RefCounted
## A terrain from above, drawn a few rows at a time: biomes by colour, and heights by shading.

const SIDE := 192
const WATER := Color(0.2, 0.45, 0.8)
const SNOW := Color(0.96, 0.97, 1.0)
const MILD := Color(0.5, 0.72, 0.32)
## From dry to wet, for cold biomes and for hot ones.
const COLD: Array[Color] = [Color(0.56, 0.5, 0.52), Color(0.7, 0.88, 0.92)]
const HOT: Array[Color] = [Color(0.98, 0.8, 0.42), Color(0.0, 0.42, 0.2)]

var image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
## The X and Z of its middle.
var center := Vector2.ZERO
var cells_per_pixel := 8.0

var _terrain: VoxelTerrainSource
var _row := 0


func _init(terrain: VoxelTerrainSource) -> void:
	_terrain = terrain


## By its climate, so that a hot and dry one looks like a desert.
static func color_of(biome: VoxelTerrainBiome) -> Color:
	if biome == null:
		return MILD
	var cold := COLD[0].lerp(COLD[1], biome.moisture)
	var hot := HOT[0].lerp(HOT[1], biome.moisture)
	var mild := MILD.darkened((biome.moisture - 0.5) * 1.1)
	var lean := biome.temperature * 2.0 - 1.0
	return mild.lerp(hot if lean > 0.0 else cold, minf(absf(lean) * 1.3, 1.0))


## The X and Z of the cells at a pixel.
func place_at(pixel: Vector2) -> Vector2i:
	return Vector2i((center + (pixel - Vector2.ONE * SIDE / 2.0) * cells_per_pixel).floor())


func pixel_at(place: Vector2) -> Vector2:
	return (place - center) / cells_per_pixel + Vector2.ONE * SIDE / 2.0


## The old rows stay until they are drawn over.
func restart() -> void:
	_row = 0


## What is drawn moves along, until it is drawn over.
func move(pixels: Vector2) -> void:
	var before := center
	center += pixels * cells_per_pixel
	var shift := (before / cells_per_pixel).round() - (center / cells_per_pixel).round()
	image.blit_rect(image.duplicate(), Rect2i(0, 0, SIDE, SIDE), Vector2i(shift))
	restart()


func is_whole() -> bool:
	return _row == SIDE


func draw_rows(budget_usec: int) -> void:
	var deadline := Time.get_ticks_usec() + budget_usec
	while not is_whole() and Time.get_ticks_usec() < deadline:
		_draw_row()
		_row += 1


func _draw_row() -> void:
	var water_level := _terrain.water_level if _terrain.water_enabled else -(1 << 30)
	var snow_level := _terrain.snow_level
	var colors: Dictionary[VoxelTerrainBiome, Color] = {}
	var before := 0
	for x in range(-1, SIDE):
		var place := place_at(Vector2(x, _row))
		var height := _terrain.get_height(place.x, place.y)
		var biome := _terrain.get_biome(place.x, place.y)
		if not colors.has(biome):
			colors[biome] = color_of(biome)
		var color := colors[biome].lerp(SNOW, 0.7 if height >= snow_level else 0.0)
		color *= clampf(1.0 + 0.5 * (height - before) / cells_per_pixel, 0.55, 1.35)
		if height < water_level:
			color = WATER.darkened(minf((water_level - height) * 0.015, 0.5))
		if x >= 0:
			image.set_pixel(x, _row, color)
		before = height
