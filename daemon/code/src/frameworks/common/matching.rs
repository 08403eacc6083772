//! Which routes a request may reach. Method and whole path agreeing is a fact; less is a lead.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::addresses::{COMPUTED, canonical};
use super::{ANY, Found, Framework, HOLE, Route, RouteAddress, all_routes, has_word_among};
use crate::model::wiring::link_key;
use crate::model::{Evidence, Name, Role};
use crate::resolve::paths::shared_folders;
use crate::resolve::{Files, SourceFile, Unit};

/// The key of every link that may lead to a route by its address.
pub const REQUEST_KEY: &str = "/";
/// An address that may mean more routes than this says nothing of any.
const MAX_LEADS: usize = 8;
const MAX_SEGMENTS: usize = 32;
/// How general a parameter is that takes any number of segments.
const REST: usize = 100;

/// How well a request agrees with a route. The better sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// The path agrees, and the method is not known.
    Path,
    /// A part of either is computed, or one path ends in the other.
    Part,
    OtherMethod,
}

/// Which of the routes that agree with a request it means. The likelier sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_catch_all: bool,
    fit: Fit,
    /// The prefix that the request lacks is more than a client's base.
    lacks_parameter: bool,
    /// How general each segment is. As routers do, it prefers a literal to a parameter, and that to the [`REST`].
    shape: Vec<usize>,
    differs_in_slash: bool,
    /// It does not name the request's method.
    is_general: bool,
}

/// What code asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// None if it is computed.
    pub method: Option<String>,
    /// With a [`HOLE`] for what is computed.
    pub address: String,
    /// It may be no request, or have a prefix that cannot be read. It gives only leads.
    pub is_doubtful: bool,
    /// A browser opens it as it is written, so no client adds a prefix.
    pub is_visit: bool,
    /// A router in the browser handles it, so it reaches only the routes that are files of the same application.
    pub is_navigation: bool,
}

/// A route with one of its addresses, by their places.
type Place = (usize, usize);

struct RouteTable {
    routes: Arc<[Arc<Route>]>,
    /// Under each of the last two literal segments of a path, or under nothing if it has none.
    by_word: FxHashMap<String, Vec<Place>>,
    by_name: FxHashMap<Name, Vec<Place>>,
}

/// An address without its origin, query and fragment.
struct Target<'a> {
    segments: Vec<&'a str>,
    ends_in_slash: bool,
    host: Host,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Host {
    /// The address begins with its path, so it is of the application that it stands in.
    Same,
    /// A developer's machine, a container, or computed.
    Ours,
    /// The address is relative to a page that is not known.
    Relative,
    /// It may be someone else's.
    Foreign,
}

impl RouteTable {
    fn of(files: &dyn Files) -> Arc<RouteTable> {
        files.memoize("", || {
            let mut table =
                RouteTable { routes: all_routes(files), by_word: Default::default(), by_name: Default::default() };
            for (at, route) in table.routes.iter().enumerate() {
                for (which, RouteAddress { path, name, .. }) in route.addresses.iter().enumerate() {
                    let mut words =
                        Vec::from_iter(segments(path).rev().filter(|it| !it.contains('{')).take(2).map(word));
                    words.dedup();
                    words.extend(words.is_empty().then(String::new));
                    words.into_iter().for_each(|word| table.by_word.entry(word).or_default().push((at, which)));
                    table.by_name.entry(name.clone()).or_default().push((at, which));
                }
            }
            let bytes = 200 * table.routes.len();
            (table, bytes)
        })
    }

    fn get(&self, (route, address): Place) -> (&Route, &RouteAddress) {
        (&self.routes[route], &self.routes[route].addresses[address])
    }

