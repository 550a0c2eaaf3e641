//! What is measured, and what each figure is held against.

mod budget;
mod destruction;
mod endless;
mod light;
mod paths;
mod ticks;
mod walking;

use std::path::PathBuf;

const EDITOR_SCRIPT: &str = "editor_strokes";

/// One start of Godot: a script in `tests/bench`, with its options.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    script: &'static str,
    options: Vec<String>,
    /// It runs with the addon of the commit given by `--against`.
    is_earlier: bool,
}

impl Case {
    fn new(script: &'static str, options: &str) -> Self {
        let options = options.split_whitespace().map(str::to_owned).collect();
        Self { script, options, is_earlier: false }
    }

    pub fn is_earlier(&self) -> bool {
        self.is_earlier
    }

    pub fn needs_window(&self) -> bool {
        self.options.iter().any(|option| option == "test=drawing")
    }

    /// The feature tag that the tests' `project.godot` ties to a physics engine.
    pub fn physics_feature(&self) -> String {
        let engine = self.options.iter().find_map(|option| option.strip_prefix("physics="));
        format!("{}_physics", engine.unwrap_or("jolt"))
    }

    pub fn arguments(&self) -> Vec<String> {
        let script = format!("res://bench/{}.gd", self.script);
        if self.script == EDITOR_SCRIPT {
            let suite = format!("--suite={script}");
            return ["--headless", "--editor", "--", &suite, "--tests=test_strokes"]
                .map(str::to_owned)
                .into();
        }
        let mode = match self.needs_window() {
            true => "--rendering-method gl_compatibility --audio-driver Dummy",
            false => "--headless",
        };
        let engine = mode.split(' ').chain(["--script", &script, "--"]).map(str::to_owned);
        engine.chain(self.options.iter().cloned()).collect()
    }
}

/// One number that a case prints.
#[derive(Clone)]
pub struct Figure {
    pub case: Case,
    pub name: &'static str,
}

/// Another figure of the same run, and the most that ours may be of it.
pub struct Rival {
    pub label: &'static str,
    pub figure: Figure,
    pub max_ratio: Option<f64>,
}

pub struct Row {
    pub label: String,
    pub figure: Figure,
    pub max: Option<f64>,
    pub rivals: Vec<Rival>,
}

pub struct Section {
    pub name: &'static str,
    pub rows: Vec<Row>,
}

const VOXEL_TOOLS: &str = "Voxel Tools";

impl Row {
    fn new(label: &str, options: &str, name: &'static str) -> Self {
        Self::of("arena", label, options, name)
    }

    fn of(script: &'static str, label: &str, options: &str, name: &'static str) -> Self {
        let figure = Figure { case: Case::new(script, options), name };
        Self { label: label.to_owned(), figure, max: None, rivals: Vec::new() }
    }

