//! The libraries that have routers, and the places where a file names one.

use crate::frameworks::common::*;
use crate::model::Words;
use crate::model::uses::{BindingKind, Expr};
use crate::syntax::lower::Node;

pub const NET_HTTP: &str = "net/http";

pub(in crate::frameworks) struct Library {
    pub name: &'static str,
    pub rule: &'static str,
    pub marks: Words,
    /// Its import path, without a version.
    package: &'static str,
    /// Its types of router, and the functions that make one.
    routers: Words,
}

pub const LIBRARIES: &[Library; 7] = &[
    Library {
        name: NET_HTTP,
        rule: "net/http route",
        marks: &["ServeMux"],
        package: "net/http",
        routers: &["ServeMux", "NewServeMux"],
    },
    Library {
        name: "chi",
        rule: "chi route",
        marks: &["go-chi/chi"],
        package: "github.com/go-chi/chi",
        routers: &["Router", "Mux", "NewRouter", "NewMux"],
    },
    Library {
        name: "gin",
        rule: "gin route",
        marks: &["gin-gonic/gin"],
        package: "github.com/gin-gonic/gin",
        routers: &["Engine", "RouterGroup", "IRouter", "IRoutes", "New", "Default"],
    },
    Library {
        name: "echo",
        rule: "echo route",
        marks: &["labstack/echo"],
        package: "github.com/labstack/echo",
        routers: &["Echo", "Group", "New"],
    },
    Library {
        name: "gorilla/mux",
        rule: "gorilla/mux route",
        marks: &["gorilla/mux"],
        package: "github.com/gorilla/mux",
        routers: &["Router", "NewRouter"],
    },
    Library {
        name: "fiber",
        rule: "fiber route",
        marks: &["gofiber/fiber"],
        package: "github.com/gofiber/fiber",
        routers: &["App", "Router", "New"],
    },
    Library {
        name: "httprouter",
        rule: "httprouter route",
        marks: &["julienschmidt/httprouter"],
        package: "github.com/julienschmidt/httprouter",
        routers: &["Router", "New"],
    },
];

impl Library {
    fn is_at(&self, import_path: &str) -> bool {
        let is_version = |rest: &str| rest.strip_prefix("/v").is_some_and(|number| number.parse::<u32>().is_ok());
        import_path.strip_prefix(self.package).is_some_and(|rest| rest.is_empty() || is_version(rest))
    }

    /// For a path such as `github.com/go-chi/chi/v5.Router`.
    pub fn has_router(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(package, name)| self.is_at(package) && self.routers.contains(&name))
    }
}

pub fn is_router(path: &str) -> bool {
    LIBRARIES.iter().any(|library| library.has_router(path))
}

/// The libraries that a file imports, but for the standard one.
pub fn imported(code: Code<'_>) -> impl Iterator<Item = &'static Library> {
    let uses = &code.facts.uses;
    let imports = uses.bindings.iter().filter(|it| it.kind == BindingKind::Alias);
    imports.filter_map(|import| match uses.expr(import.value) {
        Expr::Module { specifier, .. } => LIBRARIES[1..].iter().find(|it| it.is_at(uses.names.get(specifier))),
        _ => None,
    })
}

/// The names of what is declared with one of some imported types, and of the calls and literals that make one. A
/// function stands for its result, and an embedded field is called after its type.
pub fn places<'t>(code: Code<'t>, is_wanted: impl Fn(&str) -> bool) -> Vec<Node<'t>> {
    let mut places = Vec::new();
    for node in code.root.descendants().filter(|it| matches!(it.kind(), "qualified_type" | "selector_expression")) {
        let is_on_name = node.first().is_some_and(|package| package.kind().ends_with("identifier"));
        if !is_on_name || !code.imported(code.expr(node)).is_some_and(|path| is_wanted(&path)) {
            continue;
        }
        let mut around = node.ancestors().filter(|it| it.kind() != "pointer_type");
        let Some(owner) = around.next() else { continue };
        match owner.kind() {
            "parameter_declaration" if owner.field("name").is_none() => {
                let is_result = around.next().is_some_and(|list| list.role() == "result");
                places.extend(around.next().filter(|_| is_result).and_then(|function| function.field("name")));
            }
            "parameter_declaration"
            | "field_declaration"
            | "var_spec"
            | "function_declaration"
            | "method_declaration"
            | "method_elem"
                if owner.field("name").is_some() =>
            {
                places.extend(owner.fields("name"));
            }
            "field_declaration" | "call_expression" | "composite_literal" => places.extend(node.last()),
            // `new(http.ServeMux)`
            "argument_list" => {
                places.extend(around.next().and_then(CallSite::of).filter(|it| it.is("new")).map(|it| it.name))
            }
            _ => {}
        }
    }
    places
}
