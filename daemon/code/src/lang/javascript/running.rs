//! How JavaScript comes to run code that nothing calls by name.

use crate::lang::Running;

pub const RUNNING: Running = Running {
    protocol_methods: &["then", "next", "return", "throw", "handleEvent"],
    types_make_objects: false,
    indexes_members: true,
    module_loaders: &["require", "import", "importActual", "requireActual"],
    has_decorators: true,
    suite_setup: &[
        "setup",
        "setupTests",
        "setup-tests",
        "test-setup",
        "jest.setup",
        "vitest.setup",
        "globalSetup",
        "global-setup",
    ],
    starts_programs: |name| {
        matches!(name, "spawn" | "spawnSync" | "execSync" | "execFile" | "execFileSync" | "fork" | "execa")
    },
    loading_libraries: &["@playwright", "cypress", "puppeteer", "@nuxt"],
    is_configuration: |name| {
        name.starts_with('.') || [".config.", ".conf.", ".workspace."].iter().any(|it| name.contains(it))
    },
    ..Running::PLAIN
};
