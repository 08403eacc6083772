//! The tag of a lead stands in a block comment, since its last two characters would end the code in a line comment.

use crate::lang::tests::{Fixture, check_linear, check_symbols, repeated};
use crate::model::EdgeKind;
use crate::resolve::{Files, Resolver};

/// Two classes whose methods are namesakes, so that only the type of a receiver tells them apart.
const SHOP: &str = r#"<?php
namespace Shop;
class Cart { public function total() {} }
class Order { public function total() {} }
"#;

/// Checks `<cart>` and `<order>` in code that imports both classes, as it is saved on any system.
#[track_caller]
fn check_totals(code: &str) {
    let source = format!("<?php\nnamespace App;\nuse Shop\\{{Cart, Order}};\n{code}");
    for saved in [source.clone(), source.replace('\n', "\r\n")] {
        let fixture = Fixture::new(&[("Shop.php", SHOP), ("App.php", &saved)]);
        fixture.check("Shop.php:Cart.total", "cart");
        fixture.check("Shop.php:Order.total", "order");
    }
    source.char_indices().step_by(5).for_each(|(end, _)| _ = Fixture::new(&[("App.php", &source[..end])]));
}

#[test]
fn symbols() {
    let source = r#"<?php
namespace Shop;
define('LIMIT', 3);
/** Adds a stamp. */
trait Stamps {
    abstract function frank();
}
enum Size: int {
    case Small = 1;
}
class Cart {
    static $count = 0;
    function __construct(private Size $size) {
        $local = 1;
    }
}
"#;
    let expected = [
        "2-16 module Shop",
        "3-3 constant Shop.LIMIT",
        "4-7 trait Shop.Stamps / 4-4",
        "6-6 method Shop.Stamps.frank",
        "8-10 enum Shop.Size",
        "9-9 variant Shop.Size.Small",
        "11-16 class Shop.Cart",
        "12-12 field Shop.Cart.count",
        "13-15 constructor Shop.Cart.__construct",
        "13-13 field Shop.Cart.size",
    ];
    check_symbols("Cart.php", source, &expected);
}

#[test]
fn properties_have_the_types_that_are_declared_or_assigned() {
    check_totals(
        r#"
class Till {
    private ?Cart $typed;
    private $assigned;
    private array $orders = [];
    private static Order $last;
    public $anyone;
    public int $sum { get => $this->typed->total(); } // <cart>
    function __construct(private readonly Order $promoted, Cart $cart) { $this->assigned = $cart; }
    function add(Order $order) { $this->orders[] = $order; }
    static function last() {}
    function ring() {
        $this->typed?->total(); // <cart>
        $this->promoted->total(); // <order>
        $this->assigned->total(); // <cart>
        self::$last->total(); // <order>
        foreach ($this->orders as $order) $order->total(); // <order>
        $this->anyone->total(); /* <cart?> <order?> */
        $this->typed->total;
    }
}
"#,
    );
}

#[test]
fn a_variable_has_what_was_last_assigned_in_its_own_function() {
    check_totals(
        r#"
$cart = new Cart;
$cart->total(); // <cart>
function outside() { $cart->total(); } /* <cart?> <order?> */
function pay(Cart $it, \PDO $library, string $class) {
    $it->total(); // <cart>
    $It->total(); /* <cart?> <order?> */
    $it = new Order();
    $it->total(); // <order>
    $library->total();
    $class::total(); /* <cart?> <order?> */
    [$first, , $third] = [new Cart, 1, new Order];
    $third->total(); // <order>
    $record = ['a' => new Cart, 'b' => new Order];
    $record['a']->total(); // <cart>
    $record[$class]->total(); /* <cart?> <order?> */
    ['b' => $second] = $record;
    $second->total(); // <order>
    foreach ($record as $each) $each->total(); // <cart> <order>
    try {} catch (Cart $caught) { $caught->total(); } // <cart>
    echo "{$first->total()}"; // <cart>
}
"#,
    );
}

#[test]
fn closures_have_what_they_capture_and_are_passed() {
    check_totals(
        r#"
/** @param callable(Order): void $visit */
function each(callable $visit) {}
/** @param Cart[] $carts */
function pay(Cart $cart, array $carts) {
    fn() => $cart->total(); // <cart>
    function () use ($cart) { $cart->total(); }; // <cart>
    function () { $cart->total(); }; /* <cart?> <order?> */
    array_map(fn($it) => $it->total(), $carts); // <cart>
    usort($carts, function ($a, $b) { return $b->total(); }); // <cart>
    each(fn($it) => $it->total()); // <order>
    $make = fn(): Order => load();
    $make()->total(); // <order>
    array_map(fn($it) => new Order, $carts)[0]->total(); // <order>
}
"#,
    );
}

