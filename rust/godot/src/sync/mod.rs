//! `VoxelSynchronizer`, which runs the core's protocol over Godot's `MultiplayerAPI`.

mod network;
mod node;
mod replica;
mod role;
