//! Vetting a cell's metadata, which is in the encoding of Godot's `var_to_bytes`.
//!
//! Godot's own reader makes an object for some bytes even when objects are not allowed, and logs
//! an error for each level of a damaged value. So it gets only bytes that have passed here.

/// How many arrays and dictionaries may hold one another.
pub const MAX_DEPTH: usize = 64;

/// In a value's header: its numbers have 64 bits.
const WIDE: u32 = 1 << 16;
/// The types RID, Object, Callable and Signal.
const NOT_PLAIN: std::ops::RangeInclusive<u32> = 23..=26;
const LAST_TYPE: u32 = 38;

/// Whether `bytes` are exactly one value, with no object, callable, signal or RID in it.
pub fn is_plain_value(bytes: &[u8]) -> bool {
    let mut rest = Rest(bytes);
    rest.value(0).is_some() && rest.0.is_empty()
}

/// Each method passes over one thing, or gives none if that is not there.
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?))
    }

    /// Everything is padded to a multiple of four bytes.
    fn skip(&mut self, bytes: usize) -> Option<()> {
        self.0.split_off(..bytes.checked_next_multiple_of(4)?).map(drop)
    }

    fn packed(&mut self, element_bytes: usize) -> Option<()> {
        let count = self.number()? as usize;
        self.skip(count.checked_mul(element_bytes)?)
    }

    fn strings(&mut self, count: u32) -> Option<()> {
        (0..count).try_for_each(|_| self.packed(1))
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        let header = self.number()?;
        let real = if header & WIDE == 0 { 4 } else { 8 };
        match header & 0xFF {
            0 => Some(()),
            1 => self.skip(4),
            2 | 3 => self.skip(real),
            // String, StringName and PackedByteArray.
            4 | 21 | 29 => self.packed(1),
            // Vector2 to Color, with those of integers or of single precision as words.
            kind @ (6 | 8 | 10 | 13 | 20) => self.skip(4 * components(kind)),
            kind @ 5..=19 => self.skip(real * components(kind)),
            22 => self.node_path(),
            27 => self.container(header, 2, depth),
            28 => self.container(header, 1, depth),
            30 | 32 => self.packed(4),
            31 | 33 => self.packed(8),
            34 => self.number().and_then(|count| self.strings(count)),
            35 => self.packed(2 * real),
            36 => self.packed(3 * real),
            37 => self.packed(16),
            LAST_TYPE => self.packed(4 * real),
            _ => None,
        }
    }

    fn node_path(&mut self) -> Option<()> {
        let names = self.number()?.checked_sub(1 << 31)?;
        let (subnames, flags) = (self.number()?, self.number()?);
        // Any flag but "absolute" is from before Godot 4.
        self.strings(names.checked_add(subnames).filter(|_| flags <= 1)?)
    }

    /// An array has one value for each element, and a dictionary two.
    fn container(&mut self, header: u32, values_each: u32, depth: usize) -> Option<()> {
        for role in 0..values_each {
            match header >> (16 + 2 * role) & 3 {
                0 => {}
                1 => {
                    _ = self
                        .number()
                        .filter(|kind| *kind <= LAST_TYPE && !NOT_PLAIN.contains(kind))?
                }
                // Typed by a class's name. Its elements can then only be null.
                2 => self.packed(1)?,
                // Typed by a script's path.
                _ => return None,
            }
        }
        let count = self.number().filter(|_| depth < MAX_DEPTH)? & !(1 << 31);
        (0..count * values_each).try_for_each(|_| self.value(depth + 1))
    }
}

/// How many numbers a value of a type from Vector2 to Color has.
fn components(kind: u32) -> usize {
    [2, 2, 4, 4, 3, 3, 6, 4, 4, 4, 4, 6, 9, 12, 16, 4][kind as usize - 5]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_plain(words: &[u32]) -> bool {
        is_plain_value(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    /// `{"hp": [7, Vector2i(1, 2)]}`
    const CHEST: [u32; 12] = [27, 1, 4, 2, 0x7068, 28, 2, 2, 7, 6, 1, 2];

    #[test]
    fn only_the_whole_of_a_value_passes() {
        assert!(is_plain(&CHEST));
        assert!((0..CHEST.len()).all(|len| !is_plain(&CHEST[..len])));
        assert!(!is_plain(&[&CHEST[..], &[0]].concat()));
    }

    #[test]
    fn objects_and_scripts_are_refused() {
        assert!(!is_plain(&[24 | WIDE, 1, 0]));
        assert!(!is_plain(&[28, 1, 24 | WIDE, 1, 0]));
        assert!(is_plain(&[28 | 1 << 16, 2, 0]));
        assert!(!is_plain(&[28 | 1 << 16, 24, 0]));
        assert!(!is_plain(&[27 | 3 << 18, 0, 0]));
    }

    #[test]
    fn lying_counts_and_deep_nesting_are_refused() {
        for kind in [4, 27, 28, 29, 31, 34, 38] {
            assert!(!is_plain(&[kind, u32::MAX, 0, 0]));
        }
        let nested = |depth| [&[28, 1].repeat(depth)[..], &[0]].concat();
        assert!(is_plain(&nested(MAX_DEPTH)));
        assert!(!is_plain(&nested(MAX_DEPTH + 1)));
    }
}
