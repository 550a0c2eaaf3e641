//! Finding whole words in a name.

/// The words of a name and of its namespace.
pub(super) struct Words(String);

impl Words {
    pub fn of(name: &str) -> Self {
        let words = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "_");
        Self(format!("_{words}_$_"))
    }

    /// Whether it has one of `phrases`, which have spaces between them. A phrase joins its words
    /// with `_`, and the word `$` is the name's end.
    pub fn has(&self, phrases: &str) -> bool {
        let text = self.0.as_bytes();
        phrases.split_ascii_whitespace().any(|phrase| {
            let is_whole = |at: usize| text[at - 1] == b'_' && text[at + phrase.len()] == b'_';
            self.0.match_indices(phrase).any(|(at, _)| is_whole(at))
        })
    }

    /// The value of the first rule whose phrases it has.
    pub fn first<T: Copy>(&self, rules: &[(T, &str)]) -> Option<T> {
        rules.iter().find(|rule| self.has(rule.1)).map(|rule| rule.0)
    }
}
