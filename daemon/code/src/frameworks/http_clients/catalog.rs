//! The clients that are known, one row each.

use self::Family::*;
use super::requests::follow;
use crate::frameworks::common::Rule;
use crate::model::Words;

/// Languages that share their libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::frameworks) enum Family {
    Script,
    Python,
    Go,
    Jvm,
    Dotnet,
    Php,
    Ruby,
    Rust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::frameworks) enum Kind {
    /// It puts its base before every path.
    Prefixing,
    /// As a browser does, it keeps only the origin of its base for a path that begins with a slash.
    Resolving,
    /// It calls the application itself, whatever the host.
    Test,
    /// It only names an address for a browser to open.
    Link,
    /// The same, for a router that runs in the browser.
    Navigation,
}

pub struct Client {
    pub rule: &'static str,
    pub families: &'static [Family],
    pub kind: Kind,
    /// The modules, types and functions that it is or comes from, by the end of their paths. With a dot before it, a
    /// member of that name of anything.
    pub origins: Words,
    /// Its functions that send a request, besides `get` and the other verbs. After a blank stands the method that one
    /// has unless it is given another. An empty name means that the origin itself is called.
    pub senders: Words,
    pub has_verbs: bool,
    /// The [setting](crate::frameworks::common::setting_key) that gives it a base, unless it has one of its own.
    pub setting: &'static str,
    /// A test whose file has one of these is taken to use it, where nothing shows what its client is.
    pub hints: Words,
}

/// For a client that only another file can tell, or only its name.
pub const ANY_CLIENT: &str = "http client";
/// For a function of the application that may send a request.
pub const WRAPPER: &str = "http wrapper";
pub const GENERATED: &str = "generated client";
pub const FORM: &str = "form";
pub const LINK: &str = "link";
pub const HTMX: &str = "htmx";
pub const NAVIGATION: &str = "navigation";
pub const RETROFIT: &str = "retrofit";
pub const FEIGN: &str = "feign";
pub const HTTP_INTERFACE: &str = "spring http interface";
pub const REFIT: &str = "refit";

const ALL: &[Family] = &[Script, Python, Go, Jvm, Dotnet, Php, Ruby, Rust];

const fn row(rule: &'static str, families: &'static [Family], kind: Kind, origins: Words, senders: Words) -> Client {
    Client { rule, families, kind, origins, senders, has_verbs: true, setting: "", hints: &[] }
}

