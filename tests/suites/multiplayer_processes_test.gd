extends "res://support/net_suite.gd"
## This process as the server, and others as its clients.

var _children: Array[Dictionary] = []


func _process(_delta):
	for child in _children:
		var news: PackedByteArray = child.stdio.get_buffer(65536) + child.stderr.get_buffer(65536)
		child.output += news.get_string_from_utf8()


func test_random_edits_a_late_join_and_a_reconnect_end_equal():
	set_timeout(300)
	Voxels.add_assorted(server.ground)
	server.synchronizer.edit_filter = func(_peer, patch: VoxelPatch):
		return patch.get_changes("Ground").size() % 5 != 4 or _has_last_edit(patch)
	port = server.host()
	var random := RandomNumberGenerator.new()
	random.seed = 0
	var edit_until_done := func(count: int) -> bool:
		if not server.api.get_peers().is_empty():
			server.edit_at_random(random)
		return server.ground.find_cells(Vector3i(0, 50, 0), Vector3i(3, 50, 0), 1).size() >= count
	_start_client(false)
	_start_client(true)
	await until(edit_until_done.bind(1), "a client has made its edits", 100.0)
	_start_client(false)
	await until(edit_until_done.bind(3), "all have", 100.0)
	var is_equal := func(child): return FileAccess.get_file_as_string(child.file) == server.digest()
	await until(
		func(): return _children.all(_has_file) and _children.all(is_equal), "all end equal"
	)

	for child in _children:
		FileAccess.open(child.file + ".stop", FileAccess.WRITE)
		if not await until(func(): return not OS.is_process_running(child.pid), "it quits"):
			OS.kill(child.pid)
		await frames(2)
		check(not "ERROR" in child.output and not "WARNING" in child.output, child.output)


func test_a_large_edit_in_the_frame_of_quitting_reaches_a_slow_server():
	for uses_websocket: bool in [false, true]:
		server = new_peer()
		var arguments := [str(server.host(uses_websocket)), str(uses_websocket)]
		var child := _start("res://support/quit_after_edit.gd", arguments)
		await until(func(): return "synchronized" in child.output, "it joins")
		OS.delay_msec(1500)
		if not await until(func(): return not OS.is_process_running(child.pid), "it quits"):
			OS.kill(child.pid)
		await until(func(): return server.ground.voxel_count == 64 ** 3, "it arrives", 5.0)
		check(not "ERROR" in child.output and not "WARNING" in child.output, child.output)


func _has_file(child: Dictionary) -> bool:
	return FileAccess.file_exists(child.file)


func _has_last_edit(patch: VoxelPatch) -> bool:
	return patch.get_changes("Ground").keys().any(func(cell): return cell.y == 50)


func _start_client(reconnects: bool) -> void:
	var number := _children.size() + 1
	var file := temp_path("digest_%d" % number)
	var arguments := [str(port), file, str(number), str(reconnects)]
	_start("res://support/net_client.gd", arguments).file = file


func _start(script: String, user_arguments: Array) -> Dictionary:
	var arguments := ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", script, "--"] + user_arguments
	var child := OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	_children.append(child.merged({output = ""}))
	return _children[-1]