#[test]
fn a_test_of_type_holds_where_it_guards() {
    check_totals(
        r#"
interface Taxed {}
function pay($it, $other, Cart $cart) {
    if ($it instanceof Cart && $it->total()) { // <cart>
        $it->total(); // <cart>
    } elseif ($it instanceof Order) $it->total(); // <order>
    $it->total(); /* <cart?> <order?> */
    match (true) { $it instanceof Order => $it->total(), default => 0 }; // <order>
    if ($it instanceof Cart || $it instanceof Order) $it->total(); // <cart> <order>
    if ($it instanceof Cart || $other instanceof Order) $it->total(); /* <cart?> <order?> */
    if ($cart instanceof Taxed) $cart->total(); // <cart>
    if (!$it instanceof Cart) { throw new \Exception(); }
    $it->total(); // <cart>
    assert($other instanceof Order);
    $other->total(); // <order>
}
"#,
    );
}

#[test]
fn docblocks_give_types() {
    check_totals(
        r#"
/**
 * @property-read Order $order Write to a@b.example about it.
 * @method static Cart find(int $id = 0)
 */
class Till {
    /** @var array<string, Cart> */
    private $carts;
    /**
     * @return array{
     *     0: Cart,
     *     1: Order,
     * }
     */
    function pair() {}
    /** @return array{cart: Cart, 'last'?: Order} */
    function record(): array {}
    /**
     * @param Cart|null $cart
     * @param Order $stale
     * @param Unimported $lost
     * @param the thing $prose
     */
    #[Pure]
    function ring($cart, Cart $stale, $lost, $prose, $all) {
        $cart->total(); // <cart>
        $stale->total(); // <cart>
        $lost->total(); /* <cart?> <order?> */
        $prose->total(); /* <cart?> <order?> */
        $this->order->total(); // <order>
        Till::find()->total(); // <cart>
        $this->carts['a']->total(); // <cart>
        $this->pair()[1]->total(); // <order>
        $this->record()['last']->total(); // <order>
        /** @var Order $made */
        $made = make();
        $made->total(); // <order>
        /** @var Cart $each */
        foreach ($all as $each) $each->total(); // <cart>
        /* @var $all \Shop\Order */
        $all->total(); // <order>
        // /** @var Cart $all */
        $all->total(); // <order>
    }
}
/** @var Cart $this */
$this->total(); // <cart>
"#,
    );
}

#[test]
fn a_method_inherits_the_docblock_of_what_it_overrides() {
    check_totals(
        r#"
interface Store {
    /** @return Cart[] */
    function all(): array;
    /** @return Cart */
    function one();
}
abstract class Base implements Store { abstract function all(): array; }
class Shelf extends Base {
    function all(): array { return load(); }
    /** @return Order */
    function one() {}
}
foreach ((new Shelf)->all() as $each) $each->total(); // <cart>
(new Shelf)->one()->total(); // <order>
"#,
    );
}

#[test]
fn templates_are_filled_in() {
    check_totals(
        r#"
/**
 * @template T
 * @implements \IteratorAggregate<int, T>
 */
class Store implements \IteratorAggregate {
    /** @return T|null */
    function first() {}
    /**
     * @template U of object
     * @param class-string<U> $class
     * @return U
     */
    static function make(string $class): object {}
}
/** @extends Store<Cart> */
class Carts extends Store {}
/** @param Store<Order> $orders */
function pay(Carts $carts, Store $orders, Store $plain) {
    $carts->first()->total(); // <cart>
    $orders->first()->total(); // <order>
    foreach ($orders as $order) $order->total(); // <order>
    Store::make(Cart::class)->total(); // <cart>
    $plain->first()->total(); /* <cart?> <order?> */
}
"#,
    );
}

#[test]
fn libraries_are_known_by_their_namespace() {
    check_totals(
        r#"
use Illuminate\Support\Collection;
class Page extends \Illuminate\Database\Eloquent\Model { function cart(): Cart {} }
/**
 * @param Collection<int, Cart> $carts
 * @param \Other\Collection<int, Cart> $others
 */
function pay(Collection $carts, $others) {
    $carts->filter()->first()->total(); // <cart>
    $carts->each(fn($it) => $it->total()); // <cart>
    $others->first()->total(); /* <cart?> <order?> */
    app(Order::class)->total(); // <order>
    app()->make(Order::class)->total(); // <order>
    Page::query()->where('a', 1)->firstOrFail()->cart()->total(); // <cart>
}
"#,
    );
}

