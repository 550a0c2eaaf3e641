extends "res://support/block_suite.gd"
## Two shapes in one cell.

const CELL := Vector3i.ZERO


func test_can_merge_needs_one_shape_that_leaves_room():
	var slab := define({shape = "slab_bottom"})
	var ramp := define({shape = "ramp"})
	check(not ground.can_merge(CELL, slab), "air")
	ground.set_voxel(CELL, slab)
	check(ground.can_merge(CELL, slab, VoxelTransform.FLIP_Y))
	check(ground.can_merge(CELL, define({shape = "slab_top"})))
	for id: int in [slab, ramp, 99]:
		check(not ground.can_merge(CELL, id), str(id))
	ground.set_voxel(CELL, ramp)
	check(ground.can_merge(CELL, ramp, VoxelTransform.FLIP_Y | VoxelTransform.FLIP_Z))
	var corner := define({shape = "slab_corner"})
	ground.set_voxel(CELL, corner)
	ground.merge_voxel(CELL, corner, VoxelTransform.FLIP_X)
	check(not ground.can_merge(CELL, corner, VoxelTransform.FLIP_Y), "already merged")


func test_two_slabs_cull_and_collide_as_a_cube():
	ground.set_voxel(CELL, define({shape = "slab_bottom"}))
	ground.merge_voxel(CELL, define({shape = "slab_top"}))
	check_eq(drawn_area(), 6)
	ground.set_voxel(Vector3i.LEFT, 99)
	check_eq(drawn_area(), 10)
	await settle()
	check_near(collider_height(0.4, 0.5), 1, 0.001)
	check_near(physics_ray(Vector3(0.4, -2, 0.5), Vector3(0.4, 2, 0.5)).position.y, 0, 0.001)


func test_a_ray_names_the_shape_to_unmerge():
	var bottom := define({shape = "slab_bottom"})
	var top := define({shape = "slab_top"})
	for case in [[0.25, bottom, top, 1.0], [0.75, top, bottom, 0.5]]:
		ground.set_voxel(CELL, top)
		ground.merge_voxel(CELL, bottom)
		var hit := world.raycast(Vector3(-2, case[0], 0.5), Vector3(2, case[0], 0.5))
		check_eq(hit.block_id, case[1])
		ground.unmerge_voxel(CELL, hit.packed)
		check_eq([ground.get_voxel(CELL), ground.get_partner(CELL)], [case[2], -1])
		await settle()
		check_eq(drawn_area(), 4)
		check_near(collider_height(0.4, 0.5), case[3], 0.001)


func test_only_the_collidable_half_collides():
	ground.set_voxel(CELL, define({shape = "slab_bottom"}))
	ground.merge_voxel(CELL, define({shape = "slab_top", collidable = false}))
	await settle()
	check_near(collider_height(0.4, 0.5), 0.5, 0.001)
	check_near(raycast_height(0.4, 0.5), 1, 0.001)
