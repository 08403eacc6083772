use crate::lang::tests::{Fixture, repeated};

const CHI: &str = "github.com/go-chi/chi/v5";
const GIN: &str = "github.com/gin-gonic/gin";

/// A file of the module `shop`, with its imports.
fn file(path: &str, imports: &[&str], code: &str) -> (String, String) {
    let package = path.rsplit('/').nth(1).unwrap_or("main");
    let imports = String::from_iter(imports.iter().map(|it| format!("import \"{it}\"\n")));
    (path.into(), format!("package {package}\n{imports}{code}\n"))
}

#[track_caller]
fn check(files: &[(String, String)], expected: &[&str]) {
    let manifest = [("go.mod".into(), "module shop\n".into())];
    assert_eq!(Fixture::new(&[files, &manifest].concat()).routes(), expected);
}

#[test]
fn patterns_of_the_standard_library_give_method_and_path() {
    let code = r#"
        type files struct{}
        func (files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
        func show(w http.ResponseWriter, r *http.Request) {}
        func logged(next http.Handler) http.Handler { return next }
        func port() string { return "" }
        func list(port string) http.HandlerFunc { return nil }
        func api() http.Handler {
            mux := http.NewServeMux()
            mux.HandleFunc("GET /notes/{id}", show)
            mux.Handle(http.MethodPost+" /notes", logged(list(port())))
            return logged(mux)
        }
        func main() {
            root := http.NewServeMux()
            root.Handle("/api/", http.StripPrefix("/api", api()))
            root.Handle("shop.example/files/", logged(&files{}))
            http.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {})
            http.Post("/not", "a route", nil)
        }"#;
    let expected = [
        "GET /api/notes/{id} -> show",
        "POST /api/notes -> logged, list",
        "ANY /files/{*} -> logged, files.ServeHTTP",
        "GET /",
    ];
    check(&[file("main.go", &["net/http"], code)], &expected);
}

#[test]
fn chi_composes_routes_groups_and_mounts_across_packages() {
    let main = r#"
        func auth(next http.Handler) http.Handler { return next }
        func tags() func(chi.Router) { return func(r chi.Router) { r.Get("/", nil) } }
        func main() {
            r, h := chi.NewRouter(), notes.New()
            r.Route("/api", func(r chi.Router) {
                r.Group(func(r chi.Router) { r.With(auth).Delete("/all", h.Remove) })
                r.Mount("/notes", h.Routes())
                r.Route("/tags", tags())
                r.Mount("/admin", notes.NewAdmin())
            })
            r.Mount("/debug", http.NotFoundHandler())
        }"#;
    let notes = r#"
        type Notes struct{}
        func New() *Notes { return nil }
        func (n *Notes) Remove() {}
        func (n *Notes) one(r chi.Router) { r.Method(http.MethodPut, "/", nil) }
        func (n *Notes) Routes() chi.Router {
            r := chi.NewRouter()
            r.Route("/{id:[0-9]+}", n.one)
            return r
        }
        type Admin struct{ router *chi.Mux }
        func NewAdmin() *Admin { return &Admin{router: chi.NewRouter()} }
        func (a *Admin) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.router.ServeHTTP(w, r) }"#;
    let admin = "func (a *Admin) stats() {}\nfunc (a *Admin) routes() { a.router.Get(\"/stats\", a.stats) }";
    let files = [
        file("main.go", &["net/http", CHI, "shop/notes"], main),
        file("notes/admin.go", &[], admin),
        file("notes/notes.go", &["net/http", CHI], notes),
    ];
    let expected = [
        "GET /api/tags",
        "DELETE /api/all -> auth, Notes.Remove",
        "ANY /debug/{*}",
        "GET /api/admin/stats -> Admin.stats",
        "PUT /api/notes/{id}",
    ];
    check(&files, &expected);
}

#[test]
fn a_group_keeps_its_prefix_in_fields_parameters_and_results() {
    let main = r#"
        type Module interface{ Register(g *gin.RouterGroup) }
        type Server struct { *gin.Engine; admin *gin.RouterGroup }
        func versioned(g *gin.RouterGroup) *gin.RouterGroup { return g.Group(notes.Version) }
        func (s *Server) setUp(modules []Module) {
            api := s.Group("/api")
            s.admin = api.Group("admin")
            {
                api := versioned(api)
                for _, module := range modules { module.Register(api.Group("/notes")) }
            }
            s.Match([]string{"GET", "HEAD"}, "/health", health)
        }
        func health(c *gin.Context) {}"#;
    let admin = "func (s *Server) more() { s.admin.Use(health).POST(\"/files/*path\", health) }";
    let notes = r#"
        const Version = "/v1"
        type Notes struct{}
        func (n Notes) show(c *gin.Context) {}
        func (n Notes) Register(g *gin.RouterGroup) { g.GET("/:id", n.show) }"#;
    let test = "func TestShow() { Notes{}.Register(gin.New().Group(\"/t\")) }";
    let files = [
        file("admin.go", &[], admin),
        file("main.go", &[GIN, "shop/notes"], main),
        file("notes/notes.go", &[GIN], notes),
        file("notes/a_test.go", &[GIN], test),
    ];
    let expected = [
        "POST /api/admin/files/{*path} -> health, health",
        "GET /health -> health",
        "HEAD /health -> health",
        "GET /api/v1/notes/{id} -> Notes.show",
    ];
    check(&files, &expected);
}

