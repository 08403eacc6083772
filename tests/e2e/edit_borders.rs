//! Edits whose lines belong to more than the symbol, and deletions of what may be needed without a use.

use crate::edit::given;
use crate::support::{Project, assert_contains, run};

#[test]
fn lines_that_cannot_be_parted_from_others_are_refused() {
    let project = Project::start().with_files(&[
        ("a.rb", "class A\n  TEXT = <<~X\n    body\n  X\nend\n"),
        ("C.cs", "class C {\n#if DEBUG\n    [Obsolete]\n#endif\n    void Old() {}\n}\n"),
        ("g.go", "package g\n\n// Page is shown.\n//go:embed a.txt\nvar Page string\n"),
    ]);
    project.commit("Begin");
    for (arguments, text, reason) in [
        (&["delete", "TEXT"][..], "", "goes on below them"),
        (&["after", "TEXT"], "MORE = 1", "goes on below them"),
        (&["delete", "Old"], "", "only a part of an #if"),
        (&["replace", "Page", "--view", "docs"], "// Page is new.", "`//go:embed a.txt`, which a compiler reads"),
    ] {
        assert_contains(&run(&mut given(&project, &[&["edit"], arguments].concat(), text)).stderr, reason);
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
    let docs = "// Page is new.\n//go:embed a.txt";
    run(&mut given(&project, &["edit", "replace", "Page", "--view", "docs"], docs)).success();
}

#[test]
fn a_deletion_says_why_a_symbol_may_be_needed_without_a_use() {
    let project = Project::start().with_files(&[
        ("a.py", "class A:\n    size = 1\n    def __len__(self): ...\n"),
        ("g.go", "package g\n\nconst (\n\tlow = iota\n\tmid\n\thigh\n)\n"),
    ]);
    assert_contains(&project.ctx(&["edit", "delete", "__len__"]), "A.__len__ may be needed without a use");
    assert_contains(&project.ctx(&["edit", "delete", "mid"]), "count by its position");
}
