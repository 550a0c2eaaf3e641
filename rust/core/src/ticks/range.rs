//! Where endless layers tick.

use glam::IVec3;

use crate::grid::ChunkSize;
use crate::streaming::Interest;

/// The side of the cubes of world cells that ticks work on.
pub(super) const SECTION: ChunkSize = ChunkSize::DEFAULT;

/// The coordinates of a section or a cell, which sort from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BottomUp([i32; 3]);

impl BottomUp {
    pub fn new(at: IVec3) -> Self {
        Self([at.y, at.z, at.x])
    }

    pub fn get(self) -> IVec3 {
        let [y, z, x] = self.0;
        IVec3::new(x, y, z)
    }
}

/// The sections near observers.
#[derive(Default, PartialEq)]
pub(super) struct TickRange(Vec<Interest>);

impl TickRange {
    pub fn new(observers: &[Interest]) -> Self {
        Self(observers.iter().copied().filter(|observer| observer.tick_distance() > 0).collect())
    }

    pub fn contains(&self, section: IVec3) -> bool {
        self.0.iter().any(|&observer| reaches(observer, section))
    }

    /// Each once.
    pub fn sections(&self) -> impl Iterator<Item = IVec3> {
        self.0.iter().enumerate().flat_map(move |(index, &observer)| {
            let around = observer.cells().grown(observer.tick_distance());
            around.coarsened(SECTION.shift()).cells().filter(move |&section| {
                reaches(observer, section)
                    && !self.0[..index].iter().any(|&other| reaches(other, section))
            })
        })
    }
}

fn reaches(observer: Interest, section: IVec3) -> bool {
    observer.distance_squared(SECTION.cells_of(section))
        <= i64::from(observer.tick_distance()).pow(2)
}
