use crate::frameworks::all_routes;
use crate::lang::tests::Fixture;
use crate::model::RelPath;
use crate::resolve::Files;

const BOOKS: (&str, &str) = (
    "app/Http/Controllers/BookController.php",
    "<?php namespace App\\Http\\Controllers;
    class BookController { function index() {} function show() {} function update() {} function __invoke() {} }",
);

fn names(fixture: &Fixture) -> Vec<String> {
    all_routes(fixture).iter().map(|route| format!("{} {}", route.name(), route.addresses[0].name)).collect()
}

#[test]
fn a_route_names_its_action_in_any_notation() {
    let web = r#"<?php
    use App\Http\Controllers\BookController;
    Route::get('/a/', [BookController::class, 'index']);
    Route::match(['get', 'head', 'post'], 'b', 'BookController@show');
    Route::middleware('staff:1')->prefix('c')->group(function () {
        Route::any('/', BookController::class);
        Route::controller(BookController::class)->group(fn () => Route::put('{book:slug}', 'update')->withoutMiddleware('staff:1'));
    });
    Route::get('d/{path}', ['uses' => 'Admin\BookController@show'])->where('path', '.*');
    Route::view('e', 'books.show');
    Cache::get('/miss');"#;
    let kernel = "<?php use Illuminate\\Foundation\\Http\\Kernel;
        class Staff { function handle() {} } class K { protected $middlewareAliases = ['staff' => Staff::class]; }";
    let admin = "<?php namespace App\\Http\\Controllers\\Admin; class BookController { function show() {} }";
    let view = ("resources/views/books/show.blade.php", "<p>");
    let fixture = Fixture::new(&[BOOKS, ("routes/web.php", web), ("K.php", kernel), ("Admin.php", admin), view]);
    let short = |line: &String| line.replace('\\', ".").replace("App.Http.Controllers.", "");
    let expected = [
        "GET /a -> BookController.index",
        "GET /b -> BookController.show",
        "POST /b -> BookController.show",
        "ANY /c -> Staff.handle, BookController.__invoke",
        "PUT /c/{book} -> BookController.update",
        "GET /d/{*path} -> Admin.BookController.show",
        "GET /e -> books/show.blade.php",
    ];
    assert_eq!(Vec::from_iter(fixture.routes().iter().map(short)), expected);
}

#[test]
fn resources_take_their_options_and_files_their_groups() {
    let api = "<?php Route::name('v1.')->prefix('v1')->group(function () {
        Route::apiResource('shelves.book-tags', T::class)->except('update', 'store')->shallow();
        Route::resource('my/people', T::class, ['only' => ['edit']])->parameters(['people' => 'id'])->names('crew');
        Route::singleton('profile', T::class)->only('show', 'destroy');
    });";
    let expected = [
        "GET /api/v1/shelves/{shelf}/book-tags v1.shelves.book-tags.index",
        "GET /api/v1/book-tags/{book_tag} v1.book-tags.show",
        "DELETE /api/v1/book-tags/{book_tag} v1.book-tags.destroy",
        "GET /api/v1/my/people/{id}/edit v1.crew.edit",
        "GET /api/v1/profile v1.profile.show",
    ];
    assert_eq!(names(&Fixture::new(&[("routes/api.php", api)])), expected);
    let mounts = [
        (
            "bootstrap/app.php",
            "<?php A::configure()->withRouting(api: __DIR__.'/../routes/api.php', apiPrefix: 'x')->create();",
        ),
        ("app/P.php", "<?php Route::prefix('x')->group(base_path('routes/api.php'));"),
        ("app/P.php", "<?php Route::group(['prefix' => 'x'], function () { require base_path('routes/api.php'); });"),
    ];
    for mount in mounts {
        assert_eq!(
            names(&Fixture::new(&[("routes/api.php", api), mount])),
            expected.map(|it| it.replace("/api", "/x"))
        );
    }
}

#[test]
fn a_loop_over_a_literal_makes_a_route_for_each_entry() {
    let web = r#"<?php use App\Http\Controllers\BookController;
    $all = ['list' => 'index', 'one' => 'show'];
    Route::prefix('r')->group(function () use ($all) {
        foreach ($all as $path => $method) { Route::get("{$path}{format?}", [BookController::class, $method]); }
        foreach (config('more') as $path) { Route::get("more/$path", $action); }
    });"#;
    let expected = [
        "GET /r/list{format?} -> BookController.index",
        "GET /r/one{format?} -> BookController.show",
        "GET /r/more/{…}",
    ];
    let routes = Fixture::new(&[BOOKS, ("routes/web.php", web)]).routes();
    assert_eq!(Vec::from_iter(routes.iter().map(|it| it.replace("App\\Http\\Controllers.", ""))), expected);
}

#[test]
fn another_class_called_route_makes_no_routes() {
    let imported = "<?php use Shop\\Route;\nRoute::get('/a', 'A@b');";
    let own = [("a.php", "<?php Route::get('/a', 'A@b');"), ("Route.php", "<?php class Route {}"), ("b.php", imported)];
    assert!(Fixture::new(&own).routes().is_empty());
    assert!(Fixture::new(&own[2..]).routes().is_empty());
}

