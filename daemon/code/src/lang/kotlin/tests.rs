use crate::lang::RunnerFiles;
use crate::lang::java::runner::invocation;
use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::RelPath;

/// Two classes with one method, so that no call is settled by its name alone.
const PORT: &str = r#"
package port

interface Lifter { fun stop() }
class Crane(val name: String) : Lifter {
    fun hoist(tonnes: Int) {}
    override fun stop() {}
    companion object {
        fun nearest(): Crane = Crane("a")
    }
}
class Winch : Lifter {
    fun hoist(tonnes: Int) {}
    override fun stop() {}
}
"#;

/// Checks the lines that are tagged `<crane>` and `<winch>`.
#[track_caller]
fn check_hoists(source: &str) -> Fixture {
    let fixture = Fixture::new(&[("Port.kt", PORT), ("Dock.kt", &format!("package port\n{source}"))]);
    fixture.check("Crane.hoist", "crane");
    fixture.check("Winch.hoist", "winch");
    fixture
}

#[test]
fn symbols_survive_what_the_grammar_misreads() {
    let source = r#"package shop

class Outbox { fun flush() {} }
class Cache { val size = 1 }

/** Shows a card. */
@Preview(name = "a")
@Composable
private fun CardPreview() {
    Card()
}

@RunWith(Runner::class)
@Config(sdk = [35], shadows = [])
class CartTest {
    val state: StateFlow<Int,>
        field = MutableStateFlow(0)

    fun routes() {
        val base = $$"$a"
        get("/cart") { open(base) }
        when (base) {
            is String if base.isEmpty() -> private = 1
        }
    }
}

context(json: Json)
fun Cart.show(badge: @Composable (Row.() -> Unit)) {}
"#;
    check_symbols(
        "Shop.kt",
        source,
        &[
            "3-3 class Outbox",
            "3-3 method Outbox.flush",
            "4-4 class Cache",
            "4-4 field Cache.size",
            "6-11 function CardPreview / 6-6",
            "13-26 class CartTest",
            "16-17 field CartTest.state",
            "19-25 method CartTest.routes",
            "28-29 function show",
        ],
    );
}

#[test]
fn symbols_survive_tight_braces_and_odd_line_breaks() {
    let source = r#"@file:Suppress("a")

import shop.Cart

class Tight {fun flush() {}}
enum class Mode { ON { override fun run() {} } }
class Order {
    class Builder
    @Inject
    internal constructor(val cart: Cart) {
        private var set = 0
        fun fill(in1: Int) {
            in1.inc()
            set += 1
            where { set }
        }
    }
}
"#;
    let expected = [
        "5-5 class Tight",
        "5-5 method Tight.flush",
        "6-6 enum Mode",
        "6-6 variant Mode.ON",
        "6-6 function Mode.ON.run",
        "7-18 class Order",
        "8-17 class Order.Builder",
        "10-10 field Order.Builder.cart",
        "11-11 field Order.Builder.set",
        "12-16 method Order.Builder.fill",
    ];
    check_symbols("Order.kt", source, &expected);
}

#[test]
fn a_file_may_end_in_an_annotation() {
    for end in ["@Inject", "@Named(\"a b", "@Named(1)"] {
        Fixture::new(&[("Cut.kt", format!("val a = 1\nval b = a // <a>\n{end}"))]).check("a", "a");
    }
}

#[test]
fn type_arguments_and_doubtful_arguments_count() {
    let source = r#"
fun Throwable.has(vararg causes: Class<*>) = true
inline fun <reified T> Throwable.has() = true
fun load(file: File) {}
class Cache(val size: Int) {
    fun load(path: Path) {}
    fun fill(error: Throwable, path: Path) {
        error.has<Cache>() // <generic>
        load(path) // <member>
        load(find()) // <member?> <top?>
        each(Cache::size) // <each>
        this == Cache(1) // <equals>
    }
    override fun equals(other: Any?) = true
}
fun each(read: (Cache) -> Int) {}
class Plugin { fun apply(target: Project) {} }
fun set() = find().apply { }
"#;
    let fixture = Fixture::new(&[("Cache.kt", source), ("build.gradle.kts", "libs.size\n")]);
    let tags = [("Cache.kt:3", "generic"), ("Cache.kt:4", "top"), ("Cache.load", "member"), ("each", "each")];
    for (symbol, tag) in tags.into_iter().chain([("equals", "equals"), ("apply", "none"), ("size", "each")]) {
        fixture.check(symbol, tag);
    }
}