#[test]
fn frameworks_give_back_the_classes_that_they_are_told() {
    check_totals(
        r#"
class Carts extends \Illuminate\Support\Facades\Facade {
    static function getFacadeAccessor(): string { return Cart::class; }
}
#[\Doctrine\ORM\Mapping\Entity(repositoryClass: Order::class)]
class Line { function cart(): Cart {} }
class Note {}
Carts::total(); // <cart>
$manager->getRepository(Line::class)->total(); // <order>
$manager->getRepository(Line::class)->find(1)->cart()->total(); /* <cart> <order?> */
$manager->getRepository(Note::class)->total(); /* <cart?> <order?> */
class Test extends \Illuminate\Foundation\Testing\TestCase {
    function order(): Order { $this->actingAs(1)->order()->total(); } // <order>
}
"#,
    );
}

#[test]
fn a_model_answers_for_its_relations_scopes_and_accessors() {
    let models = r#"<?php
use Illuminate\Database\Eloquent\{Builder, Model, Relations\HasMany};
class Book extends Model {
    function pages(): HasMany { return $this->hasMany(Page::class)->orderBy('rank'); }
    function url() {}
    function scopeVisible($query) {}
}
class Page extends Model {
    function book() { return $this->belongsTo(Book::class); }
    function url() {}
    function scopeVisible($query) {}
    function getFullNameAttribute() {}
    static function either($all): Builder { if ($all) return Book::query(); return Page::query(); }
}
"#;
    let uses = r#"<?php
function show(Page $page, Illuminate\Database\Eloquent\Builder $query, $anything) {
    $page->book->url(); /* <book> <relation?> */
    $anything->book; /* <relation?> */
    foreach (Book::factory()->create()->pages as $each) $each->url(); // <page>
    Book::find(1)->pages()->visible()->first()->url(); /* <page> <scope?> */
    Book::visible()->first()->url(); // <book>
    Page::either(1)->first()->url(); /* <book?> <page?> */
    Page::factory()->count(2)->create()->each(fn($it) => $it->url()); // <page>
    DB::table('pages')->where('id', 1)->url();
    $query->visible(); /* <scope?> */
    $query->scopes('visible'); // <scope">
    $page->full_name; /* <name?> */
    $anything->full_name; /* <name?> */
    (new Book)->full_name;
}
"#;
    let fixture = Fixture::new(&[("models.php", models), ("show.php", uses)]);
    fixture.check("Book.url", "book");
    fixture.check("Page.url", "page");
    fixture.check("Page.book", "relation");
    fixture.check("Page.scopeVisible", "scope");
    fixture.check("Page.getFullNameAttribute", "name");
}

#[test]
fn callables_name_methods() {
    check_totals(
        r#"
function pay(Cart $cart, $anything) {
    route([Order::class, 'total']); // <order>
    route(array($cart, "total")); // <cart>
    route(['Shop\\Cart', 'total']); // <cart>
    route('Shop\Order::total'); // <order>
    route($cart->total(...)); // <cart>
    route([$anything, 'total']); /* <cart?> <order?> */
    route('Cart::total'); /* <cart?> <order?> */
    route('Cart@total'); // <cart"> <order">
    route(['sum', 'total']); // <cart"> <order">
    route('Total');
    route(['total' => fn() => 1]); // <cart"> <order">
    route(['total' => $anything['total']], 'carts.total');
}
"#,
    );
    let source = "<?php\nfunction trim_all() {}\narray_map('trim_all', []);\ntrim_all(...);\n";
    assert_eq!(Fixture::new(&[("a.php", source)]).kinds("trim_all"), [EdgeKind::Reference; 2]);
}

#[test]
fn static_is_the_class_of_the_call_and_self_is_not() {
    let source = r#"<?php
class Base {
    function __construct() {}
    static function make(): static { return new static(); } // <new>
    static function plain(): self { return new self; } // <new>
    /** @return $this */
    function fluent() {}
    function run() { static::make()->run(); } // <base>
}
class Heir extends Base {
    function run() { parent::run(); } // <base>
    static function again() { self::make()->run(); } // <heir>
}
Heir::make()->fluent()->run(); // <heir>
Heir::plain()->run(); // <base>
$class = Heir::class;
(new $class)->run(); // <heir> <new>
new class extends Base {}; // <new>
use Heir as Renamed;
new Renamed; // <new>
"#;
    let fixture = Fixture::new(&[("a.php", source)]);
    fixture.check("Base.run", "base");
    fixture.check("Heir.run", "heir");
    fixture.check("Base.__construct", "new");
}

