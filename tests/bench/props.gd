extends "harness.gd"
## Many imported models of 40x40x40 cells. Its own option: models=N, how many of them differ.

const COUNT := 200
const SIDE := 40

var _scenes: Array[PackedScene] = []
var _props: Array[VoxelWorld] = []


func test_props() -> void:
	var block_set := VoxelBlockSet.new()
	for index in int(options.models):
		_scenes.append(_model(index, block_set))
	# The engine's and the workers' own start is no cost of the props.
	_scenes.append(_model(COUNT, block_set))
	await measure(_place.bind(_scenes.pop_back(), COUNT), [])
	await rest(100.0)
	var memory := resident_mb()
	figures.load_ms = (await measure(load_world, [])).total_ms
	await rest(100.0)
	figures.memory_mb = resident_mb() - memory


func load_world() -> void:
	for index in COUNT:
		_place(_scenes[index % _scenes.size()], index)


func is_idle() -> bool:
	return _props.all(func(prop): return prop.is_idle())


func _place(model: PackedScene, index: int) -> void:
	var prop: VoxelWorld = model.instantiate()
	prop.position = Vector3(index & 15, 0, index >> 4) * (SIDE + 8)
	root.add_child(prop)
	_props.append(prop)


## A ball with patches of colour and dents of its own, packed as the importer packs a model.
func _model(index: int, block_set: VoxelBlockSet) -> PackedScene:
	var world := VoxelWorld.new()
	world.block_set = block_set
	world.collision_enabled = collision
	var layer := world.add_layer("Model")
	layer.owner = world
	var radius := SIDE >> 1
	layer.fill_sphere(Vector3i.ONE * radius, radius - 0.01, 1)
	layer.fill_box(Vector3i.ZERO, Vector3i(SIDE - 1, 1, SIDE - 1), 2)
	for spot in 24:
		var h := Scenes.cell_hash(index, spot, 0)
		var at := Vector3i(h % SIDE, (h >> 8) % SIDE, (h >> 16) % SIDE)
		layer.replace_block(at - Vector3i.ONE * 4, at + Vector3i.ONE * 4, 1, spot % 6)
	var packed := PackedScene.new()
	packed.pack(world)
	world.free()
	return packed
