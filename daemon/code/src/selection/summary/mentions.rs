//! Gives each part of a file the names that it uses, traced through the file's scopes and imports.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::computed::{self, is_computed, line_start, module_key};
use super::{Key, Mention, Owner, Part, PartIndex, PartKind, Path, Root, TOP, UseSummary, key};
use crate::lang::Language;
use crate::model::uses::{
    Binding, BindingKind, Expr, ExprId, FILE_SCOPE, NameId, ScopeId, ScopeKind, UNKNOWN, Usage, Uses,
};
use crate::model::{FileFacts, Role, SymbolKind, Text};
use crate::resolve::{Exports, Extensions, Locals};

/// Aliases of aliases are followed this far, which also ends a cycle of them.
const MAX_ALIAS_STEPS: u32 = 6;
/// A name with more bindings in one scope is sought by its spelling instead.
const MAX_BINDINGS: usize = 16;
/// A string is taken for the argument of a function that stands at most this far before it.
const MAX_GETTER_BYTES: usize = 80;
/// An attribute that says where a module lies stands at most this far before the import.
const MAX_ATTRIBUTE_BYTES: usize = 400;

struct Reader<'a> {
    summary: &'a mut UseSummary,
    language: &'a Language,
    facts: &'a FileFacts,
    uses: &'a Uses,
    text: &'a str,
    modules: FxHashMap<NameId, u32>,
    /// The class that each scope is the inside of.
    classes: FxHashMap<ScopeId, PartIndex>,
    /// The names of classes that a value is only tested against.
    tested_types: FxHashSet<ExprId>,
    /// Whether the file may ask for a member by a computed name.
    gets_members: bool,
    /// What belongs to the last part, which is then the [`PartKind::Program`].
    program: Vec<Range<usize>>,
}

pub(super) fn read(summary: &mut UseSummary, role: Role, language: &Language, facts: &FileFacts, text: &Text) {
    let (uses, running, text) = (&facts.uses, &language.running, text.as_str());
    let mut getters = running.member_getters.iter().chain(running.module_loaders);
    let gets_members = running.indexes_members || getters.any(|name| uses.names.find(name).is_some());
    let class = |binding: &Binding| {
        let (Expr::Scope(scope), part) = (uses.expr(binding.value), summary.part_of[binding.symbol? as usize]) else {
            return None;
        };
        (summary.parts[part as usize].symbol == binding.symbol).then_some((scope, part))
    };
    let (classes, (modules, tested_types)) = (uses.bindings.iter().filter_map(class).collect(), Default::default());
    // A script of tests may run them from there.
    let program = if summary.holds_tests { Vec::new() } else { (running.program_only)(text) };
    summary.parts.extend(program.first().map(|_| Part { kind: PartKind::Program, ..Part::default() }));
    let mut reader =
        Reader { summary, language, facts, uses, text, modules, classes, tested_types, gets_members, program };
    if role == Role::Test && running.application_starters.iter().any(|starter| text.contains(starter)) {
        reader.add(TOP, Mention::StartsApplication);
    }
    // Only the whole of a dotted name is read, and an import is no use.
    let mut is_skipped = vec![false; uses.exprs.len()];
    for expr in &uses.exprs {
        match *expr {
            Expr::Member { of, usage, .. } if usage != Usage::Keyword => is_skipped[of as usize] = true,
            Expr::Module { specifier, at, .. } => reader.import(specifier, at),
            Expr::Call { callee, arguments }
                if uses.last_name(callee).is_some_and(|it| running.type_tests.contains(&it)) =>
            {
                match uses.list(arguments).get(1).map(|&types| (types, uses.expr(types))) {
                    Some((_, Expr::Tuple(types))) => reader.tested_types.extend(uses.list(types)),
                    one => reader.tested_types.extend(one.map(|(class, _)| class)),
                }
            }
            _ => {}
        }
    }
    for binding in &uses.bindings {
        is_skipped[binding.value as usize] |= binding.kind == BindingKind::Alias;
        reader.binding(binding);
    }
    for glob in &uses.globs {
        is_skipped[glob.module as usize] = true;
        let paths = reader.paths(glob.module);
        reader.summary.globs.extend(paths);
    }
    (0..).zip(is_skipped).filter(|(_, is_skipped)| !is_skipped).for_each(|(expr, _)| reader.expr(expr));
    let pieces = computed::pieces(language.family(), text, gets_members).into_iter();
    for (at, piece) in pieces.chain(computed::quoted_names(language, text)) {
        reader.add(reader.part_at(at), piece);
    }
    reader.indexed_selves();
    for (index, part) in (0..).zip(&mut summary.parts) {
        part.mentions.sort_unstable();
        part.mentions.dedup();
        part.mentions.shrink_to_fit();
        if part.symbol.is_some() && part.owner == Owner::None {
            summary.exports.push((part.key, Path::of(Root::Part(index))));
        }
    }
    summary.exports.sort_unstable();
    summary.exports.dedup();
}

