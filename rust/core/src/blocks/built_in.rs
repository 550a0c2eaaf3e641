use std::sync::OnceLock;

use glam::{IVec3, Vec3};

use super::{Polygon, Shape};
use crate::voxel::{CellBox, Face};

/// A box in sixteenths of a cell: its lowest corner, then its highest.
type Sixteenths = [[i32; 3]; 2];
/// Corners of the cell as `0bXYZ`, anticlockwise seen from outside.
type Corners = &'static [u8];

enum Recipe {
    /// The union of some boxes.
    Boxes(&'static [Sixteenths]),
    /// A core that is stretched to each of these sides where a neighbour joins it.
    Joining(Sixteenths, &'static [Face]),
    /// A post, with rails to each side where a neighbour joins it.
    Fence,
    /// A solid bounded by whole sides of the cell, and by other polygons.
    Sloped(&'static [Face], &'static [Corners]),
    /// Polygons seen from both sides.
    Sheets(&'static [Corners]),
}

const BOTTOM: Sixteenths = [[0, 0, 0], [16, 8, 16]];
const FAR_X: Sixteenths = [[8, 0, 0], [16, 16, 16]];
const FAR_Z: Sixteenths = [[0, 0, 8], [16, 16, 16]];
const FAR_XZ: Sixteenths = [[8, 0, 8], [16, 16, 16]];
const BOTTOM_FAR_X: Sixteenths = [[8, 0, 0], [16, 8, 16]];
const BOTTOM_FAR_Z: Sixteenths = [[0, 0, 8], [16, 8, 16]];
const POST: Sixteenths = [[6, 0, 6], [10, 16, 10]];
const RAILS: [Sixteenths; 2] = [[[7, 6, 7], [9, 8, 9]], [[7, 12, 7], [9, 14, 9]]];
const AROUND: [Face; 4] = [Face::PosX, Face::NegX, Face::PosZ, Face::NegZ];

#[rustfmt::skip]
const RECIPES: [(&str, Recipe); 24] = {
    use Face::{NegX, NegY, NegZ, PosX, PosY, PosZ};
    use Recipe::{Boxes, Fence, Joining, Sheets, Sloped};
    [
        ("cube", Boxes(&[[[0, 0, 0], [16, 16, 16]]])),
        ("slab_bottom", Boxes(&[BOTTOM])),
        ("slab_top", Boxes(&[[[0, 8, 0], [16, 16, 16]]])),
        ("slab_beam", Boxes(&[[[0, 0, 0], [16, 8, 8]]])),
        ("slab_corner", Boxes(&[[[0, 0, 0], [8, 8, 8]]])),
        ("slab_notch", Boxes(&[BOTTOM_FAR_X, BOTTOM_FAR_Z])),
        ("stair", Boxes(&[BOTTOM, FAR_Z])),
        ("stair_corner_inner", Boxes(&[BOTTOM, FAR_X, FAR_Z])),
        ("stair_corner_outer", Boxes(&[BOTTOM, FAR_XZ])),
        ("stair_corner_peak", Boxes(&[BOTTOM_FAR_X, BOTTOM_FAR_Z, FAR_XZ])),
        ("ramp", Sloped(&[NegY, PosZ], &[
            &[0b100, 0b111, 0b101], &[0b000, 0b001, 0b011], &[0b000, 0b011, 0b111, 0b100],
        ])),
        ("ramp_corner_inner", Sloped(&[NegY, PosX, PosZ], &[
            &[0b000, 0b001, 0b011], &[0b000, 0b110, 0b100], &[0b011, 0b111, 0b110], &[0b000, 0b011, 0b110],
        ])),
        ("ramp_tip", Sloped(&[], &[
            &[0b000, 0b011, 0b010], &[0b000, 0b010, 0b110], &[0b010, 0b011, 0b110], &[0b000, 0b110, 0b011],
        ])),
        ("ramp_corner_outer", Sloped(&[NegY], &[
            &[0b100, 0b111, 0b101], &[0b001, 0b101, 0b111], &[0b000, 0b111, 0b100], &[0b000, 0b001, 0b111],
        ])),
        ("ramp_valley", Sloped(&[PosY, NegX, NegZ], &[
            &[0b100, 0b110, 0b111], &[0b001, 0b111, 0b011], &[0b000, 0b100, 0b111], &[0b000, 0b111, 0b001],
        ])),
        ("pole", Boxes(&[POST])),
        ("pipe", Joining([[6, 6, 6], [10, 10, 10]], &Face::ALL)),
        ("wall", Joining(POST, &AROUND)),
        ("cross", Sheets(&[&[0b000, 0b101, 0b111, 0b010], &[0b001, 0b100, 0b110, 0b011]])),
        ("panel", Boxes(&[[[0, 0, 14], [16, 16, 16]]])),
        ("pane", Joining([[7, 0, 7], [9, 16, 9]], &AROUND)),
        ("fence", Fence),
        ("peg", Boxes(&[[[6, 0, 6], [10, 8, 10]]])),
        ("button", Boxes(&[[[6, 0, 6], [10, 2, 10]]])),
    ]
};

/// One of the shapes that need no mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltInShape(u8);

impl BuiltInShape {
    /// Fills its cell.
    pub const CUBE: Self = Self(0);
    const WALL: Self = Self(17);
    const PANE: Self = Self(20);
    const FENCE: Self = Self(21);

    /// Every one, the cube first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..RECIPES.len() as u8).map(Self)
    }

    /// The one that scripts and files call `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|shape| shape.name() == name)
    }

    /// What scripts and files call it.
    pub fn name(self) -> &'static str {
        RECIPES[usize::from(self.0)].0
    }

