//! FastAPI: routes by decorator, under the prefixes of `APIRouter` and `include_router`.

use super::common::*;
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Router, Spelling, Wiring};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "fastapi",
    languages: &["python"],
    marks: &["fastapi", ".get(", ".post(", ".put(", ".patch(", ".delete(", "include_router"],
    read,
    routing: Routing { rule: "fastapi route", ..Routing::NONE },
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    let prefix = |call: CallSite| call.option("prefix").map_or_else(Spelling::default, |it| code.spelling(it));
    for call in code.calls() {
        let is_router =
            || matches!(code.imported(code.callee(call)).as_deref(), Some("fastapi.FastAPI" | "fastapi.APIRouter"));
        if let Some(variable) = code.target_of(call.node).filter(|_| is_router()) {
            wiring.routers.push(Router {
                holder: Holder::At(variable.start()),
                prefix: prefix(call),
                ..Router::default()
            });
        } else if let Some((parent, child)) =
            call.receiver.zip(call.argument_or(0, "router")).filter(|_| call.is("include_router"))
        {
            let (parent, child) = (code.holder(parent), code.holder(child));
            wiring.mounts.push(Mount { parent, child, prefix: prefix(call), ..Mount::default() });
        }
    }
    for (decorator, function) in code.attributes().filter(|(it, _)| METHODS.contains(&it.name.text())) {
        let Some((router, path)) = decorator.receiver.zip(decorator.argument_or(0, "path")) else { continue };
        wiring.routes.push(DeclaredRoute {
            method: decorator.name.text().to_ascii_uppercase().into(),
            path: code.spelling(path),
            on: code.holder(router),
            name: code.facts.symbol(function).name.clone(),
            span: decorator.node.span(),
            name_span: path.span(),
            needs_router: true,
            handlers: vec![own_handler(code.facts, function, path.span())],
            ..DeclaredRoute::default()
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn prefixes_are_composed_across_files() {
        let main = "from fastapi import FastAPI\nfrom app import notes\nfrom app.settings import settings\n\
                    app = FastAPI()\napp.include_router(notes.router, prefix=settings.API)\n";
        let settings = "class Settings:\n    API: str = '/api/v1'\nsettings = Settings()\n";
        let notes = "from fastapi import APIRouter\nfrom cachetools import cache\nrouter = APIRouter(prefix='/notes')\n\
                     @router.delete('/{id}')\ndef remove(id): ...\n@cache.get('/miss')\ndef miss(): ...\n";
        let files =
            [("app/__init__.py", ""), ("app/main.py", main), ("app/settings.py", settings), ("app/notes.py", notes)];
        assert_eq!(Fixture::new(&files).routes(), ["DELETE /api/v1/notes/{id} -> remove"]);
    }
}
