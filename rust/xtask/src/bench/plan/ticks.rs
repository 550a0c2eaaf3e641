//! What ticks cost.

use super::{Case, Figure, Row};

const REST: &str = "test=rest terrain=starter view=256";

pub fn rows() -> Vec<Row> {
    let sand = |grains| {
        let (label, options) = (
            format!("a tick of 4,096 grains as a {grains}, ms"),
            format!("test=sand grains={grains}"),
        );
        let script = Figure { case: Case::new("ticks", &options), name: "script_ms" };
        Row::of("ticks", &label, &options, "tick_ms").against("GDScript", script, Some(0.03))
    };
    let flow = |(label, options)| {
        [
            Row::of(
                "ticks",
                &format!("{label}: budgets in 99 frames of 100"),
                options,
                "budget_p99",
            )
            .at_most(1.0),
            Row::of("ticks", "its wetted cells", options, "wetted"),
            Row::of("ticks", "its seconds", options, "seconds"),
        ]
    };
    let mut rows = Vec::from(["sheet", "cube", "rain"].map(sand));
    rows.extend(
        [("a dam break", "test=dam"), ("springs", "test=springs")].into_iter().flat_map(flow),
    );
    rows.push(
        Row::of("endless", "at rest: share of the budget", REST, "budget_share").at_most(0.05),
    );
    rows.push(Row::of(
        "endless",
        "with spreading grass",
        &format!("{REST} grass=1"),
        "budget_share",
    ));
    rows
}
