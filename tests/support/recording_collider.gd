extends VoxelCollider
## Remembers what a world tells it.

## Each of these is also emitted, so that a test can act inside the call.
signal called(method: String)

var held := {}
var calls := []


func _rebuild_chunk(key: String, collision: VoxelChunkCollision):
	held[key] = collision
	_record("rebuild")


func _remove_chunk(key: String):
	_record("remove" if held.erase(key) else "remove of an unknown key")


func _dispose():
	held.clear()
	_record("dispose")


## What is held, by origin.
func by_origin() -> Dictionary:
	var collisions := {}
	for collision: VoxelChunkCollision in held.values():
		collisions[collision.origin] = collision
	return collisions


func origins() -> Array:
	var sorted := held.values().map(func(collision): return collision.origin)
	sorted.sort()
	return sorted


## The calls since this was last asked.
func take_calls() -> Array:
	var taken := calls
	calls = []
	return taken


func _record(method: String):
	calls.append(method)
	called.emit(method)
