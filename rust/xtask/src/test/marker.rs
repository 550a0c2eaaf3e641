//! The lines by which the harness reports; `tests/harness/markers.gd` writes them.

use std::time::Duration;

use crate::godot::log::Severity;

const PREFIX: &str = "@@harness ";

#[derive(Debug, PartialEq)]
pub enum Marker {
    Begin(String),
    End,
    Fail(String),
    Skip(String),
    Expect(Severity, String),
    Timeout(Duration),
}

impl Marker {
    pub fn parse(line: &str) -> Option<Self> {
        // Not always at the start: a test may have printed half a line.
        let (_, marker) = line.split_once(PREFIX)?;
        let (kind, text) = marker.split_once(' ').unwrap_or((marker, ""));
        let text = text.replace("%0A", "\n").replace("%25", "%");
        Some(match kind {
            "begin" => Self::Begin(text),
            "end" => Self::End,
            "fail" => Self::Fail(text),
            "skip" => Self::Skip(text),
            "expect_error" => Self::Expect(Severity::Error, text),
            "expect_warning" => Self::Expect(Severity::Warning, text),
            "timeout" => Self::Timeout(Duration::try_from_secs_f64(text.parse().ok()?).ok()?),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_is_found_mid_line_and_unescaped() {
        let marker = Marker::parse("half a line@@harness fail one%0Atwo %250A");
        assert_eq!(marker, Some(Marker::Fail("one\ntwo %0A".into())));
        assert_eq!(Marker::parse("fail"), None);
    }
}