#[test]
fn uses_survive_what_the_grammar_misreads() {
    let fixture = check_hoists(
        r#"
annotation class Marked(val value: String)
const val LABEL = "a"
fun <T> load(id: Int): T = TODO()

@Marked(LABEL) // <marked> <label>
@Composable
private fun preview() {
    val a = load<Crane>(1).hoist(1) // <crane>
    val b = other ?: load<Winch>(1).hoist(1) // <winch>
    if (!Crane.nearest().hoist(1).done) println("$LABEL.") // <crane> <label>
}
"#,
    );
    fixture.check("Marked", "marked");
    fixture.check("LABEL", "label");
}

#[test]
fn receivers_follow_declared_and_inferred_types() {
    check_hoists(
        r#"
typealias Fleet = List<Crane>
object Yard { val spare = Winch() }
class Box<T>(val item: T)
data class Berth(val crane: Crane, val winch: Winch)

class Dock(private val crane: Crane, winch: Winch) {
    val own = winch
    val late by lazy { Winch() }
    val computed get() = crane
    fun pick() = crane
    fun work(fleet: Fleet, byName: Map<String, Winch>, berth: Berth, maybe: Crane?) {
        pick().hoist(1) // <crane>
        own.hoist(1) // <winch>
        late.hoist(1) // <winch>
        computed.hoist(1) // <crane>
        Crane.nearest().hoist(1) // <crane>
        Yard.spare.hoist(1) // <winch>
        Box(crane).item.hoist(1) // <crane>
        for (each in fleet) each.hoist(1) // <crane>
        for ((_, each) in byName) each.hoist(1) // <winch>
        byName["a"]!!.hoist(1) // <winch>
        val (_, second) = berth.copy(crane = crane)
        second.hoist(1) // <winch>
        (maybe ?: error("none")).hoist(1) // <crane>
        find().hoist(1) // <crane?> <winch?>
        java.io.File("a").hoist(1)
    }
}
"#,
    );
}

#[test]
fn lambdas_get_their_parameters_and_receivers() {
    check_hoists(
        r#"
fun rig(name: String = "", block: Winch.(Crane) -> Unit) {}
fun later(block: () -> Unit) {}
fun <T, R> convert(value: T, how: (T) -> R): R = how(value)

fun work(crane: Crane, all: List<Crane>) {
    crane.apply { hoist(1) } // <crane>
    crane.let { it.hoist(1) } // <crane>
    with(Winch()) { this.hoist(1) } // <winch>
    crane.run { Winch() }.hoist(1) // <winch>
    rig { hoist(1) } // <winch>
    rig(block = { it.hoist(1) }) // <crane>
    all.filter { true }.map { Winch() }.first().hoist(1) // <winch>
    all.forEach { later { it.hoist(1) } } // <crane>
    all.groupBy { it.name }.forEach { (_, some) -> some[0].hoist(1) } // <crane>
    crane.apply outer@{ rig { this@outer.hoist(1) } } // <crane>
    convert(crane) { Winch() }.hoist(1) // <winch>
    val declared: Crane.() -> Unit = { hoist(1) } // <crane>
    find().apply { hoist(1) } // <crane?> <winch?>
    find().forEach { it.hoist(1) } // <crane?> <winch?>
}
"#,
    );
}

#[test]
fn smart_casts_hold_where_the_test_does() {
    check_hoists(
        r#"
fun work(one: Lifter, other: Lifter) {
    if (one is Crane) one.hoist(1) // <crane>
    when (one) {
        is Winch -> one.hoist(1) // <winch>
        else -> one.hoist(1) // <crane?> <winch?>
    }
    if (other !is Winch) return
    other.hoist(1) // <winch>
}
fun Lifter.work() = when (this) {
    is Crane -> hoist(1) // <crane>
    else -> {}
}
"#,
    );
}

#[test]
fn alternatives_have_the_type_that_they_share() {
    let fixture = check_hoists(
        r#"
fun work(heavy: Boolean) {
    (if (heavy) Crane("a") else Winch()).stop() // <base>
    listOf(Crane("a"), Winch()).forEach { it.stop() } // <base>
    Winch().stop() // <own>
}
"#,
    );
    fixture.check("Lifter.stop", "base");
    fixture.check("Winch.stop", "own");
    fixture.check("Crane.stop", "none");
}

