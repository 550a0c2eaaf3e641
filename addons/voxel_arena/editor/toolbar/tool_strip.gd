@tool
extends VFlowContainer
## The actions and the brushes, beside the viewport. It wraps where the viewport is low.

const CommandButton := preload("command_button.gd")
const Commands := preload("../commands.gd")

const _GROUPS: Array[Array] = [
	[&"node", &"select", &"pick"],
	[&"place", &"erase", &"replace", &"merge", &"tile", &"smooth"],
	[&"cell", &"cube", &"sphere", &"line", &"box", &"face", &"flood", &"stamp"],
	[&"raise", &"lower", &"flatten", &"erode", &"scatter"],
]


func _init(commands: Commands) -> void:
	name = "VoxelTools"
	add_theme_constant_override(&"v_separation", 0)
	for group in _GROUPS:
		if get_child_count() > 0:
			add_child(HSeparator.new())
		for command: StringName in group:
			add_child(CommandButton.new(commands, command))
