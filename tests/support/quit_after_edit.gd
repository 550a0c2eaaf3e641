extends SceneTree
## A client that makes a large edit and quits in the same frame.
## Its arguments are the port, and whether to use a WebSocket.

const NetPeer := preload("res://support/net_peer.gd")
const Voxels := preload("res://support/voxels.gd")

const SIDE := 64
## It must not outlive a test that crashed.
const MOST_SECONDS := 60.0


func _initialize():
	Engine.max_fps = 60
	create_timer(MOST_SECONDS).timeout.connect(quit.bind(1))
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var ids := Voxels.random_ids(SIDE ** 3)
	var peer := NetPeer.new()
	peer.closes_on_exit = false
	root.add_child(peer)
	peer.join(int(arguments[0]), arguments[1] == "true")
	await peer.synchronizer.synchronized
	print("synchronized")
	peer.ground.set_box(Vector3i.ZERO, Vector3i.ONE * (SIDE - 1), ids)
	quit()