#[test]
fn overloads_go_by_defaults_names_and_types() {
    let source = r#"
open class Base { open fun send(text: String, urgent: Boolean = false) {} }
class Radio(val sign: String) : Base() {
    constructor(number: Int) : this("F$number")
    override fun send(text: String, urgent: Boolean) {}
    fun send(code: Int, retries: Int = 0, done: () -> Unit = {}) {}
    fun send(vararg parts: Radio) {}
}
fun call(radio: Radio) {
    radio.send("a") // <text>
    radio.send(urgent = true, text = find()) // <text>
    radio.send(1) { } // <code>
    radio.send(retries = 2, code = find()) // <code>
    radio.send(radio, radio) // <parts>
    radio.send(find()) // <text?> <code?> <parts?>
    Radio(16) // <number>
    Radio(sign = "a") // <sign>
}
"#;
    let fixture = Fixture::new(&[("Radio.kt", source)]);
    for (symbol, tag) in [("Radio.kt:5", "text"), ("Radio.kt:6", "code"), ("Radio.kt:7", "parts")] {
        fixture.check(symbol, tag);
    }
    fixture.check("Base.send", "none");
    fixture.check("Radio.constructor", "number");
    fixture.check("Radio.sign", "sign");
}

#[test]
fn constructors_come_before_invoke_and_a_spread_needs_a_vararg() {
    let source = r#"
class Tags private constructor(val all: List<String>) {
    fun add(vararg names: String) {}
    fun add(names: Iterable<String>) {}
    companion object {
        operator fun invoke(all: List<String>) = Tags(all)
    }
}
fun tag(vararg names: String) = Tags(listOf("a")) // <invoke>
    .add(*names) // <spread>
"#;
    let fixture = Fixture::new(&[("Tags.kt", source)]);
    for (symbol, tag) in [("invoke", "invoke"), ("Tags.kt:3", "spread"), ("Tags.kt:4", "none")] {
        fixture.check(symbol, tag);
    }
}

#[test]
fn a_call_that_no_longer_fits_is_still_a_use() {
    let source = "fun pay(amount: Int, note: String) {}\nfun till() {\n    pay(1) // <pay>\n}\n";
    Fixture::new(&[("Till.kt", source)]).check("pay", "pay");
}

#[test]
fn extensions_go_by_receiver_and_scope() {
    let model = r#"
package model
class Topic { fun title() = "" }
class Author
fun Topic.external() = Author()
fun Author.external() = Topic()
val Topic.slug get() = Author()
fun Topic.title(prefix: String) = ""
fun Context.toast() {}
fun Uri.toList() {}
"#;
    let unseen = "package other\nimport model.Topic\nfun Topic.external() {}\n";
    let uses = r#"
package app
import model.*
import model.external as convert
fun show(topic: Topic, all: List<Author>, activity: Activity, names: Set<String>) {
    topic.external() // <topic>
    topic.convert() // <topic>
    topic.slug.external() // <author> <slug>
    all.map(Author::external) // <author>
    with(topic) { external() } // <topic>
    find().external() // <topic?> <author?> <other?>
    topic.title()
    topic.title("a") // <title>
    activity.toast() // <toast>
    names.toList()
    find().toList() // <list?>
}
"#;
    let fixture = Fixture::new(&[("Model.kt", model), ("Other.kt", unseen), ("App.kt", uses)]);
    let tags = [(5, "topic"), (6, "author"), (7, "slug"), (8, "title"), (9, "toast"), (10, "list")];
    tags.into_iter().for_each(|(line, tag)| fixture.check(&format!("Model.kt:{line}"), tag));
    fixture.check("Other.kt:external", "other");
}

#[test]
fn operators_and_references_are_uses() {
    let money = r#"
class Money {
    operator fun plus(other: Money) = this
    operator fun get(at: Int) = this
    operator fun contains(at: Int) = true
    infix fun split(ways: Int) = this
    fun round() = this
}
class Store { fun get(at: Int) = 1 }
class Load { operator fun invoke(page: Int) = Money() }
class Graph { val load = Load() }
"#;
    let uses = r#"
fun pay(one: Money, graph: Graph, numbers: List<Int>) {
    (one + one).round() // <plus> <round>
    one[0].round() // <get> <round>
    if (1 in one) one split 2 // <contains> <split>
    numbers[0] + 1
    find()[0] // <get?>
    later(one::round) // <round>
    graph.load(1).round() // <invoke> <round>
    val load = graph.load
    load(2) // <invoke>
    Load()(3) // <invoke>
}
"#;
    let fixture = Fixture::new(&[("Money.kt", money), ("Pay.kt", uses)]);
    for name in ["plus", "get", "contains", "split", "round"] {
        fixture.check(&format!("Money.{name}"), name);
    }
    fixture.check("Load.invoke", "invoke");
    fixture.check("Store.get", "none");
}

