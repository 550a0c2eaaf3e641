//! Finding stored blocks in a block set that may have changed since.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lock;
use crate::voxel::BlockId;

/// A placeholder whose own id is taken gets one from here up, far from those that games use.
const FIRST_SPARE_ID: i64 = 8_000_000;

/// One block of a set. Its name may be empty, and other blocks may have it too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`VoxelBlock` documents them")]
pub struct NamedBlock {
    pub id: BlockId,
    pub name: String,
    pub aliases: Vec<String>,
}

/// What stored data says of a block id in its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredBlock {
    /// As the cells have it.
    pub id: BlockId,
    /// As the last set that had the block had it. It differs from `id` only for a placeholder.
    pub original_id: BlockId,
    /// Never empty.
    pub name: String,
}

/// New ids for some blocks. All others keep theirs.
pub type IdMap = FxHashMap<BlockId, BlockId>;

#[derive(Default)]
struct Placeholders {
    blocks: FxHashMap<BlockId, StoredBlock>,
    ids: FxHashMap<(BlockId, String), BlockId>,
    spare_ids_used: i64,
    unannounced: Vec<String>,
    /// Those that cells have been given since [`BlockNames::take_used`].
    used: FxHashSet<BlockId>,
}

impl Placeholders {
    fn insert(&mut self, block: StoredBlock) {
        self.ids.insert((block.original_id, block.name.clone()), block.id);
        self.blocks.insert(block.id, block);
    }
}

/// The names of one block set. Worlds that have the set share it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct NameTable {
    blocks: FxHashMap<BlockId, NamedBlock>,
    /// By name, and then by alias. None where several blocks have it.
    unique: [FxHashMap<String, Option<BlockId>>; 2],
}

impl NameTable {
    /// Of blocks with one id, the first counts.
    pub fn new(blocks: Vec<NamedBlock>) -> Arc<Self> {
        let blocks = FxHashMap::from_iter(blocks.into_iter().rev().map(|block| (block.id, block)));
        let mut unique: [FxHashMap<_, Option<_>>; 2] = Default::default();
        for NamedBlock { id, name, aliases } in blocks.values() {
            for (place, name) in aliases.iter().map(|alias| (1, alias)).chain([(0, name)]) {
                unique[place].entry(name.clone()).or_insert(Some(*id)).take_if(|other| other != id);
            }
        }
        Arc::new(Self { blocks, unique })
    }
}

/// The names of a world's block ids: those of its set, and of the stored blocks that the set lacks.
#[derive(Default)]
pub struct BlockNames {
    set: Arc<NameTable>,
    placeholders: Mutex<Placeholders>,
}

impl BlockNames {
    /// It has no placeholders yet.
    pub fn new(set: Arc<NameTable>) -> Self {
        Self { set, placeholders: Mutex::default() }
    }

    /// The block of the set that has the name and the id, or else alone has the name or the alias.
    pub fn find(&self, StoredBlock { original_id, name, .. }: &StoredBlock) -> Option<BlockId> {
        let same = self.set.blocks.get(original_id);
        let same = same.filter(|block| block.name == *name || block.aliases.contains(name));
        same.map(|block| block.id)
            .or_else(|| *self.set.unique.iter().find_map(|ids| ids.get(name))?)
    }

    /// Like [`Self::find`], but a block that the set lacks becomes a placeholder under a free id.
    pub fn resolve(&self, block: &StoredBlock) -> BlockId {
        let mut placeholders = lock(&self.placeholders);
        let known = || placeholders.ids.get(&(block.original_id, block.name.clone())).copied();
        let id = self.find(block).or_else(known).unwrap_or_else(|| {
            let mut id = block.original_id;
            while self.set.blocks.contains_key(&id) || placeholders.blocks.contains_key(&id) {
                placeholders.spare_ids_used += 1;
                let spare =
                    (FIRST_SPARE_ID + placeholders.spare_ids_used) % i64::from(BlockId::MAX);
                id = BlockId::new("", spare + 1).expect("it is in range");
            }
            placeholders.insert(StoredBlock { id, ..block.clone() });
            placeholders.unannounced.push(block.name.clone());
            id
        });
        if !self.has_id(id) {
            placeholders.used.insert(id);
        }
        id
    }