#[test]
fn echo_takes_the_handler_before_its_middleware() {
    let code = r#"
        type registrar interface{ GET(string, echo.HandlerFunc, ...echo.MiddlewareFunc) }
        func show() {}
        func auth() {}
        func add(to registrar) { to.GET("/:id", show, auth) }
        func main() { add(echo.New().Group("/notes")) }"#;
    check(&[file("main.go", &["github.com/labstack/echo/v4"], code)], &["GET /notes/{id} -> auth, show"]);
}

#[test]
fn gorilla_builds_a_route_by_a_chain() {
    let code = r#"
        func show() {}
        func main() {
            r := mux.NewRouter()
            api := r.PathPrefix("/api").Subrouter()
            api.HandleFunc("/notes/{id}", show).Name("show").Methods("GET", "PUT")
            posts := api.Methods("POST").Subrouter()
            posts.Path("/notes").HandlerFunc(show)
            r.PathPrefix("/static/").Handler(nil)
        }"#;
    let expected =
        ["GET /api/notes/{id} -> show", "PUT /api/notes/{id} -> show", "POST /api/notes -> show", "ANY /static/{*}"];
    check(&[file("main.go", &["github.com/gorilla/mux"], code)], &expected);
}

#[test]
fn a_loop_registers_the_rows_of_a_table() {
    let code = r#"
        type Route struct { Name, Method, Pattern string; Run http.HandlerFunc }
        type Routes []Route
        var routes = Routes{Route{"Show", "GET", "/a", show}, {Method: http.MethodPut, Pattern: "/b", Run: save}}
        func show() {}
        func save() {}
        func add(r chi.Router) {
            for _, route := range routes { r.Method(route.Method, route.Pattern, route.Run) }
            for _, route := range routes { if route.Name == "" { r.Delete(route.Pattern, route.Run) } }
            for path, run := range map[string]http.HandlerFunc{"/c": show} { r.Post(path, run) }
            for _, it := range []struct{ method, path string }{{"GET", "/d"}, {"HEAD", "/e"}} {
                switch it.method { case "GET": r.Get(it.path, nil) }
            }
        }"#;
    let expected = ["GET /a -> show", "PUT /b -> save", "POST /c -> show", "GET /d"];
    check(&[file("main.go", &["net/http", CHI], code)], &expected);
}

#[test]
fn a_prefix_that_is_computed_shows_and_comes_second() {
    let code = r#"
        type API struct{ http.Handler }
        func NewRouter() *API { a := &API{}; a.Handler = a.routes(); return a }
        func (a *API) routes() http.Handler { r := chi.NewRouter(); r.Get("/a", nil); return r }
        func mount(root chi.Router, at string, sub http.Handler) { root.Mount(path.Join(at, "api/"), sub) }
        func main() {
            root, base := chi.NewRouter(), os.Getenv("BASE")
            mount(root, base, NewRouter())
            other := chi.NewRouter()
            other.Route("/b/", func(r chi.Router) { r.Get("/", nil) })
            root.Mount(base, other)
            root.Mount("/", other)
        }"#;
    check(&[file("main.go", &["net/http", "os", "path", CHI], code)], &["GET /{…}/api/a", "GET /b"]);
}

#[test]
fn a_group_that_comes_from_nowhere_has_an_unknown_prefix() {
    let code = r#"
        func listed(g *gin.RouterGroup) { g.GET("/a", nil) }
        func alone(g *gin.RouterGroup) { g.GET("/b", nil) }
        var modules = []func(*gin.RouterGroup){listed, func(g *gin.RouterGroup) { g.GET("/c", nil) }}"#;
    check(&[file("main.go", &[GIN], code)], &["GET /{…}/a", "GET /b", "GET /{…}/c"]);
}

#[test]
fn each_route_names_the_library_of_its_router() {
    let code = r#"func main() {
        fiber.New().Group("/a").Get("/:id", nil)
        httprouter.New().HandlerFunc("GET", "/b/:id", nil)
    }"#;
    let imports = ["github.com/gofiber/fiber/v2", "github.com/julienschmidt/httprouter"];
    let routes = crate::frameworks::all_routes(&Fixture::new(&[file("main.go", &imports, code)]));
    let named = Vec::from_iter(routes.iter().map(|route| format!("{}: {}", route.rule(), route.name())));
    assert_eq!(named, ["fiber route: GET /a/{id}", "httprouter route: GET /b/{id}"]);
}

#[test]
fn a_call_on_anything_else_is_no_route() {
    let code = r#"
        type Client struct{}
        func (Client) GET(path string, into any) {}
        func (Client) Handle(topic string, with any) {}
        func run(r chi.Router, c Client, cache *redis.Client, other gin.Engine, paths []string) {
            c.GET("/notes", nil)
            c.Handle("/notes", nil)
            cache.Get("/notes", nil)
            other.GET("/notes", nil)
            r.Get(paths[0], nil)
        }"#;
    check(&[file("main.go", &[CHI, "github.com/redis/go-redis", "example.com/gin"], code)], &[]);
}

#[test]
fn routers_that_hold_each_other_end() {
    let chain = repeated(200, |n| format!("func f{n}(r chi.Router) {{ r.Mount(\"/m\", r); f{}(r) }}", (n + 1) % 200));
    let code = format!("{chain}func main() {{ r := chi.NewRouter(); r.Get(\"/a\", nil); r = r.With(nil) }}");
    let routes = Fixture::new(&[file("main.go", &[CHI], &code)]).routes();
    assert_eq!(routes.last().unwrap(), "GET /a");
}
