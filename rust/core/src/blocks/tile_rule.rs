//! Auto-tiling and variants: which tile a face shows, given its neighbours and its place.

use std::collections::BTreeMap;

use glam::{IVec2, IVec3};

use crate::split_mix::split_mix;
use crate::voxel::{BlockId, Tile};

/// A face's neighbours as steps along its tile's right and down, clockwise from the top. Each has
/// the peering bit of its index.
const NEIGHBOURS: [[i32; 2]; 8] =
    [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
const SIDES: u8 = 0b0101_0101;

/// The peering bits of Godot's "3x3 minimal" template, where -1 is a gap. Its first four columns
/// have no corners.
const TEMPLATE: [[i16; 12]; 4] = [
    [16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
    [17, 21, 85, 81, 29, 127, 253, 113, 31, 119, -1, 245],
    [1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
    [0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
];

/// Which neighbours decide a face's tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatchMode {
    /// None: its tiles are variants.
    #[default]
    None,
    /// The four at its sides.
    Sides,
    /// All eight. A corner counts only between two sides that join.
    CornersAndSides,
}

impl MatchMode {
    /// In the order of their numbers in scripts.
    pub const ALL: [Self; 3] = [Self::None, Self::Sides, Self::CornersAndSides];

    /// The usual sheet: its number of columns, and its tiles' peering bits along its rows.
    pub fn template(self) -> (usize, Vec<Option<u8>>) {
        let columns = match self {
            Self::None => return (1, vec![Some(0)]),
            Self::Sides => 4,
            Self::CornersAndSides => 12,
        };
        let bits = TEMPLATE.iter().flat_map(|row| &row[..columns]);
        (columns, bits.map(|&bits| bits.try_into().ok()).collect())
    }

    /// `bits` without those that do not count.
    fn reduce(self, bits: u8) -> u8 {
        let sides = bits & SIDES;
        match self {
            Self::None => 0,
            Self::Sides => sides,
            Self::CornersAndSides => sides | bits & sides.rotate_left(1) & sides.rotate_right(1),
        }
    }
}

/// A tile that a rule can choose.
#[derive(Clone, Copy, Debug)]
pub struct RuleTile {
    /// Its slot.
    pub tile: Tile,
    /// The neighbours that it is drawn to join.
    pub bits: u8,
    /// How often it is chosen among tiles with the same bits.
    pub weight: f32,
}

/// Chooses the tiles of some faces of a block.
#[derive(Clone, Debug)]
pub struct TileRule {
    mode: MatchMode,
    joined: Vec<BlockId>,
    joins_steps: bool,
    /// Tiles with equal bits. Each has the sum of the weights up to and with its own.
    groups: Vec<Vec<(Tile, f32)>>,
    /// For each set of neighbours, the group that fits it best.
    nearest: [u8; 256],
}

impl TileRule {
    /// A face joins the blocks `joined`, and with `joins_steps` also those a cell higher or lower.
    /// None if no tile has a weight.
    pub fn new(
        mode: MatchMode,
        tiles: &[RuleTile],
        joined: Vec<BlockId>,
        joins_steps: bool,
    ) -> Option<Self> {
        let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<(Tile, f32)>>::new());
        for tile in tiles.iter().filter(|tile| tile.weight > 0.0) {
            let place = *places.entry(mode.reduce(tile.bits)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            let before = groups[place].last().map_or(0.0, |last| last.1);
            groups[place].push((tile.tile, before + tile.weight));
        }
        let mut nearest = [0; 256];
        for (wanted, nearest) in (0..=u8::MAX).zip(&mut nearest) {
            // A wrong side shows more than all four corners do.
            let rank = |(&bits, &place): (&u8, &usize)| {
                let wrong = bits ^ mode.reduce(wanted);
                ((wrong & SIDES).count_ones(), wrong.count_ones(), place)
            };
            *nearest = places.iter().map(rank).min()?.2 as u8;
        }
        Some(Self { mode, joined, joins_steps, groups, nearest })
    }

    /// Whether a face joins a neighbour of `block`.
    pub fn joins(&self, block: BlockId) -> bool {
        self.joined.contains(&block)
    }

    /// Whether a face also joins one that is a cell further out or further in.
    pub fn joins_steps(&self) -> bool {
        self.joins_steps
    }

    /// The tile of a face in the world cell `cell`. `is_joined` is asked about steps along the
    /// tile's right and down.
    pub fn choose(&self, cell: IVec3, is_joined: impl Fn(IVec2) -> bool) -> Tile {
        let asked = (0..8).filter(|&bit| self.mode.reduce(u8::MAX) >> bit & 1 == 1);
        let joined = asked.filter(|&bit| is_joined(NEIGHBOURS[bit].into()));
        let group = self.group(joined.map(|bit| 1 << bit).sum());
        let [.., _, (last, total)] = *group else { return group[0].0 };
        let hash = (cell.to_array().into_iter())
            .fold(0, |hash, at| split_mix(hash ^ u64::from(at.cast_unsigned())));
        let drawn = (hash >> 40) as f32 / (1 << 24) as f32 * total;
        group.get(group.partition_point(|tile| tile.1 <= drawn)).map_or(last, |tile| tile.0)
    }

    /// The first tile for the middle of an area, which stands for the face from afar.
    pub fn inner_tile(&self) -> Tile {
        self.group(u8::MAX)[0].0
    }

    fn group(&self, bits: u8) -> &[(Tile, f32)] {
        &self.groups[usize::from(self.nearest[usize::from(bits)])]
    }
}
