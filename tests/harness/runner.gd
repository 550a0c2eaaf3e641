@tool
extends Node
## Runs the tests that the command line names, then quits.

const Markers := preload("res://harness/markers.gd")
const Options := preload("res://harness/options.gd")
const Suite := preload("res://harness/suite.gd")


func _ready() -> void:
	await get_tree().process_frame
	var script: GDScript = load(Options.value("suite"))
	# Physics on a thread of its own can be asked only during a physics frame.
	await get_tree().physics_frame
	var obstacle := _find_obstacle(script)
	await get_tree().process_frame
	if obstacle.is_empty():
		for test in Options.value("tests").split(","):
			await _run_test(script, test)
	else:
		Markers.send("fail", obstacle)
	get_tree().quit()


func _find_obstacle(script: GDScript) -> String:
	if script == null or not script.can_instantiate():
		return "the suite does not compile, or is in the editor without @tool"
	var base: Script = script
	while base != null and base != Suite:
		base = base.get_base_script()
	if base == null:
		return "the suite does not extend res://harness/suite.gd"
	# Godot falls back silently when it lacks the engine or the renderer that it was asked for.
	var running := {
		physics = Suite.physics_engine(),
		renderer = RenderingServer.get_current_rendering_method(),
	}
	for option: String in running:
		if Options.value(option) not in ["", running[option]]:
			return "Godot runs %s instead of %s" % [running[option], Options.value(option)]
	return ""


func _run_test(script: GDScript, test: String) -> void:
	Markers.send("begin", test)
	var orphans_before := _count_orphans()
	var suite: Suite = script.new()
	suite.name = test
	add_child(suite)
	await suite.call(test)
	if suite.checks_made == 0:
		Markers.send("fail", "the test made no check")
	suite.queue_free()
	# Two frames, so that what the suite's own end defers is also done, and blamed on this test.
	await get_tree().process_frame
	await get_tree().process_frame
	var leaked := _count_orphans() - orphans_before
	# The editor makes and keeps orphans of its own.
	if leaked > 0 and not Engine.is_editor_hint():
		Markers.send("fail", "the test leaked %d node(s)" % leaked)
	Markers.send("end")


func _count_orphans() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