#[test]
fn traits_come_between_a_class_and_its_parent() {
    let traits = r#"<?php
trait Stamps {
    function frank() {}
    abstract function weigh();
    function send() { $this->post(); } /* <post?> */
}
trait Seals { function frank() {} }
class Office { function frank() {} function weigh() {} }
"#;
    let users = r#"<?php
class Counter extends Office {
    use Stamps, Seals {
        Seals::frank insteadof Stamps; // <seals>
        Stamps::frank as protected stamp; // <stamps>
    }
    function post() {
        $this->frank(); // <seals>
        $this->stamp(); // <stamps>
        parent::frank(); // <office>
        $this->weigh(); // <weigh>
    }
}
class Kiosk extends Office { use Stamps; }
(new Kiosk)->frank(); // <stamps>
"#;
    let fixture = Fixture::new(&[
        ("traits.php", traits),
        ("users.php", users),
        ("far.php", "<?php (new Counter)->stamp(); // <stamps>"),
    ]);
    for (symbol, tag) in [("Stamps.frank", "stamps"), ("Seals.frank", "seals"), ("Office.frank", "office")] {
        fixture.check(symbol, tag);
    }
    fixture.check("Office.weigh", "weigh");
    fixture.check("Counter.post", "post");
}

#[test]
fn only_functions_and_constants_fall_back_to_the_global_namespace() {
    let global = "<?php\nfunction tax() {}\nconst RATE = 1;\nclass Money {}\nfunction money() {}\n";
    let shop = "<?php\nnamespace Shop\\Rules;\nfunction tax() {}\nconst RATE = 2;\nclass Money {}\n";
    let uses = r#"<?php
namespace One {
    tax(RATE); // <tax> <rate>
    new Money; /* <money?> */
    new \Money; // <money>
}
namespace Two {
    use Shop\Rules\{Money, function tax as levy, const RATE};
    use Shop\Rules as Law;
    levy(RATE); // <own_tax> <own_rate>
    tax(); // <tax>
    Law\tax(); // <own_tax>
    new Money; // <own_money>
    money(); // <function>
}
namespace Shop {
    Rules\tax(); // <own_tax>
    namespace\Rules\RATE; // <own_rate>
    new \Library\Money;
}
"#;
    let fixture = Fixture::new(&[("global.php", global), ("shop.php", shop), ("uses.php", uses)]);
    for (name, tag) in [("tax", "tax"), ("RATE", "rate"), ("Money", "money"), ("money", "function")] {
        fixture.check(&format!("global.php:{name}"), tag);
    }
    fixture.check("shop.php:tax", "own_tax");
    fixture.check("shop.php:RATE", "own_rate");
}

#[test]
fn case_matters_only_for_properties_and_constants() {
    let definitions = r#"<?php
namespace Shop;
class Cart {
    const STATE = 1;
    public $state;
    function State() {}
}
function getRate() {}
class Basket extends CART { function state() {} } // <class> <override>
"#;
    let uses = r#"<?php
use shop\cart;
$cart = new CART; // <class>
$cart->sTaTe(); // <method>
$cart->state; // <property>
$cart::STATE; // <constant>
$anything->STATE(); /* <method?> */
echo 'cart';
"#;
    let fixture =
        Fixture::new(&[("a.php", definitions), ("b.php", uses), ("c.php", "<?php \\SHOP\\GETRATE(); // <function>")]);
    for (symbol, tag) in
        [("Cart", "class"), ("Cart.State", "method"), ("Cart.state", "property"), ("Cart.STATE", "constant")]
    {
        fixture.check(symbol, tag);
    }
    fixture.check("getRate", "function");
    fixture.check_implementations("Cart.State", "override");
}

#[test]
fn enums_make_their_own_cases() {
    let source = r#"<?php
enum Size: int {
    case Small = 1;
    const USUAL = self::Small; // <small>
    function label() {}
}
class Tag { function label() {} }
Size::Small->label(); // <label> <small>
Size::USUAL->label(); // <label>
Size::tryFrom(1)?->label(); // <label>
foreach (Size::cases() as $size) $size->label(); // <label>
"#;
    let fixture = Fixture::new(&[("a.php", source)]);
    fixture.check("Size.label", "label");
    fixture.check("Size.Small", "small");
    fixture.check("Tag.label", "none");
}

#[test]
fn a_property_is_used_by_heirs_and_by_named_arguments() {
    let source = r#"<?php
class Base { function __construct(protected $owner) {} }
class Heir extends Base {
    function take($owner) {
        $this->owner = $owner; // <owner>
        take(owner: 1);
        new Base(owner: 1); // <owner>
    }
}
"#;
    Fixture::new(&[("a.php", source)]).check("Base.owner", "owner");
}

