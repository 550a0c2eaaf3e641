use super::{BlockId, PackedVoxel, PointType, Tile, Transform, Word};

/// What users set on a voxel besides its block: point type, painted tile and user data.
///
/// The fields lie where the [`Word`] has them. Bit 0 says that the tile is painted, which tells
/// slot 0 from no tile. Flowing fluid has its distance in place of a point type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Attributes(u32);

impl Attributes {
    const PAINTED: u32 = 1;
    const POINT_FIELD: u32 = 15 << Word::POINT_SHIFT;

    /// From its three fields.
    pub fn new(point_type: PointType, tile: Option<Tile>, user_data: u8) -> Self {
        let tile = tile.map_or(0, |tile| Self::PAINTED | u32::from(tile.get()) << Word::TILE_SHIFT);
        let point_type = u32::from(point_type.get()) << Word::POINT_SHIFT;
        Self(point_type | tile | u32::from(user_data) << Word::USER_SHIFT)
    }

    /// The fields of `word`, whose tile may be the block's rather than a painted one.
    pub fn from_word(word: Word, painted: bool) -> Self {
        Self::new(word.point_type(), painted.then(|| word.tile()), word.user_data())
            .with_flow_distance(word.flow_distance())
    }

    /// The inverse of [`Self::bits`]; other bits are dropped.
    pub fn from_bits(bits: u32) -> Self {
        Self::from_word(Word(bits), bits & Self::PAINTED != 0)
    }

    /// As commands and records carry them.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// How the cell is smoothed.
    pub const fn point_type(self) -> PointType {
        Word(self.0).point_type()
    }

    /// How many cells a fluid has flowed from its source or its fall, up to 7; 0 for a source.
    #[inline]
    pub const fn flow_distance(self) -> u8 {
        Word(self.0).flow_distance()
    }

    /// With another [`Self::flow_distance`]. Flowing fluid is not smoothed.
    pub fn with_flow_distance(self, distance: u8) -> Self {
        let field = if distance == 0 { self.point_type().get() } else { Word::FLOWING | distance };
        Self(self.0 & !Self::POINT_FIELD | u32::from(field) << Word::POINT_SHIFT)
    }

    /// The tile painted on the cell.
    pub fn tile(self) -> Option<Tile> {
        (self.0 & Self::PAINTED != 0).then(|| Word(self.0).tile())
    }

    /// The game's own byte.
    pub const fn user_data(self) -> u8 {
        Word(self.0).user_data()
    }

    /// With another point type.
    pub fn with_point_type(self, point_type: PointType) -> Self {
        Self::new(point_type, self.tile(), self.user_data())
            .with_flow_distance(self.flow_distance())
    }

    /// With another painted tile.
    pub fn with_tile(self, tile: Option<Tile>) -> Self {
        Self::new(self.point_type(), tile, self.user_data())
            .with_flow_distance(self.flow_distance())
    }

    /// With another user byte.
    pub fn with_user_data(self, user_data: u8) -> Self {
        Self::new(self.point_type(), self.tile(), user_data)
            .with_flow_distance(self.flow_distance())
    }

    /// The word of a filled cell whose block has `block_tile`, with no face visible yet.
    pub fn word(self, block_tile: Option<Tile>) -> Word {
        Word(self.with_tile(self.tile().or(block_tile)).0 | Word::FILLED)
    }
}

/// All that a cell holds but its metadata: up to two shapes, and their attributes.
///
/// Air has no attributes, and of two shapes the smaller packed value is the first, so equal
/// contents compare equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    first: Option<PackedVoxel>,
    partner: Option<PackedVoxel>,
    attributes: Attributes,
}

impl Cell {
    /// Holds nothing.
    pub const AIR: Self = Self { first: None, partner: None, attributes: Attributes(0) };

    /// From its shapes, in either order.
    pub fn new(shapes: [Option<PackedVoxel>; 2], attributes: Attributes) -> Self {
        let (first, partner) = match shapes {
            [None, None] => return Self::AIR,
            [Some(a), Some(b)] => (Some(a.min(b)), Some(a.max(b))),
            [a, b] => (a.or(b), None),
        };
        Self { first, partner, attributes }
    }

    /// What a plain write of `voxel` leaves.
    #[inline]
    pub const fn plain(voxel: Option<PackedVoxel>) -> Self {
        Self { first: voxel, ..Self::AIR }
    }

    /// What a plain write of an unturned block leaves.
    #[inline]
    pub fn of_block(block: Option<BlockId>) -> Self {
        Self::plain(block.map(PackedVoxel::from))
    }

    /// Whether it holds nothing.
    pub const fn is_air(self) -> bool {
        self.first.is_none()
    }

    /// The only shape, or the smaller of two.
    pub const fn first(self) -> Option<PackedVoxel> {
        self.first
    }

    /// The second shape of a merged cell.
    pub const fn partner(self) -> Option<PackedVoxel> {
        self.partner
    }

    /// The first shape's block.
    pub fn block(self) -> Option<BlockId> {
        self.first.map(PackedVoxel::block)
    }

    /// Its shapes, the first one first.
    pub fn shapes(self) -> impl Iterator<Item = PackedVoxel> {
        self.first.into_iter().chain(self.partner)
    }

    /// Whether either shape is of `block`.
    pub fn holds(self, block: BlockId) -> bool {
        self.shapes().any(|shape| shape.block() == block)
    }

    /// Point type, painted tile and user data.
    pub const fn attributes(self) -> Attributes {
        self.attributes
    }

    /// The first shape's packed value, with the merged flag if there is a partner.
    pub fn stored(self) -> i32 {
        let flag = if self.partner.is_some() { PackedVoxel::MERGED_FLAG } else { 0 };
        PackedVoxel::to_script(self.first) | flag.cast_signed()
    }

    /// With other attributes. Air stays air.
    pub fn with_attributes(self, attributes: Attributes) -> Self {
        Self::new([self.first, self.partner], attributes)
    }

    /// With `voxel` beside its shape, or in place of its two shapes.
    pub fn merged_with(self, voxel: PackedVoxel) -> Self {
        let kept = self.first.filter(|_| self.partner.is_none());
        Self::new([kept, Some(voxel)], self.attributes.with_flow_distance(0))
    }

    /// Without one shape equal to `voxel`.
    pub fn without(self, voxel: PackedVoxel) -> Self {
        let shapes = if self.first == Some(voxel) {
            [None, self.partner]
        } else {
            [self.first, self.partner.filter(|&partner| partner != voxel)]
        };
        Self::new(shapes, self.attributes)
    }

    /// With each shape mapped or removed.
    pub fn map_shapes(self, map: impl Fn(PackedVoxel) -> Option<PackedVoxel>) -> Self {
        Self::new([self.first.and_then(&map), self.partner.and_then(&map)], self.attributes)
    }

    /// With its shapes and its smoothing axes turned. The identity keeps every code as it is.
    pub fn turned(self, transform: Transform) -> Self {
        if transform == Transform::IDENTITY {
            return self;
        }
        let point_type = self.attributes.point_type().turned(transform);
        self.map_shapes(|shape| Some(shape.turned(transform)))
            .with_attributes(self.attributes.with_point_type(point_type))
    }
}
