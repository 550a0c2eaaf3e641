//! Rivers and their valleys. They are cut down to the level of the sea, so no water can run out.
//!
//! The map is cut into squares, the basins, and each drains into its own seas.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::blended::Blended;
use super::cache::{Cache, squares};
use super::drainage::{self, NODES, Node, SPRING_FLOW};
use super::noise::{Noise2, Seed, Stream};
use super::relief::Relief;
use super::{Settings, smoothstep};

/// This many nodes of the drainage lie between two rivers.
const NODES_PER_SPACING: i64 = 4;
/// How far rivers wind to each side, as a share of the distance between nodes.
const WINDING: f32 = 0.24;
/// A narrower river would fall apart into pools.
const MIN_HALF_WIDTH: f32 = 2.0;
/// A river has its full width where it drains this many times as much as at its spring.
const FULL_FLOW: f32 = 8.0;
/// How many cells of water the middle of a wide river has.
pub(super) const DEPTH: i32 = 4;
/// A valley's side is this many times as wide as it is high.
const VALLEY_WIDTH: f32 = 3.0;

/// A straight piece of river, before it is made to wind.
#[derive(Clone, Copy)]
struct Segment {
    start: Vec2,
    along: Vec2,
    half_width: f32,
}

impl Segment {
    /// How far a point is from the water's edge. In the water, that is negative.
    fn distance(self, point: Vec2) -> f32 {
        let offset = point - self.start;
        let share = (offset.dot(self.along) / self.along.length_squared()).clamp(0.0, 1.0);
        (offset - self.along * share).length() - self.half_width
    }
}

struct Basin {
    corner: IVec2,
    /// For the square of each node, the segments whose valleys may reach it.
    segments: Vec<Vec<Segment>>,
}

pub(super) struct Rivers {
    /// The distance between nodes, and the furthest that a valley reaches from the water.
    step: i32,
    half_width: f32,
    /// The water's rise over the land's base.
    level: f32,
    seed: Seed,
    winding: [Noise2; 2],
    basins: Cache<Basin>,
}

impl Rivers {
    /// None if there are none.
    pub(super) fn new(settings: &Settings) -> Option<Self> {
        let seed = Seed::new(settings.seed, Stream::Rivers);
        let step = settings.river_spacing / NODES_PER_SPACING;
        (settings.rivers_enabled && settings.water_enabled).then(|| Self {
            step: step as i32,
            half_width: settings.river_width.min(step) as f32 / 2.0,
            level: (settings.water_level - settings.base_height) as f32,
            seed,
            winding: [0, 1].map(|axis| Noise2::new(seed.with(axis), step * (7 + axis) / 8)),
            basins: Cache::new(16),
        })
    }

    /// Whether their valleys can be seen in columns of that width.
    pub(super) fn show_at(&self, step: i32) -> bool {
        step <= self.step
    }

    /// Those on the map from `min` to `max`.
    pub(super) fn within(&self, relief: &Relief, bounds: [IVec2; 2]) -> RiverArea<'_> {
        // The origin is in the middle of a basin.
        let side = NODES * self.step;
        let basin = |at| self.basins.get(at, || self.basin(relief, at * side - side / 2));
        let basins = squares(bounds.map(|place| place + side / 2), side).map(basin).collect();
        RiverArea { rivers: self, basins, winding: Blended::new() }
    }

    /// Where a place lies from a basin's corner, on a map on which the rivers are straight.
    fn unwound(&self, samples: &Blended, place: IVec2, corner: IVec2) -> Vec2 {
        let shift = samples.at(place, |corner| self.winding.map(|noise| noise.at(corner)).into());
        (place - corner).as_vec2() + shift * (WINDING * self.step as f32)
    }

    fn basin(&self, relief: &Relief, corner: IVec2) -> Basin {
        let (climate, winding) = (Blended::new(), Blended::new());
        let place_of = |node: IVec2| {
            let square = corner + node * self.step;
            let offset = |axis| self.seed.at(square).with(axis).below(self.step * 3 / 5);
            square + self.step / 5 + IVec2::new(offset(0), offset(1))
        };
        let stretches = drainage::rivers(|node| {
            let place = place_of(node);
            let height = relief.height(relief.at(&climate, place).1) - relief.height(self.level);
            Node { height, roughness: self.seed.at(place).below(8) }
        });
        let (mut segments, step) = (vec![Vec::new(); (NODES * NODES) as usize], self.step as f32);
        for stretch in stretches {
            let [start, end] =
                stretch.ends.map(|node| self.unwound(&winding, place_of(node), corner));
            let share = (stretch.flow as f32 / SPRING_FLOW as f32 / FULL_FLOW).min(1.0).sqrt();
            let half_width = (self.half_width * share).max(MIN_HALF_WIDTH);
            let segment = Segment { start, along: end - start, half_width };
            // A place is within 0.71 steps of its square's middle, and winding adds up to 0.34.
            let reaches = |at: &IVec2| segment.distance((at.as_vec2() + 0.5) * step) < 2.1 * step;
            let around = [stretch.ends[0] - 4, stretch.ends[0] + 4];
            let around = around.map(|at| at.clamp(IVec2::ZERO, IVec2::splat(NODES - 1)));
            for at in squares(around, 1).filter(reaches) {
                segments[(at.x + at.y * NODES) as usize].push(segment);
            }
        }
        Basin { corner, segments }
    }
}

/// The rivers of a part of the map.
pub(super) struct RiverArea<'a> {
    rivers: &'a Rivers,
    basins: Vec<Arc<Basin>>,
    winding: Blended,
}

impl RiverArea<'_> {
    /// How far a place is from a river's edge, if it is in a valley's reach.
    pub(super) fn distance(&self, place: IVec2) -> Option<f32> {
        let step = self.rivers.step;
        let holds =
            |corner: IVec2| (place - corner).as_uvec2().max_element() < (NODES * step) as u32;
        let basin = self.basins.iter().find(|basin| holds(basin.corner))?;
        let at = (place - basin.corner) / step;
        let segments = &basin.segments[(at.x + at.y * NODES) as usize];
        let point = (!segments.is_empty())
            .then(|| self.rivers.unwound(&self.winding, place, basin.corner))?;
        let distance = segments.iter().map(|one| one.distance(point)).fold(f32::MAX, f32::min);
        (distance < step as f32).then_some(distance)
    }

    /// What the rivers leave of the land's rise at a place.
    pub(super) fn cut(&self, place: IVec2, rise: f32) -> f32 {
        let Some(distance) = self.distance(place) else { return rise };
        let Rivers { level, step, .. } = *self.rivers;
        let cut = if distance < 0.0 {
            level - (1.0 - distance * 0.6).min(DEPTH as f32)
        } else {
            let width = ((rise - level) * VALLEY_WIDTH).clamp(1.0, step as f32);
            // Half of it is a straight slope, which keeps the beaches narrow.
            let share = (distance / width).min(1.0);
            level + (rise - level) * (share * (2.0 - share) + smoothstep(share)) / 2.0
        };
        rise.min(cut)
    }
}
