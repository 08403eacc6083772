//! How Python comes to run code that nothing calls by name.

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
    runs_on_load: |name| {
        name.starts_with("pytest_") || matches!(name, "__getattr__" | "setUpModule" | "tearDownModule")
    },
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
