use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};

/// Two classes with one method, so that no call is settled by its name alone.
const PORT: &str = r#"
package port

trait Lifter { def stop(): Unit }
case class Crane(name: String, spare: Winch = new Winch) extends Lifter {
  def hoist(tonnes: Int): Unit = ()
  def stop(): Unit = ()
}
object Crane { def nearest: Crane = Crane("a") }
class Winch extends Lifter {
  def hoist(tonnes: Int): Unit = ()
  def stop(): Unit = ()
}
"#;

/// Checks the lines that are tagged `<crane>` and `<winch>`.
#[track_caller]
fn check_hoists(source: &str) -> Fixture {
    let fixture = Fixture::new(&[("Port.scala", PORT), ("Dock.scala", &format!("package port\n{source}"))]);
    fixture.check("Crane.hoist", "crane");
    fixture.check("Winch.hoist", "winch");
    fixture
}

#[test]
fn symbols_of_both_syntaxes() {
    let source = r#"package shop

/** What is bought. */
case class Cart(owner: String, items: List[Int] = Nil) {
  def this() = this("")
  def total: Int = {
    val local = 1
    def twice(n: Int) = n * 2
    twice(local)
  }
}
class Till(plain: Int, val open: Boolean)

object Cart:
  val empty = Cart("")
  type Id = Long
  given order: Ordering[Cart] = ???
  extension (cart: Cart) def +(item: Int) = cart

enum Size:
  case Small, Large
  case Custom(width: Int)

trait Priced:
  def price: Int
package object tax { def rate = 1 }
"#;
    check_symbols(
        "Shop.scala",
        source,
        &[
            "3-11 class Cart / 3-3",
            "4-4 field Cart.owner",
            "4-4 field Cart.items",
            "5-5 constructor Cart.this",
            "6-10 method Cart.total",
            "8-8 function Cart.total.twice",
            "12-12 class Till",
            "12-12 field Till.plain",
            "12-12 field Till.open",
            "14-18 class Cart",
            "15-15 field Cart.empty",
            "16-16 type Cart.Id",
            "17-17 field Cart.order",
            "18-18 method Cart.+",
            "20-22 enum Size",
            "21-21 variant Size.Small",
            "21-21 variant Size.Large",
            "22-22 class Size.Custom",
            "22-22 field Size.Custom.width",
            "24-25 trait Priced",
            "25-25 method Priced.price",
            "26-26 module tax",
            "26-26 function tax.rate",
        ],
    );
}

#[test]
fn receivers_follow_declared_and_inferred_types() {
    check_hoists(
        r#"
class Box[T](val item: T)
class Dock(crane: Crane, byName: Map[String, Winch]) {
  type Fleet = List[Crane]
  lazy val own = new Winch
  def pick = crane
  def take()(implicit size: Int) = own
  def same[T](first: Int)(value: T): T = value
  def work(fleet: Fleet, any: Any): Unit = {
    pick.hoist(1) // <crane>
    take().hoist(1) // <winch>
    own hoist 1 // <winch>
    Crane.nearest.hoist(1) // <crane>
    Crane.apply("a").hoist(1) // <crane>
    Crane("a").copy(name = "b").spare.hoist(1) // <winch>
    new Box(crane).item.hoist(1) // <crane>
    same(1)(own).hoist(1) // <winch>
    fleet(0).hoist(1) // <crane>
    byName("a").hoist(1) // <winch>
    List(own).head.hoist(1) // <winch>
    any.asInstanceOf[Crane].hoist(1) // <crane>
    find().hoist(1) // <crane?> <winch?>
    inherited.hoist(1) // <crane?> <winch?>
    new java.io.File("a").hoist(1)
  }
}
"#,
    );
}

