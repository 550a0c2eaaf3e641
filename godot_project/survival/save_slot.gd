class_name SaveSlot
extends RefCounted
## One saved game. The world keeps itself in a database, so this holds only the clock and players.

const MORNING := 0.06

var database_path: String
## As [member DayCycle.time].
var time := MORNING
## What [PlayerSaves] keeps of each player, by name.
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


func is_used() -> bool:
	return FileAccess.file_exists(_path) or FileAccess.file_exists(database_path)


func describe() -> String:
	return "Slot %d: %s" % [_number, "day %d" % (floori(time) + 1) if is_used() else "new game"]


## The database has files beside it, whose names begin with its own.
func delete() -> void:
	for file in DirAccess.get_files_at(_path.get_base_dir()):
		if file.begins_with("slot_%d." % _number):
			DirAccess.remove_absolute(_path.get_base_dir().path_join(file))


func write() -> void:
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	# The old file is replaced only by a whole new one, in case of a crash.
	var file := FileAccess.open(_path + ".new", FileAccess.WRITE)
	if file and file.store_var({"time": time, "players": players}):
		file.close()
		DirAccess.rename_absolute(_path + ".new", _path)
	else:
		push_error("Cannot save to " + _path)
