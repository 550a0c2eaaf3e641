//! The scene graph's nodes as they stand at frame 0.

use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::fields::{Dict, Fields, parse_number};
use super::layer::LayerId;
use super::transform::rotation_from_byte;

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
    Transform { child: NodeId, layer: Option<LayerId>, transform: DAffine3 },
    Group { children: Box<[NodeId]> },
    Shape { model: Option<u32> },
}

impl Node {
    /// Reads an `nTRN`, an `nGRP` or an `nSHP` chunk.
    pub fn parse(chunk_id: &[u8; 4], mut fields: Fields) -> Option<(NodeId, Self)> {
        let id = NodeId(fields.u32()?);
        let hidden = fields.dict()?.flag("_hidden");
        let kind = match chunk_id {
            b"nTRN" => {
                let (child, _reserved, layer) = (fields.u32()?, fields.u32()?, fields.u32()?);
                let frame = first_frame(&mut fields, |f| f.dict().map(|dict| (dict, dict)))?;
                NodeKind::Transform {
                    child: NodeId(child),
                    layer: LayerId::from_stored(layer),
                    transform: frame_transform(frame.unwrap_or_default())?,
                }
            }
            b"nGRP" => {
                let ids = fields.words()?.iter().map(|&id| NodeId(u32::from_le_bytes(id)));
                NodeKind::Group { children: ids.collect() }
            }
            _ => {
                let model = first_frame(&mut fields, |f| Some((f.u32()?, f.dict()?)))?;
                NodeKind::Shape { model }
            }
        };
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

fn frame_transform(frame: Dict) -> Option<DAffine3> {
    let parse_rotation = |text| rotation_from_byte(parse_number(text)?);
    Some(DAffine3 {
        matrix3: frame.get("_r").map_or(Some(DMat3::IDENTITY), parse_rotation)?,
        translation: frame.get("_t").map_or(Some(DVec3::ZERO), parse_translation)?,
    })
}

fn parse_translation(text: &[u8]) -> Option<DVec3> {
    let mut words = str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut number = || words.next()?.parse().ok();
    let translation = IVec3::new(number()?, number()?, number()?);
    words.next().is_none().then_some(translation.as_dvec3())
}
