extends "res://support/block_suite.gd"

const BoxCollider := preload("res://addons/voxel_arena/examples/box_collider.gd")


func _ready():
	super()
	world.collider = BoxCollider.new()


func test_boxes_cover_the_collidable_cells_of_all_layers():
	world.cell_size = Vector3(1, 2, 1)
	world.position.y = 1
	ground.fill_box(Vector3i(-3, 0, 0), Vector3i(20, 0, 0), 99)
	ground.erase_voxel(Vector3i(5, 0, 0))
	ground.set_voxel(Vector3i(6, 1, 0), define({collidable = false}))
	var top := world.add_layer("Top")
	top.position = Vector3i(1, 1, 0)
	top.set_voxel(Vector3i(1, 1, 0), 99)
	await settle()
	var heights := {-3.1: -100, -2.9: 3, 1.5: 5, 5.5: -100, 6.5: 3, 20.9: 3, 21.1: -100}
	for x: float in heights:
		check_near(collider_height(x, 0.5), heights[x], 0.001, str(x))


func test_boxes_go_with_their_voxels_and_with_the_collider():
	ground.fill_box(Vector3i(15, 0, 0), Vector3i(16, 0, 0), 1)
	await settle()
	ground.erase_voxel(Vector3i(16, 0, 0))
	await settle()
	check_eq(collider_height(16.5, 0.5), -100)
	check_near(collider_height(15.5, 0.5), 1, 0.001)
	world.collider = null
	check_eq(world.get_children(true), [ground])
