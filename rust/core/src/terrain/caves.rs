//! Tunnels, which run where two noises are both near 0, and chambers, where a third is high.

use std::array::from_fn;
use std::ops::RangeInclusive;

use glam::{DVec3, IVec2, IVec3};

use super::Settings;
use super::lattice::{BLEND_SCALE, Lattice, UNIT};
use super::noise::{Noise3, Seed, Stream};

/// The blend of a noise of 1.
const ONE: i32 = UNIT * BLEND_SCALE;
/// Chambers narrow over this many cells towards the surface, so that their mouths overhang, and
/// towards the caves' lowest level.
const TAPER: i32 = 10;

#[derive(Clone, Debug)]
struct Chambers {
    /// A wide noise, and a flat one that makes ledges.
    noises: Lattice,
    threshold: i32,
}

impl Chambers {
    /// Above 0 in a chamber.
    fn strength(&self, blend: IVec2) -> i32 {
        blend.x + blend.y / 3 - self.threshold
    }

    fn holds(&self, blend: IVec2, y: i32, levels: &RangeInclusive<i32>) -> bool {
        let inside = (y - levels.start()).min(levels.end() - y);
        inside >= 0 && self.strength(blend) > (TAPER - inside).max(0).pow(2) * (ONE / 220)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Caves {
    tunnels: Lattice,
    /// How near to 0 a tunnel's blends are.
    radius: i64,
    chambers: Option<Chambers>,
}

impl Caves {
    pub(super) fn new(settings: &Settings) -> Self {
        let (seed, spacing) = (Seed::new(settings.seed, Stream::Caves), settings.cave_spacing);
        // One noise changes mostly with height, which keeps most tunnels level enough to walk.
        let widths = [DVec3::new(1.5, 0.75, 1.5), DVec3::new(0.8, 1.5, 0.8)];
        let chambers = (settings.cave_chambers > 0.0).then(|| {
            let widths = [DVec3::new(56.0, 32.0, 56.0), DVec3::new(17.0, 7.0, 17.0)];
            Chambers {
                noises: Lattice(from_fn(|i| Noise3::new(seed.with(2 + i as i64), widths[i]))),
                threshold: ((0.6 - 0.45 * settings.cave_chambers as f32) * ONE as f32) as i32,
            }
        });
        let noise = |i: usize| Noise3::new(seed.with(i as i64), widths[i] * spacing as f64);
        let radius = i64::from(UNIT) * settings.cave_width * 5 / (8 * spacing);
        Self { tunnels: Lattice(from_fn(noise)), radius: radius * i64::from(BLEND_SCALE), chambers }
    }

    fn is_tunnel(&self, blend: IVec2) -> bool {
        blend.as_i64vec2().length_squared() < self.radius.pow(2)
    }

    /// Whether a cave takes `cell`, at a place where they may take those `levels`.
    pub(super) fn contains(&self, cell: IVec3, levels: RangeInclusive<i32>) -> bool {
        let holds = |chambers: &Chambers| chambers.holds(chambers.noises.at(cell), cell.y, &levels);
        levels.contains(&cell.y)
            && (self.is_tunnel(self.tunnels.at(cell)) || self.chambers.as_ref().is_some_and(holds))
    }

    /// Visits the local coordinates of each such cell in the chunk at `origin`, some of them twice.
    pub(super) fn for_each_cell(
        &self,
        origin: IVec3,
        levels_at: impl Fn(IVec3) -> RangeInclusive<i32>,
        mut visit: impl FnMut(IVec3),
    ) {
        let may_cross = |low, high| self.is_tunnel(IVec2::ZERO.clamp(low, high));
        self.tunnels.for_each_cell(origin, may_cross, |at, blend| {
            if self.is_tunnel(blend) && levels_at(at).contains(&(origin.y + at.y)) {
                visit(at);
            }
        });
        let Some(chambers) = &self.chambers else { return };
        chambers.noises.for_each_cell(
            origin,
            |_, high| chambers.strength(high) > 0,
            |at, blend| {
                if chambers.holds(blend, origin.y + at.y, &levels_at(at)) {
                    visit(at);
                }
            },
        );
    }
}
