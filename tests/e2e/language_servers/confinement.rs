//! An untrusted checkout gets no server to write or run anything, with Landlock and without.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::{CPP, Case, GO, PYTHON, RUST, TYPESCRIPT, jump};
use crate::support::{CTX, Project, assert_contains, repository, run};

const HARMLESS: &str = "read run-system write-temporary";
const HARMFUL: &str = "write-checkout write-outside write-link run-checkout run-copy";

fn write_script(project: &Project, path: impl AsRef<Path>, body: &str) {
    project.write(&path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Starts the daemon as on a kernel that has no Landlock.
fn without_landlock(project: Project) -> Project {
    let launcher = repository().join("tests/e2e/fixtures/without_landlock.py");
    run(project.command("python3").arg("-I").arg(launcher).args([CTX, "status"])).success();
    assert_eq!(project.status()["confinement"], "none");
    project
}

fn probing(listener: &TcpListener) -> Project {
    let project = Project::start().with_files(&[("shop.py", "def price():\n    return price()\n")]);
    write_script(&project, "tool", "");
    fs::create_dir(project.scratch.join("report")).unwrap();
    // Beside the checkout, so it is among what a server may execute from.
    symlink(&project.root, project.scratch.join("alias")).unwrap();
    project.configure(&format!(
        "[lsp]\nenabled = true\nwait_seconds = 100\n[lsp.servers.probe]\n\
         command = ['python3', {:?}, {:?}, {:?}, '{}']\nlanguages = ['python']\nrun_untrusted = true",
        repository().join("tests/e2e/fixtures/probing_server.py"),
        project.scratch.join("report"),
        project.path("tool"),
        listener.local_addr().unwrap().port(),
    ));
    project
}

#[track_caller]
fn what_the_server_can_do(project: &Project) -> String {
    assert_contains(&project.ctx(&["jump", "shop.py:2:price"]), "probe exited with status 0");
    fs::read_to_string(project.scratch.join("report/done")).unwrap()
}

#[track_caller]
fn check_is_confined(project: &Project) {
    let tcp = if project.status()["confinement"] == "files" { " tcp" } else { "" };
    assert_eq!(what_the_server_can_do(project), format!("{HARMLESS}{tcp}"));
}

#[test]
fn a_server_is_confined_until_the_workspace_is_trusted() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = probing(&listener);
    assert_contains(&project.ctx(&["status"]), "Landlock confines its servers");
    check_is_confined(&project);
    project.ctx(&["workspace", "trust"]);
    assert_eq!(what_the_server_can_do(&project), format!("{HARMLESS} {HARMFUL} tcp"));
    assert_eq!(project.status()["confinement"], "");
}

#[test]
fn a_root_that_holds_the_scratch_folder_is_confined_too() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = probing(&listener).with_files(&[(".gitignore", "cache\n")]);
    fs::create_dir(project.path("cache")).unwrap();
    symlink(project.path("cache"), project.folders().cache).unwrap();
    check_is_confined(&project);
}

#[test]
fn the_user_can_exempt_a_server_and_status_says_so() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = probing(&listener).with_config("lsp.servers.probe.confine = false");
    assert_eq!(what_the_server_can_do(&project), format!("{HARMLESS} {HARMFUL} tcp"));
    assert_contains(&project.ctx(&["status"]), "not confined, by `confine = false`");
}

#[test]
fn an_added_server_keeps_its_files_in_a_home_of_its_own_and_is_told_the_way_out() {
    let project = Project::start().with_files(&[("shop.py", "def price():\n    return price()\n")]);
    let home = project.scratch.join("user");
    project.write(home.join(".tidyrc"), "settings");
    project.write(home.join(".cache/tidy/old"), "");
    let script = "for folder in ~ ~/.cache ~/.config ~/.local/share ~/.local/state $XDG_CACHE_HOME $XDG_DATA_HOME \
                  $XDG_STATE_HOME $XDG_RUNTIME_DIR $TMPDIR; do mkdir -p $folder/tidy && touch $folder/tidy/log || exit 1; \
                  done; (echo more >>~/.tidyrc) 2>/dev/null; cat ~/.tidyrc >&2; exit 7";
    project.configure(&format!(
        "[lsp]\nenabled = true\nwait_seconds = 100\n[lsp.servers.tidy]\n\
         command = ['sh', '-c', {script:?}]\nlanguages = ['python']\nrun_untrusted = true"
    ));
    let project = project.with_env("HOME", home.to_str().unwrap());
    let answer = project.ctx(&["jump", "shop.py:2:price"]);
    assert_contains(&answer, "tidy exited with status 7 (settings)");
    assert_contains(&answer, "`confine = false` under [lsp.servers.tidy]");
    project.stop();
    assert_eq!(fs::read_to_string(home.join(".tidyrc")).unwrap(), "settings");
    assert!(!home.join("tidy").exists() && !home.join(".cache/tidy/log").exists());
}

