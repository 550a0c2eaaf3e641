//! The change log of one layer.
//!
//! Each reader has a [`Cursor`], and takes the entries that it has not seen. Entries for one chunk
//! are merged while they wait, so the log grows with the chunks and not with the edits.

use std::sync::{Arc, Weak};

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::grid::{Chunk, ChunkSize, Compared, Edits, Grid, chunk_differences};
use crate::voxel::CellBox;

/// Past this many edits, handing the chunk over is cheaper than a command for each.
const MAX_LISTED_CELLS: usize = 64;

/// Why cells changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// An edit made in this game.
    #[default]
    Edit,
    /// A tick, or a script that it called.
    Tick,
    /// Only [`PendingTicks`](crate::voxel::PendingTicks) changed, which matters to storage alone.
    Schedule,
    /// Another peer's edit.
    Remote,
    /// An endless layer's stored edits were replaced, as by `clear()` or another database.
    Restore,
    /// An area was loaded or unloaded, which changes what is known and not what is there.
    Load,
}

impl Cause {
    /// All that change what is there.
    pub const CHANGES: &[Self] = &[Self::Edit, Self::Tick, Self::Remote, Self::Restore];
    /// Every one that changes a cell.
    pub const ALL: &[Self] = &[Self::Edit, Self::Tick, Self::Remote, Self::Restore, Self::Load];

    /// Whether a reader that takes both has no need to tell them apart.
    fn is_like(self, other: Self) -> bool {
        let is_own = |cause| matches!(cause, Self::Edit | Self::Tick | Self::Schedule);
        self == other || is_own(self) && is_own(other)
    }
}

/// How much a reader learns of each change. Each costs more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Granularity {
    /// One entry, with a box around all changes.
    Box,
    /// One entry for each chunk. Its cause is [`Cause::Load`] only if nothing else happened there.
    Chunks,
    /// Entries in order, with this game's changes apart from those of other causes, and with its [`Entry::edits`].
    Edits,
    /// Also [`Entry::differences`], for which an endless layer loads each cell before writing it.
    OldCells,
}

/// A reader's place in a change log. Dropping it ends the reader.
#[derive(Debug)]
pub struct Cursor(Arc<()>);

/// One chunk of a layer at one time.
#[derive(Clone, Debug)]
struct Version {
    written: Option<Arc<Chunk>>,
    erased: Option<Arc<Chunk>>,
}

impl Version {
    fn of(contents: &Edits, coords: IVec3) -> Self {
        let [written, erased] =
            [&contents.written, &contents.erased].map(|g| g.chunk(coords).cloned());
        Self { written, erased }
    }
}

/// How one chunk changed.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Of the chunk.
    pub coords: IVec3,
    /// Why it changed.
    pub cause: Cause,
    /// A box around the changes, in the layer's own cells.
    pub bounds: CellBox,
    /// The linear index of each edit; none after a bulk edit or very many single ones.
    pub cells: Option<Vec<u32>>,
    /// The chunk before and after, from [`Granularity::Edits`] up. Comparing them is left to the
    /// reader, which may do it on another thread.
    versions: Option<Box<(ChunkSize, [Version; 2])>>,
}

impl Entry {
    fn versions(&self) -> &(ChunkSize, [Version; 2]) {
        self.versions.as_ref().expect("the reader has asked for edits")
    }

    /// What the changed cells held, and what they hold. Pending ticks alone are no change.
    pub fn differences(&self) -> [Grid; 2] {
        self.differences_in(Compared::AllButTicks)
    }

    fn differences_in(&self, compared: Compared) -> [Grid; 2] {
        let (size, [old, new]) = self.versions();
        chunk_differences(old.written.as_ref(), new.written.as_ref(), compared)
            .map(|chunk| Grid::of_chunk(*size, self.coords, chunk))
    }

