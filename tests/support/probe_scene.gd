extends Node3D
## The root of a block's scene, which runs what its world's test gives it.


func _ready():
	_run("on_ready")


func _exit_tree():
	_run("on_exit")


func _run(hook: String):
	var world := get_parent()
	if world.has_meta(hook):
		world.get_meta(hook).call(self)
