//! `cargo xtask package`: writes the addon as a zip in the Asset Library's layout.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::addon::Addon;
use crate::library::{PLATFORMS, facts};
use crate::{files, flags, library, workspace};

pub fn run(flags: &flags::Package) -> Result<()> {
    match (flags.all, flags.no_build) {
        (true, false) => library::build_shipped(|_| true)?,
        (false, false) => library::build_portable()?,
        (_, true) => {}
    }
    let addon = Addon::gather()?;
    for platform in PLATFORMS.iter().filter(|platform| flags.all && platform.is_shipped()) {
        let name = platform.library();
        ensure!(addon.files.contains_key(&name), "{name} is missing; leave out --no-build");
    }
    for platform in &addon.platforms {
        let name = platform.library();
        let summary = facts::verify(platform, &addon.files[&name]).with_context(|| {
            format!("{name} cannot be shipped; `cargo xtask build --portable` makes one that can")
        })?;
        println!("{name}: {summary}");
    }
    let name = format!("voxel_arena-{}.zip", workspace::VERSION);
    let path = workspace::output_dir().join("package").join(name);
    write_zip(&addon, &path)?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// The same files always give the same bytes.
pub fn write_zip(addon: &Addon, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in &addon.files {
        let mode = if name.starts_with("bin/") { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(format!("{}/{name}", workspace::ADDON), options)?;
        zip.write_all(content)?;
    }
    files::write(path, zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use zip::ZipArchive;

    use super::*;
    use crate::addon::tests::sample;

    #[test]
    fn the_zip_holds_the_addons_folder_and_nothing_else() {
        let (dir, addon) = (tempfile::tempdir().unwrap(), sample(&["editor/tool.gd"]));
        let (zip, project) = (dir.path().join("a.zip"), dir.path().join("project"));
        write_zip(&addon, &zip).unwrap();

        ZipArchive::new(File::open(zip).unwrap()).unwrap().extract(&project).unwrap();

        assert_eq!(files::list(&project).unwrap().len(), addon.files.len());
        for (name, content) in &addon.files {
            assert_eq!(&fs::read(project.join("addons/voxel_arena").join(name)).unwrap(), content);
        }
    }
}
