//! Finds the errors and warnings in Godot's output. Its exit status shows none of them.

use std::fmt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::Watched;

const HEADINGS: [(&str, Severity); 4] = [
    ("ERROR:", Severity::Error),
    ("SCRIPT ERROR:", Severity::Error),
    ("SHADER ERROR:", Severity::Error),
    ("WARNING:", Severity::Warning),
];

/// Warnings about the machine or the settings, which say nothing of the project.
const HARMLESS_WARNINGS: [&str; 2] =
    ["Could not set V-Sync mode", "The separate rendering thread feature is experimental"];
/// With a render thread, Godot 4.6 logs both of these as it quits, even in an empty project.
const FAILED_SHUTDOWN: &str = "(finalize) can only be called from the render thread";
const LEAK: &str = "ObjectDB instances leaked at exit";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// The `at:` line and any backtrace, each line after a line break.
    trace: String,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text, self.trace)
    }
}

/// Output, sorted into Godot's complaints and everything else.
#[derive(Debug, Default)]
pub struct Log {
    pub messages: Vec<Message>,
    pub printed: Vec<String>,
    message_is_open: bool,
    has_failed_shutdown: bool,
}

impl Log {
    pub fn push(&mut self, line: &str) {
        let line = without_colours(line);
        let heading = HEADINGS.iter().find(|(start, _)| line.starts_with(start));
        if let Some(&(_, severity)) = heading {
            self.has_failed_shutdown |= line.contains(FAILED_SHUTDOWN);
            let is_godots_own =
                line.contains(FAILED_SHUTDOWN) || self.has_failed_shutdown && line.contains(LEAK);
            self.message_is_open =
                !is_godots_own && !HARMLESS_WARNINGS.iter().any(|text| line.contains(text));
            if self.message_is_open {
                self.messages.push(Message { severity, text: line, trace: String::new() });
            }
            return;
        }
        match self.messages.last_mut().filter(|_| self.message_is_open) {
            Some(open) if open.trace.is_empty() && !line.trim_start().starts_with("at: ") => {
                open.text.extend(["\n", &line]);
            }
            Some(open) if line.starts_with(char::is_whitespace) => {
                open.trace.extend(["\n", &line]);
            }
            _ => {
                self.message_is_open = false;
                self.printed.push(line);
            }
        }
    }
}

fn without_colours(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    plain.extend(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest)));
    plain
}

/// Runs Godot to its end, and returns every error, warning, leak, crash or hang.
pub fn problems_of_run(command: Command, timeout: Duration, echo: bool) -> Result<Vec<String>> {
    let mut godot = Watched::spawn(command)?;
    godot.set_timeout(timeout);
    let mut log = Log::default();
    let ending = godot.follow(|line| {
        if echo {
            println!("{line}");
        }
        log.push(&line);
    })?;
    let mut problems: Vec<_> = log.messages.iter().map(Message::to_string).collect();
    if !ending.is_success() {
        problems.push(format!("Godot {ending}"));
        if !echo {
            problems.push(log.printed.join("\n"));
        }
    }
    Ok(problems)
}

pub fn ensure_none(problems: &[String], activity: &str) -> Result<()> {
    ensure!(problems.is_empty(), "{activity} had problems:\n{}", problems.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(output: &str) -> Log {
        let mut log = Log::default();
        output.lines().for_each(|line| log.push(line));
        log
    }

    #[test]
    fn a_message_keeps_its_lines_apart_from_its_trace_and_from_prints() {
        let log = parse("before\nERROR: one\ntwo\n   at: f (a.cpp:1)\n   [0] g\nafter\n  more");
        assert_eq!(log.messages.len(), 1);
        assert_eq!(log.messages[0].text, "ERROR: one\ntwo");
        assert_eq!(log.messages[0].trace, "\n   at: f (a.cpp:1)\n   [0] g");
        assert_eq!(log.printed, ["before", "after", "  more"]);
    }

    #[test]
    fn every_heading_is_found_even_in_colour() {
        let log = parse("SCRIPT ERROR: a\nSHADER ERROR: b\n\x1b[1;33mWARNING:\x1b[0;93m c");
        let found: Vec<_> = log.messages.iter().map(|found| found.severity).collect();
        assert_eq!(found, [Severity::Error, Severity::Error, Severity::Warning]);
        assert_eq!(log.messages[2].text, "WARNING: c");
    }

    #[test]
    fn prints_and_harmless_warnings_are_no_messages() {
        let log = parse("no ERROR: here\nWARNING: Could not set V-Sync mode, as\n   at: f");
        assert!(log.messages.is_empty());
    }
}
