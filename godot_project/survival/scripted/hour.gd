extends "roaming_bot.gd"
## Plays for an hour of game time with a friend in a second process, and compares their worlds.
## docs/demos.md has the command.

const TITLE := preload("../survival.tscn")

## The players go round a circle twice, with a stop each minute, so that memory can be compared
## at the same places.
const STOPS := 30
const CIRCLE_RADIUS := 260.0
const CHUNK := 16
## Neither process gets more frames than this ahead of the other.
const LOCKSTEP_FRAMES := 15

var _minutes := _option("minutes", 60)
var _sessions := _option("sessions", 6)
var _is_host := _option("link", 0) == 0
## To the other process. It is no part of the game, and outlasts the restarts.
var _link := StreamPeerTCP.new()
var _friend_process := 0
var _outbox := []
var _inbox := []
## The chunks in which a player has stood or a cell has changed, since the last restart.
var _chunks: Dictionary[Vector3i, bool] = {}


func _ready() -> void:
	random.seed = int(_is_host)
	_open_link()
	title = TITLE.instantiate()
	add_child(title)
	if _is_host:
		prepare("user://scripted_hour")
	await _play_hour()
	failures += await _swap(failures)
	_say("%d failures, in %d s" % [failures, Time.get_ticks_msec() / 1000.0])
	while _is_host and OS.is_process_running(_friend_process):
		OS.delay_msec(10)
	get_tree().quit(1 if failures else 0)


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % LOCKSTEP_FRAMES != 0:
		return
	_link.put_var(_outbox)
	_outbox = []
	var received: Variant = _link.get_var()
	if received is Array:
		_inbox.append_array(received)
	else:
		get_tree().quit(1)
	if is_instance_valid(game) and player.is_physics_processing():
		_mark(world.local_to_map(player.position))


func _play_hour() -> void:
	var all_chunks: Dictionary[Vector3i, bool] = {}
	var last_hashes := []
	var minute := 0
	for session in range(1, _sessions + 1):
		await _start()
		while minute * _sessions < _minutes * session:
			await _play_minute(minute)
			minute += 1
			_say("minute %d: %s" % [minute, _describe_memory()])
		_say("so far: %s" % tally)
		_freeze()
		_chunks.merge(await _swap(_chunks.duplicate()))
		all_chunks.merge(_chunks)
		var feet := player.position
		last_hashes = await _compare(all_chunks if session == _sessions else _chunks)
		player.teleport(feet)
		await _stop(session)
	await _start(true)
	var hashes := await _compare(all_chunks)
	check(hashes == last_hashes, "a restart changes none of them")
	await _stop(0)


func _start(is_frozen := false) -> void:
	_chunks.clear()
	if _is_host:
		title.play(1)
		_outbox.append(title.port)
	else:
		title.port = await _receive()
		title.join()
	if is_frozen:
		_freeze()
	await enter()
	world.edited.connect(_mark_edits)
	await _swap("started")


## The friend and the host take turns in leaving first.
func _stop(session: int) -> void:
	if _is_host == (session % 2 == 0):
		await leave()
	await _swap("left")
	if _is_host and is_instance_valid(game):
		await eventually(func() -> bool: return multiplayer.get_peers().is_empty())
		await leave()
	while is_instance_valid(game):
		await get_tree().physics_frame
	await _swap("closed")


func _play_minute(minute: int) -> void:
	var timer := get_tree().create_timer(60.0, true, true)
	var place_on_map := Vector2.from_angle(TAU * minute / STOPS) * CIRCLE_RADIUS
	# At every third stop the friend is out of the host's sight.
	if not _is_host:
		place_on_map *= 1.5 if minute % 3 == 2 else 1.01
	await travel(Vector2i(place_on_map))
	while timer.time_left > 0.0:
		await act()


## Stops all that changes the world by itself, but for falling debris.
func _freeze() -> void:
	title.game.world.ticks_per_second = 0.0
	title.game.player.set_physics_process(false)
	title.game.health.set_physics_process(false)
	title.game.creatures.per_player = 0
	title.game.creatures.living.clear()


