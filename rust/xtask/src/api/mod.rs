//! `cargo xtask api`: keeps the public API from changing, and its reference current.

mod dump;
mod listing;
mod reference;

use std::fs;

use anyhow::{Result, ensure};

use self::dump::{Class, Kind};
use crate::godot::Godot;
use crate::{files, flags, library, workspace};

const LISTING: &str = "tests/api/public_api.txt";
const REFERENCE: &str = "docs/classes.md";
const REMEDY: &str = "run `cargo xtask api`";

pub fn run(flags: &flags::Api) -> Result<()> {
    let godot = Godot::find_or_fetch()?;
    library::provide(flags.no_build)?;
    let classes = dump::take(&godot)?;
    let listing = listing::write(&classes);
    let broken = listing::compare(&committed(LISTING), &listing).broken;
    ensure!(
        broken.is_empty() || flags.breaking,
        "this would break games; if that is meant, add --breaking:\n{}",
        broken.join("\n")
    );
    files::write(&workspace::root().join(LISTING), listing)?;
    files::write(&workspace::root().join(REFERENCE), reference::write(&classes))?;
    println!("Wrote {LISTING} and {REFERENCE}");
    let without_help = without_help(&classes);
    ensure!(without_help.is_empty(), "{}", without_help.join("\n"));
    Ok(())
}

/// Each check's name, and the problems that it found.
pub fn check(godot: &Godot) -> Result<[(&'static str, Vec<String>); 4]> {
    let classes = dump::take(godot)?;
    let changes = listing::compare(&committed(LISTING), &listing::write(&classes));
    let unlisted = changes.added.iter().map(|line| format!("{line} is not listed; {REMEDY}"));
    let is_stale = committed(REFERENCE) != reference::write(&classes);
    let stale = is_stale.then(|| format!("{REFERENCE} differs from the editor's help; {REMEDY}"));
    Ok([
        ("api::nothing_is_removed_or_changed", changes.broken),
        ("api::everything_is_listed", unlisted.collect()),
        ("api::everything_has_help", without_help(&classes)),
        ("api::the_class_reference_is_current", Vec::from_iter(stale)),
    ])
}

fn committed(path: &str) -> String {
    fs::read_to_string(workspace::root().join(path)).unwrap_or_default()
}

fn without_help(classes: &[Class]) -> Vec<String> {
    let mut names = Vec::new();
    for class in classes {
        names.extend(class.help.is_empty().then(|| class.name.clone()));
        let members = class.members.iter();
        let bare = members.filter(|member| member.help.is_empty() && member.kind != Kind::Accessor);
        names.extend(bare.map(|member| format!("{}.{}", class.name, member.name)));
    }
    names.iter().map(|name| format!("{name} has no help text; give it a doc comment")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_accessors_may_lack_help() {
        let mut classes = dump::sample();
        assert!(without_help(&classes).is_empty());

        classes[0].help.clear();
        classes[0].members.iter_mut().for_each(|member| member.help.clear());

        let problems = without_help(&classes);
        let names = Vec::from_iter(problems.iter().filter_map(|text| text.split(' ').next()));
        assert_eq!(names, ["Box", "Box.size", "Box.fill", "Box.KEEP"]);
    }
}
