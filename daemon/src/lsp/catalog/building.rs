//! The servers that learn of a project by running its build files or its code, which no setting turns off.

use serde_json::json;

use super::{BuiltIn, Readiness};
use crate::lsp::setup::{self, Setup, Start, path_value};

pub(super) const CSHARP_LS: BuiltIn = BuiltIn {
    name: "csharp-ls",
    languages: &["csharp"],
    programs: &["csharp-ls"],
    arguments: &[],
    probe: None,
    install: "dotnet tool install --global csharp-ls",
    readiness: Readiness::Progress,
    project_files: &["*.csproj", "*.sln", "*.slnx", "*.props", "*.targets", "global.json"],
    needs_confinement: false,
    prepare: |start| {
        let mut setup = with_trust(start, "it runs this checkout's MSBuild files")?;
        setup.set_env(&[("DOTNET_CLI_TELEMETRY_OPTOUT", "1")]);
        Ok(setup)
    },
};

pub(super) const OMNISHARP: BuiltIn = BuiltIn {
    name: "omnisharp",
    programs: &["OmniSharp", "omnisharp"],
    arguments: &["--languageserver"],
    install: ":MasonInstall omnisharp",
    ..CSHARP_LS
};

pub(super) const KOTLIN_LSP: BuiltIn = BuiltIn {
    name: "kotlin-lsp",
    languages: &["kotlin"],
    programs: &["kotlin-lsp", "kotlin-lsp.sh"],
    arguments: &["--stdio"],
    probe: None,
    install: "brew install JetBrains/utils/kotlin-lsp",
    readiness: Readiness::Progress,
    project_files: &["*.gradle", "*.gradle.kts", "gradle.properties", "libs.versions.toml", "pom.xml"],
    needs_confinement: false,
    prepare: |start| with_trust(start, "it runs this checkout's Gradle or Maven build"),
};

pub(super) const KOTLIN_LANGUAGE_SERVER: BuiltIn = BuiltIn {
    name: "kotlin-language-server",
    programs: &["kotlin-language-server"],
    arguments: &[],
    install: "brew install kotlin-language-server",
    ..KOTLIN_LSP
};

pub(super) const PHPACTOR: BuiltIn = BuiltIn {
    name: "phpactor",
    languages: &["php"],
    programs: &["phpactor"],
    arguments: &["language-server"],
    probe: None,
    install: ":MasonInstall phpactor",
    readiness: Readiness::Progress,
    project_files: &["composer.json", "composer.lock", ".phpactor.json", ".phpactor.yml"],
    needs_confinement: false,
    prepare: |start| with_trust(start, "it runs this checkout's autoloader"),
};

pub(super) const SOLARGRAPH: BuiltIn = BuiltIn {
    name: "solargraph",
    languages: &["ruby"],
    programs: &["solargraph"],
    arguments: &["stdio"],
    probe: None,
    install: "gem install solargraph",
    readiness: Readiness::Progress,
    project_files: &["Gemfile", "Gemfile.lock", ".ruby-version", ".solargraph.yml"],
    needs_confinement: false,
    prepare: |start| with_trust(start, RUNS_GEMFILE),
};

pub(super) const RUBY_LSP: BuiltIn = BuiltIn {
    name: "ruby-lsp",
    programs: &["ruby-lsp"],
    arguments: &[],
    install: "gem install ruby-lsp",
    prepare: |start| {
        let complaint = Some("it guesses what a call on an unknown receiver means, so it may confirm a namesake's use");
        Ok(Setup { complaint, ..with_trust(start, RUNS_GEMFILE)? })
    },
    ..SOLARGRAPH
};

const RUNS_GEMFILE: &str = "it runs this checkout's Gemfile";

pub(super) const SOURCEKIT_LSP: BuiltIn = BuiltIn {
    name: "sourcekit-lsp",
    languages: &["swift"],
    programs: &["sourcekit-lsp"],
    arguments: &[],
    probe: None,
    install: "swiftly install latest",
    readiness: Readiness::Progress,
    project_files: &["Package.swift", "Package.resolved", "buildServer.json"],
    needs_confinement: false,
    prepare: |start| {
        let setup = with_trust(start, "it runs this checkout's Package.swift")?;
        // It would build in the checkout's `.build`.
        let output = path_value(&start.checkout.project().cache_of(start.name));
        Ok(Setup { initialization_options: json!({ "swiftPM": { "scratchPath": output } }), ..setup })
    },
};

/// With an entry of the user's, such a server starts like one that the user added.
fn with_trust(&Start { checkout, name, .. }: &Start, reason: &str) -> Result<Setup, String> {
    let project = checkout.project();
    match project.config.servers.get(name) {
        Some(user) if project.is_trusted || user.run_untrusted => Ok(setup::added(project, user)),
        _ if !project.is_trusted => Err(reason.to_owned()),
        _ if project.is_offline => Err("it may download dependencies, and `offline` is set".to_owned()),
        _ => Ok(Setup::default()),
    }
}
