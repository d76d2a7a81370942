//! A change is written whole or not at all, inside the game's folder, and over nobody else's.

use std::fs;

use romancer_edit::{Change, Folder};

use super::contents;

fn change(file: &str, before: Option<&str>, after: &str) -> Change {
    Change { file: file.into(), before: before.map(Vec::from), after: Some(after.into()) }
}

#[test]
fn a_file_that_was_changed_elsewhere_is_never_overwritten() {
    let game = tempfile::tempdir().unwrap();
    let (mut folder, path) = (Folder::new(game.path().into()), game.path().join("Rooms.TOML"));
    fs::write(&path, "first").unwrap();
    let both =
        |before| [change("talk/a.yarn", None, "new"), change("rooms.toml", Some(before), "ours")];
    assert!(folder.commit("edit", &both("older")).unwrap_err().contains("changed elsewhere"));
    assert_eq!(contents(game.path()).len(), 1);

    folder.commit("edit", &both("first")).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "ours");
    assert!(
        folder
            .commit("edit", &[change("talk/A.yarn", None, "twin")])
            .unwrap_err()
            .contains("already")
    );
    fs::write(&path, "theirs").unwrap();
    let theirs = contents(game.path());
    assert!(folder.undo().unwrap_err().contains("rooms.toml has been changed elsewhere"));
    assert_eq!(contents(game.path()), theirs);
}

#[test]
#[cfg(unix)]
fn links_are_followed_only_within_the_folder_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let outer = tempfile::tempdir().unwrap();
    let (game, other) = (outer.path().join("game"), outer.path().join("other"));
    for (folder, file, mode) in
        [(&game, "real", 0o640), (&game, "fixed", 0o444), (&other, "far", 0o644)]
    {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join(file), "old").unwrap();
        fs::set_permissions(folder.join(file), fs::Permissions::from_mode(mode)).unwrap();
    }
    for (target, link) in [("real", "near"), ("../other/far", "far"), ("../other", "talk")] {
        symlink(target, game.join(link)).unwrap();
    }
    let folder = Folder::new(game.clone());
    for (bad, words) in [
        (change("far", Some("old"), "new"), "outside"),
        (change("talk/a.yarn", None, "new"), "outside"),
        (change("../other/far", Some("old"), "new"), "outside"),
        (change("aux.yarn", None, "new"), "Windows would refuse"),
        (change("fixed", Some("old"), "new"), "read-only"),
    ] {
        let refusal = folder.write(&[change("real", Some("old"), "new"), bad]).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
        assert!(contents(outer.path()).into_iter().all(|(_, bytes)| bytes == b"old"));
    }
    folder.write(&[change("near", Some("old"), "new")]).unwrap();
    assert_eq!(fs::read_to_string(game.join("real")).unwrap(), "new");
    assert!(game.join("near").is_symlink());
    assert_eq!(fs::metadata(game.join("real")).unwrap().permissions().mode() & 0o777, 0o640);
}
