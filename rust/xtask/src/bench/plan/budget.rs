//! Whether frames keep to the budget with light, ticks and the far view on.

use super::Row;

const FLIGHT: &str = "test=flight terrain=world view=256 seconds=35 far=4096 ticks=20";

pub fn rows() -> Vec<Row> {
    let scenes = [
        ("hills", "budget", "test=overruns scene=hills"),
        ("noise", "budget", "test=overruns scene=noise"),
        ("solid", "budget", "test=overruns scene=solid"),
        ("a flight", "endless", FLIGHT),
    ];
    let row = |(scene, script, options), physics| {
        let label = format!("{scene}, {physics}: budgets in 999 frames of 1,000");
        let options = format!("{options} collision=1 lighting=1 physics={physics}");
        Row::of(script, &label, &options, "budget_share_p999").at_most(1.25)
    };
    let rows = scenes.into_iter().flat_map(|scene| ["jolt", "godot"].map(|it| row(scene, it)));
    let control = Row::of("budget", "a loop that only waits", "test=control", "budget_share_p999");
    rows.chain([control]).collect()
}
