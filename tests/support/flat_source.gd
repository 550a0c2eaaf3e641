@tool
extends VoxelSource
## Solid below a height of 0.

## A test that fails while it holds the source must still end.
const _MOST_HELD_MSEC := 30_000

@export var block := 1

var delay_msec := 0
## While this is set, no call returns.
var is_held := false

var _origins: Array[Vector3i] = []
var _mutex := Mutex.new()


func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
	_mutex.lock()
	_origins.append(origin)
	_mutex.unlock()
	if delay_msec > 0:
		OS.delay_msec(delay_msec)
	var deadline := Time.get_ticks_msec() + _MOST_HELD_MSEC
	while is_held:
		if Time.get_ticks_msec() > deadline:
			is_held = false
		OS.delay_msec(1)
	return PackedInt32Array([block] if origin.y < 0 else [])


## The origins of the calls that have begun, in order.
func origins() -> Array[Vector3i]:
	_mutex.lock()
	var copy := _origins.duplicate()
	_mutex.unlock()
	return copy
