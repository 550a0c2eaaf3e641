extends Node3D
## Land without end. The world keeps the edits in its database, and a bookmark the player's place.

const Bookmark := preload("bookmark.gd")

const VIEW_DISTANCE := 192
const FAR_DISTANCE := 8192
## A scripted round has no picture, and must not touch what someone has built.
const SCRIPTED_VIEW_DISTANCE := 48
const SCRIPTED_FAR_DISTANCE := 512
const SCRIPTED_DATABASE := "user://scripted.db"
## On a peak, with a range of mountains ahead.
const START := Vector2i(-28, -466)
const SIGHT := Vector3(-1000, -90, -270)
## As in the sky shader.
const HORIZON := Color(0.76, 0.87, 0.95)

@onready var _world: VoxelWorld = $World
@onready var _land: VoxelLayer = $World/Land
@onready var _play: Play = $Play
@onready var _bookmark: Bookmark = $Bookmark


func _ready() -> void:
	if Demos.is_scripted:
		_world.database_path = SCRIPTED_DATABASE
	var observer := VoxelObserver.new()
	observer.view_distance = SCRIPTED_VIEW_DISTANCE if Demos.is_scripted else VIEW_DISTANCE
	observer.far_distance = SCRIPTED_FAR_DISTANCE if Demos.is_scripted else FAR_DISTANCE
	_play.player.head.far = observer.far_distance
	_play.player.add_child(observer)
	_play.player.lowest_y = -INF
	_hide_edge(observer.far_distance)

	var terrain: VoxelTerrainSource = _land.source
	var start := Vector3(START.x + 0.5, terrain.get_height(START.x, START.y) + 1.01, START.y + 0.5)
	var path := _world.database_path.get_basename() + ".cfg"
	_play.start(_land, "endless", Bookmark.read_feet(path, start), SIGHT)
	_bookmark.follow(_play.player, path)


func _hide_edge(distance: float) -> void:
	var daylight: WorldEnvironment = $Daylight
	# The other demos share the original.
	var air: Environment = daylight.environment.duplicate()
	air.fog_density = 1.0
	air.fog_depth_begin = 0.0
	air.fog_depth_end = distance
	air.fog_depth_curve = 0.9
	air.fog_light_color = HORIZON
	air.fog_aerial_perspective = 1.0
	daylight.environment = air
