//! Meshing one section of the replica, on any of the threads.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::replica::{Replica, ReplicaLayer};
use super::view::Detail;
use crate::meshing::{CellSource, MeshSettings, Mesher, Portals, Section, SectionMesh};

thread_local! {
    static MESHER: Cell<Option<Box<Mesher>>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub(super) struct MeshJob {
    pub section: Section,
    /// None if it is out of view.
    pub detail: Option<Detail>,
    /// Whether it comes from a change of the view alone.
    pub is_streamed: bool,
}

pub(super) enum Outcome {
    Meshed(SectionMesh, Option<Portals>),
    /// A stale section keeps its mesh until its areas are loaded again.
    Stale,
    Panicked(String),
}

/// What the jobs of one step read.
pub(super) struct MeshInput<'a> {
    all: Vec<&'a ReplicaLayer>,
    finite: Vec<&'a ReplicaLayer>,
    settings: &'a MeshSettings,
    drawn_only: MeshSettings,
}

impl<'a> MeshInput<'a> {
    pub fn new(replica: &'a Replica, settings: &'a MeshSettings) -> Self {
        let all = Vec::from_iter(replica.layers());
        let finite = Vec::from_iter(all.iter().copied().filter(|layer| !layer.is_endless()));
        let drawn_only = MeshSettings { collision: false, ..settings.clone() };
        Self { all, finite, settings, drawn_only }
    }

    pub fn run(&self, MeshJob { section, detail, .. }: MeshJob) -> Outcome {
        // Finite layers show and collide wherever they are.
        let is_here = |l: &&ReplicaLayer| l.placement().visible && l.has_chunks(section.cells());
        let (layers, settings) = match detail {
            None => (&self.finite, self.settings),
            Some(Detail::Stale) => return Outcome::Stale,
            Some(Detail::Drawn) if !self.finite.iter().any(is_here) => {
                (&self.all, &self.drawn_only)
            }
            Some(_) => (&self.all, self.settings),
        };
        let mut mesher = MESHER.take().unwrap_or_default();
        match catch_unwind(AssertUnwindSafe(|| mesher.mesh(layers, section, settings))) {
            Ok(mesh) => {
                let portals = detail.and_then(|_| mesher.portals(section, &mesh, settings));
                MESHER.set(Some(mesher));
                Outcome::Meshed(mesh, portals)
            }
            // The mesher is not put back, since its buffers may be half written.
            Err(panic) => Outcome::Panicked(message_of(&*panic)),
        }
    }
}

pub(super) fn message_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied();
    text.or(panic.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("unknown cause")
        .to_owned()
}
