@tool
extends RefCounted
## Small controls in the editor's style.


static func scaled(pixels: float) -> int:
	return roundi(pixels * EditorInterface.get_editor_scale())


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


static func add_button(
	parent: Control, icon_name: StringName, tooltip: String, pressed: Callable
) -> Button:
	var button := Button.new()
	button.name = icon_name
	button.theme_type_variation = &"FlatButton"
	button.tooltip_text = tooltip
	button.pressed.connect(pressed)
	# On the parent, since a new icon makes the button's own theme change again.
	parent.theme_changed.connect(func() -> void: button.icon = icon(icon_name))
	parent.add_child(button)
	return button


## Dimmed text that stands in for missing content.
static func add_hint(parent: Control, text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.modulate.a = 0.7
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	label.custom_minimum_size.x = scaled(120)
	label.size_flags_vertical = Control.SIZE_EXPAND_FILL
	parent.add_child(label)
	return label


static func alert(parent: Node, title: String, text: String) -> void:
	_show(parent, AcceptDialog.new(), title, text)


static func confirm(parent: Node, title: String, text: String, confirmed: Callable) -> void:
	var dialog := ConfirmationDialog.new()
	dialog.ok_button_text = title
	dialog.confirmed.connect(confirmed)
	_show(parent, dialog, title, text)


static func _show(parent: Node, dialog: AcceptDialog, title: String, text: String) -> void:
	dialog.title = title
	dialog.dialog_text = text
	dialog.dialog_autowrap = true
	dialog.get_label().custom_minimum_size.x = scaled(400)
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	parent.add_child(dialog)
	dialog.popup_centered()
