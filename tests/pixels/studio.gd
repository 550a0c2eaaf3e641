extends "res://harness/suite.gd"
## The base of suites that photograph blocks: a small picture of an empty world.
##
## The light is white and comes from everywhere, so a plain face has its block's colour.

const SIZE := Vector2i(256, 192)
const BACKGROUND := Color(0, 0, 0.5)
## How far a pixel may be from the colour that it should have.
const TOLERANCE := 0.05

var blocks := VoxelBlockSet.new()
var environment := Environment.new()
var camera := Camera3D.new()
var world := VoxelWorld.new()
var ground: VoxelLayer


func _ready():
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	get_window().content_scale_size = SIZE
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKGROUND
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment = environment
	add_child(camera)
	world.block_set = blocks
	world.collision_enabled = false
	add_child(world)
	ground = world.add_layer("Ground")
	# Software Vulkan compiles each shader for many seconds, and longer on a busy machine.
	set_timeout(600)


## Adds a block with these properties, and returns its id.
func define(properties: Dictionary) -> int:
	var block := VoxelBlock.new()
	for property: String in properties:
		block.set(property, properties[property])
	return blocks.add_block(block)


## An image with a tile of each colour, in rows of [param columns].
func tiles_of(colors: Array, columns: int, side := 16) -> Image:
	var rows := ceili(colors.size() / float(columns))
	var image := Image.create_empty(columns * side, rows * side, false, Image.FORMAT_RGBA8)
	for slot in colors.size():
		@warning_ignore("integer_division")
		var place := Vector2i(slot % columns, slot / columns)
		image.fill_rect(Rect2i(place * side, Vector2i(side, side)), colors[slot])
	return image


func use_atlas(image: Image):
	blocks.atlas = ImageTexture.create_from_image(image)


## Looks at [param target] from a direction, without perspective; [param height] units fit in.
func view(target: Vector3, height := 4.0, from := Vector3.BACK):
	camera.set_orthogonal(height, 0.1, 100.0)
	var up := Vector3.FORWARD if from.cross(Vector3.UP).is_zero_approx() else Vector3.UP
	camera.look_at_from_position(target + from.normalized() * 40.0, target, up)


## Replaces the even light with one from a direction.
func light_from(direction: Vector3) -> DirectionalLight3D:
	environment.ambient_light_color = Color.BLACK
	var sun := DirectionalLight3D.new()
	add_child(sun)
	sun.look_at_from_position(direction, Vector3.ZERO, Vector3(0.1, 1, 0.2))
	return sun


func shoot() -> Image:
	world.flush()
	return await screenshot()


func color_at(image: Image, point: Vector3) -> Color:
	return Color(image.get_pixelv(camera.unproject_position(point)), 1.0)


func check_color(image: Image, point: Vector3, expected: Color, message := "") -> bool:
	return check_near(color_at(image, point), expected, TOLERANCE, "%s at %s" % [message, point])


## The centre of a cell's +Z side, which [method view] faces by default.
func front(x: int, y := 0) -> Vector3:
	return Vector3(x + 0.5, y + 0.5, 1)


func count_pixels(image: Image, matches: Callable) -> int:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			count += int(matches.call(image.get_pixel(x, y)))
	return count


## How many pixels differ by more than [constant TOLERANCE] in some channel.
func count_differences(first: Image, second: Image) -> int:
	var count := 0
	for y in first.get_height():
		for x in first.get_width():
			var step := first.get_pixel(x, y) - second.get_pixel(x, y)
			count += int(maxf(absf(step.r), maxf(absf(step.g), absf(step.b))) > TOLERANCE)
	return count
