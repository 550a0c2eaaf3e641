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

    /// Packs runs of `(number, count)`, which add up to `len`, a multiple of 64.
    pub(super) fn pack_runs(runs: &[(u32, u32)], len: usize, width: u32) -> Self {
        let mut indices = Self { width, words: vec![0; len * width as usize / 64].into() };
        if width == 0 {
            return indices;
        }
        let (spread, mut bit) = (indices.repeated(1), 0);
        for &(number, count) in runs {
            // Each run is written to the end of its last word, where the next overwrites it.
            let (pattern, end) = (u64::from(number) * spread, bit + (count * width) as usize);
            let first = &mut indices.words[bit / 64];
            *first = *first & ((1 << (bit % 64)) - 1) | pattern << (bit % 64);
            for word in &mut indices.words[bit / 64 + 1..end.div_ceil(64)] {
                *word = pattern;
            }
            bit = end;
        }
        indices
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

    /// A word in which every number is `number`.
    pub fn repeated(&self, number: usize) -> u64 {
        number as u64 * u64::MAX.checked_div(self.mask()).unwrap_or(0)
    }

    /// The number at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> usize {
        let bit = index * self.width as usize;
        self.words.get(bit / 64).map_or(0, |word| (word >> (bit % 64) & self.mask()) as usize)
    }

    /// The `len` numbers from `start` in the low bits of one word, if they share a word.
    #[inline(always)]
    pub fn run(&self, start: usize, len: usize) -> Option<u64> {
        let (bit, bits) = (start * self.width as usize, len * self.width as usize);
        (bit % 64 + bits <= 64)
            .then(|| self.words.get(bit / 64).map_or(0, |word| word >> (bit % 64)))
    }

    /// Whether the `len` numbers of a [`Self::run`] are equal.
    #[inline(always)]
    pub fn is_uniform(&self, run: u64, len: usize) -> bool {
        (run ^ run >> self.width) & ((1 << ((len - 1) * self.width as usize)) - 1) == 0
    }

    /// The one number that the `len` from `start` all are, if they share a word and are equal.
    #[inline]
    pub fn uniform_run(&self, start: usize, len: usize) -> Option<usize> {
        let run = self.run(start, len).filter(|&run| self.is_uniform(run, len))?;
        Some((run & self.mask()) as usize)
    }

    /// Those bits of `row` for which the number that far past `start` is `wanted`.
    #[inline(always)]
    pub fn select(&self, start: usize, row: u16, wanted: impl Fn(usize) -> bool) -> u16 {
        let Some(last) = row.checked_ilog2() else { return 0 };
        match self.uniform_run(start, last as usize + 1) {
            Some(number) => row * u16::from(wanted(number)),
            None => ones(row.into())
                .fold(0, |all, step| all | u16::from(wanted(self.get(start + step))) << step),
        }
    }

    /// For each bit of `row`, exchanges the numbers that far past the two `starts`.
    #[inline(always)]
    pub(super) fn swap(&mut self, starts: [usize; 2], row: u16) {
        let (len, width) = (row.checked_ilog2().unwrap_or(0) as usize + 1, self.width as usize);
        let ([Some(a), Some(b)], 1..) = (starts.map(|start| self.run(start, len)), width) else {
            return ones(row.into()).map(|step| starts.map(|start| start + step)).for_each(
                |[a, b]| {
                    let (first, second) = (self.get(a), self.get(b));
                    self.set(a, second);
                    self.set(b, first);
                },
            );
        };
        let change =
            (a ^ b) & ones(row.into()).fold(0, |all, step| all | self.mask() << (step * width));
        starts
            .into_iter()
            .for_each(|start| self.words[start * width / 64] ^= change << (start * width % 64));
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

/// The positions of the set bits, rising.
#[inline(always)]
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
