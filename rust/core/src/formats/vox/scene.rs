//! The result of reading a file.

use glam::IVec3;
use std::collections::BTreeSet;

use super::document::Document;
use super::graph::{self, Instance};
use super::layer::{self, LayerId};
use super::model::Model;
use super::transform::transform_cell;
use super::{VoxError, VoxMaterial};

/// What is visible in frame 0 of a `.vox` file. A model is stored once, however often it is placed.
#[derive(Debug)]
pub struct VoxScene {
    models: Vec<Model>,
    instances: Vec<Instance>,
    materials: Box<[VoxMaterial; 256]>,
    /// Sorted, and parallel to `layer_names`.
    layer_ids: Vec<LayerId>,
    layer_names: Vec<String>,
}

impl VoxScene {
    /// Reads and checks a whole file, so that nothing can fail afterwards.
    ///
    /// A file whose models are all empty or hidden gives a scene with no voxels.
    ///
    /// # Errors
    ///
    /// If the file is foreign or damaged, or its scene is past a limit.
    pub fn read(bytes: &[u8]) -> Result<Self, VoxError> {
        let document = Document::parse(bytes)?;
        let instances = graph::flatten(&document)?;
        let layer_ids = layers_in_use(&instances);
        Ok(Self {
            layer_names: layer::unique_names(&layer_ids, &document.layers),
            layer_ids,
            instances,
            models: document.models,
            materials: document.materials,
        })
    }

    /// The material for a colour index from [`for_each_voxel`](Self::for_each_voxel).
    pub fn material(&self, index: u8) -> VoxMaterial {
        self.materials[usize::from(index)]
    }

    /// One name for each layer that has visible voxels, in the editor's order; at least one.
    ///
    /// The names are distinct and not empty: an unnamed layer 3 is "Layer 3".
    pub fn layer_names(&self) -> &[String] {
        &self.layer_names
    }

    /// Visits each voxel with its index into [`layer_names`](Self::layer_names), its cell in
    /// Godot's axes and its colour index, which is never 0.
    ///
    /// Where instances overlap a cell is visited more than once, and the winner comes last.
    pub fn for_each_voxel(&self, mut visit: impl FnMut(usize, IVec3, u8)) {
        for instance in &self.instances {
            let layer = self.layer_ids.partition_point(|&id| id < instance.layer);
            for voxel in &self.models[instance.model].voxels {
                let cell = transform_cell(&instance.transform, voxel.cell.as_i64vec3());
                visit(layer, cell.as_ivec3(), voxel.color_index);
            }
        }
    }

    /// The least and greatest cell, in Godot's axes, of each visible instance that has voxels.
    pub fn instance_boxes(&self) -> impl Iterator<Item = (IVec3, IVec3)> + '_ {
        self.instances.iter().map(|instance| instance.bounds)
    }
}

fn layers_in_use(instances: &[Instance]) -> Vec<LayerId> {
    let mut ids: BTreeSet<_> = instances.iter().map(|instance| instance.layer).collect();
    if ids.is_empty() {
        ids.insert(LayerId::default());
    }
    ids.into_iter().collect()
}
