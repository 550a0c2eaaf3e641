use std::process::ExitStatus;
use std::time::Duration;

use super::*;

/// Judges lines in which `@` stands for the markers' prefix.
fn judge(lines: &[&str], ending: Ending) -> Vec<Verdict> {
    let mut judge = Judge::default();
    let mut verdicts: Vec<_> =
        lines.iter().filter_map(|line| judge.read(&line.replace('@', "@@harness "))).collect();
    verdicts.extend(judge.close(ending));
    verdicts
}

fn clean_exit() -> Ending {
    Ending::Exited(ExitStatus::default())
}

fn problems_in_test(body: &[&str]) -> Vec<String> {
    let mut verdicts = judge(&[&["@begin a"], body, &["@end"]].concat(), clean_exit());
    assert_eq!(verdicts.len(), 1);
    verdicts.remove(0).problems
}

#[test]
fn printing_is_no_problem() {
    assert!(problems_in_test(&["hello"]).is_empty());
}

#[test]
fn failed_checks_errors_and_warnings_are_problems() {
    assert_eq!(
        problems_in_test(&["SCRIPT ERROR: a", "WARNING: b", "@fail c"]),
        ["c", "unexpected SCRIPT ERROR: a", "unexpected WARNING: b"]
    );
}

#[test]
fn an_expectation_covers_exactly_one_message() {
    let (expect, error) = ("@expect_error far", "ERROR: too far");
    assert!(problems_in_test(&[expect, error]).is_empty());
    assert_eq!(problems_in_test(&[expect, error, error]), ["unexpected ERROR: too far"]);
    assert_eq!(problems_in_test(&[expect, expect, error]), ["missing: Error containing \"far\""]);
}

#[test]
fn neither_a_warning_nor_a_backtrace_meets_an_expected_error() {
    let expect = "@expect_error far";
    assert_eq!(problems_in_test(&[expect, "WARNING: far"]).len(), 2);
    let only_in_trace = [expect, "ERROR: other", "   at: test_far (a.gd:1)"];
    assert_eq!(problems_in_test(&only_in_trace).len(), 2);
}

#[test]
fn a_vague_expectation_leaves_a_precise_one_its_message() {
    let body =
        ["@expect_error bad", "@expect_error bad box", "ERROR: bad box", "ERROR: bad radius"];
    assert!(problems_in_test(&body).is_empty());
}

#[test]
fn an_expectation_ends_with_its_test() {
    let lines = ["@begin a", "@expect_error x", "@end", "@begin b", "ERROR: x", "@end"];
    let verdicts = judge(&lines, clean_exit());
    assert_eq!(verdicts[0].problems, ["missing: Error containing \"x\""]);
    assert_eq!(verdicts[1].problems, ["unexpected ERROR: x"]);
}

#[test]
fn a_leak_at_exit_fails_the_suite() {
    let leak = "WARNING: ObjectDB instances leaked at exit";
    let verdicts = judge(&["@begin a", "@end", leak], clean_exit());
    assert!(verdicts[0].problems.is_empty());
    assert_eq!(verdicts[1].test, None);
    assert_eq!(verdicts[1].problems, [format!("unexpected {leak}")]);
}

#[test]
fn a_hang_or_an_early_exit_names_the_running_test() {
    for ending in [Ending::TimedOut(Duration::from_secs(1)), clean_exit()] {
        let verdicts = judge(&["@begin a", "@end", "@begin b"], ending);
        assert_eq!(verdicts.len(), 2);
        assert_eq!(verdicts[1].test.as_deref(), Some("b"));
        assert!(verdicts[1].problems[0].contains(&ending.to_string()));
    }
}

#[test]
fn a_hang_at_exit_fails_the_suite() {
    let ending = Ending::TimedOut(Duration::from_secs(1));
    let verdicts = judge(&["@begin a", "@end"], ending);
    assert_eq!(verdicts[1].test, None);
    assert!(verdicts[1].problems[0].contains("hung"));
}
