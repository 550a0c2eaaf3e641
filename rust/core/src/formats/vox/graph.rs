//! Flattens the scene graph into placed models, within the limits.

use glam::{DAffine3, IVec3};

use super::VoxError;
use super::document::Document;
use super::layer::LayerId;
use super::limits::{MAX_DEPTH, MAX_INSTANCES, MAX_NODE_VISITS, MAX_VOXELS, in_range};
use super::model::pivot;
use super::node::{NodeId, NodeKind};
use super::transform::{TO_GODOT, transform_cell};

/// From this version on, the earlier of two overlapping instances wins.
const EARLIER_WINS_VERSION: u32 = 200;

/// One visible placement of a model that has voxels.
#[derive(Debug)]
pub(super) struct Instance {
    pub model: usize,
    pub layer: LayerId,
    /// From the model's cells to Godot's.
    pub transform: DAffine3,
    /// The least and greatest cell in Godot's axes, both within the world's range.
    pub bounds: (IVec3, IVec3),
}

/// The visible instances, ordered so that the winner of an overlap comes last.
pub(super) fn flatten(document: &Document) -> Result<Vec<Instance>, VoxError> {
    let mut walk = Walk { document, instances: Vec::new(), path: Vec::new(), visits: 0, voxels: 0 };
    let root = Placement { transform: TO_GODOT, layer: LayerId::default() };
    if document.nodes.is_empty() {
        // Without a graph, further models are the later frames of an animation.
        walk.place(0, root)?;
    } else {
        walk.visit(NodeId::ROOT, root)?;
    }
    if document.version >= EARLIER_WINS_VERSION {
        walk.instances.reverse();
    }
    Ok(walk.instances)
}

/// What a node inherits from its ancestors.
#[derive(Clone, Copy)]
struct Placement {
    transform: DAffine3,
    layer: LayerId,
}

struct Walk<'a> {
    document: &'a Document<'a>,
    instances: Vec<Instance>,
    /// The ancestors of the node being visited.
    path: Vec<NodeId>,
    visits: usize,
    voxels: usize,
}

impl Walk<'_> {
    fn visit(&mut self, id: NodeId, placement: Placement) -> Result<(), VoxError> {
        let node = self.document.nodes.get(&id).ok_or(VoxError::MissingNode(id.0))?;
        self.visits += 1;
        if self.visits > MAX_NODE_VISITS {
            return Err(VoxError::TooManyObjects);
        }
        // A cycle soon reaches the depth limit, so the path needs searching only there.
        if self.path.len() == MAX_DEPTH {
            let is_cycle = self.path.contains(&id);
            return Err(if is_cycle { VoxError::Cycle(id.0) } else { VoxError::TooDeep });
        }
        self.path.push(id);
        if !node.hidden {
            self.expand(&node.kind, placement)?;
        }
        self.path.pop();
        Ok(())
    }

    fn expand(&mut self, kind: &NodeKind, parent: Placement) -> Result<(), VoxError> {
        match *kind {
            NodeKind::Transform { layer: Some(layer), .. } if self.is_hidden(layer) => Ok(()),
            NodeKind::Transform { child, layer, transform } => {
                let transform = parent.transform * transform;
                let layer = layer.unwrap_or(parent.layer);
                self.visit(child, Placement { transform, layer })
            }
            NodeKind::Group { ref children } => {
                children.iter().try_for_each(|&child| self.visit(child, parent))
            }
            NodeKind::Shape { model } => model.map_or(Ok(()), |model| self.place(model, parent)),
        }
    }

    fn is_hidden(&self, layer: LayerId) -> bool {
        self.document.layers.get(&layer).is_some_and(|layer| layer.hidden)
    }

    fn place(&mut self, index: u32, placement: Placement) -> Result<(), VoxError> {
        let model =
            self.document.models.get(index as usize).ok_or(VoxError::MissingModel(index))?;
        let Some((min, max)) = model.bounds else {
            return Ok(());
        };
        self.voxels += model.voxels.len();
        if self.voxels > MAX_VOXELS {
            return Err(VoxError::TooManyVoxels);
        }
        if self.instances.len() == MAX_INSTANCES {
            return Err(VoxError::TooManyObjects);
        }
        let transform =
            placement.transform * DAffine3::from_translation(-pivot(model.size).as_dvec3());
        let [a, b] = [min, max].map(|corner| transform_cell(&transform, corner.as_i64vec3()));
        if !in_range(a) || !in_range(b) {
            return Err(VoxError::OutOfRange);
        }
        let (layer, bounds) = (placement.layer, (a.min(b).as_ivec3(), a.max(b).as_ivec3()));
        self.instances.push(Instance { model: index as usize, layer, transform, bounds });
        Ok(())
    }
}
