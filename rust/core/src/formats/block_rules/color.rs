//! A plausible colour for a name. The values are chosen by eye, as `0xRRGGBB`.

use super::kind::Kind;
use super::words::Words;
use crate::split_mix::split_mix;

const FOLIAGE: u32 = 0x4c8a38;
const CLAY: u32 = 0x9a6048;

#[rustfmt::skip]
const DYES: &[(u32, &str)] = &[
    (0x68b4e0, "light_blue"), (0xa4a4a0, "light_gray light_grey silver"), (0x2c5c24, "dark_green"),
    (0xecece8, "white"), (0x54585c, "gray grey"), (0x202024, "black"), (0x74502c, "brown"),
    (0xb03028, "red"), (0xe88020, "orange"), (0xf0c830, "yellow"), (0x78bc28, "lime"),
    (0x507428, "green"), (0x20909c, "cyan"), (0x3848a8, "blue"), (0x7c34ac, "purple violet"),
    (0xc04cb8, "magenta"), (0xec94b0, "pink"),
];

/// For plants and leaves without a dye in their name.
#[rustfmt::skip]
const PLANTS: &[(u32, &str)] = &[
    (0x8c7450, "dead dry"), (0xf08c28, "fire flame torchflower"), (0xe4e4e4, "cobweb"),
    (0xb83030, "poppy rose wart crimson weeping"), (0xe8cc38, "dandelion sunflower"),
    (0xf0f0e4, "daisy bluet valley cotton"), (0x5078d8, "cornflower geranium tube"),
    (0xc088d0, "allium lilac viola chorus"), (0xe8a8c4, "peony cherry blossom coral petals"),
    (0xc8b058, "wheat"), (0x249488, "warped twisting sprouts"), (0x38603c, "spruce pine"),
];

/// Names whose dye is not their colour.
#[rustfmt::skip]
const BEFORE_DYES: &[(u32, &str)] = &[
    (0xb8682c, "red_sand red_sandstone"), (0x581418, "red_nether"), (0x88b0ec, "blue_ice"),
    (0xccccc4, "silver_sand silver_sandstone"), (CLAY, "potted"),
];

/// What a thing is made of comes before what it is, and a variety before its family.
#[rustfmt::skip]
const MATERIALS: &[(u32, &str)] = &[
    (0x84807c, "dead"), (0x78d8e0, "soul_torch soul_lantern soul_campfire"), (0x54402c, "soul"),
    (0xc4e4dc, "sea_lantern beacon"), (0xe08c24, "pumpkin o_lantern shroomlight honey honeycomb"),
    (0x94602c, "redstone_lamp"), (0xb01c14, "redstone tnt apple"),
    (0xf8d484, "torch lantern lamp meselamp glowstone froglight candle campfire"),
    (0xe86418, "lava magma"), (0x3468c8, "water bubble"), (0xd4e8f0, "glass pane"),
    (0xa4c4f0, "ice"), (0xf4f8f8, "snow snowblock"), (0x74bc5c, "slime"),
    (0x68a048, "grass moss melon cactus papyrus pickle creeper zombie"), (0x848484, "ore stone_with"),
    (0xecc840, "gold goldblock light_weighted mese bell sponge"), (0x68dcd8, "diamond diamondblock"),
    (0x38c060, "emerald"), (0x284898, "lapis"), (0x58a488, "oxidized weathered"),
    (0xbc7050, "copper copperblock bronzeblock lightning"), (0x9068c4, "amethyst"),
    (0xcccccc, "iron steel steelblock tinblock heavy_weighted bar"),
    (0x1c1828, "obsidian coal coalblock sculk"), (0x342e34, "blackstone netherite"),
    (0x4c4c50, "deepslate basalt bedrock anvil cauldron hopper chain"),
    (0xe8e4dc, "quartz calcite bone skeleton cake end_rod mushroom_stem"), (0xc4c4c4, "diorite"),
    (0x987060, "granite dripstone desert_stone desert_cobble desert_stonebrick"),
    (0x38645c, "dark_prismarine"), (0x64a498, "prismarine"), (0xa87ca8, "purpur"),
    (0xdcdca4, "end"), (0x38181c, "nether_brick nether_bricks"), (0x743030, "netherrack wart"),
    (0xdccc9c, "sand sandstone sandstonebrick"), (0x8c6c50, "mud"), (0xa0a0a0, "smooth_stone"),
    (0x442c18, "dark_oak"), (0x745434, "spruce"), (0xc8b47c, "birch aspen pine bamboo scaffolding"),
    (0xa07454, "jungle"), (0x5c4028, "junglewood jungletree"), (0xac5c34, "acacia"),
    (0x783830, "mangrove"), (0xdcb0a8, "cherry"), (0x70344c, "crimson"), (0x2c7068, "warped"),
    (0x7c7c7c, "cobble cobblestone mossycobble gravel tuff furnace dispenser dropper observer smoker lever"),
    (0x8a8a8c, "stone stonebrick andesite piston repeater comparator rail stonecutter grindstone lodestone"),
    (0x9c5444, "brick bricks"), (CLAY, "terracotta pot"), (0xa0a8b4, "clay"),
    (0x80603c, "dirt podzol farmland soil path mycelium"), (0xc0a030, "hay straw"),
    (0xa88450, "oak wood wooden log tree planks fence gate door doors trapdoor ladder sign chest barrel \
        bookshelf table lectern loom composter jukebox note beehive detector"),
    (0xb03028, "bed"), (0xe8e8e4, "wool carpet banner tripwire"),
];

/// In sRGB.
pub(super) fn color(name: &str, words: &Words, kind: Kind) -> [u8; 3] {
    if let Some(color) = name.strip_prefix('#').and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
        return channels(color);
    }
    let dye = words.first(BEFORE_DYES).or_else(|| words.first(DYES));
    let is_plant = matches!(kind, Kind::Plant | Kind::Leaves) || words.has("vine lichen lily_pad");
    let color = dye.or_else(|| match is_plant {
        true => words.first(PLANTS).or(Some(FOLIAGE)),
        false => words.first(MATERIALS),
    });
    // Unknown blocks get a muted colour each, so that they can be told apart.
    let hash = || name.bytes().fold(0, |hash, byte| split_mix(hash ^ u64::from(byte)));
    let color = channels(color.unwrap_or_else(|| 0x707070 + (hash() as u32 & 0x3f3f3f)));

    let has_bark = words.has("log tree jungletree hyphae crimson_stem warped_stem")
        || name.starts_with("minecraft:") && words.has("wood_$");
    let (tint, percent) = if has_bark && !words.has("stripped") {
        if words.has("birch aspen") { (0xe4e4dc, 70) } else { (0x281c10, 45) }
    } else if words.has("terracotta") && !words.has("glazed") {
        (CLAY, 50)
    } else if words.has("mossy mossycobble") {
        (FOLIAGE, 30)
    } else {
        return color;
    };
    let mix =
        |own: u8, tint: u8| (u32::from(own) * (100 - percent) + u32::from(tint) * percent) / 100;
    [0, 1, 2].map(|channel| mix(color[channel], channels(tint)[channel]) as u8)
}

pub(super) fn channels(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}
