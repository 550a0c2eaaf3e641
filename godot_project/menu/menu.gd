extends Node3D
## Offers every demo in [constant Demos.LIST], beside a turning island.

const TURN_SPEED := 0.15
const DIM := Color("c4cfdd")

@onready var _island: VoxelWorld = $Island
@onready var _choices: GridContainer = %Choices


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_grow_island()
	for folder in Demos.LIST:
		_offer(Demos.describe(folder).title, Demos.LIST[folder], Demos.open.bind(folder))
	_offer("Quit", "", get_tree().quit)
	_choices.get_child(0).grab_focus()


func _process(delta: float) -> void:
	_island.rotate_y(TURN_SPEED * delta)


func _offer(title: String, about: String, action: Callable) -> void:
	var button := Button.new()
	button.text = title
	button.custom_minimum_size = Vector2(150, 42)
	button.add_theme_font_size_override("font_size", 18)
	button.pressed.connect(action)
	_choices.add_child(button)
	var label := Label.new()
	label.text = about
	label.modulate = DIM
	label.add_theme_font_size_override("font_size", 15)
	_choices.add_child(label)


func _grow_island() -> void:
	_island.block_set = Starter.BLOCKS
	var land := _island.add_layer("Land")
	land.fill_sphere(Vector3i.UP, 7.5, Starter.STONE)
	land.fill_box(Vector3i(-8, 1, -8), Vector3i(8, 9, 8), Starter.AIR)
	land.replace_block(Vector3i(-8, -2, -8), Vector3i(8, 0, 8), Starter.STONE, Starter.DIRT)
	land.replace_block(Vector3i(-8, 0, -8), Vector3i(8, 0, 8), Starter.DIRT, Starter.GRASS)
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for tuft in 24:
		var cell := Vector3i(random.randi_range(-5, 5), 1, random.randi_range(-5, 5))
		land.set_voxel(cell, random.randi_range(Starter.TALL_GRASS, Starter.DAISY))
	Trees.oak(land, Vector3i(3, 1, 1), random)
	Trees.pine(land, Vector3i(-3, 1, -2), random)
