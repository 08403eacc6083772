//! Drives the real Neovim, headless, with nothing but the snippet that users copy. The steps are in
//! tests/clients/neovim.lua.

use std::path::Path;

use crate::support::{CTX, Project, repository, run};

#[track_caller]
fn play(project: &Project, scene: &str) {
    let mut neovim = project.command("nvim");
    neovim.args(["--clean", "--headless", "-n", "-u"]).arg(repository().join("editors/neovim/ctxd.lua"));
    neovim
        .arg("-l")
        .arg(repository().join("tests/clients/neovim.lua"))
        .arg(scene)
        .arg(Path::new(CTX).parent().unwrap());
    // Only Neovim's own files go there. The daemon has CTXD_HOME.
    neovim.env("XDG_STATE_HOME", project.scratch.join("state")).env("XDG_DATA_HOME", project.scratch.join("data"));
    assert_eq!(run(&mut neovim).success(), "played\n");
}

/// Neovim is installed with the language servers.
fn shop() -> Project {
    Project::shop().with_language_servers().with_config("lsp.enabled = false")
}

#[test]
fn neovim_navigates_through_unsaved_text() {
    let project = shop();
    project.ctx(&["memory", "store", "Totals are gross", "--symbol", "Cart.total"]);
    play(&project, "navigation");
}

#[test]
fn neovim_renames_in_files_however_they_are_saved() {
    let project = shop();
    project.write("odd #1%.py", "\u{feff}from shop.prices import add_tax\r\nx = '🦀é', add_tax(1)\r\n# add_tax\r\n");
    play(&project, "rename");
    let read = |path| std::fs::read_to_string(project.path(path)).unwrap();
    assert_eq!(read("odd #1%.py"), "\u{feff}from shop.prices import größe\r\nx = '🦀é', größe(1)\r\n# add_tax\r\n");
    assert_eq!(read("shop/prices.py"), "y = '🦀', größe\ndef größe(amount):\n    return amount * 1.2\n");
    assert!(!read("shop/cart.py").contains("add_tax") && !read("tests/test_cart.py").contains("add_tax"));
}

#[test]
fn neovim_shows_lenses_and_runs_them() {
    play(&shop(), "lenses");
}
