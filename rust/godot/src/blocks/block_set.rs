use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::{Engine, Texture2D};
use godot::prelude::*;
use voxel_arena_core::blocks::NameTable;
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::ticks::TickRules;
use voxel_arena_core::voxel::limits::check_range;
use voxel_arena_core::voxel::{BlockId, Cell, Tile};

use super::atlas::{Atlas, Layout};
use super::images::ImageList;
use super::materials::Materials;
use super::saved_images::ImageSaver;
use super::textures::Textures;
use super::tile_rule::{BlockRules, TileSources};
use super::{CompiledBlocks, VoxelBlock, average_color};
use crate::callable;
use crate::report::{self, Report};
use crate::watch::{self, Watch};

/// The blocks of a [VoxelWorld], and the atlas of their tiles.
///
/// Any number of worlds can share one. An id that has no block here is drawn as a solid cube in a
/// colour of its own.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelBlockSet {
    /// The blocks, in any order. After changing the array in place rather than with
    /// [method add_block], call [method Resource.emit_changed].
    #[export]
    #[var(set)]
    blocks: Array<Option<Gd<VoxelBlock>>>,
    /// The tiles. Up to 4096 slots count along its rows from the top left, and pixels that are left
    /// over at the right and the bottom have none. It may have any import settings.
    #[export]
    #[var(set)]
    atlas: Option<Gd<Texture2D>>,
    /// Normal maps in the same places as in [member atlas], and of the same size.
    #[export]
    #[var(set)]
    normal_atlas: Option<Gd<Texture2D>>,
    /// The size of one tile in pixels.
    #[export]
    #[var(set)]
    #[init(val = Vector2i::new(16, 16))]
    tile_size: Vector2i,
    /// The pixels to the left of the atlas's first column, and above its first row.
    #[export]
    #[var(set)]
    atlas_margin: Vector2i,
    /// The pixels between two columns of the atlas, and between two rows.
    #[export]
    #[var(set)]
    atlas_separation: Vector2i,

    /// Set by its own `changed`, once that is connected.
    has_changed: Option<Arc<AtomicBool>>,
    block_watches: Vec<Watch>,
    compiled: Option<Arc<CompiledBlocks>>,
    names: Option<Arc<NameTable>>,
    tick_rules: Option<Arc<TickRules>>,
    /// Outlasts changes to the blocks, since cutting an atlas is slow.
    materials: Arc<Materials>,
    textures: Option<Textures>,
    /// Where each id first is in `blocks`.
    places: HashMap<BlockId, usize>,
    /// What `places` was made from, since scripts can change the array without a word.
    placed: Option<(u32, u64)>,
    reported: HashSet<String>,
    base: Base<Resource>,
}

impl VoxelBlockSet {
    pub fn all_blocks(&self) -> Vec<Gd<VoxelBlock>> {
        self.blocks.iter_shared().flatten().collect()
    }

    pub fn ids(&self) -> HashSet<BlockId> {
        self.all_blocks().iter().filter_map(|block| block.bind().block_id()).collect()
    }

    pub fn names(&mut self) -> Arc<NameTable> {
        self.follow_changes();
        let blocks =
            self.blocks.iter_shared().flatten().filter_map(|block| block.bind().to_named());
        self.names.get_or_insert_with(|| NameTable::new(blocks.collect())).clone()
    }

    pub fn tick_rules(&mut self) -> Arc<TickRules> {
        self.follow_changes();
        let rules =
            self.blocks.iter_shared().flatten().filter_map(|block| block.bind().tick_rule());
        self.tick_rules.get_or_insert_with(|| TickRules::new(rules).into()).clone()
    }

    /// Adds blocks whose ids are known to be free.
    pub fn extend(&mut self, blocks: impl IntoIterator<Item = Gd<VoxelBlock>>) {
        // A shallow copy of the resource shares the array, and must not gain these blocks.
        let blocks = Vec::from_iter(blocks);
        self.blocks = self.blocks.iter_shared().chain(blocks.iter().cloned().map(Some)).collect();
        self.blocks_changed(&blocks);
    }

