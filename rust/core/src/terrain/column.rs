//! What all the chunks above one another share, which is most of the work.

use std::array::from_fn;
use std::sync::{Arc, Mutex};

use glam::IVec2;

use super::scatter::Scatterer;
use super::{Ground, Land, SIDE, Site};
use crate::lock;

/// The cache wraps around after this many columns, so it holds a view of radius 512 in 14 MB.
const CACHE_SIDE: i32 = 64;
/// A slope needs the heights next door.
const PADDED: usize = SIDE + 2;

pub(super) struct Column {
    coords: IVec2,
    /// By Z, then X.
    pub(super) grounds: [[Ground; SIDE]; SIDE],
    /// The least and the greatest of their heights.
    pub(super) lowest: i32,
    pub(super) highest: i32,
    /// In the order in which they are drawn.
    pub(super) sites: Vec<Site>,
}

impl Column {
    fn new(coords: IVec2, land: &Land, scatterers: &[Scatterer]) -> Self {
        let min = coords * SIDE as i32;
        let place = |x, z| min + IVec2::new(x as i32, z as i32);
        let heights: [[i32; PADDED]; PADDED] =
            from_fn(|z| from_fn(|x| land.heightmap.height(place(x, z) - 1)));
        let known = |place: IVec2| {
            let at = (place - min + 1).as_uvec2();
            heights.get(at.y as usize)?.get(at.x as usize).copied()
        };
        let height_at = |place| known(place).unwrap_or_else(|| land.heightmap.height(place));
        let ground_at = |place| land.ground_from(place, height_at);
        let grounds = from_fn(|z| from_fn(|x| ground_at(place(x, z))));
        let (mut sites, area) = (Vec::new(), [min, place(SIDE - 1, SIDE - 1)]);
        for scatterer in scatterers {
            scatterer.find_sites(land, area, ground_at, &mut sites);
        }
        sites.shrink_to_fit();
        let all = || grounds.iter().flat_map(|row: &[Ground; SIDE]| row.map(|at| at.height));
        let (lowest, highest) = (all().fold(i32::MAX, i32::min), all().fold(i32::MIN, i32::max));
        Self { coords, grounds, lowest, highest, sites }
    }
}

/// The columns that were used last.
pub(super) struct Columns(Box<[Mutex<Option<Arc<Column>>>]>);

impl Columns {
    pub(super) fn new() -> Self {
        Self((0..CACHE_SIDE * CACHE_SIDE).map(|_| Mutex::default()).collect())
    }

    pub(super) fn get(&self, coords: IVec2, land: &Land, scatterers: &[Scatterer]) -> Arc<Column> {
        let wrapped = coords & (CACHE_SIDE - 1);
        let mut entry = lock(&self.0[(wrapped.x + wrapped.y * CACHE_SIDE) as usize]);
        entry.take_if(|column| column.coords != coords);
        entry.get_or_insert_with(|| Arc::new(Column::new(coords, land, scatterers))).clone()
    }
}
