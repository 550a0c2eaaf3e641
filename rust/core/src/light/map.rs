//! The light that the main thread has been sent.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::section_light::Drawn;
use super::{Atlas, Light, SectionLight};
use crate::meshing::Section;
use crate::voxel::CellSet;

/// Showing a page takes about as long as showing this many uniform sections.
const PAGE_COST: usize = 64;

/// Sections in the order in which they came, each once.
#[derive(Default)]
struct Queue {
    order: VecDeque<Section>,
    members: CellSet,
    taken: u64,
}

impl Queue {
    fn push(&mut self, section: Section) {
        self.order.extend(self.members.insert(section.coords).then_some(section));
    }

    fn pop(&mut self) -> Option<Section> {
        let section = self.order.pop_front()?;
        self.members.remove(section.coords);
        self.taken += 1;
        Some(section)
    }
}

/// Reads see a section's light at once. The [`Atlas`] gets it when it is shown, a few at a time.
#[derive(Default)]
pub struct LightMap {
    sections: FxHashMap<Section, SectionLight>,
    unshown: CellSet,
    /// These two may name sections that have been shown out of turn.
    edited: Queue,
    streamed: Queue,
    atlas: Atlas,
}

fn drawn(light: Option<&SectionLight>) -> Drawn<'_> {
    light.map_or(Drawn::Uniform(Light::SKY), SectionLight::drawn)
}

impl LightMap {
    /// None far from all voxels, over the void, and outside an endless world's view.
    pub fn get(&self, section: Section) -> Option<&SectionLight> {
        self.sections.get(&section)
    }

    /// Takes a section's new light.
    pub fn set(&mut self, section: Section, light: Option<SectionLight>, is_edit: bool) {
        let new = drawn(light.as_ref());
        if new != drawn(self.get(section)) {
            self.unshown.insert(section.coords);
            if is_edit { &mut self.edited } else { &mut self.streamed }.push(section);
        } else if matches!(new, Drawn::PerCell(_)) {
            // The atlas shares the old texels.
            return;
        }
        _ = match light {
            Some(light) => self.sections.insert(section, light),
            None => self.sections.remove(&section),
        };
    }

    /// Whether all that came with the view is shown.
    pub fn shows_streamed(&self) -> bool {
        self.streamed.order.is_empty()
    }

    /// Names the edits so far, for [`Self::shows_edits`].
    pub fn edit_count(&self) -> u64 {
        self.edited.taken + self.edited.order.len() as u64
    }

    /// Whether those are shown. Later ones need not be.
    pub fn shows_edits(&self, count: u64) -> bool {
        self.edited.taken >= count.min(self.edit_count())
    }

    /// Shows a section's light, and says whether that took a page.
    pub fn show(&mut self, section: Section) -> bool {
        self.unshown.remove(section.coords) && {
            let light = drawn(self.sections.get(&section));
            let is_page = matches!(light, Drawn::PerCell(_));
            self.atlas.set(section, light);
            is_page
        }
    }

    /// Shows the oldest, until it has taken about as long as so many `pages` do. Edits come first, but
    /// leave the view a turn. Says whether it had any.
    pub fn show_next(&mut self, pages: usize) -> bool {
        let mut cost = 0;
        while cost < pages * PAGE_COST
            && let Some(section) = (cost == 0)
                .then(|| self.streamed.pop())
                .flatten()
                .or_else(|| self.edited.pop())
                .or_else(|| self.streamed.pop())
        {
            cost += if self.show(section) { PAGE_COST } else { 1 };
        }
        cost > 0
    }

    /// For its uploads.
    pub fn atlas_mut(&mut self) -> &mut Atlas {
        &mut self.atlas
    }

    /// Its memory.
    pub fn bytes(&self) -> usize {
        self.atlas.bytes() + self.sections.capacity() * size_of::<(Section, SectionLight)>()
    }
}
