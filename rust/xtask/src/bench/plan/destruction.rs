//! Explosions against a script's, and the search for loose voxels against a smaller world's.

use super::{Case, Figure, Row};

const SCRIPT: &str = "destruction";

fn row(label: &str, options: &str, name: &'static str, rival: (&'static str, &str, f64)) -> Row {
    let figure = Figure { case: Case::new(SCRIPT, rival.1), name };
    Row::of(SCRIPT, label, options, name).against(rival.0, figure, Some(rival.2))
}

pub fn rows() -> Vec<Row> {
    let script = ("GDScript", "test=blast script=1", 0.05);
    let hills = ("hills", "test=dig", 1.2);
    vec![
        row("explode of radius 20, ms", "test=blast", "blast_ms", script),
        row("detach_around in ten hills, µs", "test=dig copies=10", "search_usec", hills),
    ]
}
