extends "res://support/block_suite.gd"
## Waiting for one edit, while later ones bring more work for scripts than the frames have room for.

const RecordingCollider := preload("res://support/recording_collider.gd")

const ALSO_WITHOUT_THREADS := true
const CELL := Vector3i(0, 100, 0)
const MOST_FRAMES := 600


func test_a_wait_ends_with_the_scenes_of_its_own_edits():
	var marker := Marker3D.new()
	var scene := PackedScene.new()
	scene.pack(marker)
	marker.free()
	var ids := [define({scene = scene}), define({scene = scene})]
	world.child_entered_tree.connect(func(_child): OS.delay_msec(2))
	ground.fill_box(CELL, CELL + Vector3i.RIGHT * 9, ids[0])
	await _wait_during(
		func(frame): ground.fill_box(CELL + Vector3i.UP, CELL + Vector3i(9, 2, 0), ids[frame % 2])
	)
	for x in 10:
		check(world.get_cell_scene(CELL + Vector3i.RIGHT * x))


func test_a_wait_ends_with_the_collider_chunks_of_its_own_edits():
	var collider := RecordingCollider.new()
	collider.called.connect(func(_method): OS.delay_msec(2))
	world.collider = collider
	await world.wait_idle()
	ground.fill_box(CELL, CELL + Vector3i.RIGHT * 159, 1)
	await _wait_during(
		func(frame): ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT * 319, 1 + frame % 2)
	)
	check_eq(collider.origins().filter(func(origin): return origin.y == 96).size(), 10)


func _wait_during(edit: Callable) -> void:
	var ended := []
	world.wait_idle().connect(ended.append.bind(true))
	for frame in MOST_FRAMES:
		edit.call(frame)
		await frames(1)
		OS.delay_msec(1)
		if ended:
			break
	check(ended and not world.is_idle(), "it ends while the world is busy")
