@tool
extends "brush_tool.gd"
## The single cell, the cube and the sphere, which paint as the mouse moves.

var _stroke: Stroke
var _tip_key := []
var _tip: RefCounted


func press(aim: Aim) -> bool:
	if not aim.is_valid:
		return false
	var first := Dab.new(aim, session.state, settings)
	_stroke = session.begin_stroke(first.get_title())
	if _stroke:
		_begin(first)
		_sweep(reached)
	return _stroke != null


func drag(aim: Aim) -> void:
	_paint_towards(aim)
	if ground:
		_preview(dab)
	else:
		session.ghost.show_outline(_get_box(dab), theme_color(&"accent_color"))


func release(aim: Aim) -> void:
	_paint_towards(aim)
	interrupt()


func interrupt() -> void:
	var stroke := _take_stroke()
	if stroke:
		stroke.commit()


func cancel() -> void:
	var stroke := _take_stroke()
	if stroke:
		stroke.cancel()


## Growing a single cell makes it a cube.
func resize(step: int) -> void:
	if settings.brush == Settings.Brush.CELL and step > 0:
		settings.brush = Settings.Brush.CUBE
		settings.set_size(2)
	else:
		super(step)


func _get_help() -> String:
	var erase := Shortcuts.modifier_text(&"erase")
	var opposite: String = ["erase", "place", "erase", "erase", "remove", "sharpen"][
		settings.action
	]
	return "%s: %s   %s: pick" % [erase, opposite, Shortcuts.modifier_text(&"pick")]


func _preview(at: Dab) -> void:
	if at.aim.is_on_ground:
		var middle := reached + _get_shift(at)
		_show(Cells.sweep(middle, middle, settings.get_size(), _is_round()), at, Vector3i.ZERO)
		return
	var key := [settings.get_size(), _is_round()]
	if key != _tip_key:
		_tip_key = key
		_tip = Cells.sweep(Vector3i.ZERO, Vector3i.ZERO, settings.get_size(), _is_round())
	_show(_tip, at, reached + _get_shift(at))


func _paint_towards(aim: Aim) -> void:
	var from := reached
	_follow(aim)
	if reached != from:
		_sweep(from)


func _sweep(from: Vector3i) -> void:
	var shift := _get_shift(dab)
	var cells := Cells.sweep(from + shift, reached + shift, settings.get_size(), _is_round())
	if cells and is_instance_valid(_stroke.layer):
		_paint(_stroke.layer, cells, dab)
	else:
		session.warning = TOO_LARGE


## A cube stands on the face, or sinks wholly into it. A sphere is centred there.
func _get_shift(at: Dab) -> Vector3i:
	if _is_round():
		return Vector3i.ZERO
	var size := Vector3i.ONE * settings.get_size()
	return Cells.corner_on(Vector3i.ZERO, at.side, size) + _get_reach()


func _get_box(at: Dab) -> AABB:
	return AABB(reached + _get_shift(at) - _get_reach(), Vector3.ONE * settings.get_size())


## From the tip's lowest corner to its centre.
func _get_reach() -> Vector3i:
	return Vector3i.ONE * ((settings.get_size() - 1) >> 1)


func _is_round() -> bool:
	return settings.brush == Settings.Brush.SPHERE


func _take_stroke() -> Stroke:
	var stroke := _stroke
	_stroke = null
	dab = null
	ground = null
	return stroke
