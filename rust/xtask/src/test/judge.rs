//! Decides from the output of one Godot process which tests passed.

use std::mem;

use super::marker::Marker;
use crate::godot::log::{Log, Message, Severity};
use crate::process::Ending;

#[derive(Debug)]
pub struct Verdict {
    /// `None` for what happened between tests or at exit, where leaks are reported.
    pub test: Option<String>,
    pub problems: Vec<String>,
    pub printed: Vec<String>,
    /// Why the test could not run here.
    pub skipped: Option<String>,
}

#[derive(Default)]
pub struct Judge {
    running: Option<Evidence>,
    outside_tests: Evidence,
}

impl Judge {
    /// Returns a verdict if this line ends a test.
    pub fn read(&mut self, line: &str) -> Option<Verdict> {
        let evidence = self.running.as_mut().unwrap_or(&mut self.outside_tests);
        match Marker::parse(line) {
            None => evidence.log.push(line),
            Some(Marker::Fail(reason)) => evidence.failures.push(reason),
            Some(Marker::Skip(reason)) => evidence.skipped = Some(reason),
            Some(Marker::Expect(severity, text)) => evidence.expected.push((severity, text)),
            Some(Marker::Timeout(_)) => {}
            Some(Marker::End) => return self.running.take().map(Evidence::into_verdict),
            Some(Marker::Begin(test)) => {
                self.running = Some(Evidence { test: Some(test), ..Evidence::default() });
            }
        }
        None
    }

    /// The failures that remain when the process has ended.
    pub fn close(mut self, ending: Ending) -> Vec<Verdict> {
        if let Some(interrupted) = &mut self.running {
            let reason = format!("during this test Godot {ending}");
            interrupted.failures.push(reason);
        } else if !ending.is_success() {
            self.outside_tests.failures.push(format!("Godot {ending}"));
        }
        [self.running, Some(self.outside_tests)]
            .into_iter()
            .flatten()
            .map(Evidence::into_verdict)
            .filter(|verdict| !verdict.problems.is_empty())
            .collect()
    }
}

#[derive(Default)]
struct Evidence {
    test: Option<String>,
    log: Log,
    failures: Vec<String>,
    skipped: Option<String>,
    expected: Vec<(Severity, String)>,
}

impl Evidence {
    fn into_verdict(mut self) -> Verdict {
        let mut problems = mem::take(&mut self.failures);
        let messages = &self.log.messages;
        let mut claims = vec![None; messages.len()];
        for (index, (severity, text)) in self.expected.iter().enumerate() {
            if !self.claim(index, &mut claims, &mut vec![false; messages.len()]) {
                problems.push(format!("missing: {severity:?} containing \"{text}\""));
            }
        }
        let unclaimed = messages.iter().zip(claims).filter(|(_, by)| by.is_none());
        problems.extend(unclaimed.map(|(message, _)| format!("unexpected {message}")));
        Verdict { test: self.test, problems, printed: self.log.printed, skipped: self.skipped }
    }

    /// Finds a message for one expectation, moving earlier claims to other messages if need be,
    /// so that a vague expectation never takes the only match of a precise one.
    fn claim(&self, expectation: usize, claims: &mut [Option<usize>], tried: &mut [bool]) -> bool {
        let (severity, text) = &self.expected[expectation];
        let fits = |message: &Message| message.severity == *severity && message.text.contains(text);
        self.log.messages.iter().enumerate().any(|(at, message)| {
            let is_won = fits(message)
                && !mem::replace(&mut tried[at], true)
                && claims[at].is_none_or(|holder| self.claim(holder, claims, tried));
            if is_won {
                claims[at] = Some(expectation);
            }
            is_won
        })
    }
}

#[cfg(test)]
mod tests;
