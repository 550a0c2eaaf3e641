@tool
extends RefCounted
## Reads the editor's help. Scripts have no call for that, so this asks the editor's own language
## server, which holds a copy.

const HEADER_END := "\r\n\r\n"

var _tree: SceneTree = Engine.get_main_loop()
var _stream := StreamPeerTCP.new()
var _requests_made := 0


func open(port: int) -> void:
	# The help is made on a thread. Opening a page waits for that, and an extension's part follows
	# in a deferred call.
	EditorInterface.get_script_editor().goto_help("class_name:RefCounted")
	while _stream.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		if _stream.get_status() != StreamPeerTCP.STATUS_CONNECTING:
			_stream.disconnect_from_host()
			_stream.connect_to_host("127.0.0.1", port)
		await _tree.create_timer(0.1).timeout
		_stream.poll()
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	var uri := "file:///" + project.trim_prefix("/")
	await _request("initialize", {rootPath = project, rootUri = uri})


## The text of each member by its name, and of the class itself under "".
func of_class(type: String) -> Dictionary:
	var page: Dictionary = await _request(
		"textDocument/nativeSymbol", {native_class = type, symbol_name = ""}
	)
	var texts := {"": page.documentation.strip_edges()}
	for symbol: Dictionary in page.children:
		texts[symbol.name] = symbol.documentation.strip_edges()
	return texts


func _request(method: String, parameters: Dictionary) -> Variant:
	_requests_made += 1
	var request := {jsonrpc = "2.0", id = _requests_made, method = method, params = parameters}
	var body := JSON.stringify(request).to_utf8_buffer()
	_stream.put_data(("Content-Length: %d%s" % [body.size(), HEADER_END]).to_utf8_buffer() + body)
	var message := {}
	while not message.has("result"):
		message = await _receive()
	return message.result


func _receive() -> Dictionary:
	var header := ""
	while not header.ends_with(HEADER_END):
		header += (await _read(1)).get_string_from_ascii()
	return JSON.parse_string(
		(await _read(header.get_slice(":", 1).to_int())).get_string_from_utf8()
	)


## The server runs on this thread, so a blocking read would wait for ever.
func _read(count: int) -> PackedByteArray:
	var bytes := PackedByteArray()
	while true:
		bytes.append_array(_stream.get_partial_data(count - bytes.size())[1])
		if bytes.size() == count:
			break
		await _tree.process_frame
	return bytes
