//! Endless worlds: a long flight, and the time to the first full view.

use super::{Case, Figure, Row, VOXEL_TOOLS};

const FLIGHT: &str = "test=flight terrain=starter collision=1 view=256 seconds=120";
const EDITED_FLIGHT: &str =
    "test=flight terrain=starter collision=1 view=256 seconds=60 edited=100000";
const FAST_FLIGHT: &str =
    "test=flight terrain=starter collision=1 view=256 seconds=30 far=4096 speed=200";
const ON_THE_GROUND: &str = "test=drawing terrain=starter view=256";
const WITHOUT_FAR: &str = "the near view alone";
const DRAWN: &str = "test=view view=256";
const SOLID: &str = "test=view view=256 collision=1";
/// Voxel Tools loads a square, and this circle holds as much ground.
const SAME_GROUND: &str = "test=view view=289";

impl Case {
    /// These are long, and thousands of samples in themselves.
    pub fn runs_once(&self) -> bool {
        self.options.iter().any(|option| option == "test=flight" || option == "test=overruns")
    }
}

fn row(label: &str, options: &str, name: &'static str) -> Row {
    Row::of("endless", label, options, name)
}

fn beside_peer(row: Row, options: &str, max_ratio: Option<f64>) -> Row {
    let figure = Figure { case: Case::new("endless_voxel_tools", options), name: row.figure.name };
    row.against(VOXEL_TOOLS, figure, max_ratio)
}

/// A flight over 100,000 edited chunks, with ten edits a second.
pub fn database_rows() -> Vec<Row> {
    let flight = |label, name| row(label, EDITED_FLIGHT, name);
    vec![
        flight("the file, MB", "file_mb"),
        flight("opening it and reading a cell, ms", "open_ms"),
        flight("the first view, ms", "load_ms"),
        flight("work in 99 frames of 100, ms", "work_p99_ms").at_most(4.0),
        flight("longest work in a frame, ms", "longest_work_ms"),
        flight("frames with no ground", "holes").at_most(0.0),
        flight("memory at 20 s, MB", "early_mb"),
        flight("memory at the end, MB", "final_mb"),
    ]
}

pub fn rows() -> Vec<Row> {
    let flight = |label, name| row(label, FLIGHT, name);
    let view = |label, options, name, max| beside_peer(row(label, options, name), options, max);
    vec![
        flight("flight: work in 99 frames of 100, ms", "work_p99_ms").at_most(4.0),
        flight("flight: longest work in a frame, ms", "longest_work_ms"),
        flight("flight: frames a second", "frame_rate"),
        flight("flight: frames with no ground", "holes").at_most(0.0),
        flight("flight: memory at 20 s, MB", "early_mb"),
        flight("flight: memory at the end, MB", "final_mb"),
        flight("flight: peak memory, MB", "peak_mb").at_most(400.0),
        flight("flight: triangles at 20 s", "early_triangles"),
        flight("flight: triangles at the end", "final_triangles"),
        flight("flight: fewest triangles", "least_triangles"),
        flight("first view of the flight's terrain, ms", "load_ms"),
        view("first view of plain hills, ms", DRAWN, "load_ms", Some(0.5)),
        view("with collision within 48 cells, ms", SOLID, "load_ms", Some(0.5)),
        beside_peer(row("over as much ground, ms", SAME_GROUND, "load_ms"), DRAWN, None),
        view("triangles in view", DRAWN, "triangles", None),
        view("columns of ground in view", DRAWN, "columns", None),
        view("side faces to a column", DRAWN, "roughness", None),
    ]
}

/// The starter world and a script's additions, against a terrain with its defaults.
pub fn terrain_rows() -> Vec<Row> {
    let view = |label, options| row(label, &format!("{DRAWN} terrain={options}"), "load_ms");
    let against_default = |label, options, most| {
        view(label, options).against("the default terrain", view("", "default").figure, most)
    };
    vec![
        against_default("first view of the starter world, ms", "world", Some(2.0)),
        against_default("the same in a forest, ms", "world at=700,400", None),
        against_default("with a block added to each surface chunk, ms", "decorated", Some(1.5)),
    ]
}

/// The far view, and what is drawn of the near one.
pub fn horizon_rows() -> Vec<Row> {
    let view = |far: u32| {
        let far = if far == 0 { String::new() } else { format!("far={far}") };
        format!("test=horizon terrain=starter view=256 {far}")
    };
    let mut rows = Vec::new();
    for (what, name, most) in
        [("ms", "load_ms", 4.0), ("MB", "memory_mb", 2.5), ("triangles", "triangles", 3.0)]
    {
        let of = |far| row(&format!("the view with far {far}, {what}"), &view(far), name);
        rows.push(of(4096).against(WITHOUT_FAR, of(0).figure, Some(most)));
        rows.extend([2048, 8192, 16_384].map(of));
    }
    let flight = |label, name| row(label, FAST_FLIGHT, name);
    rows.extend([
        flight("flight at 200 cells a second: work in 99 frames of 100, ms", "work_p99_ms")
            .at_most(4.0),
        flight("its frames with no ground", "holes"),
        flight("its memory at the end, MB", "final_mb"),
        row("triangles drawn from the ground", ON_THE_GROUND, "triangles"),
        row("draw calls from the ground", ON_THE_GROUND, "draw_calls"),
    ]);
    rows
}
