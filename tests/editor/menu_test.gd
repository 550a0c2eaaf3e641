@tool
extends "res://support/dock_suite.gd"

const SchemFile := preload("res://support/schem_file.gd")


func test_import_and_bake_in_every_kind_of_scene() -> void:
	var path := temp_path("tower.vox")
	await open()
	await _choose(WorldMenu.Item.EXPORT_VOX, path)
	check(not history().has_undo(), "an export changes nothing")
	for kind: Kind in Kind.values():
		await open(kind)
		await step("importing", _choose.bind(WorldMenu.Item.IMPORT_MODEL, path))
		check_eq(world.get_layer("tower").count_blocks(), {4: 20})
		await step("baking", _choose.bind(WorldMenu.Item.BAKE))
		await check_survives_saving()


func test_an_import_leaves_ids_without_blocks_alone() -> void:
	var path := temp_path("top.vox")
	await open()
	world.export_vox(path)
	world.block_set = null
	await step("importing", _choose.bind(WorldMenu.Item.IMPORT_MODEL, path))
	check_eq(world.get_layer("top").count_blocks(), {2: 20})
	await check_survives_saving()


func test_a_schematic_takes_the_worlds_blocks_by_alias() -> void:
	var path := SchemFile.save(temp_path("hut.schem"), ["stone", "oak_stairs"])
	await open()
	var own := world.block_set.blocks[0]
	own.name_aliases = ["minecraft:stone"]
	await step("importing", _choose.bind(WorldMenu.Item.IMPORT_MODEL, path))
	var added := world.block_set.find_block("minecraft:oak_stairs")
	check_eq(world.get_layer("hut").count_blocks(), {own.id: 1, added.id: 1})
	await check_survives_saving()


func test_a_bake_lies_where_the_world_does_and_is_whole() -> void:
	await open()
	world.transform = Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE * 2), Vector3.ONE)
	dock.height.slider.value = 1
	await _choose(WorldMenu.Item.BAKE)
	var instance: MeshInstance3D = world.get_node("../WorldMesh")
	check_eq(instance.global_transform, world.global_transform)
	check_near(instance.get_aabb().size, Vector3(4, 5, 4), 0.01)


func test_gltf() -> void:
	await open()
	for file_name: String in ["level.glb", "level.gltf"]:
		await _choose(WorldMenu.Item.EXPORT_GLTF, temp_path(file_name))
		var gltf := GLTFState.new()
		gltf.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
		check_eq(GLTFDocument.new().append_from_file(temp_path(file_name), gltf), OK)
		check_eq(gltf.meshes.size(), 1)


func test_failures_are_shown_and_change_nothing() -> void:
	await open()
	var path := temp_path("bad.vox")
	FileAccess.open(path, FileAccess.WRITE).store_string("no voxels here")
	expect_error("bad.vox")
	await _choose(WorldMenu.Item.IMPORT_MODEL, path)
	check("damaged" in await accept_message(menu))
	expect_error("inner.vox")
	await _choose(WorldMenu.Item.EXPORT_VOX, path.path_join("inner.vox"))
	check("cannot be written" in await accept_message(menu))
	check(not history().has_undo())


func test_an_empty_world_can_only_import() -> void:
	await open()
	for layer in world.get_layers():
		layer.clear()
	menu.about_to_popup.emit()
	for item: int in WorldMenu.Item.values():
		var is_disabled := menu.get_popup().is_item_disabled(menu.get_popup().get_item_index(item))
		check_eq(is_disabled, item != WorldMenu.Item.IMPORT_MODEL)


func _choose(item: WorldMenu.Item, path := "") -> void:
	menu.get_popup().id_pressed.emit(item)
	if path:
		check(menu.file_dialog.visible, "a file is asked for")
		menu.file_dialog.hide()
		menu.file_dialog.file_selected.emit(path)
	await menu.progress.about_to_popup
	await menu.finished
	check(not menu.progress.visible)
