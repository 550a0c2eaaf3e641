//! Prints results as they come, and counts them.

use std::process::ExitCode;

/// An error in every frame would otherwise bury the other results.
const MOST_ENTRIES_SHOWN: usize = 40;

#[derive(Default)]
pub struct Report {
    passed: usize,
    failed: usize,
    skipped: usize,
    failure_names: Vec<String>,
}

impl Report {
    /// A test passes if it has no problems. What it `printed` is shown only if it fails.
    pub fn record(&mut self, name: &str, problems: &[String], printed: &[String]) {
        let _lines_stay_together = std::io::stdout().lock();
        if problems.is_empty() {
            println!("ok    {name}");
            self.passed += 1;
        } else {
            println!("FAIL  {name}");
            show(problems, "");
            show(printed, "| ");
            self.add(name, 0, 1);
        }
    }

    /// Counts tests that printed their own results.
    pub fn add(&mut self, name: &str, passed: usize, failed: usize) {
        self.passed += passed;
        self.failed += failed;
        if failed > 0 {
            self.failure_names.push(name.to_owned());
        }
    }

    pub fn skip(&mut self, name: &str, count: usize, reason: &str) {
        println!("skip  {name}: {reason}");
        self.skipped += count;
    }

    pub fn merge(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.failure_names.extend(other.failure_names);
    }

    pub fn failed(&self) -> usize {
        self.failed
    }

    pub fn close(self) -> ExitCode {
        println!();
        for name in &self.failure_names {
            println!("failed: {name}");
        }
        if self.skipped > 0 {
            println!("{} skipped", self.skipped);
        }
        let found_none = self.passed + self.failed + self.skipped == 0;
        if found_none {
            println!("No test matches");
        }
        println!("{} passed, {} failed", self.passed, self.failed);
        ExitCode::from(u8::from(self.failed > 0 || found_none))
    }
}

fn show(entries: &[String], prefix: &str) {
    let (shown, hidden) = entries.split_at(entries.len().min(MOST_ENTRIES_SHOWN));
    for line in shown.iter().flat_map(|entry| entry.lines()) {
        println!("        {prefix}{line}");
    }
    if !hidden.is_empty() {
        println!("        {prefix}and {} more (see --verbose)", hidden.len());
    }
}
