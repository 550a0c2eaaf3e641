@tool
extends Node
## The base of every suite; see docs/testing.md.
##
## Each `test_*` method runs on a new instance, which is in the tree and is freed afterwards.
## A failed check does not end the test; each check returns whether it held.

# Prefixed, since every suite inherits these names.
const HarnessChildGodot := preload("res://harness/child_godot.gd")
const HarnessComparison := preload("res://harness/comparison.gd")
const HarnessMarkers := preload("res://harness/markers.gd")
const HarnessOptions := preload("res://harness/options.gd")

## The time that a test has left once a child Godot has used up its own.
const _SECONDS_AFTER_CHILD := 60.0

## A test that leaves this at zero fails.
var checks_made := 0

var _screenshots_taken := 0


## Whether the addon has threads in this run.
static func has_threads() -> bool:
	return not OS.has_feature("web") and not OS.has_feature("voxel_arena_nothreads")


## For a test that blocks a thread of the addon. Return if it gives true.
func skip_without_threads() -> bool:
	if not has_threads():
		skip("it blocks a thread")
	return not has_threads()


## "jolt" or "godot": the engine that really runs, whatever the settings say.
static func physics_engine() -> String:
	var space: RID = Engine.get_main_loop().root.world_3d.space
	var state_class := PhysicsServer3D.space_get_direct_state(space).get_class()
	return state_class.get_slice("Physics", 0).to_lower()


func check(condition: Variant, message := "") -> bool:
	return _record_check(true if condition else false, "the check failed", message)


func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	if HarnessComparison.equal(actual, expected):
		return _record_check(true)
	var values := [HarnessComparison.describe(expected), HarnessComparison.describe(actual)]
	return _record_check(false, "expected %s, got %s" % values, message)


## For numbers, vectors and colours, by their distance.
func check_near(actual: Variant, expected: Variant, tolerance: float, message := "") -> bool:
	if HarnessComparison.distance(actual, expected) <= tolerance:
		return _record_check(true)
	var values := [
		HarnessComparison.describe(expected), tolerance, HarnessComparison.describe(actual)
	]
	return _record_check(false, "expected %s within %s, got %s" % values, message)


## Says that this test logs exactly one more error that contains [param substring].
func expect_error(substring: String) -> void:
	checks_made += 1
	HarnessMarkers.send("expect_error", substring)


## Says that this test logs exactly one more warning that contains [param substring].
func expect_warning(substring: String) -> void:
	checks_made += 1
	HarnessMarkers.send("expect_warning", substring)


## Counts this test as skipped, for want of something on this machine. Return after it.
func skip(reason: String) -> void:
	checks_made += 1
	HarnessMarkers.send("skip", reason)


## Gives the rest of this test [param seconds] before it counts as hung.
func set_timeout(seconds: float) -> void:
	HarnessMarkers.send("timeout", str(seconds))


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func physics_frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame


## An absolute path in a folder that only this test uses, and that the run removes.
func temp_path(file_name: String) -> String:
	var folder := HarnessOptions.value("temp").replace("\\", "/").path_join(name)
	DirAccess.make_dir_recursive_absolute(folder)
	return folder.path_join(file_name)


## Runs a SceneTree script in another headless Godot, and returns `exit_code` and `output`.
## Its output is not searched for errors. If it times out, the test fails.
func run_godot(script_path: String, user_args := [], timeout_s := 30.0) -> Dictionary:
	set_timeout(timeout_s + _SECONDS_AFTER_CHILD)
	var result := HarnessChildGodot.run(script_path, user_args, timeout_s)
	if result.timed_out:
		_record_check(false, "%s hung for %s s" % [script_path, timeout_s], result.output)
	return result


## The next frame that is drawn. It is also saved under target/screenshots.
func screenshot() -> Image:
	if DisplayServer.get_name() == "headless":
		_record_check(false, "only suites in tests/pixels can take screenshots")
		return null
	# With a render thread, the next frame to end may be one that has begun already.
	await RenderingServer.frame_pre_draw
	await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	_screenshots_taken += 1
	var folder := HarnessOptions.value("screenshots").path_join(
		HarnessOptions.value("suite").get_file().get_basename()
	)
	DirAccess.make_dir_recursive_absolute(folder)
	var parts := [name, _screenshots_taken, HarnessOptions.value("renderer")]
	image.save_png(folder.path_join("%s.%d.%s.png" % parts))
	return image


func _record_check(held: bool, complaint := "", message := "") -> bool:
	checks_made += 1
	if not held:
		var parts := [_locate_check(), complaint, message]
		HarnessMarkers.send(
			"fail", ": ".join(parts.filter(func(part: String) -> bool: return part != ""))
		)
	return held


func _locate_check() -> String:
	for frame: Dictionary in get_stack():
		if not frame.source.begins_with("res://harness/"):
			return "%s:%d" % [frame.source, frame.line]
	# Before 4.5, Godot keeps a stack only for a debugger.
	return "check %d" % checks_made
