use super::limits::{InputError, check_range};
use super::{Face, Transform};

/// The axes along which a cell lets its corners be smoothed: 1 for X, 2 for Y, 4 for Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointType(pub(super) u8);

impl PointType {
    /// Blocky.
    pub const NORMAL: Self = Self(0);
    /// Smooth along every axis.
    pub const SMOOTH_XYZ: Self = Self(7);

    /// A caller's point type. The word's values 9 to 15 are for flowing fluid, and 8 is reserved.
    pub fn new(value: i64) -> Result<Self, InputError> {
        check_range("point type", value, 0..=7).map(Self)
    }

    /// The type as a number.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Whether corners may move along `axis`.
    pub const fn allows(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    /// The axes that both allow.
    pub const fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn turned(self, transform: Transform) -> Self {
        let turned_bit = |axis| 1 << transform.face(Face::on_axis(axis, true)).axis();
        Self((0..3).filter(|&axis| self.allows(axis)).map(turned_bit).sum())
    }
}

/// A slot of the atlas, or after those one of the blocks' own images. A cell holds only the former.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tile(u16);

impl Tile {
    /// The most slots that an atlas can have.
    pub const COUNT: u16 = 1 << 12;
    /// The most images that the blocks of a set can have.
    pub const IMAGE_COUNT: u16 = Self::COUNT - 1;

    /// The slot of a set's image, if it can have that many.
    pub fn of_image(index: usize) -> Option<Self> {
        (index < Self::IMAGE_COUNT.into()).then(|| Self(Self::COUNT + index as u16))
    }

    /// The inverse of [`Self::of_image`].
    pub fn image(self) -> Option<usize> {
        self.0.checked_sub(Self::COUNT).map(usize::from)
    }

    /// A caller's slot, where -1 means none.
    pub fn or_none(name: &'static str, slot: i64) -> Result<Option<Self>, InputError> {
        let slot: i16 = check_range(name, slot, -1..=(Self::COUNT - 1).into())?;
        Ok(u16::try_from(slot).ok().map(Self))
    }

    /// The slot in the low twelve bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits as u16 % Self::COUNT)
    }

    /// What scripts get for `tile`.
    pub fn to_script(tile: Option<Self>) -> i32 {
        tile.map_or(-1, |tile| tile.0.into())
    }

    /// The slot as a number.
    pub const fn get(self) -> u16 {
        self.0
    }
}

/// Which faces of a cell can be seen: one bit a side, and one for faces inside the cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VisibleFaces(u8);

impl VisibleFaces {
    /// Adds a side, or with `None` the inner faces.
    pub const fn with(self, side: Option<Face>) -> Self {
        let bit = match side {
            Some(face) => face.index(),
            None => 6,
        };
        Self(self.0 | 1 << bit)
    }

    /// The seven bits.
    pub const fn get(self) -> u8 {
        self.0
    }
}

/// One cell as the mesher reads it.
///
/// | Bits | 0 | 1-4 | 5-16 | 17-23 | 24-31 |
/// |---|---|---|---|---|---|
/// | Field | filled | point type | texture id | visible faces | user data |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(pub u32);

impl Word {
    /// An empty cell.
    pub const EMPTY: Self = Self(0);
    /// The bit that every other word has.
    pub const FILLED: u32 = 1;
    /// In the point type's field: the other three bits are a flow distance.
    pub(super) const FLOWING: u8 = 8;
    pub(super) const POINT_SHIFT: u32 = 1;
    pub(super) const TILE_SHIFT: u32 = 5;
    pub(super) const FACES_SHIFT: u32 = 17;
    pub(super) const USER_SHIFT: u32 = 24;

    /// A filled word from a caller's fields, each of which may use its whole width.
    pub fn make(point: i64, tile: i64, faces: i64, user: i64) -> Result<Self, InputError> {
        let field = |name, value, max| check_range::<u32>(name, value, 0..=max);
        Ok(Self(
            Self::FILLED
                | field("point_type", point, 15)? << Self::POINT_SHIFT
                | field("texture_id", tile, 4095)? << Self::TILE_SHIFT
                | field("visible_faces", faces, 127)? << Self::FACES_SHIFT
                | field("user_data", user, 255)? << Self::USER_SHIFT,
        ))
    }

    /// Whether the cell holds a voxel.
    pub const fn is_filled(self) -> bool {
        self.0 & Self::FILLED != 0
    }

    /// All four bits of the point type, also where they are a flow distance.
    pub const fn point_field(self) -> u8 {
        (self.0 >> Self::POINT_SHIFT) as u8 & 15
    }

    /// How the cell is smoothed.
    pub const fn point_type(self) -> PointType {
        PointType(if self.point_field() < Self::FLOWING { self.point_field() } else { 0 })
    }

    /// See [`Attributes::flow_distance`](super::Attributes::flow_distance).
    #[inline]
    pub const fn flow_distance(self) -> u8 {
        self.point_field().saturating_sub(Self::FLOWING)
    }

    /// The painted tile, else the block's, else slot 0.
    pub const fn tile(self) -> Tile {
        Tile::from_bits(self.0 >> Self::TILE_SHIFT)
    }

    /// What the mesher found visible.
    pub const fn visible_faces(self) -> VisibleFaces {
        VisibleFaces((self.0 >> Self::FACES_SHIFT) as u8 & 127)
    }

    /// The game's own byte.
    pub const fn user_data(self) -> u8 {
        (self.0 >> Self::USER_SHIFT) as u8
    }

    /// The same word, with `faces` visible too.
    pub const fn showing(self, faces: VisibleFaces) -> Self {
        Self(self.0 | (faces.0 as u32) << Self::FACES_SHIFT)
    }
}
