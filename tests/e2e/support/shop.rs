//! A small checkout with a caller, a callee and a test, and the Python and Node clients that tests point at it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::{Project, repository, run};

const FILES: &[(&str, &str)] = &[
    ("shop/prices.py", "def add_tax(amount):\n    return amount * 1.2\n"),
    (
        "shop/cart.py",
        "\
from shop.prices import add_tax


class Cart:
    def total(self):
        \"\"\"What the customer pays.\"\"\"
        return add_tax(10)


def checkout(cart: Cart):
    return cart.total()
",
    ),
    (
        "tests/test_cart.py",
        "\
from shop.cart import Cart
from shop.prices import add_tax


def test_total():
    assert Cart().total() == add_tax(10)
",
    ),
];

/// The folder of the Python programs. Installs those and the Node packages if this is the first run on the machine.
static TEST_TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    run(Command::new(repository().join("scripts/install-test-tools")).stderr(Stdio::inherit())).success().trim().into()
});

impl Project {
    pub fn shop() -> Project {
        Project::start().with_files(FILES)
    }

    /// One of the Python programs of scripts/test-tools, such as `pytest`.
    pub fn test_tool(&self, name: &str) -> Command {
        self.command(TEST_TOOLS.join(name))
    }

    /// Runs a `.py` or `.mjs` file of ctxd's repository, with the packages of scripts/test-tools.
    pub fn script(&self, path: &str) -> Command {
        let python = TEST_TOOLS.join("python");
        let mut command = self.command(if path.ends_with(".py") { python } else { "node".into() });
        command.arg(repository().join(path)).env("PYTHONPATH", repository().join("proto"));
        command
    }
}
