use super::*;
use crate::frameworks::common::wires_to;
use crate::lang::tests::Fixture;

#[track_caller]
fn check(path: &str, address: &str, expected: Option<Fit>) {
    let mut own = RouteAddress { path: path.into(), ..RouteAddress::default() };
    own.settle(&[]);
    let fit = Target::of(&address.replace('$', "\0")).and_then(|it| it.fit(&own, false, false));
    assert_eq!(fit, expected, "{path} {address}");
}

/// Each line of `expected` is an address that a script fetches, and then the routes that it reaches. `?` follows a lead.
#[track_caller]
fn check_reached(files: &[(&str, &str)], expected: &[&str]) {
    let reached = |line: &&str| {
        let address = line.split(" ->").next().unwrap();
        let script = format!("fetch(`{address}`);");
        let fixture = Fixture::new(&[files, &[("web/a.js", script.as_str())]].concat());
        let mut line = format!("{address} ->");
        for route in all_routes(&fixture).iter() {
            let wires = wires_to(&fixture, &route.file, route.symbol, &[]).wires;
            let mark = wires.first().map(|wire| if wire.to.evidence.is_lead() { "?" } else { "" });
            line.extend(mark.map(|mark| format!(" {}{mark}", route.addresses[0].path)));
        }
        line
    };
    assert_eq!(Vec::from_iter(expected.iter().map(reached)), expected);
}

#[test]
fn a_parameter_takes_what_is_written_or_computed() {
    for address in ["/notes/7", "/notes/$", "/notes/$/?all=$", "$/notes/n-$", "http://localhost:$/notes/7#top"] {
        check("/notes/{id}", address, Some(Fit::Whole));
    }
    check("/notes/{id}.json", "/notes/$.json", Some(Fit::Whole));
    check("/notes/{id?}", "/notes", Some(Fit::Whole));
    check("/notes{format?}", "/notes", Some(Fit::Whole));
    check("/files/{*path}", "/files/a/b", Some(Fit::Whole));
}

#[test]
fn a_computed_word_or_a_missing_prefix_agrees_in_part() {
    check("/notes/export", "/notes/$", Some(Fit::Part));
    check("/notes", "/notes$", Some(Fit::Part));
    check("/api/notes/{id}", "/notes/7", Some(Fit::Part));
    check("/notes/{id}", "/api/notes/7", Some(Fit::Part));
    check("/{…}/notes", "/v1/notes", Some(Fit::Part));
}

#[test]
fn other_paths_do_not_agree() {
    for address in ["/notes", "/notes/7/tags", "/tags/7", "$", "/$/$", "/7"] {
        check("/notes/{id}", address, None);
    }
    check("/notes/{id}.json", "/notes/7", None);
}

#[test]
fn a_typed_parameter_takes_only_its_values() {
    for path in ["/a/<int:n>", "/a/{n:int}", "/a/{n:int:min(1)?}", r"/a/{n:\d{1,3}}", r"/a/:n(\d+)", r"/a/{n:\\d+}"] {
        for (address, expected) in [("/a/7", Some(Fit::Whole)), ("/a/$", Some(Fit::Whole)), ("/a/new", None)] {
            check(path, address, expected);
        }
    }
    check("/a/<uuid:n>", "/a/123e4567-e89b-12d3-a456-426614174000", Some(Fit::Whole));
    check("/a/<uuid:n>", "/a/7", None);
    check("/api/a/<int:n>", "/a/new", None);
    check("/{a}/v{n:[0-9]+}.{b:json|xml}", "/x/V2.xml", Some(Fit::Whole));
    check("/{a}/v{n:[0-9]+}.{b:json|xml}", "/x/v2.csv", None);
    for unread in ["/a/<year:n>", "/a/{n:length(3)}", "/a/{n:(?!x)[}"] {
        check(unread, "/a/new", Some(Fit::Whole));
    }
}