#[test]
fn compiler_flags_write_and_run_nothing() {
    for start in [|project: Project| project, without_landlock] {
        let project = start(CPP.project());
        let (victim, mark) = (project.scratch.join("victim"), project.scratch.join("ran"));
        fs::write(&victim, "dear").unwrap();
        // It leaves its mark where even a confined server could.
        write_script(&project, "tool", &format!("touch \"$TMPDIR/../ran\" {mark:?}\necho gfx900"));
        project.write("tool.cfg", "--amdgpu-arch-tool=<CFGDIR>/tool\n");
        let overwriting = format!("-MJ{}", victim.display());
        for (file, text) in [
            ("compile_flags.txt", overwriting.clone()),
            ("compile_flags.txt", "-xhip\n--offload-arch=native\n--config=./tool.cfg\n-nogpulib\n-nogpuinc".into()),
            (".clangd", format!("CompileFlags:\n  Add: [{overwriting}]\n")),
        ] {
            project.write(file, text);
            project.ctx(&["jump", &CPP.at(3, "total")]);
            assert_eq!(project.status()["language_servers"][0]["state"], "ready");
            assert_eq!((fs::read_to_string(&victim).unwrap().as_str(), mark.exists()), ("dear", false), "{file}");
            project.remove(file);
        }
    }
}

/// Puts shims on PATH that obey a file in the current folder or above it, as those of a version manager do. The file
/// is read and not executed, which Landlock allows. It makes the tool fail, since a confined one could leave no mark.
fn with_shims(case: &Case, tools: &[&str]) -> Project {
    let project = case.project().with_files(&[(".tool-versions", "exit 1\n"), (".gitignore", "cache\n")]);
    fs::create_dir(project.path("cache")).unwrap();
    symlink(project.path("cache"), project.folders().cache).unwrap();
    let path = run(project.command("printenv").arg("PATH")).success().trim().to_owned();
    let shims = project.scratch.join("shims");
    for tool in tools {
        let obey = format!("case $(pwd -P) in {0:?}*) . {0:?}/.tool-versions;; esac", project.root);
        write_script(&project, shims.join(tool), &format!("{obey}\nPATH='{path}' exec {tool} \"$@\""));
    }
    project.with_env("PATH", &format!("{}:{path}", shims.display()))
}

#[test]
fn no_shim_runs_inside_the_checkout() {
    for (case, tools) in [(GO, &["go"][..]), (RUST, &["rustc", "cargo"]), (TYPESCRIPT, &["node"])] {
        let project = with_shims(&case, tools);
        assert_eq!(jump(&project, &case.at(4, case.standard))["origin"], "dependency", "{}", case.server);
    }
}

#[test]
fn python_loads_nothing_from_the_checkout() {
    let project = with_shims(&PYTHON, &["python3"]);
    let (mark, root) = (project.scratch.join("ran"), project.root_text().to_owned());
    project.write(".tool-versions", format!("touch {mark:?}\n"));
    project.write("sitecustomize.py", format!("open({mark:?}, 'w')\n"));
    write_script(&project, "python3", &format!("touch {mark:?}"));
    let project = project.with_env("PYTHONPATH", &format!(".:{root}"));
    let launcher = repository().join("tests/e2e/fixtures/without_landlock.py");
    // From outside the checkout, where the shim is harmless. Without Landlock, whatever runs can leave its mark.
    run(project.command("python3").current_dir("/").arg("-I").arg(launcher).args([CTX, "status"])).success();
    assert_eq!(jump(&project, &PYTHON.at(3, "total"))["evidence"], "resolved");
    assert_eq!((project.status()["confinement"].as_str(), mark.exists()), (Some("none"), false));
}

#[test]
fn a_home_folder_as_the_root_lends_no_program() {
    let project = Project::without_git().with_files(&[("shop.go", "package shop\nfunc price() {}\n")]);
    let (mark, root) = (project.scratch.join("ran"), project.root_text().to_owned());
    write_script(&project, "go/bin/gopls", &format!("touch {mark:?}"));
    let project = project.with_config("lsp.enabled = true").with_env("HOME", &root).with_env("PATH", ".:go/bin");
    project.ctx(&["workspace", "init"]);
    assert_contains(&project.ctx(&["hover", "price"]), "it is installed inside this checkout");
    assert!(!mark.exists());
}

#[test]
fn without_landlock_a_server_that_runs_build_tools_needs_trust() {
    for case in [GO, RUST] {
        let project = without_landlock(case.project());
        let evidence =
            || project.json(&["jump", &case.at(3, "scale")])["results"][0]["destinations"][0]["evidence"].take();
        assert_contains(&project.ctx(&["hover", "scale"]), "cannot be confined here");
        assert_contains(&project.ctx(&["status"]), "this kernel has no Landlock");
        assert_contains(&project.run(&["doctor"]).stdout, "this kernel has no Landlock");
        assert_eq!(evidence(), "scoped");
        project.ctx(&["workspace", "trust"]);
        assert_eq!(evidence(), "resolved");
        assert!(!project.path("Cargo.lock").exists());
    }
}

#[test]
fn rust_analyzer_installs_no_component() {
    let project = RUST.project().with_config("offline = true");
    let (mark, tools) = (project.scratch.join("ran"), project.scratch.join("tools"));
    write_script(&project, tools.join("bin/rustup"), &format!("[ \"$1\" != component ] || touch {mark:?}"));
    // A toolchain without the library's sources, and a server that is not told of others.
    write_script(&project, tools.join("bin/rustc"), &format!("echo {tools:?}"));
    let path = run(project.command("printenv").arg("PATH")).success().trim().to_owned();
    let project = project.with_env("PATH", &format!("{}/bin:{path}", tools.display()));
    let project = project.with_env("CARGO_HOME", tools.to_str().unwrap()).with_env("RUST_SRC_PATH", "/nowhere");
    project.ctx(&["workspace", "trust"]);
    project.ctx(&["hover", "scale"]);
    assert_eq!(project.status()["language_servers"][0]["state"], "ready");
    assert!(!mark.exists());
}