    /// Whether it grows an arm towards a block of the shape `other`.
    pub(super) fn joins(self, other: Self, is_other_collidable: bool) -> bool {
        match (self, other) {
            (Self::PANE | Self::FENCE, Self::CUBE) => is_other_collidable,
            (Self::PANE | Self::FENCE, Self::WALL) | (Self::WALL, Self::PANE | Self::FENCE) => true,
            _ => other == Self::CUBE || other == self,
        }
    }

    /// Its geometry. One that joins its neighbours asks `has_arm` about the sides of the unturned shape.
    pub fn geometry(self, has_arm: impl Fn(Face) -> bool) -> &'static Shape {
        static BUILT: [[OnceLock<Box<Shape>>; 64]; RECIPES.len()] =
            [const { [const { OnceLock::new() }; _] }; _];
        let recipe = &RECIPES[usize::from(self.0)].1;
        let sides: &[Face] = match recipe {
            Recipe::Joining(_, sides) => sides,
            Recipe::Fence => &AROUND,
            _ => &[],
        };
        let mut arms: usize =
            sides.iter().filter(|&&side| has_arm(side)).map(|side| 1 << side.index()).sum();
        if self == Self::PANE && arms.count_ones() < 2 {
            // A pane at the end of a row, or alone, still spans its cell.
            let axis = if arms >> Face::PosZ.index() == 0 { Face::PosX } else { Face::PosZ };
            arms = 0b11 << axis.index();
        }
        BUILT[usize::from(self.0)][arms].get_or_init(|| Box::new(recipe.build(arms)))
    }
}

impl Recipe {
    fn build(&self, arms: usize) -> Shape {
        let joined = Face::ALL.into_iter().filter(|side| arms >> side.index() & 1 == 1);
        match *self {
            Self::Boxes(boxes) => union(boxes),
            Self::Joining(core, _) => {
                union(&Vec::from_iter(joined.map(|side| stretched(core, side)).chain([core])))
            }
            Self::Fence => {
                // The rails end inside the post. Their union would take four times the triangles.
                let rails = joined.flat_map(|side| RAILS.map(|rail| stretched(rail, side)));
                let parts = rails.chain([POST]).flat_map(|part| union_surface(&[part]));
                Shape::from_polygons(parts.collect())
            }
            Self::Sloped(sides, others) => {
                let sides =
                    sides.iter().map(|side| Polygon::tiled(&side.corners().map(|c| c.as_vec3())));
                Shape::grid_solid(sides.chain(others.iter().map(|c| through(c.iter()))).collect())
            }
            Self::Sheets(sheets) => Shape::from_polygons(
                sheets.iter().flat_map(|c| [through(c.iter()), through(c.iter().rev())]).collect(),
            ),
        }
    }
}

fn through<'a>(corners: impl Iterator<Item = &'a u8>) -> Polygon {
    let point = |&bits: &u8| Vec3::from([2, 1, 0].map(|shift| f32::from(bits >> shift & 1)));
    Polygon::tiled(&corners.map(point).collect::<Vec<_>>())
}

fn stretched(mut core: Sixteenths, side: Face) -> Sixteenths {
    let end = usize::from(side.is_positive());
    core[end][side.axis()] = [0, 16][end];
    core
}

fn union(boxes: &[Sixteenths]) -> Shape {
    match boxes.as_flattened().as_flattened().iter().all(|at| at % 2 == 0) {
        true => Shape::grid_solid(union_surface(boxes)),
        false => Shape::from_polygons(union_surface(boxes)),
    }
}

/// Cuts the cell along every plane of every box, and keeps the walls between the parts that are
/// inside and those that are not. All quads then meet corner to corner.
fn union_surface(boxes: &[Sixteenths]) -> Vec<Polygon> {
    let cuts = [0, 1, 2].map(|axis| {
        let mut cuts: Vec<i32> = boxes.iter().flatten().map(|corner| corner[axis]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    });
    let parts = CellBox::new(IVec3::ZERO, IVec3::from(cuts.each_ref().map(|c| c.len() as i32 - 2)));
    let point = |at: IVec3| IVec3::from([0, 1, 2].map(|axis| cuts[axis][at[axis] as usize]));
    let is_inside = |part: IVec3| {
        let holds = |&[low, high]: &Sixteenths| {
            point(part).cmpge(low.into()).all() && point(part).cmplt(high.into()).all()
        };
        parts.contains(part) && boxes.iter().any(holds)
    };
    let mut polygons = Vec::new();
    for part in parts.cells().filter(|&part| is_inside(part)) {
        for face in Face::ALL.into_iter().filter(|face| !is_inside(part + face.normal())) {
            polygons
                .push(Polygon::tiled(&face.corners().map(|c| point(part + c).as_vec3() / 16.0)));
        }
    }
    polygons
}
