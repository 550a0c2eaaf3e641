@tool
extends Window
## Says what is being done, and keeps the user from editing meanwhile.

const Widgets := preload("../dock/widgets.gd")

var _label := Label.new()


func _init() -> void:
	visible = false
	title = "Voxel Arena"
	transient = true
	exclusive = true
	unresizable = true
	borderless = true
	wrap_controls = true
	var panel := PanelContainer.new()
	panel.set_anchors_preset(Control.PRESET_FULL_RECT)
	theme_changed.connect(
		func() -> void:
			panel.add_theme_stylebox_override(&"panel", get_theme_stylebox(&"panel", &"PopupMenu"))
	)
	add_child(panel)
	var column := VBoxContainer.new()
	column.alignment = BoxContainer.ALIGNMENT_CENTER
	panel.add_child(column)
	column.add_child(_label)
	var bar := ProgressBar.new()
	bar.indeterminate = true
	bar.editor_preview_indeterminate = true
	column.add_child(bar)


## Does [param work] on the main thread, once the window has been drawn.
func run(text: String, work: Callable) -> Variant:
	await _open(text)
	var result: Variant = work.call()
	hide()
	return result


## Does [param work] on another thread, while the editor keeps drawing.
func run_in_thread(text: String, work: Callable) -> Variant:
	await _open(text)
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await get_tree().process_frame
	hide()
	return thread.wait_to_finish()


func _open(text: String) -> void:
	_label.text = text
	# The dialog that asked for the work must close first.
	await get_tree().process_frame
	popup_centered(Vector2i(Widgets.scaled(360), Widgets.scaled(80)))
	for _frame in 3:
		await get_tree().process_frame
