//! pytest: an edge from each test and fixture to the fixtures that it gets. Which those are is the language's to say,
//! as they give parameters their types.

use rustc_hash::FxHashMap;

use super::common::*;
use super::python::PYTHON;
use crate::model::uses::{Expr, FIXTURE, Usage};
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{Evidence, Name, Span, SymbolIndex};
use crate::resolve::{Resolver, Unit};

const ASKED: Rule = Rule { name: "pytest fixture", follow };
const UNASKED: Rule = Rule { name: "pytest autouse", follow };
/// A name that more fixtures may stand for says nothing of any.
const MAX_LEADS: usize = 8;
/// How many fixtures that a class or a module asks for are given to each of its tests.
const MAX_SHARED: usize = 16;

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "pytest",
    languages: PYTHON,
    marks: &["def test", "fixture"],
    read,
    rules: &[ASKED, UNASKED],
    keys,
    ..Framework::NONE
}];

fn read(Code { facts, .. }: Code, wiring: &mut Wiring) {
    let (mut tests, mut shared) = (Vec::new(), FxHashMap::<Option<SymbolIndex>, Vec<WiredLink>>::default());
    for (request, expr) in facts.uses.exprs.iter().zip(0..) {
        let Expr::Member { name, at, usage: Usage::Implied, .. } = *request else { continue };
        let key = facts.uses.names.get(name);
        let (Some(name), Some(index)) = (key.strip_prefix(FIXTURE), facts.symbol_at(at)) else { continue };
        let around = facts.symbol(index);
        let link = |rule: Rule, at| WiredLink { expr, ..WiredLink::new(rule.name, at, key) };
        if name.is_empty() {
            tests.push(around);
            wiring.links.push(link(UNASKED, around.name_span));
            continue;
        }
        let link = link(ASKED, Span { start: at, end: at + name.len() as u32 });
        if around.kind.is_type() || around.name == "pytestmark" {
            shared
                .entry(if around.kind.is_type() { Some(index) } else { around.parent })
                .or_default()
                .push(link.clone());
        }
        wiring.links.push(link);
    }
    for test in tests {
        let owners = test.parent.into_iter().flat_map(|class| facts.chain(class)).map(Some).chain([None]);
        let links = owners.filter_map(|owner| shared.get(&owner)).flatten().take(MAX_SHARED);
        wiring.links.extend(links.map(|link| WiredLink { at: test.name_span, ..link.clone() }));
    }
}

fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let uses = unit.uses();
    let names = uses.bindings.iter().filter(|it| it.symbol == Some(symbol)).map(|it| uses.names.get(it.name));
    names.filter(|name| name.starts_with(FIXTURE)).map(Name::from).collect()
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let meaning = resolver.resolve(unit, link.expr);
    let candidates = meaning.found.len() + meaning.suspects.len();
    let others = meaning.suspects.iter().filter(|_| meaning.suspects.len() <= MAX_LEADS);
    let leads = others.map(|&other| Found::new(resolver, other, Evidence::Name { candidates: candidates as u32 }));
    Found::sure(resolver, meaning.symbols()).into_iter().chain(leads).collect()
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const CONFTEST: &str = "\
import pytest
from shop import Cart
from support.named import make_user
from support.starred import *
pytest_plugins = ['support.plugin']
@pytest.fixture
def db(): ...
@pytest.fixture(scope='session')
def cart(db): # <db> <inner?> <own?>
    yield Cart()
@pytest.fixture
def empty():
    yield Cart()
";

    fn check(test: &str, checks: impl Fn(&Fixture)) {
        let fixture =
            |head: &str, name: &str| format!("from pytest import fixture\n@fixture{head}\ndef {name}(): ...\n");
        checks(&Fixture::new(&[
            ("shop.py", "class Cart:\n    def total(self): ...\nclass Bill:\n    def total(self): ...\n"),
            ("conftest.py", CONFTEST),
            ("support/named.py", &fixture("(name='user')", "make_user")),
            ("support/starred.py", &fixture("", "starred")),
            ("support/plugin.py", &fixture("", "plugged")),
            ("tests/inner/conftest.py", "import pytest\n@pytest.fixture\ndef db(db): ... # <db>\n"),
            ("tests/inner/test_b.py", "def test_b(db): ... # <inner>\n"),
            ("tests/auto/conftest.py", &fixture("(autouse=True)", "clean")),
            ("tests/auto/test_c.py", "def test_c(): ... # <clean>\ndef helper(db): ...\n"),
            ("tests/test_a.py", test),
            ("probe.py", "def test_connection(db): ...\n"),
        ]));
    }

    #[test]
    fn the_nearest_fixture_of_a_name_is_meant() {
        let test = "\
import pytest
from unittest import mock
def test_a(db, user, starred, plugged): ... # <db> <user> <starred> <plugged>
def test_by_function_name(make_user): ...
class TestOwn:
    @pytest.fixture
    def db(self): ...
    def test_own(self, db): ... # <own>
@pytest.mark.parametrize('db, n', [(1, 2)])
def test_filled(db, n): ...
@mock.patch('os.getcwd')
def test_mocked(db): ...
@pytest.mark.usefixtures('db') # <db>
class TestShared:
    def test_shared(self): ... # <db>
";
        check(test, |fixture| {
            fixture.check_wires("conftest.py:db", "db");
            fixture.check_wires("tests/inner/conftest.py:db", "inner");
            fixture.check_wires("TestOwn.db", "own");
            fixture.check_wires("make_user", "user");
            ["starred", "plugged", "clean"].iter().for_each(|name| fixture.check_wires(name, name));
        });
    }

    #[test]
    fn a_parameter_has_the_type_of_its_fixture() {
        let test = "def test_a(empty, other, request):\n    empty.total() # <a>\n    other.total() # <a?> <b?>\n    \
                    request.getfixturevalue('cart').total() # <a>\n";
        check(test, |fixture| {
            fixture.check("Cart.total", "a");
            fixture.check("Bill.total", "b");
        });
    }
}
