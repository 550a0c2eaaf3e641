@tool
## What the first start leaves in the project, for the game to find.

const SCENE := "res://level.tscn"
const MODEL := "res://tower.vox"
const SAVE := "user://slot.vxa"

## Painted with the mouse, as one stroke of the box brush.
const PAINTED_FROM := Vector3i(0, 0, 0)
const PAINTED_TO := Vector3i(3, 0, 3)

## Blocks whose mesh is a box of this height: one stored in the scene, and one in a file.
const BENCH_HEIGHT := 0.4
const BENCH_CELLS: Array[Vector3i] = [Vector3i(8, 0, 0), Vector3i(12, 0, 0)]

## The block that has an image file of its own, and the one colour of that.
const IMAGE := "res://moss.png"
const IMAGE_BLOCK := "moss"
const IMAGE_COLOR := Color.GREEN

const TOWER_HEIGHT := 3

## A terrain with an imported height map and a noise, and the heights of its first cells along X.
const TERRAIN := "res://terrain.tres"
const HEIGHT_MAP := "res://land.exr"
const HEIGHTS: Array[int] = [10, 300, 70]

## What the player changes.
const DUG := Vector3i(1, 0, 1)
const CHEST := Vector3i(2, 1, 2)
const LOOT := {gold = 20}
