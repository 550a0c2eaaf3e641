//! How a world gets its meshes, and how many of them are shown.

use std::time::Instant;

use glam::IVec3;

use crate::executor::Executor;
use crate::layer::Layer;
use crate::layer::stack::StackCursor;
use crate::light::LightMap;
use crate::meshing::{MeshSettings, Section};
use crate::pipeline::{Delivery, Pipeline, PipelineOptions, SectionResult, View};
use crate::voxel::CellBox;

/// Steady edits leave the backlog without a delivery for at most this many of theirs.
const MAX_EDITS_IN_A_ROW: u32 = 8;

enum Origin {
    /// Nothing has been meshed yet.
    None,
    Own(Box<Pipeline>),
    /// Another world's meshes show. The cursor has the changes since then, if those are known.
    Borrowed(Option<StackCursor>),
}

/// A world's end of the pipeline. A delivery counts as shown from [`Self::confirm_shown`].
pub struct Meshes {
    executor: Executor,
    /// None from when they become outdated until the new ones are set.
    settings: Option<MeshSettings>,
    origin: Origin,
    /// The sections of the delivery that is being shown, and whether each is only streamed.
    unconfirmed: Vec<(Section, bool)>,
    /// The oldest commit that an edit among them waits for.
    unconfirmed_commit: Option<u32>,
    /// The sections shown since [`Self::take_replaced`], while anyone takes them.
    replaced: Option<Vec<Section>>,
    edits_in_a_row: u32,
}

impl Meshes {
    pub(super) fn new(executor: Executor) -> Self {
        Self {
            executor,
            settings: None,
            origin: Origin::None,
            unconfirmed: Vec::new(),
            unconfirmed_commit: None,
            replaced: None,
            edits_in_a_row: 0,
        }
    }

    /// None until [`Self::set_settings`], and after [`World::remesh`](super::World::remesh).
    pub fn settings(&self) -> Option<&MeshSettings> {
        self.settings.as_ref()
    }

    pub(super) fn invalidate_settings(&mut self) {
        self.settings = None;
    }

    /// Has everything meshed again.
    pub fn set_settings(&mut self, settings: MeshSettings) {
        match &mut self.origin {
            Origin::Own(pipeline) => pipeline.set_settings(settings.clone()),
            Origin::Borrowed(changes) => *changes = None,
            Origin::None => {}
        }
        self.settings = Some(settings);
    }

    pub(super) fn set_slice_height(&mut self, y: i32) {
        self.settings.iter_mut().for_each(|settings| settings.slice_height = y);
        match &mut self.origin {
            Origin::Own(pipeline) => pipeline.set_slice_height(y),
            Origin::Borrowed(changes) => *changes = None,
            Origin::None => {}
        }
    }

    /// None unless it meshes for itself.
    pub fn pipeline(&self) -> Option<&Pipeline> {
        if let Origin::Own(pipeline) = &self.origin { Some(pipeline) } else { None }
    }

    /// Starts it if need be. None without settings, and while it borrows.
    pub(super) fn pipeline_mut(&mut self) -> Option<&mut Pipeline> {
        let settings = self.settings.as_ref()?;
        if let Origin::None = self.origin {
            let (executor, options) = (self.executor.clone(), PipelineOptions::default());
            self.origin = Origin::Own(Box::new(Pipeline::new(executor, settings.clone(), options)));
        }
        if let Origin::Own(pipeline) = &mut self.origin { Some(pipeline) } else { None }
    }

    /// Stops meshing, since meshes of `layers` come from elsewhere. Says whether that is news.
    pub(super) fn borrow(&mut self, layers: &mut [&mut Layer]) -> bool {
        let stack = Vec::from_iter(layers.iter().map(|layer| &**layer));
        if matches!(&self.origin, Origin::Borrowed(Some(cursor)) if cursor.is_current(&stack)) {
            return false;
        }
        (self.origin, self.unconfirmed) =
            (Origin::Borrowed(Some(StackCursor::new(layers))), Vec::new());
        true
    }

    pub(super) fn resume(
        &mut self,
        layers: &mut [&mut Layer],
        shown: Vec<Section>,
        is_whole: bool,
    ) {
        let Origin::Borrowed(cursor) = std::mem::replace(&mut self.origin, Origin::None) else {
            return;
        };
        let changes = cursor.filter(|_| is_whole).and_then(|mut cursor| cursor.take(layers));
        let changed = changes.filter(|changes| changes.old_layers == layers.len()).map(|changes| {
            let to_world = |(index, cells): (usize, CellBox)| {
                cells.translated(layers[index].placement().position)
            };
            changes.boxes.into_iter().map(to_world).collect()
        });
        if let Some(pipeline) = self.pipeline_mut() {
            pipeline.resume(shown, changed);
        }
    }

