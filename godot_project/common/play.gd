class_name Play
extends Node3D
## All that makes a [VoxelWorld] playable: the player, their tools and the screen. A demo adds this
## scene as "Play", fills its world, and calls [method start].

## How far around the player an endless world is loaded before the picture shows.
const NEAR := Vector3i(16, 16, 16)

@export var world: VoxelWorld

@onready var player: Player = $Player
@onready var builder: Builder = $Player/Builder
@onready var history: History = $History
@onready var effects: Effects = $Effects
@onready var crates: Crates = $Crates
@onready var hud: Hud = $Hud


## Edits go to [param layer], and saves to a file named [param save_name].
func start(layer: VoxelLayer, save_name: String, feet: Vector3, look_target: Vector3) -> void:
	player.world = world
	player.home = feet
	player.teleport(feet)
	player.head.face(look_target)
	builder.history = history
	builder.hotbar = hud.hotbar
	hud.hotbar.selected.connect(func(id: int) -> void: builder.block_id = id)
	builder.layer = layer
	history.world = world
	# A scripted round must not overwrite what someone has built.
	history.path = "user://%s.vxa" % ("scripted" if Demos.is_scripted else save_name)
	effects.meshes = BlockMeshes.new(world.block_set)
	crates.mesh = effects.meshes.of(Starter.CRATE)
	hud.watch(world)
	var cell := world.local_to_map(world.to_local(feet))
	world.wait_area(cell - NEAR, cell + NEAR).connect(hud.reveal)
