//! Calls that send a request to an address.

use super::common::*;
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::resolve::{Resolver, Unit};

const REQUEST: Rule = Rule { name: "http request", follow };

pub const FRAMEWORKS: &[Framework] = &[
    Framework { name: "fetch", languages: SCRIPTS, marks: &["fetch("], read, rules: &[REQUEST], ..Framework::NONE },
    Framework { name: "test client", languages: &["python"], marks: &["client."], read, ..Framework::NONE },
];

fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls() {
        let method = match call.name.text() {
            "fetch" => call.option("method").map_or_else(|| Spelling::of("GET"), |it| code.spelling(it)),
            name if METHODS.contains(&name) && call.receiver.is_some_and(|it| it.text().ends_with("client")) => {
                Spelling::of(name)
            }
            _ => continue,
        };
        let Some(address) = call.argument(0) else { continue };
        let words = vec![method, code.spelling(address)];
        wiring.links.push(WiredLink { words, ..WiredLink::new(REQUEST.name, address.span(), REQUEST_KEY) });
    }
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let address = spelled(resolver, unit, &link.words[1]);
    routes_at(resolver.files, unit, link.at.start, Some(link.word(0)).filter(|it| !it.is_empty()), &address)
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn method_and_whole_path_make_a_fact() {
        let app = "from fastapi import FastAPI\napp = FastAPI()\n@app.delete('/notes/{id}')\ndef remove(id): ...\n";
        let web = "const BASE = '/notes';\nfetch(`${BASE}/${id}`, { method: 'DELETE' }); // <a>\n\
                   fetch('/notes/' + id, { method }); // <a?>\nfetch('/tags/1', { method: 'DELETE' });\n";
        let test = "def test_gone(client, id):\n    url = '/notes/%s' % id\n    client.delete(url) # <a>\n";
        let fixture = Fixture::new(&[("app.py", app), ("web/api.ts", web), ("tests/test_notes.py", test)]);
        fixture.check_wires("DELETE /notes/{id}", "a");
    }
}
