//! Importing model files through the FileSystem dock.

use godot::builtin::AnyDictionary;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{IEditorImportPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::Pattern;
use voxel_arena_core::layer::{Editable, Placement};
use voxel_arena_core::voxel::CellBox;

use crate::blocks::{VoxelBlock, VoxelBlockSet};
use crate::files;
use crate::pattern::VoxelPattern;
use crate::report::{self, Failure};
use crate::world::{VoxelWorld, import_model};

/// What a file becomes. Godot fixes an importer's resource type, so "Import As" chooses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Product {
    #[default]
    Scene,
    Mesh,
    Pattern,
}

const EXTENSIONS: [&str; 7] = ["vox", "schem", "schematic", "litematic", "nbt", "mts", "qb"];
const PIVOTS: &str = "As in the File,Bottom Center,Center,Lowest Corner";

/// The cell corner that becomes the origin, by its place in [`PIVOTS`].
fn pivot(choice: i64, bounds: CellBox) -> IVec3 {
    let center = bounds.min + bounds.size() / 2;
    match choice {
        1 => center.with_y(bounds.min.y),
        2 => center,
        3 => bounds.min,
        _ => IVec3::ZERO,
    }
}

fn load_block_set(path: &GString) -> Result<Option<Gd<VoxelBlockSet>>, Failure> {
    let failure = |_| {
        let cause = format_args!("its Block Set, '{path}', is missing or is no VoxelBlockSet");
        Failure::new(Error::ERR_FILE_MISSING_DEPENDENCIES, cause)
    };
    (!path.is_empty()).then(|| try_load(path).map_err(failure)).transpose()
}

/// All voxels of the world's one layer.
fn pattern_of(
    world: &Gd<VoxelWorld>,
    new_blocks: Vec<Gd<VoxelBlock>>,
) -> Result<Gd<VoxelPattern>, Failure> {
    let copy = VoxelWorld::handle(world).read(|layers| {
        let grid = layers.first()?.grid();
        Some(Pattern::copy(grid, grid.bounds()?))
    });
    let mut pattern = VoxelPattern::of(copy.transpose()?.unwrap_or_default());
    pattern.bind_mut().set_blocks(new_blocks.into_iter().map(Some).collect());
    Ok(pattern)
}

/// Makes a scene, a mesh or a pattern of a model file.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
pub struct VoxelArenaModelImporter {
    product: Product,
}

impl VoxelArenaModelImporter {
    pub fn making(product: Product) -> Gd<Self> {
        Gd::from_object(Self { product })
    }

    /// The text for a scene, a mesh or a pattern.
    fn choose(&self, texts: [&str; 3]) -> GString {
        texts[self.product as usize].into()
    }

    fn convert(
        &self,
        world: &mut Gd<VoxelWorld>,
        source: &GString,
        options: &VarDictionary,
    ) -> Result<Gd<Resource>, Failure> {
        fn option<T: FromGodot>(options: &VarDictionary, name: &str, default: T) -> T {
            options.get(name).and_then(|value| value.try_to_relaxed().ok()).unwrap_or(default)
        }
        let name = source.get_file().get_basename().validate_node_name();
        world.set_name(&if name.is_empty() { "VoxelWorld".into() } else { name });
        world.bind_mut().set_cell_size(Vector3::splat(option(options, "cell_size", 1.0)));
        world.bind_mut().set_collision_enabled(option(options, "collision", true));
        world.bind_mut().set_block_set(load_block_set(&option(
            options,
            "block_set",
            GString::new(),
        ))?);
        // The options of the importer that was chosen before are still there.
        let separate = self.product == Product::Scene && option(options, "separate_layers", false);
        let new_blocks = import_model(world, source, separate)?;
        if self.product == Product::Pattern {
            if source.get_extension().to_lower() == "vox" {
                // A paste finds blocks by name, and these names would outlast a change of colour.
                for mut block in new_blocks.iter().cloned() {
                    let name = format!(
                        "{} {}",
                        block.get_name(),
                        block.get("color").to::<Color>().to_html()
                    );
                    block.set_name(&name);
                }
            }
            return Ok(pattern_of(world, new_blocks)?.upcast());
        }

        VoxelWorld::handle(world).edit(|world| {
            let origin = world.layers().bounds().map(|all| pivot(option(options, "pivot", 0), all));
            let placement =
                Placement { position: -origin.unwrap_or_default(), ..Placement::default() };
            world.layers_mut().iter_mut().try_for_each(|layer| layer.set_placement(placement))
        })?;

        if self.product == Product::Mesh {
            let mesh = world.bind_mut().bake_mesh();
            return mesh.map(Gd::upcast).ok_or_else(|| files::failure_of(Error::ERR_CANT_CREATE));
        }
        let mut scene = PackedScene::new_gd();
        files::check(scene.pack(&*world))?;
        Ok(scene.upcast())
    }
}

#[godot_api]
impl IEditorImportPlugin for VoxelArenaModelImporter {
    fn get_importer_name(&self) -> GString {
        self.choose(["voxel_arena.vox_scene", "voxel_arena.vox_mesh", "voxel_arena.pattern"])
    }

    fn get_visible_name(&self) -> GString {
        self.choose(["Voxel World", "Voxel Mesh", "Voxel Pattern"])
    }

    fn get_resource_type(&self) -> GString {
        self.choose(["PackedScene", "ArrayMesh", "VoxelPattern"])
    }

    fn get_save_extension(&self) -> GString {
        self.choose(["scn", "mesh", "res"])
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        EXTENSIONS.map(GString::from).into()
    }

    fn get_priority(&self) -> f32 {
        if self.product == Product::Scene { 2.0 } else { 1.0 }
    }

    fn get_import_order(&self) -> i32 {
        // After the textures and scenes that the Block Set may use.
        200
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        let plain =
            |name: &str, default: Variant| vdict! { "name" => name, "default_value" => &default };
        let hinted = |name, default, hint: PropertyHint, text: &str| {
            let mut option: VarDictionary = plain(name, default);
            option.set("property_hint", hint.ord());
            option.set("hint_string", text);
            option
        };
        let mut options =
            vec![hinted("block_set", "".to_variant(), PropertyHint::FILE, "*.tres,*.res")];
        if self.product != Product::Pattern {
            let sizes = "0.001,10,0.001,or_greater,suffix:m";
            options.extend([
                hinted("cell_size", 1.0.to_variant(), PropertyHint::RANGE, sizes),
                hinted("pivot", 0.to_variant(), PropertyHint::ENUM, PIVOTS),
            ]);
        }
        if self.product == Product::Scene {
            options.extend([
                plain("collision", true.to_variant()),
                plain("separate_layers", false.to_variant()),
            ]);
        }
        options.into_iter().map(VarDictionary::upcast_any_dictionary).collect()
    }

    fn get_option_visibility(
        &self,
        _path: GString,
        _name: StringName,
        _options: VarDictionary,
    ) -> bool {
        true
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        options: VarDictionary,
        _platform_variants: Array<GString>,
        _generated_files: Array<GString>,
    ) -> Error {
        let mut world = VoxelWorld::new_alloc();
        let saved = self.convert(&mut world, &source, &options).and_then(|resource| {
            let path = format!("{save_path}.{}", self.get_save_extension());
            files::check(
                ResourceSaver::singleton()
                    .save_ex(&resource)
                    .path(&path)
                    .flags(SaverFlags::COMPRESS)
                    .done(),
            )
        });
        world.free();
        report::code("Voxel Arena", saved.map_err(|failure| failure.about("import", &source)))
    }
}
