//! What a block id looks like, and its shape.

mod built_in;
mod coverage;
mod destruction;
mod light;
mod motion;
mod names;
mod path;
mod shape;
mod table;
mod tile_rule;
mod volume;

pub use built_in::BuiltInShape;
pub use coverage::Coverage;
pub use destruction::{BlockDestruction, Support};
pub use light::BlockLight;
pub use motion::BlockMotion;
pub use names::{BlockNames, IdMap, NameTable, NamedBlock, StoredBlock};
pub use path::BlockPath;
pub use shape::{Facet, MaterialId, OrientedShape, Plane, Polygon, Shape, ShapeVertex};
pub use table::{AlphaMode, Block, BlockTable, FaceRules, ShapeId};
pub use tile_rule::{MatchMode, RuleTile, TileRule};
