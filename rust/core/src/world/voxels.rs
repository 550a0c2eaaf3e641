//! The three ways in which a layer holds its voxels, and the changes between them.

use std::sync::Arc;

use glam::IVec3;

use crate::executor::Executor;
use crate::grid::{Edits, Grid, Source};
use crate::layer::{Editable, Layer};
use crate::storage::{Contents, DatabaseError, Store, StoredLayer};
use crate::streaming::{AreaEvent, EndlessLayer};
use crate::voxel::{CellBox, InputError};

#[allow(clippy::large_enum_variant, reason = "a box would slow every per-cell call")]
pub(super) enum Voxels {
    /// Finite, with no database.
    Plain(Layer),
    /// Finite, with a database.
    Stored(StoredLayer),
    Endless(EndlessLayer),
}

impl Default for Voxels {
    fn default() -> Self {
        Self::Plain(Layer::default())
    }
}

/// The edits that turn a scene's voxels into `contents`.
pub(super) fn edits_over(scene: &Edits, contents: &Edits) -> Edits {
    let erased = Edits::new(&contents.erased, contents.written.clone()).erased;
    let erased = erased.overlaid(&scene.erased, &Grid::default());
    let scene = scene.written.resized(contents.written.size());
    Edits { written: Grid::default(), erased }.then(&Edits::between(&scene, &contents.written))
}

impl Voxels {
    /// With every edit so far.
    pub fn store(&mut self) -> Option<&Arc<Store>> {
        match self {
            Self::Plain(_) => None,
            Self::Stored(stored) => Some(stored.current_store()),
            Self::Endless(endless) => Some(endless.store()),
        }
    }

    pub fn stored(&self) -> Option<&StoredLayer> {
        match self {
            Self::Plain(_) => None,
            Self::Stored(stored) => Some(stored),
            Self::Endless(endless) => Some(endless.stored()),
        }
    }

    /// Its store, or a new one with the same voxels as edits over `scene`.
    pub fn store_or_new(&mut self, scene: &Edits) -> Arc<Store> {
        self.store().cloned().unwrap_or_else(|| {
            let store = Store::default();
            store.set_scene_edits(scene);
            store.add_all(&edits_over(scene, self.layer().contents()).into());
            Arc::new(store)
        })
    }

    /// Shows what `store` has, over `source` if there is one. Gives the last events of an endless
    /// layer that ends.
    pub fn rebuild(
        &mut self,
        store: Arc<Store>,
        source: Option<(Arc<dyn Source>, &Executor)>,
    ) -> Vec<AreaEvent> {
        let (mut layer, events) = match std::mem::take(self) {
            Self::Plain(layer) => (layer, Vec::new()),
            Self::Stored(stored) => (stored.into_layer(), Vec::new()),
            Self::Endless(endless) => endless.into_layer(),
        };
        *self = match source {
            Some((source, executor)) => {
                Self::Endless(EndlessLayer::new(layer, store, source, executor.clone()))
            }
            None if store.has_database() => Self::Stored(StoredLayer::new(layer, store, false)),
            None => {
                layer.set_endless(false);
                layer.load_contents(Some(&store.read_all().unwrap_or_default().flattened()));
                Self::Plain(layer)
            }
        };
        events
    }

    /// Forgets what it has loaded, since `store` now has other edits.
    pub fn reload(&mut self, store: Arc<Store>) {
        match self {
            Self::Endless(endless) => endless.unload_all(),
            finite => _ = finite.rebuild(store, None),
        }
    }

    /// All voxels of a finite layer, or all edits of an endless one and the cells beneath them.
    pub fn saved_contents(&mut self) -> Result<Contents, DatabaseError> {
        if let Self::Endless(endless) = self {
            endless.freeze_edited()?;
        }
        let Some(store) = self.store().cloned() else {
            return Ok(self.layer().contents().clone().into());
        };
        let contents = store.retry_until_timeout(|| store.read_all())?;
        store.check_reads().map(|()| contents)
    }
}

impl Editable for Voxels {
    #[inline]
    fn layer(&self) -> &Layer {
        match self {
            Self::Plain(layer) => layer,
            Self::Stored(stored) => stored.layer(),
            Self::Endless(endless) => endless.layer(),
        }
    }

    #[inline]
    fn layer_mut(&mut self) -> &mut Layer {
        match self {
            Self::Plain(layer) => layer,
            Self::Stored(stored) => stored.layer_mut(),
            Self::Endless(endless) => endless.layer_mut(),
        }
    }

    #[inline]
    fn is_loaded(&self, coords: IVec3) -> bool {
        match self {
            Self::Endless(endless) => endless.is_loaded(coords),
            finite => !finite.layer().is_partial(),
        }
    }

    fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        match self {
            Self::Plain(_) => Ok(()),
            Self::Stored(stored) => stored.load_area(region),
            Self::Endless(endless) => endless.load_area(region),
        }
    }
}
