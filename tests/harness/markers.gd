@tool
## Reports to `cargo xtask test`, which reads these lines in rust/xtask/src/test/marker.rs.


## Markers share a stream with Godot's errors, so their order tells which test caused an error.
static func send(kind: String, text := "") -> void:
	printerr("@@harness %s %s" % [kind, text.replace("%", "%25").replace("\n", "%0A")])
