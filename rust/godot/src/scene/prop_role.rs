//! Sharing meshes and collision shapes between the worlds that show one unedited model.
//!
//! The first such world meshes as any other does, and then publishes what it shows. The others
//! borrow that, and have no pipeline. An edit ends a world's part in it: a borrower's pipeline then
//! starts from the borrowed sections, and meshes only what has changed.

use std::sync::Arc;

use voxel_arena_core::blocks::BlockTable;

use super::prop::{Claim, Prop, PropKey};
use super::sections::{SectionContents, Sections};
use crate::handle::WorldHandle;

/// Showing this many built sections costs about as much as building one.
const SECTIONS_PER_STEP: usize = 32;

#[derive(Default)]
pub(super) enum PropRole {
    #[default]
    None,
    Publisher {
        prop: Arc<Prop>,
        _claim: Claim,
    },
    /// `shown` counts sections, and is none before the first step.
    Borrower {
        prop: Arc<Prop>,
        shown: Option<usize>,
    },
}

impl PropRole {
    pub fn is_borrower(&self) -> bool {
        matches!(self, Self::Borrower { .. })
    }

    /// Whether it has borrowed sections left to show.
    pub fn is_behind(&self) -> bool {
        matches!(self, Self::Borrower { prop, shown } if shown.is_none() || *shown != prop.sections.get().map(Vec::len))
    }

    /// Whether it makes a prop that is not published yet.
    pub fn must_publish(&self) -> bool {
        matches!(self, Self::Publisher { prop, .. } if prop.sections.get().is_none())
    }

    /// Takes the role that fits a key; with none the world meshes for itself alone.
    pub fn choose(
        &mut self,
        key: Option<(PropKey, &Arc<BlockTable>)>,
        world: &Arc<WorldHandle>,
        sections: &Sections,
    ) {
        let Some((key, blocks)) = key else { return self.end(world, sections) };
        let (prop, shown) = match self {
            Self::Publisher { prop, .. } if prop.key == key => return,
            Self::Borrower { prop, shown } if prop.key == key => (prop.clone(), *shown),
            _ => (Prop::of(key, blocks), None),
        };
        if prop.is_provided() {
            *self = Self::Borrower { prop, shown };
            world.lock().borrow_meshes();
        } else {
            self.make(prop, world, sections);
        }
    }

    /// Has a borrower show all its sections again, since changed settings may have cleared bodies.
    pub fn restart(&mut self) {
        if let Self::Borrower { shown, .. } = self {
            *shown = None;
        }
    }

    fn make(&mut self, prop: Arc<Prop>, world: &Arc<WorldHandle>, sections: &Sections) {
        self.end(world, sections);
        *self = Self::Publisher { _claim: prop.claim(world.clone()), prop };
    }

    fn end(&mut self, world: &WorldHandle, sections: &Sections) {
        if self.is_borrower() {
            let shown = sections.contents().into_keys().collect();
            world.lock().resume_meshing(shown, !self.is_behind());
        }
        *self = Self::None;
    }

    /// Makes a prop itself rather than wait for another world's turn, as a flush must.
    pub fn stop_waiting(&mut self, world: &Arc<WorldHandle>, sections: &Sections) {
        if let Self::Borrower { prop, .. } = self
            && prop.sections.get().is_none()
        {
            let prop = prop.clone();
            self.make(prop, world, sections);
        }
    }

    /// Publishes its prop once the world `is_meshed`, or shows more of a borrowed one. Says whether
    /// there was anything to do.
    pub fn step(&mut self, sections: &mut Sections, is_meshed: impl FnOnce() -> bool) -> bool {
        let (must_publish, is_behind) = (self.must_publish(), self.is_behind());
        match self {
            Self::Publisher { prop, .. } if must_publish && is_meshed() => {
                prop.sections.set(sections.contents().into_iter().collect()).is_ok()
            }
            Self::Borrower { prop, shown } if is_behind => {
                let Some(all) = prop.sections.get() else { return false };
                let start = *shown.get_or_insert_with(|| {
                    let mut gone = sections.contents();
                    all.iter().for_each(|(section, _)| drop(gone.remove(section)));
                    gone.into_keys().for_each(|at| sections.show(at, &SectionContents::default()));
                    0
                });
                let end = *shown.insert(all.len().min(start + SECTIONS_PER_STEP));
                all[start..end].iter().for_each(|(at, contents)| sections.show(*at, contents));
                true
            }
            _ => false,
        }
    }
}
