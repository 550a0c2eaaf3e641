extends SceneTree
## A client that edits at random, and keeps its world's digest in a file until told to stop.
## Its arguments are the port, the file, a seed, and whether to reconnect halfway.

const NetPeer := preload("res://support/net_peer.gd")

const EDITS := 60
## It must not outlive a test that crashed.
const MOST_SECONDS := 240.0

var _arguments := OS.get_cmdline_user_args()


func _initialize():
	Engine.max_fps = 60
	create_timer(MOST_SECONDS).timeout.connect(quit.bind(1))
	await process_frame
	var peer := NetPeer.new()
	root.add_child(peer)
	var random := RandomNumberGenerator.new()
	random.seed = int(_arguments[2])
	for step in EDITS:
		@warning_ignore("integer_division")
		if step == 0 or (step == EDITS / 2 and _arguments[3] == "true"):
			peer.leave()
			peer.edit_at_random(random)
			peer.join(int(_arguments[0]))
			await peer.synchronizer.synchronized
		peer.edit_at_random(random)
		await process_frame
	peer.ground.set_voxel(Vector3i(random.seed, 50, 0), 1)
	while not FileAccess.file_exists(_arguments[1] + ".stop"):
		FileAccess.open(_arguments[1], FileAccess.WRITE).store_string(peer.digest())
		await create_timer(0.2).timeout
	quit()
