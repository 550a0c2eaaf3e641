@tool
## Describes a class's own members as ClassDB has them, each by a line that reads like GDScript.

const HEADINGS := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY


## Each has a `kind`, a `name` and a `signature`. The getter or the setter of a property has the
## kind "accessor".
static func of_class(type: String) -> Array[Dictionary]:
	var members: Array[Dictionary] = []
	var accessors := []
	for property in ClassDB.class_get_property_list(type, true):
		if property.usage & HEADINGS:
			continue
		accessors.append(String(ClassDB.class_get_property_getter(type, property.name)))
		accessors.append(String(ClassDB.class_get_property_setter(type, property.name)))
		members.append(_member("property", property.name, _property(type, property)))
	for method in ClassDB.class_get_method_list(type, true):
		var kind := "accessor" if method.name in accessors else "method"
		members.append(_member(kind, method.name, _method(method)))
	for event in ClassDB.class_get_signal_list(type, true):
		var signature := "signal %s(%s)" % [event.name, _arguments(event)]
		members.append(_member("signal", event.name, signature))
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var value := ClassDB.class_get_integer_constant(type, constant)
		members.append(_member("constant", constant, "const %s = %d" % [constant, value]))
	# A leading underscore marks what is private, unless it is there to be overridden.
	return members.filter(
		func(member: Dictionary) -> bool:
			return not member.name.begins_with("_") or member.signature.begins_with("virtual ")
	)


static func _member(kind: String, name: String, signature: String) -> Dictionary:
	return {kind = kind, name = name, signature = signature}


static func _property(type: String, property: Dictionary) -> String:
	var declaration := "var %s: %s" % [property.name, _type(property)]
	if ClassDB.class_get_property_setter(type, property.name).is_empty():
		return "readonly " + declaration
	# What the inspector does not show has no default that a user could rely on.
	if not property.usage & PROPERTY_USAGE_EDITOR:
		return declaration
	var default: Variant = ClassDB.class_get_property_default_value(type, property.name)
	return declaration if default == null else "%s = %s" % [declaration, _literal(default)]


static func _method(method: Dictionary) -> String:
	var result: Dictionary = method["return"]
	var is_void: bool = result.type == TYPE_NIL and not result.usage & PROPERTY_USAGE_NIL_IS_VARIANT
	var prefix := ""
	if method.flags & METHOD_FLAG_STATIC:
		prefix = "static "
	elif method.flags & METHOD_FLAG_VIRTUAL:
		prefix = "virtual "
	var parts := [prefix, method.name, _arguments(method), "void" if is_void else _type(result)]
	return "%sfunc %s(%s) -> %s" % parts


static func _arguments(method: Dictionary) -> String:
	var texts := []
	for argument: Dictionary in method.args:
		texts.append("%s: %s" % [argument.name, _type(argument)])
	var defaults: Array = method.default_args
	for index in defaults.size():
		texts[index - defaults.size()] += " = " + _literal(defaults[index])
	if method.flags & METHOD_FLAG_VARARG:
		texts.append("...")
	return ", ".join(texts)


static func _type(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant"
	if not info["class_name"].is_empty():
		return info["class_name"]
	if info.type == TYPE_ARRAY and not info.hint_string.is_empty():
		return "Array[%s]" % _element_type(info.hint_string)
	return type_string(info.type)


## The hint is a type's name or, on an exported property, "type/hint:class".
static func _element_type(hint: String) -> String:
	if not ":" in hint:
		return hint
	var type := hint.get_slice(":", 0).get_slice("/", 0).to_int()
	return hint.get_slice(":", 1) if type == TYPE_OBJECT else type_string(type)


static func _literal(value: Variant) -> String:
	if value is float:
		# A 32-bit 0.7 would show as 0.699999988079071.
		return String.num(value, 6)
	return str(value) if value is Array else var_to_str(value).replace("\n", "")
