use super::{check_definitions, one};
use crate::lang::tests::Fixture;
use crate::resolve::{Files, Resolver};

const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk" />"#;

#[test]
fn usings_and_the_namespaces_around_a_name_find_a_type() {
    let shop = r#"
namespace Shop.Sales;
public class Cart { // = cart
}
"#;
    let army = r#"
namespace Army {
    public class Cart { // = army
    }
}
"#;
    let uses = r#"
using Basket = Shop.Sales.Cart;
namespace Shop.Sales.Web { class A { Cart cart; } } // <cart>
namespace Shop { class B { Sales.Cart cart; } } // <cart>
namespace Web {
    using Army;
    class C { Cart cart; } // <army>
    class D { global::Shop.Sales.Cart cart; } // <cart>
    class E { Basket cart; } // <cart>
}
namespace Other { class F { Cart cart; } } // <cart?> <army?>
"#;
    check_definitions(&[("shop.cs", shop), ("army.cs", army), ("a.cs", uses)]);
}

#[test]
fn global_usings_count_in_their_own_project() {
    let rooms = r#"
namespace Inn.Core;
public class Rooms {
    public int Free() => 3; // = free
}
public static class Rates {
    public static int Lowest() => 1; // = lowest
}
"#;
    let desk = r#"
class Desk {
    int Check(Rooms rooms) => rooms.Free(); // <free>
    int Cheap() => Lowest(); // <lowest>
    int Aliased(Beds beds) => beds.Free(); // <free>
}
"#;
    let globals = "global using Inn.Core;\nglobal using static Inn.Core.Rates;\nglobal using Beds = Inn.Core.Rooms;";
    let declared = r#"<Project><ItemGroup>
  <ProjectReference Include="..\core\Core.csproj" />
  <Using Include="Inn.Core" />
  <Using Include="Inn.Core.Rates" Static="true" />
  <Using Include="Inn.Core.Rooms" Alias="Beds" />
</ItemGroup></Project>"#;
    check_definitions(&[
        ("core/Core.csproj", PROJECT),
        ("core/Rooms.cs", rooms),
        ("core/Globals.cs", globals),
        ("core/Web/Desk.cs", desk),
        ("web/Web.csproj", declared),
        ("web/Desk.cs", desk),
        ("other/Other.csproj", PROJECT),
        ("other/Desk.cs", "class Desk { int Check(Rooms rooms) => rooms.Free(); } // <free?>"),
    ]);
}

