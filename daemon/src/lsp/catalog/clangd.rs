//! clangd, for C and C++.

use super::{BuiltIn, Readiness};
use crate::lsp::checking::{Checking, Delivery};
use crate::lsp::setup::{Setup, Start};

pub(super) const SERVER: BuiltIn = BuiltIn {
    name: "clangd",
    languages: &["c", "cpp"],
    programs: &["clangd", "clangd-22", "clangd-21", "clangd-20", "clangd-19", "clangd-18", "clangd-17"],
    arguments: &[],
    probe: None,
    install: "apt install clangd",
    readiness: Readiness::Progress,
    project_files: &["compile_commands.json", "compile_flags.txt", ".clangd"],
    needs_confinement: false,
    prepare,
};

fn prepare(Start { checkout, is_confined, .. }: &Start) -> Result<Setup, String> {
    // The background index is written into the checkout. Without `--query-driver`, clangd runs no compiler.
    // The last argument makes it take an open header as it was sent, and not from the disk.
    let arguments = ["--background-index=false", "--clang-tidy=false", "--log=error", "--use-dirty-headers"];
    // It keeps using the headers that it parsed before while it parses them again.
    let mut setup = Setup { arguments: arguments.map(str::to_owned).to_vec(), lags_behind: true, ..Setup::default() };
    let asides = &[" (fix available)", " (fixes available)"];
    setup.checking = Checking { delivery: Delivery::PublishedOnce, asides, ..Checking::COMPILER };
    if !checkout.project().is_trusted && !is_confined {
        // A compiler's flags can name a file to write and a program to run.
        setup.arguments.extend(["--compile_args_from=lsp", "--enable-config=false"].map(str::to_owned));
        setup.complaint = Some("it is not confined, so it reads no compiler flags until `ctx workspace trust`");
    }
    Ok(setup)
}
