extends WorldEnvironment
## Sky, sun and haze that look alike in every renderer.

## Compatibility adds a light that casts shadows after the conversion to sRGB, where it counts for
## far more.
const COMPATIBILITY_SUN_FACTOR := 0.3


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		var sun: DirectionalLight3D = $Sun
		sun.light_energy *= COMPATIBILITY_SUN_FACTOR
