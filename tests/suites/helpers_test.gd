extends "res://harness/suite.gd"
## PackedVoxel, VoxelTransform and VoxelWord.


func test_packing():
	check_eq(PackedVoxel.pack(5, 33), 5 << 8 | 33)
	check_eq(PackedVoxel.pack(5, 96 | 2), 5 << 8 | 2, "tip 3 is stored as 0")
	check_eq(PackedVoxel.pack(1, 255), 1 << 8 | 31, "only seven bits count")
	check_eq(PackedVoxel.unpack(5 << 8 | 33), {"block_id": 5, "transform": 33})
	check_eq(PackedVoxel.unpack(PackedVoxel.ABSENT), null)
	check_eq(PackedVoxel.block_id(5 << 8 | 128 | 33), 5)
	check_eq(PackedVoxel.transform(5 << 8 | 128 | 33), 33)
	check_eq(PackedVoxel.turn(5 << 8 | 1, 4), 5 << 8 | 5)
	check_eq(PackedVoxel.turn(PackedVoxel.ABSENT, 1), PackedVoxel.ABSENT)
	for id in [0, -5, PackedVoxel.MAX_BLOCK_ID + 1, 1 << 40]:
		expect_error("block_id is %d, but must be 1 to 8388607" % id)
		check_eq(PackedVoxel.pack(id, 0), PackedVoxel.ABSENT)


func test_transforms_agree_with_bases():
	var turn := VoxelTransform.to_basis(VoxelTransform.TURN_90)
	check(turn.is_equal_approx(Basis(Vector3.UP, PI / 2)))
	check_eq(VoxelTransform.to_basis(VoxelTransform.TIP_X) * Vector3.UP, Vector3.BACK)
	check_eq(VoxelTransform.to_basis(VoxelTransform.TIP_Z) * Vector3.UP, Vector3.RIGHT)
	check_eq(VoxelTransform.to_basis(VoxelTransform.FLIP_X) * Vector3.ONE, Vector3(-1, 1, 1))
	check_eq(VoxelTransform.to_basis(VoxelTransform.FLIP_Y) * Vector3.ONE, Vector3(1, -1, 1))
	check_eq(VoxelTransform.to_basis(VoxelTransform.FLIP_Z) * Vector3.ONE, Vector3(1, 1, -1))
	check_eq(VoxelTransform.compose(1, 4), 5)
	check_eq(VoxelTransform.compose(4, 1), 7)
	check_eq(VoxelTransform.compose(8, 0), 6)
	for code in 96:
		var basis := VoxelTransform.to_basis(code)
		var nearly := basis.rotated(Vector3.ONE.normalized(), 0.3).scaled(Vector3.ONE * 2)
		check_eq(VoxelTransform.from_basis(nearly), VoxelTransform.compose(code, 0))
		check_eq(VoxelTransform.compose(code, VoxelTransform.inverse(code)), 0)
		check_eq(VoxelTransform.to_basis(VoxelTransform.compose(code, 1)), turn * basis)


func test_facing():
	check_eq(VoxelTransform.facing(Vector3.BACK), 0)
	check_eq(VoxelTransform.facing(Vector3(3, 9, 1)), VoxelTransform.TURN_90)
	check_eq(VoxelTransform.facing(Vector3i.FORWARD), VoxelTransform.TURN_180)
	check_eq(VoxelTransform.facing(Vector3.LEFT), VoxelTransform.TURN_270)


func test_fields_out_of_range():
	expect_error("first is 128")
	check_eq(VoxelTransform.compose(128, 0), 0)
	expect_error("texture_id is 4096")
	check_eq(VoxelWord.make(0, 4096, 0, 0), 0)
	expect_error("word is")
	check(not VoxelWord.is_filled(1 << 32 | 1))
