use crate::lang::tests::check_symbols;

#[test]
fn every_kind_of_definition_is_listed_with_its_documentation() {
    let source = r#"global using Shop.Core;
namespace Shop.Sales;

/// <summary>What a customer is about to buy.</summary>
public partial class Cart<T>(IStore store) : Base(store) where T : Item
{
    private readonly int size = 1, limit = 2;
    public event Action Changed;
    public Cart() : this(null) { }

    /// The sum
    /// of all prices.
    [Pure]
    public int Total(int discount)
    {
        int Round(int price) => price;
        var local = new { Name = "a" };
        return Round(discount);
    }
    public string Owner { get; init; } = "";
    public T this[int index] => default;
}
public record Item(string Name, int Price);
public interface ITill { void Charge(); }
public enum State { Open, Paid }
public delegate void Handler(int code);
public readonly struct Money { }
public static class Extras
{
    public static int Tax(this Item item) => 0;
    extension(Item item)
    {
        public bool IsFree => item.Price == 0;
    }
}
"#;
    let expected = [
        "2-35 module Shop.Sales",
        "4-22 class Shop.Sales.Cart / 4-4",
        "7-7 field Shop.Sales.Cart.size",
        "7-7 field Shop.Sales.Cart.limit",
        "8-8 field Shop.Sales.Cart.Changed",
        "9-9 constructor Shop.Sales.Cart.Cart",
        "11-19 method Shop.Sales.Cart.Total / 11-12",
        "16-16 function Shop.Sales.Cart.Total.Round",
        "20-20 field Shop.Sales.Cart.Owner",
        "21-21 method Shop.Sales.Cart.this",
        "23-23 class Shop.Sales.Item",
        "23-23 field Shop.Sales.Item.Name",
        "23-23 field Shop.Sales.Item.Price",
        "24-24 interface Shop.Sales.ITill",
        "24-24 method Shop.Sales.ITill.Charge",
        "25-25 enum Shop.Sales.State",
        "25-25 variant Shop.Sales.State.Open",
        "25-25 variant Shop.Sales.State.Paid",
        "26-26 type Shop.Sales.Handler",
        "27-27 struct Shop.Sales.Money",
        "28-35 class Shop.Sales.Extras",
        "30-30 method Shop.Sales.Extras.Tax",
        "33-33 field Shop.Sales.Extras.IsFree",
    ];
    check_symbols("Cart.cs", source, &expected);
}

#[test]
fn of_branches_that_are_halves_of_a_declaration_the_first_is_read() {
    let source = "interface A {\n#if X\n  void F(Span<int> a)\n#else\n  void F(int[] a)\n#endif\n  { }\n  \
                  void G()\n#if X\n  { }\n#else\n  ;\n#endif\n  void H();\n}\n";
    check_symbols("a.cs", source, &["1-15 interface A", "3-7 method A.F", "8-10 method A.G", "14-14 method A.H"]);
}

#[test]
fn every_branch_of_a_condition_is_read() {
    let source = "class A {\n#if X\n  void F() {}\n#elif Y\n  void G() {}\n#else\n  void H() {}\n#endif\n}\n";
    check_symbols("a.cs", source, &["1-9 class A", "3-3 method A.F", "5-5 method A.G", "7-7 method A.H"]);
}
