//! The new block for a name.

use super::BlockState;
use super::color::{channels, color};
use super::kind::Kind;
use super::words::Words;
use crate::blocks::{AlphaMode, BlockLight, BlockNames, StoredBlock};
use crate::formats::save::SavedBlock;
use crate::voxel::BlockId;

const WARM: u32 = 0xffd8a0;

/// The level and the colour of a light.
#[rustfmt::skip]
const LIGHTS: &[((u8, u32), &str)] = &[
    ((0, 0), "off unlit coral"),
    ((10, 0x90e8ff), "soul_torch soul_wall_torch soul_lantern soul_fire soul_campfire"),
    ((7, 0xff5030), "redstone_torch redstone_wall_torch"),
    ((15, 0xd8f4ff), "sea_lantern beacon conduit end_rod minecraft_light_$"),
    ((15, 0xffb070), "lava fire flame campfire"),
    ((15, WARM), "lantern lamp meselamp glowstone froglight shroomlight post_light"),
    ((14, WARM), "torch furnace_active"),
    ((10, 0xc080ff), "nether_portal crying"),
    ((6, WARM), "candle glow pickle magma"),
];

/// These shine only in a state with `lit=true`, which others have when they are merely powered.
const OVENS: &str = "furnace smoker bulb";

const OPACITIES: &[(f32, &str)] = &[
    (1.0, "packed_ice blue_ice cauldron"),
    (0.55, "stained tinted"),
    (0.3, "glass pane"),
    (0.7, "water bubble_column ice slime honey_block nether_portal cobweb"),
];

/// An opaque cube with every other setting at its default. `color` is in sRGB.
pub fn plain_block(id: BlockId, name: String, color: [u8; 3]) -> SavedBlock {
    let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
    let cube = SavedBlock::placeholder(StoredBlock { id, original_id: id, name });
    SavedBlock { color: [red, green, blue, 1.0], ..cube }
}

/// The block for `name`, which a file has in these `states`.
pub fn definition(id: BlockId, name: &str, states: &[&BlockState]) -> SavedBlock {
    // The digits of a colour could spell a word, such as "bed".
    let words = Words::of(if name.starts_with('#') { "" } else { name });
    let kind = Kind::of(&words);
    let mut block = plain_block(id, name.into(), color(name, &words, kind));
    block.shape = kind.shape().into();
    block.collidable = kind.collides() && !words.has("minecraft_light_$ nether_portal");
    block.motion.is_displaceable = kind == Kind::Plant;
    block.path.is_climbable = words.has("ladder vine vines scaffolding");
    block.collidable &= !block.path.is_climbable;
    if let Some(opacity) = words.first(OPACITIES).filter(|&opacity| opacity < 1.0) {
        (block.alpha_mode, block.color[3], block.roughness) = (AlphaMode::Blend, opacity, 0.15);
    }
    block.light = light(&words, states);
    block.emission_energy = f32::from(block.light.emission) / f32::from(BlockLight::MAX);
    match kind {
        Kind::Invisible => (block.alpha_mode, block.color[3]) = (AlphaMode::Cutout, 0.0),
        Kind::Leaves => (block.alpha_mode, block.light.absorption) = (AlphaMode::Cutout, Some(1)),
        Kind::Fluid if words.has("lava") => {
            (block.motion.fluid_reach, block.motion.fluid_delay) = (3, 30);
            (block.light.absorption, block.path.cost) = (Some(1), f32::INFINITY);
        }
        Kind::Fluid => {
            (block.motion.fluid_reach, block.motion.fluid_renews) = (7, true);
            (block.double_sided, block.path.cost) = (true, 4.0);
        }
        _ => {}
    }
    block
}

/// A block for each newly used placeholder whose name could be from a model file, under its id.
/// Databases and peers have only the names of the blocks that an import added.
pub fn stand_ins(names: &BlockNames) -> Vec<SavedBlock> {
    let mut blocks = names.stored(names.take_used());
    blocks.retain(|StoredBlock { id, name, .. }| {
        !names.has_id(*id) && (name.contains(':') || name.starts_with('#'))
    });
    // The other placeholders of a name then find its block.
    blocks.sort_by(|a, b| a.name.cmp(&b.name));
    blocks.dedup_by(|a, b| a.name == b.name);
    let define = |StoredBlock { id, name, .. }: &StoredBlock| {
        definition(*id, name, &[&BlockState::new(name, "")])
    };
    blocks.iter().map(define).collect()
}

/// One block serves all states, so it shines if any of them does.
fn light(words: &Words, states: &[&BlockState]) -> BlockLight {
    let is_lit = states.iter().any(|state| state.is("lit", "true"));
    let is_out = states.iter().all(|state| state.is("lit", "false"));
    let light = words.first(LIGHTS).or((is_lit && words.has(OVENS)).then_some((13, WARM)));
    match light {
        Some((emission @ 1.., color)) if !is_out => {
            let color = channels(color).map(|channel| f32::from(channel) / 255.0);
            BlockLight { emission, color, absorption: None }
        }
        _ => BlockLight::default(),
    }
}
