use crate::lang::tests::Fixture;
use crate::resolve::Files;

#[test]
fn attributes_of_an_action_and_its_ancestors_make_its_routes() {
    let base = r#"[ApiController, Route("api/[controller]")] public abstract class Api : ControllerBase {
        [HttpGet("count")] public int Count() => 0;
    }"#;
    let notes = r#"public class NotesController : Api {
        [HttpGet] public void List() {}
        [HttpPut("{id:int}", Name = "Save"), HttpPost("~/save")] public void Save() {}
        [Route("[action]"), HttpDelete] public void PurgeAsync() {}
        [NonAction] public void Helper() {}
        private void Hidden() {}
    }
    public class GameController { [HttpGet("no")] public void Play() {} }"#;
    let expected = [
        "GET /api/Notes/count -> Api.Count",
        "GET /api/Notes -> NotesController.List",
        "PUT /api/Notes/{id} -> NotesController.Save",
        "POST /save -> NotesController.Save",
        "DELETE /api/Notes/Purge -> NotesController.PurgeAsync",
    ];
    assert_eq!(Fixture::new(&[("Api.cs", base), ("Notes.cs", notes)]).routes(), expected);
}

const HOME: &str = r#"public class HomeController : Controller {
    public IActionResult Index() { return View(); } // <index>
    public IActionResult Edit(int id) { return View("Index", id); } // <index>
    [HttpPost] public IActionResult Edit(string name) {
        if (name == null) return View(name);
        return RedirectToAction(nameof(Index)); // <home>
    }
}"#;

#[test]
fn an_action_without_a_template_follows_the_patterns_of_its_project() {
    let admin = r#"[Area("Admin")] public class UsersController : Controller { public void List() {} }"#;
    let program = r#"app.MapControllerRoute(name: "areas", pattern: "{area:exists}/{controller}/{action}");
        app.MapDefaultControllerRoute();"#;
    let view = "<a asp-action=\"Edit\">a</a> <!-- <show> -->\n<form asp-controller=\"Home\" asp-action=\"Edit\"> <!-- <save> -->\n\
                <partial name=\"_Row\" /> <!-- <row> -->\n@await Html.PartialAsync(\"_Row\") <!-- <row> -->\n\
                <a asp-controller=\"Other\" asp-action=\"Edit\">b</a>\n<script>fetch('/')</script> <!-- <home> -->";
    let fixture = Fixture::new(&[
        ("Controllers/Home.cs", HOME),
        ("Controllers/Users.cs", admin),
        ("Program.cs", program),
        ("Views/Home/Index.cshtml", view),
        ("Views/Home/Edit.cshtml", "<p>"),
        ("Views/Other/Index.cshtml", "<p>"),
        ("Views/Shared/_Row.cshtml", "<p>"),
        ("home.js", "fetch('/Home'); // <home>\nfetch('/Users');"),
    ]);
    let expected = [
        "ANY /Home/Index/{id?} -> HomeController.Index",
        "ANY /Home/Edit/{id?} -> HomeController.Edit",
        "POST /Home/Edit/{id?} -> HomeController.Edit",
        "ANY /Admin/Users/List -> UsersController.List",
    ];
    assert_eq!(fixture.routes(), expected);
    fixture.check_wires("ANY /Home/Index/{id?}", "home");
    fixture.check_wires("ANY /Home/Edit/{id?}", "show");
    fixture.check_wires("POST /Home/Edit/{id?}", "save");
    fixture.check_wires("Views/Home/Index.cshtml:1", "index");
    fixture.check_wires("Views/Home/Edit.cshtml:1", "none");
    fixture.check_wires("Views/Shared/_Row.cshtml:1", "row");
    assert_eq!(Fixture::new(&[("Home.cs", HOME)]).routes(), [""; 0]);
}

#[test]
fn groups_of_a_minimal_api_pass_through_extension_methods() {
    let program = r#"var app = builder.Build();
        var api = app.MapGroup("/api").RequireAuthorization();
        api.MapGroup("v1").MapNotes();
        app.MapMethods("/check", [HttpMethods.Options, "HEAD"], () => 1);
        new Cache().MapGet("/no", () => 1);
        class Cache { public void MapGet(string key, Func<int> make) {} }"#;
    let notes = r#"public static class Notes {
        public static void MapNotes(this IEndpointRouteBuilder routes) {
            var notes = routes.MapGroup("notes");
            notes.MapDelete("/{id:int}", Remove).WithName("remove");
        }
        static void Remove(int id) {}
    }"#;
    let expected = ["DELETE /api/v1/notes/{id} -> Notes.Remove", "OPTIONS /check", "HEAD /check"];
    assert_eq!(Fixture::new(&[("Notes.cs", notes), ("Program.cs", program)]).routes(), expected);
}

