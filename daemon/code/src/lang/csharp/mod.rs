//! C#.

mod calls;
mod conversions;
mod extensions;
mod imports;
mod library;
mod lower;
mod members;
mod names;
mod overloads;
mod packaging;
mod parse;
mod parts;
mod projects;
mod runner;
mod sites;
mod special;
#[cfg(test)]
mod tests;
mod usings;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Class, Interface, Module, Struct};
use crate::model::{Span, Symbol, Text, Words};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::signature::{angled, tokens};
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "csharp",
    files: FileKinds {
        aliases: &["c#", "cs"],
        extensions: &["cs", "csx"],
        names: &[],
        claims: None,
        generated_endings: &[".g.cs", ".designer.cs"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "csharp",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"",
        visibility: Visibility::With(&["public", "protected", "internal"]),
        parts: Parts { kinds: &[Module], words: &["partial"], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &["Test", "TestCase", "TestMethod", "DataTestMethod", "Fact", "Theory"],
        quirks: Quirks { has_flat_directives: true, type_variant: arity, ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments {
        joining: Joining::Marked,
        across_files: &[Class, Struct, Interface],
        manifest: Some(".csproj"),
        type_arguments: Some(type_arguments),
        has_conditional_twins: false,
    },
    testing: Testing {
        files: &["*Test", "*Tests"],
        folders: &[],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "ToString" | "Equals" | "GetHashCode"),
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: true,
        has_global_names: true,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        protocol_methods: PROTOCOL_METHODS,
        member_getters: &["GetMethod", "GetMethods", "InvokeMember"],
        module_loaders: TYPE_FINDERS,
        starts_programs: |name| matches!(name, "Process"),
        application_starters: APPLICATION_STARTERS,
        ..Running::PLAIN
    },
}];

/// What `using`, `foreach`, `await`, patterns, collection expressions and operators call.
#[rustfmt::skip]
const PROTOCOL_METHODS: Words = &["Dispose", "DisposeAsync", "GetEnumerator", "GetAsyncEnumerator", "MoveNext",
    "MoveNextAsync", "GetAwaiter", "GetResult", "Deconstruct", "Slice", "Add", "this", "operator"];

/// What makes objects of types that nothing names, mostly by searching an assembly for handlers or services.
#[rustfmt::skip]
const TYPE_FINDERS: Words = &["Activator", "GetTypes", "GetExportedTypes", "DefinedTypes", "ExportedTypes",
    "AddMediatR", "AddMediator", "AddAutoMapper", "AddMaps", "AddValidatorsFromAssembly",
    "AddValidatorsFromAssemblyContaining", "ApplyConfigurationsFromAssembly", "AddConsumers", "RegisterAssemblyTypes",
    "RegisterAssemblyModules", "AddClasses"];

/// Those of ASP.NET Core, Aspire, Alba and FastEndpoints, and the drivers of browsers.
#[rustfmt::skip]
const APPLICATION_STARTERS: Words = &["WebApplicationFactory", "TestServer(", "TestServer ", "TestServer>",
    "DistributedApplicationTestingBuilder", "DistributedApplicationFactory", "AlbaHost", "AppFixture<", "Playwright",
    "PageTest", "IWebDriver"];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), parse::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("csharp"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::LikeClass,
    extensions: Extensions::Parts,
    packages: Packages::Nested,
    has_closed_types: true,
    has_closed_namespaces: true,
    predeclared: &[],
    unbound: names::unbound,
    modules: Modules { other_names: imports::names, packaging: Some(&packaging::PACKAGING), ..Modules::NONE },
    library: &library::LIBRARY,
    special: &special::Rules,
};

/// `Cart` and `Cart<T>` are different types, and the names of type parameters do not matter.
fn arity(list: &[&str]) -> String {
    list.iter().copied().filter(|&word| matches!(word, "<" | ",")).collect()
}

fn type_arguments(syntax: &Syntax, text: &Text, symbol: &Symbol) -> Vec<String> {
    let after_name = Span { start: symbol.name_span.end, end: symbol.signature.end.max(symbol.name_span.end) };
    vec![arity(&angled(tokens(syntax, text.slice(after_name)).map(|token| token.text)))]
}
