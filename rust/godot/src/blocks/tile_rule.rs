use std::sync::Arc;

use godot::classes::{IResource, Texture2D};
use godot::prelude::*;
use voxel_arena_core::blocks::{FaceRules, MatchMode, RuleTile, TileRule};
use voxel_arena_core::voxel::limits::{check_number, check_range};
use voxel_arena_core::voxel::{BlockId, InputError, Tile};

use super::VoxelBlock;
use super::atlas::Layout;
use super::images::ImageList;
use super::property::{SetChecked, typed_array};
use super::textures::Textures;

/// Chooses the tile of a block's faces by their neighbours, or among variants.
///
/// It belongs in [member VoxelBlock.tile_rules]. Its tiles come in sheets. A sheet is a rectangle with
/// a tile for each set of neighbours, and several sheets are variants of each other.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTileRule {
    /// The faces of the unturned block that it is for, with bit 0 for +X.
    #[export]
    #[var(set, hint = FLAGS, hint_string = "+X,-X,+Y,-Y,+Z,-Z")]
    #[init(val = 63)]
    faces: i64,
    /// [constant MATCH_NONE], [constant MATCH_SIDES] or [constant MATCH_CORNERS_AND_SIDES].
    #[export(enum = (None, Sides, CornersAndSides))]
    #[var(set)]
    match_mode: i64,
    /// The atlas slot at the top left of each sheet.
    #[export]
    #[var(set)]
    tiles: PackedInt32Array,
    /// Sheets as images of their own, with no space between their tiles. One that is a single tile may
    /// be an animation, like [member VoxelBlock.tile_texture].
    #[export]
    #[var(set)]
    textures: Array<Option<Gd<Texture2D>>>,
    /// How often each sheet is chosen, from 0 to 1,000,000, first those of [member tiles]. One
    /// that is not listed has 1.
    #[export]
    #[var(set)]
    weights: PackedFloat32Array,
    /// The ids of the blocks that a face joins, besides its own.
    #[export]
    #[var(set)]
    joined_blocks: PackedInt32Array,
    /// If `true`, a face also joins one that is a cell higher or lower, as a road does on a hill.
    #[export]
    #[var(set)]
    join_steps: bool,

    /// For sheets in a layout of your own: the neighbours that each tile joins, along the rows, or -1
    /// for a gap. Each is a sum of 1 for the top, 2 for the top right, and so on clockwise to 128.
    /// Equal ones are variants, and where one is missing the nearest is used.
    #[export_group(name = "Layout")]
    #[export]
    #[var(set)]
    peering_bits: PackedInt32Array,
    /// How many tiles wide a sheet is, if there are [member peering_bits].
    #[export(range = (1.0, 64.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    columns: i64,

    base: Base<Resource>,
}

/// Where the tiles of sheets come from.
pub(super) struct TileSources<'a> {
    pub atlas: Option<Layout>,
    pub images: &'a mut ImageList,
    pub textures: &'a mut Textures,
}

/// The rules of one block, and what is wrong with them.
#[derive(Default)]
pub(super) struct BlockRules {
    pub faces: FaceRules,
    pub problems: Vec<String>,
}

impl BlockRules {
    /// A face takes the first rule that is for it.
    pub fn new(block: &VoxelBlock, sources: &mut TileSources<'_>) -> Self {
        let mut rules = Self::default();
        for rule in block.tile_rules.iter_shared().flatten() {
            let rule = rule.bind();
            let compiled = rule.compile(block, sources);
            let compiled = compiled.map_err(|problem| rules.problems.push(problem)).ok().flatten();
            for (index, face) in rules.faces.iter_mut().enumerate() {
                if face.is_none() && rule.faces >> index & 1 == 1 {
                    face.clone_from(&compiled);
                }
            }
        }
        rules
    }
}

impl SetChecked for VoxelTileRule {}

impl VoxelTileRule {
    pub(super) fn textures(&self) -> Vec<Gd<Texture2D>> {
        self.textures.iter_shared().flatten().collect()
    }

    /// A sheet's size in tiles, and the place and the peering bits of each.
    fn layout(&self) -> (Vector2i, Vec<(Vector2i, u8)>) {
        let own = self.peering_bits.as_slice().iter().map(|&bits| bits.try_into().ok());
        let (columns, bits) = match own.len() {
            0 => MatchMode::ALL[self.match_mode as usize].template(),
            count => (count.min(self.columns as usize), own.collect()),
        };
        let place =
            |index: usize| Vector2i::new((index % columns) as i32, (index / columns) as i32);
        let size = Vector2i::new(columns as i32, bits.len().div_ceil(columns) as i32);
        (size, (0..).zip(bits).filter_map(|(index, bits)| Some((place(index), bits?))).collect())
    }

