//! Covering many boxes with few.

use std::collections::BinaryHeap;

use crate::voxel::CellBox;

/// About the most planes that are tried along one axis.
const MAX_PLANES: u32 = 128;
/// The difference in fullness that is assumed across any plane, so that even clusters are halved.
const EVEN_CONTRAST: f64 = 0.25;

/// Joins the boxes that together make a box. They cover just what they did.
pub(super) fn join(boxes: &mut Vec<CellBox>) {
    for axis in [0, 2, 1] {
        let section = |cells: &CellBox| {
            [1, 2].map(|turn| (axis + turn) % 3).map(|other| (cells.min[other], cells.max[other]))
        };
        boxes.sort_unstable_by_key(|cells| (section(cells), cells.min[axis]));
        boxes.dedup_by(|next, kept| {
            let joins = section(next) == section(kept) && next.min[axis] <= kept.max[axis] + 1;
            if joins {
                *kept = kept.union(*next);
            }
            joins
        });
    }
}

/// Leaves at most `most` boxes, which cover the old ones and little more.
///
/// It starts from one box around all, and keeps splitting the box that holds the most air.
pub(super) fn reduce(boxes: &mut Vec<CellBox>, most: usize) {
    if boxes.len() <= most {
        return;
    }
    let (mut clusters, mut by_air) = (Vec::new(), BinaryHeap::new());
    let mut new = [Cluster::of(std::mem::take(boxes)), None];
    loop {
        for cluster in new.into_iter().flatten() {
            by_air.push((cluster.air() as u128, clusters.len()));
            clusters.push(Some(cluster));
        }
        match by_air.pop().filter(|&(air, _)| air > 0 && by_air.len() + 1 < most) {
            Some((_, index)) => {
                new = clusters[index].take().map(Cluster::split).unwrap_or_default()
            }
            None => break,
        }
    }
    boxes.extend(clusters.iter().flatten().map(|cluster| cluster.bounds));
}

fn volume(cells: CellBox) -> f64 {
    cells.size().as_dvec3().element_product()
}

struct Cluster {
    members: Vec<CellBox>,
    bounds: CellBox,
    filled: f64,
}

/// A place to split: before the position `at` on an axis.
#[derive(Clone, Copy)]
struct Plane {
    axis: usize,
    at: i32,
    merit: f64,
}

impl Cluster {
    fn of(members: Vec<CellBox>) -> Option<Self> {
        let bounds = CellBox::around(members.iter().copied())?;
        Some(Self { bounds, filled: members.iter().copied().map(volume).sum(), members })
    }

    fn air(&self) -> f64 {
        volume(self.bounds) - self.filled
    }

    fn split(self) -> [Option<Self>; 2] {
        let planes = (0..3).filter_map(|axis| self.best_plane(axis));
        let Plane { axis, at, .. } = planes
            .max_by(|a, b| a.merit.total_cmp(&b.merit))
            .expect("a box with room for air is more than one position long");
        let (mut below, mut above) = (self.bounds, self.bounds);
        (below.max[axis], above.min[axis]) = (at - 1, at);
        [below, above].map(|half| {
            Self::of(self.members.iter().filter_map(|member| member.intersection(half)).collect())
        })
    }

    /// The plane that best parts full from empty, as in a decision tree. Unlike the volume that a
    /// split saves, that also finds the walls of a closed room.
    fn best_plane(&self, axis: usize) -> Option<Plane> {
        let (low, length) = (self.bounds.min[axis], self.bounds.size()[axis]);
        let shift = length.cast_unsigned().div_ceil(MAX_PLANES).next_power_of_two().ilog2();
        let slice_of = |position: i32| ((position >> shift) - (low >> shift)) as usize;
        let last = slice_of(self.bounds.max[axis]);
        // How much more each slice holds than the one before.
        let mut steps = [0.0; MAX_PLANES as usize + 2];
        for member in &self.members {
            let (first, end) = (slice_of(member.min[axis]), slice_of(member.max[axis]) + 1);
            let share = volume(*member) / (end - first) as f64;
            steps[first] += share;
            steps[end] -= share;
        }
        let even = EVEN_CONTRAST * f64::from(length) / f64::from(self.bounds.size().max_element());
        let (mut in_slice, mut filled_below) = (0.0, 0.0);
        let planes = steps[..last].iter().zip(1..).map(|(step, slices)| {
            in_slice += step;
            filled_below += in_slice;
            let at = ((low >> shift) + slices) << shift;
            let room_below = f64::from(at - low) / f64::from(length);
            let (balance, excess) =
                (room_below * (1.0 - room_below), filled_below / self.filled - room_below);
            Plane { axis, at, merit: excess * excess / balance + balance * even * even }
        });
        planes.max_by(|a, b| a.merit.total_cmp(&b.merit))
    }
}
