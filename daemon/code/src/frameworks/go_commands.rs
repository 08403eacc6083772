//! The commands of Cobra and urfave/cli, which are entry points.

use super::common::*;
use crate::model::wiring::{EntryPoint, Wiring};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "go commands",
    languages: &["go"],
    marks: &["spf13/cobra", "urfave/cli"],
    read,
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    for literal in code.root.descendants().filter(|it| it.kind() == "composite_literal") {
        let class = literal.field("type").and_then(|class| code.imported(code.expr(class))).unwrap_or_default();
        let rule = match class.rsplit_once('.') {
            Some(("github.com/spf13/cobra", "Command")) => "cobra command",
            Some((package, "Command" | "App")) if package.starts_with("github.com/urfave/cli") => "cli command",
            _ => continue,
        };
        let fields = literal.field("body").into_iter().flat_map(entries);
        for run in fields.filter(|field| field.is("Run") || field.is("RunE") || field.is("Action")) {
            // A closure, or a function of another file, is run by what declares the command.
            let named = code.binding(run.value).and_then(|it| it.symbol);
            let symbol = named.or_else(|| code.facts.symbol_at(literal.start()));
            wiring.entries.extend(symbol.map(|symbol| EntryPoint { symbol, rule: rule.into() }));
        }
    }
    wiring.entries.dedup();
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;
    use crate::model::RelPath;
    use crate::resolve::Files;

    #[test]
    fn a_command_that_runs_something_is_an_entry_point() {
        let code = "package cmd\nimport \"github.com/spf13/cobra\"\nimport \"example.com/jobs\"\nfunc serve() {}\n\
                    var serveCmd = &cobra.Command{RunE: serve}\nvar rootCmd = &cobra.Command{Use: \"shop\"}\n\
                    func newSync() any { return &cobra.Command{Run: func() {}} }\nvar job = jobs.Command{Run: newSync}\n";
        let facts = Fixture::new(&[("cmd.go", code)]).facts(&RelPath::parse("cmd.go").unwrap()).unwrap();
        let entries = Vec::from_iter(facts.wiring.entries.iter().map(|it| facts.qualified_name(it.symbol)));
        assert_eq!(entries, ["serve", "newSync"]);
    }
}
