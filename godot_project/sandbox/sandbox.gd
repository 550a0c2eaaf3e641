extends Node3D
## A sandbox on generated hills, or on the model that `--model=` names.

const Hills := preload("hills.gd")
const Cottage := preload("cottage.gd")
const Lobby := preload("lobby.gd")
const Model := preload("model.gd")

const ERROR_SECONDS := 12.0

@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play
@onready var _lobby: Lobby = $Lobby
@onready var _synchronizer: VoxelSynchronizer = $World/Synchronizer


func _ready() -> void:
	_world.block_set = Starter.copy_blocks()
	_play.hud.keys.add_row("Host or join", &"network")
	_lobby.network.announced.connect(_play.hud.announce)
	_lobby.visibility_changed.connect(func() -> void: _play.hud.visible = not _lobby.visible)
	_synchronizer.synchronized.connect(_play.history.start_afresh.bind("Joined"))
	var path := Demos.model_path()
	if path.is_empty():
		_start_on_hills()
		return
	var error := _world.import_vox(path)
	if error == OK and _world.get_aabb().has_volume():
		_start_on_model(path.get_file().get_basename())
		return
	_start_on_hills()
	var cause := error_string(error) if error else "It has no voxels"
	_play.hud.announce("Cannot show %s: %s" % [path.get_file(), cause], ERROR_SECONDS)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("network"):
		_lobby.open()


func _start_on_hills() -> void:
	var hills := Hills.new(_world)
	Cottage.new(hills.land, Hills.CLEARING).build()
	_play.start(hills.land, "hills", hills.lookout(), Vector3(Hills.CLEARING) + Vector3(8, 2, 6))
	for offset: Vector3 in [Vector3(5.8, 1, -3), Vector3(6.8, 1, -2.6), Vector3(6.3, 4, -2.8)]:
		_play.crates.add(Vector3(Hills.CLEARING) + offset, offset.x)


func _start_on_model(model_name: String) -> void:
	var model := Model.new(_world)
	_play.start(model.layer, "model_" + model_name, model.entrance(), model.box.get_center())
