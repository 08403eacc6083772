//! What frameworks make of one file: its routes, and the ties that no name of the language shows. Like all facts it
//! depends on no other file, so whatever leads elsewhere is followed when a question is asked.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::terms::Term;
use super::uses::{ExprId, UNKNOWN};
use super::{EdgeKind, Name, Span, SymbolIndex};

/// The names under which the index lists the files with routes, mounts and so on. No code spells them.
pub const HAS_ROUTES: &str = "@@routes";
pub const HAS_MOUNTS: &str = "@@mounts";
pub const HAS_LINKS: &str = "@@links";
pub const HAS_ENTRIES: &str = "@@entries";
pub const HAS_PROVIDERS: &str = "@@providers";
const MAX_KEY_BYTES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wiring {
    pub routes: Vec<DeclaredRoute>,
    pub routers: Vec<Router>,
    pub mounts: Vec<Mount>,
    /// In order of their start.
    pub links: Vec<WiredLink>,
    pub entries: Vec<EntryPoint>,
    pub providers: Vec<Provider>,
    /// In order of their place.
    pub injected: Vec<Injected>,
}

/// A string as code puts it together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spelling(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Text(Name),
    /// What an expression gives, which may turn out to be a constant of another file.
    Value(ExprId),
}

/// What routes are registered on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    /// The application itself.
    #[default]
    Top,
    /// The file as a whole, which another file includes.
    File,
    /// What stands at an offset: the name of a variable, function or class, or else the call that makes a group.
    At(u32),
    /// What a name or an import means, which may be in another file.
    Expr(ExprId),
    /// What the framework finds by a string.
    Named(Name),
}

/// A route as its own file shows it, without the prefixes of what holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeclaredRoute {
    /// Filled in once the framework has read the file.
    pub framework: Name,
    /// In capitals; `ANY` if it takes all.
    pub method: Name,
    /// In the framework's own notation.
    pub path: Spelling,
    /// What stands for `path` in its other addresses, as `/Home` beside `/Home/Index`.
    pub other_paths: Vec<Name>,
    pub on: Holder,
    /// What code calls it to build its address, without the prefixes of its holders. Empty if nothing.
    pub name: Name,
    /// The decorator, or the call with all its arguments.
    pub span: Span,
    /// The path as it is written.
    pub name_span: Span,
    /// The code in `span` is the route's, as a closure is. Else it stays that of the symbol around it.
    pub owns_text: bool,
    /// It is a route only if its holder turns out to be a router of the same framework.
    pub needs_router: bool,
    /// An address may add an extension, as in `/notes.json`.
    pub takes_format: bool,
    /// The regular expressions that parameters have to fit, by their names, where the path does not give them.
    pub constraints: Vec<(Name, Name)>,
    pub precedence: Precedence,
    /// The parameter of the query that chooses among the routes of its path, as in `/cart?handler=Clear`. Empty if none.
    pub chosen_by: Name,
    /// What it runs: middleware, and last the handler.
    pub handlers: Vec<WiredLink>,
}

/// Which later routes a route takes a request from, even if they fit that better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Precedence {
    /// Its framework chooses the best fit, or it may pass a request on.
    #[default]
    None,
    /// Those that its file declares on the same holder.
    InRouter,
    InFile,
}

/// Says that a holder is a router, and what it puts before the paths and names of its routes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Router {
    /// Filled in once the framework has read the file.
    pub framework: Name,
    pub holder: Holder,
    pub prefix: Spelling,
    pub name_prefix: Name,
}

/// Puts the routes of one holder under another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    /// Filled in once the framework has read the file.
    pub framework: Name,
    pub parent: Holder,
    pub child: Holder,
    pub prefix: Spelling,
    pub name_prefix: Name,
    /// These take the place of the child's own prefixes, instead of coming before them.
    pub replaces_prefix: bool,
    pub replaces_name_prefix: bool,
}

/// A place that may use a symbol by a framework's rule. The rule says what `expr`, `symbol` and `words` mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WiredLink {
    pub rule: Name,
    pub at: Span,
    pub kind: EdgeKind,
    /// It is followed for the symbols that have this among their keys. A symbol's name is one of them.
    pub key: Name,
    pub expr: ExprId,
    pub symbol: Option<SymbolIndex>,
    pub words: Vec<Spelling>,
    /// For a rule that needs more of the code than its strings: calls, alternatives and maps.
    pub terms: Vec<Term>,
    /// What the rule finds uses the symbol around `at`, as an RPC method does the function that serves it.
    pub is_reversed: bool,
}

/// A symbol that only a declaration hands to a framework.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub symbol: SymbolIndex,
    /// What it is, as in `celery task`.
    pub rule: Name,
}

