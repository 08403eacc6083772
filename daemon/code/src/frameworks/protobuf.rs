//! The methods of protobuf services, which are entry points, and the routes that `google.api.http` gives them.

use super::common::*;
use crate::model::wiring::{DeclaredRoute, EntryPoint, Spelling, Wiring};
use crate::syntax::lower::Node;

/// What a method of a service is as an entry point.
pub const RPC_METHOD: &str = "rpc method";

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "protobuf",
    languages: &["protobuf"],
    marks: &["rpc"],
    read,
    routing: Routing { rule: "google.api.http route", ..Routing::NONE },
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    for rpc in code.root.descendants().filter(|it| it.kind() == "rpc") {
        let Some(symbol) = rpc.child("rpc_name").and_then(|name| code.facts.symbol_at(name.start())) else { continue };
        wiring.entries.push(EntryPoint { symbol, rule: RPC_METHOD.into() });
        let is_http = |option: &Node| option.child("full_ident").is_some_and(|it| it.text() == "google.api.http");
        for option in rpc.children().filter(is_http) {
            // `(google.api.http).get = ".."` sets a field as a block does.
            for fields in option.descendants().filter(|it| matches!(it.kind(), "option" | "block_lit")).map(strings) {
                let value = |wanted| fields.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value);
                let custom = value("kind").map(|kind| unquoted(kind)).zip(value("path"));
                let usual = METHODS.iter().find_map(|&method| Some((method.to_owned(), value(method)?)));
                let Some((method, path)) = usual.or(custom) else { continue };
                wiring.routes.push(DeclaredRoute {
                    method: if method == "*" { ANY.into() } else { method.to_ascii_uppercase().into() },
                    path: Spelling::of(&plain_path(&unquoted(path))),
                    span: option.span(),
                    name_span: path.span(),
                    handlers: vec![own_handler(code.facts, symbol, path.span())],
                    ..DeclaredRoute::default()
                });
            }
        }
    }
}

/// The fields of a block that are set to a string.
fn strings(block: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let pairs = block.children().zip(block.children().skip(1)).filter(|(name, _)| name.kind() == "identifier");
    pairs.filter_map(|(name, value)| Some((name.text(), value.child("string")?))).collect()
}

/// A string may be written in several parts.
fn unquoted(string: Node) -> String {
    string.text().split(['"', '\'']).skip(1).step_by(2).collect()
}

/// `/v1/{name=shelves/*/books/*}` is `/v1/shelves/{shelf}/books/{book}`.
fn plain_path(template: &str) -> String {
    let (mut path, mut rest) = (String::new(), template);
    while let Some((before, (variable, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        let (field, pattern) = variable.split_once('=').unwrap_or((variable, "*"));
        let mut name = field.rsplit('.').next().unwrap_or(field).to_owned();
        let segments = pattern.split('/').map(|segment| match segment {
            "*" => format!("{{{name}}}"),
            "**" => format!("{{*{name}}}"),
            collection => {
                let endings = [("ies", "y"), ("ves", "f"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("s", "")];
                let one = endings.iter().find_map(|(many, one)| Some(collection.strip_suffix(many)?.to_owned() + one));
                name = one.as_deref().unwrap_or(collection).replace(|it: char| !it.is_alphanumeric(), "_");
                collection.to_owned()
            }
        });
        path.extend([before.to_owned(), Vec::from_iter(segments).join("/")]);
        rest = after;
    }
    path + rest
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn an_http_option_is_a_route_that_runs_its_method() {
        let proto = r#"syntax = "proto3";
            service Books {
              rpc Get(A) returns (A) {
                option (google.api.http) = {
                  get: "/v1/{book.name=shelves/*/books/*}"
                  additional_bindings { post: "/v1/books/{book.id}:get" body: "*" }
                  additional_bindings { custom: { kind: "HEAD" path: "/v1/{path=**}" } }
                };
              }
              rpc Drop(A) returns (A) { option (google.api.http).delete = "/v1/books"; }
              rpc Miss(A) returns (A) { option (shop.cache) = { get: "/v1/cached" }; }
            }"#;
        let expected = [
            "GET /v1/shelves/{shelf}/books/{book} -> Books.Get",
            "POST /v1/books/{id}:get -> Books.Get",
            "HEAD /v1/{*path} -> Books.Get",
            "DELETE /v1/books -> Books.Drop",
        ];
        assert_eq!(Fixture::new(&[("books.proto", proto)]).routes(), expected);
    }
}