    /// A block that is in a set only until `add_block` is given one of its name.
    pub fn stand_in(saved: &SavedBlock) -> Gd<VoxelBlock> {
        let mut block = VoxelBlock::from_saved(saved);
        block.bind_mut().is_stand_in = true;
        block
    }

    /// In the order in which a name finds them: a game's own before those of the starter set.
    pub fn blocks_by_priority(&self) -> Vec<Gd<VoxelBlock>> {
        let (starter, mut own): (Vec<_>, Vec<_>) =
            self.all_blocks().into_iter().partition(Self::is_starter);
        own.extend(starter);
        own
    }

    /// Whether its id is in the range that the starter set keeps for itself.
    pub fn is_starter(block: &Gd<VoxelBlock>) -> bool {
        block.bind().block_id().is_some_and(|id| id.get() > 1_000_000)
    }

    /// Of blocks with one id, the first counts.
    pub fn saved_blocks(&mut self) -> Vec<SavedBlock> {
        let (blocks, mut ids) = (self.all_blocks(), HashSet::new());
        let mut saver = ImageSaver::default();
        let save = |block: Gd<VoxelBlock>| {
            let saved = block.bind().to_saved().filter(|saved| ids.insert(saved.id))?;
            let images = saver.save(&block.bind().textures(), self.textures());
            Some(SavedBlock { images, ..saved })
        };
        blocks.into_iter().filter_map(save).collect()
    }

    pub fn compiled(&mut self) -> Arc<CompiledBlocks> {
        self.follow_changes();
        self.compiled.clone().unwrap_or_else(|| {
            let compiled = self.compile();
            self.report_new(&compiled.problems);
            self.compiled.insert(Arc::new(compiled)).clone()
        })
    }

    /// Forgets what was made of its blocks if those have changed, and watches them.
    fn follow_changes(&mut self) {
        let has_changed = self.has_changed.clone().unwrap_or_else(|| {
            // A `Watch` would reach for the set while it is being freed.
            let flag = self.has_changed.insert(Arc::new(true.into())).clone();
            let own = flag.clone();
            let mark =
                callable::thread_safe("VoxelArena.on_changed", move |_| own.store(true, Relaxed));
            watch::connect(&mut self.base_mut(), "changed", &mark, Default::default());
            flag
        });
        if has_changed.swap(false, Relaxed) {
            let (owner, blocks) = (self.base().instance_id(), self.all_blocks());
            let watches = |block: &Gd<VoxelBlock>| {
                let forward = move || watch::emit_changed(owner);
                ["changed", "script_changed"]
                    .map(|signal| Watch::of_signal(block.clone().upcast(), signal, forward))
            };
            self.block_watches = blocks.iter().flat_map(watches).collect();
            for block in &blocks {
                let rules = block.bind().tile_rules.clone();
                let watches =
                    rules.iter_shared().flatten().map(|rule| Watch::forward(&rule, owner));
                self.block_watches.extend(watches);
            }
            (self.compiled, self.names, self.tick_rules) = (None, None, None);
        }
    }

    /// The editor shows them as the worlds' configuration warnings instead.
    fn report_new(&mut self, problems: &[String]) {
        let old = std::mem::replace(&mut self.reported, problems.iter().cloned().collect());
        if !Engine::singleton().is_editor_hint() {
            problems
                .iter()
                .filter(|problem| !old.contains(*problem))
                .for_each(|problem| godot_error!("VoxelBlockSet: {problem}"));
        }
    }

    fn textures(&mut self) -> &mut Textures {
        let owner = self.base().instance_id();
        self.textures.get_or_insert_with(|| Textures::new(owner))
    }