#[test]
fn the_nearest_scope_that_fits_has_a_bare_name() {
    let source = r#"
package shop
fun show() {}
private fun hide() {}
class Screen(val close: () -> Unit) {
    fun show(times: Int) {
        show() // <top>
        show(1) // <member>
        open() // <companion>
    }
    fun render(show: () -> Unit) = show()
    companion object { fun open() {} }
}
"#;
    let other =
        "package shop\nimport ui.show\nprivate fun hide() {}\nfun test() {\n    hide()\n    show(1, 2) // <top?>\n}\n";
    let fixture = Fixture::new(&[("Screen.kt", source), ("Other.kt", other)]);
    fixture.check("Screen.show", "member");
    fixture.check("Screen.open", "companion");
    fixture.check("Screen.kt:hide", "none");
    fixture.check("Screen.kt:3", "top");
}

#[test]
fn java_and_kotlin_use_each_other() {
    let java = r#"
package shop;
public class Till {
    private Cart cart;
    public Cart getCart() { return cart; }
    public void setCart(Cart cart) {}
    void ring(Cart given) {
        given.getOwner().greet(); // <owner> <greet>
        CartKt.empty().total(); // <empty> <total>
        CartKt.clear(given); // <clear>
        Cart.Companion.load(); // <load>
        Cart.load(); // <load>
        Cart.of(1); // <make>
        Prices.INSTANCE.reset(); // <reset>
        new Cart(null).total(); // <total>
    }
}
"#;
    let kotlin = r#"
package shop
class Owner { fun greet() {} }
class Cart(val owner: Owner) {
    fun total() = 0
    companion object {
        @JvmStatic fun load() {}
        @JvmStatic @JvmName("of") fun make(size: Int) {}
    }
}
object Prices { fun reset() {} }
fun empty() = Cart(Owner())
fun Cart.clear() {}
fun pay(till: Till) {
    till.cart.total() // <get> <total>
    till.cart = find() // <set>
    find().cart // <get?> <set?>
}
"#;
    let fixture = Fixture::new(&[("shop/Till.java", java), ("shop/Cart.kt", kotlin)]);
    for name in ["owner", "greet", "empty", "total", "clear", "load", "make", "reset"] {
        fixture.check(name, name);
    }
    fixture.check("getCart", "get");
    fixture.check("setCart", "set");
}

