//! What all the chunks above one another share, which is most of the work.

use std::array::from_fn;

use glam::IVec2;

use super::scatter::Scatterers;
use super::{Ground, Land, SIDE, ScatterSite, StructureSite};

pub(super) struct Column {
    /// By Z, then X.
    pub(super) grounds: [[Ground; SIDE]; SIDE],
    /// The least and the greatest of their heights.
    pub(super) lowest: i32,
    pub(super) highest: i32,
    /// In the order in which they are drawn.
    pub(super) sites: Vec<ScatterSite>,
    pub(super) structures: Vec<StructureSite>,
}

impl Column {
    pub(super) fn new(coords: IVec2, land: &Land, scatterers: &Scatterers) -> Self {
        let min = coords * SIDE as i32;
        let bounds = [min, min + (SIDE as i32 - 1)];
        let area = scatterers.area(land, bounds, 1).with_square(min, SIDE as i32);
        let grounds = from_fn(|z| from_fn(|x| area.ground(min + IVec2::new(x as i32, z as i32))));
        let all = || grounds.iter().flat_map(|row: &[Ground; SIDE]| row.map(|at| at.height));
        let (lowest, highest) = (all().fold(i32::MAX, i32::min), all().fold(i32::MIN, i32::max));
        let mut sites = scatterers.sites(&area, bounds);
        sites.shrink_to_fit();
        Self { grounds, lowest, highest, sites, structures: area.sites().to_vec() }
    }
}
