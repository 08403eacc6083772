//! `ctx unused`: what is listed, what counts as a use, and what may run without one.

use serde_json::{Value, json};

use crate::support::{Json, Project, assert_contains};

/// The qualified names, with `pub` before the public ones.
fn listed(answer: &Value) -> Vec<String> {
    let names = (0..).zip(answer.column("symbols", "qualified_name"));
    names
        .map(|(at, name)| if at < answer["first_public"].as_u64().unwrap() { name } else { format!("pub {name}") })
        .collect()
}

#[track_caller]
fn check(files: &[(&str, &str)], unused: &[&str], left_out: &[&str]) {
    let answer = Project::start().with_files(files).json(&["unused", "--left-out"]);
    let excused = answer.list("left_out").iter().flat_map(|group| {
        let names = group.column("symbols", "qualified_name");
        names.into_iter().map(|name| format!("{} {name}", group["reason"].as_str().unwrap()))
    });
    let excused = Vec::from_iter(excused);
    assert_eq!(listed(&answer), unused, "left out: {excused:?}");
    assert_eq!(excused, left_out);
}

#[test]
fn any_use_or_spelling_counts_but_prose_and_a_symbol_s_own_code_do_not() {
    let shop = r#"
def called(): ...
def tested(): ...
def quoted(): ...
def configured(): ...
def _again(n): return _again(n - 1)
def told_of(): ...
def shadowed(): ...
class Cart:
    def maybe(self): ...
    def never(self): ...
class Lonely(ValueError):
    def inside(self): return Lonely()
"#;
    let user = "import shop\n# told_of\nshop.called(), shop.Cart(), input().strip, x.maybe(), 'quoted'\n\
                print(lambda shadowed: shadowed)\n";
    let files = [
        ("shop.py", shop),
        ("user.py", user),
        ("jobs.yaml", "run: configured\n"),
        ("README.md", "Call `told_of`.\n"),
        ("tests/test_shop.py", "from shop import tested\ndef helper(): ...\n"),
    ];
    check(&files, &["_again", "pub told_of", "pub shadowed", "pub Cart.never", "pub Lonely"], &[]);
}

#[test]
fn a_namesake_s_use_is_none() {
    let files = [("a.js", "function help() {}\n"), ("b.js", "function help() {}\nhelp();\nexport {};\n")];
    let project = Project::start().with_files(&files);
    project.write("a.js", "function help() {}\nexport {};\n");
    assert_eq!(project.json(&["unused"]).column("symbols", "path"), ["a.js"]);
    project.write("a.js", "function help() {}\nhelp();\nexport {};\n");
    let run = project.run(&["unused"]);
    assert_eq!(run.code, 1);
    assert_contains(&run.stdout, "No unused symbol found in 2 files.");
}

#[test]
fn what_python_and_its_frameworks_may_call_is_left_out() {
    let app = r#"
import signals
from dataclasses import dataclass
from django.core.management import BaseCommand
from flask import Flask
app = Flask(__name__)
@app.get("/")
def index(): return Walker(), Point(1), Plugin
@signals.on("save")
def saved(): ...
class Prune(BaseCommand): ...
class Walker:
    def __len__(self): return getattr(self, "visit_" + self.kind)
    def visit_name(self): ...
    @property
    def _idle(self): ...
@dataclass
class Point:
    x: int
class Plugin:
    def __init_subclass__(cls): ...
class Csv(Plugin): ...
"#;
    let files = [("app.py", app), ("site/settings/base.py", "DEBUG = True\n")];
    let left_out = [
        "entry_point Walker.__len__",
        "entry_point Plugin.__init_subclass__",
        "entry_point DEBUG",
        "attribute saved",
        "library Prune",
        "library Csv",
        "data Point.x",
        "computed Walker.visit_name",
    ];
    check(&files, &["Walker._idle"], &left_out);
}

#[test]
fn a_module_that_is_used_as_a_whole_uses_its_exports() {
    let main = "import * as reducers from './reducers';\nimport * as util from './util';\n\
                start(reducers, util.kept, () => import('./Page'), { mounted() {} });\n";
    let files = [
        ("main.ts", main),
        ("reducers.ts", "export function cart() {}\nfunction local() {}\n"),
        ("util.ts", "export function kept() {}\nexport function spare() {}\n"),
        ("Page.ts", "export default function View() {}\n"),
        ("Old.ts", "export default function Old() {}\n"),
        ("vite.config.ts", "export default function make() {}\n"),
    ];
    let answer = Project::start().with_files(&files).json(&["unused"]);
    assert_eq!(listed(&answer), ["local", "pub Old", "pub spare"]);
}

#[test]
fn implementations_and_the_starts_of_programs_are_left_out() {
    let rust = "struct Cart;\nimpl Drop for Cart { fn drop(&mut self) {} }\nimpl Cart { fn spare(&self) {} }\n\
                struct Old;\nimpl Old { fn new() -> Old { Old } }\n\
                fn main() { let _cart = Cart; }\n#[cfg(test)]\nmod tests { fn helper() {} }\n";
    check(&[("src/main.rs", rust)], &["Cart.spare", "Old"], &["entry_point main", "override Cart.drop"]);

    let go = "package main\ntype id int\nfunc (id) String() string { return \"\" }\nfunc (id) spare() {}\n\
              func init() {}\n";
    let started = ["entry_point id.String", "entry_point init"];
    check(&[("go.mod", "module shop\n"), ("main.go", go)], &["id.spare"], &started);

    let java = "public class App implements Runnable {\n  @Override public void run() {}\n  private void spare() {}\n\
                public static void main(String[] all) {}\n}\n";
    let answer = Project::start().with_files(&[("App.java", java)]).json(&["unused"]);
    assert_eq!(listed(&answer), ["App.spare"]);
}