#[test]
fn only_a_getter_of_java_makes_a_property() {
    let java = "public class Ui {\n    protected Store store;\n    public Store getStore() {}\n}\n";
    let kotlin = r#"
class State
class Store(private val state: State, val isOpen: Boolean) {
    fun getState() = state // <state>
    fun reset(ui: Ui, all: List<Int>) {
        State.hashCode()
        ui.store // <store>
        all.any(::isOpen) // <open?>
    }
    companion object { fun isOpen(id: Int) = true }
}
"#;
    let fixture = Fixture::new(&[("Ui.java", java), ("Store.kt", kotlin)]);
    for (symbol, tag) in
        [("Store.state", "state"), ("getState", "none"), ("getStore", "store"), ("Store.kt:10", "open")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn platforms_and_variants_have_namesakes() {
    let actual = "package time\nactual class Clock { actual fun now() = 1 }\nactual fun zone() = 1\nclass Graph\n";
    let uses = r#"
import time.Clock
import time.Graph
import time.zone
fun show(clock: Clock) { // <class> <actual?>
    clock.now() // <now> <own?>
    zone() // <zone>
    Graph::class // <graph?>
}
"#;
    let fixture = Fixture::new(&[
        ("time/common/Clock.kt", "package time\nexpect class Clock { fun now(): Int }\nexpect fun zone(): Int\n"),
        ("time/ios/Clock.kt", actual),
        ("time/jvm/Clock.kt", actual),
        ("app/Show.kt", uses),
    ]);
    for (symbol, tag) in [("Clock", "class"), ("now", "now"), ("zone", "zone")] {
        fixture.check(&format!("time/common/Clock.kt:{symbol}"), tag);
    }
    for (symbol, tag) in [("Clock", "actual"), ("now", "own"), ("Graph", "graph")] {
        fixture.check(&format!("time/jvm/Clock.kt:{symbol}"), tag);
    }
}

#[test]
fn only_an_override_implements() {
    let source = r#"
interface Store { fun save(id: Int) }
class Disk : Store {
    override fun save(id: Int) {} // <save>
    fun save(name: String) {}
}
val memory = object : Store {
    override fun save(id: Int) {} // <save>
}
"#;
    Fixture::new(&[("Store.kt", source)]).check_implementations("Store.save", "save");
}

#[test]
fn gradle_gets_the_task_of_the_source_set() {
    let fixture =
        Fixture::new(&[("gradlew", ""), ("app/build.gradle.kts", "android {\n}"), ("core/build.gradle.kts", "")]);
    let command = |path| {
        let run = invocation(&RunnerFiles(&fixture), &RelPath::parse(path).unwrap(), None).unwrap();
        [run.program, Vec::from_iter(run.selector)].concat().join(" ")
    };
    assert_eq!(command("core/src/test/CartTest.kt"), "./gradlew :core:test CartTest");
    assert_eq!(command("core/src/commonTest/CartTest.kt"), "./gradlew :core:allTests");
    assert_eq!(command("app/src/testDemo/CartTest.kt"), "./gradlew :app:test");
    assert_eq!(command("app/src/androidTest/CartTest.kt"), "./gradlew :app:connectedAndroidTest");
}

#[test]
fn new_is_a_method_like_any_other() {
    let source = "class Carts {\n    fun new() {}\n}\nfun open(carts: Carts) {\n    carts.new() // <new>\n}\n";
    Fixture::new(&[("Carts.kt", source)]).check("Carts.new", "new");
}

#[test]
fn deep_and_circular_code_ends() {
    let chain = "    .also { }\n".repeat(400);
    let nested = format!("{}crane.hoist(1) // <crane>\n{}", "run {\n".repeat(60), "}\n".repeat(60));
    check_hoists(&format!(
        "fun a() = b()\nfun b() = a()\nclass C : C() {{ val c = c.c }}\nfun work(crane: Crane) {{\n\
         a().hoist(1) // <crane?> <winch?>\ncrane\n{chain}.hoist(1) // <crane>\n{nested}}}\n"
    ));
}

#[test]
fn cost_grows_with_the_number_of_calls() {
    check_linear("Cart.total", "total", |size| {
        let others = repeated(size, |n| format!("class Other{n} {{ fun total() = {n} }}"));
        let calls = repeated(size, |n| format!("fun pay{n}(cart: Cart) = cart.run {{ total() }} // <total>"));
        vec![("Cart.kt".into(), format!("class Cart {{ fun total() = 0 }}\n{others}")), ("Pay.kt".into(), calls)]
    });
}

#[test]
fn java_finds_the_class_of_a_file_through_an_import_of_its_package() {
    let java = r#"
package app;
import shop.*;
class Till {
    void ring() {
        CartKt.empty(); // <empty>
        CartKt.clear(null); // <clear>
    }
}
"#;
    let fixture = Fixture::new(&[
        ("app/Till.java", java),
        ("shop/Cart.kt", "package shop\nfun empty() {}\nfun String.clear() {}\n"),
        ("other/Cart.kt", "package other\nfun empty() {}\n"),
    ]);
    fixture.check("shop/Cart.kt:empty", "empty");
    fixture.check("clear", "clear");
    fixture.check("other/Cart.kt:empty", "none");
}

#[test]
fn java_calls_an_accessor_by_the_name_that_it_is_given() {
    let java = r#"
class Till {
    void ring(Cart cart) {
        cart.size(); // <size>
        cart.setSize(1); // <size>
        cart.hasItems(); // <filled>
        cart.fetchId(); // <id>
    }
}
"#;
    let kotlin = r#"
class Cart(@get:JvmName("fetchId") val id: Int) {
    @get:JvmName("size") // <size">
    var size = 0
    val filled: Boolean
        @JvmName("hasItems") get() = size > 0 // <size>
}
"#;
    let fixture = Fixture::new(&[("Till.java", java), ("Cart.kt", kotlin)]);
    fixture.check("Cart.size", "size");
    fixture.check("Cart.filled", "filled");
    fixture.check("Cart.id", "id");
}

#[test]
fn an_object_of_a_library_may_hide_a_method_with_a_usual_name() {
    let source = r#"
import android.app.Dialog
class Screen {
    fun show() {}
    fun checkOut() {}
    fun ask(dialog: Dialog) {
        show() // <show>
        dialog.apply { show() } // <show?>
        with(dialog) { show() } // <show?>
        dialog.let { show() } // <show>
        dialog.apply { checkOut() } // <out>
    }
}
"#;
    let fixture = Fixture::new(&[("Screen.kt", source)]);
    fixture.check("show", "show");
    fixture.check("checkOut", "out");
}
