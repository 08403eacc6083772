//! Each test asks for the callers of `DELETE /api/notes/{id}`, `POST /api/notes` or `GET /api/notes`, which carry the
//! tags `d`, `p` and `g`.

use super::unread_requests;
use crate::frameworks::{all_routes, wires_to};
use crate::lang::tests::Fixture;

const SERVER: &str = "from fastapi import FastAPI\napp = FastAPI()\n@app.delete('/api/notes/{id}')\ndef remove(id): ...\n\
                      @app.post('/api/notes')\ndef add(): ...\n@app.get('/api/notes')\ndef all(): ...\n";

fn fixture(files: &[(&str, &str)]) -> Fixture {
    Fixture::new(&[&[("server/app.py", SERVER)], files].concat())
}

/// Also checks which rules made the edges, in alphabetical order.
#[track_caller]
fn check(files: &[(&str, &str)], rules: &[&str]) {
    let fixture = fixture(files);
    for (route, tag) in [("DELETE /api/notes/{id}", "d"), ("POST /api/notes", "p"), ("GET /api/notes", "g")] {
        fixture.check_wires(route, tag);
    }
    let routes = all_routes(&fixture);
    let wires = routes.iter().flat_map(|route| wires_to(&fixture, &route.file, route.symbol, &[]).wires);
    let mut found = Vec::from_iter(wires.map(|wire| wire.rule));
    found.sort_by_key(|rule| rule.to_lowercase());
    found.dedup();
    assert_eq!(found, rules);
}

#[test]
fn method_and_whole_path_make_a_fact_and_less_a_lead() {
    let web = "const BASE = '/api/notes';
        fetch(`${BASE}/${id}`, { method: 'DELETE' }); // <d>
        fetch(BASE + query); // <g>
        fetch('/api/notes/' + id, { method }); // <d?>
        fetch('/api/notes', options); // <p?> <g?>
        fetch('/notes/1', { method: 'DELETE' }); // <d?>
        fetch(`${import.meta.env.API}/api/notes`, { ...more, method: 'post' }); // <p>
        fetch(id ? `${BASE}/${id}` : BASE, { method: id ? 'DELETE' : 'POST' }); // <d> <p>
        fetch('/api/tags/1', { method: 'DELETE' });
        function f(id) { let url = BASE; const init = {}; url += '/' + id; init.method = 'DELETE';
            return fetch(new URL(url, location.origin), init); } // <d>";
    check(&[("web/api.ts", web)], &["fetch"]);
}

#[test]
fn what_only_looks_like_a_request_gives_no_fact() {
    let web = "import { http } from 'msw'; import nock from 'nock';
        const seen = new Map(); seen.get('/api/notes'); titles.get('/api/notes');
        http.get('/api/notes', () => json([])); http.post('/api/notes', created);
        nock('http://localhost').delete('/api/notes/1').reply(200);
        expect(fetch).toHaveBeenCalledWith('/api/notes', { method: 'POST' });
        fetch('https://other.com/notes/1', { method: 'DELETE' });
        fetch('https://other.com/api/notes'); // <g?>
        const next = apiUrl('/api/notes');
        function log(path) { console.log(path) } log('/api/notes');
        const router = useRouter(); router.push('/api/notes');";
    let test = "def test_a(requests_mock, rf, cache):\n    requests_mock.get('/api/notes')\n    rf.post('/api/notes')\n    \
                cache.get('/api/notes')\n";
    check(&[("web/mocks.ts", web), ("tests/test_a.py", test)], &["fetch"]);
}

#[test]
fn an_instance_of_another_file_adds_its_base() {
    let instance = "import axios from 'axios';\nexport default axios.create({ baseURL: process.env.API || '/api' });
        export const other = axios.create({ baseURL: 'https://other.com' });";
    let paths = "export const PATHS = { notes: { all: '/notes', one: (id) => `/notes/${id}` } };";
    let web = "import api, { other } from './instance'; import { PATHS } from './paths'; import axios from 'axios';
        api.delete(PATHS.notes.one(7)); // <d>
        api.post(PATHS.notes.all, { url: '/tags' }); // <p>
        api({ url: 'notes' }); // <g>
        axios.request({ method: 'post', url: '/notes', baseURL: '/api' }); // <p>
        other.get('/notes');";
    let files = [("web/instance.js", instance), ("web/paths.js", paths), ("web/a.js", web)];
    check(&files, &["axios", "http client", "http wrapper"]);
}

