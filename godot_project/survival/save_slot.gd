class_name SaveSlot
extends RefCounted
## One saved game. The world keeps itself in a database, so this holds only the clock and players.

const MORNING := 0.06

var database_path: String
## As [member DayCycle.time].
var time := MORNING
## What [Progress] keeps of each player, by name.
var players := {}

var _number: int
var _path: String


func _init(folder: String, number: int) -> void:
	_number = number
	_path = folder.path_join("slot_%d.save" % number)
	database_path = _path.get_basename() + ".db"
	var file := FileAccess.open(_path, FileAccess.READ)
	var saved: Variant = file.get_var() if file else null
	if saved is Dictionary:
		time = saved.time
		players = saved.players


func describe() -> String:
	return "Slot %d: %s" % [_number, "day %d" % (floori(time) + 1) if players else "new game"]


func write() -> void:
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	# The old file is replaced only by a whole new one, in case of a crash.
	var file := FileAccess.open(_path + ".new", FileAccess.WRITE)
	if file and file.store_var({"time": time, "players": players}):
		file.close()
		DirAccess.rename_absolute(_path + ".new", _path)
	else:
		push_error("Cannot save to " + _path)
