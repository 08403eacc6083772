//! Selection in memory. A fixture marks each test file that has to be selected with `<tag>`; no other may be.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Change, SummarizedFile, TestGraph, UseSummary};
use crate::lang::Language;
use crate::lang::tests::Fixture;
use crate::model::{RelPath, SymbolIndex};
use crate::resolve::Files;

struct Project {
    fixture: Fixture,
    graph: TestGraph,
}

impl Project {
    fn new(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Project {
        let fixture = Fixture::new(files);
        let summarized = fixture.under(&RelPath::root()).filter_map(|file| {
            let (facts, text) = (fixture.facts(&file.path)?, fixture.text(&file.path)?);
            let language = Language::detect(&file.path, &text).filter(|it| it.holds_code())?;
            let summary = Arc::new(UseSummary::of(&file.path, file.role, language, &facts, &text));
            Some(SummarizedFile { file, language, summary })
        });
        let summarized = Vec::from_iter(summarized);
        let wired = super::WiredParts::of(&fixture, &summarized);
        let graph = TestGraph::new(&fixture, summarized, &wired);
        Project { fixture, graph }
    }

    /// The symbols of a qualified name.
    fn changes(&self, symbol: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        for file in self.fixture.under(&RelPath::root()) {
            let facts = self.fixture.facts(&file.path).unwrap();
            let named = (0..facts.symbols.len() as SymbolIndex).filter(|&it| facts.qualified_name(it) == symbol);
            changes.extend(named.map(|index| Change { path: file.path.clone(), symbol: Some(index) }));
        }
        assert!(!changes.is_empty(), "no symbol is {symbol}");
        changes
    }

    /// Each symbol is its own tag.
    #[track_caller]
    fn check(&self, symbols: &[&str]) {
        let mut faults = Vec::new();
        for symbol in symbols {
            let selected = BTreeSet::from_iter(self.graph.select(&self.changes(symbol)).into_iter().map(|it| it.path));
            let is_marked = |path: &RelPath| self.fixture.text(path).unwrap().as_str().contains(&format!("<{symbol}>"));
            let marked = BTreeSet::from_iter(self.fixture.under(&RelPath::root()).map(|it| it.path).filter(is_marked));
            faults.extend((selected != marked).then(|| format!("{symbol} selects {selected:?}, not {marked:?}")));
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}

#[test]
fn any_test_may_render_a_template() {
    Project::new(&[
        ("cart.py", "class Cart:\n def total(self): pass\ndef money(n): pass\ndef unused(): pass\n"),
        ("templates/cart.html", "{% block body %}{{ cart.total|money }}{% endblock %}"),
        ("tests/test_cart.py", "from cart import Cart\ndef test_a(): show(Cart()) # <Cart.total> <money>"),
        ("tests/test_other.py", "def test_a(): pass # <money>"),
    ])
    .check(&["Cart.total", "money", "unused"]);
}

#[test]
fn a_component_runs_those_that_it_shows_without_importing_them() {
    Project::new(&[
        ("utils/price.ts", "export function price() {}"),
        ("components/cart/Row.vue", "<template>{{ price() }}</template>"),
        ("components/Cart.vue", "<template><lazy-cart-row/></template>"),
        ("index.html", "<script>price()</script>"),
        ("cart.test.ts", "import Cart from './components/Cart.vue'\ntest('a', () => mount(Cart)) // <price>"),
        ("other.test.ts", "test('a', () => {})"),
    ])
    .check(&["price"]);
}

#[test]
fn a_method_needs_its_name_and_its_class() {
    Project::new(&[
        ("shop/__init__.py", "from .cart import Cart, Gift\n"),
        (
            "shop/cart.py",
            "class Cart:\n def total(self): return self.rate()\n def rate(self): pass\n def clear(self): pass\n \
             def __enter__(self): pass\nclass Gift(Cart):\n def rate(self): pass\n",
        ),
        ("tests/test_cart.py", "import shop\ndef test_a(): shop.Cart().total() # <Cart.rate> <Cart.__enter__>"),
        (
            "tests/test_gift.py",
            "from shop import Gift\ndef test_a(): Gift().total() # <Gift.rate> <Cart.rate> <Cart.__enter__>",
        ),
        ("tests/test_clear.py", "from shop import Cart\ndef test_a(): Cart().clear() # <Cart.clear> <Cart.__enter__>"),
        ("tests/test_import.py", "from shop import Cart\ndef test_a(it): isinstance(it, Cart) and it.total()"),
    ])
    .check(&["Cart.rate", "Gift.rate", "Cart.clear", "Cart.__enter__"]);
}

#[test]
fn built_names_registries_and_callbacks_are_followed() {
    Project::new(&[
        ("shop/__init__.py", ""),
        (
            "shop/walk.py",
            "class Walker:\n def walk(self, kind): getattr(self, f'visit_{kind}')()\n def visit_loop(self): pass\n",
        ),
        (
            "shop/events.py",
            "HANDLERS = {}\ndef on(f):\n HANDLERS[f.__name__] = f\n return f\n@on\ndef paid(): pass\n\
             def fire(name): HANDLERS[name]()\ndef low(): pass\nRATES = {'a': low}\n",
        ),
        ("shop/load.py", "import importlib\ndef load(name): importlib.import_module('shop.plugins.' + name).run()\n"),
        ("shop/plugins/csv.py", "def run(): pass\n"),
        ("shop/page.py", "from html.parser import HTMLParser\nclass Page(HTMLParser):\n def handle_data(self): pass\n"),
        ("shop/all.py", "from . import walk, events, load, page\n"),
        ("tests/test_walk.py", "from shop.walk import Walker\ndef test_a(): Walker().walk(1) # <Walker.visit_loop>"),
        ("tests/test_fire.py", "from shop.events import fire\ndef test_a(): fire(1) # <paid>"),
        ("tests/test_paid.py", "from shop.events import paid\ndef test_a(): paid() # <paid>"),
        ("tests/test_rates.py", "from shop.events import RATES\ndef test_a(): RATES['a']() # <low>"),
        ("tests/test_load.py", "from shop.load import load\ndef test_a(): load(1) # <run>"),
        ("tests/test_page.py", "from shop.page import Page\ndef test_a(): Page().feed(1) # <Page.handle_data>"),
    ])
    .check(&["Walker.visit_loop", "paid", "low", "run", "Page.handle_data"]);
}

#[test]
fn fixtures_set_up_hooks_and_code_that_runs_on_import_count() {
    Project::new(&[
        ("shop.py", "def fill(): pass\ndef reset(): pass\ndef connect(): pass\ndef prepare(): pass\n"),
        ("db.py", "import shop\nLINK = shop.connect()\n"),
        ("tests/conftest.py", "import pytest, shop\n@pytest.fixture\ndef cart(): shop.fill()\n"),
        ("tests/a/conftest.py", "import pytest, shop\n@pytest.fixture(autouse=True)\ndef clean(): shop.reset()\n"),
        ("tests/base.py", "import shop\nclass Base:\n def setup_method(self): shop.prepare()\n"),
        ("tests/a/test_a.py", "def test_a(): pass # <reset>"),
        ("tests/test_b.py", "def test_b(cart): pass # <fill>"),
        ("tests/test_c.py", "import db\ndef test_c(): pass # <connect> <LINK>"),
        ("tests/test_d.py", "from base import Base\nclass TestD(Base):\n def test_d(self): pass # <prepare>"),
    ])
    .check(&["fill", "reset", "connect", "prepare", "LINK"]);
}

#[test]
fn a_framework_may_load_what_nothing_imports() {
    Project::new(&[
        ("shop/urls.py", "from . import views\nurlpatterns = [views.home]\n"),
        ("shop/views.py", "def home(): pass\n"),
        ("tests/test_site.py", "from django.test import Client\ndef test_a(): Client().get('/') # <home>"),
        ("tests/test_sum.py", "def test_a(): pass"),
    ])
    .check(&["home"]);
}

#[test]
fn a_glob_leads_to_the_file_that_has_the_name_and_not_to_namesakes() {
    Project::new(&[
        ("shop/__init__.py", "from .prices import *\n"),
        ("shop/prices/__init__.py", "from .tax import *\n"),
        ("shop/prices/tax.py", "def rate(): vat()\ndef vat(): pass\n"),
        ("post/__init__.py", "def rate(): stamp()\ndef stamp(): pass\n"),
        ("tests/test_shop.py", "import shop\ndef test_a(): shop.rate() # <vat>"),
        ("tests/test_glob.py", "from shop import *\ndef test_a(): rate() # <vat>"),
        ("tests/test_post.py", "from post import *\ndef test_a(): rate() # <stamp>"),
    ])
    .check(&["vat", "stamp"]);
}

#[test]
fn what_only_a_program_runs_needs_a_test_that_starts_one() {
    Project::new(&[
        ("tool.py", "def serve(): pass\ndef parse(): pass\nif __name__ == '__main__':\n\n serve()\nparse()\n"),
        ("test_import.py", "import tool\ndef test_a(): pass # <parse>"),
        ("test_start.py", "import subprocess\ndef test_a(): subprocess.run(['tool.py']) # <serve> <parse>"),
    ])
    .check(&["serve", "parse"]);
}

#[test]
fn a_module_answers_for_the_names_that_it_lacks() {
    Project::new(&[
        ("shop.py", "def total(): pass\ndef __getattr__(name): return renamed(name)\ndef renamed(name): pass\n"),
        ("test_old.py", "import shop\ndef test_a(): shop.sum() # <renamed>"),
        ("test_import.py", "from shop import sum\ndef test_a(): pass # <renamed>"),
        ("test_new.py", "import shop\ndef test_a(): shop.total()"),
    ])
    .check(&["renamed"]);
}

#[test]
fn a_decorator_hands_on_only_what_has_been_loaded() {
    Project::new(&[
        ("shop/__init__.py", "import flask\napp = flask.Flask('shop')\n"),
        ("shop/admin.py", "from . import app\n@app.route('/')\ndef purge(): pass\n"),
        ("test_admin.py", "from shop import app, admin\ndef test_a(): app.run() # <purge>"),
        ("test_plain.py", "from shop import app\ndef test_a(): app.run()"),
    ])
    .check(&["purge"]);
}

#[test]
fn describing_a_function_does_not_run_it() {
    Project::new(&[
        ("shop.py", "def total(): pass\ndef add(): pass\nadd.__doc__ = total.__doc__\n"),
        ("test_total.py", "import shop\ndef test_a(): shop.total() # <total>"),
        ("test_add.py", "import shop\ndef test_a(): shop.add()"),
    ])
    .check(&["total"]);
}

#[test]
fn only_the_tests_that_start_an_application_run_what_its_framework_finds() {
    Project::new(&[
        ("src/main/java/a/Books.java", "package a; public class Books { public void list() {} }"),
        ("src/main/java/a/Sums.java", "package a; public class Sums { public static void add() {} }"),
        ("src/test/java/a/Base.java", "package a; @SpringBootTest abstract class Base {}"),
        (
            "src/test/java/a/SiteTest.java",
            "package a; class SiteTest extends Base { @Test void a() {} } // <Books.list>",
        ),
        ("src/test/java/a/SumTest.java", "package a; class SumTest { @Test void a() { Sums.add(); } }"),
    ])
    .check(&["Books.list"]);
}

#[test]
fn helpers_of_decorators_computed_members_formats_and_scripts_are_followed() {
    Project::new(&[
        (
            "kinds.py",
            "ALL = {}\ndef add(f): ALL[f.__name__] = f\ndef register(f): add(f)\n@register\ndef csv(): pass\n\
             def run(name): ALL[name]()\ndef cli(): shout()\ndef shout(): pass\n",
        ),
        (
            "users.py",
            "class User:\n def start(self): pass\nclass Guest:\n @property\n def full(self): pass\n\
             def act(name):\n user = User()\n getattr(user, name.lower())()\n\
             def greet(): return '{it.full}'.format(it=Guest())\nclass Other:\n def use(self, it): it.start(it.full)\n",
        ),
        ("test_run.py", "from kinds import run\ndef test_a(): run(1) # <csv>"),
        ("test_csv.py", "from kinds import csv\ndef test_a(): csv() # <csv>"),
        ("test_act.py", "from users import act\ndef test_a(): act(1) # <User.start>"),
        ("test_greet.py", "from users import greet\ndef test_a(): greet() # <Guest.full>"),
        (
            "test_script.py",
            "import subprocess\ndef test_a(): subprocess.run(['shop']) # <shout> <csv> <User.start> <Guest.full>",
        ),
    ])
    .check(&["csv", "User.start", "Guest.full", "shout"]);
}

#[test]
fn a_constant_has_the_type_that_it_repeats_and_an_attribute_may_name_a_function() {
    Project::new(&[
        ("go.mod", "module example.com/shop\n"),
        ("kind/kind.go", "package kind\ntype Kind int\nconst (\n A Kind = iota\n B\n)\nfunc (Kind) Name() {}\n"),
        (
            "pay/pay_test.go",
            "package pay\nimport \"example.com/shop/kind\"\nfunc TestB(t *T) { kind.B.Name() } // <Kind.Name>",
        ),
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("src/lib.rs", "pub struct Cart {\n #[serde(default = \"none\")]\n size: u8,\n}\nfn none() {}\n"),
        ("tests/cart.rs", "#[test]\nfn a() { read::<shop::Cart>(); } // <none>"),
    ])
    .check(&["Kind.Name", "none"]);
}

#[test]
fn go_follows_packages_interfaces_and_init() {
    Project::new(&[
        ("go.mod", "module example.com/shop\n"),
        (
            "cart/cart.go",
            "package cart\ntype Pricer interface { Price() int }\ntype Book struct{}\ntype Pen struct{}\n\
             func (Book) Price() int { return 1 }\nfunc (Pen) Price() int { return 2 }\n\
             func (Pen) String() string { return \"\" }\nfunc Total(p Pricer) int { return p.Price() }\n\
             func init() { warm() }\nfunc warm() {}\n",
        ),
        ("cart/cart_test.go", "package cart\nfunc TestBook(t *T) { Total(Book{}) } // <Book.Price> <warm>"),
        (
            "pay/pay_test.go",
            "package pay\nimport \"example.com/shop/cart\"\n\
             func TestPen(t *T) { cart.Total(cart.Pen{}) } // <Pen.Price> <Pen.String> <warm>",
        ),
        ("mail/mail_test.go", "package mail\nfunc Total() {}\nfunc TestMail(t *T) { Total() }"),
    ])
    .check(&["Book.Price", "Pen.Price", "Pen.String", "warm"]);
}

#[test]
fn typescript_follows_exports_and_computed_members() {
    Project::new(&[
        ("src/price.ts", "export function tax() {}\nexport default function round() {}\nexport function fee() {}\n"),
        ("src/walk.ts", "export class Walker {\n walk(kind: string) { this[kind]() }\n loop() {}\n}\n"),
        ("src/index.ts", "export { tax as vat } from './price'\nexport * from './walk'\n"),
        ("src/vat.test.ts", "import { vat, Walker } from './index'\ntest('a', () => vat()) // <tax>"),
        ("src/round.test.ts", "import near from './price'\ntest('a', () => near()) // <round>"),
        (
            "src/walk.test.ts",
            "import { Walker } from './index'\ntest('a', () => new Walker().walk(k)) // <Walker.loop>",
        ),
        ("src/late.test.ts", "test('a', async () => use(await import('./price'))) // <tax> <round> <fee>"),
        ("lib/old.js", "function legacy() {}\nmodule.exports = { legacy }\n"),
        ("lib/old.test.js", "const { legacy } = require('./old')\ntest('a', () => legacy()) // <legacy>"),
    ])
    .check(&["tax", "round", "fee", "Walker.loop", "legacy"]);
}

#[test]
fn rust_follows_traits_of_libraries_and_tests_beside_the_code() {
    Project::new(&[
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("src/lib.rs", "pub mod lease;\npub mod price;\npub use price::tax as vat;\n"),
        (
            "src/lease.rs",
            "pub struct Lease;\nimpl Lease { pub fn new() -> Self { Lease } }\n\
             impl Drop for Lease { fn drop(&mut self) { release() } }\nfn release() {}\nfn other(it: u8) { it.drop() }\n",
        ),
        (
            "src/price.rs",
            "pub fn tax() {}\n#[cfg(test)]\nmod tests {\n use super::*;\n #[test]\n fn a() { assert_eq!(tax(), ()); }\n} // <tax>",
        ),
        ("tests/lease.rs", "use shop::lease::Lease;\n#[test]\nfn a() { Lease::new(); } // <release>"),
        ("tests/vat.rs", "#[test]\nfn a() { shop::vat(); } // <tax>"),
    ])
    .check(&["release", "tax"]);
}

#[test]
fn java_follows_overrides_and_set_up_methods() {
    Project::new(&[
        ("src/main/java/a/Cart.java", "package a; public class Cart { public int total() { return rate(); } int rate() { return 1; } }"),
        ("src/main/java/a/Gift.java", "package a; public class Gift extends Cart { @Override int rate() { return 0; } }"),
        ("src/main/java/a/Job.java", "package a; public class Job implements Runnable { public void run() {} static void reset() {} }"),
        ("src/test/java/a/CartTest.java", "package a; class CartTest { @Test void a() { new Cart().total(); } } // <Cart.total>"),
        ("src/test/java/a/GiftTest.java", "package a; class GiftTest { @Test void a() { new Gift().total(); } } // <Cart.total> <Gift.rate>"),
        ("src/test/java/b/JobTest.java", "package b; import a.Job; class JobTest { @BeforeEach void a() { new Thread(new Job()).start(); } } // <Job.run>"),
    ])
    .check(&["Cart.total", "Gift.rate", "Job.run"]);
}

#[test]
fn csharp_follows_what_runs_without_its_class_or_its_name() {
    let shop = r#"
public class Cart {
    public int this[int place] => 0;
    public static Cart operator +(Cart a, Cart b) => a;
}
public static class Taxes { public static int Tax(this string text) => 0; }
public static class Rates { public static int Flat() => 1; }
public static class Sums { public static int Round() => 1; }
public class AuditAttribute : Attribute { public void Log() { } }
"#;
    let test = |body: &str, tags: &str| format!("class T {{ [Fact] void A() {{ {body}; }} }} // {tags}");
    Project::new(&[
        ("src/Shop.cs", shop.to_owned()),
        ("src/Fees.cs", "static class Fees { extension(string it) { public int Fee => Rates.Flat(); } }".to_owned()),
        ("src/Usings.cs", "global using static Sums;".to_owned()),
        ("tests/CartTests.cs", test("_ = (new Cart() + null)[0]", "<Cart.this> <Cart.operator>")),
        ("tests/TaxTests.cs", test(r#""a".Tax()"#, "<Taxes.Tax>")),
        ("tests/FeeTests.cs", test(r#"_ = "a".Fee"#, "<Rates.Flat>")),
        ("tests/SumTests.cs", test("Round()", "<Sums.Round>")),
        ("tests/AuditTests.cs", test("[Audit] void B() { }", "<AuditAttribute.Log>")),
    ])
    .check(&["Cart.this", "Cart.operator", "Taxes.Tax", "Rates.Flat", "Sums.Round", "AuditAttribute.Log"]);
}

#[test]
fn csharp_handlers_run_where_an_assembly_is_searched_or_the_application_starts() {
    let test = |class: &str, body: &str| format!("class {class} {{ [Fact] void A() {{ {body}; }} }}");
    Project::new(&[
        ("src/Pay.cs", "class Payer : IRequestHandler<Pay> { public void Handle(Pay request) { } }".to_owned()),
        ("tests/BusTests.cs", test("Bus", "services.AddMediatR(it => Find(it)) /* <Payer.Handle> */")),
        ("tests/HostTests.cs", test("Host", "DistributedApplicationTestingBuilder.Create() /* <Payer.Handle> */")),
        ("tests/GrpcTests.cs", test("Grpc", "TestServerCallContext.Create()")),
    ])
    .check(&["Payer.Handle"]);
}

#[test]
fn the_nearest_test_comes_first_and_each_has_its_own_way() {
    let chain = crate::lang::tests::repeated(40, |step| format!("def step{}(): step{step}()", step + 1));
    let project = Project::new(&[
        ("shop.py", format!("def step0(): pass\n{chain}").as_str()),
        ("test_far.py", "from shop import step40\ndef test_far(): step40()"),
        ("test_near.py", "from shop import step1\ndef test_near(): step1()"),
    ]);
    let selected = project.graph.select(&project.changes("step0"));
    let ways = Vec::from_iter(selected.iter().map(|it| (it.path.as_str(), it.via.len())));
    assert_eq!(ways, [("test_near.py", 2), ("test_far.py", 41)]);
    assert_eq!(selected[0].via, ["step1", "step0"]);
}
