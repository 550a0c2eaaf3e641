//! The cell for a state. In Minecraft, north is -Z and east is +X.

use super::BlockState;
use super::kind::Kind;
use super::words::Words;
use crate::blocks::BlockMotion;
use crate::voxel::Face::{self, NegX, NegY, NegZ, PosX, PosY, PosZ};
use crate::voxel::{Attributes, BlockId, Cell, PackedVoxel, Transform};

/// In the order of [`Face::ALL`].
const DIRECTIONS: [&str; 6] = ["east", "west", "up", "down", "south", "north"];

/// How a state places its block, in either game.
enum Pose {
    /// The block under a transform, and maybe under a second one too.
    Turned(Transform, Option<Transform>),
    /// Against a side of the cell, and maybe a second one. A panel lies against +Z.
    Mounted(Face, Option<Face>),
    /// Against the first side, with its hinge, at -X, along the second.
    Hinged(Face, Face),
    /// A fluid, this far from its source.
    Flowing(u8),
}

/// The cell that shows `state` with the block `id`, whose built-in shape has the name `shape`.
///
/// A user's block may have another shape than its name suggests. It is then never merged with
/// itself, or tipped over to lie against a side. `open` is the block for its open state, if it is a door.
pub fn cell(state: &BlockState, id: BlockId, shape: &str, open: Option<BlockId>) -> Cell {
    let words = Words::of(state.name());
    let kind = Kind::of(&words);
    let pose = match state.number("param2") {
        Some(param2) => luanti_pose(param2, kind, &words),
        None => minecraft_pose(state, kind, &words, open.is_some()),
    };
    let id = open.filter(|_| state.is("open", "true")).unwrap_or(id);
    let is_top_slab = kind == Kind::Slab && shape == "slab_top";
    let has_shape = shape == kind.shape() || is_top_slab;
    let against = |side: Face| match shape {
        "peg" | "button" => standing(side.opposite()),
        _ if side.axis() == 1 && shape != "panel" => Transform::IDENTITY,
        _ => looking(side),
    };
    let (first, second, distance) = match pose {
        Pose::Turned(first, second) => (first, second, 0),
        Pose::Mounted(first, second) => (against(first), second.map(against), 0),
        Pose::Hinged(side, hinge) => {
            let fits = |t: &Transform| t.face(PosZ) == side && t.face(NegX) == hinge;
            let upright = Transform::all().find(|t| fits(t) && t.face(PosY) != NegY);
            (upright.unwrap_or_default(), None, 0)
        }
        Pose::Flowing(distance) => (Transform::IDENTITY, None, distance),
    };
    let upright = if is_top_slab { Transform::FLIP_Y } else { Transform::IDENTITY };
    let voxel = |transform| PackedVoxel::new(id, upright.then(transform));
    let shapes = [Some(voxel(first)), second.filter(|_| has_shape).map(voxel)];
    Cell::new(shapes, Attributes::default().with_flow_distance(distance))
}

/// The rotation that sends the top to `up`, and +Z to `front`.
fn rotation(up: Face, front: Face) -> Transform {
    let fits = |t: &Transform| !t.is_mirrored() && t.face(PosY) == up && t.face(PosZ) == front;
    Transform::all().find(fits).unwrap_or_default()
}

/// Sends +Z to `front`, and stays upright if it can.
fn looking(front: Face) -> Transform {
    rotation(if front.axis() == 1 { NegZ } else { PosY }, front)
}

fn standing(up: Face) -> Transform {
    rotation(up, if up.axis() == 2 { NegY } else { PosZ })
}

fn left_of(front: Face) -> Face {
    Transform::TURN_90.face(front)
}