/// Registers a class with a container, which gives its objects to the code that asks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provider {
    /// What the edges to the class's methods name as their rule.
    pub rule: Name,
    /// The class, or an object of it. Unknown if a factory hides it.
    pub class: ExprId,
    pub serves: Serves,
    /// The last name of the type in `serves`, by which the index finds this. Empty if that has none.
    pub key: Name,
    /// The qualifiers and tokens that ask for it.
    pub names: Vec<Spelling>,
    /// It is chosen among several for code that gives no name.
    pub is_primary: bool,
    /// The container also fills constructors that nothing marks as [`Injected`].
    pub fills_unmarked: bool,
}

/// What code has to ask for to get a provider's class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Serves {
    /// One of its names.
    #[default]
    Name,
    Type(ExprId),
    /// This type, or any that it derives from.
    Ancestors(ExprId),
}

/// A field or a parameter that a container fills.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Injected {
    /// The offset of its name.
    pub at: u32,
    /// The qualifier or token that it asks for. Empty if it asks by its type.
    pub name: Spelling,
}

impl Spelling {
    pub fn of(text: &str) -> Spelling {
        let mut spelling = Spelling::default();
        spelling.push(text);
        spelling
    }

    pub fn unknown() -> Spelling {
        Spelling(vec![Piece::Value(UNKNOWN)])
    }

    pub fn push(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.extend((!text.is_empty()).then(|| Piece::Text(text.into()))),
        }
    }

    pub fn append(&mut self, other: &Spelling) {
        for piece in &other.0 {
            match piece {
                Piece::Text(text) => self.push(text),
                value => self.0.push(value.clone()),
            }
        }
    }

    /// None if any of it is computed.
    pub fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }
}

impl WiredLink {
    /// A call that has no expression and no words yet.
    pub fn new(rule: &str, at: Span, key: &str) -> WiredLink {
        let (symbol, words, terms, is_reversed) = Default::default();
        let (rule, key) = (rule.into(), link_key(key));
        WiredLink { rule, at, kind: EdgeKind::Call, key, expr: UNKNOWN, symbol, words, terms, is_reversed }
    }

    /// Empty if that word is missing or computed.
    pub fn word(&self, index: usize) -> &str {
        self.words.get(index).and_then(Spelling::literal).unwrap_or_default()
    }
}

/// The form that `ListNotes`, `listNotes` and `list_notes` share.
pub fn link_key(name: &str) -> Name {
    let letters = name[..name.floor_char_boundary(MAX_KEY_BYTES)].chars().filter(|it| !matches!(it, '_' | '-' | ' '));
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The name under which the index lists the files with a link or a handler of this key.
pub fn link_term(key: &str) -> String {
    format!("@@:{key}")
}

/// The name under which the index lists the files with a provider of this [key](Provider::key).
pub fn provider_term(key: &str) -> String {
    format!("{HAS_PROVIDERS}:{}", link_key(key))
}

impl Wiring {
    /// The names under which the index lists this file, besides those that it mentions.
    pub fn terms(&self) -> impl Iterator<Item = Cow<'static, str>> {
        let has_mounts = !self.mounts.is_empty() || !self.routers.is_empty();
        let sorts = [
            (HAS_ROUTES, !self.routes.is_empty()),
            (HAS_MOUNTS, has_mounts),
            (HAS_LINKS, !self.links.is_empty()),
            (HAS_ENTRIES, !self.entries.is_empty()),
        ];
        let handlers = self.routes.iter().flat_map(|route| &route.handlers);
        let mut keys = Vec::from_iter(self.links.iter().chain(handlers).map(|link| link.key.as_str()));
        keys.sort_unstable();
        keys.dedup();
        let sorts = sorts.into_iter().filter(|&(_, is_there)| is_there).map(|(term, _)| term.into());
        let providers = self.providers.iter().flat_map(|it| [HAS_PROVIDERS.into(), provider_term(&it.key).into()]);
        sorts.chain(providers).chain(keys.into_iter().filter(|key| !key.is_empty()).map(|key| link_term(key).into()))
    }

    /// The links that start in a range.
    pub fn links_in(&self, span: Span) -> &[WiredLink] {
        let rest = &self.links[self.links.partition_point(|link| link.at.start < span.start)..];
        &rest[..rest.partition_point(|link| link.at.start < span.end)]
    }

    /// Moves all that a translated program has to its place in the file, and drops what has none.
    pub(crate) fn place(&mut self, span: impl Fn(Span) -> Span, symbol: impl Fn(SymbolIndex) -> Option<SymbolIndex>) {
        let place = |link: &mut WiredLink| {
            (link.at, link.symbol) = (span(link.at), link.symbol.and_then(&symbol));
            !link.at.is_empty()
        };
        self.links.retain_mut(place);
        self.routes.retain_mut(|route| {
            (route.span, route.name_span) = (span(route.span), span(route.name_span));
            route.handlers.retain_mut(place);
            !route.name_span.is_empty()
        });
        self.injected.iter_mut().for_each(|it| it.at = span(Span { start: it.at, end: it.at + 1 }).start);
        self.entries.retain_mut(|entry| symbol(entry.symbol).map(|moved| entry.symbol = moved).is_some());
    }
}