    fn compile(&mut self) -> CompiledBlocks {
        let mut images = ImageList::default();
        let atlas = self.atlas.as_ref().map(|atlas| self.layout(atlas));
        let blocks = Vec::from_iter(self.all_blocks().into_iter().map(|block| {
            let slots = images.add(&block.bind().textures(), self.textures());
            let mut sources = TileSources { atlas, images: &mut images, textures: self.textures() };
            let rules = BlockRules::new(&block.bind(), &mut sources);
            (block, slots, rules)
        }));
        let normals = self.normal_atlas.clone().filter(|_| self.normal_atlas_fits());
        let atlases = [(self.atlas.clone(), false), (normals, true)].map(|(texture, is_normal)| {
            let layout = self.layout(texture.as_ref()?);
            Some(Atlas::new(self.textures().pixels(&texture?), layout, is_normal))
        });
        self.textures().forget_unused();
        let problems = self.atlas_problems().into_iter().chain(images.problem()).collect();
        let owner = self.base().instance_id();
        self.materials = Materials::reusing(atlases, images, owner, &self.materials);
        CompiledBlocks::new(blocks, self.materials.clone(), problems)
    }

    fn layout(&self, atlas: &Gd<Texture2D>) -> Layout {
        let size = Vector2i::new(atlas.get_width(), atlas.get_height()) - self.atlas_margin;
        Layout::new(Rect2i::new(self.atlas_margin, size), self.tile_size, self.atlas_separation)
    }

    fn normal_atlas_fits(&self) -> bool {
        self.atlas
            .as_ref()
            .zip(self.normal_atlas.as_ref())
            .is_none_or(|(a, b)| a.get_size() == b.get_size())
    }

    fn atlas_problems(&self) -> Vec<String> {
        let Some(atlas) = &self.atlas else { return Vec::new() };
        let ((width, height), Vector2i { x, y }) =
            ((atlas.get_width(), atlas.get_height()), self.tile_size);
        let mut problems = Vec::new();
        let layout = self.layout(atlas);
        if layout.slots == 0 {
            problems.push(format!("No tile of {x}x{y} fits in the {width}x{height} atlas. Set tile_size to the size of one tile, and check atlas_margin."));
        }
        if layout.overflows {
            problems.push(format!("The atlas has more than {} slots, and the rest cannot be used. Check tile_size, or use a smaller atlas.", Tile::COUNT));
        }
        if !self.normal_atlas_fits() {
            problems.push(format!("The normal_atlas is not used, since it is not {width}x{height} like the atlas. Give both the same size."));
        }
        problems
    }

    fn atlas_changed(&mut self) {
        let atlases = [self.atlas.clone(), self.normal_atlas.clone()];
        for atlas in atlases.into_iter().flatten().filter(Textures::reads_early) {
            self.textures().pixels(&atlas).image();
        }
        self.base_mut().emit_changed();
    }

    /// `blocks` are new in the set.
    fn blocks_changed(&mut self, blocks: &[Gd<VoxelBlock>]) {
        let textures = blocks.iter().flat_map(|block| block.bind().all_textures());
        for texture in textures.filter(Textures::reads_early) {
            self.textures().region(&texture).0.image();
        }
        self.base_mut().emit_changed();
    }

    fn set_sides(
        &mut self,
        member: &str,
        field: fn(&mut Self) -> &mut Vector2i,
        (sides, least): (Vector2i, i64),
    ) {
        let check = |side: i32| check_range::<i32>("a side", side.into(), least..=16384);
        if check(sides.x).and(check(sides.y)).or_report(member).is_some() {
            *field(self) = sides;
            self.base_mut().emit_changed();
        }
    }
}

