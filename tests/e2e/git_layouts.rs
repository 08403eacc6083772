//! Repositories as git makes them with other options, and ones that cannot be read.

use std::fs;

use crate::impact_since::subjects;
use crate::support::{Json, Project, assert_contains};

/// Has a tracked file that an ignore rule covers, and an untracked one that `info/exclude` covers.
fn repository(options: &[&str]) -> Project {
    let project = Project::without_git().with_files(&[
        ("src/price.py", "def total():\n    return 'zebra'\n"),
        ("build/kept.py", "zebra = 1\n"),
        ("other/deep/cart.py", "def cart():\n    return 1\n"),
    ]);
    project.git(&[&["init", "--quiet", "--initial-branch=main"], options].concat());
    project.commit("first");
    project.write(".gitignore", "build/\n");
    project.commit("second");
    project.write(".git/info/exclude", "local.py\n");
    project.write("local.py", "zebra = 1\n");
    project
}

fn notes(project: &Project) -> String {
    project.complete(&["grep", "zebra"]);
    project.status()["notes"].to_string()
}

#[track_caller]
fn check_works(project: &Project) {
    assert_eq!(project.holding("zebra"), ["build/kept.py", "src/price.py"]);
    let status = project.status();
    assert!(status["branch"] == "main" && status["dirty"] == false, "{status:#}");
    project.git(&["tag", "--annotate", "--message=release", "v1"]);
    project.git(&["remote", "add", "origin", "https://github.com/acme/shop.git"]);
    project.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    project.git(&["branch", "--quiet", "--set-upstream-to=origin/main"]);
    let pushed = project.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        project.text(&["cite", "total"]),
        format!("https://github.com/acme/shop/blob/{pushed}/src/price.py#L1-L2\n")
    );

    project.write("src/price.py", "def total():\n    return 2\n");
    assert_eq!(project.status()["dirty"], true);
    assert_eq!(subjects(&project.complete(&["impact"])), ["edited total"]);
    let commit = project.commit("third");
    assert_eq!(project.status()["freshness"]["revision"], commit);
    for revision in ["HEAD~1", "@^", "main~", "v1", "origin/main", "@{u}", &pushed[..10]] {
        assert_eq!(subjects(&project.complete(&["impact", "--since", revision])), ["edited total"], "{revision}");
    }
    assert_contains(&project.error(&["impact", "--since", "nowhere"]), "names no commit");
    project.git(&["switch", "--quiet", "--create", "topic"]);
    assert_eq!(project.status()["branch"], "topic");
}

#[test]
fn a_sha256_repository_works() {
    check_works(&repository(&["--object-format=sha256"]));
}

#[test]
fn a_reftable_repository_works() {
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let project = repository(&["--ref-format=reftable", hash]);
        check_works(&project);
        assert_contains(&project.error(&["impact", "--since", "main@{1}"]), "reflog");
    }
}

#[test]
fn reftables_are_read_past_their_first_block_and_for_each_worktree() {
    let project = repository(&["--ref-format=reftable"]);
    let updates: String = (0..2_000).map(|number| format!("create refs/heads/a{number} HEAD~1\n")).collect();
    fs::write(project.scratch.join("updates"), updates).unwrap();
    let input = fs::File::open(project.scratch.join("updates")).unwrap();
    assert!(project.command("git").args(["update-ref", "--stdin"]).stdin(input).status().unwrap().success());
    project.git(&["branch", "--quiet", "--delete", "a7"]);
    assert_eq!(project.status()["freshness"]["revision"], project.git(&["rev-parse", "HEAD"]));
    assert_contains(&project.error(&["impact", "--since", "a7"]), "names no commit");

    project.git(&["worktree", "add", "--quiet", "../linked", "a999"]);
    let linked = &project.json(&["-C", "../linked", "status"])["workspaces"][0];
    assert_eq!(linked["branch"], "a999");
    assert_eq!(linked["freshness"]["revision"], project.git(&["rev-parse", "HEAD~1"]));
}

#[test]
fn a_sparse_checkout_works_and_says_what_it_lacks() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let project = repository(&[]);
        project.write("other/deep/cart.py", "def cart():\n    return 2\n");
        let before = project.git(&["rev-parse", "HEAD"]);
        project.commit("elsewhere");
        assert_eq!(notes(&project), "[]");
        project.git(&["sparse-checkout", "set", index, "src", "build"]);
        assert_contains(&notes(&project), "outside the sparse checkout was not searched: other;");

        let impact = project.complete(&["impact", "--since", &before]);
        assert!(subjects(&impact).is_empty(), "{impact:#}");
        assert_contains(&impact.to_string(), "changed, but outside the sparse checkout: other/deep/cart.py");
        check_works(&project);
        project.git(&["sparse-checkout", "disable"]);
        assert_eq!(notes(&project), "[]");
    }
}

