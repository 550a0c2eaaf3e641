//! Values by their place on a map, of which the last ones used are kept.

use std::sync::{Arc, Mutex};

use glam::IVec2;

use crate::lock;

type Entry<T> = Mutex<Option<(IVec2, Arc<T>)>>;

pub(super) struct Cache<T> {
    /// Places wrap around after this many, which is a power of two.
    side: i32,
    entries: Box<[Entry<T>]>,
}

impl<T> Cache<T> {
    pub(super) fn new(side: i32) -> Self {
        Self { side, entries: (0..side * side).map(|_| Mutex::default()).collect() }
    }

    /// `make` must not use this cache.
    pub(super) fn get(&self, coords: IVec2, make: impl FnOnce() -> T) -> Arc<T> {
        let wrapped = coords & (self.side - 1);
        let mut entry = lock(&self.entries[(wrapped.x + wrapped.y * self.side) as usize]);
        entry.take_if(|entry| entry.0 != coords);
        entry.get_or_insert_with(|| (coords, Arc::new(make()))).1.clone()
    }
}

/// The squares of that side which hold the map from `min` to `max`, by Z and then X.
pub(super) fn squares([min, max]: [IVec2; 2], side: i32) -> impl Iterator<Item = IVec2> {
    let [first, last] = [min, max].map(|place| place.div_euclid(IVec2::splat(side)));
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
}
