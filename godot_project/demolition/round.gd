extends ScriptedRound
## Fells the watchtower, breaks what fell, undoes it all, brings the keep down, and breaks the
## dam.

const Dam := preload("dam.gd")
const Field := preload("field.gd")
const Site := preload("site.gd")

const RUBBLE_MASS := 15.0
const KEEP_MASS := 200.0


func _play() -> void:
	await press("fly")
	var plants := Field.count_plants(play.builder.layer)
	world.step(400)
	check(Field.count_plants(play.builder.layer) > plants, "the field grows")
	# The castle's voxels are counted.
	world.random_ticks = 0
	var standing := play.builder.layer.voxel_count
	await _explode(_point_of(Site.WATCHTOWER + Vector3i.UP * 8), Vector3(12, 0, 0))
	if not check(_heavier_than(RUBBLE_MASS).size() == 1, "the tower comes loose in one piece"):
		return
	var tower := _heavier_than(RUBBLE_MASS)[0]
	var height := tower.position.y
	check(await eventually(func() -> bool: return tower.position.y < height - 1.0), "it falls")
	tower.freeze = true
	# From straight ahead, the shot would pass through its slits.
	await _explode(tower.to_global(tower.center_of_mass), Vector3(10, 0, 6))
	var has_broken := func() -> bool: return world.get_debris().size() >= 2
	check(await eventually(has_broken), "a blast breaks it")
	for step in 2:
		await press("undo")
	var is_restored := play.builder.layer.voxel_count == standing and world.get_debris().is_empty()
	check(is_restored, "undo puts it back")

	var has_stood := true
	for pillar in Site.corners(Site.KEEP):
		has_stood = has_stood and _heavier_than(KEEP_MASS).is_empty()
		await _explode(_point_of(pillar + Vector3i.UP * 2), Vector3(signi(pillar.x) * 5, 0, 0))
	check(has_stood, "the keep stands while it has a pillar")
	check(_heavier_than(KEEP_MASS).size() == 1, "without them it comes down")
	await press("save")
	await press("load")
	check(_heavier_than(KEEP_MASS).size() == 1, "a save holds what has fallen, once")
	DirAccess.remove_absolute(play.history.path)

	var is_wet := func() -> bool: return play.builder.layer.get_fluid_level(Dam.DITCH) > 0
	check(not is_wet.call(), "the dam holds")
	await _explode(_point_of(Dam.FOOT + Vector3i.UP * 3), Vector3(0, 1, 6))
	world.step(200)
	check(is_wet.call(), "once it is broken, the water runs down to the field")
	await press("fly")


func _explode(target: Vector3, from_offset: Vector3) -> void:
	# Rubble could fly into the line of fire.
	for piece in world.get_debris():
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
	return world.get_debris().filter(func(piece: VoxelDebris) -> bool: return piece.mass > mass)
