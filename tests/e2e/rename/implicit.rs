//! Names that count where no line spells them, or spells them in another form.

use super::{Marked, leftovers, read, unmarked};

#[test]
fn a_ruby_keyword_is_renamed_in_calls_and_its_shorthand_is_left() {
    let source = "\
def price(«amount»:)
  log(‹amount›:)
  «amount»
end
price(«amount»: 1)
price ‹amount›: 2
";
    Marked::new(&[("shop.rb", source)]).check("shop.rb:1:amount", "sum");
}

#[test]
fn an_update_through_a_getter_and_a_setter_is_left() {
    let source = "\
class Box
  def level; 1; end
  def «level»=(it); end
  def reset; self.«level» = 0; end
  def grow; self.‹level› += 1; end
end
";
    let project = Marked::new(&[("box.rb", source)]).project;
    let answer = project.json(&["rename", "box.rb:3", "depth="]);
    assert_eq!(read(&project, "box.rb"), unmarked(source, Some("depth")));
    assert!(leftovers(&answer).contains(&"box.rb:5".into()), "{answer:#}");
}

#[test]
fn a_field_in_a_joined_lookup_is_a_leftover() {
    let users = "find(‹pub_date›__gt=1)\norder('post__‹pub_date›')\nfind(pub_date_x__gt=1, __pub_date=2)\n";
    let files = [("models.py", "class Post:\n    «pub_date» = 1\n"), ("views.py", users)];
    Marked::new(&files).check("Post.pub_date", "day");
}

#[test]
fn a_struct_of_the_same_fields_is_a_leftover() {
    let source = "package p\ntype a struct { «val» int }\ntype b struct { ‹val› int }\ntype c struct { val, n int }\n";
    Marked::new(&[("go.mod", "module p\n"), ("p.go", source)]).check("a.val", "amount");
}

#[test]
fn a_star_import_would_miss_a_private_name() {
    let files = [("pk.py", "def helper(): ...\n"), ("run.py", "from pk import *\nhelper()\n")];
    Marked::new(&files).check_refusal("helper", "_helper", "would not be exported, and run.py:2 uses it");
}

#[test]
fn a_definition_that_something_finds_by_name_is_a_leftover() {
    let java = "interface Owners extends JpaRepository {\n  int ‹›«findByName»();\n}\n\
                class User { int f(Owners it) { return it.«findByName»(); } }\n";
    for (path, source, symbol, new) in [
        ("app/page.tsx", "export const ‹›«revalidate» = 1;\n", "revalidate", "renew"),
        ("test_a.py", "def ‹›«test_one»(): ...\n", "test_one", "check_one"),
        ("test_a.py", "def «test_one»(): ...\n", "test_one", "test_first"),
        ("a.py", "class A:\n    def ‹›«visit_name»(self): getattr(self, 'visit_' + self.kind)\n", "visit_name", "go"),
        ("a.py", "@app.get('/')\ndef all(‹›«limit»):\n    return «limit»\n", "a.py:2:limit", "count"),
        ("Owners.java", java, "findByName", "findByTitle"),
    ] {
        Marked::new(&[(path, source)]).check(symbol, new);
    }
}
