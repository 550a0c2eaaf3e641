//! Between a body in global space, and the state that its world keeps of it.

use godot::prelude::*;
use voxel_arena_core::formats::piece::PieceState;
use voxel_arena_core::glam::{DAffine3, DMat3, DQuat, DVec3};

use super::body::Motion;
use super::shapes::rotation_of;
use crate::convert::{ToCore, ToEngine, to_global};
use crate::world::VoxelWorld;

/// Where a world's cells are.
#[derive(Clone, Copy)]
pub struct Frame {
    cell_size: DVec3,
    cells_to_global: DAffine3,
    rotation: DQuat,
}

impl Frame {
    /// None if the world is scaled to nothing.
    pub fn of(world: &Gd<VoxelWorld>) -> Option<Self> {
        let cell_size = world.bind().cell_size().core().as_dvec3();
        let cells_to_global = to_global(world).core() * DAffine3::from_scale(cell_size);
        let is_valid =
            cells_to_global.is_finite() && cells_to_global.matrix3.determinant().is_normal();
        is_valid.then(|| {
            let rotation = DQuat::from_mat3(&rotation_of(cells_to_global.matrix3));
            Self { cell_size, cells_to_global, rotation }
        })
    }

    /// From the cells of `other` to its own.
    pub fn cells_from(&self, other: &Self) -> DAffine3 {
        self.cells_to_global.inverse() * other.cells_to_global
    }

    /// The state of one of its pieces, whose own cells are at `piece`.
    pub fn state_of(&self, piece: &Self, pivot: DVec3, motion: Motion) -> PieceState {
        let to_local = self.rotation.inverse().as_quat();
        PieceState {
            rotation: (self.rotation.inverse() * piece.rotation).as_quat().normalize(),
            linear_velocity: to_local * motion.linear.core(),
            angular_velocity: to_local * motion.angular.core(),
            ..PieceState::at(self.cells_from(piece).transform_point3(pivot))
        }
    }

    /// The global transform of the world inside a piece's body.
    pub fn world_of(&self, state: &PieceState, pivot: DVec3) -> DAffine3 {
        let turn = self.rotation * state.rotation.as_dquat().normalize() * self.rotation.inverse();
        let matrix = DMat3::from_quat(turn) * self.cells_to_global.matrix3;
        let origin = self.cells_to_global.transform_point3(state.position) - matrix * pivot;
        DAffine3::from_mat3_translation(matrix, origin)
            * DAffine3::from_scale(self.cell_size.recip())
    }

    /// The linear and the angular velocity of a piece's body.
    pub fn velocities(&self, state: &PieceState) -> [Vector3; 2] {
        [state.linear_velocity, state.angular_velocity]
            .map(|v| (self.rotation.as_quat() * v).engine())
    }
}