fn minecraft_pose(state: &BlockState, kind: Kind, words: &Words, opens: bool) -> Pose {
    let facing = Face::ALL.into_iter().find(|face| state.is("facing", DIRECTIONS[face.index()]));
    let front = facing.unwrap_or(PosZ);
    let towards =
        |is_right: bool| if is_right { left_of(front).opposite() } else { left_of(front) };
    let (is_top, is_open) =
        (state.is("half", "top") || state.is("type", "top"), state.is("open", "true"));
    let flip = if is_top { Transform::FLIP_Y } else { Transform::IDENTITY };
    let swung =
        |shut, open| if is_open { Pose::Hinged(open, shut) } else { Pose::Hinged(shut, open) };
    let level = if is_top { PosY } else { NegY };
    match kind {
        Kind::Stair | Kind::InnerStair | Kind::OuterStair => {
            // An inner corner is two stairs at right angles. An outer one cannot be made of stairs.
            let side = state.get("shape").and_then(|shape| shape.strip_prefix("inner_"));
            let second = side.map(|side| looking(towards(side == "right")).then(flip));
            Pose::Turned(looking(front).then(flip), second)
        }
        Kind::Slab => {
            let second = state.is("type", "double").then_some(Transform::FLIP_Y);
            Pose::Turned(looking(front).then(flip), second)
        }
        Kind::Door => swung(front.opposite(), towards(state.is("hinge", "right"))),
        Kind::Trapdoor if opens => swung(level, front.opposite()),
        Kind::Trapdoor if !is_open => Pose::Mounted(level, None),
        Kind::Carpet => Pose::Mounted(NegY, None),
        Kind::Trapdoor | Kind::Hanging => {
            let is_covered = |side: &Face| state.is(DIRECTIONS[side.index()], "true");
            let mut sides = Face::ALL.into_iter().filter(is_covered);
            Pose::Mounted(sides.next().unwrap_or(front.opposite()), sides.next())
        }
        Kind::Fixture | Kind::Button => {
            let side = match state.get("face").or(state.get("attachment")) {
                Some("floor") => NegY,
                Some("ceiling") => PosY,
                _ if state.is("hanging", "true") || words.has("hanging") => PosY,
                _ => facing.map_or(NegY, Face::opposite),
            };
            Pose::Mounted(side, None)
        }
        Kind::Cube | Kind::Pole => {
            let transform = match state.get("axis") {
                Some("x") => standing(PosX),
                Some("z") => standing(PosZ),
                _ if kind == Kind::Pole => standing(facing.unwrap_or(PosY)),
                _ => looking(front),
            };
            Pose::Turned(transform, None)
        }
        Kind::Fluid => Pose::Flowing(match state.number("level").unwrap_or(0) {
            // From 8 it is falling. Lava loses two levels with each cell.
            8.. => 1,
            level if words.has("lava") => level.div_ceil(2),
            level => level,
        }),
        _ => Pose::Turned(Transform::IDENTITY, None),
    }
}

/// What `param2` means is up to each node's mod, so its kind has to tell. Luanti's +Z is our -Z.
fn luanti_pose(param2: u8, kind: Kind, words: &Words) -> Pose {
    // As a `facedir`, it turns the node about its top and then tips that to one of six sides.
    let (tip, turn) = (usize::from(param2 & 31) % 24 / 4, usize::from(param2 & 3));
    let up = [PosY, NegZ, PosZ, PosX, NegX, NegY][tip];
    let tip = rotation(up, [PosZ, PosY, NegY, PosZ, PosZ, PosZ][tip]);
    let facedir = looking([PosZ, NegX, NegZ, PosX][turn]).then(tip);
    let wall = [PosY, NegY, PosX, NegX, NegZ, PosZ, PosY, NegY][usize::from(param2 & 7)];
    match kind {
        // A stair of Luanti rises towards its back.
        Kind::Stair | Kind::InnerStair | Kind::OuterStair => {
            Pose::Turned(Transform::TURN_180.then(facedir), None)
        }
        // Grass keeps its tint there.
        Kind::Cube if words.has("grass dirt") => Pose::Turned(Transform::IDENTITY, None),
        Kind::Cube | Kind::Slab => Pose::Turned(facedir, None),
        Kind::Door => Pose::Mounted(facedir.face(PosZ), None),
        Kind::Trapdoor if words.has("open") => Pose::Mounted(facedir.face(NegZ), None),
        Kind::Trapdoor => Pose::Mounted(up.opposite(), None),
        Kind::Hanging | Kind::Button => Pose::Mounted(wall, None),
        Kind::Fixture if words.has("torch") => Pose::Mounted(wall, None),
        Kind::Fixture if words.has("apple") => Pose::Mounted(PosY, None),
        Kind::Fixture | Kind::Carpet => Pose::Mounted(NegY, None),
        Kind::Fluid if words.has("flowing") => {
            Pose::Flowing((BlockMotion::MAX_REACH - (param2 & 7)).max(1))
        }
        _ => Pose::Turned(Transform::IDENTITY, None),
    }
}
