use super::{SHOP, check_definitions, check_totals, one};
use crate::lang::tests::Fixture;

#[test]
fn declared_and_inferred_types_lead_to_a_method() {
    check_totals(
        r#"
class Till(Cart given) {
    Order field;
    Cart Property { get; }
    Order? Find() => null;
    void Pay(Order order, dynamic anything, object any) {
        order.Total(); // <order>
        given.Total(); // <cart>
        this.field.Total(); // <order>
        Property.Total(); // <cart>
        Find()?.Total(); // <order>
        Find()!.Total(); // <order>
        var cart = new Cart();
        cart.Total(); // <cart>
        ((Cart)any).Total(); // <cart>
        (any as Order).Total(); // <order>
        (Find() ?? throw new Exception()).Total(); // <order>
        (true ? cart : null).Total(); // <cart>
        var text = $"{cart.Total()}"; // <cart>
        using (var used = Find()) used.Total(); // <order>
        anything.Total(); // <cart?> <order?>
    }
}
"#,
    );
}

#[test]
fn patterns_and_tuples_give_their_variables_types() {
    check_totals(
        r#"
record Sale(Cart Cart, Order Order);
class Till {
    (Cart Cart, Order Order) Both() => default;
    bool TryFind(out Order order) => false;
    void Pay(object any, Sale sale) {
        if (any is Cart cart) cart.Total(); // <cart>
        if (sale is { Order: var inner }) inner.Total(); // <order>
        switch (any) { case Order placed: placed.Total(); break; } // <order>
        var total = any switch { Cart held => held.Total(), _ => 0 }; // <cart>
        if (TryFind(out var found)) found.Total(); // <order>
        Both().Order.Total(); // <order>
        Both().Item1.Total(); // <cart>
        var (first, second) = Both();
        second.Total(); // <order>
        var (left, _) = sale;
        left.Total(); // <cart>
        new { sale.Cart, Other = sale.Order }.Other.Total(); // <order>
        (sale with { }).Cart.Total(); // <cart>
    }
}
"#,
    );
}

#[test]
fn type_parameters_are_filled_in() {
    check_totals(
        r#"
interface IStore<T> { T Load(); Task<T> LoadAsync(); T this[int id] { get; } }
abstract class Page<T> { protected T Model; }
class CartPage : Page<Cart> {
    T Same<T>(T value) => value;
    T Make<T>() => default;
    R With<T, R>(T value, Func<T, R> change) => change(value);
    int Bound<T>(T order) where T : Order => order.Total(); // <order>
    async Task Pay(IStore<Order> store) {
        Model.Total(); // <cart>
        store.Load().Total(); // <order>
        (await store.LoadAsync()).Total(); // <order>
        store[1].Total(); // <order>
        Same(Model).Total(); // <cart>
        Make<Order>().Total(); // <order>
        With(store, it => it.Load()).Total(); // <order>
    }
}
"#,
    );
}

#[test]
fn a_lambda_learns_its_parameters_from_where_it_stands() {
    check_totals(
        r#"
delegate int Pricer(Order order);
class Till {
    Func<Cart, int> price = cart => cart.Total(); // <cart>
    event Action<Order> Paid;
    void Each(Action<Cart> visit) { }
    Pricer Default() => order => order.Total(); // <order>
    void Pay(Func<Order> next) {
        Each(cart => cart.Total()); // <cart>
        Each(visit: cart => { cart.Total(); }); // <cart>
        Paid += order => order.Total(); // <order>
        next().Total(); // <order>
        next.Invoke().Total(); // <order>
        Unknown(it => it.Total()); // <cart?> <order?>
        Unknown((Cart it) => it.Total()); // <cart>
    }
}
"#,
    );
}