#[test]
fn a_default_base_holds_in_all_files() {
    let main = "import axios from 'axios';\naxios.defaults.baseURL = '/api';";
    check(
        &[("web/main.js", main), ("web/a.js", "import axios from 'axios';\naxios.get('/notes'); // <g>")],
        &["axios"],
    );
}

#[test]
fn wrappers_are_followed_to_their_client() {
    let wrappers = "const address = (path) => path.startsWith('http') ? path : `/api${path}`;
        export async function request(path, { method = 'GET', body } = {}) { return fetch(address(path), { method, body }); }
        const send = (method, url) => request(url, { method });
        export const api = { get: (url) => request(url), delete: (...rest) => send('DELETE', ...rest) };
        export class Http { constructor(base) { this.base = base; }
            post(url, data) { return fetch(this.base + url, { method: 'POST', ...data }); } }
        window.$http = new Http('/api');";
    let web = "import { request, api, Http } from './http'; import { lost } from 'elsewhere';
        request('/notes'); // <g>
        request('/notes', { method: 'POST' }); // <p>
        api.delete(`/notes/${id}`); // <d>
        new Http('/api').post('/notes'); // <p>
        window.$http.post('/notes'); // <p>
        lost.api.get('/api/notes'); // <g?>";
    check(&[("web/http.ts", wrappers), ("web/a.ts", web)], &["http client", "http wrapper"]);
}

#[test]
fn a_wrapper_may_call_a_client_that_it_keeps_in_a_field() {
    let wrapper = "import ky from 'ky';
        class Http { constructor() { this.client = ky.create({ prefixUrl: `${window.base}api` }); }
            request(method, url) { return this.client(url, { method }); }
            get(url) { return this.request('get', url); } }
        export const http = new Http(), NOTES = 'notes';
        export const useApi = () => ({ post: async (url) => fetch(`/api/${url}`, { method: 'POST' }) }); // <p?>
        export const apiFetch = (url) => fetch('/api/' + url + '/1', { method: 'DELETE' }); // <d?>";
    let web = "import { http, useApi, apiFetch, NOTES } from './http';
        http.get('notes'); // <g>
        function A() { const { post } = useApi(); post('/notes'); } // <p>
        apiFetch(NOTES); // <d>";
    check(&[("web/http.js", wrapper), ("web/a.js", web)], &["fetch", "http client", "http wrapper"]);
}

#[test]
fn the_routes_of_one_test_are_not_those_of_another() {
    let own = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/ping')\ndef ping(): ...\n\
               def test_a(client):\n    client.get('/ping') # <a>\n";
    let other = "def test_b(client):\n    client.get('/ping')\n";
    fixture(&[("tests/test_a.py", own), ("tests/test_b.py", other)]).check_wires("GET /ping", "a");
}

#[test]
fn the_clients_of_scripts() {
    let angular = "import { HttpClient } from '@angular/common/http'; import { environment } from './environment';
        class Notes { base = environment.api; constructor(private http: HttpClient) {}
            all() { return this.http.get<Note[]>(this.base + 'notes'); } } // <g>";
    let web = "import ky from 'ky'; import useSWR from 'swr'; import agent from 'superagent'; import create from 'openapi-fetch';
        ky.create({ prefixUrl: '/api' }).post('notes'); // <p>
        useSWR('/api/notes', fetcher); // <g>
        $fetch('/api/notes', { method: 'POST' }); // <p>
        $.ajax({ url: '/api/notes/' + id, type: 'DELETE' }); // <d>
        $.getJSON('/api/notes', function (notes) {}); // <g>
        agent.del('/api/notes/1'); // <d>
        create({ baseUrl: '/api' }).DELETE('/notes/{id}', {}); // <d>
        const xhr = new XMLHttpRequest(); xhr.open('POST', '/api/notes'); // <p>
        location.href = '/api/notes'; // <g>";
    let environment = "export const environment = { api: 'http://localhost:5000/api/' };";
    let files = [("web/notes.ts", angular), ("web/environment.ts", environment), ("web/a.ts", web)];
    let rules = [
        "angular HttpClient",
        "jquery",
        "ky",
        "link",
        "ofetch",
        "openapi-fetch",
        "superagent",
        "swr",
        "XMLHttpRequest",
    ];
    check(&files, &rules);
}

