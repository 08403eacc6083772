//! Finds what a request wants renamed: a symbol with its family, or a local variable.

use rustc_hash::FxHashSet;

use super::scopes::{binder_of, is_in_function, parameter, references_at};
use super::sense::{Sense, SymbolKey};
use super::spelling::word_of;
use super::{RenameOrder, family, names};
use crate::graph::{holds_members, resolve_at};
use crate::lang::Language;
use crate::model::uses::{Binding, BindingKind, DEFAULT_EXPORT, Expr, ScopeId};
use crate::model::{EdgeKind, RelPath, SymbolKind, Text};
use crate::servers::{ServerBinding, Servers, bindings_at};
use crate::symbols::{LookupError, Occurrence, Resolver, Target, lookup, primary_of};
use crate::workspace::{Definition, File};

pub(super) struct Renamed {
    /// The words that are exchanged, without marks.
    pub old: String,
    pub new: String,
    /// The same with their marks.
    pub old_name: String,
    pub new_name: String,
    pub language: &'static Language,
    /// Where it is defined.
    pub home: (File, u32),
    /// All definitions that have to keep one name, the one that was asked about first.
    pub family: Vec<Definition>,
    keys: FxHashSet<SymbolKey>,
    pub local: Option<Local>,
    pub is_member: bool,
    /// The definitions have the new name already, and only leftovers are still to be changed.
    pub is_finishing: bool,
    pub is_forced: bool,
}

/// A variable or a parameter that is no symbol.
pub(super) struct Local {
    pub scopes: Vec<(RelPath, ScopeId)>,
    /// If calls can name it: its function, and those that override that or are overridden by it.
    pub functions: FxHashSet<SymbolKey>,
}

enum Chosen {
    Symbol(Definition),
    Variable(File, Binding),
}

pub(super) fn key_of(definition: &Definition) -> SymbolKey {
    (definition.file.path.clone(), definition.index)
}

impl Renamed {
    pub fn find(servers: &Servers, resolver: &mut Resolver, order: &RenameOrder) -> Result<Renamed, LookupError> {
        let chosen = match lookup(resolver.snapshot, order.symbol)? {
            Target::Group(group) => Chosen::Symbol(group.primary().clone()),
            Target::File(_) => return Err(LookupError::new("this is a file; only symbols are renamed")),
            Target::Occurrence(occurrence) => chosen_at(servers, resolver, occurrence)?,
        };
        let (file, at, name, is_member) = match &chosen {
            Chosen::Symbol(definition) => {
                check_kind(resolver, definition)?;
                let (symbol, is_member) = (definition.symbol(), family::is_member(resolver, definition));
                (definition.file.clone(), symbol.name_span.start, symbol.name.to_string(), is_member)
            }
            Chosen::Variable(file, binding) => {
                (file.clone(), binding.at, resolver.load(file).uses().names.get(binding.name).to_owned(), false)
            }
        };
        let language = file.language.filter(|it| it.holds_code());
        let language = language.ok_or_else(|| LookupError::new("only names in code are renamed"))?;
        let new_name = order.new_name.trim();
        let old_name = match order.former_name {
            Some(_) if name != new_name => {
                return Err(LookupError::new(format_args!("with a former name, give the symbol `{new_name}` itself")));
            }
            Some(former) => former,
            None => &name,
        };
        if word_of(old_name).is_empty() || old_name.contains([' ', ':', '"', '\'', '`']) {
            return Err(LookupError::new(format_args!("`{old_name}` is not a single word, so it is not renamed")));
        }
        if let Some(fault) = names::fault(language, old_name, new_name, is_member, order.is_forced) {
            return Err(LookupError::new(fault));
        }
        let mut renamed = Renamed {
            old: word_of(old_name).into(),
            new: word_of(new_name).into(),
            old_name: old_name.into(),
            new_name: new_name.into(),
            language,
            home: (file, at),
            family: Vec::new(),
            keys: FxHashSet::default(),
            local: None,
            is_member,
            is_finishing: order.former_name.is_some(),
            is_forced: order.is_forced,
        };
        match chosen {
            Chosen::Symbol(definition) => renamed.include(resolver, vec![definition]),
            Chosen::Variable(file, binding) => renamed.local = Some(Local::of(resolver, &file, binding, &name)),
        }
        Ok(renamed)
    }

