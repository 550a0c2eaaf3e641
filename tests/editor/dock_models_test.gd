@tool
extends "res://support/dock_suite.gd"
## Blocks from models and scenes, and worlds from grid maps.

const GridMapButton := preload("res://addons/voxel_arena/editor/menu/grid_map_button.gd")
const GridMaps := preload("res://support/grid_maps.gd")
const ModelPicture := preload("res://addons/voxel_arena/editor/dock/model_picture.gd")


func test_a_model_is_fitted_to_its_cell() -> void:
	var folder := new_path("models") + "/"
	DirAccess.make_dir_absolute(folder)
	_write_table(folder + "table.glb", 2)
	await import_files([folder + "table.glb"])
	await open()
	world.cell_size = Vector3(1, 2, 1)
	await step("dropping", drop.bind([folder]))
	await check_survives_saving()
	check_eq(world.block_set.blocks.size(), 4, "its texture makes no block")
	var id := world.block_set.find_block("table").id
	for layer in world.get_layers():
		layer.clear()
	state.layer.set_voxel(Vector3i.ZERO, id)
	var baked := world.bake_mesh()
	check_near(baked.get_aabb().position, Vector3(0, 0, 0.375), 0.001)
	check_near(baked.get_aabb().size, Vector3(1, 0.5, 0.25), 0.001, "8 by 4 by 2, as modelled")
	check(baked.surface_get_material(0).albedo_texture != null)
	var faces := baked.get_faces()
	var volume := 0.0
	for first in range(0, faces.size(), 3):
		volume += faces[first].dot(faces[first + 2].cross(faces[first + 1])) / 6
	check_near(volume, 2 * 16 / 512.0, 0.001, "the mirrored part is not inside out")

	world.block_set.get_block(id).custom_mesh_offset = Vector3.UP
	_write_table(folder + "table.glb", 3)
	EditorInterface.get_resource_filesystem().reimport_files([folder + "table.glb"])
	await frames(5)
	await step("dropping it again", drop.bind([folder + "table.glb"]))
	check_eq(world.block_set.blocks.size(), 4)
	check_eq(world.block_set.get_block(id).custom_mesh.get_faces().size(), 3 * 36)
	check_eq(world.block_set.get_block(id).custom_mesh_offset, Vector3.UP)


func test_a_scene_is_a_block_and_is_pictured_without_its_lights() -> void:
	var post := CSGBox3D.new()
	post.size = Vector3(1, 4, 1)
	post.add_child(OmniLight3D.new(), true)
	post.get_child(0).owner = post
	var paths := [_save_scene(post), _save_scene(Node2D.new())]
	await import_files(paths)
	await open()
	await step("dropping", drop.bind([paths[0]]))
	await drop(paths)
	check("holds no 3D model" in await accept_message(dock))
	var block: VoxelBlock = world.block_set.blocks[-1]
	check_eq(
		[world.block_set.blocks.size(), block.scene, block.scene_only], [4, load(paths[0]), true]
	)
	var picture := ModelPicture.new()
	add_child(picture)

	picture.show_block(block, VoxelWorld.new())
	var shown: CSGBox3D = picture.find_children("*", "CSGBox3D", true, false)[0]
	check_near((shown.global_transform * shown.get_aabb()).size, Vector3(0.25, 1, 0.25), 0.001)
	check_eq(shown.get_child_count(), 0)


func test_a_grid_map_is_converted_in_one_step() -> void:
	var button := GridMapButton.new(undo_redo)
	dock.add_child(button)
	for place: String in ["plain", "parent", "root"]:
		var grid_map := GridMaps.filled(GridMaps.library(), {collision_layer = 4})
		grid_map.position = Vector3(1, 2, 3)
		var root: Node3D = grid_map if place == "root" else Node3D.new()
		if place != "root":
			root.add_child(grid_map)
			(grid_map if place == "parent" else root).add_child(Marker3D.new(), true)
		for node in root.find_children("*", "", true, false):
			node.owner = root
		EditorInterface.open_scene_from_path(_save_scene(root))
		await frames(3)
		root = EditorInterface.get_edited_scene_root()
		grid_map = root if place == "root" else root.get_node("Level")
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(grid_map)
		await frames(2)
		check(button.visible)
		await step("converting", button.pressed.emit)
		var made: VoxelWorld = root.get_node("Level" if place == "plain" else "LevelVoxels")
		check_eq([made.global_position, made.collision_layer], [Vector3(1, 2, 3), 4])
		check(made.get_index() == 0 if place == "plain" else grid_map.mesh_library == null)
		var scene := PackedScene.new()
		scene.pack(root)
		var copy := scene.instantiate()
		check_eq(copy.get_node("%s/Layer" % made.name).voxel_count, 48)
		copy.free()
		await undo()
		check(grid_map.is_inside_tree() and grid_map.mesh_library != null)
		EditorInterface.save_scene_as(root.scene_file_path, false)


func _save_scene(root: Node) -> String:
	var scene := PackedScene.new()
	root.name = "Level"
	scene.pack(root)
	root.free()
	var path := new_path("tscn")
	ResourceSaver.save(scene, path)
	return path


## Boxes of 2 by 4 by 2 in a row, far from the origin. Every other one is mirrored.
func _write_table(path: String, legs: int) -> void:
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	box.material.albedo_texture = ImageTexture.create_from_image(sheet([Color.RED], 1))
	var root := Node3D.new()
	for index in legs:
		var leg := MeshInstance3D.new()
		leg.mesh = box
		leg.position = Vector3(20 + 6 * index, 5, 0)
		leg.scale = Vector3(-2 if index % 2 else 2, 4, 2)
		root.add_child(leg, true)
		leg.owner = root
	var gltf := GLTFState.new()
	var document := GLTFDocument.new()
	document.append_from_scene(root, gltf)
	document.write_to_filesystem(gltf, path)
	root.free()