    /// The placeholders that [`Self::resolve`] has given out since the last call.
    pub fn take_used(&self) -> FxHashSet<BlockId> {
        std::mem::take(&mut lock(&self.placeholders).used)
    }

    /// Puts back what [`Self::take_used`] gave.
    pub fn mark_used(&self, ids: FxHashSet<BlockId>) {
        lock(&self.placeholders).used.extend(ids);
    }

    /// The ids that stored blocks have here, where those differ.
    pub fn id_map<'a>(&self, blocks: impl IntoIterator<Item = &'a StoredBlock>) -> IdMap {
        let pairs = blocks.into_iter().map(|block| (block.id, self.resolve(block)));
        pairs.filter(|(old, new)| old != new).collect()
    }

    /// What to store for those of `ids` that have a name, by rising id.
    pub fn stored(&self, ids: impl IntoIterator<Item = BlockId>) -> Vec<StoredBlock> {
        let placeholders = lock(&self.placeholders);
        let describe = |id| {
            placeholders.blocks.get(&id).cloned().or_else(|| {
                let name = self.set.blocks.get(&id)?.name.clone();
                (!name.is_empty()).then_some(StoredBlock { id, original_id: id, name })
            })
        };
        let mut blocks = Vec::from_iter(ids.into_iter().filter_map(describe));
        blocks.sort_unstable_by_key(|block| block.id);
        blocks.dedup_by_key(|block| block.id);
        blocks
    }

    /// [`Self::stored`] for every id.
    pub fn all(&self) -> Vec<StoredBlock> {
        self.stored(self.placeholder_ids().into_iter().chain(self.set.blocks.keys().copied()))
    }

    /// How many placeholders it has.
    pub fn placeholder_count(&self) -> usize {
        lock(&self.placeholders).blocks.len()
    }

    /// The ids of the placeholders.
    pub fn placeholder_ids(&self) -> Vec<BlockId> {
        lock(&self.placeholders).blocks.keys().copied().collect()
    }

    /// Whether the set has a block with this id.
    pub fn has_id(&self, id: BlockId) -> bool {
        self.set.blocks.contains_key(&id)
    }

    /// Whether both are of equal sets.
    pub fn has_same_set(&self, other: &Self) -> bool {
        self.set == other.set
    }

    /// Whether each named block of its set is found under the same id in `newer`.
    pub fn is_kept_by(&self, newer: &Self) -> bool {
        let own = self.stored(self.set.blocks.keys().copied());
        own.iter().all(|block| newer.resolve_if_known(block) == Some(block.id))
    }

    /// Like [`Self::resolve`], but it makes no new placeholder.
    pub fn resolve_if_known(&self, block: &StoredBlock) -> Option<BlockId> {
        let key = (block.original_id, block.name.clone());
        self.find(block).or_else(|| lock(&self.placeholders).ids.get(&key).copied())
    }

    /// Takes over the placeholders of the set before it. Gives the new ids of those whose block is
    /// back, or whose id another block has taken.
    pub fn take_over(&self, older: &Self) -> IdMap {
        let blocks = older.stored(older.placeholder_ids());
        let mut placeholders = lock(&self.placeholders);
        for block in &blocks {
            // A save adds its blocks to the set, under their placeholders' ids.
            let is_added = self.set.blocks.get(&block.id).map(|added| added.name == block.name);
            if is_added.unwrap_or_else(|| self.find(block).is_none()) {
                placeholders.insert(block.clone());
            }
        }
        drop(placeholders);
        let moved = self.id_map(&blocks);
        let (mut unannounced, used) = (older.take_unknown(), older.take_used());
        let mut placeholders = lock(&self.placeholders);
        placeholders.used = used.iter().map(|id| *moved.get(id).unwrap_or(id)).collect();
        unannounced.retain(|name| {
            placeholders.blocks.values().any(|b| b.name == *name && !self.has_id(b.id))
        });
        placeholders.unannounced = unannounced;
        moved
    }

    /// The names of the placeholders that are new since the last call, sorted.
    pub fn take_unknown(&self) -> Vec<String> {
        let mut names = std::mem::take(&mut lock(&self.placeholders).unannounced);
        names.sort_unstable();
        names.dedup();
        names
    }
}