#[test]
fn closures_patterns_and_comprehensions_have_types() {
    check_hoists(
        r#"
def using[A, B](value: A)(work: A => B): B = work(value)
def work[F[_]](all: List[Crane], one: Option[Lifter], load: Int => F[Winch]) =
  all.foreach(_.hoist(1)) // <crane>
  all.map(_.spare).foreach { it => it.hoist(1) } // <winch>
  all.zipWithIndex.foreach { case (each, _) => each.hoist(1) } // <crane>
  all.foldLeft(0)((_, each) => each.hoist(1)) // <crane>
  all.foreach: each =>
    each.hoist(1) // <crane>
  using(Crane("a"))(_.spare).hoist(1) // <winch>
  one match
    case Some(crane: Crane) => crane.hoist(1) // <crane>
    case Some(Crane(_, spare)) => spare.hoist(1) // <winch>
  val spares = for
    each <- all
    _ = each.hoist(1) // <crane>
    each <- load(1)
  yield each
  spares.foreach(_.hoist(1)) // <winch>
"#,
    );
}

#[test]
fn imports_follow_their_order_and_renames() {
    let tools = r#"
package shop
package tools
object Tax { def rate = 1; def round(n: Int) = n }
object Fee { def rate = 2 }
"#;
    let package = "package shop\npackage object util {\n  def slug(text: String) = text\n}\n";
    let uses = r#"
package shop
import tools.{Tax => Duty, _}
import util._
class Till {
  Duty.rate // <tax>
  Fee.rate // <fee>
  slug("a") // <slug>
  import Duty.{rate => _, _}
  import Fee._
  round(rate) // <round> <fee>
  def local = { import Duty.rate; rate } // <tax>
  shop.tools.Tax.round(1) // <round>
}
"#;
    let fixture = Fixture::new(&[("Tools.scala", tools), ("package.scala", package), ("Till.scala", uses)]);
    for (symbol, tag) in [("Tax.rate", "tax"), ("Fee.rate", "fee"), ("slug", "slug"), ("round", "round")] {
        fixture.check(symbol, tag);
    }
}

#[test]
fn a_package_passes_on_its_exports_and_what_its_object_inherits() {
    let top = "package shop\nenum Size { case Small }\nexport Size.Small\ntrait Taxes { def rate = 1 }\n";
    let package = "package object shop extends shop.Taxes\nclass Other { def assert = 1 }\n";
    let uses = r#"
package shop
class Till extends Suite {
  Small // <small>
  rate // <rate>
  assert(true)
}
"#;
    let fixture = Fixture::new(&[("Top.scala", top), ("package.scala", package), ("Till.scala", uses)]);
    for name in ["Small", "rate", "assert"] {
        fixture.check(name, &name.to_lowercase());
    }
}

#[test]
fn mixins_are_searched_from_the_right() {
    let source = r#"
trait Store { def save(id: Int): Unit; def size: Int }
trait Disk extends Store { def save(id: Int) = () } // <own>
trait Logged extends Store { override def save(id: Int) = () } // <own>
class Both extends Disk with Logged { val size = 1 } // <size>
trait Shop { self: Store & Cloneable =>
  def buy = save(1) // <store>
  def again = self.save(1) // <store>
}
object Main { new Both().save(1) } // <logged>
"#;
    let fixture = Fixture::new(&[("Store.scala", source)]);
    fixture.check("Store.save", "store");
    fixture.check("Logged.save", "logged");
    fixture.check("Disk.save", "none");
    fixture.check_implementations("Store.save", "own");
    fixture.check_implementations("Store.size", "size");
}

#[test]
fn overloads_apply_and_operators() {
    let source = r#"
case class Money(cents: Int) {
  def +(other: Money) = this
  def ::(note: String) = this
  def pay(times: Int, late: Boolean = false) = this
  def pay(note: String) = this
}
object Money { def apply(text: String): Money = Money(cents = 1) } // <cents>
object Even { def unapply(n: Int): Option[Int] = None }
object Till {
  var sum = Money("1") // <apply>
  (sum + Money(1)).pay(1) // <plus> <times>
  ("a" :: sum).pay("a") // <cons> <note>
  sum += sum // <plus>
  sum.pay(late = true, times = find()) // <times>
  sum.pay(find()) // <times?> <note?>
  1 + 2 match { case Even(half) => half } // <even>
}
"#;
    let fixture = Fixture::new(&[("Money.scala", source)]);
    let tags = [("Money.+", "plus"), ("Money.scala:4", "cons"), ("Money.scala:5", "times"), ("Money.scala:6", "note")];
    for (symbol, tag) in tags.into_iter().chain([("apply", "apply"), ("unapply", "even"), ("cents", "cents")]) {
        fixture.check(symbol, tag);
    }
}

