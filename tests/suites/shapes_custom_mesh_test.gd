extends "res://support/block_suite.gd"

const FIXED_FPS := 60
const CORNERS := [Vector3(-0.5, 0, -0.5), Vector3(0.5, 0, -0.5), Vector3(-0.5, 0, 0.5)]


func test_any_kind_of_mesh_is_drawn_and_collides():
	var strip := ImmediateMesh.new()
	strip.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for corner: Vector3 in CORNERS + [Vector3(0.5, 0, 0.5)]:
		strip.surface_add_vertex(corner)
	strip.surface_end()
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE
	var compressed := ArrayMesh.new()
	compressed.add_surface_from_arrays(
		Mesh.PRIMITIVE_TRIANGLES,
		plane.get_mesh_arrays(),
		[],
		{},
		Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES
	)
	for mesh: Mesh in [strip, plane, compressed]:
		ground.set_voxel(Vector3i.ZERO, define({custom_mesh = mesh}))
		await settle()
		check_eq(drawn_area(), 1, mesh.get_class())
		for at: float in [0.2, 0.7]:
			check_near(collider_height(at, at + 0.1), 0.5, 0.001, mesh.get_class())
			check_near(raycast_height(at, at + 0.1), 0.5, 0.001, mesh.get_class())


func test_each_surface_keeps_its_uvs_and_its_material():
	var mesh := ArrayMesh.new()
	var materials := [StandardMaterial3D.new(), ShaderMaterial.new()]
	for surface in 2:
		var tool := SurfaceTool.new()
		tool.begin(Mesh.PRIMITIVE_TRIANGLES)
		tool.set_material(materials[surface])
		for corner: Vector3 in CORNERS:
			tool.set_uv(Vector2(corner.x * 3 + surface, corner.z * 5))
			tool.add_vertex(corner + Vector3.UP * 0.25 * surface)
		tool.commit(mesh)
	var block := blocks.get_block(define({custom_mesh = mesh}))
	ground.set_voxel(Vector3i(3, 0, 0), block.id)
	world.flush()
	var drawn := world.get_meshes()
	check_eq(drawn[1].get_surface_count(), 2)
	for surface in 2:
		var source := materials.find(drawn[1].surface_get_material(surface))
		var arrays: Array = drawn[1].surface_get_arrays(surface)
		for vertex in 3:
			var corner: Vector3 = drawn[0] * arrays[Mesh.ARRAY_VERTEX][vertex]
			corner -= world.map_to_local(Vector3i(3, 0, 0))
			check_near(corner.y, 0.25 * source, 0.001)
			var uv := Vector2(corner.x * 3 + source, corner.z * 5)
			check_near(arrays[Mesh.ARRAY_TEX_UV][vertex], uv, 0.001)
	block.material = ORMMaterial3D.new()
	world.flush()
	check_eq(world.get_meshes()[1].get_surface_count(), 1)
	check_eq(world.get_meshes()[1].surface_get_material(0), block.material)


func test_the_world_follows_changes_to_the_mesh():
	var box := BoxMesh.new()
	ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT, define({custom_mesh = box}))
	check_eq(drawn_area(), 10, "a mesh that fills its cell culls")
	box.size = Vector3.ONE / 2
	box.material = StandardMaterial3D.new()
	await world.wait_idle()
	check_eq(drawn_area(), 3)
	check_eq(world.get_meshes()[1].surface_get_material(0), box.material)
	blocks.get_block(1).custom_mesh = null
	check_eq(drawn_area(), 10)


func test_rays_hit_a_mesh_outside_its_cell():
	var beam := BoxMesh.new()
	beam.size = Vector3(41, 0.5, 1)
	var id := define({custom_mesh = beam})
	ground.position = Vector3i(0, 0, 3)
	ground.set_voxel(Vector3i(0, 0, 0), id)
	ground.set_voxel(Vector3i(60, 0, 0), id, VoxelTransform.TURN_90)
	var stone := define({})
	ground.set_voxel(Vector3i(5, 2, 0), stone)
	ground.set_voxel(Vector3i(6, -2, 0), stone)
	await settle()
	for x: float in [-20.5, -19.5, 0.5, 5.5, 6.5, 20.5, 21.5, 61.5]:
		check_near(raycast_height(x, 0.5), collider_height(x, 0.5), 0.001, str(x))
	var from := Vector3(60.5, 5, -18.5)
	var to := from + Vector3.DOWN * 10
	var hit := world.raycast(from, to)
	check_eq([hit.get("cell"), hit.get("distance")], [Vector3i(60, 0, 0), 4.25])
	var physical := physics_ray(from, to)
	check_eq(world.cell_from_hit(physical.position, physical.normal), Vector3i(60, 0, 0))
	check_eq(world.raycast(from, to, [id]), {})
	check_eq(world.raycast(from, from + Vector3.DOWN * 4), {})
	ground.visible = false
	check_eq(world.raycast(from, to), {})


func test_a_body_rests_on_a_mesh_without_a_window():
	var table := BoxMesh.new()
	table.size = Vector3(1, 0.4, 1)
	ground.set_voxel(Vector3i.ZERO, define({custom_mesh = table}))
	await settle()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3.ONE / 2
	var body := RigidBody3D.new()
	body.add_child(shape)
	body.position = Vector3(0.5, 1.2, 0.5)
	add_child(body)
	await physics_frames(90)
	check_near(body.position.y, 0.95, 0.03)
