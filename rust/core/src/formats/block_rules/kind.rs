//! The form of a block.

use super::words::Words;

/// What decides a block's shape, and how its state turns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Cube,
    Invisible,
    Leaves,
    Fluid,
    Plant,
    Slab,
    Stair,
    InnerStair,
    OuterStair,
    Fence,
    Gate,
    Wall,
    Pane,
    Pole,
    Door,
    Trapdoor,
    /// Lies flat on the floor.
    Carpet,
    /// Lies flat on a wall.
    Hanging,
    /// Small, and stands on any side of its cell.
    Fixture,
    Button,
}

/// Earlier rules keep `potted_fern`, `grass_block` and `sea_lantern` from later ones.
#[rustfmt::skip]
const RULES: &[(Kind, &str)] = &[
    (Kind::Invisible, "barrier minecraft_light_$"),
    (Kind::Slab, "slab"),
    (Kind::Stair, "stair stairs"),
    (Kind::Trapdoor, "trapdoor"),
    (Kind::Door, "door doors_hidden"),
    (Kind::Gate, "gate"),
    (Kind::Fence, "fence"),
    (Kind::Pane, "pane bars xpanes"),
    (Kind::Button, "button lever hook"),
    (Kind::Fixture, "potted pot torch"),
    (Kind::Plant, "cave_vines twisting_vines weeping_vines"),
    (Kind::Hanging, "ladder wall_sign sign_wall wall_banner wall_fan vine lichen vein"),
    (Kind::Carpet, "carpet plate rail carts wire tripwire repeater comparator lily_pad waterlily \
        petals litter minecraft_snow_$ default_snow_$"),
    (Kind::Wall, "wall_$ walls"),
    (Kind::Leaves, "leaves needles"),
    (Kind::Cube, "block with path cauldron sea_lantern o_lantern planks mosaic piston wool soil \
        straw mushroom_stem crimson_stem warped_stem mangrove_roots"),
    (Kind::Fluid, "water lava bubble_column"),
    (Kind::Fixture, "lantern candle head skull pickle bud cluster bell cocoa apple egg brewing sign"),
    (Kind::Pole, "rod chain bamboo banner pointed post papyrus"),
    (Kind::Slab, "bed campfire cake stonecutter detector sensor enchanting"),
    (Kind::Plant, "grass junglegrass seagrass fern sapling bush shrub flower flowers plant stem kelp \
        cane coral fan roots sprouts fungus mushroom propagule azalea dripleaf blossom crop wheat \
        cotton carrots potatoes beetroots wart poppy dandelion orchid allium bluet tulip daisy \
        cornflower lily rose lilac peony sunflower torchflower cobweb fire flame"),
];

impl Kind {
    pub fn of(words: &Words) -> Self {
        match words.first(RULES).unwrap_or(Self::Cube) {
            Self::Stair if words.has("inner") => Self::InnerStair,
            Self::Stair if words.has("outer") => Self::OuterStair,
            kind => kind,
        }
    }

    /// The name of a built-in shape.
    pub fn shape(self) -> &'static str {
        match self {
            Self::Cube | Self::Invisible | Self::Leaves | Self::Fluid => "cube",
            Self::Plant => "cross",
            Self::Slab => "slab_bottom",
            Self::Stair => "stair",
            Self::InnerStair => "stair_corner_inner",
            Self::OuterStair => "stair_corner_outer",
            Self::Fence | Self::Gate => "fence",
            Self::Wall => "wall",
            Self::Pane => "pane",
            Self::Pole => "pole",
            Self::Door | Self::Trapdoor | Self::Carpet | Self::Hanging => "panel",
            Self::Fixture => "peg",
            Self::Button => "button",
        }
    }

    /// A new door or gate has no second block to open into, so it must not shut a house.
    pub fn collides(self) -> bool {
        use Kind::{Button, Carpet, Door, Fixture, Fluid, Gate, Hanging, Plant};
        ![Button, Carpet, Door, Fixture, Fluid, Gate, Hanging, Plant].contains(&self)
    }
}
