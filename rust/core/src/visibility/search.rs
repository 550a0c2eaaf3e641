//! Following the sight from one camera.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3};

use super::window::Window;
use crate::meshing::{Hollow, Opening, Portals, Section};
use crate::voxel::{CellBox, Face};

/// A result holds while the camera is within this many cells of where it was. Its height decides most.
pub(super) const TOLERANCE: Vec3 = Vec3::new(1.0, 0.4, 1.0);
/// Smoothing moves faces by up to this much.
const SMOOTHING: f32 = 0.5;
/// Each is searched alone, or the view down a valley would reach behind the hill beside it.
const WEDGES: u32 = 128;

/// A hollow, and the directions in which it can be seen.
struct Node<'a> {
    hollow: &'a Hollow,
    window: Window,
    is_queued: bool,
}

struct Search<'a> {
    known: &'a [(Section, Arc<Portals>)],
    /// The camera's cell, and its place in that.
    camera: (IVec3, Vec3),
    /// How far off each box may be.
    slack: Vec3,
    /// The coordinates of the sections that it may be in.
    start: CellBox,
    /// Those of all sections.
    coords: CellBox,
    /// For each of them, its place in `known` and its nodes. One that is not known is air: were it
    /// solid, it would have faces where it is seen.
    sections: Vec<(Option<usize>, Range<usize>)>,
    nodes: Vec<Node<'a>>,
    /// With their sections. Those that are done stay, to be cleared for the next wedge.
    queue: Vec<(IVec3, usize)>,
}

impl<'a> Search<'a> {
    fn new(known: &'a [(Section, Arc<Portals>)], camera: DVec3) -> Self {
        let cell = camera.floor().as_ivec3();
        let slack =
            TOLERANCE + if known.iter().any(|known| known.1.is_smoothed) { SMOOTHING } else { 0.0 };
        let around = CellBox::single(cell).grown(slack.max_element().ceil() as i32);
        let start = CellBox::new(Section::of(around.min).coords, Section::of(around.max).coords);
        let coords = known.iter().fold(start, |all, (at, _)| all.union(CellBox::single(at.coords)));
        let (mut sections, mut nodes) = (vec![(None, 0..0); coords.volume() as usize], Vec::new());
        for (place, (section, _)) in known.iter().enumerate() {
            sections[coords.index_of(section.coords)].0 = Some(place);
        }
        for (place, own) in &mut sections {
            let hollows = place.map_or(&[Portals::OPEN][..], |place| &known[place].1.hollows);
            *own = nodes.len()..nodes.len() + hollows.len();
            nodes.extend(hollows.iter().map(|hollow| Node {
                hollow,
                window: Window::NONE,
                is_queued: false,
            }));
        }
        let camera = (cell, (camera - cell.as_dvec3()).as_vec3());
        Self { known, camera, slack, start, coords, sections, nodes, queue: Vec::new() }
    }

    /// A box between lattice points, as the camera sees it from anywhere within its tolerance.
    fn window_of(&self, corners: [IVec3; 2]) -> Window {
        let [min, max] = corners.map(|point| (point - self.camera.0).as_vec3() - self.camera.1);
        Window::of_box(min - self.slack, max + self.slack)
    }

    /// What is left of a window that leaves the section `at`.
    fn through(&self, window: Window, at: IVec3, side: Face, opening: Opening) -> Window {
        let boxes = opening
            .boxes(side)
            .map(|corners| corners.map(|point| point + Section::at(at).cells().min));
        let parts = boxes.map(|corners| window.intersection(self.window_of(corners)));
        parts.filter(|part| !part.is_empty()).fold(Window::NONE, Window::union)
    }

    /// Notes that a window reaches a section. `into` says what is left of it in each hollow.
    fn enter(
        &mut self,
        at: IVec3,
        window: Window,
        is_seen: &mut [bool],
        into: impl Fn(&Self, &Hollow) -> Window,
    ) {
        let (place, nodes) = self.sections[self.coords.index_of(at)].clone();
        if let Some(place) = place.filter(|&place| !is_seen[place]) {
            let CellBox { min, max } = self.known[place].1.drawn;
            is_seen[place] = !window.intersection(self.window_of([min, max])).is_empty();
        }
        for index in nodes {
            let wider = into(self, self.nodes[index].hollow).union(self.nodes[index].window);
            let node = &mut self.nodes[index];
            if std::mem::replace(&mut node.window, wider) != wider
                && !std::mem::replace(&mut node.is_queued, true)
            {
                self.queue.push((at, index));
            }
        }
    }

    fn follow(&mut self, wedge: Window, is_seen: &mut [bool]) {
        self.start.cells().for_each(|at| self.enter(at, wedge, is_seen, |_, _| wedge));
        let mut done = 0;
        while let Some(&(at, index)) = self.queue.get(done) {
            let Node { hollow, window, .. } = self.nodes[index];
            (self.nodes[index].is_queued, done) = (false, done + 1);
            for side in Face::ALL {
                let (axis, next, own) = (side.axis(), at + side.normal(), hollow[side.index()]);
                // A straight line never turns back towards the camera.
                let is_onward = if side.is_positive() {
                    at[axis] >= self.start.min[axis]
                } else {
                    at[axis] <= self.start.max[axis]
                };
                let leaving = (is_onward && self.coords.contains(next))
                    .then(|| self.through(window, at, side, own));
                let Some(leaving) = leaving.filter(|leaving| !leaving.is_empty()) else { continue };
                self.enter(next, leaving, is_seen, |search, other| {
                    let shared = own.intersection(other[side.opposite().index()]);
                    if shared == own { leaving } else { search.through(window, at, side, shared) }
                });
            }
        }
        self.queue.drain(..).for_each(|(_, index)| self.nodes[index].window = Window::NONE);
    }
}

/// Sets `is_seen` for each of `known` that can be seen from near `camera`, which is in world cells.
pub(super) fn mark_seen(known: &[(Section, Arc<Portals>)], camera: DVec3, is_seen: &mut [bool]) {
    for ((section, portals), is_seen) in known.iter().zip(&mut *is_seen) {
        // What sticks out can be seen from other sections.
        let room = section.cells().grown(1);
        *is_seen |= room.union(portals.drawn) != room;
    }
    let mut search = Search::new(known, camera);
    Window::wedges(WEDGES).for_each(|wedge| search.follow(wedge, is_seen));
}
