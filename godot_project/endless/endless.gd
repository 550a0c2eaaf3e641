extends Node3D
## Land without end. The world keeps the edits in its database, and a bookmark the player's place.

const Bookmark := preload("bookmark.gd")
const Cave := preload("cave.gd")

const VIEW_DISTANCE := 192
const FAR_DISTANCE := 8192
## A scripted round has no picture, and must not touch what someone has built.
const SCRIPTED_VIEW_DISTANCE := 48
const SCRIPTED_FAR_DISTANCE := 512
const SCRIPTED_DATABASE := "user://scripted.db"
## On a meadow, with a village ahead and mountains behind it.
const START := Vector2i(-20, 0)
const SIGHT := Vector3(-690, 40, 720)
## As in the sky shader.
const HORIZON := Color(0.76, 0.87, 0.95)

@onready var _world: VoxelWorld = $World
@onready var _land: VoxelLayer = $World/Land
@onready var _play: Play = $Play
@onready var _bookmark: Bookmark = $Bookmark


func _ready() -> void:
	if Demos.is_scripted:
		_world.database_path = SCRIPTED_DATABASE
	var observer := _play.player.observer
	observer.view_distance = SCRIPTED_VIEW_DISTANCE if Demos.is_scripted else VIEW_DISTANCE
	observer.far_distance = SCRIPTED_FAR_DISTANCE if Demos.is_scripted else FAR_DISTANCE
	_play.player.head.camera.far = observer.far_distance
	_play.player.lowest_y = -INF
	_hide_edge(observer.far_distance)

	var path := _world.database_path.get_basename() + ".cfg"
	_play.start(_land, "endless", Bookmark.read_feet(path, _start()), SIGHT)
	_bookmark.follow(_play.player, path)
	_play.hud.keys.add_row("Day or night", &"night")
	_play.hud.keys.add_row("To the cave and back", &"cave")


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed("cave"):
		return
	var player := _play.player
	var middle := Vector3i(_start().floor()) + Vector3i.DOWN * Cave.DEPTH
	if player.position.distance_to(middle) < Cave.DEPTH - 6:
		player.teleport(_start())
	else:
		Cave.dig(_land, middle)
		player.teleport(Vector3(middle + Cave.ENTRANCE) + Vector3(0.5, 0.01, 0.5))
		player.head.face(Vector3(middle) + Vector3.UP * 2)


func _start() -> Vector3:
	var terrain: VoxelTerrainSource = _land.source
	return Vector3(START.x + 0.5, terrain.get_height(START.x, START.y) + 1.01, START.y + 0.5)


func _hide_edge(distance: float) -> void:
	var daylight: WorldEnvironment = $Daylight
	# The other demos share the original.
	var air: Environment = daylight.environment.duplicate(true)
	air.fog_density = 1.0
	air.fog_depth_begin = 0.0
	air.fog_depth_end = distance
	air.fog_depth_curve = 0.9
	air.fog_light_color = HORIZON
	air.fog_aerial_perspective = 1.0
	daylight.environment = air
