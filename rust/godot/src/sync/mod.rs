//! `VoxelSynchronizer`, which runs the core's protocol over Godot's `MultiplayerAPI`.

mod host;
mod linger;
mod network;
mod node;
