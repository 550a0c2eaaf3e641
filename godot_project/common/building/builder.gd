class_name Builder
extends Node
## Digs, places, picks and blows up what the player aims at.

signal dug(point: Vector3, size: float, block_id: int)
signal exploded(point: Vector3, radius: float, block_ids: Array[int])

const REACH := 9.0
const BLAST_REACH := 120.0
const BLAST_RADIUS := 3.6
const BLAST_POWER := 12.0
const REPEAT_SECONDS := 0.22

@export var player: Player
@export var history: History
@export var hotbar: Hotbar
@export var outline: Node3D

var world: VoxelWorld
var layer: VoxelLayer

var _held := &""
var _until_repeat := 0.0


func _process(delta: float) -> void:
	_until_repeat -= delta
	if _held and not Input.is_action_pressed(_held):
		_held = &""
	elif _held and _until_repeat <= 0.0:
		_use(_held)
	var hit := _aim(REACH)
	outline.visible = not hit.is_empty()
	if hit:
		outline.position = _centre(hit.cell)
		outline.scale = world.cell_size + Vector3.ONE * 0.006


func _unhandled_input(event: InputEvent) -> void:
	for action: StringName in [&"dig", &"place", &"pick", &"explode"]:
		if event.is_action_pressed(action):
			_held = action if action in [&"dig", &"place"] else _held
			_use(action)


func _use(action: StringName) -> void:
	_until_repeat = REPEAT_SECONDS
	var hit := _aim(BLAST_REACH if action == &"explode" else REACH)
	if hit.is_empty():
		return
	match action:
		&"dig":
			history.record(_dig.bind(hit))
		&"place":
			history.record(_place.bind(hit))
		&"pick":
			hotbar.select_block(hit.block_id)
		&"explode":
			_explode(hit)


## Water can be aimed at only with water in hand, so that one can build on a lake's bed.
func _aim(reach: float) -> Dictionary:
	var eye := player.head.position
	var ignored := [] if hotbar.block().id == Starter.WATER else [Starter.WATER]
	return world.raycast(eye, eye + player.head.forward() * reach, ignored)


func _dig(hit: Dictionary) -> void:
	var cell: Vector3i = hit.cell
	var hit_layer: VoxelLayer = hit.layer
	var tough := world.block_set.get_block(hit.block_id) as ToughBlock
	if tough and hit_layer.get_user_data(cell) + tough.damage_per_blow <= 255:
		hit_layer.set_user_data(cell, hit_layer.get_user_data(cell) + tough.damage_per_blow)
		return
	# Of a merged cell, only the shape that was hit goes.
	hit_layer.unmerge_voxel(cell, hit.packed)
	_uproot(cell + Vector3i.UP)
	dug.emit(_centre(cell), world.cell_size.y, hit.block_id)


func _place(hit: Dictionary) -> void:
	var block := hotbar.block()
	var spot := Placement.new(layer, block, hit, player.head.forward())
	var box := AABB(_centre(spot.cell) - world.cell_size / 2.0, world.cell_size)
	if block.collidable and box.grow(-0.02).intersects(player.bounds()):
		return
	if not spot.merges:
		layer.set_voxel(spot.cell, block.id, spot.transform)
	elif layer.can_merge(spot.cell, block.id, spot.transform):
		layer.merge_voxel(spot.cell, block.id, spot.transform)


func _explode(hit: Dictionary) -> void:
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