#[test]
fn a_page_has_a_route_for_each_handler() {
    let page = "@page \"{id?}\"\n@model CartModel\n<form method=\"post\"> <!-- <post> -->\n\
                <button asp-page-handler=\"Clear\">a</button> <!-- <clear> -->\n</form>";
    let model = "public class CartModel : PageModel {\npublic void OnPost() {}\npublic void OnPostage() {}\n\
                 public IActionResult OnPostClearAsync() => RedirectToPage(\"../About\"); // <about>\n}";
    let fixture = Fixture::new(&[
        ("Pages/About.cshtml", "\u{feff}@page\n<p>"),
        ("Pages/Cart/Index.cshtml", page),
        ("Pages/Cart/Index.cshtml.cs", model),
        ("Pages/Counter.razor", "@page \"/count\"\n<p>"),
        ("Pages/_Layout.cshtml", "<p>@pages</p>"),
    ]);
    let expected = [
        "GET /About -> About.cshtml",
        "GET /Cart/{id?} -> Cart/Index.cshtml",
        "POST /Cart/{id?} -> CartModel.OnPost",
        "POST /Cart/{id?}?handler=Clear -> CartModel.OnPostClearAsync",
        "GET /count -> Pages.Counter",
    ];
    assert_eq!(fixture.routes(), expected);
    fixture.check_wires("GET /About", "about");
    fixture.check_wires("POST /Cart/{id?}", "post");
    fixture.check_wires("POST /Cart/{id?}?handler=Clear", "clear");
}

const CLOCKS: &str = "public interface IClock { int Now(); }\npublic class Real : IClock { public int Now() => 1; }\n\
                      public class Fixed : IClock { public int Now() => 2; }";

#[test]
fn a_call_on_a_service_leads_to_the_one_class_that_is_registered() {
    let users = "class Orders(IClock clock) { int A() => clock.Now(); } // <real>\n\
                 class Bills { readonly IClock _clock; Bills(IClock clock) { _clock = clock; }\n\
                 int A() => _clock.Now(); // <real>\nint B(IClock any) => any.Now(); }\n\
                 class ByHand(IClock clock) { int A() => clock.Now(); static ByHand Make() => new ByHand(null); }\n\
                 class Chosen { readonly IClock _clock = Choose(); int A() => _clock.Now(); }\n\
                 class Keyed([FromKeyedServices(\"old\")] IClock clock) { int A() => clock.Now(); } // <fixed>";
    let once = "builder.Services.AddScoped<IClock, Real>();\nbuilder.Services.AddKeyedScoped<IClock, Fixed>(\"old\");";
    let by_factory = "builder.Services.AddSingleton<IClock>(_ => new Real());";
    let twice = "builder.Services.AddScoped<IClock, Real>();\nbuilder.Services.AddScoped<IClock>(_ => Choose());";
    let no_container = "pool.AddScoped<IClock, Real>();";
    for (program, real, fixed) in
        [(once, "real", "fixed"), (by_factory, "real", "no"), (twice, "no", "no"), (no_container, "no", "no")]
    {
        let fixture = Fixture::new(&[("Clocks.cs", CLOCKS), ("Program.cs", program), ("Users.cs", users)]);
        fixture.check_wires("Real.Now", real);
        fixture.check_wires("Fixed.Now", fixed);
    }
}

#[test]
fn another_implementation_counts_only_where_the_file_uses_it() {
    let program = "builder.Services.AddScoped<IClock, Real>();\nbuilder.Services.AddKeyedScoped<IClock, Fixed>(\"old\");\n\
                   app.MapGet(\"/\", (IClock clock) => clock.Now()); // <real> <endpoint>\n\
                   all.ForEach((IClock clock) => clock.Now());\n";
    let orders = "class Orders(IClock clock) { int A() => clock.Now(); // <real>\n";
    for (rest, tag) in [("}", "real"), ("void Stop() { clock = new Fixed(); } }", "endpoint")] {
        Fixture::new(&[("Program.cs", format!("{program}{CLOCKS}\n{orders}{rest}"))]).check_wires("Real.Now", tag);
    }
}

#[test]
fn an_open_generic_serves_all_type_arguments_but_not_a_test() {
    let all = "public interface IStore<T> { void Save(T item); }\nclass Store<T> : IStore<T> { public void Save(T item) {} }\n\
               class Note { void A(IStore<Note> notes) => notes.Save(this); } // <a>";
    let program = "builder.Services.AddScoped(typeof(IStore<>), typeof(Store<>));";
    let test = "class NoteTests { [Fact] void A(IStore<Note> mock) => mock.Save(null); }";
    Fixture::new(&[("All.cs", all), ("Program.cs", program), ("tests/NoteTests.cs", test)])
        .check_wires("Store.Save", "a");
}

#[test]
fn a_request_leads_to_its_handler_which_is_an_entry_point() {
    let all = "record Pay(int Id);\nrecord Refund(int Id);\n\
               class Payments : IRequestHandler<Pay, bool> { public bool Handle(Pay pay) => true; }\n\
               class Worker(IMediator mediator) : BackgroundService { protected override void ExecuteAsync() {\n\
               var pay = new Pay(1);\nmediator.Send(pay); // <a>\nmediator.Send(new Refund(1)); } }";
    let fixture = Fixture::new(&[("All.cs", all)]);
    fixture.check_wires("Payments.Handle", "a");
    let facts = fixture.facts(&fixture.mentioning("Pay")[0].path).unwrap();
    let entries = facts.wiring.entries.iter().map(|it| format!("{} {}", facts.symbol(it.symbol).name, it.rule));
    assert_eq!(Vec::from_iter(entries), ["Handle mediatr handler", "ExecuteAsync hosted service"]);
}
