//! The scene graph's nodes as they stand at frame 0.

use glam::{I64Vec3, IVec3};

use super::fields::{Dict, Fields, parse_number};
use super::layer::LayerId;
use super::transform::{Rotation, Transform};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);
}

pub(super) struct Node {
    pub hidden: bool,
    pub kind: NodeKind,
}

pub(super) enum NodeKind {
    Transform { child: NodeId, layer: Option<LayerId>, transform: Transform },
    Group { children: Box<[NodeId]> },
    Shape { model: Option<u32> },
}

impl Node {
    pub fn parse_transform(fields: Fields) -> Option<(NodeId, Self)> {
        Self::parse(fields, |fields| {
            let (child, _reserved, layer) = (fields.u32()?, fields.u32()?, fields.u32()?);
            let frame = first_frame(fields, |fields| fields.dict().map(|dict| (dict, dict)))?;
            Some(NodeKind::Transform {
                child: NodeId(child),
                layer: LayerId::from_stored(layer),
                transform: frame_transform(frame.unwrap_or_default())?,
            })
        })
    }

    pub fn parse_group(fields: Fields) -> Option<(NodeId, Self)> {
        Self::parse(fields, |fields| {
            let ids = fields.words()?.iter();
            let children = ids.map(|&id| NodeId(u32::from_le_bytes(id))).collect();
            Some(NodeKind::Group { children })
        })
    }

    pub fn parse_shape(fields: Fields) -> Option<(NodeId, Self)> {
        Self::parse(fields, |fields| {
            let model = first_frame(fields, |fields| Some((fields.u32()?, fields.dict()?)))?;
            Some(NodeKind::Shape { model })
        })
    }

    fn parse(
        mut fields: Fields,
        parse_kind: impl FnOnce(&mut Fields) -> Option<NodeKind>,
    ) -> Option<(NodeId, Self)> {
        let id = NodeId(fields.u32()?);
        let hidden = fields.dict()?.flag("_hidden");
        let kind = parse_kind(&mut fields)?;
        Some((id, Self { hidden, kind }))
    }
}

/// Reads a list of keyframes and keeps the earliest: `None` if damaged, `Some(None)` if empty.
fn first_frame<'a, T>(
    fields: &mut Fields<'a>,
    parse_frame: impl Fn(&mut Fields<'a>) -> Option<(T, Dict<'a>)>,
) -> Option<Option<T>> {
    let mut first: Option<(u32, T)> = None;
    for _ in 0..fields.u32()? {
        let (value, attributes) = parse_frame(fields)?;
        let time = attributes.number("_f").unwrap_or(0);
        if first.as_ref().is_none_or(|(earliest, _)| time < *earliest) {
            first = Some((time, value));
        }
    }
    Some(first.map(|(_, value)| value))
}

fn frame_transform(frame: Dict) -> Option<Transform> {
    Some(Transform {
        rotation: frame.get("_r").map_or(Some(Rotation::IDENTITY), parse_rotation)?,
        translation: frame.get("_t").map_or(Some(I64Vec3::ZERO), parse_translation)?,
    })
}

fn parse_rotation(text: &[u8]) -> Option<Rotation> {
    Rotation::from_byte(parse_number(text)?)
}

fn parse_translation(text: &[u8]) -> Option<I64Vec3> {
    let mut words = str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut number = || words.next()?.parse().ok();
    let translation = IVec3::new(number()?, number()?, number()?);
    words.next().is_none().then_some(translation.as_i64vec3())
}
