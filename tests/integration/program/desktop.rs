//! Tests what a desktop expects of the program. `scripts/test-packages` does so for Windows, and for the
//! downloads themselves.

use super::runner::{Ran, Sandbox};

#[test]
fn a_failure_is_shown_in_a_dialog_only_if_the_desktop_asks() {
    let sandbox = Sandbox::new();
    let dialogs = sandbox.record_dialogs();
    let open = |arguments| {
        Ran::from(
            sandbox
                .command(arguments)
                .env("PATH", &dialogs)
                .output()
                .unwrap(),
        )
    };
    open("missing.rle").fails(2, &["missing.rle"]);
    assert!(!sandbox.path("dialog.txt").exists());
    open("--error-dialog missing.rle").fails(2, &["missing.rle"]);
    assert!(sandbox.read("dialog.txt").contains("missing.rle"));
}

#[test]
fn options_may_stand_before_their_command() {
    let sandbox = Sandbox::new();
    sandbox.write("g.rle", "bo$2bo$3o!");
    for arguments in [
        "--engine reference run g.rle --json",
        "--engine reference --json run --size 8",
    ] {
        assert_eq!(sandbox.run(arguments).ok().json()["engine"], "reference");
    }
    sandbox.run("--soup census run --generations 1").ok();
    // Here the word is the value of an option, so the window is what fails.
    sandbox.run("--soup run").fails(3, &["no display"]);
}

#[test]
fn a_save_keeps_the_old_files_extended_attributes() {
    let sandbox = Sandbox::new();
    sandbox.write("tagged.rle", "o!");
    let (path, name) = (sandbox.path("tagged.rle"), "user.xdg.tags");
    let tagged = xattr::set(&path, name, b"favourite");
    if crate::skip::or_skip("a file system with extended attributes", tagged).is_some() {
        sandbox.run("run --size 8 --seed 1 -o tagged.rle").ok();
        assert_eq!(xattr::get(&path, name).unwrap().unwrap(), b"favourite");
    }
}
