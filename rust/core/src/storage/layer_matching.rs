//! Which rows of a file each layer of a world gets.

use std::sync::OnceLock;

use crate::formats::manifest::LayerEntry;

/// One layer's request for its rows. It is granted once the file has been opened.
pub(super) struct Claim {
    /// The layers of one world never get the same rows.
    pub world: u64,
    pub key: String,
    pub name: String,
    /// False while the key only follows the name.
    pub is_key_fixed: bool,
    pub grant: OnceLock<Grant>,
}

#[derive(Clone)]
pub(super) struct Grant {
    /// See [`LayerEntry::rows`].
    pub rows: String,
    /// Whether a layer had been stored there.
    pub was_used: bool,
}

/// The claims of one world, and what the file has.
pub(super) struct Matching<'a> {
    pub claims: &'a [&'a Claim],
    pub entries: &'a [LayerEntry],
    pub is_used: &'a dyn Fn(&str) -> bool,
}

impl Matching<'_> {
    /// Each rule is tried for all claims before the next, so that their order does not matter.
    pub fn grant_all(&self) {
        let rules = [
            Self::by_strong_key,
            Self::by_name_if_key_is_new,
            Self::by_key,
            Self::by_name,
            Self::unused,
        ];
        for rule in rules {
            for claim in self.claims.iter().filter(|claim| claim.grant.get().is_none()) {
                if let Some(rows) =
                    rule(self, claim).into_iter().find(|rows| self.is_free(claim, rows))
                {
                    _ = claim.grant.set(Grant { was_used: (self.is_used)(&rows), rows });
                }
            }
        }
    }

    /// A key that only follows a name is weak: a layer that was renamed keeps its rows, though a new
    /// one has taken its old name.
    fn by_strong_key(&self, claim: &Claim) -> Vec<String> {
        let is_strong = |rows: &String| claim.is_key_fixed || self.by_name(claim).contains(rows);
        self.by_key(claim).into_iter().filter(is_strong).collect()
    }

    fn by_name_if_key_is_new(&self, claim: &Claim) -> Vec<String> {
        if self.by_key(claim).is_empty() { self.by_name(claim) } else { Vec::new() }
    }

    fn by_key(&self, claim: &Claim) -> Vec<String> {
        let entry = self.entries.iter().find(|entry| entry.key == claim.key);
        // A repair may have lost the entry.
        let is_unlisted = self.entries.iter().all(|entry| entry.rows != claim.key);
        let rows = entry.map(|entry| &entry.rows).or(is_unlisted.then_some(&claim.key));
        rows.filter(|rows| (self.is_used)(rows)).into_iter().cloned().collect()
    }

    /// The newest first.
    fn by_name(&self, claim: &Claim) -> Vec<String> {
        let named = self
            .entries
            .iter()
            .filter(|entry| entry.name == claim.name && (self.is_used)(&entry.rows));
        named.rev().map(|entry| entry.rows.clone()).collect()
    }

    fn unused(&self, claim: &Claim) -> Vec<String> {
        let is_unused = |rows: &String| {
            let is_listed =
                self.entries.iter().any(|entry| entry.rows == *rows && entry.key != claim.key);
            !is_listed && !(self.is_used)(rows) && self.is_free(claim, rows)
        };
        let numbered = (2..).map(|number| format!("{}{number}", claim.key));
        [claim.key.clone()].into_iter().chain(numbered).find(is_unused).into_iter().collect()
    }

    fn is_free(&self, claim: &Claim, rows: &str) -> bool {
        let has_them = |other: &Claim| other.grant.get().is_some_and(|grant| grant.rows == rows);
        self.claims.iter().all(|other| other.key == claim.key || !has_them(other))
    }
}
