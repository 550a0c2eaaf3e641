//! What the numeric ids and data values of a `.schematic` mean, as the names of later versions.

/// Ten ids to a line, from 0. The data value picks among variants: those between bars, or a wood
/// for `*`, or a dye for `%`. `-` is an id without a block.
const NAMES: &str = "\
air stone|granite|polished_granite|diorite|polished_diorite|andesite|polished_andesite grass_block dirt|coarse_dirt|podzol cobblestone *_planks *_sapling bedrock water water
lava lava sand|red_sand gravel gold_ore iron_ore coal_ore oak_log|spruce_log|birch_log|jungle_log oak_leaves|spruce_leaves|birch_leaves|jungle_leaves sponge|wet_sponge
glass lapis_ore lapis_block dispenser sandstone|chiseled_sandstone|cut_sandstone note_block red_bed powered_rail detector_rail sticky_piston
cobweb dead_bush|grass|fern dead_bush piston piston_head %_wool moving_piston dandelion poppy|blue_orchid|allium|azure_bluet|red_tulip|orange_tulip|white_tulip|pink_tulip|oxeye_daisy brown_mushroom
red_mushroom gold_block iron_block - smooth_stone_slab|sandstone_slab|petrified_oak_slab|cobblestone_slab|brick_slab|stone_brick_slab|nether_brick_slab|quartz_slab bricks tnt bookshelf mossy_cobblestone obsidian
torch fire spawner oak_stairs chest redstone_wire diamond_ore diamond_block crafting_table wheat
farmland furnace furnace oak_sign oak_door ladder rail cobblestone_stairs oak_wall_sign lever
stone_pressure_plate iron_door oak_pressure_plate redstone_ore redstone_ore redstone_torch redstone_torch stone_button snow ice
snow_block cactus clay sugar_cane jukebox oak_fence carved_pumpkin netherrack soul_sand glowstone
nether_portal jack_o_lantern cake repeater repeater %_stained_glass oak_trapdoor infested_stone|infested_cobblestone|infested_stone_bricks|infested_mossy_stone_bricks|infested_cracked_stone_bricks|infested_chiseled_stone_bricks stone_bricks|mossy_stone_bricks|cracked_stone_bricks|chiseled_stone_bricks brown_mushroom_block
red_mushroom_block iron_bars glass_pane melon pumpkin_stem melon_stem vine oak_fence_gate brick_stairs stone_brick_stairs
mycelium lily_pad nether_bricks nether_brick_fence nether_brick_stairs nether_wart enchanting_table brewing_stand cauldron end_portal
end_portal_frame end_stone dragon_egg redstone_lamp redstone_lamp - *_slab cocoa sandstone_stairs emerald_ore
ender_chest tripwire_hook tripwire emerald_block spruce_stairs birch_stairs jungle_stairs command_block beacon cobblestone_wall|mossy_cobblestone_wall
flower_pot carrots potatoes oak_button skeleton_skull anvil trapped_chest light_weighted_pressure_plate heavy_weighted_pressure_plate comparator
comparator daylight_detector redstone_block nether_quartz_ore hopper quartz_block|chiseled_quartz_block|quartz_pillar|quartz_pillar|quartz_pillar quartz_stairs activator_rail dropper %_terracotta
%_stained_glass_pane acacia_leaves|dark_oak_leaves acacia_log|dark_oak_log acacia_stairs dark_oak_stairs slime_block barrier iron_trapdoor prismarine|prismarine_bricks|dark_prismarine sea_lantern
hay_block %_carpet terracotta coal_block packed_ice sunflower|lilac|tall_grass|large_fern|rose_bush|peony white_banner white_wall_banner daylight_detector red_sandstone|chiseled_red_sandstone|cut_red_sandstone
red_sandstone_stairs - red_sandstone_slab spruce_fence_gate birch_fence_gate jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence birch_fence
jungle_fence dark_oak_fence acacia_fence spruce_door birch_door jungle_door acacia_door dark_oak_door end_rod chorus_plant
chorus_flower purpur_block purpur_pillar purpur_stairs - purpur_slab end_stone_bricks beetroots dirt_path end_gateway
repeating_command_block chain_command_block frosted_ice magma_block nether_wart_block red_nether_bricks bone_block structure_void observer";