    /// Makes facts or leads of the places that fit equally well. A test means the routes nearest to it, if it has its own,
    /// and so does any code that `is_local`.
    fn found(&self, from: &Unit, at: u32, mut places: Vec<Place>, is_sure: bool, is_local: bool) -> Vec<Found> {
        let nearness = |&place: &Place| {
            let (route, address) = self.get(place);
            let is_here = route.file.path == from.file.path && address.is_for_tests;
            let outermost = |offset| {
                from.facts.symbol_at(offset).and_then(|inner| {
                    from.facts.chain(inner).filter(|&it| from.facts.symbol(it).kind.is_callable()).last()
                })
            };
            (
                is_here && outermost(route.declared.span.start) == outermost(at),
                is_here,
                shared_folders(&route.file.path, &from.file.path),
            )
        };
        let nearest = places.iter().map(nearness).max();
        if is_local || from.is_test(from.facts.symbol_at(at)) {
            places.retain(|place| Some(nearness(place)) == nearest);
        }
        places.sort_unstable();
        places.dedup_by_key(|(route, _)| *route);
        let found = |&place: &Place, evidence| {
            let (route, _) = self.get(place);
            Found { path: route.file.path.clone(), symbol: route.symbol, evidence }
        };
        // One declaration may make several routes, and an address that says no method is that of them all.
        let first = places.first().map(|&place| self.get(place));
        let is_same = |&place: &Place| {
            first.is_some_and(|(route, address)| {
                let (other, its) = self.get(place);
                other.file == route.file
                    && its.path == address.path
                    && (place == places[0] || other.declared.method != route.declared.method || runs_same(route, other))
            })
        };
        match places.len() {
            _ if is_sure && places.iter().all(is_same) => places.iter().map(|it| found(it, Evidence::Scoped)).collect(),
            count if count <= MAX_LEADS => {
                places.iter().map(|it| found(it, Evidence::Name { candidates: count as u32 })).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The routes that a request at an offset of a file may reach. `address` has a [`HOLE`] for what is computed.
pub fn routes_at(files: &dyn Files, from: &Unit, at: u32, method: Option<&str>, address: &str) -> Vec<Found> {
    let request = Request { method: method.map(String::from), address: address.into(), ..Request::default() };
    routes_for(files, from, at, &request)
}

impl Request {
    /// Whether so much of its address is computed that it may reach any route.
    pub fn is_unread(&self) -> bool {
        let path = self.address.split(['?', '#']).next().unwrap_or_default();
        let is_foreign = split_origin(path).is_none_or(|(host, _)| host == Host::Foreign);
        path.contains(HOLE) && !is_foreign && Target::of(path).is_none()
    }
}

/// The routes that a request at an offset of a file may reach.
pub fn routes_for(files: &dyn Files, from: &Unit, at: u32, request: &Request) -> Vec<Found> {
    let Some(target) = Target::of(&request.address) else { return Vec::new() };
    let (table, is_test) = (RouteTable::of(files), from.is_test(from.facts.symbol_at(at)));
    let words = target.segments.iter().map(|it| word(it)).chain([String::new()]);
    let candidates = words.filter_map(|word| table.by_word.get(&word)).flatten().copied();
    let rank = |place| {
        let (route, address) = table.get(place);
        let is_served = !address.is_for_tests || is_test && (route.file == from.file || !holds_test_cases(&route.file));
        Some((target.rank(request, route, address).filter(|_| is_served)?, place))
    };
    let ranked = Vec::from_iter(candidates.filter_map(rank));
    let Some((best, _)) = ranked.iter().min() else { return Vec::new() };
    // What is computed may be several segments, and so fit a route that comes before one that takes any rest.
    let is_rival = |rank: &Rank| best.shape.contains(&REST) && request.address.contains(HOLE) && rank.fit == Fit::Part;
    let places = ranked.iter().filter(|(rank, _)| rank == best || is_rival(rank)).map(|&(_, place)| place).collect();
    let has_rival = ranked.iter().any(|(rank, _)| is_rival(rank));
    let is_ours = matches!(target.host, Host::Same | Host::Ours);
    let is_sure = best.fit == Fit::Whole && !best.is_catch_all && !request.is_doubtful && is_ours && !has_rival;
    table.found(from, at, places, is_sure, target.host == Host::Same)
}

/// The routes that such a file declares are for its own tests alone.
fn holds_test_cases(file: &SourceFile) -> bool {
    file.role == Role::Test && has_word_among(file.path.file_name(), &["test", "tests", "spec"])
}

/// Whether two routes of a file name the same handler.
fn runs_same(one: &Route, other: &Route) -> bool {
    let last = one.declared.handlers.last().zip(other.declared.handlers.last());
    last.is_some_and(|(a, b)| (&a.key, &a.words, a.symbol) == (&b.key, &b.words, b.symbol))
}

/// Whether a route is one because of where its file lies.
fn is_by_place(route: &Route) -> bool {
    Framework::named(&route.declared.framework).is_some_and(|it| (it.routing.by_place)(&route.file.path))
}

/// The key of the links that ask for a route by this name.
pub fn route_key(name: &str) -> Name {
    link_key(&format!("/{name}"))
}

/// The routes of a framework that code builds an address for by name. With a method, those that take it.
pub fn routes_called(
    files: &dyn Files,
    from: &Unit,
    at: u32,
    framework: &str,
    name: &str,
    method: Option<&str>,
) -> Vec<Found> {
    let (table, is_test) = (RouteTable::of(files), from.is_test(from.facts.symbol_at(at)));
    let named = table.by_name.get(name).filter(|_| !name.is_empty()).into_iter().flatten().copied();
    let fits = |&place: &Place| {
        let (Route { declared, .. }, address) = table.get(place);
        declared.framework == framework
            && (is_test || !address.is_for_tests)
            && method.is_none_or(|method| declared.method == ANY || method.eq_ignore_ascii_case(&declared.method))
    };
    table.found(from, at, named.filter(fits).collect(), true, false)
}

/// The routes that a user means by `DELETE /notes/{id}`, `/notes/:id`, `DELETE /notes/7` or the end of such a path.
/// Empty for a query of another form.
pub fn routes_named(files: &dyn Files, query: &str) -> Vec<Arc<Route>> {
    let (method, path) = query.split_once(' ').map_or((None, query), |(method, path)| (Some(method), path.trim()));
    if !path.starts_with('/') || method.is_some_and(|it| !it.bytes().all(|letter| letter.is_ascii_alphabetic())) {
        return Vec::new();
    }
    let (path, routes) = (canonical(path), all_routes(files));
    let blank = |path: &str| {
        Vec::from_iter(
            segments(path).map(|it| if it.starts_with('{') && it.ends_with('}') { "{}" } else { it }.to_owned()),
        )
    };
    let (shape, target) = (blank(&path), Target::of(&path).filter(|_| !path.contains('{')));
    let rank = |route: &Route, address: &RouteAddress| {
        let own = route.declared.method.as_str();
        let likeness = match blank(&address.path) {
            _ if method.is_some_and(|method| own != ANY && !method.eq_ignore_ascii_case(own)) => return None,
            _ if address.path == path => 0,
            other if other == shape => 1,
            _ if target.as_ref().and_then(|it| it.fit(&address.path, route.declared.takes_format))
                == Some(Fit::Whole) =>
            {
                2 + 2 * u8::from(address.path.contains("{*"))
            }
            other if other.ends_with(&shape) && !shape.is_empty() => 3,
            _ => return None,
        };
        Some((likeness, address.is_for_tests, method.is_some() && own == ANY))
    };
    let best_of = |route: &Route| route.addresses.iter().filter_map(|address| rank(route, address)).min();
    let best = routes.iter().filter_map(|route| best_of(route)).min();
    routes.iter().filter(|route| best.is_some() && best_of(route) == best).cloned().collect()
}

fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// What a literal segment is looked up by.
fn word(segment: &str) -> String {
    segment.split(['.', HOLE]).next().unwrap_or_default().to_ascii_lowercase()
}

impl<'a> Target<'a> {
    /// None if it says nothing of a path.
    fn of(address: &'a str) -> Option<Target<'a>> {
        let address = address.split(['?', '#']).next().unwrap_or_default();
        let (host, path) = split_origin(address)?;
        let segments = Vec::from_iter(segments(path));
        let is_root = segments.is_empty() && !path.is_empty() && !address.starts_with(HOLE);
        let is_telling =
            is_root || segments.iter().any(|it| it.contains(|letter: char| letter.is_alphanumeric() || letter == '~'));
        (is_telling && segments.len() <= MAX_SEGMENTS).then_some(Target {
            segments,
            ends_in_slash: path.ends_with('/'),
            host,
        })
    }

    /// None if the request cannot reach the route at this address.
    fn rank(&self, request: &Request, route: &Route, address: &RouteAddress) -> Option<Rank> {
        let (path, pattern) =
            (self.fit(&address.path, route.declared.takes_format)?, Vec::from_iter(segments(&address.path)));
        let (literals, is_whole) = (pattern.iter().filter(|it| !it.starts_with('{')).count(), path == Fit::Whole);
        let is_catch_all = is_whole && literals == 0 && address.path.contains("{*");
        let has_other_prefix = !is_whole && pattern.len() != self.segments.len() && !address.path.contains(COMPUTED);
        let is_ruled_out = match self.host {
            // A path without a literal would agree in part with any.
            _ if !is_whole && literals == 0 || is_catch_all && request.is_doubtful => true,
            _ if request.is_navigation && !is_by_place(route) => true,
            Host::Same => request.is_visit && has_other_prefix,
            Host::Ours => false,
            Host::Relative => is_catch_all,
            // Many servers have a `/users/{id}`. With more in common, the host may be where this one is deployed.
            Host::Foreign => !is_whole || literals < 2,
        };
        let (own, method) = (route.declared.method.as_str(), request.method.as_deref());
        let fit = match method {
            _ if is_ruled_out => return None,
            _ if own == ANY => path,
            None => path.max(Fit::Path),
            Some(method) if method.eq_ignore_ascii_case(own) => path,
            Some(method) if method.eq_ignore_ascii_case("HEAD") && own == "GET" => path,
            Some(_) if is_whole => Fit::OtherMethod,
            Some(_) => return None,
        };
        let generality = |segment: &&str| match segment.find('{') {
            _ if segment.starts_with("{*") => REST,
            Some(literal_bytes) => (REST - 1).saturating_sub(literal_bytes).max(1),
            None => 0,
        };
        let missing = &pattern[..pattern.len().saturating_sub(self.segments.len())];
        Some(Rank {
            is_catch_all,
            fit,
            lacks_parameter: has_other_prefix && self.host != Host::Ours && missing.iter().any(|it| it.contains('{')),
            shape: pattern.iter().filter(|_| is_whole).map(generality).collect(),
            differs_in_slash: is_whole && address.path.ends_with('/') != self.ends_in_slash,
            is_general: own == ANY || method.is_some_and(|method| !method.eq_ignore_ascii_case(own)),
        })
    }

    fn fit(&self, path: &str, takes_format: bool) -> Option<Fit> {
        let (pattern, mut own) = (Vec::from_iter(segments(path).take(MAX_SEGMENTS + 1)), self.segments.clone());
        let whole = |own: &[&str]| fit_of(&pattern, own);
        let mut best = whole(&own);
        if let Some((last, (stem, _))) =
            own.last_mut().and_then(|last| last.rsplit_once('.').map(|it| (last, it))).filter(|_| takes_format)
        {
            *last = stem;
            best = best.into_iter().chain(whole(&own)).min();
        }
        best.or_else(|| {
            // Either may lack a prefix that a proxy or a setting adds. A parameter alone would agree with anything.
            let (common, is_literal) = (pattern.len().min(own.len()), |it: &&str| !it.contains(['{', HOLE]));
            let (pattern, own) = (&pattern[pattern.len() - common..], &own[own.len() - common..]);
            let is_anchored = pattern.first().is_some_and(is_literal) && own.first().is_some_and(is_literal);
            fit_of(pattern, own).filter(|&fit| is_anchored && fit == Fit::Whole).map(|_| Fit::Part)
        })
    }
}

/// Whose address it is, and its path. None if no web server has such addresses.
fn split_origin(address: &str) -> Option<(Host, &str)> {
    let (first, rest) = address.split_at(address.find('/').unwrap_or(address.len()));
    let authority = rest.strip_prefix("//").map(|rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    let is_web = ["http:", "https:", "ws:", "wss:"].contains(&first) || first.starts_with(HOLE) && first.ends_with(':');
    match authority {
        Some((host, path)) if is_web || first.is_empty() && host.contains(['.', ':']) => {
            Some((if is_local(host) { Host::Ours } else { Host::Foreign }, path))
        }
        // `${protocol}//${host}/notes`.
        Some((host, path)) if first.ends_with(HOLE) && host.starts_with(HOLE) => Some((Host::Ours, path)),
        // What is computed before the path is taken for the origin, with any port.
        _ if let Some(after) = first.strip_prefix(HOLE) => {
            Some((Host::Ours, if after.starts_with(':') { rest } else { &address[1..] }))
        }
        _ if first.contains(':') => None,
        _ => Some((if first.is_empty() { Host::Same } else { Host::Relative }, address)),
    }
}

/// Whether a host is a developer's machine, a container, a name kept for tests, or computed.
fn is_local(host: &str) -> bool {
    let name = host.split(':').next().unwrap_or_default();
    !name.contains('.')
        || ["127.0.0.1", "0.0.0.0"].contains(&name)
        || [".test", ".local", ".localhost"].iter().any(|it| name.ends_with(it))
}

/// Compares segment by segment, keeping the best fit for each number of the request's segments that are used up.
fn fit_of(pattern: &[&str], own: &[&str]) -> Option<Fit> {
    let mut fits = vec![None; own.len() + 1];
    fits[0] = Some(Fit::Whole);
    for &part in pattern {
        let mut next: Vec<Option<Fit>> = vec![None; own.len() + 1];
        let mut reach = |used: usize, fit: Fit| next[used] = Some(next[used].map_or(fit, |known| known.min(fit)));
        for (used, fit) in fits.iter().enumerate().filter_map(|(used, fit)| Some((used, (*fit)?))) {
            if part.starts_with("{*") || part == COMPUTED {
                let fit = if part == COMPUTED { Fit::Part } else { fit };
                (used..=own.len()).for_each(|used| reach(used, fit));
            } else if part.starts_with('{') && part.ends_with("?}") {
                reach(used, fit);
            }
            // `notes{format?}`.
            let stem = part.rsplit_once('{').filter(|(stem, _)| !stem.is_empty() && part.ends_with("?}"));
            let best = |segment| {
                [Some(part), stem.map(|it| it.0)].into_iter().filter_map(|it| segment_fit(it?, segment)).min()
            };
            own.get(used).copied().and_then(best).inspect(|&it| reach(used + 1, fit.max(it)));
        }
        fits = next;
    }
    fits[own.len()]
}

fn segment_fit(pattern: &str, own: &str) -> Option<Fit> {
    let (pattern, own) = (pattern.to_ascii_lowercase(), own.to_ascii_lowercase());
    let mut literals = pattern
        .split('{')
        .enumerate()
        .map(|(at, it)| if at == 0 { it } else { it.split_once('}').map_or(it, |it| it.1) });
    let mut rest = own.strip_prefix(literals.next().unwrap_or_default());
    let mut literals = literals.peekable();
    // Each parameter takes at least one character.
    while let Some((literal, text)) = literals.next().zip(rest) {
        let text = text.get(text.ceil_char_boundary(1)..).filter(|_| !text.is_empty());
        rest = match literals.peek() {
            Some(_) => text.and_then(|text| text.split_once(literal)).map(|(_, after)| after),
            None => text.filter(|text| text.ends_with(literal)).map(|_| ""),
        };
    }
    match own.split_once(HOLE).zip(own.rsplit_once(HOLE)) {
        _ if rest == Some("") => Some(if pattern.contains(COMPUTED) { Fit::Part } else { Fit::Whole }),
        Some(((start, _), (_, end))) if pattern.starts_with(start) && pattern.ends_with(end) => Some(Fit::Part),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, address: &str, expected: Option<Fit>) {
        assert_eq!(
            Target::of(&address.replace('$', "\0")).and_then(|it| it.fit(path, false)),
            expected,
            "{path} {address}"
        );
    }

    #[test]
    fn a_parameter_takes_what_is_written_or_computed() {
        for address in ["/notes/7", "/notes/$", "/notes/$/?all=$", "$/notes/n-$", "http://localhost:$/notes/7#top"] {
            check("/notes/{id}", address, Some(Fit::Whole));
        }
        check("/notes/{id}.json", "/notes/$.json", Some(Fit::Whole));
        check("/notes/{id?}", "/notes", Some(Fit::Whole));
        check("/notes{format?}", "/notes", Some(Fit::Whole));
        check("/files/{*path}", "/files/a/b", Some(Fit::Whole));
    }

    #[test]
    fn a_computed_word_or_a_missing_prefix_agrees_in_part() {
        check("/notes/export", "/notes/$", Some(Fit::Part));
        check("/notes", "/notes$", Some(Fit::Part));
        check("/api/notes/{id}", "/notes/7", Some(Fit::Part));
        check("/notes/{id}", "/api/notes/7", Some(Fit::Part));
        check("/{…}/notes", "/v1/notes", Some(Fit::Part));
    }

    #[test]
    fn other_paths_do_not_agree() {
        for address in ["/notes", "/notes/7/tags", "/tags/7", "$", "/$/$", "/7"] {
            check("/notes/{id}", address, None);
        }
        check("/notes/{id}.json", "/notes/7", None);
    }
}
