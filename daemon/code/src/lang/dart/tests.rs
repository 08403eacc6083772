use crate::lang::testing::RunnerFiles;
use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::RelPath;

fn one(text: &str) -> Fixture {
    Fixture::new(&[("a.dart", text)])
}

#[test]
fn the_outline_has_every_kind_of_definition() {
    let source = r#"import 'money.dart';

/// The most items.
const int limit = 9;
final carts = <Cart>[], spare = Cart(1);

/// What is bought.
@immutable
class Cart<T> extends Base with Logging {
  /// In cents.
  final int total;
  Cart(this.total);
  const Cart.empty() : total = 0;
  factory Cart.of(int total) => Cart(total);
  @override
  int get size => 1;
  set size(int size) {}
  void clear();
  bool operator ==(Object other) {
    final local = 1;
    onDone!(local);
  }
}
mixin Logging on Base { void log() {} }
extension Sums on List<Cart> { int sum() => 0; }
enum Size { small, large(2) }
typedef Done = void Function(Cart cart);
void main() {
  test('adds', () {});
}
"#;
    let expected = [
        "3-4 constant limit / 3-3",
        "5-5 variable carts",
        "5-5 variable spare",
        "7-23 class Cart / 7-7",
        "10-11 field Cart.total / 10-10",
        "12-12 constructor Cart.Cart",
        "13-13 constructor Cart.empty",
        "14-14 constructor Cart.of",
        "15-16 method Cart.size",
        "17-17 method Cart.size",
        "18-18 method Cart.clear",
        "19-22 method Cart.==",
        "24-24 trait Logging",
        "24-24 method Logging.log",
        "25-25 impl Sums",
        "25-25 method Sums.sum",
        "26-26 enum Size",
        "26-26 variant Size.small",
        "26-26 variant Size.large",
        "27-27 type Done",
        "28-30 function main",
        "29-29 function main.'adds'",
    ];
    check_symbols("a.dart", source, &expected);
}

#[test]
fn directives_decide_which_definition_a_name_means() {
    let fixture = Fixture::new(&[
        ("app/pubspec.yaml", "name: shop # ours\n"),
        ("app/lib/src/cart.dart", "part 'more.dart';\nvoid pay() {}\nvoid _hide() {}"),
        ("app/lib/src/more.dart", "part of 'cart.dart';\nvoid more() {\n_hide(); // <hide>\n}"),
        ("app/lib/bank.dart", "void pay() {}\nvoid other() {}"),
        ("app/lib/shop.dart", "export 'src/cart.dart';\nexport 'bank.dart' show other;\nexport 'shop.dart';"),
        (
            "app/bin/a.dart",
            "import 'package:shop/shop.dart';\nmain() {\npay(); // <cart>\nmore(); // <more>\n_hide();\n}",
        ),
        (
            "app/bin/b.dart",
            "import '../lib/bank.dart' as b;\nimport '../lib/shop.dart' hide pay;\nf() {\nb.pay(); // <bank>\npay();\n}",
        ),
        ("app/bin/c.dart", "import 'package:other/bank.dart';\nmain() { pay(); }"),
        ("app/bin/d.dart", "import 'gone.dart';\nmain() { pay(); } // <cart?> <bank?>"),
        ("app/bin/e.dart", "library e;\nimport '../lib/bank.dart' show pay;\npart 'f.dart';"),
        ("app/bin/f.dart", "part of e;\nmain() { pay(); } // <bank>"),
    ]);
    fixture.check("app/lib/src/cart.dart:pay", "cart");
    fixture.check("app/lib/bank.dart:pay", "bank");
    fixture.check("_hide", "hide");
    fixture.check("more", "more");
}

