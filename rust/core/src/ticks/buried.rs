//! Falling blocks that an undo would write over: those that fell into the hole that it fills.

use std::collections::VecDeque;

use glam::IVec3;

use super::rules::{Kind, TickRules};
use crate::layer::{Direction, Editable, Layer, LayerPatch};
use crate::voxel::{Cell, CellBox, InputError, Metadata};

/// World cells and what they held, by column and from the bottom up.
pub struct Buried(Vec<(IVec3, Cell, Option<Metadata>)>);

impl Buried {
    /// Finds them, before the patch is played.
    pub(crate) fn find(
        layer: &Layer,
        rules: &TickRules,
        patch: &LayerPatch,
        direction: Direction,
    ) -> Self {
        let ((expected, written), position, mut found) =
            (patch.sides(direction), layer.placement().position, Vec::new());
        for (coords, _) in written.chunks() {
            if rules
                .summary(layer, written.size().cells_of(coords).translated(position))
                .has_falling
            {
                for (at, ..) in written.only(coords).voxels() {
                    let cell = layer.grid().get(at);
                    if rules.kind(cell) == Kind::Falling && expected.get(at).is_air() {
                        found.push((at + position, cell, layer.grid().metadata(at).cloned()));
                    }
                }
            }
        }
        found.sort_unstable_by_key(|(at, ..)| [at.x, at.z, at.y]);
        Self(found)
    }

    /// Puts them on top of what was written, and under the falling blocks that stood on them.
    pub(crate) fn lift(
        self,
        layer: &mut impl Editable,
        rules: &TickRules,
    ) -> Result<(), InputError> {
        let (mut buried, mut lifted, mut at) =
            (self.0.into_iter().peekable(), VecDeque::new(), IVec3::ZERO);
        while let Some(next) =
            if lifted.is_empty() { buried.peek().map(|next| next.0) } else { Some(at + IVec3::Y) }
        {
            at = next;
            lifted.extend(
                buried.next_if(|next| next.0 == at).map(|(_, cell, metadata)| (cell, metadata)),
            );
            layer.load_area(CellBox::single(at).within_limits("a fallen block")?)?;
            let held = (layer.layer().get(at)?, layer.layer().metadata(at)?.cloned());
            match rules.kind(held.0) {
                Kind::Still => continue,
                Kind::Falling => lifted.push_back(held),
                Kind::Open | Kind::Fluid(..) => {}
            }
            if let Some((cell, metadata)) = lifted.pop_front() {
                layer.write(at, cell)?;
                layer.set_metadata(at, metadata)?;
            }
        }
        Ok(())
    }
}