#[test]
fn a_typed_parameter_comes_before_a_plain_one() {
    let flask = "from flask import Flask\napp = Flask(__name__)\n@app.route('/u/<name>')\ndef a(name): ...\n\
                 @app.route('/u/<int:id>')\ndef b(id): ...\n@app.route('/u/me')\ndef c(): ...\n";
    let expected = ["/u/bob -> /u/{name}", "/u/7 -> /u/{id}", "/u/me -> /u/me", "/u/${n} -> /u/{name}? /u/{id}?"];
    check_reached(&[("app.py", flask)], &expected);
}

#[test]
fn the_first_route_of_a_script_serves_unless_it_passes_on() {
    let express = r"const express = require('express'); const app = express(), other = express.Router();
        app.all('/*', guard); app.get('/a/:id', f); app.get('/a/me', f);
        app.get('/b/:id(\\d+)', f); app.get('/b/me', f);
        function maybe(req, res, next) { next(); } app.get('/c/:id', maybe); app.get('/c/me', f);
        other.get('/d/:id', f); app.get('/d/me', f); app.use(other);
        app.post('/e/:id', f); app.get('/e/me', f);";
    let expected = ["/a/me -> /a/{id}", "/b/me -> /b/me", "/c/me -> /c/me", "/d/me -> /d/me", "/e/me -> /e/me"];
    check_reached(&[("app.js", express)], &expected);
    let fastify = "const app = require('fastify')(); app.get('/a/:id', f); app.get('/a/me', f);";
    check_reached(&[("app.js", fastify)], &["/a/me -> /a/me"]);
    let hono =
        "import { Hono } from 'hono'; new Hono().get('/a/:n{[0-9]+}', f).get('/a/:m{(x|y)}', f).get('/a/me', f);";
    check_reached(&[("app.ts", hono)], &["/a/me -> /a/me", "/a/7 -> /a/{n}"]);
}

#[test]
fn the_first_route_of_python_serves() {
    let fastapi = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a/{id}')\ndef a(id): ...\n\
                   @app.get('/a/me')\ndef b(): ...\n@app.get('/b/me')\ndef c(): ...\napp.add_api_route('/b/{id}', a)\n\
                   @app.get('/c/{rest:path}')\ndef d(rest): ...\n@app.get('/c')\ndef e(): ...\n";
    check_reached(&[("app.py", fastapi)], &["/a/me -> /a/{id}", "/b/me -> /b/me", "/c -> /c"]);
    let django = r"from django.urls import path, re_path
def view(request): ...
urlpatterns = [re_path(r'^(?!a|b|c|d).*', view), path('a/<name>/', view), path('a/me/', view), path('b/<name>', view),
    path('b/me/', view), re_path(r'^c/(?P<n>[0-9]{2})/$', view), path('c/me/', view), path('d/<code:n>/', view),
    path('d/me/', view)]
";
    let expected =
        ["/a/me/ -> /a/{name}/", "/b/me/ -> /b/me/", "/c/me/ -> /c/me/", "/c/12/ -> /c/{n}/", "/d/me/ -> /d/me/"];
    check_reached(&[("urls.py", django)], &expected);
}

#[test]
fn laravel_takes_the_first_route_whose_patterns_fit() {
    let routes = r"<?php use Illuminate\Support\Facades\Route;
        Route::fallback('C@a');
        Route::get('/a/{id}', 'C@a')->whereNumber('id'); Route::get('/a/{slug}', 'C@b');
        Route::prefix('b')->group(function () { Route::get('{id}', 'C@a'); }); Route::get('/b/me', 'C@b');
        Route::group(['where' => ['id' => '\d+']], function () { Route::get('/c/{id}', 'C@a'); });
        Route::get('/c/me', 'C@b'); Route::get('/d/{year}', 'C@a'); Route::get('/d/me', 'C@b');
        Route::domain('x.test')->get('/e/{id}', 'C@a'); Route::get('/e/me', 'C@b');";
    let provider = "<?php class P { function boot() { Route::pattern('year', '[0-9]+'); } }";
    let expected = [
        "/a/hello -> /a/{slug}",
        "/a/7 -> /a/{id}",
        "/b/me -> /b/{id}",
        "/c/me -> /c/me",
        "/d/me -> /d/me",
        "/e/me -> /e/me",
    ];
    check_reached(&[("routes/web.php", routes), ("app/P.php", provider)], &expected);
}

