//! Between MagicaVoxel's path-traced materials and [`VoxMaterial`], colour aside.
//!
//! The editor keeps the sliders of every type that a material has ever had, so `_type` decides
//! which properties count.

use super::VoxMaterial;
use super::fields::{Dict, Fields};

const PLAIN: VoxMaterial = VoxMaterial::plain([0; 3]);

/// Clear glass shows in MagicaVoxel by bending light. Merely blended, it would all but vanish.
const MIN_REFRACTING_OPACITY: f32 = 0.2;

// Where the editor's sliders start.
const DEFAULT_ROUGHNESS: f64 = 0.1;
const DEFAULT_DENSITY: f64 = 0.05;

/// Our own property, set to 1 where every other one counts. No type of MagicaVoxel's both glows
/// and is glossy or see-through, so such a block could not otherwise be read back.
const COMBINED: &str = "_combined";

/// The colour index and finish in a `MATL` chunk.
pub(super) fn parse(mut fields: Fields) -> Option<(u32, VoxMaterial)> {
    Some((fields.u32()?, Properties(fields.dict()?).finish().clamped()))
}

/// The colour index and finish in a `MATT` chunk, which came before `MATL`.
pub(super) fn parse_legacy(mut fields: Fields) -> Option<(u32, VoxMaterial)> {
    let (index, kind, weight) = (fields.u32()?, fields.u32()?, fields.f32()?);
    let present = fields.u32()?;
    let mut property = |bit: u32| (present & (1 << bit) != 0).then(|| fields.f32()).flatten();
    let (_plastic, roughness) = (property(0), property(1).unwrap_or(DEFAULT_ROUGHNESS as f32));
    let opacity = (1.0 - weight).max(MIN_REFRACTING_OPACITY);
    let finish = match kind {
        1 => VoxMaterial { metallic: weight, roughness, ..PLAIN },
        2 => VoxMaterial { opacity, roughness, ..PLAIN },
        3 => VoxMaterial { emission: weight, ..PLAIN },
        _ => PLAIN,
    };
    Some((index, finish.clamped()))
}

/// The `MATL` properties that [`parse`] turns back into this clamped material's finish.
pub(super) fn properties(material: VoxMaterial) -> dot_vox::Dict {
    let mut entries = vec![("_type", type_name(material).to_owned())];
    let mut add = |key, value: f64| entries.push((key, value.to_string()));
    add("_rough", material.roughness.into());
    add("_metal", material.metallic.into());
    if material.is_see_through() {
        // Versions of the editor differ in which key of each pair they use.
        let transparency = 1.0 - f64::from(material.opacity);
        add("_trans", transparency);
        add("_alpha", transparency);
        add("_ior", 0.0);
        add("_ri", 1.0);
    }
    if material.glows() {
        let emission = f64::from(material.emission);
        let flux = emission.max(1.0).log2().ceil();
        add("_emit", emission / flux.exp2());
        add("_flux", flux);
        if material.is_see_through() || is_glossy(material) {
            add(COMBINED, 1.0);
        }
    }
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn type_name(material: VoxMaterial) -> &'static str {
    match material {
        _ if material.glows() => "_emit",
        _ if material.is_see_through() && material.metallic > 0.0 => "_blend",
        _ if material.is_see_through() => "_glass",
        _ if is_glossy(material) => "_metal",
        _ => "_diffuse",
    }
}

fn is_glossy(material: VoxMaterial) -> bool {
    material.roughness < 1.0 || material.metallic > 0.0
}

/// Read as `f64`, so that an `f32` opacity survives being stored as one minus itself.
#[derive(Clone, Copy)]
struct Properties<'a>(Dict<'a>);

impl Properties<'_> {
    fn finish(self) -> VoxMaterial {
        let roughness = self.number("_rough").unwrap_or(DEFAULT_ROUGHNESS) as f32;
        let metallic = self.strength(&["_metal"]) as f32;
        let (opacity, emission) = (self.glass_opacity(), self.emission());
        let blend = VoxMaterial { opacity, roughness, metallic, ..PLAIN };
        match self.0.get("_type").unwrap_or_default() {
            b"_metal" => VoxMaterial { metallic, roughness, ..PLAIN },
            b"_glass" => VoxMaterial { opacity, roughness, ..PLAIN },
            b"_blend" => blend,
            b"_emit" if self.0.flag(COMBINED) => VoxMaterial { emission, ..blend },
            b"_emit" => VoxMaterial { emission, ..PLAIN },
            b"_media" => VoxMaterial { opacity: self.cloud_opacity(), ..PLAIN },
            _ => PLAIN,
        }
    }

    fn glass_opacity(self) -> f32 {
        let opacity = (1.0 - self.strength(&["_trans", "_alpha"])) as f32;
        // `_ior` is the refractive index minus one.
        let refracts = self.number("_ior") != Some(0.0);
        if refracts { opacity.max(MIN_REFRACTING_OPACITY) } else { opacity }
    }

    /// Only a cloud's surface is drawn, so the default density is made to cover half.
    fn cloud_opacity(self) -> f32 {
        let density = self.number("_d").unwrap_or(DEFAULT_DENSITY);
        (0.5 * density / DEFAULT_DENSITY).clamp(0.1, 0.9) as f32
    }

    /// The power slider has steps 0 to 4, and each doubles the energy.
    fn emission(self) -> f32 {
        (self.strength(&["_emit"]) * self.number("_flux").unwrap_or(0.0).exp2()) as f32
    }

    /// A type's main slider, which older files call `_weight` whatever the type.
    fn strength(self, keys: &[&str]) -> f64 {
        keys.iter().chain(&["_weight"]).find_map(|key| self.number(key)).unwrap_or(0.0)
    }

    fn number(self, key: &str) -> Option<f64> {
        self.0.number(key).filter(|value: &f64| value.is_finite())
    }
}
