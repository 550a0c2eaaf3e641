@tool
extends RefCounted
## The lines of text in the viewport's lower left corner.


static func draw(overlay: Control, hint: String, warning: String) -> void:
	var font := overlay.get_theme_font(&"font", &"Label")
	var font_size := overlay.get_theme_font_size(&"font_size", &"Label")
	var padding := Vector2(6, 3) * EditorInterface.get_editor_scale()
	var backing := Color(overlay.get_theme_color(&"base_color", &"Editor"), 0.85)
	var bottom := overlay.size.y - padding.x
	for line: Array in [[hint, &"font_color"], [warning, &"warning_color"]]:
		var text: String = line[0]
		if text.is_empty():
			continue
		var size := (
			font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size) + padding * 2
		)
		var corner := Vector2(padding.x, bottom - size.y)
		overlay.draw_rect(Rect2(corner, size), backing)
		var baseline := corner + padding + Vector2(0, font.get_ascent(font_size))
		var color := overlay.get_theme_color(line[1], &"Editor")
		overlay.draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
		bottom = corner.y - padding.y
