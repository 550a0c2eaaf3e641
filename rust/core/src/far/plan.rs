//! Which tiles the observers want, and how those differ from the ones that are shown.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::Tile;
use super::tile::Holes;
use crate::meshing::Section;
use crate::streaming::Interest;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// A tile gives way to its children within this many of its columns of an observer.
const SPLIT_COLUMNS: i32 = 80;

/// What is to become of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// It is shown, and wanted.
    Keep,
    /// It is wanted, and nothing is shown there.
    Add,
    /// It is shown, and its children are wanted.
    Split,
    /// It is wanted, and finer ones are shown.
    Merge,
    /// It, or finer ones, are shown and out of reach.
    Remove,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Viewers {
    pub observers: Vec<Interest>,
    /// Around all that can have voxels; none in an endless world.
    pub bounds: Option<CellBox>,
}

/// What is there already stays for an eighth farther, so that pacing rebuilds nothing.
fn is_within(observer: &Interest, tile: Tile, distance: i32, is_there: bool) -> bool {
    let distance = distance + if is_there { distance / 8 } else { 0 };
    observer.distance_squared(tile.cells()) <= i64::from(distance).pow(2)
}

impl Viewers {
    /// To the nearest observer, squared.
    pub fn distance(&self, tile: Tile) -> i64 {
        self.observers.iter().map(|o| o.distance_squared(tile.cells())).min().unwrap_or(i64::MAX)
    }

    /// Whether any observer sees as far as a tile.
    pub fn reaches(&self, tile: Tile, is_there: bool) -> bool {
        self.observers.iter().any(|o| is_within(o, tile, o.far().max(o.view()), is_there))
    }

    fn wants(&self, tile: Tile, is_there: bool) -> bool {
        let bounds = self.bounds.unwrap_or(CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE));
        bounds.intersection(tile.cells()).is_some() && self.reaches(tile, is_there)
    }

    /// Only the finest tiles can have holes, so those reach as far as the near view does.
    fn wants_children(&self, tile: Tile, is_there: bool) -> bool {
        let distance = |o: &Interest| (SPLIT_COLUMNS * tile.area().step).max(o.view());
        tile.level > 1 && self.observers.iter().any(|o| is_within(o, tile, distance(o), is_there))
    }

    /// The tiles to show in place of one. Those under an observer are the finest at once, since they
    /// hide its near view until then.
    pub fn refined(&self, tile: Tile) -> Vec<Tile> {
        let refine = |child: Tile| match child.level > 1 && self.distance(child) == 0 {
            true => self.refined(child),
            false => vec![child],
        };
        tile.children()
            .into_iter()
            .filter(|&child| self.wants(child, false))
            .flat_map(refine)
            .collect()
    }

    /// The cubes of a tile that are in any observer's near view.
    pub fn near_cubes(&self, tile: Tile) -> Holes {
        let mut cubes = Holes::new();
        for observer in self.observers.iter().filter(|_| tile.level == 1) {
            let Some(cells) = observer.cells().grown(observer.view()).intersection(tile.cells())
            else {
                continue;
            };
            let all = CellBox::new(
                Section::of(cells.min).parent().coords,
                Section::of(cells.max).parent().coords,
            );
            let all = all.cells().map(|coords| Section { coords, level: 1 });
            cubes.extend(all.filter(|cube| observer.detail(cube.cells(), 0).is_some()));
        }
        cubes.sort_unstable_by_key(|cube| cube.coords.to_array());
        cubes.dedup();
        cubes
    }

    /// One step for each part of the map that is shown or wanted.
    pub fn steps(&self, shown: impl Iterator<Item = Tile> + Clone) -> Vec<(Tile, Step)> {
        let mut split = FxHashSet::default();
        for tile in shown.clone() {
            _ = tile.with_ancestors().skip(1).all(|ancestor| split.insert(ancestor));
        }
        let seen = self.observers.iter().map(|o| o.cells().grown(o.far().max(o.view())));
        let roots = seen.flat_map(|cells| Tile::touching(cells, Tile::ROOT_LEVEL));
        let roots =
            roots.chain(split.iter().copied().filter(|tile| tile.level == Tile::ROOT_LEVEL));
        let (mut open, shown) =
            (Vec::from_iter(FxHashSet::from_iter(roots)), FxHashSet::from_iter(shown));
        let mut steps = Vec::new();
        while let Some(tile) = open.pop() {
            let (is_shown, is_split) = (shown.contains(&tile), split.contains(&tile));
            let step =
                match (self.wants(tile, is_shown || is_split), self.wants_children(tile, is_split))
                {
                    (false, _) if is_shown || is_split => Step::Remove,
                    (false, _) => continue,
                    (true, true) if is_shown => Step::Split,
                    (true, true) => {
                        open.extend(tile.children());
                        continue;
                    }
                    (true, false) if is_shown => Step::Keep,
                    (true, false) if is_split => Step::Merge,
                    (true, false) => Step::Add,
                };
            steps.push((tile, step));
        }
        steps
    }
}
