//! Finds the definitions that a language server gives for the name at one place, and tells whether they confirm or rule
//! out that the name means a given symbol.

use super::build_output::{may_be_built_here, source_of, stem_of};
use super::{FileSpan, Servers, SiteLocation};
use crate::lsp::{Goal, Site};
use crate::model::uses::BindingKind;
use crate::model::{Span, SymbolKind};
use crate::resolve::{Overriding, Packages};
use crate::workspace::{Definition, File, Snapshot};

pub enum ServerBinding {
    Symbol(Definition),
    /// A variable, a parameter or whatever else has no symbol. It may hold anything.
    Local,
    Dependency {
        /// The file's name up to its first dot.
        stem: String,
        site: Site,
    },
}

/// What the name at `span` means. Empty if the server cannot tell, and none if no server answered.
pub fn bindings_at(servers: &Servers, file: &File, span: Span) -> Option<Vec<ServerBinding>> {
    let snapshot = servers.snapshot();
    let sites = servers.goto(Goal::Definition, file, span.start)?;
    let binding = |site: &Site| match servers.locate(site) {
        SiteLocation::Indexed(place) => match defined_at(snapshot, &place) {
            Some(definition) => Some(ServerBinding::Symbol(definition)),
            None if place.file.path == file.path && place.span.start == span.start => None,
            None if is_import(snapshot, &place) => None,
            None => Some(ServerBinding::Local),
        },
        SiteLocation::Unindexed(path) if may_be_built_here(snapshot, &path) => {
            source_of(snapshot, &defined_at(snapshot, &servers.open(site, file)?)?).map(ServerBinding::Symbol)
        }
        SiteLocation::Unindexed(path) => Some(ServerBinding::Dependency {
            stem: stem_of(&path.file_name()?.to_string_lossy()).into(),
            site: site.clone(),
        }),
        SiteLocation::Virtual => Some(ServerBinding::Dependency { stem: String::new(), site: site.clone() }),
        SiteLocation::Unknown => None,
    };
    Some(sites.iter().map(binding).collect::<Option<_>>().unwrap_or_default())
}

/// The symbol that a server means by a place: its name, or else all of its definition.
pub fn defined_at(snapshot: &Snapshot, place: &FileSpan) -> Option<Definition> {
    let facts = snapshot.facts(&place.file).ok().filter(|_| !is_module(place))?;
    let (symbols, span) = (&facts.symbols, place.span);
    let by_name = || symbols.iter().rposition(|symbol| symbol.name_span.contains(span.start));
    let as_a_whole = || {
        symbols.iter().position(|symbol| {
            span.encloses(symbol.name_span) && symbol.span.start <= span.start && span.end <= symbol.span.end + 1
        })
    };
    let index = by_name().or_else(as_a_whole)? as u32;
    Some(Definition { file: place.file.clone(), facts, index })
}

/// A server that cannot follow an import binds the name to the import itself.
pub fn is_import(snapshot: &Snapshot, place: &FileSpan) -> bool {
    !is_module(place)
        && snapshot.facts(&place.file).is_ok_and(|facts| {
            let at = place.span.start;
            facts.import_spans.iter().any(|span| span.contains(at))
                || facts.uses.bindings.iter().any(|it| it.at == at && it.kind == BindingKind::Alias)
        })
}

/// Servers point to a module by an empty range at its start, or by all of its text.
fn is_module(FileSpan { file, span }: &FileSpan) -> bool {
    span.start == 0 && (span.is_empty() || u64::from(span.end) >= file.stamp.size)
}

impl ServerBinding {
    pub fn symbol(&self) -> Option<&Definition> {
        match self {
            ServerBinding::Symbol(definition) => Some(definition),
            _ => None,
        }
    }

    pub fn is(&self, target: &Definition) -> bool {
        self.symbol().is_some_and(|bound| bound == target || is_stub_of(bound, target) || constructs(bound, target))
    }

    /// rust-analyzer stops at the trait's own method when it cannot choose the `impl`, as where a type is unknown.
    pub fn is_trait_method(&self, servers: &Servers, asked: &File) -> bool {
        let definition = match self {
            _ if asked.language.is_none_or(|language| language.semantics.overriding != Overriding::ByBlock) => None,
            ServerBinding::Symbol(definition) => Some(definition.clone()),
            ServerBinding::Dependency { site, .. } => {
                servers.open(site, asked).and_then(|it| defined_at(servers.snapshot(), &it))
            }
            ServerBinding::Local => None,
        };
        // The grammar does not know the standard library's `const trait`, whose methods so have no parent.
        let is_in_trait = |method: &Definition| method.parent().is_some_and(|it| it.symbol().kind == SymbolKind::Trait);
        definition.is_some_and(|method| method.symbol().is_declaration || is_in_trait(&method))
    }

    /// Whether a name with this binding cannot mean `target`. It takes more to rule out a known use than a lead,
    /// since syntax follows the value of a variable and a server's definition does not.
    pub fn rules_out(&self, target: &Definition, is_lead: bool) -> bool {
        match self {
            ServerBinding::Symbol(other) if is_variant_of(other, target) => false,
            ServerBinding::Symbol(other) => {
                let (other, target) = (other.symbol(), target.symbol());
                let may_hold_it =
                    matches!(other.kind, SymbolKind::Variable | SymbolKind::Constant) && !target.kind.is_value();
                is_lead || (other.name == target.name && !may_hold_it)
            }
            ServerBinding::Local => is_lead,
            // It may be an installed copy of this very file.
            ServerBinding::Dependency { stem, .. } => stem != stem_of(target.file.path.file_name()),
        }
    }
}

fn constructs(constructor: &Definition, class: &Definition) -> bool {
    constructor.symbol().kind == SymbolKind::Constructor && constructor.parent().as_ref() == Some(class)
}

/// As `shop.pyi` is of `shop.py`, and `shop.d.ts` of `shop.js`.
pub fn is_stub_of(stub: &Definition, code: &Definition) -> bool {
    let (stub_path, code_path) = (&stub.file.path, &code.file.path);
    stub.file.language.is_some_and(|it| it.files.stub_endings.iter().any(|ending| stub_path.as_str().ends_with(ending)))
        && stub_path != code_path
        && stub_path.folder() == code_path.folder()
        && stem_of(stub_path.file_name()) == stem_of(code_path.file_name())
        && stub.qualified_name() == code.qualified_name()
}

/// Whether the two are one symbol under different conditions, of which a server sees only the one that holds here.
pub fn is_variant_of(one: &Definition, other: &Definition) -> bool {
    let Some(language) = one.file.language.filter(|it| it.fragments.has_conditional_twins) else { return false };
    let are_neighbours = match language.semantics.packages {
        Packages::Folders => one.file.path.folder() == other.file.path.folder(),
        _ => one.file.path == other.file.path && one.symbol().parent == other.symbol().parent,
    };
    are_neighbours && one.qualified_name() == other.qualified_name()
}
