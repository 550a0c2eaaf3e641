//! The results as a Markdown table.

use anyhow::{Context, Result};

use super::Samples;
use super::plan::{Figure, Section};

/// The median and the extremes of one figure.
struct Spread {
    min: f64,
    median: f64,
    max: f64,
}

impl Spread {
    fn of(figure: &Figure, samples: &Samples) -> Result<Self> {
        let values = samples.get(&figure.case).and_then(|figures| figures.get(figure.name));
        let mut values =
            values.with_context(|| format!("{:?} has no {}", figure.case, figure.name))?.clone();
        values.sort_by(f64::total_cmp);
        Ok(Self { min: values[0], median: values[values.len() / 2], max: values[values.len() - 1] })
    }

    fn text(&self) -> String {
        let [min, median, max] = [self.min, self.median, self.max].map(number);
        if min == max { median } else { format!("{median} ({min} to {max})") }
    }
}

/// About three digits.
fn number(value: f64) -> String {
    let decimals = if value.fract() == 0.0 {
        0
    } else {
        [100.0, 10.0].iter().filter(|&&step| value < step).count()
    };
    format!("{value:.decimals$}")
}

fn verdict(value: f64, max: Option<f64>) -> String {
    max.map_or_else(String::new, |max| {
        format!(", {} {max}", if value <= max { "within" } else { "**over**" })
    })
}

pub fn render(section: &Section, samples: &Samples) -> Result<String> {
    let mut lines = vec![format!("| {} | Voxel Arena | Ratio to |\n|---|---|---|", section.name)];
    for row in &section.rows {
        let ours = Spread::of(&row.figure, samples)?;
        let mut ratios = Vec::new();
        for rival in &row.rivals {
            let theirs = Spread::of(&rival.figure, samples)?;
            let ratio =
                if ours.median == theirs.median { 1.0 } else { ours.median / theirs.median };
            ratios.push(format!(
                "{}, {}: {ratio:.2}{}",
                rival.label,
                theirs.text(),
                verdict(ratio, rival.max_ratio)
            ));
        }
        lines.push(format!(
            "| {} | {}{} | {} |",
            row.label,
            ours.text(),
            verdict(ours.median, row.max),
            ratios.join("<br>")
        ));
    }
    Ok(lines.join("\n"))
}
