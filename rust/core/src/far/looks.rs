//! The flat colours that blocks have from afar.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::blocks::{AlphaMode, Block, BlockTable};
use crate::meshing::Finish;
use crate::voxel::{BlockId, Cell, Face};

/// What a cell is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    /// Both are sRGB.
    pub top: [u8; 3],
    pub side: [u8; 3],
    /// Below 255 for what blends, such as water.
    pub opacity: u8,
    pub finish: Finish,
    /// The top colour and finish of what shows through it.
    pub bed: Option<([u8; 3], Finish)>,
}

/// How the renderer shows blocks.
#[derive(Default)]
pub struct Colors {
    /// The mean colour and alpha of each slot of the atlas.
    pub tiles: Vec<[u8; 4]>,
    /// Those of the blocks that have a material or a mesh, in place of their tiles and colours.
    pub blocks: FxHashMap<BlockId, [u8; 4]>,
    /// Whether it blends sRGB values, rather than light.
    pub blends_srgb: bool,
}

#[derive(Default)]
pub(super) struct Looks {
    blocks: Arc<BlockTable>,
    colors: Colors,
    known: RefCell<FxHashMap<Cell, Option<Look>>>,
}

impl Looks {
    pub fn new(blocks: Arc<BlockTable>, colors: Colors) -> Self {
        Self { blocks, colors, known: RefCell::default() }
    }

    /// Far meshes are opaque, so what would show through is mixed in.
    pub fn blend(&self, above: Look, below: Look) -> Look {
        let share = f32::from(above.opacity) / 255.0;
        let mix = |own: f32, other: f32| match self.colors.blends_srgb {
            true => share * own + (1.0 - share) * other,
            false => (share * own * own + (1.0 - share) * other * other).sqrt(),
        };
        let top = [0, 1, 2].map(|at| mix(above.top[at].into(), below.top[at].into()) as u8);
        Look { top, side: top, opacity: 255, bed: Some((below.top, below.finish)), ..above }
    }

    /// None for air, and for plants and other shapes that one can walk through.
    pub fn of(&self, cell: Cell) -> Option<Look> {
        *self.known.borrow_mut().entry(cell).or_insert_with(|| {
            let mut blocks =
                cell.shapes().map(|shape| (shape.block(), self.blocks.block(shape.block())));
            blocks
                .find(|(_, block)| block.is_cube() || block.collidable)
                .map(|(id, block)| self.look(cell, id, &block))
        })
    }

    fn look(&self, cell: Cell, id: BlockId, block: &Block) -> Look {
        let own = self.colors.blocks.get(&id).filter(|_| cell.attributes().tile().is_none());
        let [top, side] = [Face::PosY, Face::PosX].map(|face| {
            if let Some(&own) = own {
                return own;
            }
            let tile = cell.attributes().tile().or(block.tile_of(face));
            let mean = tile.and_then(|tile| self.colors.tiles.get(usize::from(tile.get())));
            let mean = mean.copied().unwrap_or([255; 4]);
            [0, 1, 2, 3].map(|at| (u16::from(mean[at]) * u16::from(block.color[at]) / 255) as u8)
        });
        let rgb = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
        let opacity = if block.alpha_mode == AlphaMode::Blend { top[3] } else { 255 };
        let opaque = Block { color: [255; 4], ..*block };
        Look { top: rgb(top), side: rgb(side), opacity, finish: Finish::new(&opaque, 0), bed: None }
    }
}