#[godot_api]
impl VoxelBlockSet {
    /// Adds a block, and returns its id. A block whose id is 0 gets the lowest that is free. One
    /// whose id is taken logs an error, is not added, and gives 0.
    #[func(gd_self)]
    fn add_block(mut this: Gd<Self>, block: Option<Gd<VoxelBlock>>) -> i64 {
        const MEMBER: &str = "VoxelBlockSet.add_block";
        let Some(mut block) = block.ok_or("block is null").or_report(MEMBER) else { return 0 };
        let (mut taken, wanted) = (this.bind().ids(), block.bind().block_id());
        let name = block.get_name();
        let is_replaced = |old: &Gd<VoxelBlock>| old.bind().is_stand_in && old.get_name() == name;
        let replaced = this.bind().all_blocks().into_iter().find(is_replaced);
        if let Some(id) = replaced.as_ref().and_then(|old| old.bind().block_id()) {
            taken.remove(&id);
        }
        let free =
            || (1..).map_while(|id| BlockId::new("id", id).ok()).find(|id| !taken.contains(id));
        let Some(id) = wanted.or_else(free).filter(|id| !taken.contains(id)) else {
            let cause = format!(
                "block {} has the id of another; give it a free one, or 0 to get one",
                block.bind().label()
            );
            report::error(MEMBER, cause);
            return 0;
        };
        if wanted.is_none() {
            block.bind_mut().set_id(id.get().into());
        }
        if replaced.is_some() {
            let kept = this.bind().blocks.iter_shared().filter(|old| *old != replaced).collect();
            this.bind_mut().blocks = kept;
        }
        this.bind_mut().extend([block]);
        id.get().into()
    }

    /// Returns the block with an id, or `null`.
    #[func]
    fn get_block(&mut self, id: i64) -> Option<Gd<VoxelBlock>> {
        let id = BlockId::or_air("id", id).or_report("VoxelBlockSet.get_block")??;
        let state = Some((self.blocks.hash_u32(), VoxelBlock::id_changes()));
        if std::mem::replace(&mut self.placed, state) != state {
            let place = |(place, block): (_, Option<Gd<VoxelBlock>>)| {
                Some((block?.bind().block_id()?, place))
            };
            let places: Vec<_> = self.blocks.iter_shared().enumerate().filter_map(place).collect();
            self.places = places.into_iter().rev().collect();
        }
        self.blocks.get(*self.places.get(&id)?)?
    }

    /// Returns the one colour that a block has from above: its [member VoxelBlock.color] times the
    /// mean of its top tile, or the albedo of its [BaseMaterial3D]. The alpha is 1 unless the block
    /// blends. Air is transparent. See [method VoxelWorld.render_map].
    #[func]
    fn get_average_color(&mut self, id: i64) -> Color {
        let id = BlockId::or_air("id", id).or_report("VoxelBlockSet.get_average_color").flatten();
        let [red, green, blue, alpha] = average_color(&self.compiled(), Cell::of_block(id));
        Color::from_rgba8(red, green, blue, alpha)
    }

    /// Returns the first block whose [member Resource.resource_name] is [param name], or `null`. Ids
    /// from 1,000,001 come last, so that your own `door` is found before that of the starter set.
    #[func]
    fn find_block(&self, name: GString) -> Option<Gd<VoxelBlock>> {
        self.blocks_by_priority().into_iter().find(|block| block.get_name() == name)
    }

    #[func]
    fn set_blocks(&mut self, blocks: Array<Option<Gd<VoxelBlock>>>) {
        self.blocks = blocks;
        self.blocks_changed(&self.all_blocks());
    }

    #[func]
    fn set_atlas(&mut self, atlas: Option<Gd<Texture2D>>) {
        self.atlas = atlas;
        self.atlas_changed();
    }

    #[func]
    fn set_normal_atlas(&mut self, normal_atlas: Option<Gd<Texture2D>>) {
        self.normal_atlas = normal_atlas;
        self.atlas_changed();
    }

    #[func]
    fn set_tile_size(&mut self, tile_size: Vector2i) {
        self.set_sides("VoxelBlockSet.tile_size", |set| &mut set.tile_size, (tile_size, 1));
    }

    #[func]
    fn set_atlas_margin(&mut self, margin: Vector2i) {
        self.set_sides("VoxelBlockSet.atlas_margin", |set| &mut set.atlas_margin, (margin, 0));
    }

    #[func]
    fn set_atlas_separation(&mut self, separation: Vector2i) {
        const MEMBER: &str = "VoxelBlockSet.atlas_separation";
        self.set_sides(MEMBER, |set| &mut set.atlas_separation, (separation, 0));
    }
}
