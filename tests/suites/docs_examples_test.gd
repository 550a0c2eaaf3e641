extends "res://harness/suite.gd"
## Runs the examples of the README and of docs/; docs/testing.md gives the rules.

const BODY_START := """extends Node3D
func run(_world: VoxelWorld, _ground: VoxelLayer) -> void:"""
const SECONDS_PER_EXAMPLE := 60.0


class Example:
	var page: String
	## That of its first line of code.
	var line_number: int
	var lines := PackedStringArray()

	func _to_string() -> String:
		return "%s:%d" % [page, line_number]

	func is_whole_script() -> bool:
		return RegEx.create_from_string("^(#.*\n|\n)*(extends|@tool)").search(code()) != null

	func declares(variable: String) -> bool:
		return RegEx.create_from_string("(?m)^var %s\\b" % variable).search(code()) != null

	func code() -> String:
		return "\n".join(lines) + "\n"


func test_every_script_example_runs() -> void:
	var examples := _find_examples("gdscript")
	check(not examples.is_empty(), "the docs have examples")
	for example in examples:
		set_timeout(SECONDS_PER_EXAMPLE)
		print("Running ", example)
		var stage := Node3D.new()
		add_child(stage)
		if example.is_whole_script():
			await _run_script(example, stage)
		else:
			await _run_body(example, stage)
		stage.free()


func test_every_shader_example_compiles() -> void:
	var examples := _find_examples("gdshader")
	check(not examples.is_empty(), "the docs have examples")
	for example in examples:
		print("Compiling ", example)
		var shader := Shader.new()
		shader.code = example.code()
		# Godot compiles a shader when it is first asked for, and logs what is wrong with it.
		check(shader.get_rid().is_valid(), str(example))


func _run_script(example: Example, stage: Node3D) -> void:
	var script := _compile(example, "", example.code())
	if script == null or not ClassDB.is_parent_class(script.get_instance_base_type(), "Node"):
		return
	var is_suite := "res://harness/" in example.code()
	if not is_suite and ClassDB.can_instantiate(script.get_instance_base_type()):
		stage.add_child(script.new())
		await physics_frames(5)


func _run_body(example: Example, stage: Node3D) -> void:
	var start := BODY_START
	for variable: String in ["world", "ground"]:
		if not example.declares(variable):
			start = start.replace("_" + variable, variable)
	var script := _compile(example, start, example.code().indent("\t"))
	if script == null:
		return
	var node: Node3D = script.new()
	stage.add_child(node)
	var world: VoxelWorld
	var ground: VoxelLayer
	if not example.declares("world"):
		world = VoxelWorld.new()
		node.add_child(world)
		if not example.declares("ground"):
			ground = world.add_layer("Ground")
	await node.run(world, ground)
	await frames(2)


## Godot's errors name a file called after the page, and the page's own line numbers.
func _compile(example: Example, start: String, code: String) -> GDScript:
	var padding := "\n".repeat(maxi(example.line_number - 1 - start.count("\n"), 1))
	var path := temp_path(
		"%s_%d.gd" % [example.page.get_file().get_basename(), example.line_number]
	)
	FileAccess.open(path, FileAccess.WRITE).store_string(start + padding + code)
	var script: GDScript = load(path)
	return script if check(script and script.can_instantiate(), "%s compiles" % example) else null


func _find_examples(language: String) -> Array[Example]:
	var checkout := HarnessOptions.value("checkout")
	var pages: Array[String] = ["README.md"]
	for file in DirAccess.get_files_at(checkout.path_join("docs")):
		if file.get_extension() == "md":
			pages.append("docs".path_join(file))
	var examples: Array[Example] = []
	for page in pages:
		var lines := FileAccess.get_file_as_string(checkout.path_join(page)).split("\n")
		for index in lines.size():
			if lines[index].strip_edges() == "```" + language:
				examples.append(_read_example(page, lines, index))
	return examples


func _read_example(page: String, lines: PackedStringArray, fence: int) -> Example:
	var example := Example.new()
	example.page = page
	example.line_number = fence + 2
	# A block in a list is indented as a whole.
	var margin := lines[fence].get_slice("`", 0)
	for line in lines.slice(fence + 1):
		if line.strip_edges() == "```":
			break
		example.lines.append(line.trim_prefix(margin))
	return example
