@tool
extends "res://harness/suite.gd"
## Which sources the editor runs.

const BODY := """extends VoxelSource
func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
	return [4]
"""


func test_only_a_tool_script_runs():
	check_eq(_block_from(_source_with("@tool\n" + BODY)), 4)
	check_eq(_block_from(_source_with(BODY)), 0)


func test_a_terrain_runs():
	check_eq(_block_from(VoxelTerrainSource.new()), 3)


func _source_with(code: String) -> VoxelSource:
	var script := GDScript.new()
	script.source_code = code
	script.reload()
	var source := VoxelSource.new()
	source.set_script(script)
	return source


func _block_from(source: VoxelSource) -> int:
	var world := VoxelWorld.new()
	var layer := world.add_layer("Ground")
	layer.source = source
	var block := layer.copy(Vector3i(0, -500, 0), Vector3i(0, -500, 0)).get_voxel(Vector3i.ZERO)
	world.free()
	return block