    fn at_most(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    fn against(mut self, label: &'static str, figure: Figure, max_ratio: Option<f64>) -> Self {
        self.rivals.push(Rival { label, figure, max_ratio });
        self
    }

    fn voxel_tools(self, max_ratio: impl Into<Option<f64>>) -> Self {
        let case = Case { script: "voxel_tools", ..self.figure.case.clone() };
        let figure = Figure { case, name: self.figure.name };
        self.against(VOXEL_TOOLS, figure, max_ratio.into())
    }

    /// It holds only the surface of `hills`, and so cannot be dug into.
    fn gridmap(self, name: &'static str, max_ratio: impl Into<Option<f64>>) -> Self {
        let mut case = Case { script: "gridmap", ..self.figure.case.clone() };
        case.options.retain(|option| option != "edits=1");
        self.against("GridMap", Figure { case, name }, max_ratio.into())
    }

    /// Against another figure of our own.
    fn own(
        self,
        label: &'static str,
        options: &str,
        name: &'static str,
        max_ratio: impl Into<Option<f64>>,
    ) -> Self {
        self.against(label, Figure { case: Case::new("arena", options), name }, max_ratio.into())
    }

    pub fn add_earlier(&mut self) {
        // The light's rows are held against the same commit.
        if self.figure.case.options.iter().any(|option| option.starts_with("lighting=")) {
            return;
        }
        // An earlier commit may have no far view and no map, so only their rivals run there.
        if self.figure.case.options.iter().any(|o| o.starts_with("far=") || o == "test=map") {
            return self.rivals.iter_mut().for_each(|rival| rival.figure.case.is_earlier = true);
        }
        let mut figure = self.figure.clone();
        figure.case.is_earlier = true;
        self.rivals = vec![Rival { label: "the earlier commit", figure, max_ratio: Some(1.05) }];
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.rivals.iter().map(|rival| &rival.figure.case).chain([&self.figure.case])
    }
}

const DRAWN: &str = "edits=1";
const SOLID: &str = "collision=1 edits=1";
const SMALL_BODIES: &str = "collision=1 edits=1 region=64";
const NOISE: &str = "scene=noise collision=1";

fn hills() -> Vec<Row> {
    vec![
        Row::new("empty to drawn, ms", DRAWN, "load_ms").voxel_tools(0.1).gridmap("load_ms", 0.6),
        Row::new("empty to collidable, ms", SOLID, "load_ms")
            .voxel_tools(0.2)
            .gridmap("load_ms", 2.8),
        Row::new("longest frame after the call, ms", SOLID, "longest_frame_ms")
            .at_most(6.0)
            .voxel_tools(None),
        Row::new("one edit until drawn, ms", DRAWN, "edit_ms").voxel_tools(0.4),
        Row::new("one edit until collidable, ms", SOLID, "edit_ms").voxel_tools(0.4),
        Row::new("frames with no ground", SOLID, "holes").at_most(0.0),
        Row::new("radius-16 dig until drawn, ms", DRAWN, "dig_ms").voxel_tools(0.6),
        Row::new("radius-16 dig until collidable, ms", SOLID, "dig_ms").voxel_tools(0.25),
        Row::new("that edit with regions of 64, ms", SMALL_BODIES, "edit_ms")
            .own("256", SOLID, "edit_ms", None),
        Row::new("that dig with regions of 64, ms", SMALL_BODIES, "dig_ms")
            .own("256", SOLID, "dig_ms", None),
        Row::new("memory growth with collision, MB", SOLID, "memory_mb")
            .voxel_tools(0.3)
            .gridmap("memory_mb", None),
        Row::new("triangles", DRAWN, "triangles")
            .at_most(346_000.0)
            .voxel_tools(0.7)
            .gridmap("triangles", None),
        Row::new("bytes a voxel at rest", DRAWN, "bytes_per_voxel").at_most(0.5),
    ]
}

fn manners() -> Vec<Row> {
    let budget = "test=budget collision=1";
    vec![
        Row::new("longest work in a frame, ms", budget, "longest_work_ms").at_most(4.0),
        Row::new("CPU in half an idle second, ms", budget, "idle_cpu_ms").at_most(0.0),
        Row::new("a small model, KB", "test=model", "voxel_kb").at_most(150.0),
    ]
}

fn calls() -> Vec<Row> {
    let call = |label, name| Row::new(label, "test=calls", name);
    vec![
        call("set_packed, ns", "set_ns").gridmap("set_ns", 0.7),
        call("get_packed, ns", "get_ns").gridmap("get_ns", 0.9),
        call("set_voxel, ns", "set_voxel_ns").gridmap("set_ns", 0.35),
        call("get_voxel, ns", "get_voxel_ns").gridmap("get_ns", 0.35),
    ]
}

fn scenes(models: &[PathBuf]) -> Vec<Row> {
    let loading =
        |label, options| Row::new(label, options, "load_ms").own("hills", "", "load_ms", None);
    let meshing = |label, options| {
        Row::new(label, options, "mesh_ms").own("cubes", "test=meshing", "mesh_ms", 3.0)
    };
    let mut rows = vec![
        Row::new("noise to drawn, ms", "scene=noise", "load_ms").voxel_tools(None),
        Row::new("noise to collidable, ms", NOISE, "load_ms").voxel_tools(0.3),
        Row::new("its longest frame, ms", NOISE, "longest_frame_ms").voxel_tools(None),
        Row::new("solid to drawn, ms", "scene=solid", "load_ms").voxel_tools(None),
        loading("four layers off the grid, ms", "layers=4"),
        loading("chunk side 8, ms", "chunk=8"),
        loading("chunk side 64, ms", "chunk=64"),
        meshing("meshing mixed shapes, ms", "test=meshing look=shapes"),
        meshing("meshing smoothed hills, ms", "test=meshing look=smooth"),
        meshing("meshing auto-tiled hills, ms", "test=meshing look=tiled"),
    ];
    for model in models {
        let name = model.file_name().unwrap_or_default().display();
        let mut row = Row::new(&format!("{name} to drawn, ms"), "test=vox", "load_ms");
        row.figure.case.options.push(format!("vox={}", model.display()));
        rows.push(row);
    }
    rows
}

fn growth() -> Vec<Row> {
    let tenfold = |label, options: &str, name, max_ratio: Option<f64>| {
        Row::new(label, &format!("{options} copies=10"), name)
            .own("hills", options, name, max_ratio)
    };
    vec![
        tenfold("ten hills to drawn, ms", DRAWN, "load_ms", Some(12.0)),
        tenfold("memory growth, MB", DRAWN, "memory_mb", Some(12.0)),
        tenfold("one edit until drawn, ms", DRAWN, "edit_ms", None),
        tenfold("ten hills to collidable, ms", "collision=1", "load_ms", Some(12.0)),
        tenfold("memory growth with collision, MB", "collision=1", "memory_mb", Some(12.0)),
        tenfold("saving, ms", "test=files", "save_ms", Some(12.0)),
        tenfold("loading a save, ms", "test=files", "open_ms", Some(12.0)),
        tenfold("voxels of a loaded save, KB", "test=files", "opened_kb", Some(12.0)),
    ]
}

fn files() -> Vec<Row> {
    let file = |label, name| Row::new(label, "test=files", name);
    vec![
        file("a save of hills, KB", "save_kb").at_most(200.0),
        file("saving, ms", "save_ms").own("meshing", "test=files", "mesh_ms", 1.0),
        file("loading, ms", "open_ms").own("meshing", "test=files", "mesh_ms", 1.0),
        file("a one-cell patch, bytes", "patch_bytes").at_most(100.0),
    ]
}

fn props() -> Vec<Row> {
    let row = |label, name| {
        let of = |models| {
            Row::of("props", label, &format!("test=props collision=1 models={models}"), name)
        };
        of(1).against("200 different models", of(200).figure, Some(0.1))
    };
    vec![row("200 instances to collidable, ms", "load_ms"), row("memory growth, MB", "memory_mb")]
}

fn debris() -> Vec<Row> {
    let row = |label, name| Row::of("debris", label, "test=explosion collision=1", name);
    vec![
        row("an explosion and detach_islands, ms", "explosion_ms").at_most(4.0),
        row("bodies that it makes", "bodies"),
        row("longest frame afterwards, ms", "longest_frame_ms"),
    ]
}

fn editor() -> Vec<Row> {
    let row = |label, name| Row::of(EDITOR_SCRIPT, label, "", name);
    let mut rows = vec![
        row("a hover, µs", "cell_hover_usec").at_most(1000.0),
        row("a one-cell stroke, µs", "cell_stroke_usec").at_most(1000.0),
        row("its undo step, bytes", "cell_undo_bytes"),
        row("a radius-16 hover, µs", "radius_16_hover_usec").at_most(1000.0),
        row("a radius-16 stroke, µs", "radius_16_stroke_usec").at_most(8000.0),
        row("its busiest frame afterwards, µs", "radius_16_frame_usec").at_most(8000.0),
        row("its undo step, bytes", "radius_16_undo_bytes"),
    ];
    let sphere = row("", "radius_16_stroke_usec").figure;
    let landscape = [
        ("a radius-16 stroke that follows the ground, µs", "follow_stroke_usec"),
        ("one that mixes three blocks, µs", "mix_stroke_usec"),
        ("one that raises, µs", "raise_stroke_usec"),
        ("one that lowers, µs", "lower_stroke_usec"),
        ("one that flattens, µs", "flatten_stroke_usec"),
        ("one that erodes, µs", "erode_stroke_usec"),
        ("one that scatters plants, µs", "plants_stroke_usec"),
        ("one that scatters trees, µs", "trees_stroke_usec"),
    ];
    for (label, name) in landscape {
        rows.push(row(label, name).against("the sphere", sphere.clone(), Some(2.0)));
    }
    rows
}

fn drawing() -> Vec<Row> {
    let drawn = |label, name, most: Option<f64>| {
        Row::new(label, "test=drawing", name).voxel_tools(most).gridmap(name, None)
    };
    vec![
        drawn("draw calls", "draw_calls", Some(0.25)),
        drawn("GPU buffers, MB", "buffer_mb", Some(0.5)),
        drawn("frame, ms", "frame_ms", None),
    ]
}

pub fn sections(has_voxel_tools: bool, models: &[PathBuf]) -> Vec<Section> {
    let all = [
        ("hills", hills()),
        ("manners", manners()),
        ("budget", budget::rows()),
        ("calls", calls()),
        ("scenes", scenes(models)),
        ("files", files()),
        ("growth", growth()),
        ("props", props()),
        ("debris", debris()),
        ("destruction", destruction::rows()),
        ("endless", endless::rows()),
        ("terrain", endless::terrain_rows()),
        ("horizon", endless::horizon_rows()),
        ("light", light::rows()),
        ("ticks", ticks::rows()),
        ("walking", walking::rows()),
        ("paths", paths::rows()),
        ("database", endless::database_rows()),
        ("editor", editor()),
        ("drawing", drawing()),
    ];
    let mut sections = Vec::from(all.map(|(name, rows)| Section { name, rows }));
    for row in sections.iter_mut().flat_map(|section| &mut section.rows) {
        row.rivals.retain(|rival| has_voxel_tools || rival.label != VOXEL_TOOLS);
    }
    sections
}