#[test]
fn a_property_is_used_by_initializers_patterns_and_labels() {
    let source = r#"
class Cart {
    public int Size { get; set; } // = cart
}
record Box(
    int Size); // = box
class Till {
    Cart Make() => new() { Size = 1 }; // <cart>
    void Keep(Cart cart) { }
    void Pay(Cart cart, Box box) {
        cart.Size++; // <cart>
        _ = new Cart { Size = 1 }; // <cart>
        Keep(new() { Size = 1 }); // <cart>
        List<Cart> all = [new() { Size = 1 }]; // <cart>
        _ = cart is { Size: > 1 }; // <cart>
        _ = box with { Size = 2 }; // <box>
        _ = new Box(Size: 2); // <box>
        _ = nameof(Box.Size); // <box>
        _ = new { Size = 1 }.Size;
        _ = new FileInfo("").Size;
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn the_parts_of_a_partial_type_share_members_and_bases() {
    let first = r#"
namespace Shop;
class Base {
    protected void Log() { } // = log
}
partial class Cart : Base {
    private int Sum() => 0; // = sum
}
"#;
    let second = r#"
namespace Shop;
partial class Cart {
    int Show() { Log(); return Sum(); } // <log> <sum>
}
"#;
    let other = "namespace Army;\npartial class Cart { int Sum() => 1; int Show() => Sum(); }";
    check_definitions(&[("Cart.cs", first), ("Cart.View.cs", second), ("Army.cs", other)]);
}

#[test]
fn a_call_means_the_nearest_override() {
    let source = r#"
interface ITill {
    void Pay(); // = interface
}
class Till : ITill {
    public virtual void Pay() { } // = base
}
class Kiosk : Till {
    public override void Pay() // = kiosk
        => base.Pay(); // <base>
}
class Hidden : ITill {
    void ITill.Pay() { } // = hidden
}
class Shop {
    void Run(ITill any, Till till, Kiosk kiosk) {
        any.Pay(); // <interface>
        till.Pay(); // <base>
        kiosk.Pay(); // <kiosk>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn an_implementation_has_the_same_parameters() {
    let fixture = one(r#"
interface IStore<T> {
    void Save(T item);
}
class Cart { }
class Carts : IStore<Cart> { // <type>
    public void Save(Cart item) { } // <save>
    public void Save(string path) { }
}
class Explicit : IStore<int> { // <type>
    void IStore<int>.Save(int item) { } // <save>
}
class Unrelated { public void Save(Cart item) { } }
"#);
    fixture.check_implementations("IStore.Save", "save");
    fixture.check_implementations("IStore", "type");
}

#[test]
fn a_name_in_code_that_cannot_be_parsed_is_a_lead() {
    check_totals(
        r#"
class Till {
    int Pay(Cart cart) =>
#if NEW
        cart.Total(); // <cart>
#else
        cart.Total() + 1; // <cart?> <order?>
#endif
    int Show(Order order) { return order.Total(); } // <order>
}
"#,
    );
    let fixture = Fixture::new(&[("shop.cs", SHOP), ("a.cs", "class Till { void Show() { if (cart.Total( { }")]);
    assert_eq!(fixture.uses("Cart.Total").0.len(), 1);
}

#[test]
fn brackets_call_an_indexer_and_an_initializer_calls_add() {
    let source = r#"
class Cart {
    public int Size; // = size
}
class Shelf : IEnumerable {
    public Cart this[int place] => null; // = place
    public Cart this[string name] { set { } } // = name
    public void Add(Func<Cart, int> rule) { } // = rule
    public void Add(string name, Cart cart) { } // = pair
}
class Till {
    void Fill(Shelf shelf, List<Cart> list) {
        _ = shelf[1]; // <place>
        _ = shelf?["a"]; // <name>
        _ = list[1];
        _ = new Shelf { ["a"] = null }; // <name>
        _ = new Shelf { cart => cart.Size }; // <rule> <size>
        _ = new Shelf { { "a", new() { Size = 1 } } }; // <pair> <size>
        _ = new List<Cart> { new() { Size = 1 } }; // <size>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn the_value_of_a_nullable_is_what_it_holds() {
    let source = r#"
readonly record struct Style(int Size) {
    public string Show() => ""; // = show
}
class Page { string Render(Style? style) => style.Value.Show(); } // <show>
"#;
    check_definitions(&[("a.cs", source)]);
}