#[test]
fn constructors_are_called_in_every_form() {
    let fixture = one(r#"
class Cart {
  Cart({this.total = 0}); // <total>
  Cart.empty() : this(); // <plain>
  factory Cart.of() = Cart.empty; // <empty>
  final int total;
}
mixin Logging {}
class Basket extends Cart with Logging {
  Basket() : super(); // <plain>
  Basket.empty() : super.empty(); // <empty>
}
class Fake implements Cart {}
void run() {
  Cart(total: 1); // <plain> <total>
  const Cart.empty(); // <empty>
  new Cart(); // <plain>
  final make = Cart.new; // <plain>
  Cart cart = .empty(); // <empty>
  Basket.empty();
  Fake();
  other(total: 1);
}
"#);
    fixture.check("a.dart:3", "plain");
    fixture.check("a.dart:4", "empty");
    fixture.check("Cart.total", "total");
}

#[test]
fn a_receiver_has_the_type_that_the_source_shows() {
    let fixture = one(r#"
class Cart { void pay() {} Cart get self => this; }
class Bill { void pay() {} }
Future<Cart> load() async => Cart();
void visit({int depth = 0, required void Function(Cart cart) each}) {}
class Page extends StatefulWidget { final Cart? cart; }
class PageState extends State<Page> {
  void run(List<Cart> carts, Map<String, Bill> bills, Object thing, dynamic any) async {
    widget.cart?.self.pay(); // <pay>
    (await load()).pay(); // <pay>
    load().then((cart) => cart.pay()); // <pay>
    Cart()
      ..self.pay() // <pay>
      ..pay(); // <pay>
    Bill()..pay();
    for (final cart in carts.where((it) => true)) { cart.pay(); } // <pay>
    bills.forEach((_, bill) => bill.pay());
    visit(each: (cart) => cart.pay(), depth: 1); // <pay>
    context.read<Cart>().pay(); // <pay>
    any.pay(); // <pay?>
    if (thing is Cart && true) thing.pay(); // <pay>
    switch (thing) {
      case Bill bill: bill.pay();
      case Page(:final cart): cart!.pay(); // <pay>
      case Cart(): thing.pay(); // <pay>
    }
    try {} on Bill catch (lost) { lost.pay(); }
    if (thing is! Bill) return;
    thing.pay();
    final text = '${carts.first.pay()}'; // <pay>
  }
}
"#);
    fixture.check("Cart.pay", "pay");
}

#[test]
fn the_last_mixin_comes_first() {
    let fixture = one(r#"
class Base { void log() {} }
mixin Loud on Base {
  void log() { super.log(); } // <base> <override>
}
mixin Quiet on Base { void log() {} } // <override>
class Till extends Base with Quiet, Loud {
  void run() { log(); } // <loud>
  static void reset() {}
}
"#);
    fixture.check("Base.log", "base");
    fixture.check("Loud.log", "loud");
    fixture.check("Quiet.log", "none");
    fixture.check_implementations("Base.log", "override");
}

#[test]
fn an_extension_counts_where_it_is_imported() {
    let extensions = r#"
class Cart { void pay() {} void own() {} }
extension Sums<T> on Iterable<T> { T get second => first; }
extension Carts on Cart { void own() {} void twice() { pay(); } } // <pay>
extension Slugs on String { String get slug => this; }
"#;
    let uses = r#"
import 'a.dart';
void run(List<Cart> carts, int count) {
  carts.second.twice(); // <second> <twice>
  carts.first.own();
  'a'.slug; // <slug>
  count.slug;
}
"#;
    let hidden = "import 'a.dart' hide Slugs;\nfinal name = 'a'.slug;";
    let fixture = Fixture::new(&[("a.dart", extensions), ("b.dart", uses), ("c.dart", hidden)]);
    for name in ["second", "twice", "slug", "pay"] {
        fixture.check(name, name);
    }
    fixture.check("Carts.own", "none");
}

#[test]
fn the_manifest_says_which_program_runs_tests() {
    for (manifest, program) in [("name: a\n", "dart"), ("dependencies:\n  flutter:\n    sdk: flutter\n", "flutter")] {
        let fixture = Fixture::new(&[("app/pubspec.yaml", manifest), ("app/test/a_test.dart", "")]);
        let path = RelPath::parse("app/test/a_test.dart").unwrap();
        let invocation = super::runner::invocation(&RunnerFiles(&fixture), &path, None).unwrap();
        assert_eq!((invocation.folder.as_str(), invocation.program.join(" ")), ("app", format!("{program} test")));
        assert_eq!(invocation.selector.as_deref(), Some("test/a_test.dart"));
    }
}

#[test]
fn deep_code_loses_no_use() {
    let nested = format!("{}cart..pay(){}", "Box(child: [".repeat(100), "])".repeat(100));
    one(&format!("class Cart {{ void pay() {{}} }}\nf(Cart cart) => {nested}; // <pay>")).check("pay", "pay");
}

#[test]
fn a_wide_barrel_costs_no_more_for_each_importer() {
    check_linear("l0.dart:f0", "f", |size| {
        let libraries = (0..size).map(|n| (format!("l{n}.dart"), format!("void f{n}() {{}}")));
        let users = (0..size).map(|n| (format!("u{n}.dart"), "import 'all.dart';\ng() => f0(); // <f>".into()));
        let barrel = ("all.dart".into(), repeated(size, |n| format!("export 'l{n}.dart';")));
        libraries.chain(users).chain([barrel]).collect()
    });
}

#[test]
fn a_provider_gives_its_state_or_its_notifier() {
    let fixture = one(r#"
class Cart { void pay() {} }
class Till { void pay() {} }
final tillProvider = NotifierProvider<Till, Cart>(Till.new);
void build(WidgetRef ref) {
  ref.watch(tillProvider).pay(); // <cart>
  ref.read(tillProvider.notifier).pay(); // <till>
}
"#);
    fixture.check("Cart.pay", "cart");
    fixture.check("Till.pay", "till");
}

#[test]
fn a_sign_calls_its_operator() {
    let fixture = one(r#"class Sum {
  Sum operator +(Sum other) => this;
  Sum operator -(Sum other) => this;
  Sum operator -() => this;
  int operator [](int at) => 0;
  void operator []=(int at, int value) {}
  bool operator ==(Object other) => true;
  bool operator <(Sum other) => true;
  Sum operator |(Sum other) => this;
  void pay() {}
}
class Till { void pay() {} }
void run(Sum a, Sum b, int n, List<int> all, dynamic any) {
  (a + b).pay(); // <plus> <pay>
  a += b; // <plus>
  a - b; // <minus>
  b = -a; // <negate>
  n = a[0]; // <get>
  a[0] = 1; // <set>
  a[0]++; // <get> <set>
  a..[0] = 1; // <set>
  if (a != b) {} // <same>
  if (a == null) {}
  if (a < b) {} // <less>
  a | b; // <or>
  all[0] = all[1] + n;
  any + 1; // <plus?>
}
"#);
    for (tag, line) in ["plus", "minus", "negate", "get", "set", "same", "less", "or", "pay"].into_iter().zip(2..) {
        fixture.check(&format!("a.dart:{line}"), tag);
    }
}

#[test]
fn an_object_that_is_called_runs_its_call_method() {
    let fixture = one(r#"class Pay { void call(int cents) {} }
class Till {
  final Pay pay;
  void close(Till other, void Function() done, dynamic any) {
    pay(1); // <call>
    other.pay(1); // <call>
    Pay();
    done();
    any.open();
    close(other, done, any);
  }
}
"#);
    fixture.check("Pay.call", "call");
}

#[test]
fn arithmetic_of_a_library_may_have_an_extension() {
    let fixture = one(r#"extension on Object { int get cents => 0; }
void run(int n, Duration wait, List<int> all) {
  (n + 1).cents; // <cents?>
  (wait * 2).cents; // <cents?>
  (all + all).cents; // <cents?>
}
"#);
    fixture.check("cents", "cents");
}