#[test]
fn generated_clients_spell_the_path() {
    let sdk = "import { request as __request } from './core';
        __request(OpenAPI, { method: 'DELETE', url: '/api/notes/{id}', path: { id } }); // <d>
        (options.client ?? client).post({ url: '/api/notes', ...options }); // <p>
        function all() { const localVarPath = `/api/notes`; // <g>
            return { method: 'GET' }; }";
    check(&[("web/sdk.ts", sdk)], &["generated client"]);
}

#[test]
fn the_test_clients_of_scripts() {
    let test = "import request from 'supertest';
        request(app).post('/api/notes').get('/api/tags'); // <p>
        test('a', async ({ page }) => { await page.goto('/api/notes'); }); // <g>
        cy.request('DELETE', '/api/notes/1'); // <d>
        cy.get('a[href=\"/api/notes\"]').click(); cy.get('a[href*=\"/api/notes?\"]');
        cy.intercept('GET', '/api/notes');";
    check(&[("web/a.test.ts", test)], &["cypress", "playwright", "supertest"]);
}

#[test]
fn the_clients_of_python() {
    let code = "import httpx, requests\nclass Notes:\n    def __init__(self):\n        \
                self.session = httpx.Client(base_url='http://localhost/api')\n    def add(self):\n        \
                self.session.post('/notes') # <p>\nrequests.request('DELETE', f'{base}/api/notes/{n}') # <d>\n\
                requests.get(url='http://server/api/notes').headers.get('/api/notes/1') # <g>\n";
    let test = "from django.test import TestCase\nclass A(TestCase):\n    url = '/api/notes/%s'\n    def test_a(self):\n        \
                self.client.delete(self.url % 1) # <d>\n        self.send('/notes') # <p>\n    def send(self, path):\n        \
                self.client.post('/api/' + path) # <p?>\n";
    let flask = "def test_a(app):\n    with app.test_client() as c:\n        c.get('/api/notes') # <g>\n";
    let files = [("notes.py", code), ("tests/test_a.py", test), ("tests/test_b.py", flask)];
    check(&files, &["django test client", "flask test client", "http wrapper", "httpx", "requests"]);
}

