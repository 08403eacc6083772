use crate::lang::tests::Fixture;
use crate::resolve::Files;

const IMPORTS: &str = "import org.springframework.web.bind.annotation.*;\nimport org.springframework.stereotype.*;\n\
                       import org.springframework.context.annotation.*;\n";

/// Each file of code is in one package, and imports Spring unless it has imports of its own.
pub fn application(files: &[(&str, &str)]) -> Fixture {
    let whole = |&(name, text): &(&str, &str)| match name.rsplit_once('.') {
        Some((_, "java" | "kt")) => {
            let set = if name.contains("Test") { "test" } else { "main" };
            let imports = if text.starts_with("import") { "" } else { IMPORTS };
            (format!("src/{set}/java/shop/{name}"), format!("package shop;\n{imports}{text}\n"))
        }
        _ => (format!("src/main/resources/{name}"), text.to_owned()),
    };
    Fixture::new(&Vec::from_iter(files.iter().map(whole)))
}

#[test]
fn mappings_of_a_class_and_its_methods_are_joined() {
    let notes = r#"@RestController @RequestMapping({Paths.API + "/notes", "memos"}) class Notes {
        @ModelAttribute("note") Object find() { return null; }
        @GetMapping Object list(@ModelAttribute Object filter) { return null; }
        @RequestMapping(path = "/{id:\\d+}", method = {RequestMethod.PUT, PATCH}) void save() {}
    }"#;
    let paths = r#"class Paths { static final String API = "/api"; }"#;
    let expected = [
        "GET /api/notes -> Notes.find, Notes.list",
        "GET /memos -> Notes.find, Notes.list",
        "PUT /api/notes/{id} -> Notes.find, Notes.save",
        "PUT /memos/{id} -> Notes.find, Notes.save",
        "PATCH /api/notes/{id} -> Notes.find, Notes.save",
        "PATCH /memos/{id} -> Notes.find, Notes.save",
    ];
    assert_eq!(application(&[("Notes.java", notes), ("Paths.java", paths)]).routes(), expected);
}

#[test]
fn kotlin_has_the_same_mappings() {
    let notes = "@RequestMapping(\"api/notes\", produces = [\"a/b\"])\n@RestController\nclass Notes(private val all: Store) {\n\
                 @GetMapping(value = [\"{id}\", \"*/one\"])\nfun one() = 1\n\n\
                 @RequestMapping(method = [RequestMethod.POST])\nfun add() {\n}\n}\n\n\
                 @RequestMapping(\"tags\")\n@RestController\nclass Tags {\n@DeleteMapping(\"/{id}\")\nfun remove() = 1\n}";
    let expected = [
        "GET /api/notes/{id} -> Notes.one",
        "GET /api/notes/{_}/one -> Notes.one",
        "POST /api/notes -> Notes.add",
        "DELETE /tags/{id} -> Tags.remove",
    ];
    assert_eq!(application(&[("Notes.kt", notes)]).routes(), expected);
}

