extends NavigationRegion3D
## Bakes its navigation mesh again after each burst of edits.

@export var world: VoxelWorld

var _is_stale := false


func _ready() -> void:
	world.idle.connect(func() -> void: _is_stale = true)


func _process(_delta: float) -> void:
	if _is_stale and not is_baking():
		_is_stale = false
		bake_navigation_mesh()