#[test]
fn a_file_whose_edits_are_only_hidden_from_git_is_not_missing() {
    let project = repository(&[]);
    project.git(&["update-index", "--skip-worktree", "src/price.py"]);
    assert_eq!(notes(&project), "[]");
}

#[test]
fn a_repository_that_does_not_open_keeps_its_excludes_and_names_the_cause() {
    let project = repository(&[]);
    let settings = fs::read_to_string(project.path(".git/config")).unwrap();
    project.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectFormat = sha999\n");
    assert_eq!(project.holding("zebra"), ["src/price.py"]);
    for said in [notes(&project), project.error(&["impact"]), project.error(&["cite", "total"])] {
        assert_contains(&said, "cannot open the git repository");
        assert_contains(&said, "objectFormat");
    }
    project.write(".git/config", "[core]\n[remote https://hunter2@example.com\n");
    let said = notes(&project);
    assert!(said.matches("syntax error on line 2").count() == 1 && !said.contains("hunter2"), "{said}");
    project.write(".git/config", settings);
    assert_eq!(project.holding("zebra"), ["build/kept.py", "src/price.py"]);
    assert_eq!(notes(&project), "[]");

    project.write(".git/index", "not an index, and long enough to be taken for one");
    assert_contains(&notes(&project), "tracked and ignored files is not fully known");
}

#[test]
fn a_submodule_is_missed_until_it_is_checked_out() {
    for references in ["--ref-format=files", "--ref-format=reftable"] {
        let codec = repository(&[references]);
        let project = Project::start().with_files(&[("main.py", "zebra = 1\n")]);
        let format = references.trim_start_matches("--ref-format=");
        let project = project.with_env("GIT_DEFAULT_REF_FORMAT", format);
        project.git(&[
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "--quiet",
            "add",
            codec.root_text(),
            "vendor/codec",
        ]);
        project.commit("first");
        assert_eq!((notes(&project).as_str(), &project.status()["dirty"]), ("[]", &false.into()));
        project.write("vendor/codec/src/price.py", "def total():\n    return 2\n");
        assert_eq!(project.status()["dirty"], true);
        assert_eq!(subjects(&project.complete(&["impact"])), ["edited total"]);

        project.git(&["submodule", "--quiet", "deinit", "--force", "--all"]);
        assert_contains(&notes(&project), "not checked out were not searched: vendor/codec;");
        project.git(&["submodule", "--quiet", "update", "--init"]);
        assert_eq!(notes(&project), "[]");
        // Git's index alone knows it now.
        project.git(&["submodule", "--quiet", "deinit", "--force", "--all"]);
        project.remove(".gitmodules");
        assert_contains(&notes(&project), "vendor/codec");
    }
}

#[test]
fn history_obeys_the_rules_of_the_disk() {
    let code = "def hidden_name():\n    pass\n";
    let large = format!("{code}{}", "# padding\n".repeat(200));
    let project =
        Project::start().with_config("index.exclude = ['by_user/']\nindex.max_file_bytes = 1000").with_files(&[
            (".ctxdignore", "by_file/\n*.private.py\n"),
            (".ctxd.toml", "exclude = ['by_project/']\n"),
            ("by_file/deep/hidden_name.py", code),
            ("by_project/a.py", code),
            ("by_user/a.py", code),
            ("own/.ctxdignore", "*.py\n"),
            ("own/a.py", code),
            ("src/a.private.py", code),
            ("src/.env.py", code),
            ("src/large.py", &large),
            ("src/shown.py", "def shown():\n    pass\n"),
            ("src/stays.txt", ""),
        ]);
    project.commit("before");
    for path in
        ["by_file", "by_project", "by_user", "own", "src/a.private.py", "src/.env.py", "src/large.py", "src/shown.py"]
    {
        project.remove(path);
    }
    for root in [".", "src"] {
        let impact = project.complete(&["-C", root, "impact"]);
        assert_eq!(impact.column("subjects", "symbol").concat(), "shown", "{impact:#}");
        assert!(!impact.to_string().contains("hidden_name"), "{impact:#}");
    }
}
