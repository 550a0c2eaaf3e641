use glam::IVec3;

/// A side of a cell, and the direction in which it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Face {
    PosX,
    NegX,
    PosY,
    NegY,
    PosZ,
    NegZ,
}

impl Face {
    /// The order of the word's visibility bits and of a block's tiles.
    pub const ALL: [Self; 6] =
        [Self::PosX, Self::NegX, Self::PosY, Self::NegY, Self::PosZ, Self::NegZ];

    /// The face that looks along or against `axis` (0 is X).
    pub const fn on_axis(axis: usize, positive: bool) -> Self {
        Self::ALL[axis * 2 + !positive as usize]
    }

    /// The place in [`Self::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 0 for X, 1 for Y, 2 for Z.
    pub const fn axis(self) -> usize {
        self.index() / 2
    }

    /// Whether it looks along its axis rather than against it.
    pub const fn is_positive(self) -> bool {
        self.index().is_multiple_of(2)
    }

    /// The face that looks the other way.
    pub const fn opposite(self) -> Self {
        Self::ALL[self.index() ^ 1]
    }

    /// The step to the neighbour on this side.
    pub const fn normal(self) -> IVec3 {
        [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z][self.index()]
    }

    /// The two axes that lie in the face, lower first.
    pub const fn plane_axes(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self.axis()]
    }

    /// The directions of a tile's right and down, so that it is upright seen from outside.
    pub const fn texture_axes(self) -> [Self; 2] {
        match self {
            Self::PosX => [Self::NegZ, Self::NegY],
            Self::NegX => [Self::PosZ, Self::NegY],
            Self::PosY => [Self::PosX, Self::PosZ],
            Self::NegY => [Self::PosX, Self::NegZ],
            Self::PosZ => [Self::PosX, Self::NegY],
            Self::NegZ => [Self::NegX, Self::NegY],
        }
    }

    /// The corners of this side of the unit cell, anticlockwise seen from outside.
    pub fn corners(self) -> [IVec3; 4] {
        let axis = self.axis();
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        if self.is_positive() {
            [IVec3::ZERO, u, u + v, v].map(|corner| corner + IVec3::AXES[axis])
        } else {
            [IVec3::ZERO, v, u + v, u]
        }
    }
}