func _compare(chunks: Dictionary) -> Array:
	await eventually(func() -> bool: return world.get_debris().is_empty())
	var synchronizer: VoxelSynchronizer = world.get_node("Synchronizer")
	while synchronizer.has_pending_edits():
		await get_tree().physics_frame
	await _swap("settled")
	var order := chunks.keys()
	order.sort_custom(func(a: Vector3i, b: Vector3i) -> bool: return _rank(a) < _rank(b))
	var hashes := []
	for chunk: Vector3i in order:
		var from := chunk * CHUNK
		# A guest is sent only the edits near it.
		if not _is_host:
			if player.position.distance_to(from) > 2.0 * CHUNK:
				player.teleport(from)
			await world.wait_area(from, from + Vector3i.ONE * (CHUNK - 1))
		await get_tree().physics_frame
		hashes.append(_hash_chunk(from))
	var theirs: Array = await _swap(hashes)
	var different := range(order.size()).filter(
		func(at: int) -> bool: return hashes[at] != theirs[at]
	)
	var places := different.map(func(at: int) -> Vector3i: return order[at] * CHUNK)
	if not check(different.is_empty(), "%d chunks are the same on both" % order.size()):
		_say("these differ: %s" % [places])
	return hashes


## Keeps neighbours together, so that the friend travels little.
func _rank(chunk: Vector3i) -> Array:
	return [chunk.x >> 1, chunk.z >> 1, chunk.y, chunk.x, chunk.z]


func _hash_chunk(from: Vector3i) -> int:
	var land := game.land
	var ids := land.get_box(from, from + Vector3i.ONE * (CHUNK - 1))
	var cells := [ids]
	for index in ids.size():
		if ids[index] != Starter.AIR:
			var cell := from + Vector3i(index & 15, index >> 4 & 15, index >> 8)
			cells.append(
				Vector3i(land.get_packed(cell), land.get_partner(cell), land.get_fluid_level(cell))
			)
			cells.append(land.get_cell_metadata(cell))
	return hash(cells)


func _mark_edits(patch: VoxelPatch) -> void:
	for cell: Vector3i in patch.get_changes(game.land.name):
		_mark(cell)


func _mark(cell: Vector3i) -> void:
	_chunks[Vector3i((Vector3(cell) / CHUNK).floor())] = true


## Gives the other process a value, and returns its own once it has come to the same point.
func _swap(value: Variant) -> Variant:
	_outbox.append(value)
	return await _receive()


func _receive() -> Variant:
	while _inbox.is_empty() or _outbox:
		await get_tree().physics_frame
	return _inbox.pop_front()


func _open_link() -> void:
	if _is_host:
		var server := TCPServer.new()
		server.listen(0, LOOPBACK)
		var arguments := ["--headless", "--fixed-fps", "60", "--path"]
		arguments += [ProjectSettings.globalize_path("res://"), scene_file_path, "--"]
		arguments += Array(OS.get_cmdline_user_args()) + ["--link=%d" % server.get_local_port()]
		_friend_process = OS.create_process(OS.get_executable_path(), arguments)
		while not server.is_connection_available() and OS.is_process_running(_friend_process):
			OS.delay_msec(10)
		_link = server.take_connection()
	else:
		_link.connect_to_host(LOOPBACK, _option("link", 0))
		while _link.poll() == OK and _link.get_status() == StreamPeerTCP.STATUS_CONNECTING:
			OS.delay_msec(10)
	_link.set_no_delay(true)


func _describe_memory() -> String:
	var text := "%d objects" % Performance.get_monitor(Performance.OBJECT_COUNT)
	# Only Linux has this file.
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS"):
			text += ", %.1f MB resident" % (line.to_int() / 1024.0)
	return text


func _say(text: String) -> void:
	print("Host, " if _is_host else "Friend, ", text)


static func _option(option: String, otherwise: int) -> int:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % option):
			return argument.get_slice("=", 1).to_int()
	return otherwise
