//! Paths and maps, against what a script would do.

use super::{Case, Figure, Row, VOXEL_TOOLS};

const SCRIPT: &str = "paths";
const PATHS: &str = "test=paths";

pub fn rows() -> Vec<Row> {
    let figure = |name| Figure { case: Case::new(SCRIPT, PATHS), name };
    let rays = Figure { case: Case::new("map_by_rays", "test=map"), name: "map_ms" };
    let peer = Figure { case: Case::new("paths_voxel_tools", PATHS), name: "path_usec" };
    vec![
        Row::of(SCRIPT, "a path of 100 cells, µs", PATHS, "path_usec").against(
            "GDScript",
            figure("script_usec"),
            Some(0.02),
        ),
        Row::of(SCRIPT, "the same, µs", PATHS, "path_usec").against(VOXEL_TOOLS, peer, Some(0.5)),
        Row::of(SCRIPT, "no path into a sealed room, µs", PATHS, "sealed_usec").against(
            "a path",
            figure("path_usec"),
            Some(2.0),
        ),
        Row::of(SCRIPT, "a map of 512x512, ms", "test=map copies=4", "map_ms").against(
            "32x32 by rays",
            rays,
            Some(1.0),
        ),
    ]
}
