//! What the worlds that show one model in one way have in common.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use godot::obj::InstanceId;
use rustc_hash::FxHashMap;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::meshing::{Arrays, MeshSettings, Section};

use super::sections::SectionContents;
use crate::handle::WorldHandle;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::lock;

/// All that the sections' results depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PropKey {
    /// Each visible layer's model, position and compositing, from the bottom up.
    layers: Vec<(u64, IVec3, u8)>,
    /// The address of the table; none without a block set, where each world has an empty one.
    blocks: Option<usize>,
    numbers: [u32; 4],
    collision: bool,
    arrays: Arrays,
    slice_height: i32,
    light_world: Option<InstanceId>,
}

impl PropKey {
    pub fn new(
        layers: Vec<(u64, IVec3, u8)>,
        settings: &MeshSettings,
        has_set: bool,
        light_world: Option<InstanceId>,
    ) -> Self {
        let MeshSettings {
            ref blocks,
            cell_size,
            ambient_occlusion,
            collision,
            arrays,
            slice_height,
            ..
        } = *settings;
        let numbers = cell_size.extend(ambient_occlusion).to_array().map(f32::to_bits);
        let blocks = has_set.then(|| Arc::as_ptr(blocks).addr());
        Self { layers, blocks, numbers, collision, arrays, slice_height, light_world }
    }
}

pub(super) struct Prop {
    pub key: PropKey,
    /// Set by the first world to finish meshing.
    pub sections: OnceLock<Vec<(Section, SectionContents)>>,
    /// The world that the others wait for, while it holds its [`Claim`].
    publisher: Mutex<Weak<Arc<WorldHandle>>>,
    /// Keeps the address in the key from being used again.
    _blocks: Arc<BlockTable>,
}

pub(super) type Claim = Arc<Arc<WorldHandle>>;

thread_local! {
    /// The main thread's. It has no destructor, which would run after the library has gone.
    static PROPS: ManuallyDrop<RefCell<FxHashMap<PropKey, Weak<Prop>>>> = ManuallyDrop::default();
}

impl Prop {
    /// The one that other worlds hold, or else a new one.
    #[allow(clippy::arc_with_non_send_sync, reason = "a world may be freed on another thread")]
    pub fn of(key: PropKey, blocks: &Arc<BlockTable>) -> Arc<Self> {
        PROPS.with(|props| {
            let mut props = props.borrow_mut();
            props.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
                if props.len() == props.capacity() {
                    props.retain(|_, prop| prop.strong_count() > 0);
                }
                let ((sections, publisher), _blocks) = (Default::default(), blocks.clone());
                let prop = Arc::new(Self { key: key.clone(), sections, publisher, _blocks });
                props.insert(key, Arc::downgrade(&prop));
                prop
            })
        })
    }

    /// Whether its sections are there, or will come without another world's help.
    pub fn is_provided(&self) -> bool {
        self.sections.get().is_some()
            || lock(&self.publisher).upgrade().is_some_and(|w| w.is_active())
    }

    pub fn claim(&self, world: Arc<WorldHandle>) -> Claim {
        let claim = Arc::new(world);
        *lock(&self.publisher) = Arc::downgrade(&claim);
        claim
    }
}
