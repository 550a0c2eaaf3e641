//! The light that the main thread has been sent.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::section_light::Drawn;
use super::{Atlas, Light, SectionLight};
use crate::meshing::Section;
use crate::voxel::CellSet;

/// Reads see a section's light at once. The [`Atlas`] gets it when it is shown, a few at a time.
#[derive(Default)]
pub struct LightMap {
    sections: FxHashMap<Section, SectionLight>,
    unshown: CellSet,
    /// Those that edits have changed, and the others. Both may name some that are shown.
    queues: [VecDeque<Section>; 2],
    atlas: Atlas,
}

fn drawn(light: Option<&SectionLight>) -> Drawn<'_> {
    light.map_or(Drawn::Even(Light::SKY), SectionLight::drawn)
}

impl LightMap {
    /// None far from all voxels, over the void, and outside an endless world's view.
    pub fn get(&self, section: Section) -> Option<&SectionLight> {
        self.sections.get(&section)
    }

    /// Takes a section's new light.
    pub fn set(&mut self, section: Section, light: Option<SectionLight>, is_edit: bool) {
        if drawn(light.as_ref()) == drawn(self.get(section)) {
            if matches!(drawn(light.as_ref()), Drawn::Varied(_)) {
                // The atlas shares the old texels.
                return;
            }
        } else if self.unshown.insert(section.coords) || is_edit {
            self.queues[usize::from(!is_edit)].push_back(section);
        }
        _ = match light {
            Some(light) => self.sections.insert(section, light),
            None => self.sections.remove(&section),
        };
    }

    /// Whether any light waits to be shown.
    pub fn has_unshown(&self) -> bool {
        !self.unshown.is_empty()
    }

    /// Whether any that an edit has changed does.
    pub fn has_unshown_edits(&self) -> bool {
        self.queues[0].iter().any(|section| self.unshown.contains(section.coords))
    }

    /// Shows a section's light, and says whether that took a page.
    pub fn show(&mut self, section: Section) -> bool {
        self.unshown.remove(section.coords) && {
            let light = drawn(self.sections.get(&section));
            let is_varied = matches!(light, Drawn::Varied(_));
            self.atlas.set(section, light);
            is_varied
        }
    }

    /// Shows the oldest, edits first, until it has taken about as long as so many `pages` do. Says
    /// whether it had any.
    pub fn show_next(&mut self, pages: usize) -> bool {
        /// A page takes about as long as this many entries.
        const PAGE_COST: usize = 64;
        let mut cost = 0;
        while cost < pages * PAGE_COST
            && let Some(section) = self.queues.iter_mut().find_map(VecDeque::pop_front)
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
