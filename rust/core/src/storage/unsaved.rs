//! The edits of one layer that no file has yet.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blocks::{BlockNames, IdMap};
use crate::formats::record;
use crate::formats::row::{self, Row};
use crate::grid::{Chunk, Edits, Grid};

/// What became of one record.
#[derive(Clone, Default)]
pub struct Update {
    /// To be laid over the record's row.
    pub row: Row,
    /// What the layer's source makes there now, if that is known.
    pub generated: Option<Arc<Chunk>>,
}

impl From<Row> for Update {
    fn from(row: Row) -> Self {
        Self { row, generated: None }
    }
}

/// What a layer's edits were made with. They may be written after the layer has changed or gone.
pub(super) struct Context {
    pub names: Arc<BlockNames>,
    pub scene: Arc<Edits>,
}

/// An update that is worked out only when it is needed, which is usually on another thread.
#[derive(Clone)]
pub(super) struct Part {
    update: Arc<dyn Fn() -> Update + Send + Sync>,
    /// 0 until it is compressed.
    bytes: usize,
    /// None while its block ids are those that its layer has now.
    context: Option<Arc<Context>>,
}

/// One update for a record's parts, with the block ids of `names`.
pub(super) fn combined(parts: &[Part], names: &Arc<BlockNames>) -> Update {
    parts.iter().fold(Update::default(), |older, part| {
        let Update { mut row, generated } = (part.update)();
        if let Some(context) = &part.context
            && !Arc::ptr_eq(&context.names, names)
        {
            let ids = names.id_map(&context.names.stored(row.block_ids()));
            row = row.with_ids(&ids);
        }
        Update { row: older.row.then(&row), generated }
    })
}

/// Of the newest of some submitted parts.
pub(super) fn context_of(parts: &[Part]) -> Option<&Arc<Context>> {
    parts.last()?.context.as_ref()
}

/// One compressed part in place of some. Those with no context have the block ids of `names`.
pub(super) fn packed(coords: IVec3, parts: &[Part], names: &Arc<BlockNames>) -> Part {
    let context = context_of(parts).cloned();
    let Update { row, generated } = combined(parts, context.as_ref().map_or(names, |c| &c.names));
    let is_generated_frozen = generated == row.frozen;
    let generated = generated.filter(|chunk| chunk.only_cell().is_some());
    let bytes = row::encode("", coords, &row, &BlockNames::default()).into_boxed_slice();
    let length = bytes.len();
    let unpack = move || {
        let row = row::decode("", coords, &bytes).expect("what was packed in memory unpacks");
        let row = row.resolved(&BlockNames::default(), &[]);
        Update {
            generated: if is_generated_frozen { &row.frozen } else { &generated }.clone(),
            row,
        }
    };
    Part { update: Arc::new(unpack), bytes: length, context }
}

/// The row that a record has after an update, if it needs one. A cell that the update puts back to
/// what lies beneath is no longer an edit, so that it follows the scene again.
pub(super) fn updated(coords: IVec3, old: Row, update: Update, scene: &Edits) -> Option<Row> {
    let Update { row: Row { frozen, edits: mut new }, generated } = update;
    let (frozen, mut edits) = (old.frozen.or(frozen), old.edits);
    if let Some(base) = frozen.as_ref().or(generated.as_ref()) {
        let base = Grid::of_chunk(record::SIZE, coords, Some(base.clone()));
        let beneath = scene.of_chunk(coords).applied_to(base);
        edits = edits.without(&new);
        new = Edits::between(&beneath, &new.applied_to(beneath.clone()));
    }
    let row = Row { frozen, edits: edits.then(&new) };
    (!row.edits.is_empty() || row.frozen.is_some() && row.frozen != generated).then_some(row)
}

