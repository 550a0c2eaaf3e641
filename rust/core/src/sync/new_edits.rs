//! Reading the layers' change logs as edits to records.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::record;
use crate::grid::Change;
use crate::layer::{Cause, Cursor, Editable, Granularity};
use crate::world::{Layers, WorldLayer};

/// What happened to a layer.
#[derive(Default)]
pub(super) struct NewEdits {
    /// The cells that changed. It never has a generated one.
    pub change: Change,
    /// The records of an endless layer whose edits were replaced, whatever `change` says of them.
    pub restored: FxHashSet<IVec3>,
}

/// A cursor for each layer, by the layer's edition.
#[derive(Default)]
pub(super) struct Cursors(FxHashMap<u64, Cursor>);

impl Cursors {
    /// Gives `visit` each layer and its changes of `causes` since the last call. It gets none for a
    /// layer of which that is not known.
    pub fn read(
        &mut self,
        layers: &mut Layers,
        causes: &'static [Cause],
        mut visit: impl FnMut(&mut WorldLayer, Option<NewEdits>),
    ) {
        let mut old = std::mem::take(&mut self.0);
        for layer in layers.iter_mut() {
            let known = old.remove(&layer.edition());
            let news =
                known.as_ref().map(|cursor| take(layer, cursor, !causes.contains(&Cause::Remote)));
            let cursor =
                known.unwrap_or_else(|| layer.layer_mut().subscribe(causes, Granularity::Edits));
            self.0.insert(layer.edition(), cursor);
            visit(layer, news);
        }
    }

    /// Whether [`Self::read`] may find any changes.
    pub fn has_changes(&self, layers: &Layers) -> bool {
        layers
            .iter()
            .any(|layer| self.0.get(&layer.edition()).is_some_and(|c| layer.has_changes(c)))
    }
}

fn take(layer: &mut WorldLayer, cursor: &Cursor, is_client: bool) -> NewEdits {
    let mut news = NewEdits::default();
    for entry in layer.layer_mut().take_changes(cursor) {
        match entry.cause {
            Cause::Restore => {
                news.restored.extend(record::SIZE.split(entry.bounds).map(|part| part.0))
            }
            _ => {
                let edits = entry.edits().resized(record::SIZE);
                news.change = news.change.then(&match is_client {
                    true => Change::over(&entry.differences()[0].resized(record::SIZE), edits),
                    false => edits.into(),
                });
            }
        }
    }
    news
}
