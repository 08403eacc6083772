//! Checks what frameworks add to a [`Fixture`], with the same tags as a language's tests.

use std::collections::BTreeSet;

use super::{all_routes, wires_from, wires_to};
use crate::lang::tests::Fixture;
use crate::model::RelPath;
use crate::resolve::{Files, Resolver, SourceFile};

impl Fixture {
    /// Each route as `GET /notes -> Notes.list`, with all that it runs, by file and place. `?` follows a lead.
    pub fn routes(&self) -> Vec<String> {
        let line = |route: &super::Route| {
            let wires = wires_from(self, &route.file, Default::default(), Some(route.symbol));
            let name = |wire: &super::Wire| {
                let name = self.facts(&wire.to.path).unwrap().qualified_name(wire.to.symbol);
                let back =
                    wires_to(self, &self.source(&wire.to.path), wire.to.symbol, std::slice::from_ref(&route.file));
                assert!(back.wires.contains(wire), "{name} does not know of {}", route.name());
                name + if wire.to.evidence.is_lead() { "?" } else { "" }
            };
            let names = Vec::from_iter(wires.iter().map(name)).join(", ");
            if names.is_empty() { route.name() } else { format!("{} -> {names}", route.name()) }
        };
        all_routes(self).iter().map(|route| line(route)).collect()
    }

    /// The edges that frameworks make to a symbol, or to a route such as `GET /notes`, start on exactly the lines that
    /// carry `tag`.
    #[track_caller]
    pub fn check_wires(&self, symbol: &str, tag: &str) {
        let mut resolver = Resolver::new(self);
        let (file, index) = match all_routes(self).iter().find(|route| route.name() == symbol) {
            Some(route) => (route.file.clone(), route.symbol),
            None => {
                let (unit, index) = self.symbols(&mut resolver, symbol)[0];
                (resolver.unit(unit).file.clone(), index)
            }
        };
        let wires = wires_to(self, &file, index, &[]).wires;
        let lines =
            BTreeSet::from_iter(wires.iter().map(|wire| self.line(&wire.path, wire.at.start, wire.to.evidence)));
        assert_eq!(lines, self.marked(tag), "wires to {symbol}");
    }

    fn source(&self, path: &RelPath) -> SourceFile {
        self.file(path.as_str()).unwrap()
    }
}