#[test]
fn only_a_controller_serves_the_mappings_of_its_ancestors() {
    let fixture = application(&[
        ("Api.java", r#"@RequestMapping("/notes") interface Api { @GetMapping("/{id}") Object one(int id); }"#),
        ("Base.java", r#"@RestController abstract class Base { @GetMapping("/count") int count() { return 0; } }"#),
        ("Client.java", r#"@FeignClient("far") interface Client { @GetMapping("/far") Object far(); }"#),
        (
            "Notes.java",
            "@RestController class Notes extends Base implements Api { public Object one(int id) { return id; } }",
        ),
        (
            "Other.java",
            "import other.*;\n@RestController class Other { @GetMapping(\"/no\") void no() {} } // org.springframework",
        ),
        ("Plain.java", r#"class Plain { @GetMapping("/plain") void plain() {} }"#),
    ]);
    assert_eq!(fixture.routes(), ["GET /notes/{id} -> Notes.one", "GET /notes/count -> Base.count"]);
}

#[test]
fn the_settings_give_a_context_path_that_redirects_leave_out() {
    let notes = r#"@Controller class Notes {
        @GetMapping("${notes.path}/{id}") String one() { return "note"; }
        @PostMapping("${none:/add}") String add(int id) { return "redirect:/notes/" + id; } // <a>
        String again() { return "redirect:/notes/{id}"; } // <a>
        String away() { return "redirect:/tags/1"; }
    }"#;
    let yaml = "server:\n  servlet:\n    context-path: /shop # all\nnotes.path: '/notes'\n---\nnone: /other\n";
    let flat = "# server.servlet.context-path=/no\nserver.servlet.contextPath = /shop/\r\nnotes.path=/notes\n";
    for settings in [("application.yml", yaml), ("application.properties", flat)] {
        let fixture = application(&[("Notes.java", notes), settings]);
        assert_eq!(fixture.routes(), ["GET /shop/notes/{id} -> Notes.one", "POST /shop/add -> Notes.add"]);
        fixture.check_wires("GET /shop/notes/{id}", "a");
    }
}

#[test]
fn a_router_function_nests_its_paths() {
    let java = r#"import org.springframework.web.reactive.function.server.*;
        class Notes { Object one(Object request) { return null; }
        Object routes() {
            Object first = route().path("/notes", inner -> inner.GET("/{id}", accept(JSON), this::one)).POST("/new", it -> 1).build();
            return nest(path("/old"), route(DELETE("/{id}").and(accept(JSON)), this::one));
        } }"#;
    let kotlin = "import org.springframework.web.servlet.function.router\n\
                  fun routes(notes: Notes) = router {\n\"/memos\".nest {\nPUT(\"/{id}\", notes::one)\nGET(\"\") { ok() }\n}\n}";
    let other = "class Client { void a() { http.GET(\"/no\", this::a); } }";
    let expected = [
        "GET /notes/{id} -> Notes.one",
        "POST /new",
        "DELETE /old/{id} -> Notes.one",
        "PUT /memos/{id} -> Notes.one",
        "GET /memos",
    ];
    assert_eq!(application(&[("Notes.java", java), ("Routes.kt", kotlin), ("Web.java", other)]).routes(), expected);
}

#[test]
fn a_constant_in_a_kotlin_string_is_filled_in() {
    let notes = "const val API = \"/api\"\n@RestController\nclass Notes {\n@GetMapping(\"$API/a\", \"\\${none:/b}\")\nfun one() = 1\n}";
    assert_eq!(application(&[("Notes.kt", notes)]).routes(), ["GET /api/a -> Notes.one", "GET /b -> Notes.one"]);
}

const SENDER: (&str, &str) = ("Sender.java", "interface Sender { void send(); void send(int times); }");
const SMS: &str = "class Sms implements Sender { public void send() {} public void send(int times) {} }";
const MAIL: &str = "class Mail implements Sender {\npublic void send() {}\npublic void send(int times) {} }";

#[test]
fn a_call_on_an_injected_interface_leads_to_the_only_bean() {
    let user = "@Service class Orders {\nprivate final Sender sender;\nprivate Sender own = new Sms();\n\
                Orders(Sender given) { this.sender = given; }\nvoid pay(Sender other) {\nsender.send(); // <a>\n\
                sender.send(2);\nown.send();\nother.send(); } }";
    let kotlin = "@Service\nclass Bills(private val sender: Sender) {\nfun bill() {\nsender.send() // <a>\n}\n}";
    let test = "class OrdersTest { Sender mock; @Autowired Sender real;\nvoid a() { mock.send(); }\nvoid b() { real.send(); } } // <a>";
    let mail = format!("@Service {MAIL}");
    let files = [
        SENDER,
        ("Mail.java", &mail),
        ("Sms.java", SMS),
        ("Orders.java", user),
        ("Bills.kt", kotlin),
        ("OrdersTest.java", test),
    ];
    application(&files).check_wires("src/main/java/shop/Mail.java:6", "a");
}

#[test]
fn among_several_beans_a_qualifier_or_primary_decides() {
    let user = "class Orders {\n@Autowired Sender any;\n@Autowired @Qualifier(\"text\") Sender named;\nvoid pay() {\n\
                any.send(); // <primary>\nnamed.send(); } } // <named>";
    let beans = "@Configuration class Beans { @Bean Sender text() { return new Sms(); } }";
    for (marks, tag) in [("@Primary", "primary"), ("", "none"), ("@Primary @Profile(\"a\")", "none")] {
        let mail = format!("@Service {marks} {MAIL}");
        let fixture = application(&[
            SENDER,
            ("Mail.java", &mail),
            ("Sms.java", SMS),
            ("Beans.java", beans),
            ("Orders.java", user),
        ]);
        fixture.check_wires("src/main/java/shop/Mail.java:6", tag);
        fixture.check_wires("Sms.send", "named");
    }
}

#[test]
fn an_annotation_of_ours_may_make_a_second_bean() {
    let (mail, sms) = (format!("@Service {MAIL}"), format!("@Channel {SMS}"));
    let user = "@Component @interface Channel {}\nclass Orders { @Autowired Sender any; void pay() { any.send(); } }";
    application(&[SENDER, ("Mail.java", &mail), ("Sms.java", &sms), ("Orders.java", user)])
        .check_wires("Mail.send", "none");
}

#[test]
fn type_arguments_tell_beans_apart() {
    let all = "interface Store<T> { void save(T item); }\nclass Note {}\nclass Tag {}\nclass User {}\n\
               @Repository class Notes implements Store<Note> { public void save(Note item) {} }\n\
               @Repository class Tags implements Store<Tag> { public void save(Tag item) {} }\n\
               class Uses { @Autowired Store<Note> notes; @Autowired Store<User> users;\n\
               void a() { notes.save(null); } // <a>\nvoid b() { users.save(null); } }";
    application(&[("All.java", all)]).check_wires("Notes.save", "a");
}

#[test]
fn an_event_leads_to_its_listeners_which_are_entry_points() {
    let all = "class Event {}\nclass Paid extends Event {}\nclass Lost {}\n\
               @Component class Jobs implements CommandLineRunner {\npublic void run(String... words) {}\n\
               @Scheduled(cron = \"a\") void sweep() {}\n@EventListener void on(Event event) {}\n\
               void pay(ApplicationEventPublisher events) {\nevents.publishEvent(new Paid()); // <a>\n\
               mockEvents.publishEvent(new Paid());\nevents.publishEvent(new Lost()); } }";
    let fixture = application(&[("Jobs.java", all)]);
    fixture.check_wires("Jobs.on", "a");
    let facts = fixture.facts(&fixture.mentioning("Paid")[0].path).unwrap();
    let entries = facts.wiring.entries.iter().map(|it| format!("{} {}", facts.symbol(it.symbol).name, it.rule));
    assert_eq!(Vec::from_iter(entries), ["sweep spring scheduled", "on spring event listener", "run spring runner"]);
}

#[test]
fn the_one_bean_is_given_though_its_file_defines_another_class() {
    let all = "interface Store { void save(); }\n@Service class Sql implements Store { public void save() {} }\n\
               class Memory implements Store { public void save() {} }\n\
               @Service class Notes { final Store store; Notes(Store store) { this.store = store; }\n\
               void add() { store.save(); } } // <sql>";
    let fixture = application(&[("All.java", all)]);
    fixture.check_wires("Sql.save", "sql");
    fixture.check_wires("Memory.save", "none");
}
