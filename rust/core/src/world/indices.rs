/// Small numbers packed side by side, lowest bits first.
///
/// The width is 0 or a power of two, so that no number straddles two words. At width 0 every
/// number is 0 and there is no array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Indices {
    width: u32,
    words: Box<[u64]>,
}

impl Indices {
    /// The width that numbers below `count` need.
    pub fn width_for(count: usize) -> u32 {
        match count.next_power_of_two().trailing_zeros() {
            0 => 0,
            bits => bits.next_power_of_two(),
        }
    }

    /// Packs a multiple of 64 numbers.
    pub fn pack(numbers: &[u32], width: u32) -> Self {
        fn words<const PER_WORD: usize>(numbers: &[u32]) -> Box<[u64]> {
            let word = |group: &[u32; PER_WORD]| {
                (0..PER_WORD).fold(0, |word, i| word | u64::from(group[i]) << (i * 64 / PER_WORD))
            };
            numbers.as_chunks().0.iter().map(word).collect()
        }
        let words = match width {
            0 => Box::default(),
            1 => words::<64>(numbers),
            2 => words::<32>(numbers),
            4 => words::<16>(numbers),
            8 => words::<8>(numbers),
            16 => words::<4>(numbers),
            _ => words::<2>(numbers),
        };
        Self { width, words }
    }

    /// From the result of [`Self::words`].
    pub fn from_words(width: u32, words: Box<[u64]>) -> Self {
        Self { width, words }
    }

    /// Bits a number.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The packed array.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    fn mask(&self) -> u64 {
        (1 << self.width) - 1
    }

    /// The number at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> usize {
        let bit = index * self.width as usize;
        self.words.get(bit / 64).map_or(0, |word| (word >> (bit % 64) & self.mask()) as usize)
    }

    /// The one number that the `len` from `start` all are, if they share a word and are equal.
    #[inline]
    pub fn uniform_run(&self, start: usize, len: usize) -> Option<usize> {
        let (bit, bits) = (start * self.width as usize, len * self.width as usize);
        if bits == 0 {
            return Some(0);
        }
        if bit % 64 + bits > 64 {
            return None;
        }
        let run = self.words[bit / 64] >> (bit % 64);
        let differences = (run ^ run >> self.width) & ((1 << (bits - self.width as usize)) - 1);
        (differences == 0).then_some((run & self.mask()) as usize)
    }

    /// Stores a number that fits the width.
    #[inline]
    pub(super) fn set(&mut self, index: usize, number: usize) {
        let (bit, mask) = (index * self.width as usize, self.mask());
        if let Some(word) = self.words.get_mut(bit / 64) {
            *word = *word & !(mask << (bit % 64)) | (number as u64) << (bit % 64);
        }
    }

    /// The first `len` numbers through `map`, at another width.
    pub fn remapped(&self, len: usize, width: u32, map: impl Fn(usize) -> u32) -> Self {
        Self::pack(&(0..len).map(|index| map(self.get(index))).collect::<Vec<_>>(), width)
    }
}
