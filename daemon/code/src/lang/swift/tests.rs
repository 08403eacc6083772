use crate::lang::tests::{Fixture, check_linear, repeated};
use crate::model::{Parse, RelPath};
use crate::resolve::Files;

fn one(text: &str) -> Fixture {
    Fixture::new(&[("a.swift", text)])
}

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
class Cart {
    func total() -> Int { return 0 }
}
extension Cart {
    func show() -> Int { return total() } // <cart>
}
struct Order {
    func total() -> Int { return 1 }
}
"#;
    let uses = r#"
func pay(order: Order) {
    order.total() // <order>
    let cart = Cart()
    cart.total() // <cart>
    find().total() // <cart?> <order?>
    let sum = 1 + cart.total() * 2 // <cart>
    if !order.total().isZero { } // <order>
    print("\(cart.total())") // <cart>
}
"#;
    let fixture = Fixture::new(&[("cart.swift", definitions), ("checkout.swift", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn labels_and_then_types_choose_an_overload() {
    let fixture = one(r#"
struct Till {
    func add(price: Int) {}
    func add(name: String, count: Int = 1, note: String = "") {}
    func add(_ item: Item) {}
    func add(_ code: String) {}
    func add(all: Item..., done: () -> Void) {}
}
struct Item {}
func run(till: Till) {
    till.add(price: 1) // <price>
    till.add(name: "a", note: "b") // <name>
    till.add(Item()) // <item>
    till.add("x") // <code>
    till.add(find()) // <price?> <name?> <item?> <code?> <all?>
    till.add(all: Item(), Item()) { } // <all>
    let later = till.add(all: Item()) { } // <all>
    let unapplied = till.add(price:) // <price>
    find().add(price: 2) // <price?>
    till.add(cost: 1) // <price?> <name?> <item?> <code?> <all?>
}
"#);
    for (line, tag) in [(3, "price"), (4, "name"), (5, "item"), (6, "code"), (7, "all")] {
        fixture.check(&format!("a.swift:{line}"), tag);
    }
}

#[test]
fn an_override_has_the_same_labels() {
    let fixture = one(r#"
protocol Watcher {
    func cart(_ cart: Cart, didAdd item: Int)
}
class Screen {
    func cart(_ cart: Cart, didDrop item: Int) {}
}
extension Screen: Equatable, Watcher {
    func cart(_ cart: Cart, didAdd item: Int) {} // <added>
}
func run(screen: Screen, watcher: any Watcher, cart: Cart) {
    screen.cart(cart, didAdd: 1) // <own>
    watcher.cart(cart, didAdd: 1) // <required>
    screen.cart(cart, didDrop: 1)
}
"#);
    fixture.check_implementations("Watcher.cart", "added");
    fixture.check("a.swift:9", "own");
    fixture.check("Watcher.cart", "required");
}

#[test]
fn a_protocol_extension_serves_those_that_conform() {
    let other =
        "struct Choir {\n  private func warmUp() {}\n}\nextension Gong: Chiming {}\nextension String: Chiming {}";
    let uses = r#"
protocol Chiming {}
extension Chiming {
    func warmUp() {}
}
struct Bell: Chiming {
    func play() { warmUp() } // <default>
}
struct Horn: Chiming {
    func warmUp() {}
}
struct Gong {}
func run<T>(gong: Gong, horn: Horn, any: T, text: String, count: Int) where T: Chiming {
    gong.warmUp() // <default>
    any.warmUp() // <default>
    text.warmUp() // <default>
    horn.warmUp()
    count.warmUp()
}
"#;
    let fixture = Fixture::new(&[("a.swift", uses), ("b.swift", other)]);
    fixture.check("Chiming.warmUp", "default");
    fixture.check("Choir.warmUp", "none");
}

#[test]
fn types_of_libraries_are_extended() {
    let fixture = one(r#"
extension View {
    func carded() -> some View { self }
    func frame(side: Int) -> some View { self }
}
extension String {
    var slug: String { self }
}
extension Sequence where Element == Item {
    func cheapest() -> Element? { nil }
}
extension UIViewController {
    func warn() {}
}
struct Item { func sell() {} }
struct Row: View {
    var body: some View {
        Text("a").padding().carded() // <carded>
        Row().frame(width: 1).frame(side: 1) // <frame>
        Row().frame(width: 1)
    }
}
class Screen: UITableViewController {
    func tableView(_ view: UITableView, didSelectRowAt row: IndexPath) {}
    func run(items: [Item], names: [String], url: URL, other: SomePicker) {
        warn() // <warn>
        other.warn() // <warn?>
        tableView.reloadData()
        names[0].lowercased().slug // <slug>
        url.slug
        items.cheapest()?.sell() // <cheapest> <sell>
    }
}
"#);
    for name in ["carded", "frame", "slug", "cheapest", "warn", "sell", "tableView"] {
        fixture.check(name, name);
    }
}

#[test]
fn an_implicit_member_is_of_the_expected_type() {
    let fixture = one(r#"
enum Size { case small, `default`, custom(width: Mode) }
enum Mode { case small }
struct Box { var size: Size; var modes: [Mode] = [] }
func fit(_ size: Size, in mode: Mode = .small) -> Mode { // <mode>
    let first: Size? = .small // <size>
    if size == .small && true { } // <size>
    if 1 > 2 || mode != .small { } // <mode>
    fit(.small) // <size>
    fit(.default, in: .small) // <mode> <default>
    fit(.custom(width: .small)) // <mode>
    var box = Box(size: .small) // <size> <field>
    box.modes = [.small] // <mode>
    box.modes.append(.small) // <mode>
    other(.small) // <size?> <mode?>
    let font: Font = .small
    switch size {
    case .small: break // <size>
    case .custom(.small): break // <mode>
    }
    return true ? .small : fit(size) // <mode>
}
"#);
    fixture.check("Size.small", "size");
    fixture.check("Mode.small", "mode");
    fixture.check("Size.`default`", "default");
    fixture.check("Box.size", "field");
}

#[test]
fn initialisers_are_called_in_every_form() {
    let fixture = one(r#"
class Cart {
    init(id: Int) {}
    convenience init(name: String) { self.init(id: 1) } // <id>
}
extension Cart {
    convenience init(copy: Cart) { self.init(name: "") } // <name>
}
extension Color {
    init(hex: Int) {}
}
class Basket: Cart {
    init() { super.init(id: 2) } // <id>
}
func run() -> Cart {
    Cart(id: 1) // <id>
    Cart.init(name: "a") // <name>
    Basket(copy: Basket()) // <copy>
    Color(hex: 1) // <hex>
    Color(red: 1)
    let color: Color = .init(hex: 2) // <hex>
    return .init(id: 3) // <id>
}
"#);
    for (line, tag) in [(3, "id"), (4, "name"), (7, "copy"), (10, "hex")] {
        fixture.check(&format!("a.swift:{line}"), tag);
    }
}

#[test]
fn optionals_and_patterns_pass_on_their_type() {
    let fixture = one(r#"
struct Cart { func pay() {} }
struct Bill { func pay() {} }
enum Event { case made(at: Int, Cart), lost }
class Shop {
    var cart: Cart?
    func load() async throws -> Cart { Cart() }
    func run(event: Event, thing: Any, result: Result<Cart, Error>, all: [String: Cart]) async {
        cart?.pay() // <pay>
        if let cart { cart.pay() } // <pay>
        if let cart = thing as? Bill { cart.pay() }
        else { cart!.pay() } // <pay>
        guard let first = try? await load(), case let .made(_, second) = event else { return }
        first.pay() // <pay>
        second.pay() // <pay>
        (cart ?? first).pay() // <pay>
        switch result {
        case .success(let won): won.pay() // <pay>
        case .failure(let lost as Bill): lost.pay()
        }
        for (_, held) in all { held.pay() } // <pay>
        cart.map { $0.pay() } // <pay>
    }
}
"#);
    fixture.check("Cart.pay", "pay");
}

#[test]
fn a_closure_gets_its_parameters_from_the_callee() {
    let fixture = one(r#"
struct Cart { var total = 0 }
struct Bill { var total = 0 }
func load(retries: Int = 0, done: (Cart) -> Void, failed: ((Bill) -> Void)? = nil) {}
func with<T>(_ value: T, body: (T) -> Void) {}
struct Page: View {
    @Environment(Cart.self) private var cart
    @State var carts: [Cart] = []
    var body: some View {
        load { $0.total } // <total>
        load(retries: 1) { cart in cart.total } // <total>
        load { _ in } failed: { $0.total }
        with(cart) { $0.total } // <total>
        carts.filter { _ in true }.first?.total // <total>
        carts.map { _ in Bill() }.forEach { $0.total }
        carts.map(\.total) // <total>
        ForEach($carts) { cart in cart.total } // <total>
        Stepper(value: $cart.total) // <total>
        other { $0.total } // <total?>
    }
}
"#);
    fixture.check("Cart.total", "total");
}

#[test]
fn a_type_and_its_objects_have_members_apart() {
    let fixture = one(r#"
struct Clock {
    static func hour() -> Int { 1 }
    func hour() -> Int { 2 }
    static let start = hour() // <static>
    static func reset() { hour() } // <static>
    func show() {
        hour() // <own>
        Self.hour() // <static>
    }
}
"#);
    fixture.check("a.swift:3", "static");
    fixture.check("a.swift:4", "own");
}

#[test]
fn a_module_sees_its_own_names_and_then_those_it_imports() {
    let manifest = r#"
let package = Package(name: "Shop", targets: [
    .target(name: "Store"),
    .target(name: "Bank", dependencies: [.target(name: "Store")], path: "Money"),
    .executableTarget(name: "App"),
])
"#;
    let store = "public func start() {}\npublic func close() {}\nfunc log() {}\nprivate func hide() {}";
    let bank =
        "import Store\nfunc start() {}\nfunc run() {\nstart() // <bank>\nStore.start() // <store>\nlog()\nhide()\n}";
    let fixture = Fixture::new(&[
        ("Package.swift", manifest),
        ("Sources/Store/A.swift", store),
        ("Money/A.swift", bank),
        ("Sources/App/A.swift", "import Store\nstart() // <store>"),
        ("Sources/App/B.swift", "close() // <close?>"),
    ]);
    fixture.check("Sources/Store/A.swift:start", "store");
    fixture.check("Money/A.swift:start", "bank");
    for name in ["close", "log", "hide"] {
        fixture.check(name, name);
    }
}

#[test]
fn deep_or_broken_code_loses_no_use() {
    let chain = format!("cart{}", ".next()".repeat(300));
    let nested = format!("{}cart.pay(){}", "run { (".repeat(150), ") }".repeat(150));
    let text = format!("class Cart {{ func pay() {{}} }}\nfunc f(cart: Cart) {{\n{nested} // <pay>\n{chain}\n}}");
    one(&text).check("pay", "pay");
    let broken = one("class Cart { func pay() {} }\nfunc f(cart: Cart) {\n if let = , case .( { cart.pay()\n");
    assert_eq!(broken.uses("pay").0.len(), 1);
}

#[test]
fn the_outline_survives_what_the_grammar_does_not_know() {
    let text = "struct Job {\n  func run() {\n    done(.success(()))\n    nonisolated(unsafe) let held = 1\n  }\n}\n";
    let facts = one(text).facts(&RelPath::parse("a.swift").unwrap()).unwrap();
    assert_eq!(facts.parse, Parse::Complete);
    assert_eq!(facts.qualified_name(1), "Job.run");
}

#[test]
fn views_have_the_lines_of_symbols_and_their_documentation() {
    let text = r#"import Foundation

typealias Visit = (_: Job) -> Void

/// One piece of work.
struct Job {
    var state = 0
    /// Runs it.
    func run(after delay: Int) {
        switch state {
        default:
            var left = 1
            @MainActor func step() {}
        }
    }
}
"#;
    #[rustfmt::skip]
    crate::lang::tests::check_symbols("Job.swift", text, &[
        "3-3 type Visit", "5-16 struct Job / 5-5", "7-7 field Job.state", "8-15 method Job.run / 8-8",
        "13-13 function Job.run.step",
    ]);
    let facts = one(text).facts(&RelPath::parse("a.swift").unwrap()).unwrap();
    assert_eq!(super::SEMANTICS.special.bridged_spellings(&facts, 3), ["runAfter:", "runWithAfter:"]);
}

#[test]
fn many_types_with_one_member_cost_no_more_each() {
    check_linear("T0.run", "run", |size| {
        let types = repeated(size, |n| format!("struct T{n} {{}}\nextension T{n} {{ func run(a: Int) {{}} }}"));
        let calls = repeated(size, |n| format!("T{n}().run(a: 1) {}", if n == 0 { "// <run>" } else { "" }));
        vec![("a.swift".into(), types), ("b.swift".into(), calls)]
    });
}

#[test]
fn a_label_sets_a_property_however_the_initialiser_is_spelled() {
    let fixture = one(r#"
struct Row { var title: String }
struct Page { var title: String }
func fill(rows: inout [Row]) -> Page {
    let first: Row = .init(title: "") // <row>
    let second = Row.init(title: "") // <row>
    rows.append(.init(title: "")) // <row>
    return .init(title: "") // <page>
}
"#);
    fixture.check("Row.title", "row");
    fixture.check("Page.title", "page");
}
