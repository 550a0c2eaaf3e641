use super::*;
use crate::addon::tests::sample;

#[test]
fn only_a_godot_4_project_is_accepted() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = |project: &Path| check_project(project).unwrap_err().to_string();
    assert!(refusal(dir.path()).contains("no project.godot"));
    assert!(refusal(&dir.path().join("missing")).contains("no project.godot"));

    let settings = dir.path().join("project.godot");
    fs::write(&settings, "config_version=4\r\n").unwrap();
    assert!(refusal(dir.path()).contains("Godot 3"));
    for text in ["", "config_version=5\n"] {
        fs::write(&settings, text).unwrap();
        check_project(dir.path()).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn a_link_to_the_checkouts_addon_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("project.godot"), "").unwrap();
    fs::create_dir(dir.path().join("addons")).unwrap();
    std::os::unix::fs::symlink(workspace::addon(), dir.path().join(workspace::ADDON)).unwrap();
    assert!(check_project(dir.path()).unwrap_err().to_string().contains("cargo xtask build"));
}

#[test]
fn an_upgrade_removes_our_stale_files_and_keeps_the_users() {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path().join(workspace::ADDON);
    copy_into(dir.path(), &sample(&["kept.gd", "gone/deep/a.gd", "shared/b.gd"])).unwrap();
    for name in ["kept.gd", "gone/deep/a.gd.uid", "shared/mine.gd", "../other/plugin.cfg"] {
        files::write(&folder.join(name), "changed").unwrap();
    }

    let removed = copy_into(dir.path(), &sample(&["kept.gd", "new.gd"])).unwrap();

    assert_eq!(removed, ["gone/deep/a.gd", "shared/b.gd"]);
    assert!(!folder.join("gone").exists());
    let text = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!([text("kept.gd"), text("new.gd")], ["kept.gd", "new.gd"]);
    assert_eq!([text("shared/mine.gd"), text("../other/plugin.cfg")], ["changed"; 2]);
}

#[test]
fn a_damaged_file_list_removes_nothing_outside_the_addon() {
    let dir = tempfile::tempdir().unwrap();
    let level = dir.path().join("level.tscn");
    fs::write(&level, "").unwrap();
    let list = format!("../../level.tscn\n{}\n\n.\n", level.display());
    files::write(&dir.path().join(workspace::ADDON).join(FILE_LIST), list).unwrap();

    assert!(copy_into(dir.path(), &sample(&[])).unwrap().is_empty());
    assert!(level.exists());
}

#[test]
fn the_extension_is_announced_once_beside_others() {
    let dir = tempfile::tempdir().unwrap();
    let list = dir.path().join(".godot/extension_list.cfg");
    files::write(&list, "res://other.gdextension").unwrap();
    announce_extension(dir.path()).unwrap();
    announce_extension(dir.path()).unwrap();
    let expected = "res://other.gdextension\nres://addons/voxel_arena/voxel_arena.gdextension\n";
    assert_eq!(fs::read_to_string(list).unwrap(), expected);
}
