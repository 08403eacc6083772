//! What the arguments in a file of routes are, as far as literals and the variables of that file tell.

use rustc_hash::FxHashMap;

use crate::frameworks::common::{CallSite, HOLE};
use crate::model::inflection::{plural, singular};
use crate::model::{Name, Span};
use crate::syntax::lower::Node;

const MAX_TEXT_BYTES: usize = 400;
/// How many parts the value of a variable may have, which could else double with each line.
const MAX_PARTS: usize = 256;

#[derive(Clone, Default)]
pub(super) enum Literal {
    #[default]
    Unknown,
    /// `nil` or `false`.
    No,
    Yes,
    /// With a [`HOLE`] for what is computed.
    String(Name),
    Symbol(Name),
    /// The name of a class, as it is written.
    Constant(Name),
    /// A regular expression, with a [`HOLE`] if it cannot be read.
    Pattern(Name),
    List(Vec<Given>),
    Hash(Keywords),
    /// What `with_options` passes to its block.
    Mapper,
}

#[derive(Clone, Default)]
pub(super) struct Given {
    pub value: Literal,
    pub at: Span,
}

/// The entries of a hash. Of two with one key, the later counts.
#[derive(Clone, Default)]
pub(super) struct Keywords(pub Vec<(Literal, Given)>);

#[derive(Default)]
pub(super) struct Variables<'t>(FxHashMap<&'t str, Literal>);

impl Given {
    /// None for `nil` and `false`.
    pub fn text(&self) -> Option<Name> {
        match &self.value {
            Literal::String(text) | Literal::Symbol(text) => Some(text.clone()),
            Literal::No => None,
            _ => Some(Name::from_iter([HOLE])),
        }
    }

    /// The items of a list, or else itself.
    pub fn items(&self) -> &[Given] {
        if let Literal::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }
}

impl Literal {
    fn parts(&self) -> usize {
        1 + match self {
            Literal::List(items) => items.iter().map(|it| it.value.parts()).sum(),
            Literal::Hash(entries) => entries.0.iter().map(|(key, it)| key.parts() + it.value.parts()).sum(),
            _ => 0,
        }
    }
}

impl Keywords {
    pub fn get(&self, key: &str) -> Option<&Given> {
        self.0.iter().rfind(|(own, _)| matches!(own, Literal::Symbol(own) if own == key)).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<Name> {
        self.get(key)?.text()
    }

    pub fn set(&mut self, key: &str, value: Given) {
        self.0.push((Literal::Symbol(key.into()), value));
    }

    /// What these options ask of a request, by the name of a parameter or of another part of it.
    pub fn constraints(&self) -> Vec<(Name, Name)> {
        let (mut all, unread) = (Vec::new(), || Name::from_iter([HOLE]));
        for (key, given) in &self.0 {
            let Literal::Symbol(key) = key else { continue };
            match (key.as_str(), &given.value) {
                ("constraints", Literal::Hash(inner)) => {
                    let patterns = inner.constraints();
                    all.extend((patterns.len() < inner.0.len()).then(|| (key.clone(), unread())));
                    all.extend(patterns);
                }
                (_, Literal::Pattern(pattern)) => all.push((key.clone(), pattern.clone())),
                ("constraints" | "subdomain" | "host", _) | (_, Literal::Constant(_)) => {
                    all.push((key.clone(), unread()))
                }
                _ => {}
            }
        }
        all
    }

    pub fn without(&self, keys: &[&str]) -> Keywords {
        let is_kept = |(key, _): &&(Literal, Given)| !matches!(key, Literal::Symbol(key) if keys.contains(&&**key));
        Keywords(self.0.iter().filter(is_kept).cloned().collect())
    }
}

impl<'t> Variables<'t> {
    pub fn set(&mut self, name: Node<'t>, value: Literal) {
        self.0.insert(name.text(), if value.parts() <= MAX_PARTS { value } else { Literal::Unknown });
    }

