extends "res://harness/suite.gd"
## The source resources on their own.

const ALSO_WITHOUT_THREADS := true


func test_a_terrain_is_a_source():
	var source: VoxelSource = VoxelTerrainSource.new()
	check(source is VoxelTerrainSource and source is Resource)
	check_eq(ClassDB.get_parent_class("VoxelTerrainSource"), "VoxelSource")
	check(not VoxelSource.new() is VoxelTerrainSource)
	check(source.duplicate() is VoxelTerrainSource)


func test_the_origin_is_at_base_height():
	var terrain := VoxelTerrainSource.new()
	terrain.caves_enabled = false
	for number in 20:
		terrain.seed = number * 7919
		terrain.base_height = number
		check_eq(terrain.get_height(0, 0), number)


func test_every_property_emits_changed_and_is_saved():
	for part in _one_of_each():
		var changes := _count_changes(part)
		var expected := {}
		for property in _numbers_and_flags(part):
			var old: Variant = part.get(property)
			if old is bool:
				expected[property] = not old
			elif old is float:
				expected[property] = 0.75
			else:
				expected[property] = old - 1 if old > 1000 else old + 1
			part.set(property, expected[property])
			check_eq(changes[0], expected.size(), property)
		check_eq(ResourceSaver.save(part, temp_path("part.tres")), OK)
		var loaded := ResourceLoader.load(
			temp_path("part.tres"), "", ResourceLoader.CACHE_MODE_IGNORE
		)
		for property in expected:
			check_eq(loaded.get(property), expected[property], property)


func test_values_out_of_range_change_nothing():
	for part in _one_of_each():
		var changes := _count_changes(part)
		for property in _numbers_and_flags(part):
			var old: Variant = part.get(property)
			if old is bool or property == "seed":
				continue
			for bad in [NAN, -0.1, 1100.0] if old is float else [-(1 << 40), 1 << 23]:
				expect_error("%s.%s: %s is" % [part.get_class(), property, property])
				part.set(property, bad)
				check_eq(part.get(property), old, property)
		check_eq(changes[0], 0)


func test_other_bad_input_is_refused():
	var terrain := VoxelTerrainSource.new()
	expect_error("z is 8388608, but must be -8388607 to 8388607")
	check_eq(terrain.get_height(0, 1 << 23), 0)
	var strata: Array[VoxelTerrainStratum] = []
	strata.resize(65)
	expect_error("VoxelTerrainSource.strata: the array's size is 65")
	terrain.strata = strata
	check(terrain.strata.is_empty())
	var scatter := VoxelTerrainScatter.new()
	expect_error("longest side is 65")
	scatter.pattern = _pattern(Vector3i(1, 65, 1))
	check_eq(scatter.pattern, null)


func test_a_change_to_a_part_changes_the_terrain():
	var terrain := VoxelTerrainSource.new()
	var scatter := VoxelTerrainScatter.new()
	var stratum := VoxelTerrainStratum.new()
	var changes := _count_changes(terrain)
	terrain.scatters = [scatter, null]
	terrain.strata = [stratum]
	stratum.thickness = 9
	scatter.pattern = _pattern(Vector3i.ONE)
	scatter.pattern.data = _pattern(Vector3i(2, 2, 2)).data
	check_eq(changes[0], 5)
	terrain.scatters = []
	scatter.spacing = 3
	check_eq(changes[0], 6, "a part that was taken out is no longer followed")


func _one_of_each() -> Array:
	var kinds := ["Source", "Scatter", "Stratum", "Biome", "Ore", "Structure"]
	return kinds.map(func(kind): return ClassDB.instantiate("VoxelTerrain" + kind))


func _count_changes(resource: Resource) -> Array[int]:
	var count: Array[int] = [0]
	resource.changed.connect(func(): count[0] += 1)
	return count


func _numbers_and_flags(resource: Resource) -> Array:
	var properties := ClassDB.class_get_property_list(resource.get_class(), true)
	var is_plain := func(property): return property.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
	return properties.filter(is_plain).map(func(property): return property.name)


func _pattern(size: Vector3i) -> VoxelPattern:
	var layer := VoxelLayer.new()
	layer.fill_box(Vector3i.ZERO, size - Vector3i.ONE, 9)
	var pattern := layer.copy(Vector3i.ZERO, size - Vector3i.ONE)
	layer.free()
	return pattern
