//! What voxel light costs, against the same scenes without it.

use super::{Case, Figure, Row};

const VIEW: &str = "test=horizon terrain=starter view=256";

fn row(
    script: &'static str,
    label: &str,
    options: &str,
    name: &'static str,
    most: Option<f64>,
) -> Row {
    let unlit = Figure { case: Case::new(script, &format!("{options} lighting=0")), name };
    Row::of(script, label, &format!("{options} lighting=1"), name).against(
        "no lighting",
        unlit,
        most,
    )
}

pub fn rows() -> Vec<Row> {
    let edit = |label, name| {
        let row = Row::new(label, "test=light lighting=1", name);
        row.own("one edit with no lighting", "edits=1 lighting=0", "edit_ms", 3.0)
    };
    let lamps = |label, options, name, most: Option<f64>| {
        let lit = format!("{options} lighting=1");
        Row::new(label, &format!("{lit} lamps=10000"), name).own("no lamps", &lit, name, most)
    };
    vec![
        row("arena", "hills to drawn, ms", "edits=1", "load_ms", Some(1.5)),
        row("arena", "its memory growth, MB", "edits=1", "memory_mb", Some(1.25)),
        row("arena", "its triangles", "edits=1", "triangles", Some(1.05)),
        row("arena", "one edit until drawn, ms", "edits=1", "edit_ms", None),
        row("endless", "first view of the starter terrain, ms", VIEW, "load_ms", Some(1.5)),
        row("endless", "its memory growth, MB", VIEW, "memory_mb", Some(1.25)),
        row("endless", "its triangles", VIEW, "triangles", Some(1.05)),
        edit("placing a lamp until it shows, ms", "lamp_ms"),
        edit("removing it, ms", "removal_ms"),
        edit("opening a roof, ms", "roof_ms"),
        lamps("hills with 10,000 lamps to drawn, ms", "edits=1", "load_ms", None),
        lamps("its memory growth, MB", "edits=1", "memory_mb", None),
        lamps("its draw calls", "test=drawing", "draw_calls", Some(1.0)),
    ]
}