/// Where two fit a call, the first counts.
#[rustfmt::skip]
pub const CLIENTS: &[Client] = {
    use Kind::*;
    &[
        Client { has_verbs: false, ..row("fetch", &[Script], Prefixing, &[
            "fetch", "node-fetch", "cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "undici", "Request",
            "next/server.NextRequest",
        ], &["", "fetch", "request"]) },
        Client { setting: "baseURL", ..row("axios", &[Script], Prefixing, &[
            "axios", "redaxios", "AxiosInstance", "AxiosStatic", ".$axios", "@nestjs/axios.HttpService",
        ], &["", "request", "call"]) },
        row("ky", &[Script], Prefixing, &["ky", "KyInstance"], &["", "call"]),
        row("got", &[Script], Prefixing, &["got"], &["", "call"]),
        row("ofetch", &[Script], Prefixing, &[
            "ofetch", "ofetch.ofetch", "ofetch.$fetch", "$fetch", "useFetch", "useLazyFetch", "useRequestFetch", "@vueuse/core.createFetch",
        ], &["", "raw"]),
        row("swr", &[Script], Prefixing, &["swr", "swr/immutable"], &[" GET", "preload GET"]),
        row("jquery", &[Script], Prefixing, &[
            "$.ajax", "$.get", "$.post", "$.getJSON", "jQuery.ajax", "jQuery.get", "jQuery.post", "jQuery.getJSON",
        ], &["ajax"]),
        row("XMLHttpRequest", &[Script], Prefixing, &["XMLHttpRequest"], &["open"]),
        row("browser connection", &[Script], Prefixing, &["EventSource", "WebSocket", "navigator.sendBeacon"],
            &["sendBeacon POST", " GET"]),
        row("angular HttpClient", &[Script], Prefixing, &["HttpClient", "httpResource"], &["request", ""]),
        row("superagent", &[Script], Prefixing, &["superagent"], &["", "call"]),
        row("openapi-fetch", &[Script], Prefixing, &["openapi-fetch"], &["request"]),
        row("inertia", &[Script], Prefixing, &[
            "@inertiajs/vue3", "@inertiajs/react", "@inertiajs/svelte", "@inertiajs/vue3.router", "@inertiajs/react.router",
            "@inertiajs/svelte.router", "@inertiajs/core.router", "Inertia",
        ], &["visit", "submit"]),
        row(NAVIGATION, &[Script], Navigation, &[
            ".useRouter", ".useHistory", ".useNavigate", ".$router", ".router", "next/router", "next/navigation",
            "$app/navigation", "navigateTo",
        ], &[" GET", "push GET", "replace GET", "prefetch GET", "navigate GET", "goto GET", "redirect GET"]),
        Client { hints: &["supertest"], ..row("supertest", &[Script], Test, &["supertest", "chai.request"], &["call"]) },
        Client { hints: &["playwright"], ..row("playwright", &[Script, Python], Test, &[
            ".goto", "APIRequestContext", "@playwright/test.request",
        ], &["goto GET", "fetch"]) },
        row("cypress", &[Script], Test, &["cy.visit", "cy.request"], &["visit GET", "request"]),
        row(HTMX, &[Script], Prefixing, &["htmx.ajax"], &["ajax"]),
        row(LINK, &[Script, Ruby], Link, &[".location", "window.open", "link_to"], &["assign GET", "replace GET", " GET"]),

        Client { hints: &["TestClient", "fastapi", "starlette"], ..row("starlette test client", &[Python], Test,
            &["TestClient"], &["request", "stream", "websocket_connect GET"]) },
        Client { hints: &["django", "rest_framework", "self.client."], ..row("django test client", &[Python], Test, &[
            "django.test.Client", "django.test.AsyncClient", "django.test.client.Client", "APIClient",
        ], &["generic"]) },
        Client { hints: &["flask"], ..row("flask test client", &[Python], Test, &[".test_client", "FlaskClient"], &["open"]) },
        row("requests", &[Python], Prefixing, &["requests", "requests.Session"], &["request", "Request"]),
        row("httpx", &[Python], Prefixing, &["httpx", "httpx.Client", "httpx.AsyncClient"],
            &["request", "stream", "build_request", "Request"]),
        row("aiohttp", &[Python], Resolving, &["aiohttp.ClientSession", "aiohttp.request"], &["request"]),
        row("urllib", &[Python], Prefixing, &["urllib.request.urlopen", "urllib.request.Request"], &[""]),

        row("httptest", &[Go], Test, &["net/http/httptest.NewRequest", "net/http/httptest.NewRequestWithContext"], &[""]),
        row("net/http client", &[Go], Prefixing, &["net/http", "net/http.Client", "net/http.DefaultClient", ".Client"],
            &["NewRequest", "NewRequestWithContext"]),

        Client { hints: &["MockMvc"], ..row("MockMvc", &[Jvm], Test, &[
            "MockMvc", "MockMvcTester", "MockMvcRequestBuilders", "RestDocumentationRequestBuilders",
        ], &["request", "multipart POST"]) },
        row("TestRestTemplate", &[Jvm], Test, &["TestRestTemplate"], &["exchange", "execute"]),
        row("WebTestClient", &[Jvm], Test, &["WebTestClient", "RestTestClient"], &[]),
        Client { hints: &["restassured"], setting: "basePath", ..row("RestAssured", &[Jvm], Test, &[
            "RestAssured", "RestAssuredMockMvc", "RequestSpecification", "given", "when",
        ], &["request"]) },
        row("RestTemplate", &[Jvm], Prefixing, &["RestTemplate", "RestOperations", "RestTemplateBuilder", "RequestEntity"],
            &["exchange", "execute"]),
        row("WebClient", &[Jvm], Prefixing, &["WebClient", "WebClient.Builder", "RestClient", "RestClient.Builder"], &[]),
        row("java.net.http", &[Jvm], Prefixing, &["HttpRequest"], &[]),
        row("okhttp", &[Jvm], Prefixing, &["Request.Builder"], &[]),
        Client { setting: "baseUrl", ..row(RETROFIT, &[], Resolving, &[], &[]) },
        row(FEIGN, &[], Prefixing, &[], &[]),
        row(HTTP_INTERFACE, &[], Prefixing, &[], &[]),

        row("asp.net test client", &[Dotnet], Test, &[".GetTestClient", ".CreateDefaultClient"], &[]),
        Client { setting: "BaseAddress", ..row("HttpClient", &[Dotnet], Resolving, &[
            "HttpClient", ".CreateClient", "HttpRequestMessage",
        ], &["HttpRequestMessage"]) },
        row(REFIT, &[], Prefixing, &[], &[]),

        row("guzzle", &[Php], Resolving, &["GuzzleHttp.Client", "GuzzleHttp.ClientInterface", "GuzzleHttp.Psr7.Request"],
            &["request", "requestAsync", "Request"]),
        row("laravel Http", &[Php], Prefixing, &["Http"], &["send"]),
        Client { hints: &["$this"], ..row("laravel test", &[Php], Test, &["Pest.Laravel"], &["call", "json", "visit GET"]) },

        row("faraday", &[Ruby], Resolving, &["Faraday"], &["run_request"]),
        row("ruby http client", &[Ruby], Prefixing, &["HTTParty", "RestClient", "HTTP", "Excon"], &[]),
        row("capybara", &[Ruby], Test, &["visit"], &[" GET"]),
        Client { hints: &[""], ..row("rails test", &[Ruby], Test, &[], &["process"]) },
        row(FORM, &[Ruby], Link, &["button_to", "form_tag", "form_with", "form_for"], &[" POST"]),

        row("reqwest", &[Rust], Prefixing, &[
            "reqwest", "reqwest.Client", "reqwest.blocking", "reqwest.blocking.Client", "reqwest.ClientBuilder",
        ], &["request"]),
        row("http::Request", &[Rust], Test, &["Request", "TestRequest", "TestServer"], &["method"]),

        row("redirect", ALL, Link, &[
            ".redirect", ".redirect_to", ".RedirectResponse", ".HttpResponseRedirect", ".sendRedirect", ".LocalRedirect",
            "Redirect.to",
        ], &[" GET"]),
        row(GENERATED, &[], Prefixing, &[], &[]),
        row(ANY_CLIENT, &[], Prefixing, &[], &[]),
        row(WRAPPER, &[], Prefixing, &[], &[]),
    ]
};