    /// The cells that were written or erased, also where nothing is loaded.
    pub fn edits(&self) -> Edits {
        let ((size, [old, new]), [before, after]) =
            (self.versions(), self.differences_in(Compared::All));
        let grid = |chunk| Grid::of_chunk(*size, self.coords, chunk);
        let [_, marked] =
            chunk_differences(old.erased.as_ref(), new.erased.as_ref(), Compared::All);
        // A cell keeps its mark when it is written again.
        let erased = grid(marked).overlaid(&grid(new.written.clone()), &Grid::default());
        Edits::new(&before, after).then(&Edits { written: Grid::default(), erased })
    }

    fn merge(&mut self, newer: Self) {
        self.cells = self.cells.take().zip(newer.cells).and_then(|(mut cells, more)| {
            cells.extend(more);
            (cells.len() <= MAX_LISTED_CELLS).then_some(cells)
        });
        match (self.cause, newer.cause) {
            (_, Cause::Load) => {}
            (Cause::Load, cause) => (self.cause, self.bounds) = (cause, newer.bounds),
            _ => self.bounds = self.bounds.union(newer.bounds),
        }
        if let Some((versions, newer)) = self.versions.as_mut().zip(newer.versions) {
            let (_, [_, after]) = *newer;
            versions.1[1] = after;
        }
    }
}

#[derive(Debug)]
struct Reader {
    cursor: Weak<()>,
    causes: &'static [Cause],
    granularity: Granularity,
    unread: Vec<Entry>,
    /// By chunk, the place in `unread` of the entry that the next may be merged into.
    latest: FxHashMap<IVec3, usize>,
}

impl Reader {
    fn is_for(&self, cursor: &Cursor) -> bool {
        self.cursor.as_ptr() == Arc::as_ptr(&cursor.0)
    }

    fn add(&mut self, entry: &Entry) {
        let is_ordered = self.granularity >= Granularity::Edits;
        let key = if self.granularity == Granularity::Box { IVec3::ZERO } else { entry.coords };
        if !self.causes.contains(&entry.cause) {
            if is_ordered && entry.cause != Cause::Schedule {
                // An entry that was merged across this change would include it.
                self.latest.remove(&key);
            }
            return;
        }
        let cells = entry.cells.as_ref().filter(|_| self.granularity == Granularity::Chunks);
        let versions = entry.versions.as_ref().filter(|_| is_ordered);
        let entry = Entry { cells: cells.cloned(), versions: versions.cloned(), ..*entry };
        match self.latest.get(&key).map(|&place| &mut self.unread[place]) {
            Some(last) if !is_ordered || last.cause.is_like(entry.cause) => last.merge(entry),
            _ => {
                self.latest.insert(key, self.unread.len());
                self.unread.push(entry);
            }
        }
    }
}

/// Edits only touch `recent`, so their cost does not grow with the number of readers.
#[derive(Debug, Default)]
pub(super) struct ChangeLog {
    revision: u64,
    cause: Cause,
    /// The entries that are not handed to the readers yet. All have the present cause, or
    /// [`Cause::Schedule`].
    recent: Vec<Entry>,
    /// Each one's place, by its chunk.
    places: FxHashMap<IVec3, usize>,
    /// The place that was used last. Most edits lie in the chunk of the one before.
    last: usize,
    /// Their chunks as they were, if any reader needs that.
    before: Option<FxHashMap<IVec3, Version>>,
    /// One that is known to be in `before`.
    last_before: Option<IVec3>,
    readers: Vec<Reader>,
}

impl ChangeLog {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Counts a change that no reader needs an entry for.
    pub fn advance(&mut self) {
        self.revision += 1;
    }

    pub fn cause(&self) -> Cause {
        self.cause
    }

    pub fn set_cause(&mut self, cause: Cause, contents: &Edits) {
        if cause != self.cause {
            self.distribute(contents);
            self.cause = cause;
        }
    }

    /// To be called before the chunk at `coords` may change.
    #[inline]
    pub fn before_change(&mut self, coords: IVec3, contents: &Edits) {
        if let Some(before) = &mut self.before
            && self.last_before.replace(coords) != Some(coords)
        {
            before.entry(coords).or_insert_with(|| Version::of(contents, coords));
        }
    }

