use super::{check_definitions, check_totals};
use crate::lang::tests::Fixture;

#[test]
fn the_type_of_the_receiver_chooses_an_extension() {
    let source = r#"
interface IPriced { }
class Cart : IPriced { }
class Order {
    public int Tax() => 0; // = own
}
static class Taxes {
    public static int Tax(this IPriced priced) => 0; // = priced
    public static int Tax(this Order order) => 0; // = order
    public static int Tax(this IEnumerable<Order> orders) => 0; // = orders
    public static int Tax(this string text) => 0; // = text
}
class Till {
    void Pay(Cart cart, Order order, List<Order> orders) {
        cart.Tax(); // <priced>
        order.Tax(); // <own>
        Taxes.Tax(order); // <order>
        orders.Tax(); // <orders>
        "a".Tax(); // <text>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn an_extension_counts_where_its_namespace_is_in_scope() {
    let setup = |name: &str| {
        format!(
            "namespace {name};\npublic static class Setup {{\n    public static IServiceCollection \
             AddMail(this IServiceCollection services) => services; // = {name}\n}}"
        )
    };
    let web = r#"
using Web;
var builder = WebApplication.CreateBuilder(args);
builder.Services.AddMail(); // <Web>
builder.Services.AddLogging().AddMail(); // <Web>
"#;
    let tool = "namespace Tool.Cli;\nclass Boot { void Run(IServiceCollection all) => all.AddMail(); } // <Tool>";
    check_definitions(&[("Web.cs", &setup("Web")), ("Tool.cs", &setup("Tool")), ("a.cs", web), ("b.cs", tool)]);
}

#[test]
fn a_generic_extension_passes_on_what_its_receiver_holds() {
    check_totals(
        r#"
static class Extras {
    public static T Any<T>(this Box<T> box) => default;
    public static void Each<T>(this IEnumerable<T> all, Action<T> visit) { }
    extension(Cart cart) {
        public Order Placed => null;
        public int Twice() => cart.Total(); // <cart>
    }
}
class Box<T> { }
class Till {
    void Pay(Box<Cart> box, Order[] orders) {
        box.Any().Total(); // <cart>
        orders.Each(order => order.Total()); // <order>
        box.Any().Placed.Total(); // <order>
    }
}
"#,
    );
}

#[test]
fn a_method_that_a_library_may_have_itself_is_a_lead() {
    let source = r#"
static class Extras {
    public static void Add(this IHeaders headers, string line) { } // = add
}
class Till {
    void Pay(SomeHeaders headers) => headers.Add("a"); // <add?>
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn a_method_of_a_collection_hides_an_extension_and_a_property_does_not() {
    let source = r#"
class Chart { public CultureInfo Culture { get; set; } }
static class Extras {
    public static int IndexOf<T>(this IEnumerable<T> all, T item) => 0; // = index
    public static Chart Culture(this Chart chart, string name) => chart; // = culture
}
class Page {
    void Draw(List<Chart> charts, Chart chart) {
        charts.IndexOf(chart); // <index?>
        chart.Culture("sv"); // <culture>
    }
}
"#;
    check_definitions(&[("a.cs", source)]);
}

#[test]
fn the_sdk_of_a_project_brings_namespaces_into_scope() {
    let bus = r#"
namespace Microsoft.Extensions.Hosting;
public interface IBus { void Listen(); }
public static class Buses {
    public static IBus AddBus(this IHostApplicationBuilder builder) => null; // = add
}
"#;
    let files = [
        ("Bus.cs", bus),
        ("web/Web.csproj", r#"<Project Sdk="Microsoft.NET.Sdk.Web"></Project>"#),
        ("web/Boot.cs", "class A { void F(WebApplicationBuilder it) => it.AddBus().Listen(); } // <add> <listen>"),
        ("lib/Lib.csproj", r#"<Project Sdk="Microsoft.NET.Sdk"></Project>"#),
        ("lib/Boot.cs", "class B { void F(WebApplicationBuilder it) => it.AddBus().Listen(); } // <add?> <listen?>"),
    ];
    check_definitions(&files);
    Fixture::new(&files).check("IBus.Listen", "listen");
}

#[test]
fn a_constant_of_a_library_is_a_receiver_of_its_type() {
    let source = r#"
static class Days {
    public static bool IsFree(this DayOfWeek day) => false; // = free
}
class Rota { bool Check() => DayOfWeek.Monday.IsFree(); } // <free>
"#;
    check_definitions(&[("a.cs", source)]);
}
