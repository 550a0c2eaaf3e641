//! What moving boxes and the cutaway cost.

use super::{Case, Figure, Row};

pub fn rows() -> Vec<Row> {
    let row = |label, options, name, (rival_label, rival), max_ratio| {
        let figure = Figure { case: Case::new("walking", options), name: rival };
        Row::of("walking", label, options, name).against(rival_label, figure, max_ratio)
    };
    let (crowd, cut, load) =
        ("test=crowd collision=1", "test=cutaway collision=1", ("its load", "load_ms"));
    let body = ("move_and_slide", "move_and_slide_ms");
    vec![
        row("a step of 1,000 walkers by move_box, ms", crowd, "move_box_ms", body, Some(0.2)),
        row("moving the cutaway by one level, ms", cut, "slice_ms", load, Some(0.2)),
        row("at its slowest level, ms", cut, "worst_slice_ms", load, None),
        row("without collision, ms", "test=cutaway", "slice_ms", load, None),
    ]
}