#[test]
fn a_project_sees_what_it_references_or_links() {
    let cart = |tag| format!("namespace Shop;\npublic class Cart {{ // = {tag}\n}}");
    let user = |tag| format!("using Shop;\nclass Page {{ Cart cart; }} // <{tag}>");
    let project = |item| format!("<Project><ItemGroup>{item}</ItemGroup></Project>");
    check_definitions(&[
        ("old/Old.csproj", PROJECT),
        ("old/Cart.cs", &cart("old")),
        ("new/New.csproj", PROJECT),
        ("new/Cart.cs", &cart("new")),
        ("shared/Cart.cs", &cart("shared")),
        ("api/Api.csproj", &project(r#"<ProjectReference Include="../new/New.csproj" />"#)),
        ("api/Page.cs", &user("new")),
        ("web/Web.csproj", &project(r#"<ProjectReference Include="..\api\Api.csproj" />"#)),
        ("web/Page.cs", &user("new")),
        ("tool/Tool.csproj", &project(r#"<Compile Include="..\shared\*.cs" />"#)),
        ("tool/Page.cs", &user("shared")),
    ]);
}

#[test]
fn type_arguments_are_uses_and_their_number_tells_types_apart() {
    let source = r#"
class Result { // = plain
}
class Result<T> { // = generic
}
record Sent(int Id); // = sent
class Notifier : IListener<Sent> { // <sent>
    Result Plain; // <plain>
    Result<int> Generic; // <generic>
    void Setup(Bus bus) {
        bus.Listen<Sent>(); // <sent>
        var open = typeof(Result<>); // <generic>
        var all = new Dictionary<string, List<Sent?>[]>(); // <sent>
        var name = nameof(Sent); // <sent>
    }
    void Keep<T>() where T : Sent { } // <sent>
    void Hide<Sent>(Sent own) { }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn an_attribute_is_used_without_its_suffix() {
    let source = r#"
class AuditAttribute : Attribute { // = audit
    public string Level { get; set; } // = level
}
class Route { // = route
}
[Audit] class A { } // <audit>
[AuditAttribute(Level = "high")] class B { } // <audit> <level>
[Route("/a")] class C { }
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn a_property_may_have_the_name_of_its_type() {
    let fixture = one(r#"
enum Status { Open, Paid }
class Order {
    public Status Status { get; set; } // <type>
    void Pay() {
        var paid = Status.Paid; // <type>
        var text = Status.ToString(); // <property>
        Status = default; // <property>
    }
}
"#);
    fixture.check("a.cs:2", "type");
    fixture.check("a.cs:4", "property");
}

#[test]
fn locals_and_parameters_hide_members() {
    let source = r#"
class Till {
    int total; // = total
    void Add() { } // = add
    int A(int total) => total;
    int B() { var total = 1; return total; }
    int C(object o) => o is int total ? total : 0;
    int D(int total) => this.total; // <total>
    int E() => total; // <total>
    void F() { void Add() { } Add(); }
    void G(Action Add) { Add(); }
    void H() { Add(); } // <add>
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn top_level_statements_call_their_own_functions() {
    let program = r#"
Greet(); // <greet>
void Greet() { } // = greet
"#;
    check_definitions(&[("a/Program.cs", program), ("b/Program.cs", "Greet();\nvoid Greet() { }")]);
}

#[test]
fn a_namespace_may_have_the_name_of_a_type_in_it() {
    let parser = r#"
namespace Scan.Parser;
public static class Parser {
    public static void Parse() { } // = parse
}
"#;
    let uses = "using Scan.Parser;\nnamespace Scan;\nclass Job { void Run() => Parser.Parser.Parse(); } // <parse>";
    check_definitions(&[("Parser.cs", parser), ("Job.cs", uses)]);
}

#[test]
fn a_constant_in_a_pattern_is_a_use() {
    let source = r#"
enum Mode {
    Fitted, // = fitted
    Tight, // = tight
}
class Text {
    bool Joins(Mode mode, List<int> row) => mode is Mode.Fitted or Mode.Tight && row.Count > 1; // <fitted> <tight>
    int Gap(Mode mode) => mode switch { Mode.Fitted => 1, _ => 0 }; // <fitted>
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn a_file_imports_those_whose_types_and_extensions_it_uses() {
    let fixture = Fixture::new(&[
        ("Audit.cs", "namespace Shop;\nclass AuditAttribute : Attribute { }"),
        ("Cart.cs", "namespace Shop;\nclass Cart { public Line First; }"),
        ("Line.cs", "namespace Shop;\nclass Line { public int Price; }"),
        ("Taxes.cs", "namespace Shop;\nstatic class Taxes { public static int Tax(this int price) => 0; }"),
        ("Till.cs", "using Shop;\n[Audit] class Till { int Pay(Cart cart) => cart.First.Price.Tax(); }"),
    ]);
    let mut resolver = Resolver::new(&fixture);
    let till = resolver.load(&fixture.file("Till.cs").unwrap());
    let imported = Vec::from_iter(resolver.imports(&till).into_iter().map(|import| import.imported));
    assert_eq!(Vec::from_iter(imported.iter().map(|file| file.path.as_str())), ["Audit.cs", "Cart.cs", "Taxes.cs"]);
    assert!(imported.iter().all(|file| resolver.possible_importers(file).contains(&till.file)));
}
