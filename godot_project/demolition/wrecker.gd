extends Builder
## A builder who can also wreck what has fallen, and weld it back. The world's
## [member VoxelWorld.auto_detach] lets loose what the holes leave unsupported.

const MAX_PIECES := 96
## How many radii the cracks of a blast run through what has fallen.
const CRACK_FACTOR := 3.0
const PUSH_SPEED := 14.0
## No blast gives more momentum than this, so that heavy pieces barely move.
const MAX_IMPULSE := 500.0


func _physics_process(_delta: float) -> void:
	var pieces := world.get_debris()
	for piece in pieces:
		if piece.position.y < Player.LOWEST_Y:
			piece.queue_free()
	if pieces.size() > MAX_PIECES:
		pieces.sort_custom(func(a: VoxelDebris, b: VoxelDebris) -> bool: return a.mass > b.mass)
		pieces[-1].queue_free()


## Takes the action itself if a piece is in the way.
func _use(action: StringName) -> void:
	var eye := player.head.aim_origin()
	var distance := BLAST_REACH if action == &"explode" else reach
	var ray := PhysicsRayQueryParameters3D.create(eye, eye + player.head.forward() * distance)
	ray.exclude = [player.get_rid()]
	var hit := world.get_world_3d().direct_space_state.intersect_ray(ray)
	var piece := hit.get("collider") as VoxelDebris
	if not piece:
		super(action)
		return
	_until_repeat = REPEAT_SECONDS
	var cell := piece.world.cell_from_hit(hit.position, hit.normal)
	var id := piece.world.get_voxel(cell)
	if action == &"explode":
		history.record(_blast.bind(world.local_to_map(hit.position)))
		var destroyed: Array[int] = [id if id else Starter.STONE]
		exploded.emit(hit.position, BLAST_RADIUS, destroyed)
	elif action == &"dig" and id:
		piece.world.get_layer_at(cell).erase_voxel(cell)
		crumbled.emit(hit.position, world.cell_size.y, id)
	elif action == &"place":
		_held = &""
		history.record(piece.weld)


func _blast(centre: Vector3i) -> void:
	var point := _centre(centre)
	for piece in world.get_debris():
		var local := piece.world.to_local(point)
		if piece.world.get_aabb().grow(BLAST_RADIUS).has_point(local):
			_shatter(piece.world, piece.world.local_to_map(local))
	super(centre)
	for piece in world.get_debris():
		_push(piece, point)


## Erases a small ball, and three flat cracks through it.
func _shatter(target: VoxelWorld, centre: Vector3i) -> void:
	var radius := BLAST_RADIUS / world.cell_size.y
	for axis in 3:
		var extent := Vector3i.ONE * ceili(radius * CRACK_FACTOR)
		extent[axis] = 0
		for each in target.get_layers():
			each.fill_box(centre - extent, centre + extent, Starter.AIR)
	target.explode(centre, radius / 2.0, BLAST_POWER)


func _push(piece: VoxelDebris, point: Vector3) -> void:
	var box := piece.world.get_aabb()
	var nearest := piece.world.to_global(piece.world.to_local(point).clamp(box.position, box.end))
	var strength := 1.0 - nearest.distance_to(point) / (BLAST_RADIUS * 2.5)
	if strength > 0.0:
		var away := point.direction_to(piece.to_global(piece.center_of_mass)) + Vector3.UP * 0.4
		var impulse := minf(PUSH_SPEED * piece.mass, MAX_IMPULSE) * strength
		piece.apply_impulse(away * impulse, (nearest - piece.position) * 0.5)