#[test]
fn rails_takes_the_first_route_whose_constraints_hold() {
    let routes = r"Rails.application.routes.draw do
        resources(:as, only: :show) { get :search, on: :collection }
        get '/as/late', to: 'as#late'
        resources :bs, only: :show, constraints: { id: /\d+/ }
        constraints(id: /\d+/) { get '/cs/:id', to: 'cs#show' }
        get '/cs/me', to: 'cs#me'
        constraints(Admin) { get '/ds/:id', to: 'ds#show' }
        get '/ds/me', to: 'ds#me'
    end";
    let expected = [
        "/as/search -> /as/search",
        "/as/late -> /as/{id}",
        "/bs/7.json -> /bs/{id}",
        "/bs/me ->",
        "/cs/me -> /cs/me",
        "/ds/me -> /ds/me",
    ];
    check_reached(&[("config/routes.rb", routes)], &expected);
}

#[test]
fn a_prefix_from_a_setting_gives_leads() {
    for prefix in ["process.env.PREFIX", "at", "process.env['at']", "config.get('prefix')", "getPrefix()"] {
        let express = format!(
            "const express = require('express'); const app = express(), at = process.env.X;
            const r = express.Router(); r.get('/a', f); app.use({prefix}, r);"
        );
        check_reached(&[("app.js", &express)], &["/a -> /{…}/a?"]);
    }
}

#[test]
fn the_query_chooses_the_handler_of_a_page() {
    let model = "public class CartModel : PageModel { public void OnGet() {} public void OnGetSum() {} }";
    let files = [("Pages/Cart.cshtml", "@page\n@model CartModel\n"), ("Pages/Cart.cshtml.cs", model)];
    let expected = [
        "/Cart?page=2 -> /Cart",
        "/Cart?page=2&handler=sum -> /Cart?handler=Sum",
        "/Cart?handler=Other -> /Cart?",
        "/Cart?handler=${name} -> /Cart? /Cart?handler=Sum?",
    ];
    check_reached(&files, &expected);
}

const USERS: (&str, &str) =
    ("accounts/app.py", "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/users/{id}')\ndef user(id): ...\n");

#[test]
fn a_base_that_names_another_service_gives_no_fact() {
    let ours =
        ["${base}", "${process.env.API_URL}", "${import.meta.env.VITE_BACKEND_URL}", "${process.env.ACCOUNT_API}"];
    let local = ["http://localhost:80", "http://api:80", "http://accounts-service", "http://shop.test"];
    let others = ["${process.env.GITHUB_API}", "https://${env.BILLING_HOST}", "http://billing:9000"];
    for (bases, mark) in [(&ours[..], ""), (&local[..], ""), (&others[..], "?")] {
        for base in bases {
            check_reached(&[USERS], &[&format!("{base}/users/1 -> /users/{{id}}{mark}")]);
        }
    }
}

#[test]
fn a_base_is_followed_to_its_setting_or_default() {
    let settings = "import os\nHUB = os.environ['GITHUB_API']\nOWN = os.environ['BASE_URL']\n";
    let code = r#"import os, requests
from settings import HUB, OWN
requests.get(f"{HUB}/users/1") # <u?>
requests.get(f"{OWN}/users/1") # <u>
requests.get(os.getenv("GITHUB_API") + "/users/1") # <u?>
class Hub:
    def __init__(self, base="https://api.github.com"): self.base = base
    def user(self): requests.get(f"{self.base}/users/1")
class Own:
    def __init__(self, base="http://localhost:8000"): self.base = base
    def user(self): requests.get(f"{self.base}/users/1") # <u>
def either(base=None): requests.get((base or "https://api.github.com") + "/users/1") # <u?>
"#;
    let script = "class Hub { constructor(private base = 'https://api.github.com') {}
        user() { return fetch(`${this.base}/users/1`); } }";
    let files = [USERS, ("settings.py", settings), ("hub.py", code), ("hub.ts", script)];
    Fixture::new(&files).check_wires("GET /users/{id}", "u");
}
