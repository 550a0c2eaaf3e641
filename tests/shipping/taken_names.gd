@tool
## The class names of Zylann's Voxel Tools as of July 2026. Godot rejects a second class of a name,
## so using one would keep the two addons out of one project.

## Each follows "Voxel".
const PATTERNS: Array[String] = [
	"AStarGrid3D|BlockSerializer|BoxMover|Buffer|ColorPalette|DataBlockEnterInfo|Engine|Format",
	"Generator(Flat|Graph|Heightmap|Image|MultipassCB|Noise|Noise2D|Script|Waves)?",
	"LodTerrain|MeshSDF|Mesher(Blocky|Cubes|Transvoxel)?|Modifier(Mesh|Sphere)?|Node",
	"RaycastResult|SaveCompletionTracker|Stream(Memory|RegionFiles|SQLite|Script)?",
	"Terrain(MultiplayerSynchronizer)?|Tool(Buffer|LodTerrain|MultipassGenerator|Terrain)?",
	"Viewer|Vox(Loader|EditorPlugin|MeshImporter|SceneImporter)",
	"AboutWindow|EngineUpdater|RangeAnalysisDialog",
	"(Blocky|GeneratorMultipass|Graph|Instance|MeshSDF|TerrainEditor).*",
]


static func has(type: String) -> bool:
	var pattern := "^(Voxel(%s)|FastNoise2.*|ZN_.*)$" % "|".join(PATTERNS)
	return RegEx.create_from_string(pattern).search(type) != null