#[test]
fn a_class_is_used_through_its_extension_methods() {
    let all = "public class Cart {}\npublic static class Sums { public static int Total(this Cart cart) => 1; }\n\
               public class Till { public int Pay(Cart cart) => cart.Total(); }\n";
    check(&[("Shop.cs", all)], &["pub Till"], &[]);
}

#[test]
fn what_other_programs_read_is_not_listed() {
    let files = [
        ("Makefile", "clean:\n\trm -r out\n"),
        ("schema.sql", "create table carts (id int);\n"),
        ("main.tf", "resource \"aws_s3_bucket\" \"logs\" {}\n"),
        ("env.sh", "export TOKEN_PATH=a\nspare() { :; }\n"),
    ];
    assert_eq!(Project::start().with_files(&files).json(&["unused"]).column("symbols", "name"), ["spare"]);
}

#[test]
fn a_folder_is_judged_by_the_uses_of_all_and_a_broken_file_is_named() {
    let project = Project::start().with_files(&[
        ("lib/a.py", "def used(): ...\ndef _spare(): ...\ndef in_broken(): ...\n"),
        ("lib/broken.py", "def odd(:\n    in_broken()\n"),
        ("main.py", "from lib.a import used\ndef _other(): ...\n"),
    ]);
    let text = project.text(&["unused", "--under", "lib"]);
    assert_contains(&text, "Unused (1):\n- lib/a.py:2 function _spare [");
    assert_contains(&text, "could not be parsed in full: lib/broken.py");
    assert_eq!(project.ctx(&["unused", "--quickfix", "--under", "main.py"]), "main.py:2:1:unused function _other\n");
    assert_contains(&project.text(&["unused", "--limit", "1"]), "(the first 1 of 2)");
    assert_contains(&project.error(&["unused", "--under", "nowhere"]), "nowhere");
    assert_contains(&project.mcp().call("find_unused", json!({"under": "lib"})), "_spare");
}

#[test]
fn nothing_is_listed_while_files_are_pending() {
    let project = Project::start().with_files(&[("a.py", "def spare(): ...\n")]).with_failpoints();
    project.status();
    project.hold("analyze-new.py");
    project.write("new.py", "from a import spare\n");
    project.wait_until_held("analyze-new.py");
    let said = project.run(&["unused"]).stdout;
    project.release("analyze-new.py");
    assert!(said.starts_with("No file was examined.\n") && said.contains("any pending file may hold a use"), "{said}");
}

#[test]
fn what_counts_by_its_place_or_adds_to_a_library_is_not_listed() {
    let files = [
        (
            "g.go",
            "package g\nconst (\n\tlow = iota\n\tmid\n)\nconst spare = 1\ntype pair struct{ lo int }\nvar _ = pair{1}\n",
        ),
        ("types.ts", "export {};\ndeclare global {\n  interface Window { cart: 1 }\n}\ninterface Spare {}\n"),
        (
            "app/models/post.rb",
            "class Record < ActiveRecord::Base; end\nclass Post < Record\n  def to_param; end\nend\n",
        ),
        ("db/migrate/1_add.rb", "class Add < ActiveRecord::Migration[8.0]\n  def change; end\nend\n"),
    ];
    assert_eq!(listed(&Project::start().with_files(&files).json(&["unused"])), ["spare", "Spare"]);
}

#[test]
fn a_function_that_is_a_value_and_a_method_for_a_library_s_interface_are_not_listed() {
    let script = "export function make() {\n  let stop;\n  function start() { stop = () => {}; }\n  function spare() {}\n\
                  start(stop);\n  return function wrapper() {};\n}\nmake();\n";
    let go = "package g\nimport \"example.com/ast\"\ntype plugin struct{}\nfunc (plugin) Extend() {}\n\
              type Node struct{ ast.Base }\nfunc (Node) Dump() {}\ntype Cart struct{}\nfunc (Cart) Spare() {}\n";
    let answer = Project::start().with_files(&[("a.js", script), ("g.go", go)]).json(&["unused"]);
    assert_eq!(listed(&answer), ["make.spare", "pub Cart.Spare"]);
}

#[test]
fn a_mixin_overrides_what_the_other_bases_of_its_subclasses_have() {
    let source = "\
import views
class Base:
    def go(self): self._step()
    def _step(self): ...
class Fast:
    def _step(self): ...
    def _spare(self): ...
class Titled:
    def get_title(self): ...
class Runner(Fast, Base): ...
class Page(Titled, views.View): ...
Base().go(), Runner, Page
";
    check(&[("a.py", source)], &["Fast._spare"], &["override Fast._step", "override Titled.get_title"]);
}