#[test]
fn added_members_go_by_receiver_and_scope() {
    let syntax = r#"
package shop
opaque type Sku = String
object Sku:
  extension (sku: Sku)
    def code: Int = 1
    def next = code // <sku>
class Cart
object Syntax:
  implicit class RichText(text: String) { def code: Int = 2 }
  extension (cart: Cart) def code: Int = 3
  class Wrapped(n: Int) { def twice = n }
  extension (wrapped: Wrapped) def half = 1
  implicit def wrap(n: Int): Wrapped = new Wrapped(n)
"#;
    let uses = r#"
package shop
def show(sku: Sku, cart: Cart) =
  sku.code // <sku>
  "a".code // <text?>
  import Syntax.*
  "a".code // <text>
  cart.code // <cart>
  1.twice // <twice?>
  1.half // <half?>
"#;
    let fixture = Fixture::new(&[("Syntax.scala", syntax), ("Show.scala", uses)]);
    for (symbol, tag) in
        [("Sku.code", "sku"), ("RichText.code", "text"), ("Syntax.code", "cart"), ("twice", "twice"), ("half", "half")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn enums_and_java_classes_are_seen() {
    let java = "package shop;\npublic class Till {\n  public static Till open() {}\n  public int total() {}\n}\n";
    let scala = r#"
package shop
enum Size:
  case Small
  def total = 1
object Size:
  val first = Small // <small>
def show =
  Size.Small.total // <small> <size>
  Till.open.total // <till>
  new Till().total() // <till>
"#;
    let fixture = Fixture::new(&[("shop/Till.java", java), ("shop/Size.scala", scala)]);
    for (symbol, tag) in [("Small", "small"), ("Size.total", "size"), ("Till.total", "till")] {
        fixture.check(symbol, tag);
    }
}

#[test]
fn deep_and_circular_code_ends() {
    let chain = "  .copy()\n".repeat(400);
    let nested = format!("{}crane.hoist(1) // <crane>\n{}", "run {\n".repeat(200), "}\n".repeat(200));
    check_hoists(&format!(
        "import A._\nobject A extends B {{ def a = b; def b = a }}\ntrait B extends B\ndef work(crane: Crane) = {{\n\
         a.hoist(1) // <crane?> <winch?>\ncrane\n{chain}.hoist(1) // <crane>\n{nested}}}\n"
    ));
}

#[test]
fn cost_grows_with_the_number_of_calls() {
    check_linear("Cart.total", "total", |size| {
        let others = repeated(size, |n| format!("class Other{n} {{ def total = {n} }}"));
        let calls = repeated(size, |n| format!("def pay{n}(all: List[Cart]) = all.map(_.total) // <total>"));
        vec![("Cart.scala".into(), format!("class Cart {{ def total = 0 }}\n{others}")), ("Pay.scala".into(), calls)]
    });
}

#[test]
fn a_comprehension_calls_the_methods_of_its_sources() {
    let source = r#"class Box {
  def map(f: Int => Int): Box = this
  def flatMap(f: Int => Box): Box = this
  def foreach(f: Int => Unit): Unit = ()
}
object Shop {
  def sum(box: Box) = for {
    a <- box // <flat>
    b <- box // <map>
  } yield a
  def show(box: Box) = for (a <- box) println(a) // <each>
  def plain(all: List[Int]) = for (a <- all) yield a
}
"#;
    let fixture = Fixture::new(&[("Box.scala", source)]);
    for (method, tag) in [("Box.map", "map"), ("Box.flatMap", "flat"), ("Box.foreach", "each")] {
        fixture.check(method, tag);
    }
}
