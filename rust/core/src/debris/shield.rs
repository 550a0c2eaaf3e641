//! Which voxels lie behind others that a blast leaves. Cells are offsets from its centre.

use glam::IVec3;

use super::cut::Run;

const STAYS: u8 = 1;
const SHIELDED: u8 = 2;

/// The cells in which a voxel stays.
pub(super) struct ShieldMap {
    reach: i32,
    flags: Vec<u8>,
    /// For each row along X, how far out its innermost one is: towards -X, and towards +X.
    innermost: Vec<[f32; 2]>,
}

impl ShieldMap {
    pub fn new(reach: i32) -> Self {
        let side = 2 * reach as usize + 1;
        Self {
            reach,
            flags: vec![0; side.pow(3)],
            innermost: vec![[f32::INFINITY; 2]; side * side],
        }
    }

    #[inline]
    fn row_of(&self, at: IVec3) -> usize {
        (at.y + self.reach + (2 * self.reach + 1) * (at.z + self.reach)) as usize
    }

    #[inline]
    fn index(&self, at: IVec3) -> usize {
        self.row_of(at) * (2 * self.reach + 1) as usize + (at.x + self.reach) as usize
    }

    #[inline]
    fn has(&self, at: IVec3) -> bool {
        self.flags[self.index(at)] != 0
    }

    /// The centre is not between itself and any voxel, so it shields none.
    #[inline]
    pub fn add(&mut self, at: IVec3) {
        if at != IVec3::ZERO {
            let (index, row) = (self.index(at), self.row_of(at));
            self.flags[index] |= STAYS;
            for (side, outwards) in self.innermost[row].iter_mut().zip([-at.x, at.x]) {
                *side = if outwards >= 0 { side.min(outwards as f32) } else { *side };
            }
        }
    }

    /// Adds those of the `weak` voxels that are shielded, which then shield in turn.
    pub fn add_shielded(&mut self, mut weak: Vec<Run>) {
        // No cell on a line to the centre is farther out than its start along any axis.
        let rank = |offset: i32| 2 * offset.abs() + i32::from(offset < 0);
        weak.sort_unstable_by_key(|run| rank(run.first.z) << 16 | rank(run.first.y));
        let mut doubtful = Vec::new();
        for row in weak.chunk_by(|a, b| a.first.with_x(0) == b.first.with_x(0)) {
            let [low, high] = self.shadows(row[0].first.with_x(0));
            for &Run { first, len } in row {
                doubtful.extend(first.x..(first.x + len).min(1 - low).min(0));
                doubtful.extend(first.x.max(high).max(0)..first.x + len);
            }
            doubtful.sort_unstable_by_key(|x| x.abs());
            for at in doubtful.drain(..).map(|x| row[0].first.with_x(x)) {
                if at != IVec3::ZERO && self.is_shielded(at) {
                    self.add(at);
                    let index = self.index(at);
                    self.flags[index] |= SHIELDED;
                }
            }
        }
    }

    /// Whether each cell of a run is shielded.
    pub fn shielded_in(&self, run: Run) -> impl Iterator<Item = bool> + Clone {
        let flags = &self.flags[self.index(run.first)..][..run.len as usize];
        flags.iter().map(|flags| flags & SHIELDED != 0)
    }

    /// How far out on each side of a row a shadow can begin. The lines of all its cells pass through
    /// the same rows, so this spares most of them from being traced.
    fn shadows(&self, row: IVec3) -> [i32; 2] {
        let (mut line, mut begins) = (Line::new(row), [f32::from(u16::MAX); 2]);
        // The share of its length that the line has left where it enters a row.
        let mut left = 1.0;
        loop {
            for (begin, innermost) in begins.iter_mut().zip(self.innermost[self.row_of(line.at)]) {
                if innermost - 0.5 < *begin * left {
                    *begin = (innermost - 0.5) / left;
                }
            }
            if line.at == IVec3::ZERO {
                return begins.map(|begin| begin as i32);
            }
            left = line.share_left();
            let crosses = line.crossed_axes();
            // Where it passes an edge, both rows beside that must have a voxel for it to be stopped.
            line.advance(if crosses.y == 1 { IVec3::Y } else { IVec3::Z });
        }
    }

    /// Whether the line to the centre passes through a voxel that stays, or between such voxels where
    /// they meet at an edge.
    fn is_shielded(&self, from: IVec3) -> bool {
        let mut line = Line::new(from);
        while line.at != IVec3::ZERO {
            let (crosses, at) = (line.crossed_axes(), line.at);
            let mut sides = (0..3).filter(|&axis| crosses[axis] == 1);
            line.advance(crosses);
            if self.has(line.at)
                || crosses.element_sum() > 1
                    && sides.all(|axis| self.has(at + line.inwards * IVec3::AXES[axis]))
            {
                return true;
            }
        }
        false
    }
}

/// Walks from the middle of a cell to that of the centre, exactly.
struct Line {
    at: IVec3,
    inwards: IVec3,
    /// Its length, when it crosses the next plane of each axis, and the time between those planes.
    /// The unit makes all of these whole.
    length: i32,
    next: IVec3,
    steps: IVec3,
}

impl Line {
    #[inline]
    fn new(at: IVec3) -> Self {
        let IVec3 { x, y, z } = at.abs().max(IVec3::ONE);
        let halves = IVec3::new(y * z, x * z, x * y);
        let next = IVec3::select(at.cmpeq(IVec3::ZERO), IVec3::MAX, halves);
        Self { at, inwards: -at.signum(), length: 2 * x * y * z, next, steps: halves * 2 }
    }

    /// 1 for each axis whose plane it crosses next.
    #[inline]
    fn crossed_axes(&self) -> IVec3 {
        self.next.cmpeq(IVec3::splat(self.next.min_element())).into()
    }

    /// How much of it lies past that crossing.
    #[inline]
    fn share_left(&self) -> f32 {
        (self.length - self.next.min_element()) as f32 / self.length as f32
    }

    #[inline]
    fn advance(&mut self, axes: IVec3) {
        self.at += self.inwards * axes;
        self.next += self.steps * axes;
    }
}
