extends Timer
## Keeps the player's place in a file: at each timeout, in case of a crash, and on leaving.

const SECTION := "player"

var _player: Player
var _path: String


func _ready() -> void:
	timeout.connect(_save)


func _exit_tree() -> void:
	_save()


## Where the player last stood, or [param otherwise].
static func read_feet(path: String, otherwise: Vector3) -> Vector3:
	return _read(path, "feet", otherwise)


## Gives the player their last view, and keeps their place from now on.
func follow(player: Player, path: String) -> void:
	_player = player
	_path = path
	player.head.rotation = _read(path, "view", player.head.rotation)
	player.is_flying = _read(path, "is_flying", false)


static func _read(path: String, key: String, otherwise: Variant) -> Variant:
	var file := ConfigFile.new()
	file.load(path)
	var value: Variant = file.get_value(SECTION, key, otherwise)
	return value if typeof(value) == typeof(otherwise) else otherwise


func _save() -> void:
	if _player:
		var file := ConfigFile.new()
		file.set_value(SECTION, "feet", _player.position)
		file.set_value(SECTION, "view", _player.head.rotation)
		file.set_value(SECTION, "is_flying", _player.is_flying)
		file.save(_path)
