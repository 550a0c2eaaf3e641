@tool
extends RefCounted
## The toolbar's icons. Our own are drawn on demand, so they suit any theme and any scale.

const _FROM_EDITOR: Dictionary[StringName, StringName] = {
	&"place": &"Edit",
	&"erase": &"Eraser",
	&"pick": &"ColorPick",
	&"select": &"RegionEdit",
	&"node": &"ToolSelect",
	&"line": &"Line",
	&"flood": &"Bucket",
	&"clear_turn": &"Reload",
	&"grid_lock": &"Lock",
	&"mirror_center": &"EditPivot",
	&"move": &"ToolMove",
	&"duplicate": &"Duplicate",
	&"fill": &"Bucket",
	&"delete": &"Remove",
	&"cut": &"ActionCut",
	&"copy": &"ActionCopy",
	&"paste": &"ActionPaste",
	&"add_to_mix": &"Add",
	&"save_pattern": &"Save",
}
## A path to stroke and a path to fill, in a square of 16.
const _PATHS: Dictionary[StringName, Array] = {
	&"replace": ["M2 5h9M14 11H5", "M10 1.5 15 5l-5 3.5zM6 7.5 1 11l5 3.5z"],
	&"merge": ["M2 2h12v12H2z", "M2 14 14 2v12z"],
	&"tile": ["M2 2h12v12H2z", "M2 2h4v4H2zm8 0h4v4h-4zM6 6h4v4H6zm-4 4h4v4H2zm8 0h4v4h-4z"],
	&"smooth": ["", "M1 14v-3c5 0 4-8 9-8 3 0 4 3 5 4v7z"],
	&"cell": ["", "M5 5h6v6H5z"],
	&"cube": ["", "M8 1l6 3-6 3-6-3zM1.5 5l6 3v7l-6-3zm13 0-6 3v7l6-3z"],
	&"sphere": ["", "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zM6 3.5a2 2 0 1 1 0 4 2 2 0 0 1 0-4z"],
	&"box": ["M1.75 6h9v8h-9zM2 6l3.5-3.5h9v8L11 14M11 6l3.5-3.5", ""],
	&"face": ["M8 10V4", "M8 0l4 5H4zM4 10h11l-3 5H1z"],
	&"stamp": ["", "M8 1a3 3 0 0 0-1.5 5.6V9H2v3h12V9H9.5V6.6A3 3 0 0 0 8 1zM2 13h12v2H2z"],
	&"raise": ["M8 8V4", "M8 0l3.5 4.5h-7zM1 15v-1c3 0 3.5-4.5 7-4.5s4 4.5 7 4.5v1z"],
	&"lower": ["M8 1v4", "M8 9l3.5-4.5h-7zM1 15V8c3 0 3 4.5 7 4.5S12 8 15 8v7z"],
	&"flatten": ["M1 5h14", "M1 15l3-7h8l3 7zM5.5 3 8 .5 10.5 3z"],
	&"erode": ["M8 1 7 4M11.5 2l-1 3M15 4l-1 3", "M1 15V4h3c2 5 5 8 11 9v2z"],
	&"scatter": ["M5 11v4M12.5 12v3", "M5 1l4.5 10h-9zm7.5 5 3 6.5h-6z"],
	&"follow_ground": ["M1 9c3 0 3.5-6 7-6s4 6 7 6", "M1 15v-2c4 0 4-6 7-6s3 6 7 6v2z"],
	&"mix": ["", "M1 1h4v4H1zm9 0h3v3h-3zM6 6h4v4H6zm6 1h3v3h-3zM1 11h3v3H1zm7 1h6v3H8z"],
}
const _SVG := (
	'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">'
	+ '<path d="{0}" fill="none" stroke="{2}" stroke-width="1.5" stroke-linejoin="round"/>'
	+ '<path d="{1}" fill="{2}" fill-rule="evenodd"/></svg>'
)


## Null for a command whose button shows text.
static func of(command: StringName) -> Texture2D:
	var theme := EditorInterface.get_editor_theme()
	if command in _FROM_EDITOR:
		return theme.get_icon(_FROM_EDITOR[command], &"EditorIcons")
	if command not in _PATHS:
		return null
	# The two greys of the editor's own icons.
	var is_dark := theme.get_color(&"base_color", &"Editor").get_luminance() < 0.5
	var image := Image.new()
	var svg := _SVG.format(_PATHS[command] + ["#e0e0e0" if is_dark else "#5a5a5a"])
	image.load_svg_from_string(svg, EditorInterface.get_editor_scale())
	return ImageTexture.create_from_image(image)
