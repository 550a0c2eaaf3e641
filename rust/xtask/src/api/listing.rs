//! The committed listing: a line for each class and each member, starting with its name.

use std::collections::BTreeMap;

use super::dump::Class;

const HEADER: &str = "\
# The public API, written by `cargo xtask api` from the running extension.
# Games rely on every line: lines may be added, but not changed or removed.
";

#[derive(Debug, Default)]
pub struct Changes {
    /// A complaint for each member that is gone or different.
    pub broken: Vec<String>,
    pub added: Vec<String>,
}

pub fn write(classes: &[Class]) -> String {
    let mut listing = HEADER.to_owned();
    for class in classes {
        let modifier = if class.can_instantiate { "" } else { "abstract " };
        listing += &format!("\n{}: {modifier}class extends {}\n", class.name, class.base);
        for member in &class.members {
            listing += &format!("{}.{}: {}\n", class.name, member.name, member.signature);
        }
    }
    listing
}

pub fn compare(listed: &str, found: &str) -> Changes {
    let (listed, found) = (entries(listed), entries(found));
    let mut changes = Changes::default();
    for (name, before) in &listed {
        match found.get(name) {
            None => changes.broken.push(format!("{name} is removed")),
            Some(now) if now != before => {
                changes.broken.push(format!("{name} is changed\n  from {before}\n  to   {now}"));
            }
            Some(_) => {}
        }
    }
    changes.added =
        found.keys().filter(|it| !listed.contains_key(*it)).map(|&it| it.into()).collect();
    changes
}

fn entries(listing: &str) -> BTreeMap<&str, &str> {
    let lines = listing.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::dump::sample;

    #[test]
    fn any_difference_in_a_listed_line_breaks_the_promise() {
        let listed = write(&sample());
        assert!(compare(&listed, &listed).broken.is_empty());
        for (from, to, complaint) in [
            ("id: int", "id: float", "Box.fill is changed"),
            ("= 1)", "= 2)", "Box.fill is changed"),
            ("-2", "-3", "Box.KEEP is changed"),
            ("extends Node", "extends Object", "Box is changed"),
            ("get_size", "read_size", "Box.get_size is removed"),
        ] {
            let broken = compare(&listed, &listed.replace(from, to)).broken;
            assert!(matches!(&broken[..], [only] if only.starts_with(complaint)), "{broken:?}");
        }
    }

    #[test]
    fn a_new_member_breaks_nothing() {
        let listed = write(&sample());
        let changes = compare(&listed, &format!("{listed}Box.full: signal full()\n"));
        assert!(changes.broken.is_empty());
        assert_eq!(changes.added, ["Box.full"]);
    }
}
