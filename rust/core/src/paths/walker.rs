use crate::voxel::InputError;
use crate::voxel::limits::check_range;

/// A walker's rules, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`VoxelPathfinder` documents them")]
pub struct Walker {
    pub height: i64,
    pub width: i64,
    pub max_climb: i64,
    pub max_drop: i64,
    pub diagonal: bool,
    pub max_cells: i64,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            height: 2,
            width: 1,
            max_climb: 1,
            max_drop: 3,
            diagonal: false,
            max_cells: Self::DEFAULT_CELLS,
        }
    }
}

impl Walker {
    pub(super) const DEFAULT_CELLS: i64 = 250_000;

    /// Itself, if each rule is within its range. A search takes no other.
    pub fn checked(self) -> Result<Self, InputError> {
        check_range::<i32>("height", self.height, 1..=64)?;
        check_range::<i32>("width", self.width, 1..=16)?;
        check_range::<i32>("max_climb", self.max_climb, 0..=256)?;
        check_range::<i32>("max_drop", self.max_drop, 0..=1024)?;
        check_range::<i32>("max_cells", self.max_cells, 1..=1 << 24).map(|_| self)
    }
}