    /// None while it has no tiles.
    fn compile(
        &self,
        block: &VoxelBlock,
        sources: &mut TileSources<'_>,
    ) -> Result<Option<Arc<TileRule>>, String> {
        let ((size, places), mut tiles) = (self.layout(), Vec::new());
        let (columns, rows) = size.to_tuple();
        let mut add = |sheet: usize, tile, bits| {
            tiles.push(RuleTile { tile, bits, weight: self.weights.get(sheet).unwrap_or(1.0) });
        };
        for (sheet, &first) in self.tiles.as_slice().iter().enumerate() {
            let Some(atlas) = sources.atlas else { break };
            for &(place, bits) in &places {
                let slot = atlas.slot_beside(first as usize, place.x as usize, place.y as usize);
                let slot = slot.ok_or_else(|| format!("has a tile rule whose sheet of {columns} by {rows} tiles at slot {first} does not fit in the atlas, so the rule is left out. Give the slot at the sheet's top left."))?;
                add(sheet, Tile::from_bits(slot as u32), bits);
            }
        }
        let mut look = block.textures();
        if places.len() > 1 {
            look.frame_rate = 0.0;
        }
        for (sheet, texture) in (self.tiles.len()..).zip(self.textures.iter_shared()) {
            let Some(texture) = texture else { continue };
            let (pixels, area) = sources.textures.region(&texture);
            let (tile_size, (width, height)) = (area.size / size, area.size.to_tuple());
            if tile_size * size != area.size {
                return Err(format!(
                    "has a tile rule whose {width}x{height} texture is no sheet of {columns} by {rows} tiles, so the rule is left out. Check its match_mode, and leave no space between the tiles."
                ));
            }
            for &(place, bits) in &places {
                let region = Rect2i::new(area.position + place * tile_size, tile_size);
                if let Some(tile) = sources.images.part(pixels.clone(), region, &look) {
                    add(sheet, tile, bits);
                }
            }
        }
        let others = self.joined_blocks.as_slice().iter();
        let others = others.filter_map(|&id| BlockId::new("", id.into()).ok());
        let (mode, joined) =
            (MatchMode::ALL[self.match_mode as usize], others.chain(block.block_id()).collect());
        Ok(TileRule::new(mode, &tiles, joined, self.join_steps).map(Arc::new))
    }
}

#[godot_api]
impl IResource for VoxelTileRule {
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let textures = (property == "textures").then(|| typed_array(&value)).flatten();
        textures.map(|textures| self.set_textures(textures)).is_some()
    }
}

/// `values`, if they are no more than `most` and each is in `range`.
fn check_list(
    name: &'static str,
    values: PackedInt32Array,
    most: i64,
    range: std::ops::RangeInclusive<i64>,
) -> Result<PackedInt32Array, InputError> {
    check_range::<i64>("the size", values.len() as i64, 0..=most)?;
    for &value in values.as_slice() {
        check_range::<i64>(name, value.into(), range.clone())?;
    }
    Ok(values)
}

#[godot_api]
impl VoxelTileRule {
    /// Neighbours do not count, and a sheet is one tile.
    #[constant]
    const MATCH_NONE: i32 = MatchMode::None as i32;
    /// The four neighbours at a face's sides count, and a sheet is 4 by 4 tiles.
    #[constant]
    const MATCH_SIDES: i32 = MatchMode::Sides as i32;
    /// All eight neighbours count, and a sheet is 12 by 4 tiles, as in Godot's "3x3 minimal" template.
    #[constant]
    const MATCH_CORNERS_AND_SIDES: i32 = MatchMode::CornersAndSides as i32;

    #[func]
    fn set_faces(&mut self, faces: i64) {
        self.set(
            "VoxelTileRule.faces",
            |rule| &mut rule.faces,
            check_range("faces", faces, 0..=63),
        );
    }

    #[func]
    fn set_match_mode(&mut self, match_mode: i64) {
        let checked = check_range("match_mode", match_mode, 0..=2);
        self.set("VoxelTileRule.match_mode", |rule| &mut rule.match_mode, checked);
    }

    #[func]
    fn set_tiles(&mut self, tiles: PackedInt32Array) {
        let checked = check_list("a slot", tiles, 256, 0..=(Tile::COUNT - 1).into());
        self.set("VoxelTileRule.tiles", |rule| &mut rule.tiles, checked);
    }

    #[func]
    fn set_textures(&mut self, textures: Array<Option<Gd<Texture2D>>>) {
        let checked = check_range::<i64>("the size", textures.len() as i64, 0..=256);
        self.set("VoxelTileRule.textures", |rule| &mut rule.textures, checked.map(|_| textures));
    }

    #[func]
    fn set_weights(&mut self, weights: PackedFloat32Array) {
        let check = |&weight: &f32| check_number("a weight", weight.into(), 0.0..=1e6).map(drop);
        let checked = weights.as_slice().iter().try_for_each(check).map(|()| weights);
        self.set("VoxelTileRule.weights", |rule| &mut rule.weights, checked);
    }

    #[func]
    fn set_joined_blocks(&mut self, ids: PackedInt32Array) {
        // 0 is allowed, since the inspector adds that first.
        let checked = check_list("an id", ids, 4096, 0..=8_388_607);
        self.set("VoxelTileRule.joined_blocks", |rule| &mut rule.joined_blocks, checked);
    }

    #[func]
    fn set_join_steps(&mut self, join_steps: bool) {
        self.set("VoxelTileRule.join_steps", |rule| &mut rule.join_steps, Ok(join_steps));
    }

    #[func]
    fn set_peering_bits(&mut self, bits: PackedInt32Array) {
        let checked = check_list("a tile's bits", bits, 1024, -1..=255);
        self.set("VoxelTileRule.peering_bits", |rule| &mut rule.peering_bits, checked);
    }

    #[func]
    fn set_columns(&mut self, columns: i64) {
        let checked = check_range("columns", columns, 1..=1024);
        self.set("VoxelTileRule.columns", |rule| &mut rule.columns, checked);
    }
}