/// Each part only says what became of some cells. So laying it over a row twice does no harm, and
/// it is forgotten only after the file has it.
#[derive(Clone, Default)]
pub(super) struct Unsaved {
    /// Set if all the layer's rows are to go first. Each such request is an allocation of its own.
    clearing: Option<Arc<()>>,
    /// Oldest first, and never empty.
    records: FxHashMap<IVec3, Vec<Part>>,
    unpacked: FxHashSet<IVec3>,
}

impl Unsaved {
    /// Removes every row.
    pub fn clearing() -> Self {
        Self { clearing: Some(Arc::new(())), ..Self::default() }
    }

    pub fn is_clearing(&self) -> bool {
        self.clearing.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.is_clearing() && self.records.is_empty()
    }

    pub fn records(&self) -> impl Iterator<Item = (IVec3, &[Part])> {
        self.records.iter().map(|(&coords, parts)| (coords, &parts[..]))
    }

    pub fn push(&mut self, coords: IVec3, update: impl Fn() -> Update + Send + Sync + 'static) {
        let part = Part { update: Arc::new(update), bytes: 0, context: None };
        self.records.entry(coords).or_default().push(part);
        self.unpacked.insert(coords);
    }

    pub fn remove(&mut self, coords: IVec3) {
        self.records.remove(&coords);
        self.unpacked.remove(&coords);
    }

    /// Adds `newer` on top.
    pub fn append(&mut self, newer: Self) {
        if newer.is_clearing() || self.is_empty() {
            *self = newer;
            return;
        }
        for (coords, parts) in newer.records {
            self.records.entry(coords).or_default().extend(parts);
            self.unpacked.insert(coords);
        }
    }

    /// What it says of one record, or with none, of all.
    pub fn part(&self, coords: Option<IVec3>) -> Self {
        let Some(coords) = coords else { return self.clone() };
        let records = self.records.get(&coords).map(|parts| (coords, parts.clone()));
        Self {
            clearing: self.clearing.clone(),
            records: records.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Its parts for one record.
    pub fn parts(&self, coords: IVec3) -> &[Part] {
        self.records.get(&coords).map_or(&[], |parts| parts)
    }

    /// Parts that have a context keep it.
    pub fn set_context(&mut self, context: &Arc<Context>) {
        self.records
            .values_mut()
            .flatten()
            .for_each(|part| _ = part.context.get_or_insert_with(|| context.clone()));
    }

    pub fn change_ids(&mut self, ids: &Arc<IdMap>) {
        for part in self.records.values_mut().flatten().filter(|part| part.context.is_none()) {
            let (old, ids) = (part.update.clone(), ids.clone());
            part.update = Arc::new(move || old().row.with_ids(&ids).into());
        }
    }

    pub fn needs_packing(&self) -> bool {
        !self.unpacked.is_empty()
    }

    /// The records to give to [`packed`], and then to [`Self::replace`].
    pub fn take_unpacked(&mut self) -> Vec<(IVec3, Vec<Part>)> {
        let unpacked = std::mem::take(&mut self.unpacked).into_iter();
        unpacked.filter_map(|at| Some((at, self.records.get(&at)?.clone()))).collect()
    }

    /// Replaces a record's oldest parts, if those are still `old`.
    pub fn replace(&mut self, coords: IVec3, old: &[Part], new: Option<Part>) {
        let Some(parts) = self.records.get_mut(&coords) else { return };
        let is_same = |(a, b): (&Part, &Part)| Arc::ptr_eq(&a.update, &b.update);
        if parts.len() >= old.len() && parts.iter().zip(old).all(is_same) {
            parts.splice(..old.len(), new);
            if parts.is_empty() {
                self.remove(coords);
            }
        }
    }

    /// Forgets what the file now has.
    pub fn confirm(&mut self, saved: &Self) {
        self.clearing.take_if(|now| saved.clearing.as_ref().is_some_and(|s| Arc::ptr_eq(s, now)));
        saved.records().for_each(|(coords, parts)| self.replace(coords, parts, None));
    }

    /// The memory of what is packed.
    pub fn bytes(&self) -> usize {
        self.records.values().flatten().map(|part| part.bytes).sum()
    }
}
