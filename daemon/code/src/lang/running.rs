//! The ways in which a language and its test runners come to run code that nothing calls by name.

use std::ops::Range;

use crate::model::{RelPath, Words};

#[derive(Clone, Copy)]
pub struct Running {
    /// Methods that the language or its libraries call on any object, besides those of `Changes::is_implicit_method`.
    pub protocol_methods: Words,
    /// Naming a class as a type can make an object of it, as declaring a variable does.
    pub types_make_objects: bool,
    /// Functions that take the name of a member as a value.
    pub member_getters: Words,
    /// Functions that test a value against the types that are their second argument.
    pub type_tests: Words,
    /// Indexing an object gives the member of that name.
    pub indexes_members: bool,
    /// Functions that take the name of a module as a value.
    pub module_loaders: Words,
    /// Libraries that load the modules of an application, which they find by settings or by place.
    pub loading_libraries: Words,
    /// A test that spells one of these starts an application, whose framework finds code by routes and settings that
    /// cannot be followed.
    pub application_starters: Words,
    /// Functions of libraries that neither call what they are given nor load what it names.
    pub passive_functions: Words,
    /// Members that only describe a function or a class, so that reading or setting one is no use of that.
    pub descriptive_members: Words,
    /// A runner may load test code that nothing imports, such as a mock, by its place alone.
    pub loads_by_place: bool,
    /// The function of a module that answers for the names that the module lacks.
    pub module_fallback: Option<&'static str>,
    /// The stretches of a file's top level that run only when it is started as a program.
    pub program_only: fn(&str) -> Vec<Range<usize>>,
    /// A library renders the file, which it finds by a path that may be computed. So any test in its language may.
    pub is_rendered: bool,
    /// A manifest or a command line may make any function of a module the start of a program.
    pub starts_at_any_function: bool,
    /// Loading a module first loads the files that stand for the folders above it.
    pub loads_parents: bool,
    /// Whether a function of this name runs once its file is loaded.
    pub runs_on_load: fn(&str) -> bool,
    /// Members through which a class learns of its subclasses.
    pub subclass_finders: Words,
    /// An attribute is code that runs when its file is loaded, and is given what it stands on.
    pub has_decorators: bool,
    /// Attributes that hand what they stand on to nobody.
    pub inert_attributes: Words,
    /// Attributes that make a function a fixture, which a test asks for by the name of a parameter.
    pub fixture_attributes: Words,
    /// In the attributes of a fixture, these say that it runs unasked.
    pub unasked_fixture_words: Words,
    /// The stems of the files that a runner loads for each test in their folder or below it.
    pub folder_setup: Words,
    /// The stems of the files that a runner may be set to load for every test.
    pub suite_setup: Words,
    /// Whether a file of this name is code that sets up the build or the runner.
    pub is_configuration: fn(&str) -> bool,
    /// Whether code that uses this name may start a program.
    pub starts_programs: fn(&str) -> bool,
}

impl Running {
    /// Whether a change to the file counts as one to a setting.
    pub fn configures(&self, path: &RelPath) -> bool {
        (self.is_configuration)(path.file_name())
    }

    /// Whether a runner loads the file for the sake of other tests.
    pub fn sets_up(&self, path: &RelPath) -> bool {
        self.folder_setup.contains(&path.stem()) || self.suite_setup.contains(&path.stem())
    }

    /// For a language that has none of these ways.
    pub const PLAIN: Running = Running {
        protocol_methods: &[],
        types_make_objects: true,
        member_getters: &[],
        type_tests: &[],
        indexes_members: false,
        module_loaders: &[],
        loading_libraries: &[],
        application_starters: &[],
        passive_functions: &[],
        descriptive_members: &[],
        loads_by_place: true,
        module_fallback: None,
        program_only: |_| Vec::new(),
        is_rendered: false,
        starts_at_any_function: false,
        loads_parents: false,
        runs_on_load: |_| false,
        subclass_finders: &[],
        has_decorators: false,
        inert_attributes: &[],
        fixture_attributes: &[],
        unasked_fixture_words: &[],
        folder_setup: &[],
        suite_setup: &[],
        is_configuration: |_| false,
        starts_programs: |_| false,
    };
}
