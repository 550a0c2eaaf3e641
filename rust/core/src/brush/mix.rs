use glam::IVec3;

use crate::split_mix::split_mix;

/// Random bits that depend only on a seed and a cell, so that strokes which overlap agree.
pub(super) fn random_at(seed: u64, cell: IVec3) -> u64 {
    let [x, y, z] = cell.to_array().map(|value| u64::from(value.cast_unsigned()));
    split_mix(split_mix(seed ^ y) ^ x << 32 ^ z)
}

/// Some choices, each of which gets a share of the cells by its weight.
#[derive(Clone, Debug)]
pub struct Mix<T> {
    choices: Vec<T>,
    /// For each choice, the sum of the weights up to and including its own.
    sums: Vec<u64>,
}

impl<T> Mix<T> {
    /// None if nothing has any weight.
    pub fn new(weighted: impl IntoIterator<Item = (T, u16)>) -> Option<Self> {
        let mut mix = Self { choices: Vec::new(), sums: Vec::new() };
        for (choice, weight) in weighted.into_iter().filter(|entry| entry.1 > 0) {
            mix.choices.push(choice);
            mix.sums.push(mix.sums.last().unwrap_or(&0) + u64::from(weight));
        }
        (!mix.choices.is_empty()).then_some(mix)
    }

    pub(super) fn choices(&self) -> &[T] {
        &self.choices
    }

    /// Which of [`Self::choices`] a cell gets.
    pub(super) fn index_at(&self, cell: IVec3) -> usize {
        let drawn = ((random_at(0, cell) >> 32) * self.sums[self.sums.len() - 1]) >> 32;
        self.sums.iter().filter(|&&sum| sum <= drawn).count()
    }

    pub(super) fn map<U>(&self, map: impl FnMut(&T) -> U) -> Mix<U> {
        Mix { choices: self.choices.iter().map(map).collect(), sums: self.sums.clone() }
    }
}

impl<T> From<T> for Mix<T> {
    fn from(only: T) -> Self {
        Self { choices: vec![only], sums: vec![1] }
    }
}
