//! click and Typer: `runner.invoke(cli, ["db", "init"])` calls the commands that it names.

use std::sync::LazyLock;

use regex::Regex;

use super::common::*;
use super::python::*;
use crate::model::wiring::{Spelling, WiredLink, Wiring, link_key};
use crate::model::{Name, Span, SymbolIndex};
use crate::resolve::{Resolver, SymbolId, Unit};

/// Its `expr` is a group, and its words are the arguments that may name commands.
const INVOKE: Rule = Rule { name: "invoked command", follow };
/// A command may give itself any name.
const KEY: &str = "@@invoke";
const MAX_WORDS: usize = 4;

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "click",
    languages: PYTHON,
    marks: &[".invoke("],
    read,
    rules: &[INVOKE],
    keys: |unit, symbol| Vec::from_iter(is_command(unit, symbol).then(|| KEY.into())),
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls().filter(|call| call.is("invoke")) {
        let Some((group, arguments)) = call.argument(0).zip(call.argument_or(1, "args")) else { continue };
        let written = one_or_many(code.assigned(arguments).unwrap_or(arguments));
        let known = Vec::from_iter(written.into_iter().map_while(|it| code.string(it)).take(MAX_WORDS));
        // The value of an option would pass for a command.
        let words = known.iter().flat_map(|it| it.split_whitespace()).take_while(|it| !it.starts_with('-'));
        let words = Vec::from_iter(words.take(MAX_WORDS).map(Spelling::of));
        wiring.links.push(WiredLink {
            expr: code.expr(group),
            words,
            ..WiredLink::new(INVOKE.name, arguments.span(), KEY)
        });
    }
}

fn is_command(unit: &Unit, symbol: SymbolIndex) -> bool {
    let rules = ["click command", "typer command"];
    unit.facts.wiring.entries.iter().any(|it| it.symbol == symbol && rules.contains(&it.rule.as_str()))
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let (mut group, mut called) = (sole_symbol(resolver, unit, link.expr), Vec::new());
    for word in link.words.iter().filter_map(Spelling::literal) {
        group = group.and_then(|group| command_of(resolver, group, word));
        called.extend(group);
    }
    Found::sure(resolver, called)
}

/// The command with a name that a group decorates.
fn command_of(resolver: &mut Resolver, group: SymbolId, name: &str) -> Option<SymbolId> {
    static GIVEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^\w+\.(?:command|group)\(\s*(?:[^)]*?\bname\s*=\s*)?["']([^"']+)"#).expect("a valid pattern")
    });
    let mut uses = resolver.uses_of(&[group], None).into_iter().filter(|it| !it.evidence.is_lead());
    uses.find_map(|it| {
        let command = it.unit.facts.symbol_at(it.reference.at).filter(|&own| is_command(&it.unit, own))?;
        let (own, text) = (it.unit.facts.symbol(command), resolver.files.text(&it.unit.file.path)?);
        let decorator =
            Some(Span { start: it.reference.at, end: own.name_span.start }).filter(|it| it.start < it.end)?;
        let given = GIVEN.captures(text.slice(decorator)).map(|found| Name::from(&found[1]));
        given
            .map_or_else(|| link_key(&own.name) == link_key(name), |given| given == name)
            .then_some((it.unit.id, command))
    })
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn a_test_calls_the_commands_of_the_group_that_it_invokes() {
        let cli = "import click\n@click.group()\ndef cli(): ...\n@cli.group()\ndef db(): ...\n@db.command('init')\n\
                   def make(): ...\n@cli.command()\ndef list_all(): ...\n";
        let test = "\
from cli import cli
def test_a(runner):
    runner.invoke(cli, ['db', 'init', '--force']) # <db> <make>
    runner.invoke(cli, 'list-all') # <list_all>
    runner.invoke(cli, ['init'])
    runner.invoke(cli, ['db', 'make']) # <db>
    runner.invoke(cli, ['--name', 'db'])
";
        let fixture = Fixture::new(&[("cli.py", cli), ("tests/test_cli.py", test)]);
        ["db", "make", "list_all"].iter().for_each(|name| fixture.check_wires(name, name));
    }
}
