//! A user's material as one block set draws it.

use std::sync::Mutex;

use godot::classes::base_material_3d::{Flags, Transparency};
use godot::classes::{BaseMaterial3D, ClassDb, Material, ShaderMaterial};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use voxel_arena_core::lock;

use super::base_material;

/// Whether `material` would take the ambient occlusion in `COLOR.a` for opacity.
pub fn fades_by_vertex_alpha(material: &Gd<Material>) -> bool {
    material.clone().try_cast::<BaseMaterial3D>().is_ok_and(|material| {
        material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR)
            && material.get_transparency() != Transparency::DISABLED
    })
}

fn passes(material: &Gd<Material>) -> impl Iterator<Item = Gd<Material>> + use<> {
    std::iter::successors(Some(material.clone()), |pass| pass.get_next_pass())
}

/// Whose tiles and whose light a material shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner {
    pub block_set: Option<InstanceId>,
    pub light_world: Option<InstanceId>,
}

impl Owner {
    fn is_alive(self) -> bool {
        self.block_set.into_iter().chain(self.light_world).all(InstanceId::lookup_validity)
    }

    /// Whether a shader of ours draws `pass`, to give it voxel light.
    fn replaces(self, pass: &Gd<Material>) -> bool {
        self.light_world.is_some() && base_material::is_shaded(pass)
    }

    fn class_of_copy(self, pass: &Gd<Material>) -> GString {
        if self.replaces(pass) { "ShaderMaterial".into() } else { pass.get_class() }
    }

    fn blank_copy(self, pass: &Gd<Material>) -> Option<Gd<Material>> {
        ClassDb::singleton().instantiate(&StringName::from(&self.class_of_copy(pass))).try_to().ok()
    }

    /// None if it can draw with `source` itself, which it then claims.
    fn blank_copy_if_needed(self, source: &Gd<Material>) -> Option<Gd<Material>> {
        let is_needed = passes(source).any(|pass| self.replaces(&pass)) || !claim(source, self);
        is_needed.then(|| self.blank_copy(source))?
    }
}

/// Reserves the shader passes of `material` for `new`, unless another living owner has one of them.
fn claim(material: &Gd<Material>, new: Owner) -> bool {
    /// Each pass with its owner.
    static OWNERS: Mutex<Vec<(InstanceId, Owner)>> = Mutex::new(Vec::new());
    let shaders = passes(material).filter(|pass| pass.is_class("ShaderMaterial"));
    let ids: Vec<_> = shaders.map(|pass| pass.instance_id()).collect();
    let mut owners = lock(&OWNERS);
    owners.retain(|(pass, owner)| pass.lookup_validity() && owner.is_alive());
    let is_free = owners.iter().all(|(pass, owner)| *owner == new || !ids.contains(pass));
    if is_free {
        owners.retain(|(pass, _)| !ids.contains(pass));
        owners.extend(ids.into_iter().map(|pass| (pass, new)));
    }
    is_free
}

/// The properties that make up the look of one pass.
fn stored_properties(pass: &Gd<Material>) -> Vec<StringName> {
    let name = |property: VarDictionary| {
        let usage: PropertyUsageFlags = property.get("usage")?.try_to().ok()?;
        let name = property.get("name")?.stringify();
        // A shader's parameter is marked as stored only once it has a value.
        let is_look =
            usage.is_set(PropertyUsageFlags::STORAGE) || name.begins_with("shader_parameter/");
        (is_look && name != "next_pass" && name != "script").then(|| StringName::from(&name))
    };
    pass.get_property_list().iter_shared().filter_map(name).collect()
}

/// What a look at a user's material has found.
#[derive(PartialEq)]
pub enum Change {
    None,
    /// A pass needs the tiles.
    Passes,
    /// The meshes must be made again.
    Meshes,
}

/// Godot announces no change to a material's passes or parameters, so this is polled.
pub struct UserMaterial {
    source: InstanceId,
    owner: Owner,
    /// Whether its tiles are those for cutouts.
    pub is_cutout: bool,
    fades_by_vertex_alpha: bool,
    /// Each pass with the hash of its shader's code and whether it is replaced, at the last look.
    passes: Vec<(InstanceId, u32, bool)>,
    /// Drawn instead while the source has another owner, or a pass that is replaced.
    copy: Option<Gd<Material>>,
    /// For each pass of the copy.
    properties: Vec<Vec<StringName>>,
}

impl UserMaterial {
    pub fn new(source: &Gd<Material>, owner: Owner) -> Self {
        Self {
            source: source.instance_id(),
            owner,
            is_cutout: false,
            fades_by_vertex_alpha: fades_by_vertex_alpha(source),
            passes: Vec::new(),
            copy: owner.blank_copy_if_needed(source),
            properties: Vec::new(),
        }
    }

    /// What to draw with. None once the source is freed.
    pub fn drawn(&self) -> Option<Gd<Material>> {
        let source = Gd::try_from_instance_id(self.source).ok()?;
        Some(self.copy.clone().unwrap_or(source))
    }

    pub fn shader_passes(&self) -> Vec<Gd<Material>> {
        let all = self.drawn().into_iter().flat_map(|material| passes(&material));
        all.filter(|pass| pass.is_class("ShaderMaterial")).collect()
    }

    /// Follows the source. Listing a shader's parameters waits for the main thread, so only that calls it.
    pub fn update(&mut self) -> Change {
        let Ok(source) = Gd::<Material>::try_from_instance_id(self.source) else {
            return Change::None;
        };
        let code_hash = |pass: Gd<Material>| {
            let shader = pass.try_cast::<ShaderMaterial>().ok()?.get_shader()?;
            Some(shader.get_code().hash_u32())
        };
        let state = |pass: Gd<Material>| {
            let (id, is_replaced) = (pass.instance_id(), self.owner.replaces(&pass));
            (id, self.copy.as_ref().and_then(|_| code_hash(pass)).unwrap_or(0), is_replaced)
        };
        let now: Vec<_> = passes(&source).map(state).collect();
        let mut change = Change::None;
        if now != self.passes {
            (self.passes, change) = (now, Change::Passes);
            let class = self.owner.class_of_copy(&source);
            if self.copy.as_ref().is_none_or(|copy| copy.get_class() != class) {
                let old =
                    std::mem::replace(&mut self.copy, self.owner.blank_copy_if_needed(&source));
                change = if old == self.copy { change } else { Change::Meshes };
            }
            self.copy_passes(&source);
        }
        let copies = self.copy.iter().flat_map(passes);
        for ((mut copy, pass), names) in copies.zip(passes(&source)).zip(&self.properties) {
            if self.owner.replaces(&pass) {
                base_material::follow(&mut copy.cast(), &pass);
                continue;
            }
            for name in names {
                let value = pass.get(name);
                if copy.get(name) != value {
                    copy.set(name, &value);
                }
            }
        }
        let fades = fades_by_vertex_alpha(&source);
        if std::mem::replace(&mut self.fades_by_vertex_alpha, fades) == fades {
            change
        } else {
            Change::Meshes
        }
    }

    /// Gives the copy a blank pass for each of the source's.
    fn copy_passes(&mut self, source: &Gd<Material>) {
        let Some(mut copy) = self.copy.clone() else { return };
        self.properties = passes(source).map(|pass| stored_properties(&pass)).collect();
        for pass in passes(source) {
            let next = pass.get_next_pass().and_then(|next| self.owner.blank_copy(&next));
            copy.set_next_pass(next.as_ref());
            copy = next.unwrap_or(copy);
        }
    }
}
