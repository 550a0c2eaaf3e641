@tool
## Compares values of any types, where GDScript's operators would raise an error.

const NUMBERS: Array[int] = [TYPE_INT, TYPE_FLOAT]
const STRINGS: Array[int] = [TYPE_STRING, TYPE_STRING_NAME]
const VECTORS: Array[int] = [
	TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I
]
const LONGEST_DESCRIPTION := 300


static func equal(a: Variant, b: Variant) -> bool:
	var comparable := (
		typeof(a) == typeof(b)
		or _both_in(NUMBERS, a, b)
		or _both_in(STRINGS, a, b)
		or _both_in([TYPE_NIL, TYPE_OBJECT], a, b)
	)
	return comparable and a == b


## NaN, which is within no tolerance, if the values have no distance.
static func distance(a: Variant, b: Variant) -> float:
	if _both_in(NUMBERS, a, b):
		return absf(a - b)
	if typeof(a) == typeof(b) and typeof(a) in VECTORS:
		return a.distance_to(b)
	if a is Color and b is Color:
		return Vector4(a.r, a.g, a.b, a.a).distance_to(Vector4(b.r, b.g, b.b, b.a))
	return NAN


static func describe(value: Variant) -> String:
	var text := str(value)
	if text.length() > LONGEST_DESCRIPTION:
		text = text.left(LONGEST_DESCRIPTION) + "..."
	return "%s (%s)" % [text, type_string(typeof(value))]


static func _both_in(types: Array[int], a: Variant, b: Variant) -> bool:
	return typeof(a) in types and typeof(b) in types
