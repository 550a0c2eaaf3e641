class_name StatsPanel
extends Table
## Shows [method VoxelWorld.get_stats], slowly enough to be read.

const REFRESH_SECONDS := 0.25

var world: VoxelWorld

var _until_refresh := 0.0


func _process(delta: float) -> void:
	_until_refresh -= delta
	if _until_refresh <= 0.0:
		_until_refresh = REFRESH_SECONDS
		show_rows(describe(world.get_stats()))


static func describe(stats: Dictionary) -> Dictionary[String, String]:
	return {
		"Chunks": _grouped(stats.chunks),
		"Pending chunks": _grouped(stats.pending_chunks),
		"Triangles": _grouped(stats.triangles),
		"Collision triangles": _grouped(stats.collision_triangles),
		"Voxel memory": String.humanize_size(stats.voxel_bytes),
		"Main thread": "%.2f ms" % (stats.last_frame_usec / 1000.0),
	}


static func _grouped(number: int) -> String:
	var text := str(number)
	for at in range(text.length() - 3, 0, -3):
		text = text.insert(at, ",")
	return text
