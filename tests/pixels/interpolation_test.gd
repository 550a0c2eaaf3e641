extends "res://pixels/studio.gd"
## Physics interpolation, against that of a MeshInstance3D.

const TICKS_PER_SECOND := 2

var speed := 0.0
var ticks_at_rest := 0


func _physics_process(_delta):
	world.position.x += speed
	if world.position.x >= 3:
		speed = 0.0
		ticks_at_rest += 1


func _exit_tree():
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60
	Engine.max_physics_steps_per_frame = 8


func test_voxels_keep_up_with_a_mesh_between_ticks_and_come_to_rest():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = TICKS_PER_SECOND
	# Or the whole move could pass in the frame after one that compiled shaders.
	Engine.max_physics_steps_per_frame = 1
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	ground.set_voxel(Vector3i.ZERO, define({color = Color.RED}))
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.position = Vector3(0.5, 2.5, 0.5)
	world.add_child(box)
	view(Vector3(2, 1.5, 0), 6.0)
	await shoot()
	speed = 1.0
	var was_between_ticks := false
	while ticks_at_rest < 5:
		var image := await screenshot()
		var lag := box.global_position - box.get_global_transform_interpolated().origin
		was_between_ticks = was_between_ticks or absf(lag.x - 0.5) < 0.4
		check_near(_left_edge(image, 0.5), _left_edge(image, 2.5), 1.0)
	check(was_between_ticks, "it was seen between ticks")


func _left_edge(image: Image, height: float) -> int:
	var row := int(camera.unproject_position(Vector3(0, height, 0)).y)
	for x in image.get_width():
		if image.get_pixel(x, row).r > 0.1:
			return x
	return -1
