@tool
extends EditorPlugin
## Writes the public classes and their help as JSON for `cargo xtask api`, which puts the file's
## path and the language server's port after `--`.

const EditorHelpReader := preload("editor_help.gd")
const Members := preload("members.gd")

const INTERNAL_PREFIX := "VoxelArena"


# Not an await, which the scan could cancel by reloading this script.
func _process(_delta: float) -> void:
	if not EditorInterface.get_resource_filesystem().is_scanning():
		set_process(false)
		_dump()


func _dump() -> void:
	var arguments := OS.get_cmdline_user_args()
	var help := EditorHelpReader.new()
	await help.open(arguments[1].to_int())
	var classes := []
	for type in ClassDB.get_class_list():
		if _is_public(type):
			classes.append(_describe(type, await help.of_class(type)))
	FileAccess.open(arguments[0], FileAccess.WRITE).store_string(JSON.stringify(classes))
	get_tree().quit()


func _is_public(type: String) -> bool:
	var api := ClassDB.class_get_api_type(type)
	var is_ours := api in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
	return is_ours and not type.begins_with(INTERNAL_PREFIX)


func _describe(type: String, help: Dictionary) -> Dictionary:
	var members := Members.of_class(type)
	for member in members:
		member.help = help.get(member.name, "")
	return {
		name = type,
		base = ClassDB.get_parent_class(type),
		can_instantiate = ClassDB.can_instantiate(type),
		help = help[""],
		members = members,
	}
