extends ScriptedRound
## Fells the chimney, breaks what fell, undoes it all, and brings the building down.

const Site := preload("site.gd")
const Wrecker := preload("wrecker.gd")

const RUBBLE_MASS := 15.0
const BUILDING_MASS := 200.0

var _wrecker: Wrecker


func _play() -> void:
	_wrecker = play.builder
	await press("fly")
	var standing := _wrecker.layer.voxel_count
	await _explode(_point_of(Site.CHIMNEY + Vector3i.UP * 6), Vector3(12, 0, 0))
	if not check(_heavier_than(RUBBLE_MASS).size() == 1, "the chimney comes loose in one piece"):
		return
	var chimney := _heavier_than(RUBBLE_MASS)[0]
	var chimney_id := chimney.get_instance_id()
	var height := chimney.position.y
	check(await eventually(func() -> bool: return chimney.position.y < height - 1.0), "it falls")
	chimney.freeze = true
	await _explode(chimney.to_global(chimney.center_of_mass), Vector3(12, 0, 0))
	var is_gone := func(id: int) -> bool: return not is_instance_id_valid(id)
	var has_gone := await eventually(is_gone.bind(chimney_id))
	check(has_gone and _wrecker.pieces().size() >= 2, "a blast breaks it")
	for step in 2:
		await press("undo")
	var is_restored := _wrecker.layer.voxel_count == standing and _wrecker.pieces().is_empty()
	check(is_restored, "undo puts it back")

	var has_stood := true
	for pillar in Site.corners(Site.HALF_WIDTH):
		has_stood = has_stood and _heavier_than(BUILDING_MASS).is_empty()
		await _explode(_point_of(pillar + Vector3i.UP * 2), Vector3(signi(pillar.x) * 6, 0, 0))
	check(has_stood, "the building stands while it has a pillar")
	check(_heavier_than(BUILDING_MASS).size() == 1, "without them it comes down")
	await press("fly")


func _explode(target: Vector3, from_offset: Vector3) -> void:
	# Rubble could fly into the line of fire.
	for piece in _wrecker.pieces():
		if piece.mass <= RUBBLE_MASS:
			piece.queue_free()
	await world.wait_idle()
	player.teleport(target + from_offset)
	for frame in 2:
		await get_tree().physics_frame
		await get_tree().process_frame
	player.head.face(target)
	await press("explode")


func _point_of(cell: Vector3i) -> Vector3:
	return world.map_to_local(cell)


func _heavier_than(mass: float) -> Array[VoxelDebris]:
	return _wrecker.pieces().filter(func(piece: VoxelDebris) -> bool: return piece.mass > mass)
