//! Runs the Rust tests that need no engine.

use std::process::Command;

use anyhow::Result;

use super::report::Report;
use crate::process::Watched;
use crate::workspace;

pub fn run(filter: Option<&str>, report: &mut Report) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--no-fail-fast", "-p", "voxel_arena_core", "-p", "xtask"]);
    follow(cargo, "cargo test", filter, report)
}

/// Runs a `cargo test`, and adds its counts to the report.
pub fn follow(
    mut cargo: Command,
    name: &str,
    filter: Option<&str>,
    report: &mut Report,
) -> Result<()> {
    cargo.args(["--", "--quiet"]).args(filter);
    let (mut passed, mut failed) = (0, 0);
    let ending = Watched::spawn(cargo)?.follow(|line| {
        println!("{line}");
        if let Some(counts) = parse_summary(&line) {
            passed += counts.0;
            failed += counts.1;
        }
    })?;
    // A compile error or an abort leaves no summary.
    let failed = failed.max(usize::from(!ending.is_success()));
    report.add(name, passed, failed);
    Ok(())
}

/// The numbers of tests that passed and that failed.
fn parse_summary(line: &str) -> Option<(usize, usize)> {
    let summary = line.strip_prefix("test result: ")?;
    let count_before = |word| summary.split_once(word)?.0.rsplit(' ').next()?.parse().ok();
    Some((count_before(" passed;")?, count_before(" failed;")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_come_from_summaries_only() {
        let summary = "test result: FAILED. 12 passed; 3 failed; 1 ignored; 0 measured";
        assert_eq!(parse_summary(summary), Some((12, 3)));
        assert_eq!(parse_summary("12 passed; 3 failed;"), None);
    }
}
