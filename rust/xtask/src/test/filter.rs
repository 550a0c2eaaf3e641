//! Chooses tests by name.

pub struct Filter<'a> {
    pattern: &'a str,
}

impl<'a> Filter<'a> {
    pub fn new(pattern: &'a str) -> Self {
        Self { pattern }
    }

    pub fn matches(&self, suite: &str, test: &str) -> bool {
        match self.pattern.split_once("::") {
            Some((in_suite, in_test)) => suite.contains(in_suite) && test.contains(in_test),
            None => suite.contains(self.pattern) || test.contains(self.pattern),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_part_of_either_name_or_of_each() {
        let matches = |pattern| Filter::new(pattern).matches("suites/layer_test", "test_fill");
        for pattern in ["", "suites/", "layer", "fill", "layer::fill", "::fill", "layer::"] {
            assert!(matches(pattern), "{pattern}");
        }
        for pattern in ["world", "fill::layer", "layer::erase", "fill::"] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
