//! Laravel's models, which answer to names that they do not declare: `$page->book` calls `book()`, `$page->full_name`
//! calls `getFullNameAttribute()`, and `Page::visible()` calls `scopeVisible()`. Each such use is a lead.

use super::library::LIBRARY;
use super::members::{is_in_trait, owner_of};
use crate::model::uses::{Expr, ExprId, List};
use crate::model::{Name, Words};
use crate::resolve::search::leads::Candidate;
use crate::resolve::{Family, Lookup, Resolver, SourceFile, SymbolId, Unit, Value, Want};

pub const MODELS: Words = &["Model", "Pivot", "User"];
/// The plain query, and then the relations. A model makes each of those with a method of the same name.
#[rustfmt::skip]
pub const QUERIES: Words = &["Builder", "BelongsTo", "HasOne", "HasOneThrough", "MorphOne", "BelongsToMany", "HasMany",
    "HasManyThrough", "MorphMany", "MorphToMany"];

/// A model has the methods of a query for its own class.
pub fn query_for(resolver: &mut Resolver, object: &Value) -> Option<Value> {
    let is_model = |base: &Value| base.shape().is_some() && base.library_name().is_some_and(|it| MODELS.contains(&it));
    let ancestors = resolver.ancestors(object.classes().next()?);
    ancestors.iter().any(is_model).then(|| LIBRARY.object("Builder", [object.plain().clone()]))
}

pub fn is_query(value: &Value) -> bool {
    value.shape().is_some() && value.library_name().is_some_and(|name| QUERIES.contains(&name))
}

/// The query that `$this->hasMany(Page::class)` or the call of a scope gives.
pub fn query_from(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let Expr::Member { of, name, .. } = unit.uses().expr(callee) else { return None };
    let meaning = resolver.meaning(unit, callee, Want::Method).filter(|it| it.symbols().next().is_none())?;
    let (receiver, name) = (resolver.value(unit, of), unit.uses().names.get(name));
    if meaning.suspects.iter().any(|&it| scope_name(&resolver.symbol(it).name).is_some()) {
        return if is_query(&receiver) { Some(receiver) } else { query_for(resolver, &receiver) };
    }
    let relation = QUERIES[1..].iter().find(|it| it.eq_ignore_ascii_case(name))?;
    let Value::Type(related) = resolver.value(unit, *unit.uses().list(arguments).first()?) else { return None };
    query_for(resolver, &related).map(|_| LIBRARY.object(relation, [Value::clone(&related)]))
}

/// What reading a property gives, if a method of its name returns a relation.
pub fn related(resolver: &mut Resolver, lookup: Lookup, model: &Value, receiver: &Value) -> Option<Value> {
    if lookup.want != Want::Value {
        return None;
    }
    let method = resolver.member_of_object(Lookup { want: Want::Method, ..lookup }, model, receiver, 0).value();
    let relation = resolver.call(lookup.from, &method, &mut |_| Default::default());
    let Value::Library(class, held) = &relation else { return None };
    let related = held.first().filter(|_| is_query(&relation))?.clone();
    Some(if class.name.contains("Many") { LIBRARY.object("Collection", [related]) } else { related })
}

/// The names of the methods that a model may call for a member that it lacks. Their case does not matter.
pub fn methods_behind(lookup: Lookup) -> Vec<String> {
    let joined = lookup.name.replace('_', "");
    match lookup.want {
        Want::Value => vec![format!("get{joined}Attribute"), format!("set{joined}Attribute"), joined],
        Want::Method => vec![format!("scope{}", lookup.name)],
        _ => Vec::new(),
    }
}

/// The scopes of all models that go by a name.
pub fn scopes_named(resolver: &mut Resolver, family: Family, name: &str) -> Vec<SymbolId> {
    let mut all = resolver.all_named(family, &format!("scope{name}"));
    all.retain(|&it| may_be_of_model(resolver, it));
    all
}

/// The name by which code gets to a scope or an accessor, with each file that has that name.
pub fn other_spellings(resolver: &mut Resolver, method: SymbolId) -> Vec<(Name, SourceFile)> {
    let (unit, symbol) = (resolver.unit(method.0), resolver.symbol(method).clone());
    let spelling = match attribute_name(&symbol.name) {
        _ if !may_be_of_model(resolver, method) => return Vec::new(),
        Some(attribute) => snake_case(attribute),
        None if let Some(scope) = scope_name(&symbol.name) => scope[..1].to_ascii_lowercase() + &scope[1..],
        None if unit.uses().names.find("Casts").is_some() => snake_case(&symbol.name),
        None => return Vec::new(),
    };
    let files = resolver.files_mentioning(unit.rules.family, &spelling);
    files.iter().map(|file| (spelling.as_str().into(), file.clone())).collect()
}

/// Whether reading a property of an unknown object may call this method.
pub fn may_be_read(candidate: &Candidate) -> bool {
    let has = |name: &&str| !candidate.unit.uses().names.spellings_of(name).is_empty();
    let has_properties = ["Casts", "MorphTo"].iter().chain(&QUERIES[1..]).any(has);
    candidate.symbol.kind.is_callable() && (has_properties || attribute_name(&candidate.symbol.name).is_some())
}

/// Whether a method belongs to a model, or to a trait, which a model may use.
fn may_be_of_model(resolver: &mut Resolver, method: SymbolId) -> bool {
    let is_model =
        |resolver: &mut Resolver, class| query_for(resolver, &Value::Object(class, Default::default())).is_some();
    resolver.symbol(method).kind.is_callable()
        && (is_in_trait(resolver, method) || owner_of(resolver, method).is_some_and(|class| is_model(resolver, class)))
}

fn scope_name(method: &str) -> Option<&str> {
    method.strip_prefix("scope").filter(|rest| rest.starts_with(|first: char| first.is_ascii_uppercase()))
}

fn attribute_name(method: &str) -> Option<&str> {
    let rest = method.strip_prefix("get").or(method.strip_prefix("set"))?;
    rest.strip_suffix("Attribute").filter(|name| !name.is_empty())
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend((letter.is_ascii_uppercase() && !snake.is_empty()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
