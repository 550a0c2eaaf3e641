@tool
## Runs a script in another headless Godot, on the same project.

const POLL_MSEC := 5
const READ_SIZE := 65536


## Blocks until the child ends, and returns `exit_code`, `output` and `timed_out`.
static func run(script_path: String, user_args: Array, timeout_s: float) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--script", script_path, "--"] + user_args
	var child := OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	var deadline := Time.get_ticks_msec() + timeout_s * 1000.0
	var output := PackedByteArray()
	while OS.is_process_running(child.pid) and Time.get_ticks_msec() < deadline:
		# A child blocks when its pipes are full.
		var news := _read(child)
		output.append_array(news)
		if news.is_empty():
			OS.delay_msec(POLL_MSEC)

	var timed_out := OS.is_process_running(child.pid)
	var exit_code := -1 if timed_out else OS.get_process_exit_code(child.pid)
	if timed_out:
		OS.kill(child.pid)
	var rest := _read(child)
	while not rest.is_empty():
		output.append_array(rest)
		rest = _read(child)
	return {exit_code = exit_code, output = output.get_string_from_utf8(), timed_out = timed_out}


static func _read(child: Dictionary) -> PackedByteArray:
	return child.stdio.get_buffer(READ_SIZE) + child.stderr.get_buffer(READ_SIZE)
