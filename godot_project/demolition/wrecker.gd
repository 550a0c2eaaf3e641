extends Builder
## A builder whose holes let loose what they leave unsupported, and who can wreck those pieces too.

## Holds all that is built. The ground reaches past it, and so never comes loose.
const SITE_FROM := Vector3i(-40, -12, -40)
const SITE_TO := Vector3i(39, 63, 39)
const MIN_VOXELS := 3
const MAX_PIECES := 96
## How many radii the cracks of a blast run through what has fallen.
const PIECE_CRACK_FACTOR := 3.0
const PUSH_SPEED := 14.0
## No blast gives more momentum than this, so that heavy pieces barely move.
const MAX_IMPULSE := 500.0
const GROUP := &"debris"


func _physics_process(_delta: float) -> void:
	for piece in pieces():
		if piece.position.y < Player.LOWEST_Y:
			piece.queue_free()


## The bodies that have come loose.
func pieces() -> Array[VoxelDebris]:
	var found: Array[VoxelDebris] = []
	found.assign(get_tree().get_nodes_in_group(GROUP))
	return found


## Undoing and loading put back the voxels that pieces were made of.
func clear_debris() -> void:
	get_tree().call_group(GROUP, "queue_free")


## Takes the action itself if a piece is in the way.
func _use(action: StringName) -> void:
	var eye := player.head.position
	var reach := BLAST_REACH if action == &"explode" else REACH
	var ray := PhysicsRayQueryParameters3D.create(eye, eye + player.head.forward() * reach)
	ray.exclude = [player.get_rid()]
	var hit := world.get_world_3d().direct_space_state.intersect_ray(ray)
	var piece := hit.get("collider") as VoxelDebris
	if not piece:
		super(action)
		return
	_until_repeat = REPEAT_SECONDS
	var cell := piece.world.cell_from_hit(hit.position, hit.normal)
	var block_id := piece.world.get_voxel(cell)
	if action == &"explode":
		history.record(_blast.bind(world.local_to_map(hit.position)))
		var destroyed: Array[int] = [block_id if block_id else Starter.STONE]
		exploded.emit(hit.position, BLAST_RADIUS, destroyed)
	elif action == &"dig" and block_id:
		piece.world.get_layer_at(cell).erase_voxel(cell)
		_detach(piece.world)
		dug.emit(hit.position, world.cell_size.y, block_id)


func _dig(hit: Dictionary) -> void:
	super(hit)
	_detach(world)


func _blast(centre: Vector3i) -> void:
	var point := _centre(centre)
	var radius := BLAST_RADIUS / world.cell_size.y
	for piece in pieces():
		var local := piece.world.to_local(point)
		if piece.world.get_aabb().grow(BLAST_RADIUS).has_point(local):
			for each in piece.world.get_layers():
				_shatter(each, piece.world.local_to_map(local), radius, radius * PIECE_CRACK_FACTOR)
			_detach(piece.world)
	_shatter(layer, centre, radius, radius * 0.7)
	_detach(world)
	for piece in pieces():
		_push(piece, point)


## Erases the core and the rim of a ball, and three flat cracks through it. The rest becomes rubble.
func _shatter(target: VoxelLayer, centre: Vector3i, radius: float, crack_length: float) -> void:
	target.fill_sphere(centre, radius * 0.4, Starter.AIR)
	for axis in 3:
		var reach := Vector3i.ONE * ceili(crack_length)
		reach[axis] = 0
		target.fill_box(centre - reach, centre + reach, Starter.AIR)
	for cell in target.get_cells_in_sphere(centre, radius):
		if cell.distance_to(centre) > radius - 1.5:
			target.erase_voxel(cell)


## A piece keeps the cells that it had, so one box serves for every world.
func _detach(source: VoxelWorld) -> void:
	for piece in source.detach_islands(SITE_FROM, SITE_TO, AABB(), MIN_VOXELS):
		piece.add_to_group(GROUP)
	var by_weight := pieces()
	by_weight.sort_custom(func(a: VoxelDebris, b: VoxelDebris) -> bool: return a.mass > b.mass)
	for piece: VoxelDebris in by_weight.slice(MAX_PIECES):
		piece.queue_free()


func _push(piece: VoxelDebris, point: Vector3) -> void:
	var box := piece.world.get_aabb()
	var nearest := piece.world.to_global(piece.world.to_local(point).clamp(box.position, box.end))
	var strength := 1.0 - nearest.distance_to(point) / (BLAST_RADIUS * 2.5)
	if strength > 0.0:
		var away := point.direction_to(piece.to_global(piece.center_of_mass)) + Vector3.UP * 0.4
		var impulse := minf(PUSH_SPEED * piece.mass, MAX_IMPULSE) * strength
		piece.apply_impulse(away * impulse, (nearest - piece.position) * 0.5)