    /// Adds definitions, each with its own family.
    pub fn include(&mut self, resolver: &mut Resolver, mut definitions: Vec<Definition>) {
        definitions.retain(|it| !self.has(it));
        if !definitions.is_empty() {
            self.family = family::of(resolver, std::mem::take(&mut self.family).into_iter().chain(definitions));
            self.keys = self.family.iter().map(key_of).collect();
        }
    }

    /// Whether a definition has the old name, and can be renamed together with the others.
    pub fn could_include(&self, definition: &Definition) -> bool {
        let (symbol, language) = (definition.symbol(), definition.file.language);
        self.local.is_none()
            && symbol.name == self.old_name
            && symbol.kind != SymbolKind::Impl
            && language.is_some_and(|it| it.family() == self.language.family())
    }

    pub fn has(&self, definition: &Definition) -> bool {
        self.keys.contains(&key_of(definition))
    }

    pub fn has_key(&self, key: &SymbolKey) -> bool {
        self.keys.contains(key)
    }

    pub fn is_meant_by(&self, sense: &Sense) -> bool {
        sense.symbols.iter().any(|it| self.keys.contains(it))
    }

    /// What may join its name to others, if it is a field.
    pub fn field_joiner(&self) -> Option<&'static str> {
        let is_field = self.family.iter().any(|it| it.symbol().kind == SymbolKind::Field && !it.symbol().is_hoisted);
        self.language.naming.field_joiner.filter(|_| is_field)
    }

    /// Whether only one file can spell it.
    pub fn is_confined(&self) -> bool {
        self.local.as_ref().is_some_and(|it| it.functions.is_empty())
    }
}

impl Local {
    fn of(resolver: &mut Resolver, file: &File, binding: Binding, name: &str) -> Local {
        let unit = resolver.load(file);
        // One name may declare a variable in several scopes, as in each case of a switch.
        let twins = unit.uses().bindings_of(name).iter().filter(|it| it.at == binding.at);
        let scopes = twins.map(|it| (file.path.clone(), it.scope)).collect();
        let mut local = Local { scopes, functions: FxHashSet::default() };
        let is_keyword = || {
            let after =
                |text: &Text| text.as_str().get(binding.at as usize + name.len()..).map(|it| it.starts_with(':'));
            resolver.snapshot.text(file).is_ok_and(|text| after(&text) == Some(true))
        };
        let has_labels = file.language.is_some_and(|it| {
            !it.naming.label_marks.is_empty() && (!it.syntax.quirks.colon_marks_keyword || is_keyword())
        });
        let is_own = |it: &Definition| parameter(&unit, it.index, name).is_some_and(|it| it.scope == binding.scope);
        let function = resolver.definition_at(&unit, binding.at).filter(|it| has_labels && is_own(it));
        // Constructors need not agree with each other.
        let functions = match function {
            Some(function) if function.symbol().kind != SymbolKind::Constructor => family::of(resolver, [function]),
            other => Vec::from_iter(other),
        };
        for function in functions {
            if let Some(own) = parameter(&resolver.load(&function.file), function.index, name) {
                local.scopes.push((function.file.path.clone(), own.scope));
                local.functions.insert(key_of(&function));
            }
        }
        local
    }
}

