//! Compiling sources for a world. A pattern that was imported names its blocks, and gets the ids that
//! they have in the world's set.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::grid::{Pattern, Source};
use voxel_arena_core::voxel::BlockId;

use super::{WorldBlocks, WorldHandle};
use crate::blocks::VoxelBlock;
use crate::callable;
use crate::pattern::VoxelPattern;
use crate::report::Report;
use crate::source::{self, VoxelSource};

/// The ids that a compiled source has taken for blocks with names.
pub(super) struct NamedIds(Vec<(Option<BlockId>, String)>);

impl NamedIds {
    /// Whether the world's set still has those ids for them.
    pub(super) fn hold_in(&self, blocks: &WorldBlocks) -> bool {
        self.0.iter().all(|(id, name)| blocks.id_of(name) == *id)
    }
}

struct Matcher<'a> {
    blocks: WorldBlocks<'a>,
    names: Vec<String>,
    missing: Vec<Gd<VoxelBlock>>,
}

impl Matcher<'_> {
    fn with_own_ids(&mut self, pattern: &VoxelPattern) -> Option<Pattern> {
        let named = Vec::from_iter(pattern.get_blocks().iter_shared().flatten());
        let (ids, missing) =
            self.blocks.match_blocks(named.iter().cloned()).or_report("VoxelLayer.source")?;
        self.names.extend(named.iter().map(|block| block.get_name().to_string()));
        self.blocks.reserve(&missing);
        self.missing.extend(missing);
        Some(pattern.pattern().with_ids(&ids))
    }
}

/// The ids are none unless it has a pattern with named blocks.
pub(super) fn compile(
    world: &WorldHandle,
    source: &Gd<VoxelSource>,
) -> (Arc<dyn Source>, Option<NamedIds>) {
    let matcher = OnceCell::new();
    let compiled = source::compile(source, &|pattern| {
        let pattern = pattern.bind();
        if pattern.get_blocks().is_empty() {
            return pattern.pattern().clone();
        }
        let new = || {
            RefCell::new(Matcher {
                blocks: WorldBlocks::of(world),
                names: Vec::new(),
                missing: Vec::new(),
            })
        };
        matcher.get_or_init(new).borrow_mut().with_own_ids(&pattern).unwrap_or_default()
    });
    let named = matcher.into_inner().map(|matcher| {
        let Matcher { blocks, names, missing } = matcher.into_inner();
        add_later(world, missing);
        NamedIds(names.into_iter().map(|name| (blocks.id_of(&name), name)).collect())
    });
    (compiled, named)
}

/// At the end of the frame, since the world's node may be in the middle of a call.
fn add_later(world: &WorldHandle, missing: Vec<Gd<VoxelBlock>>) {
    let Some(node) =
        world.node::<Node>().filter(|_| !missing.is_empty()).map(|node| node.instance_id())
    else {
        return;
    };
    let add = callable::thread_safe("VoxelArena.add_blocks", move |arguments| {
        if let Some(world) = WorldHandle::find(node) {
            let (held, blocks) =
                (WorldBlocks::of(&world), arguments[0].to::<Array<Gd<VoxelBlock>>>());
            // If the set has changed meanwhile, the source is compiled again and asks anew.
            world.add_blocks(
                blocks.iter_shared().filter(|block| held.has_room_for(block)).collect(),
            );
        }
    });
    add.call_deferred(vslice![Array::from_iter(missing)]);
}