impl Path {
    fn of(root: Root) -> Path {
        Path { root, names: Box::default() }
    }
}

impl<'a> Reader<'a> {
    fn key(&self, name: NameId) -> Key {
        key(self.language.family(), self.uses.names.get(name))
    }

    fn part_at(&self, offset: u32) -> PartIndex {
        self.facts.symbol_at(offset).map_or_else(|| self.top_at(offset), |symbol| self.summary.part_of[symbol as usize])
    }

    /// The part that runs a definition or a statement at the top level.
    fn top_at(&self, offset: u32) -> PartIndex {
        let is_in_program = self.program.iter().any(|stretch| stretch.contains(&(offset as usize)));
        if is_in_program { self.summary.parts.len() as PartIndex - 1 } else { TOP }
    }

    /// Whether what stands at an offset is the first argument of a function that does nothing with it.
    fn is_passed_in_vain(&self, offset: usize) -> bool {
        let Some(call) = self.text[..offset].trim_end_matches(['"', '\'']).strip_suffix('(') else { return false };
        let function = call.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        self.language.running.passive_functions.contains(&function)
    }

    fn add(&mut self, part: PartIndex, mention: Mention) {
        self.summary.parts[part as usize].mentions.push(mention);
    }

    fn add_paths(&mut self, part: PartIndex, expr: ExprId, mention: fn(Path) -> Mention) {
        self.paths(expr).into_iter().for_each(|path| self.add(part, mention(path)));
    }

