extends MultiMeshInstance3D
## Moves all walkers, and draws them in one call. It must be a child of the world.

const Mine := preload("mine.gd")
const Colonist := preload("colonist.gd")

const COUNT := 1000
const EMPTY_HANDED := Color("ffd23c")
const CARRYING := Color("e8453c")

var walkers: Array[Colonist] = []

@onready var _world: VoxelWorld = get_parent()


func _process(delta: float) -> void:
	var ceiling := _world.slice_height + 0.5 if _world.slice_enabled else INF
	var shown := 0
	for walker in walkers:
		var feet := walker.advance(delta)
		if feet.y < ceiling:
			multimesh.set_instance_transform(shown, Transform3D(Basis(), feet + Vector3.UP * 0.8))
			multimesh.set_instance_color(shown, CARRYING if walker.is_carrying else EMPTY_HANDED)
			shown += 1
	multimesh.visible_instance_count = shown


func start(mine: Mine) -> void:
	var finder := VoxelPathfinder.new()
	finder.world = _world
	finder.diagonal = true
	multimesh.instance_count = COUNT
	for index in COUNT:
		walkers.append(Colonist.new(finder, mine, Colonist.yard_cell(TAU * index / COUNT)))
