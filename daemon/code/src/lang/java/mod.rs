//! Java.

pub(super) mod interop;
pub(super) mod library;
mod lower;
mod packaging;
pub(super) mod runner;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Member, Naming, Running, Testing};
use crate::model::uses::{ExprId, List};
use crate::model::{Name, SymbolKind, Words};
use crate::resolve::search::leads::{Candidate, Form};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Lookup, Meaning, Modules, NameKinds, Overloading, Overriding, Packages,
    Resolver, Semantics, SourceFile, SpecialRules, SymbolId, Unit, Value,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "java",
    files: FileKinds {
        aliases: &[],
        extensions: &["java"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "java",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::With(&["public", "protected"]),
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*Test", "*Tests", "*IT"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "toString" | "equals" | "hashCode"),
        inert_bases: &["Serializable"],
        is_required,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: Naming {
        label_marks: &[],
        keeps_fields_apart: true,
        type_names_file: true,
        // `@Tag("a")` gives the element `value`.
        is_seen_outside: |symbol, parent, text| {
            symbol.name == "value" && parent.is_some_and(|it| text.slice(it.signature).contains("@interface"))
        },
        ..Naming::PLAIN
    },
    running: Running {
        protocol_methods: &["finalize", "clone", "readObject", "writeObject", "readResolve", "writeReplace"],
        member_getters: &["getMethod", "getDeclaredMethod", "getMethods", "getDeclaredMethods"],
        module_loaders: &["forName", "loadClass", "ServiceLoader"],
        inert_attributes: &["Override", "Deprecated", "SuppressWarnings", "Nullable"],
        starts_programs: |name| matches!(name, "ProcessBuilder"),
        application_starters: APPLICATION_STARTERS,
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_java::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

pub(super) const FAMILY: Family = Family::new("java");
/// How qualified names begin. Any other unbound name in lower case is a variable.
pub(super) const PACKAGE_ROOTS: Words = &["java", "javax", "jakarta", "kotlin", "android", "com", "org", "net", "io"];

#[rustfmt::skip]
pub(super) const APPLICATION_STARTERS: Words = &[
    "SpringBootTest", "WebMvcTest", "WebFluxTest", "DataJpaTest", "DataJdbcTest", "DataMongoTest", "JdbcTest",
    "RestClientTest", "ContextConfiguration", "SpringJUnitConfig", "SpringExtension", "SpringRunner",
    "SpringJUnit4ClassRunner", "QuarkusTest", "QuarkusIntegrationTest", "MicronautTest", "HiltAndroidTest",
    "Robolectric", "RobolectricTestRunner", "AndroidJUnit4", "ActivityScenario", "ActivityScenarioRule",
    "createAndroidComposeRule", "testApplication", "withTestApplication",
];

static SEMANTICS: Semantics = Semantics {
    family: FAMILY,
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::MethodsApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::None,
    packages: Packages::Declared,
    has_closed_types: true,
    has_closed_namespaces: true,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_type_or_path(unit, name, PACKAGE_ROOTS),
    modules: Modules { packaging: Some(&packaging::PACKAGING), ..Modules::QUALIFIED_NAMES },
    library: &library::LIBRARY,
    special: &Rules,
};

struct Rules;

impl SpecialRules for Rules {
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        // A property of another language is read by a call.
        let is_property = candidate.symbol.kind.is_value() && !interop::is_java(candidate.unit);
        // So is a field that has generated accessors.
        let facts = &candidate.unit.facts;
        let has_accessors =
            || facts.uses.other_names.iter().any(|it| std::ptr::eq(facts.symbol(it.1), candidate.symbol));
        form.by_call_or_not(candidate).map(|may| may || is_property || has_accessors())
    }

    fn missing_member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        interop::generated_member(resolver, lookup, of, receiver)
    }

    fn last_resort(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
        let Value::Namespace(paths) = of else { return None };
        interop::in_file_class(resolver, lookup, paths)
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, _: List) -> Option<Value> {
        interop::property_value(resolver, unit, callee)
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        interop::other_spellings(resolver, symbol)
    }
}

/// A field of an interface is a constant.
fn is_required(member: &Member) -> Option<bool> {
    (member.symbol.kind == SymbolKind::Field && member.owner_kind == SymbolKind::Interface).then_some(false)
}