pub const RULES: [Rule; CLIENTS.len()] = {
    let (mut rules, mut at) = ([const { Rule { name: "", follow } }; CLIENTS.len()], 0);
    while at < CLIENTS.len() {
        rules[at].name = CLIENTS[at].rule;
        at += 1;
    }
    rules
};

impl Family {
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn named(name: &str) -> Option<Family> {
        ALL.iter().copied().find(|family| family.name() == name)
    }

    pub fn clients(self) -> impl Iterator<Item = &'static Client> {
        CLIENTS.iter().filter(move |client| client.families.contains(&self))
    }

    /// Whether its tests send requests by functions of their own, as in `get "/notes"` and `$this->get("/notes")`.
    pub fn has_own_verbs(self) -> bool {
        matches!(self, Jvm | Php | Ruby)
    }
}

impl Client {
    pub fn named(rule: &str) -> Option<&'static Client> {
        CLIENTS.iter().find(|client| client.rule == rule)
    }

    /// The usual method of a sender, which is empty if it has none. None if the client has no such sender.
    pub fn sender(&self, name: &str) -> Option<&'static str> {
        let mut senders = self.senders.iter().map(|sender| sender.split_once(' ').unwrap_or((sender, "")));
        senders.find(|(own, _)| *own == name).map(|(_, method)| method)
    }

    /// Whether it only names an address.
    pub fn is_reference(&self) -> bool {
        matches!(self.kind, Kind::Link | Kind::Navigation)
    }
}
