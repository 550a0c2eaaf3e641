class_name Builder
extends "res://addons/voxel_arena/player/builder.gd"
## The addon's builder with a hotbar, undo, tough blocks and explosions.

signal crumbled(point: Vector3, size: float, block_id: int)
signal exploded(point: Vector3, radius: float, block_ids: Array[int])

const BLAST_REACH := 120.0
const BLAST_RADIUS := 3.6
const BLAST_POWER := 12.0

var history: History
var hotbar: Hotbar


func _ready() -> void:
	# The demos have a screen of their own.
	($Hud as CanvasLayer).hide()


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	if event.is_action_pressed("explode"):
		_use(&"explode")


func _use(action: StringName) -> void:
	if action == &"explode":
		_explode(_aim(BLAST_REACH))
	elif action == &"pick":
		super(action)
		hotbar.select_block(block_id)
	elif action in [&"dig", &"place"]:
		super(action)


func _dig(hit: Dictionary) -> void:
	var cell: Vector3i = hit.cell
	var hit_layer: VoxelLayer = hit.layer
	var tough := world.block_set.get_block(hit.block_id) as ToughBlock
	world.begin_patch()
	if tough and hit_layer.get_user_data(cell) + tough.damage_per_blow <= 255:
		hit_layer.set_user_data(cell, hit_layer.get_user_data(cell) + tough.damage_per_blow)
	else:
		super(hit)
		_uproot(cell + Vector3i.UP)
		crumbled.emit(_centre(cell), world.cell_size.y, hit.block_id)
	history.add(world.end_patch())


func _place(hit: Dictionary) -> void:
	world.begin_patch()
	super(hit)
	history.add(world.end_patch())


func _explode(hit: Dictionary) -> void:
	if hit.is_empty():
		return
	var patch := history.record(_blast.bind(hit.cell))
	var destroyed: Array[int] = []
	for change: Vector2i in patch.get_changes(layer.name).values():
		var id := PackedVoxel.block_id(change.x)
		if id not in destroyed:
			destroyed.append(id)
	exploded.emit(hit.position, BLAST_RADIUS, destroyed)


func _blast(centre: Vector3i) -> void:
	var radius := BLAST_RADIUS / world.cell_size.y
	world.explode(centre, radius, BLAST_POWER)
	for cell in layer.get_cells_in_sphere(centre, radius + 1.0):
		_uproot(cell)


## Removes a plant that has lost its ground.
func _uproot(cell: Vector3i) -> void:
	if layer.get_voxel(cell + Vector3i.DOWN) == Starter.AIR:
		var block := world.block_set.get_block(layer.get_voxel(cell))
		if block and block.shape == &"cross":
			layer.erase_voxel(cell)


func _centre(cell: Vector3i) -> Vector3:
	return world.to_global(world.map_to_local(cell))
