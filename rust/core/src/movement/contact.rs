//! When a moving box first touches a cube or a triangle, by separating axes.

use glam::DVec3;

use super::obstacles::Obstacle;

/// In cells. A box that overlaps an obstacle by less cannot go deeper. One that overlaps it by more
/// ignores it, and so can leave a block that was placed on it.
const SHALLOW: f64 = 1.0 / 16.0;
/// Fractions of a motion that differ by less are the same moment.
const SAME_TIME: f64 = 1e-9;

/// A box on a straight line.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub centre: DVec3,
    pub half_size: DVec3,
    pub motion: DVec3,
    /// An overlap up to this is rounding, and counts as touching. So no seam stops a sliding box.
    pub tolerance: DVec3,
}

/// Where a sweep ends.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The fraction of the motion that is possible.
    pub time: f64,
    /// When the overlap would pass the tolerance.
    overlap_time: f64,
    /// The axis along which the motion runs into the obstacle most.
    pub axis: usize,
    /// How far back along that axis the box must go, before rounding adds up to a true overlap.
    pub excess: f64,
    /// The height of the obstacle's highest point.
    pub top: f64,
}

impl Contact {
    /// At a seam, the surface that the box slides on comes before the hidden side of its next piece.
    pub fn is_before(&self, other: &Self) -> bool {
        if (self.time - other.time).abs() > SAME_TIME {
            return self.time < other.time;
        }
        (self.overlap_time, other.axis) < (other.overlap_time, self.axis)
    }
}

/// The box and an obstacle, seen along one direction out of the obstacle.
#[derive(Clone, Copy, Default)]
struct Gap {
    normal: DVec3,
    /// Negative for an overlap.
    width: f64,
    /// How much of it the whole motion closes.
    approach: f64,
    tolerance: f64,
}

/// What the directions so far say about one obstacle.
struct Separation<'a> {
    sweep: &'a Sweep,
    touch_time: f64,
    overlap_time: f64,
    exit_time: f64,
    /// The gap that closes last.
    last: Gap,
    widest: Gap,
}

impl Separation<'_> {
    /// Takes the obstacle's extent along `normal`, from the box's centre. None if they never meet.
    #[inline(always)]
    fn add(&mut self, normal: DVec3, [low, high]: [f64; 2]) -> Option<()> {
        let Sweep { half_size, motion, tolerance, .. } = *self.sweep;
        let (radius, tolerance) = (half_size.dot(normal.abs()), tolerance.dot(normal.abs()));
        let speed = motion.dot(normal);
        for gap in [
            Gap { normal, width: -radius - high, approach: -speed, tolerance },
            Gap { normal: -normal, width: low - radius, approach: speed, tolerance },
        ] {
            let slack = gap.width + tolerance;
            if gap.approach > 0.0 {
                self.touch_time = self.touch_time.max(gap.width / gap.approach);
                if slack / gap.approach > self.overlap_time {
                    (self.overlap_time, self.last) = (slack / gap.approach, gap);
                }
            } else if slack >= 0.0 {
                return None;
            } else if gap.approach < 0.0 {
                self.exit_time = self.exit_time.min(slack / gap.approach);
            }
            if gap.width > self.widest.width {
                self.widest = gap;
            }
        }
        (self.touch_time <= 1.0 && self.overlap_time < self.exit_time).then_some(())
    }

    /// The gap that stops the box, if one does.
    fn closed_gap(&self) -> Option<Gap> {
        if self.overlap_time >= 0.0 {
            return Some(self.last);
        }
        // Along a slope, rounding could otherwise carry it deeper with each call.
        let Gap { width, approach, tolerance, .. } = self.widest;
        (-width < SHALLOW.max(2.0 * tolerance) && approach > -tolerance).then_some(self.widest)
    }
}

impl Sweep {
    /// None if the whole motion is possible.
    #[inline]
    pub fn contact(&self, obstacle: Obstacle) -> Option<Contact> {
        let [low, high] = obstacle.bounds();
        let mut separation = Separation {
            sweep: self,
            touch_time: 0.0,
            overlap_time: f64::NEG_INFINITY,
            exit_time: f64::INFINITY,
            last: Gap::default(),
            widest: Gap { width: f64::NEG_INFINITY, ..Gap::default() },
        };
        for (axis, normal) in DVec3::AXES.into_iter().enumerate() {
            separation.add(normal, [low, high].map(|corner| corner[axis] - self.centre[axis]))?;
        }
        if let Obstacle::Triangle(corners) = obstacle {
            let corners @ [a, b, c] = corners.map(|corner| corner - self.centre);
            let across = |edge: DVec3| DVec3::AXES.map(|axis| edge.cross(axis));
            let others = [b - a, c - b, a - c].into_iter().flat_map(across);
            let normals = [(b - a).cross(c - a)].into_iter().chain(others);
            for normal in normals.filter(|&normal| is_slanted(normal)).map(DVec3::normalize) {
                let along = DVec3::from(corners.map(|corner| corner.dot(normal)));
                separation.add(normal, [along.min_element(), along.max_element()])?;
            }
        }
        let (gap, time) = (separation.closed_gap()?, separation.touch_time);
        let inward = -gap.normal * self.motion;
        let depth = gap.approach * time - gap.width;
        let is_too_deep = depth > gap.tolerance / 2.0 && !is_slanted(gap.normal);
        (inward.max_element() > 0.0).then(|| Contact {
            time,
            overlap_time: separation.overlap_time,
            axis: inward.max_position(),
            excess: if is_too_deep { depth } else { 0.0 },
            top: high.y,
        })
    }
}

/// Whether a direction is neither zero nor along an axis.
fn is_slanted(direction: DVec3) -> bool {
    direction.abs().cmpgt(DVec3::splat(1e-12)).bitmask().count_ones() > 1
}