    /// Logs a change within `bounds`: to the cell at `index`, or with none, to any of them.
    #[inline]
    pub fn push(&mut self, coords: IVec3, bounds: CellBox, index: Option<usize>) {
        self.revision += u64::from(self.cause != Cause::Load);
        self.push_as(self.cause, coords, bounds, index);
    }

    /// Like [`Self::push`], with the present cause or [`Cause::Schedule`]. Scripts alternate between
    /// the two, so they share an entry: a new one would copy the chunk.
    #[inline]
    pub fn push_as(&mut self, cause: Cause, coords: IVec3, bounds: CellBox, index: Option<usize>) {
        if self.readers.is_empty() {
            return;
        }
        if self.recent.get(self.last).is_none_or(|entry| entry.coords != coords) {
            self.last = *self.places.entry(coords).or_insert_with(|| {
                let cells = Some(Vec::new());
                self.recent.push(Entry { coords, cause, bounds, cells, versions: None });
                self.recent.len() - 1
            });
        }
        let entry = &mut self.recent[self.last];
        if cause != Cause::Schedule {
            entry.cause = cause;
        }
        entry.bounds = entry.bounds.union(bounds);
        match (&mut entry.cells, index) {
            (Some(cells), Some(index)) if cells.len() < MAX_LISTED_CELLS => {
                cells.push(index as u32)
            }
            (cells, _) => *cells = None,
        }
    }

    /// Hands the recent entries to the readers, and forgets the readers that have ended.
    fn distribute(&mut self, contents: &Edits) {
        self.readers.retain(|reader| reader.cursor.strong_count() > 0);
        let mut before = self.before.take().unwrap_or_default();
        (self.places, self.last_before) = Default::default();
        for mut entry in std::mem::take(&mut self.recent) {
            let coords = entry.coords;
            let versions = before.remove(&coords).map(|old| [old, Version::of(contents, coords)]);
            entry.versions = versions.map(|versions| Box::new((contents.written.size(), versions)));
            self.readers.iter_mut().for_each(|reader| reader.add(&entry));
        }
        self.before = self.has_reader(Granularity::Edits).then(FxHashMap::default);
    }

    /// To be called before all chunks are replaced, so that no entry is merged across that.
    pub fn before_replace(&mut self, contents: &Edits) {
        self.distribute(contents);
        self.readers.iter_mut().for_each(|reader| reader.latest.clear());
    }

    pub fn has_reader(&self, at_least: Granularity) -> bool {
        self.readers.iter().any(|r| r.granularity >= at_least && r.cursor.strong_count() > 0)
    }

    pub fn subscribe(
        &mut self,
        causes: &'static [Cause],
        granularity: Granularity,
        contents: &Edits,
    ) -> Cursor {
        self.distribute(contents);
        let (cursor, (unread, latest)) = (Arc::new(()), Default::default());
        self.readers.push(Reader {
            cursor: Arc::downgrade(&cursor),
            causes,
            granularity,
            unread,
            latest,
        });
        self.before = self.has_reader(Granularity::Edits).then(FxHashMap::default);
        Cursor(cursor)
    }

    pub fn has_cursor(&self, cursor: &Cursor) -> bool {
        self.readers.iter().any(|reader| reader.is_for(cursor))
    }

    pub fn peek(&self, cursor: &Cursor) -> impl Iterator<Item = &Entry> {
        self.readers.iter().find(|reader| reader.is_for(cursor)).into_iter().flat_map(|reader| {
            let is_wanted = |cause| reader.causes.contains(&cause);
            let recent =
                (is_wanted(self.cause) || is_wanted(Cause::Schedule)).then(|| self.recent.iter());
            reader
                .unread
                .iter()
                .chain(recent.into_iter().flatten().filter(move |e| is_wanted(e.cause)))
        })
    }

    pub fn take(&mut self, cursor: &Cursor, contents: &Edits) -> Vec<Entry> {
        self.distribute(contents);
        let reader = self.readers.iter_mut().find(|reader| reader.is_for(cursor));
        reader.map_or_else(Vec::new, |reader| {
            reader.latest = FxHashMap::default();
            std::mem::take(&mut reader.unread)
        })
    }
}