    /// Those without a keyword, and those with one.
    pub fn arguments(&self, call: Node) -> (Vec<Given>, Keywords) {
        let Some(list) = call.field("arguments") else { return Default::default() };
        let (mut plain, mut keywords) = (self.items(list), self.keywords(list));
        if let Some(Given { value: Literal::Hash(last), .. }) = plain.pop_if(|it| matches!(it.value, Literal::Hash(_)))
        {
            keywords.0.splice(..0, last.0);
        }
        (plain, keywords)
    }

    fn items(&self, list: Node) -> Vec<Given> {
        let mut items = Vec::new();
        for item in list.children() {
            match (item.kind(), item.first()) {
                ("pair" | "hash_splat_argument" | "block_argument", _) => {}
                ("splat_argument", Some(inner)) => items.extend_from_slice(self.given(inner).items()),
                _ => items.push(self.given(item)),
            }
        }
        items
    }

    fn keywords(&self, list: Node) -> Keywords {
        let mut all = Keywords::default();
        for item in list.children() {
            match (item.kind(), item.first(), item.field("value")) {
                ("pair", Some(key), Some(value)) => all.0.push((self.given(key).value, self.given(value))),
                ("hash_splat_argument", Some(hash), _) if let Literal::Hash(more) = self.given(hash).value => {
                    all.0.extend(more.0);
                }
                _ => {}
            }
        }
        all
    }

    pub fn given(&self, node: Node) -> Given {
        let value = match node.kind() {
            "nil" | "false" => Literal::No,
            "true" => Literal::Yes,
            "integer" => Literal::String(node.text().into()),
            "simple_symbol" | "hash_key_symbol" => Literal::Symbol(node.text().trim_start_matches(':').into()),
            "string" | "bare_string" => Literal::String(self.joined(node)),
            "regex" if node.text().ends_with(char::is_alphabetic) => Literal::Pattern(Name::from_iter([HOLE])),
            "regex" => Literal::Pattern(self.joined(node)),
            "delimited_symbol" | "bare_symbol" => Literal::Symbol(self.joined(node)),
            "binary" if node.has("+") => {
                match [node.first(), node.last()].map(|it| it.map(|it| self.given(it).value)) {
                    [Some(Literal::List(left)), Some(Literal::List(right))] => Literal::List([left, right].concat()),
                    _ => Literal::Unknown,
                }
            }
            "array" | "string_array" | "symbol_array" => Literal::List(self.items(node)),
            "hash" => Literal::Hash(self.keywords(node)),
            "identifier" => self.0.get(node.text()).cloned().unwrap_or_default(),
            "constant" | "scope_resolution" => {
                let constant = || Literal::Constant(node.text().trim_start_matches(':').into());
                self.0.get(node.text()).cloned().unwrap_or_else(constant)
            }
            _ => CallSite::of(node).and_then(|call| self.converted(call)).unwrap_or_default(),
        };
        Given { value, at: node.span() }
    }

    fn joined(&self, string: Node) -> Name {
        let part = |part: Node| match part.first().filter(|_| part.kind() == "interpolation") {
            Some(inner) => self.given(inner).text().unwrap_or_default(),
            None => part.text().into(),
        };
        let text = Name::from_iter(string.children().map(part));
        if text.len() <= MAX_TEXT_BYTES { text } else { Name::from_iter([HOLE]) }
    }

    fn converted(&self, call: CallSite) -> Option<Literal> {
        let change: fn(&str) -> Literal = match call.name.text() {
            "freeze" => return Some(self.given(call.receiver?).value),
            "to_s" => |text| Literal::String(text.into()),
            "to_sym" => |text| Literal::Symbol(text.into()),
            "pluralize" => |text| Literal::String(plural(text).into()),
            "singularize" => |text| Literal::String(singular(text).into()),
            "dasherize" => |text| Literal::String(text.replace('_', "-").into()),
            _ => return None,
        };
        Some(change(&self.given(call.receiver?).text()?))
    }
}