#[test]
fn a_name_leads_to_the_route_of_its_method_and_to_a_view() {
    let web = "<?php Route::get('in', 'A@b')->name('login'); Route::post('in', 'A@c'); Route::put('in', 'A@d');";
    let page = r#"<a href="{{ route('login') }}">In</a> <get>
        <form method="POST" action="{{ route('login') }}"></form> <post>
        <form action="{{ route('login') }}" method="post">@method('PUT')</form> <put>
        @includeWhen($a, 'auth.in') <view>
        @include('auth.in' . $variant) <view?>"#;
    let code = "<?php $this->postJson(route('login')); // <post>
        redirect()->route('login'); // <get>
        $url = route('login'); /* <get> <post?> <put?> */
        $request->route('login');
        view('auth.in'); // <view>
        view('mail::auth.in'); /* <view?> */
        view('auth.' . $page); /* <view?> */
        class Card extends Component { // <view>
            function render() { return view('auth.in'); } } // <view>
        view('auth.out' . $page); view('in'); config('auth.in');";
    let files =
        [("routes/web.php", web), ("views/a.blade.php", page), ("A.php", code), ("views/auth/in.blade.php", "<p>")];
    let fixture = Fixture::new(&files);
    for (symbol, tag) in [("GET /in", "get"), ("POST /in", "post"), ("PUT /in", "put"), ("auth/in.blade.php", "view")] {
        fixture.check_wires(symbol, tag);
    }
}

#[test]
fn jobs_events_and_commands_lead_to_their_handlers() {
    let classes = r"<?php namespace App\Listeners { class Mail { function handle(\App\Sold $event) {} } }
    namespace App {
        use Illuminate\Contracts\Queue\ShouldQueue;
        class Sold {}
        class Log { function handle() {} }
        class Ship implements ShouldQueue { function handle() {} }
        class Sweep extends Command { protected $signature = 'shop:sweep {--all}'; function handle() {} }
        class Events { protected $listen = [Sold::class => [Log::class]]; }
    }";
    let code = r"<?php namespace App;
        Ship::dispatch(1); // <ship>
        dispatch(new Ship()); // <ship>
        event(new Sold()); // <sold>
        Artisan::call('shop:sweep --all'); // <sweep>
        class Plain { function handle() {} } $bus->dispatch(new Plain());";
    let fixture = Fixture::new(&[("a.php", classes), ("b.php", code)]);
    for (class, tag) in [("Ship", "ship"), ("Mail", "sold"), ("Log", "sold"), ("Sweep", "sweep"), ("Plain", "none")] {
        fixture.check_wires(&format!("{class}.handle"), tag);
    }
    let facts = fixture.facts(&RelPath::parse("a.php").unwrap()).unwrap();
    let rules = Vec::from_iter(facts.wiring.entries.iter().map(|it| it.rule.as_str()));
    assert_eq!(rules, ["laravel listener", "laravel job", "laravel command"]);
}

#[test]
fn a_call_on_an_interface_leads_to_the_class_that_is_bound() {
    let source = "<?php
        interface Store { function put(); }
        class Disk implements Store { function put() {} }
        class Cloud implements Store { function put() {} }
        interface Clock { function now(); }
        class Wall implements Clock { function now() {} }
        class Frozen implements Clock { function now() {} }";
    let provider = "<?php class P extends ServiceProvider { function register() {
        $this->app->singleton(Store::class, fn () => new Disk());
        $this->app->bind(Clock::class, function () { if (a()) { return new Frozen(); } return new Wall(); });
    } }";
    let user = "<?php class Shop {
        function __construct(private Store $store, private Clock $clock) {}
        function sell() { $this->store->put(); $this->clock->now(); } // <disk>
    }";
    let fixture = Fixture::new(&[("a.php", source), ("P.php", provider), ("Shop.php", user)]);
    fixture.check_wires("Disk.put", "disk");
    ["Cloud.put", "Wall.now", "Frozen.now"].into_iter().for_each(|method| fixture.check_wires(method, "none"));
}

#[test]
fn the_middleware_around_a_file_runs_for_its_routes() {
    let app = "<?php use Illuminate\\Foundation\\Application;
        class Log { function handle() {} } class Staff { function handle() {} }
        Application::configure()->withRouting(web: __DIR__.'/../routes/web.php', then: function () {
            Route::middleware(Staff::class)->group(base_path('routes/admin.php'));
        })->withMiddleware(fn ($middleware) => $middleware->web(append: [Log::class]));";
    let web = "<?php Route::get('a', fn () => 1); Route::get('b', fn () => 1)->withoutMiddleware('web');";
    let files = [
        ("bootstrap/app.php", app),
        ("routes/admin.php", "<?php Route::get('c', fn () => 1);"),
        ("routes/web.php", web),
    ];
    assert_eq!(
        Fixture::new(&files).routes(),
        ["GET /c -> Staff.handle", "GET /a -> Log.handle", "GET /b -> Log.handle?"]
    );
}