    fn after(&self, name: NameId, at: u32) -> &'a str {
        self.text.get(at as usize + self.uses.names.get(name).len()..).unwrap_or_default()
    }

    fn import(&mut self, specifier: NameId, at: u32) {
        let library = self.uses.names.get(specifier).split(['.', '/']).next().unwrap_or_default();
        if self.language.running.loading_libraries.contains(&library) {
            self.add(TOP, Mention::LoadsAnyModule);
        }
        let before = self.text.get(..at as usize).unwrap_or_default();
        let context = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_ATTRIBUTE_BYTES))..];
        self.summary.import_context = FxBuildHasher.hash_one((self.summary.import_context, context));
        let all = &mut self.summary.modules;
        let module = *self.modules.entry(specifier).or_insert_with(|| {
            all.push((self.uses.names.get(specifier).into(), at));
            all.len() as u32 - 1
        });
        self.add(self.part_at(at), Mention::Import(Path::of(Root::Module(module))));
    }

    fn binding(&mut self, binding: &Binding) {
        let (part, name) = (self.part_at(binding.at), self.key(binding.name));
        if self.language.semantics.extensions == Extensions::Parts
            && let ScopeKind::Extension { implements: UNKNOWN, .. } = self.uses.scope(binding.scope).kind
        {
            self.summary.parts[part as usize].extension_names.push(name);
        }
        // A constant may have its type from one before it, without a word of its own.
        if let Expr::Instance(class) = self.uses.expr(binding.value)
            && binding.symbol.is_some_and(|it| self.facts.symbol(it).kind == SymbolKind::Constant)
        {
            self.add_paths(part, class, Mention::Use);
        }
        if binding.kind == BindingKind::Alias {
            // An object that holds a function may be handed to anyone.
            let is_in_object = matches!(self.uses.scope(binding.scope).kind, ScopeKind::Type { .. });
            for path in self.paths(binding.value) {
                let is_exported = binding.scope == FILE_SCOPE || self.summary.parts[part as usize].symbol.is_none();
                self.summary.exports.extend(is_exported.then(|| (name, path.clone())));
                self.add(part, if is_in_object { Mention::Use(path) } else { Mention::Import(path) });
            }
        } else if binding.scope == FILE_SCOPE && self.summary.parts[part as usize].symbol.is_some() {
            self.summary.exports.push((name, Path::of(Root::Part(part))));
        } else if binding.symbol.is_none() && !self.language.running.fixture_attributes.is_empty() {
            let around = &self.summary.parts[part as usize];
            let is_parameter = around.symbol.is_some_and(|it| self.facts.symbol(it).signature.contains(binding.at));
            if is_parameter && (around.is_test || !around.fixture_names.is_empty()) {
                self.add(part, Mention::Fixture(name));
            }
        }
    }

    fn expr(&mut self, expr: ExprId) {
        match self.uses.expr(expr) {
            Expr::Name { usage: Usage::Keyword, .. } | Expr::Member { usage: Usage::Keyword, .. } => {}
            Expr::Member { name, at, .. } if self.only_describes(name, at) => {}
            Expr::Name { name, at, usage, .. } | Expr::Member { name, at, usage, .. } => {
                self.dotted_name(expr, name, at, usage);
            }
            // Such as `await import("./cart")`, whose value goes anywhere.
            Expr::Module { at, .. } if self.language.semantics.modules.exports == Exports::Marked => {
                let is_statement = self.facts.import_spans.iter().any(|span| span.contains(at));
                if !is_statement {
                    self.add_paths(self.part_at(at), expr, Mention::Use);
                }
            }
            Expr::Text { name, at } => self.string(name, at),
            Expr::Call { callee, arguments } => self.call(self.uses.head(callee), self.uses.list(arguments)),
            _ => {}
        }
    }

    /// Whether the top level reads or sets a member that says nothing of what its owner does.
    fn only_describes(&self, member: NameId, at: u32) -> bool {
        self.language.running.descriptive_members.contains(&self.uses.names.get(member))
            && self.part_at(at) == TOP
            && !self.summary.holds_tests
    }

    fn dotted_name(&mut self, expr: ExprId, name: NameId, at: u32, usage: Usage) {
        let (running, index, after) = (&self.language.running, self.part_at(at), self.after(name, at));
        let part = &self.summary.parts[index as usize];
        let symbol = part.symbol.map(|symbol| self.facts.symbol(symbol));
        let is_in_attribute = symbol.is_some_and(|it| it.signature.start <= at && at < it.name_span.start);
        let is_decorator = running.has_decorators && is_in_attribute && self.follows_at_sign(at);
        let is_function = part.kind == PartKind::Function;
        let runs_on_load = is_decorator || usage == Usage::Call && (!is_function || is_in_attribute);
        let is_inert = running.inert_attributes.contains(&self.uses.names.get(name));
        let mention = match usage {
            Usage::Inherit if !is_function => {
                let is_inert = self.language.changes.inert_bases.contains(&self.uses.names.get(name));
                if is_inert { Mention::Use } else { Mention::Base }
            }
            // A framework may make what a field, or a function that it is given, declares.
            Usage::Type if !running.types_make_objects && is_function && !part.is_marked => Mention::Annotation,
            _ if self.tested_types.contains(&expr) => Mention::TypeTest,
            _ if is_decorator && !is_inert => Mention::Decorator,
            _ => Mention::Use,
        };
        let is_indexed = running.indexes_members && after.strip_prefix('[').is_some_and(is_computed);
        let top = self.top_at(at);
        self.summary.parts[index as usize].calls_on_load |=
            runs_on_load && !is_function && !is_in_attribute && top == TOP;
        for path in self.paths(expr) {
            if runs_on_load && index != top {
                self.add(top, Mention::Use(path.clone()));
            }
            if is_indexed {
                self.add(index, Mention::AnyMember(path.clone()));
            }
            self.add(index, mention(path));
        }
        for link in self.uses.receivers(expr).take(MAX_ALIAS_STEPS as usize) {
            let (Expr::Name { name, at, .. } | Expr::Member { name, at, .. }) = self.uses.expr(link) else { break };
            let (spelled, after) = (self.uses.names.get(name), self.after(name, at));
            if is_function && computed::stores(after) {
                self.add(index, Mention::Store(self.key(name)));
            }
            if (running.starts_programs)(spelled) {
                self.add(index, Mention::StartsProgram);
            }
            if running.module_loaders.contains(&spelled) {
                self.module_loader(index, after);
            }
        }
    }

    fn module_loader(&mut self, part: PartIndex, after: &str) {
        match after.strip_prefix('(').filter(|argument| !is_computed(argument)) {
            Some(literal) => {
                let name = line_start(literal.trim_start()).split(['"', '\'', '`']).nth(1).unwrap_or_default();
                self.add(part, Mention::ModuleText(module_key(self.language.family(), name)));
            }
            None => self.add(part, Mention::LoadsAnyModule),
        }
    }

    /// Whether the dotted name whose last part is at an offset stands right after an `@`.
    fn follows_at_sign(&self, at: u32) -> bool {
        let before = self.text.get(..at as usize).unwrap_or_default();
        before.trim_end_matches(|it: char| it.is_alphanumeric() || "_.".contains(it)).ends_with('@')
    }

    fn string(&mut self, name: NameId, at: u32) {
        let (part, name, family) = (self.part_at(at), self.key(name), self.language.family());
        let before = self.text.get(..at as usize).unwrap_or_default();
        let start = before.trim_end_matches(|it: char| it.is_alphanumeric() || "_.:#".contains(it)).len();
        if self.is_passed_in_vain(start) {
            return;
        }
        let qualifier = before[start..].trim_end_matches(['.', ':', '#']);
        self.add(part, Mention::Text(name));
        let line =
            before[before.ceil_char_boundary(before.len().saturating_sub(MAX_GETTER_BYTES))..].rsplit('\n').next();
        let is_got = self.language.running.member_getters.iter().any(|it| line.is_some_and(|line| line.contains(it)));
        let is_in_table = !matches!(self.summary.parts[part as usize].kind, PartKind::Function | PartKind::Top);
        let may_be_got = is_in_table || self.summary.holds_tests || self.language.changes.has_global_names;
        if self.gets_members && (is_got || may_be_got) || !qualifier.is_empty() {
            self.add(part, Mention::GlobalText(name));
        }
        if !qualifier.is_empty() {
            let whole = line_start(&self.text[start..]).split(['"', '\'', '`', ':']).next().unwrap_or_default();
            self.add(part, Mention::ModuleText(module_key(family, whole)));
        }
        if self.summary.parts[part as usize].is_test || part == TOP && self.summary.holds_tests {
            self.add(part, Mention::Fixture(name));
        }
    }

    fn call(&mut self, callee: ExprId, arguments: &[ExprId]) {
        let (Expr::Name { name, at, .. } | Expr::Member { name, at, .. }) = self.uses.expr(callee) else { return };
        let part = self.part_at(at);
        if self.language.running.member_getters.contains(&self.uses.names.get(name)) {
            let inside = line_start(self.after(name, at));
            let (object, member) = match self.uses.expr(callee) {
                Expr::Member { of, .. } => (Some(of), inside.get(1..)),
                _ => (arguments.first().copied(), inside.split_once(',').map(|(_, member)| member)),
            };
            // A name with a literal piece is followed by that piece.
            if !member.is_some_and(|member| member.split([',', ')']).next().unwrap_or(member).contains(['"', '\''])) {
                match object.filter(|&object| !self.is_self(object)) {
                    Some(object) => {
                        let owners = [object].into_iter().chain(self.class_made(object));
                        owners.for_each(|owner| self.add_paths(part, owner, Mention::AnyMember));
                    }
                    None => self.any_own_member(part),
                }
            }
        }
        if self.language.running.passive_functions.contains(&self.uses.names.get(name)) {
            return;
        }
        let classes = Vec::from_iter(arguments.iter().filter_map(|&argument| self.class_made(argument)));
        for class in classes.into_iter().flat_map(|class| self.paths(class)).collect::<Vec<_>>() {
            for callee in self.paths(callee).into_iter().filter(|path| matches!(path.root, Root::Module(_))) {
                self.add(part, Mention::Handed { class: class.clone().into(), callee: callee.into() });
            }
        }
    }

    /// The value of an expression, or what was last given to the variable that it is.
    fn value_of(&self, expr: ExprId) -> Expr {
        let Expr::Name { name, scope, .. } = self.uses.expr(expr) else { return self.uses.expr(expr) };
        let binding = self.uses.scopes_from(scope).find_map(|scope| self.uses.bindings_in(name, scope).last());
        binding.map_or(Expr::Unknown, |binding| self.uses.expr(binding.value))
    }

    fn is_self(&self, expr: ExprId) -> bool {
        matches!(self.value_of(expr), Expr::This(_) | Expr::TypeOf(_))
    }

    fn class_made(&self, argument: ExprId) -> Option<ExprId> {
        let value = match self.value_of(argument) {
            Expr::New(call) => self.uses.expr(call),
            value => value,
        };
        match value {
            Expr::Call { callee: class, .. } | Expr::Instance(class) => Some(self.uses.head(class)),
            _ => None,
        }
    }

    /// Any member of the class that a part belongs to may be asked for, or else any symbol of the file.
    fn any_own_member(&mut self, part: PartIndex) {
        let path = match self.summary.parts[part as usize].owner {
            Owner::Part(class) => Path::of(Root::Part(class)),
            Owner::Named(name) => Path { root: Root::Unbound, names: [name].into() },
            Owner::None => Path::of(Root::Part(TOP)),
        };
        self.add(part, Mention::AnyMember(path));
    }

    /// `this[kind]`, and loaders that are keywords. Neither is a name in the facts.
    fn indexed_selves(&mut self) {
        if !self.language.running.indexes_members {
            return;
        }
        let text = self.text;
        for (at, word) in text.match_indices("this[").chain(text.match_indices("import(")) {
            let (part, inside) = (self.part_at(at as u32), &text[at + word.len()..]);
            match word.ends_with('[') {
                _ if !is_computed(inside) => {}
                true if inside.starts_with(['"', '\'', '`']) && !inside.starts_with("`$") => {}
                true => self.any_own_member(part),
                false => self.add(part, Mention::LoadsAnyModule),
            }
        }
    }

    fn paths(&self, expr: ExprId) -> Vec<Path> {
        let mut paths = Vec::new();
        self.trace(expr, &[], 0, &mut paths);
        paths
    }

    /// Adds what an expression may mean, with `rest` after it.
    fn trace(&self, mut expr: ExprId, rest: &[Key], steps: u32, paths: &mut Vec<Path>) {
        let mut names = Vec::new();
        while let Expr::Member { of, name, .. } = self.uses.expr(expr) {
            names.push(self.key(name));
            expr = of;
        }
        names.reverse();
        names.extend(rest);
        let root = match self.uses.expr(expr) {
            Expr::Name { name, scope, .. } => return self.trace_name(name, scope, &names, steps, paths),
            Expr::Module { specifier, .. } => Root::Module(self.modules[&specifier]),
            Expr::Global | Expr::Scope(_) => Root::Unbound,
            Expr::This(scope) | Expr::Super(scope) => self.own_root(scope),
            _ => Root::Object,
        };
        if !names.is_empty() || matches!(root, Root::Module(_)) {
            paths.push(Path { root, names: names.into() });
        }
    }

    /// What `self` is within a scope.
    fn own_root(&self, scope: ScopeId) -> Root {
        match self.uses.scope(scope).kind {
            // Where a class is open to additions from elsewhere, any namesake may be its member.
            ScopeKind::Type { .. } if self.language.semantics.extensions == Extensions::None => {
                self.classes.get(&scope).map_or(Root::Object, |&class| Root::Own(class))
            }
            ScopeKind::Type { .. } | ScopeKind::Extension { .. } => Root::Object,
            _ => Root::Unbound,
        }
    }

    fn trace_name(&self, name: NameId, scope: ScopeId, rest: &[Key], steps: u32, paths: &mut Vec<Path>) {
        let semantics = self.language.semantics;
        let with_name = |root| Path { root, names: [&[self.key(name)], rest].concat().into() };
        for scope in self.uses.scopes_from(scope) {
            let bindings = self.uses.bindings_in(name, scope);
            if bindings.is_empty() {
                continue;
            }
            let kind = self.uses.scope(scope).kind;
            if matches!(kind, ScopeKind::Type { .. } | ScopeKind::Extension { .. }) {
                // Whether a member hides an outer name differs, so both count.
                paths.push(with_name(Root::Object));
                continue;
            }
            if bindings.len() > MAX_BINDINGS || steps > MAX_ALIAS_STEPS {
                break;
            }
            let mut is_settled = true;
            for binding in bindings {
                match binding.symbol.map(|symbol| (symbol, self.summary.part_of[symbol as usize])) {
                    Some((symbol, part)) if self.summary.parts[part as usize].symbol == Some(symbol) => {
                        paths.push(Path { root: Root::Part(part), names: rest.into() });
                        // It may only announce a body, or be one of the overloads, that another file has.
                        is_settled &= !semantics.has_overloads() && !self.facts.symbol(symbol).is_declaration;
                    }
                    _ if binding.kind == BindingKind::Alias => self.trace(binding.value, rest, steps + 1, paths),
                    _ => {
                        if !rest.is_empty() {
                            paths.push(Path { root: Root::Object, names: rest.into() });
                        }
                        // In `let total = total()`, the variable does not yet hide the function.
                        is_settled &= semantics.locals == Locals::ByAssignment || semantics.binds_late;
                    }
                }
            }
            if is_settled {
                return;
            }
        }
        let has_no_globals = semantics.locals == Locals::ByAssignment && self.uses.globs.is_empty();
        if !has_no_globals {
            paths.push(with_name(Root::Unbound));
        } else if !rest.is_empty() {
            paths.push(Path { root: Root::Object, names: rest.into() });
        }
    }
}