const WOODS: &str = "oak spruce birch jungle acacia dark_oak";
const DYES: &str = "white orange magenta light_blue yellow lime pink gray light_gray cyan purple \
    blue brown green red black";
/// Each has the variants of the single slab whose id is the next.
const DOUBLE_SLABS: [usize; 4] = [43, 125, 181, 204];
const TALL_PLANT: usize = 175;

/// Doors and tall plants, whose upper half has 8 in its data and shares the rest with the lower.
pub(super) fn is_two_cells_high(id: usize) -> bool {
    matches!(id, 64 | 71 | TALL_PLANT | 193..=197)
}

/// The name and the properties, unless the id is not one of the game's own.
pub(super) fn state(id: usize, data: u8, other_half: u8) -> Option<(String, String)> {
    let (data, upper) = if is_two_cells_high(id) && data & 8 != 0 {
        (other_half, data)
    } else {
        (data, other_half)
    };
    let data = usize::from(data);
    let name = name(id, data)?;
    let properties = properties(id, &name, data, upper);
    let name = match name.strip_suffix("torch") {
        Some(kind) if (1..=4).contains(&data) => format!("{kind}wall_torch"),
        _ if data >= 12 => name.replace("_log", "_wood"),
        _ => name,
    };
    Some((name, properties))
}

/// The data's higher bits say other things, such as the orientation.
fn variant(variants: &str, separator: char, data: usize) -> &str {
    let variants = Vec::from_iter(variants.split(separator));
    variants.get(data % variants.len().next_power_of_two()).unwrap_or(&variants[0])
}

fn name(id: usize, data: usize) -> Option<String> {
    let entry = match id {
        219..=234 => return Some(format!("{}_shulker_box", variant(DYES, ' ', id - 219))),
        235..=250 => return Some(format!("{}_glazed_terracotta", variant(DYES, ' ', id - 235))),
        251 => "%_concrete",
        252 => "%_concrete_powder",
        255 => "structure_block",
        _ => NAMES.split_ascii_whitespace().nth(id + usize::from(DOUBLE_SLABS.contains(&id)))?,
    };
    let name = variant(entry, '|', data).replace('*', variant(WOODS, ' ', data));
    Some(name.replace('%', variant(DYES, ' ', data)))
}

fn properties(id: usize, name: &str, data: usize, upper: u8) -> String {
    let facing = |order: &str| format!("facing={}", variant(order, ' ', data));
    let flag = |bit: usize, text: &'static str| if data & bit == 0 { "" } else { text };
    let mut properties = match name.rsplit('_').next().unwrap_or_default() {
        "stairs" => facing("east west south north") + flag(4, ",half=top"),
        "slab" if DOUBLE_SLABS.contains(&id) => "type=double".into(),
        "slab" => flag(8, "type=top").into(),
        "trapdoor" => {
            facing("north south west east") + flag(4, ",open=true") + flag(8, ",half=top")
        }
        "door" => {
            let hinge = if upper & 1 == 0 { "" } else { ",hinge=right" };
            facing("east south west north") + flag(4, ",open=true") + hinge
        }
        "torch" => facing("up east west south north"),
        "button" | "lever" => facing("down east west south north up up down"),
        "bed" | "gate" | "hook" | "pumpkin" => facing("south west north east"),
        "ladder" | "chest" | "furnace" | "dispenser" | "dropper" | "piston" | "head" | "skull"
        | "observer" | "rod" => facing("down up north south west east"),
        "sign" | "banner" if name.contains("wall") => facing("down up north south west east"),
        "vine" => {
            [flag(1, "south=true,"), flag(2, "west=true,"), flag(4, "north=true,")].concat()
                + flag(8, "east=true")
        }
        "water" | "lava" => format!("level={data}"),
        _ => match id {
            17 | 162 | 170 | 202 | 216 => format!("axis={}", variant("y x z", ' ', data >> 2)),
            155 => format!("axis={}", variant("y y y x z", ' ', data)),
            91 | 235..=250 => facing("south west north east"),
            _ => String::new(),
        },
    };
    properties.push_str(match id {
        62 | 124 => ",lit=true",
        75 | 123 => ",lit=false",
        _ => "",
    });
    properties
}