#[test]
fn the_clients_of_go_and_rust() {
    let go =
        "package a\nimport (\"fmt\"; \"net/http\"; \"net/http/httptest\")\nfunc f(c *http.Client, r *http.Request) {
        c.Get(ts.URL + \"/api/notes\") // <g>
        http.NewRequestWithContext(ctx, http.MethodDelete, fmt.Sprintf(\"%s/api/notes/%d\", base, 1), nil) // <d>
        httptest.NewRequest(\"POST\", \"/api/notes\", nil) // <p>
        r.Header.Get(\"/api/notes\")\n}";
    let rust = "use axum::http::Request;\nasync fn f(base: &str, id: u8) {
        let client = reqwest::Client::new();
        client.delete(format!(\"{base}/api/notes/{}\", id)).send().await; // <d>
        Request::builder().uri(\"/api/notes\").method(Method::POST).body(()); // <p>
        Request::builder().uri(\"/api/notes\"); // <g>\n}";
    check(&[("a/a.go", go), ("src/lib.rs", rust)], &["http::Request", "httptest", "net/http client", "reqwest"]);
}

#[test]
fn the_clients_of_the_jvm() {
    let test = r#"import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
        class NotesTest { TestRestTemplate rest; WebTestClient web; @Test void a() {
            mvc.perform(delete("/api/notes/{id}", 1)); // <d>
            rest.exchange("/api/notes", HttpMethod.POST, body, Note.class); // <p>
            web.get().uri("/api/notes").exchange(); // <g>
            given().body(note).when().post("/api/notes"); // <p>
            stubFor(get("/api/notes").willReturn(ok())); } }"#;
    let feign = r#"import org.springframework.cloud.openfeign.FeignClient;
        @FeignClient(name = "notes", path = "/api") interface Notes {
            @DeleteMapping("/notes/{id}") void remove(long id); } // <d>
        class Caller { private final WebClient client = WebClient.builder().baseUrl("http://server/api").build();
            void add() { client.post().uri("/notes"); } } // <p>"#;
    let retrofit = "import retrofit2.http.GET\ninterface Api {\n@GET(\"notes\") // <g>\nfun all(): List<Note>\n}\n\
                    val made = Retrofit.Builder().baseUrl(\"http://localhost/api/\").build()\n";
    let files = [("src/test/NotesTest.java", test), ("src/main/Notes.java", feign), ("src/main/Api.kt", retrofit)];
    check(&files, &["feign", "MockMvc", "RestAssured", "retrofit", "TestRestTemplate", "WebClient", "WebTestClient"]);
}

#[test]
fn the_clients_of_dotnet() {
    let code = r#"class Notes(HttpClient http) { const string Path = "api/notes"; async Task A(int id) {
            await http.DeleteAsync($"{Path}/{id}"); // <d>
            await http.GetFromJsonAsync<Note[]>(Path); // <g>
            var request = new HttpRequestMessage(HttpMethod.Post, "/api/notes"); } } // <p>"#;
    check(&[("src/Notes.cs", code)], &["HttpClient"]);
}

#[test]
fn the_clients_of_php() {
    let model = "<?php class Note { function getUrl($path = '') { return url('/api/' . implode('/', ['notes', $this->id, $path])); } }";
    let test = r#"<?php class NotesTest extends TestCase { protected string $endpoint = '/api/notes';
        function test_a(Note $note) {
            $this->actingAs($user)->getJson($this->endpoint . '?all')->json('/api/notes/1'); // <g>
            $this->call('POST', 'api/notes'); // <p>
            $this->delete($note->getUrl()); // <d>
        } }"#;
    let code = r#"<?php use GuzzleHttp\Client; use Illuminate\Support\Facades\Http;
        $client = new Client(['base_uri' => 'http://server/api/']);
        $client->request('DELETE', "notes/$id"); // <d>
        Http::withToken($t)->post('http://server/api/notes'); // <p>
        $cache->get('/api/notes'); $request->get('notes');"#;
    let view = "<form action=\"{{ $note->getUrl() }}\" method=\"post\"> <d?>\n@method('DELETE')</form>";
    let files =
        [("app/Note.php", model), ("tests/NotesTest.php", test), ("app/a.php", code), ("views/a.blade.php", view)];
    check(&files, &["form", "guzzle", "laravel Http", "laravel test"]);
}

#[test]
fn the_clients_of_ruby() {
    let spec = "describe 'notes' do\n  let(:path) { '/api/notes' }\n  it 'works' do\n    post path, params: {} # <p>\n    \
                delete \"/api/notes/#{note.id}\" # <d>\n    visit '/api/notes' # <g>\n    get :notes\n  end\nend\n";
    let code = "conn = Faraday.new(url: 'http://server/api')\nconn.get('notes') # <g>\npost '/api/notes' do\nend\n";
    let view =
        "<%= link_to 'Drop', \"/api/notes/#{id}\", method: :delete %> <d>\n<%= form_with url: '/api/notes' %> <p>\n";
    let files = [("spec/a_spec.rb", spec), ("lib/a.rb", code), ("app/views/a.html.erb", view)];
    check(&files, &["capybara", "faraday", "form", "link", "rails test"]);
}

#[test]
fn forms_and_links_of_templates() {
    let jinja = r#"{% block a %}<form method="post" action="/api/notes/{{ note["id"] }}"> <d>
        <input type="hidden" name="_method" value="delete"></form>
        <form action="/api/notes" method=POST></form> <p>
        <a {% if a > b %}class="a"{% endif %} href="/api/notes?page=2"> <g>
        <button hx-delete="/api/notes/{{ id }}"> <d>
        <!-- <a href="/api/notes"> --> {# <a href="/api/notes"> #} <a href="https://other.com/api/notes">
        <script>{% if a %}fetch("/api/notes/{{ note.id }}", { method: "DELETE" }){% endif %}</script> <d>
        {% endblock %}"#;
    let blade = r#"<form action="{{ url("/api/notes/" . $note->id) }}" method="POST"> <d>
        {{ method_field('DELETE') }}</form>
        <script>$.post("{{ url('api/notes') }}")</script> <p>"#;
    let ejs = r#"<form action="/api/notes/<%= note.id %>?_method=DELETE" method="post"> <d>"#;
    let thymeleaf = r#"<a href="list.html" th:href="@{/api/notes(page=${page.next()})}"> <g>
        <a th:href="@{'/api/notes?page=__${page + 1}__'}"> <g>
        <a href="/notes">
        <form th:action="@{/api/notes/{id}(id=${note.id})}" th:method="delete"> <d>
        </form><form th:action="@{|/api/notes/${id}|}" th:method="delete"> <d>"#;
    let files =
        [("templates/a.html", jinja), ("views/a.blade.php", blade), ("static/b.html", thymeleaf), ("views/a.ejs", ejs)];
    check(&files, &["fetch", "form", "htmx", "jquery", "link"]);
}

#[test]
fn a_form_without_an_action_is_sent_to_the_page_that_shows_it() {
    let controller = r#"import org.springframework.stereotype.Controller; import org.springframework.web.bind.annotation.*;
        @Controller class Notes {
            @GetMapping("/notes/{id}/edit") String edit() { return "notes/form"; }
            @PostMapping("/notes/{id}/edit") void save() {}
            @PostMapping("/tags") void tag() {} }"#;
    let form = r#"<form th:object="${note}" method="post"> <a>"#;
    let files = [("src/main/java/Notes.java", controller), ("src/main/resources/templates/notes/form.html", form)];
    let fixture = Fixture::new(&files);
    fixture.check_wires("POST /notes/{id}/edit", "a");
    fixture.check_wires("POST /tags", "none");
}

#[test]
fn forms_and_links_of_components() {
    let jsx = "const A = () => <form action='/api/notes' method='post'> {/* <p> */}
        <a href={`/api/notes?a=${a}`} /> {/* <g> */}
        <Link to='/api/notes' /></form>;";
    let vue = "<script setup>const BASE = '/api';</script>\n<template><a :href=\"`${BASE}/notes`\" /> <!-- <g> -->\n</template>";
    let svelte =
        "<script>const base = '/api';</script>\n<form method=\"POST\" action=\"{base}/notes\"></form> <!-- <p> -->";
    check(&[("web/a.tsx", jsx), ("web/B.vue", vue), ("web/C.svelte", svelte)], &["form", "link"]);
}

#[test]
fn a_request_to_a_computed_address_is_counted() {
    let web = "fetch(next);\nfetch(`${base}/${path}`);\nfetch('/api/notes');\nfetch(`https://other.com/${path}`);\nnotes.get(key);";
    let test = "def test_a(client, url):\n    client.get(reverse('notes'))\n    client.get(url)\n";
    let fixture = fixture(&[("web/a.js", web), ("tests/test_a.py", test)]);
    let paths = Vec::from_iter(unread_requests(&fixture).into_iter().map(|(path, _)| path.to_string()));
    assert_eq!(paths, ["tests/test_a.py", "web/a.js", "web/a.js"]);
    assert_eq!(unread_requests(&Fixture::new(&[("web/a.js", web)])), []);
}

#[test]
fn odd_text_and_circles_end() {
    let page = "<a é=\"é\" href=\"/é{{ é(é.é ? : ) }}@é.\" :action=\"é+'\" th:href=\"@{é(}\" th:action=\"@{}\"><form action='{{ \"é\\\" }}\
                <script>fetch('/é{{é}}{%</script>@method(é{{ method_field( }}{#<a href={é";
    for end in (0..=page.len()).filter(|&end| page.is_char_boundary(end)) {
        check(&[("a.jinja", &page[..end]), ("B.svelte", &page[..end])], &[]);
    }
    let web = "import { B } from './a'; export const A = B + B, B = A + A;
        const f = (url) => g(url + url), g = (url) => f(url) + f(url); f('/a'); fetch(f(A));";
    check(&[("a.js", web)], &[]);
}
