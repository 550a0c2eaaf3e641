//! Everything that a file says, before its scene graph is followed.

use glam::UVec3;
use std::collections::BTreeMap;

use super::chunk::{self, Chunk};
use super::fields::Fields;
use super::layer::{Layer, LayerId};
use super::model::{self, Model};
use super::node::{Node, NodeId};
use super::{VoxError, VoxMaterial, material_chunk};

pub(super) struct Document<'a> {
    pub version: u32,
    pub models: Vec<Model>,
    // Ordered maps, because a file picks the ids and could make them collide in a fast hash.
    pub nodes: BTreeMap<NodeId, Node>,
    pub layers: BTreeMap<LayerId, Layer<'a>>,
    /// By colour index.
    pub materials: Box<[VoxMaterial; 256]>,
    /// A `SIZE` chunk that awaits its `XYZI` chunk.
    pending_size: Option<UVec3>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, VoxError> {
        let (version, mut chunks) = chunk::open(bytes)?;
        let mut document = Self {
            version,
            models: Vec::new(),
            nodes: BTreeMap::new(),
            layers: BTreeMap::new(),
            materials: Box::new([VoxMaterial::plain([0; 3]); 256]),
            pending_size: None,
        };
        document.set_colors(dot_vox::DEFAULT_PALETTE.iter().map(Into::into));
        while !chunks.rest().is_empty() {
            document.add(Chunk::parse(&mut chunks).ok_or(VoxError::Truncated)?)?;
        }
        if document.pending_size.is_some() {
            return Err(VoxError::NoVoxelData);
        }
        if document.models.is_empty() {
            return Err(VoxError::NoModel);
        }
        Ok(document)
    }

    fn add(&mut self, Chunk { id, content, .. }: Chunk<'a>) -> Result<(), VoxError> {
        let damaged = VoxError::DamagedChunk(id);
        match &id {
            b"SIZE" => {
                let size = model::parse_size(content).ok_or(damaged)?;
                if self.pending_size.replace(size).is_some() {
                    return Err(VoxError::NoVoxelData);
                }
            }
            b"XYZI" => {
                let parts = self.pending_size.take().zip(model::parse_voxels(content));
                let (size, voxels) = parts.ok_or(damaged)?;
                self.models.push(Model::new(size, voxels)?);
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (id, node) = Node::parse(&id, content).ok_or(damaged)?;
                if self.nodes.insert(id, node).is_some() {
                    return Err(VoxError::DuplicateNode(id.0));
                }
            }
            b"LAYR" => self.layers.extend([Layer::parse(content).ok_or(damaged)?]),
            b"RGBA" => self.set_colors(parse_colors(content).ok_or(damaged)?),
            b"MATL" => self.set_finish(material_chunk::parse(content).ok_or(damaged)?),
            b"MATT" => self.set_finish(material_chunk::parse_legacy(content).ok_or(damaged)?),
            // That includes `IMAP`, which only reorders the editor's palette panel.
            _ => {}
        }
        Ok(())
    }

    /// The first stored colour belongs to index 1. MagicaVoxel does not render the alpha.
    fn set_colors(&mut self, colors: impl Iterator<Item = [u8; 4]>) {
        for (material, [r, g, b, _]) in self.materials[1..].iter_mut().zip(colors) {
            material.color = [r, g, b];
        }
    }

    /// Sets all but the colour. MagicaVoxel also writes an index 256, which no voxel can use.
    fn set_finish(&mut self, (index, finish): (u32, VoxMaterial)) {
        if let Some(material) = self.materials.get_mut(index as usize) {
            *material = VoxMaterial { color: material.color, ..finish };
        }
    }
}

/// The 256th entry is never used, so a palette that leaves it out is complete.
fn parse_colors(mut fields: Fields<'_>) -> Option<impl Iterator<Item = [u8; 4]>> {
    Some(fields.bytes(255 * 4)?.as_chunks().0.iter().copied())
}