#[test]
fn what_magic_may_pass_on_is_a_lead() {
    let source = r#"<?php
class Log { function add() {} }
class Proxy extends \Library\Base { function __call($name, $arguments) {} }
class Logs extends \Illuminate\Support\Facades\Facade {}
/** @mixin Log */
class Wrapper {}
class Page extends \Illuminate\Database\Eloquent\Model { function book() {} }
(new Proxy)->add(); /* <add?> */
Logs::add(); /* <add?> */
(new Wrapper)->add(); // <add>
(new Page)->add();
(new Page)->book; /* <book?> */
"#;
    let fixture = Fixture::new(&[("a.php", source)]);
    fixture.check("Log.add", "add");
    fixture.check("Page.book", "book");
}

#[test]
fn a_template_may_echo_a_list_and_be_xml() {
    let source = r#"<?xml version="1.0"?>
<a title="<?= 'a, ?>', rate(1, 2), rate() ?>">, </a>
<?php function rate() {} ?>
"#;
    check_symbols("feed.phtml", source, &["3-3 function rate"]);
    assert_eq!(Fixture::new(&[("feed.phtml", source)]).kinds("rate"), [EdgeKind::Call; 2]);
}

#[test]
fn composer_chooses_among_classes_of_one_name() {
    let class = "<?php\nnamespace Shop\\Sales;\nclass Cart { static function total() {} }\n";
    let fixture = Fixture::new(&[
        ("composer.json", r#"{"autoload": {"psr-4": {"Shop\\": ["lib", "./src/"]}}}"#),
        ("src/Sales/Cart.php", class),
        ("public/old/Cart.php", class),
        ("public/index.php", "<?php Shop\\Sales\\Cart::total(); // <total>"),
    ]);
    fixture.check("src/Sales/Cart.php:total", "total");
    fixture.check("public/old/Cart.php:total", "none");
}

#[test]
fn a_required_file_is_imported() {
    let source = r#"<?php
require __DIR__ . '/a.php';
include_once(dirname(__DIR__) . "/a.php");
require 'b.php';
require ROOT . 'lib/c.php';
require $folder . '/d.php';
"#;
    let others = ["app/a.php", "a.php", "b.php", "deep/lib/c.php", "app/d.php"].map(|path| (path, "<?php\n"));
    let fixture = Fixture::new(&[&others[..], &[("app/main.php", source)]].concat());
    let mut resolver = Resolver::new(&fixture);
    let main = resolver.load(&fixture.file("app/main.php").unwrap());
    let imported = Vec::from_iter(resolver.imports(&main).into_iter().map(|it| it.imported.path.to_string()));
    assert_eq!(imported, ["app/a.php", "a.php", "b.php", "deep/lib/c.php"]);
}

#[test]
fn cycles_and_deep_docblocks_end_in_leads() {
    let deep = ["array<", "(", "callable(): ", "array{a: "].map(|opening| opening.repeat(20_000));
    let source = format!(
        "<?php\n{}/** @mixin A */ class A extends A {{ use A {{ f as f; }} }}\nclass B {{ function g() {{}} }}\n(new A)->f()->g(); /* <g?> */\n",
        repeated(deep.len(), |at| format!("/** @return {} */ function f{at}() {{}}", deep[at]))
    );
    Fixture::new(&[("a.php", source)]).check("B.g", "g");
}

#[test]
fn namesakes_in_many_namespaces_cost_no_more_each() {
    check_linear("cart0.php:total", "total", |size| {
        let file = |number| {
            let tag = if number == 0 { "<total>" } else { "" };
            let class = format!("<?php\nnamespace N{number};\nclass Cart {{ function total() {{}} }}\n");
            (format!("cart{number}.php"), format!("{class}(new Cart)->total(); // {tag}\n"))
        };
        (0..size).map(file).collect()
    });
}

#[test]
fn new_is_a_method_like_any_other() {
    let source = "<?php\nclass Carts { static function new() {} }\nCarts::new(); // <new>\n";
    Fixture::new(&[("carts.php", source)]).check("Carts.new", "new");
}

#[test]
fn a_call_of_an_object_runs_invoke() {
    let source = r#"<?php
class Pay { public function __invoke() {} }
class Ship { public function __invoke() {} }
class Till {
    public function __construct(private Pay $pay) {}
    public function ring(Ship $ship, callable $done) {
        ($this->pay)(); // <pay>
        $ship(); // <ship>
        (new Ship())(); // <ship>
        $done();
    }
}
"#;
    let fixture = Fixture::new(&[("a.php", source)]);
    fixture.check("Pay.__invoke", "pay");
    fixture.check("Ship.__invoke", "ship");
}
