extends SceneTree
## Loads and digs rough ground, and prints how many physics rays disagree with the voxels.

const Voxels := preload("res://support/voxels.gd")


func _initialize():
	await process_frame
	var world := VoxelWorld.new()
	root.add_child(world)
	var layer := world.add_layer("Ground")
	var columns := Voxels.cells_in(Vector3i.ZERO, Vector3i(95, 0, 95))
	for column in columns:
		layer.fill_box(column, column + Vector3i.UP * (hash(column) % 4), 1)
	await world.wait_idle()
	layer.fill_sphere(Vector3i(32, 6, 32), 5.0, 0)
	await world.wait_idle()
	for _step in 3:
		await physics_frame
	var wrong := 0
	for column in columns:
		var point := Vector3(column) + Vector3(0.3, 0, 0.6)
		var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 9, point)
		var hit := root.world_3d.direct_space_state.intersect_ray(ray)
		wrong += int(hit.position.distance_to(world.raycast(ray.from, ray.to).position) > 0.01)
	var threaded = ProjectSettings.get_setting_with_override("physics/3d/run_on_separate_thread")
	print("threaded: %s, wrong: %d" % [threaded, wrong])
	quit()
