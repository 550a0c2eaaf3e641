@tool
extends RefCounted
## What the mouse points at: a voxel's face or the grid. All is in the world's cells.

const Ground := preload("ground.gd")
const Settings := preload("../tool_settings.gd")

## A ray that grazes a plane meets it further away than anyone means to paint.
const _MAX_DISTANCE := 4096.0
const _MAX_COORDINATE := 8_000_000.0

## False if there is nothing under the mouse. Only the ray is set then.
var is_valid := false
## The voxel that was hit. On the grid it is the same as [member outside].
var cell: Vector3i
## Where a new voxel would go.
var outside: Vector3i
var normal: Vector3i
var axis: int
var point: Vector3
## The layer of the voxel; null on the grid.
var layer: VoxelLayer
var packed := -1
## Whether the key is held that turns an action into its opposite.
var is_inverted := false
## Whether it is for a stroke on the ground. It then sees through plants, leaves and water, and
## always points at the top of a cell: on the grid, of the one beneath it.
var is_on_ground := false

var origin: Vector3
var direction: Vector3
## Where the camera looks, levelled, so that it still says something from straight above.
var heading: Vector3


func _init(
	camera: Camera3D,
	position: Vector2,
	world: VoxelWorld,
	settings: Settings,
	action: Settings.Action
) -> void:
	var ray := ray_of(camera, position)
	var to_cells := cells_to_global(world).affine_inverse()
	origin = to_cells * ray[0]
	direction = (to_cells.basis * (ray[1] - ray[0])).normalized()
	heading = Vector3.UP.cross(to_cells.basis * camera.global_basis.x)
	is_on_ground = settings.is_on_ground() and action != Settings.Action.PICK
	var hit := {} if settings.is_grid_locked else _cast(world, ray, action == Settings.Action.PLACE)
	if hit:
		cell = hit.cell
		outside = cell + Vector3i.UP if is_on_ground else hit.adjacent_cell
		normal = outside - cell
		axis = normal.abs().max_axis_index()
		point = to_cells * (hit.position as Vector3)
		layer = hit.layer
		packed = hit.packed
		is_valid = true
	elif is_on_ground:
		_aim_at_grid(Vector3.AXIS_Y, settings.grid_levels.y)
		normal = Vector3i.UP
		outside.y = settings.grid_levels.y
		cell = outside - normal
	else:
		_aim_at_grid(settings.grid_axis, settings.grid_levels[settings.grid_axis])
		# The voxels on the grid are still there to be picked, or flooded.
		layer = world.get_layer_at(cell) if is_valid and settings.is_grid_locked else null
		packed = layer.get_packed(cell) if layer else -1


## The two global ends of the ray under a position in the editor's viewport.
static func ray_of(camera: Camera3D, position: Vector2) -> PackedVector3Array:
	var container := camera.get_viewport().get_parent() as SubViewportContainer
	var pixel := position / (container.stretch_shrink if container else 1)
	var from := camera.project_ray_origin(pixel)
	return [from, from + camera.project_ray_normal(pixel) * camera.far]


static func cells_to_global(world: VoxelWorld) -> Transform3D:
	return world.global_transform.scaled_local(world.cell_size)


static func can_aim_at(world: VoxelWorld) -> bool:
	return (
		world != null
		and world.is_inside_tree()
		and world.is_visible_in_tree()
		and world.global_basis.determinant() != 0.0
	)


## Where the ray meets a plane across an axis; not finite if it does not.
func on_plane(across: int, level: float) -> Vector3:
	var distance := (level - origin[across]) / direction[across]
	var found := origin + direction * distance
	# An orthogonal camera's rays start far behind it, so the distance is taken along the plane.
	var along := found - origin
	along[across] = 0.0
	var is_near := along.length() < _MAX_DISTANCE and found.length() < _MAX_COORDINATE
	return found if distance >= 0.0 and is_near else Vector3.INF


## How far the mouse is along a line, from its point [param from].
func along_line(from: Vector3, towards: Vector3) -> float:
	var slant := towards.dot(direction)
	if absf(slant) > 0.995:
		return 0.0
	var offset := origin - from
	return (offset.dot(towards) - slant * offset.dot(direction)) / (1.0 - slant * slant)


## Nobody means to build on the side of a tuft of grass, so placing sees through plants.
func _cast(world: VoxelWorld, ray: PackedVector3Array, is_placing: bool) -> Dictionary:
	var hit := world.raycast(ray[0], ray[1])
	var passed := PackedInt32Array()
	while hit and (is_placing or is_on_ground) and world.block_set:
		var block := world.block_set.get_block(hit.block_id)
		if block == null or block.id in passed:
			break
		if Ground.can_have_block(world, block.id) if is_on_ground else block.shape != &"cross":
			break
		passed.append(block.id)
		hit = world.raycast(ray[0], ray[1], passed)
	return hit


func _aim_at_grid(across: int, level: int) -> void:
	point = on_plane(across, level)
	is_valid = point.is_finite()
	if is_valid:
		axis = across
		normal[axis] = 1 if direction[axis] < 0.0 else -1
		cell = Vector3i(point.floor())
		cell[axis] = level if normal[axis] > 0 else level - 1
		outside = cell
