//! Looks up names as users write them, such as `Cart.total` or `Cart::total`, and orders the definitions that share
//! one.

use rustc_hash::FxHashSet;

use super::group::group_of;
use crate::model::{RelPath, Role, SymbolKind};
use crate::syntax::signature::is_word;
use crate::workspace::{Definition, File, Snapshot};

/// Once there is enough to show, no more than this many files are read to count and rank the rest.
const MAX_FILES_COUNTED: usize = 200;

/// The parts of `Cart.total`, `Cart::total`, `Cart#total`, `Cart->total`, `Shop\Cart::total()`, `Cart.add:count:` or `-[Cart total]`.
pub fn segments(name: &str) -> Vec<&str> {
    let message = name.trim_start_matches(['-', '+']).strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    if let Some((class, selector)) = message.and_then(|it| it.split_once(' ')) {
        return vec![class, selector];
    } else if name.ends_with(':') && !name.ends_with("::") && name.starts_with(char::is_alphabetic) {
        return name.split('.').collect();
    }
    let mut segments = Vec::new();
    let mut rest = name.strip_suffix("()").filter(|rest| !rest.ends_with("operator")).unwrap_or(name);
    // A mark that begins a segment belongs to it, as in `Cart.#count`.
    while let Some((at, _)) = rest.match_indices(['.', ':', '#', '\\']).find(|&(at, mark)| at > 0 || mark != "#") {
        segments.push(&rest[..at]);
        rest = &rest[at + 1..];
    }
    let member = rest.split_once("->").filter(|(class, _)| class.chars().all(is_word) && *class != "operator");
    segments.extend(member.map_or(vec![rest], |(class, member)| vec![class, member]));
    segments.retain(|segment| !segment.is_empty());
    if segments.len() > 1 && segments[0] == "crate" {
        segments.remove(0);
    }
    segments
}

/// Whether `qualifiers` end with the definition's nearest parents. Any that are left must name its folders or file.
pub fn is_qualified_by<Q>(definition: &Definition, qualifiers: &[Q], fits: impl Fn(&Q, &str) -> bool) -> bool {
    if qualifiers.is_empty() {
        return true;
    }
    let name = definition.qualified_name();
    let parents = segments(&name[..name.len() - definition.symbol().name.len()]);
    let (in_path, in_file) = qualifiers.split_at(qualifiers.len().saturating_sub(parents.len()));
    in_file.iter().rev().zip(parents.iter().rev()).all(|(qualifier, parent)| fits(qualifier, parent))
        && is_qualified_by_path(&definition.file.path, in_path, fits)
}

/// Whether `qualifiers` name folders of a path or its file, in their order.
pub fn is_qualified_by_path<Q>(path: &RelPath, qualifiers: &[Q], fits: impl Fn(&Q, &str) -> bool) -> bool {
    let mut modules = path.folder().split('/').chain([path.stem()]);
    qualifiers.iter().all(|qualifier| modules.any(|module| fits(qualifier, &module.replace('-', "_"))))
}

/// The definitions in one file that have exactly this bare name, as their own or as another.
pub fn definitions_named(snapshot: &Snapshot, file: &File, name: &str) -> Vec<Definition> {
    let mut named = definitions_where(snapshot, file, |other| other == name);
    if let Ok(facts) = snapshot.facts(file) {
        let also = facts.uses.symbols_also_named(name);
        named.extend(also.map(|index| Definition { file: file.clone(), facts: facts.clone(), index }));
    }
    named
}

pub fn definitions_where(snapshot: &Snapshot, file: &File, is_wanted: impl Fn(&str) -> bool) -> Vec<Definition> {
    let Ok(facts) = snapshot.facts(file) else { return Vec::new() };
    let wanted = (0..).zip(&facts.symbols).filter(|(_, symbol)| is_wanted(&symbol.name));
    wanted.map(|(index, _)| Definition { file: file.clone(), facts: facts.clone(), index }).collect()
}

/// Collects definitions, without reading thousands of files for a name such as `main`.
pub struct DefinitionCollector {
    pub definitions: Vec<Definition>,
    /// Whether files were left unread, so that there may be more.
    pub is_cut_short: bool,
    enough: usize,
    files_read: usize,
}

impl DefinitionCollector {
    pub fn new(enough: usize) -> DefinitionCollector {
        DefinitionCollector { definitions: Vec::new(), is_cut_short: false, enough, files_read: 0 }
    }

    /// Adds what `pick` finds in each file, production code first. What one call adds is ranked.
    pub fn add(&mut self, snapshot: &Snapshot, mut files: Vec<File>, pick: impl Fn(&File) -> Vec<Definition>) {
        let earlier = self.definitions.len();
        files.sort_by_key(|file| role_rank(file.role));
        for file in &files {
            self.is_cut_short |=
                self.files_read >= MAX_FILES_COUNTED && self.definitions.len() > self.enough || snapshot.is_cancelled();
            if self.is_cut_short {
                break;
            }
            self.files_read += 1;
            self.definitions.extend(pick(file));
        }
        self.definitions[earlier..].sort_by_cached_key(rank);
    }

    /// Leaves out the `impl` blocks, if anything else was found: a type's name means the type.
    pub fn prefer_types(&mut self) {
        self.drop_unless_alone(|definition| definition.symbol().kind == SymbolKind::Impl);
    }

    pub fn drop_unless_alone(&mut self, is_lesser: impl Fn(&Definition) -> bool) {
        if !self.definitions.iter().all(&is_lesser) {
            self.definitions.retain(|definition| !is_lesser(definition));
        }
    }

    /// The primary fragments of the best groups, and the number of definitions that belong to none of those.
    pub fn best(&self, snapshot: &Snapshot) -> (Vec<Definition>, usize) {
        let (mut primaries, mut covered, mut others) = (Vec::new(), FxHashSet::default(), 0);
        for definition in &self.definitions {
            if covered.contains(definition) {
                continue;
            } else if primaries.len() == self.enough {
                others += 1;
            } else {
                let group = group_of(snapshot, definition);
                primaries.push(group.primary().clone());
                covered.extend(group.fragments);
            }
        }
        (primaries, others)
    }
}

fn role_rank(role: Role) -> u8 {
    match role {
        Role::Source => 0,
        Role::Example => 1,
        Role::Test => 2,
        Role::Generated => 3,
        Role::Docs | Role::Data | Role::Minified => 4,
    }
}

/// Lower is likelier to be meant.
fn rank(definition: &Definition) -> impl Ord + use<> {
    let (symbol, file) = (definition.symbol(), &definition.file);
    let kind = match symbol.kind {
        kind if kind.is_type() => 0,
        kind if kind.is_callable() => 1,
        SymbolKind::Constant | SymbolKind::Variable => 2,
        _ => 3,
    };
    let role = role_rank(if symbol.is_test { Role::Test } else { file.role });
    let is_local = definition.parent().is_some_and(|parent| parent.symbol().kind.is_callable());
    let depth = definition.facts.chain(definition.index).count();
    (role, is_local, kind, symbol.is_declaration, !symbol.is_public, depth, file.path.as_str().matches('/').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_languages_way_to_qualify_a_name_is_read() {
        for name in
            ["Cart.total", "Cart::total", "Cart#total", r"\Cart::total()", "-[Cart total]", "crate::Cart::total"]
        {
            assert_eq!(segments(name), ["Cart", "total"], "{name}");
        }
        assert_eq!(segments("Cart.add:count:"), ["Cart", "add:count:"]);
        assert_eq!(segments("Cart.#count"), ["Cart", "#count"]);
        assert_eq!(segments("Less::operator()"), ["Less", "operator()"]);
    }
}
