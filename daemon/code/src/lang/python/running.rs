//! How Python comes to run code that nothing calls by name.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::Running;

pub const RUNNING: Running = Running {
    protocol_methods: &[
        "read", "readline", "readinto", "write", "flush", "close", "seek", "tell", "fileno", "isatty", "keys", "items",
        "default",
    ],
    types_make_objects: false,
    type_tests: &["isinstance", "issubclass"],
    member_getters: &["getattr", "attrgetter", "methodcaller", "getmembers", "globals", "vars"],
    module_loaders: &[
        "import_module",
        "__import__",
        "import_string",
        "spec_from_file_location",
        "run_module",
        "run_path",
        "entry_points",
    ],
    loads_parents: true,
    passive_functions: &["proxy", "ref", "getLogger", "files", "warn", "version", "cast", "update_wrapper"],
    descriptive_members: &["__doc__", "__name__", "__qualname__", "__module__"],
    loads_by_place: false,
    module_fallback: Some("__getattr__"),
    program_only: main_blocks,
    starts_at_any_function: true,
    runs_on_load: |name| name.starts_with("pytest_") || matches!(name, "setUpModule" | "tearDownModule"),
    subclass_finders: &["__subclasses__", "__init_subclass__"],
    has_decorators: true,
    inert_attributes: &[
        "property",
        "setter",
        "deleter",
        "cached_property",
        "staticmethod",
        "classmethod",
        "abstractmethod",
        "overload",
        "override",
        "final",
        "wraps",
        "cache",
        "lru_cache",
        "contextmanager",
        "asynccontextmanager",
        "dataclass",
        "total_ordering",
    ],
    fixture_attributes: &["fixture", "yield_fixture"],
    unasked_fixture_words: &["autouse"],
    folder_setup: &["conftest"],
    starts_programs: |name| matches!(name, "subprocess" | "pexpect" | "pytester"),
    loading_libraries: &["django", "rest_framework", "alembic", "scrapy"],
    is_configuration: |name| {
        matches!(name, "setup.py" | "noxfile.py" | "manage.py" | "runtests.py" | "sitecustomize.py")
    },
    ..Running::PLAIN
};

/// Each `if __name__ == "__main__":` with the indented, blank and comment lines after it.
fn main_blocks(text: &str) -> Vec<Range<usize>> {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^if __name__ *== *["']__main__["'] *:.*(?:\n(?:[ \t\r#].*)?$)*"#).expect("it is valid")
    });
    BLOCK.find_iter(text).map(|found| found.range()).collect()
}