fn chosen_at(servers: &Servers, resolver: &mut Resolver, occurrence: Occurrence) -> Result<Chosen, LookupError> {
    let (snapshot, Occurrence { file, span, definition }) = (resolver.snapshot, occurrence);
    if let Some(definition) = definition {
        return Ok(Chosen::Symbol(primary_of(snapshot, &definition)));
    }
    let (unit, text) = (resolver.load(&file), snapshot.text(&file)?);
    let (uses, word) = (unit.uses(), word_of(text.slice(span)));
    let used = || references_at(uses, span).find_map(|it| binder_of(&unit, it, uses.names.get(it.name)));
    let is_local = |it: &Binding| {
        let is_import =
            it.kind == BindingKind::Alias && uses.reference(it.value).is_none_or(|it| it.kind == EdgeKind::Import);
        // A framework may fill a parameter by its name.
        let is_wired = || {
            it.kind != BindingKind::Alias
                && !resolve_at(snapshot, &file, it.at).is_empty()
                && uses.reference_at(it.at).is_none()
        };
        it.symbol.is_none() && !is_import && is_in_function(uses, it.scope) && !is_wired()
    };
    let declared = uses.binding_at(span.start).filter(|it| !holds_members(uses.scope(it.scope).kind)).copied();
    if let Some(binding) = declared.or_else(used).filter(is_local) {
        return Ok(Chosen::Variable(file, binding));
    }
    let (known, leads): (Vec<_>, Vec<_>) =
        resolve_at(snapshot, &file, span.start).into_iter().partition(|it| !it.1.is_lead());
    let mut known = Vec::from_iter(known.into_iter().map(|it| it.0));
    if known.is_empty() {
        let bindings = bindings_at(servers, &file, span).unwrap_or_default();
        known.extend(bindings.iter().filter_map(ServerBinding::symbol).cloned());
    }
    let mut named = known.iter().filter(|it| word_of(&it.symbol().name) == word);
    match (named.next(), named.next()) {
        (Some(only), None) => Ok(Chosen::Symbol(primary_of(snapshot, only))),
        (None, _) if uses.binding_at(span.start).is_some_and(|it| holds_members(uses.scope(it.scope).kind)) => {
            Err(LookupError::new(format_args!(
                "`{word}` is a member of a variant or a nameless type, which is not renamed"
            )))
        }
        _ => {
            let message =
                format!("`{word}` is an alias here, a library's, or not known to mean one symbol; name the definition");
            Err(LookupError::with(
                message,
                known.into_iter().chain(leads.into_iter().map(|it| it.0)).take(12).collect(),
            ))
        }
    }
}

fn check_kind(resolver: &mut Resolver, definition: &Definition) -> Result<(), LookupError> {
    let (symbol, unit) = (definition.symbol(), resolver.load(&definition.file));
    let here = Vec::from_iter(unit.uses().references_in(symbol.name_span));
    let is_named_by_class = || {
        definition.qualified_name().ends_with(&format!("{0}.{0}", symbol.name))
            || definition.file.language.is_some_and(|it| it.syntax.constructor_names.contains(&symbol.name.as_str()))
    };
    let reason = match symbol.kind {
        SymbolKind::Constructor if is_named_by_class() => "a constructor has no name of its own; rename its class",
        SymbolKind::Impl => "this only adds to a type that is defined elsewhere",
        SymbolKind::Component | SymbolKind::Template => "this is named after its file, and files are not moved",
        SymbolKind::Route | SymbolKind::Key | SymbolKind::Heading | SymbolKind::Block => {
            "only names in code are renamed"
        }
        SymbolKind::Field if here.iter().any(|it| it.kind == EdgeKind::Inherit) => {
            "this field is named after its type; rename that"
        }
        SymbolKind::Module if here.iter().any(|it| matches!(unit.uses().expr(it.expr), Expr::Module { .. })) => {
            "this module is named after its file, and files are not moved"
        }
        _ if symbol.name == DEFAULT_EXPORT && symbol.parent.is_none() => "a default export has no name to change",
        _ => return Ok(()),
    };
    Err(LookupError::new(reason))
}