    /// Has the backlog meshed nearest to a world cell first.
    pub fn set_focus(&self, cell: IVec3) {
        self.pipeline().inspect(|pipeline| pipeline.set_focus(cell));
    }

    /// The next results to show. The last ones must have been confirmed.
    pub fn next_delivery(&mut self) -> Option<Delivery> {
        let backlog_first = self.edits_in_a_row >= MAX_EDITS_IN_A_ROW;
        let delivery = self.pipeline_mut()?.next_delivery(backlog_first)?;
        self.edits_in_a_row =
            if delivery.is_edit { self.edits_in_a_row.saturating_add(1) } else { 0 };
        self.unconfirmed = delivery.results.iter().map(|r| (r.section, r.is_streamed)).collect();
        self.unconfirmed_commit = delivery.first_commit();
        Some(delivery)
    }

    /// Notes that the last delivery is shown, or was dropped as outdated.
    pub fn confirm_shown(&mut self) {
        let sections = self.unconfirmed.drain(..).map(|(section, _)| section);
        self.replaced.iter_mut().zip([sections]).for_each(|(all, new)| all.extend(new));
        self.unconfirmed_commit = None;
    }

    /// The sections shown since the last call.
    pub(super) fn take_replaced(&mut self) -> Vec<Section> {
        self.replaced.replace(Vec::new()).unwrap_or_default()
    }

    /// Stops collecting them.
    pub(super) fn forget_replaced(&mut self) {
        self.replaced = None;
    }

    /// Brings [`Self::has_shown`] up to date.
    pub(super) fn note_progress(&mut self) {
        let unconfirmed = self.unconfirmed_commit;
        self.pipeline_mut().into_iter().for_each(|pipeline| pipeline.note_progress(unconfirmed));
    }

    /// None without lighting.
    pub fn light(&self) -> Option<&LightMap> {
        self.pipeline()?.light()
    }

    /// A section's light must be shown no later than its mesh.
    pub fn light_mut(&mut self) -> Option<&mut LightMap> {
        self.pipeline_mut()?.light_mut()
    }

    /// See [`Pipeline::preview`].
    pub fn preview(&mut self) -> Option<&SectionResult> {
        self.pipeline_mut()?.preview()
    }

    /// See [`Pipeline::help_until`].
    pub fn help_until(&self, deadline: Instant) {
        self.pipeline().inspect(|pipeline| pipeline.help_until(deadline));
    }

    /// See [`Pipeline::wait`].
    pub fn wait(&mut self) -> bool {
        matches!(self.origin, Origin::Borrowed(_)) || self.pipeline_mut().is_none_or(Pipeline::wait)
    }

    /// See [`Pipeline::take_panics`].
    pub fn take_panics(&mut self) -> Vec<String> {
        self.pipeline_mut().map(Pipeline::take_panics).unwrap_or_default()
    }

    /// How many edited sections are known to wait for meshing or for being shown.
    pub fn pending(&self) -> usize {
        let unconfirmed = self.unconfirmed.iter().filter(|(_, is_streamed)| !is_streamed);
        self.pipeline().map_or(0, Pipeline::pending) + unconfirmed.count()
    }

    /// Whether every edit of `layers` is shown.
    pub(super) fn is_current(&self, layers: &[&Layer]) -> bool {
        match &self.origin {
            Origin::None => layers.iter().all(|layer| layer.grid().is_empty()),
            _ if self.settings.is_none() || self.pending() > 0 => false,
            Origin::Own(pipeline) => pipeline.is_idle(layers.iter().copied()),
            Origin::Borrowed(cursor) => cursor.as_ref().is_some_and(|c| c.is_current(layers)),
        }
    }

    /// Whether the edits of a commit are shown.
    pub(super) fn has_shown(&self, commit: u32) -> bool {
        self.pipeline().is_none_or(|pipeline| pipeline.has_shown(commit))
    }

    /// Whether every section that was put in view is shown.
    pub(super) fn shows_whole_view(&self) -> bool {
        self.unconfirmed.is_empty()
            && self.light().is_none_or(LightMap::shows_streamed)
            && self.pipeline().is_none_or(|p| p.view().awaited() == 0)
    }

    /// Whether the endless layers collide in some world cells, with or without their latest edits.
    pub(super) fn is_collidable(&self, cells: CellBox) -> bool {
        self.shows(cells, View::is_collidable)
    }

    /// Likewise whether they are drawn.
    pub(super) fn is_drawn(&self, cells: CellBox) -> bool {
        self.shows(cells, View::is_drawn)
    }

    fn shows(&self, cells: CellBox, has: impl Fn(&View, Section) -> bool) -> bool {
        let Some(pipeline) = self.pipeline().filter(|_| self.settings.is_some()) else {
            return false;
        };
        self.unconfirmed.iter().all(|(section, _)| section.cells().intersection(cells).is_none())
            && Section::touching(cells).all(|section| has(pipeline.view(), section))
    }
}
