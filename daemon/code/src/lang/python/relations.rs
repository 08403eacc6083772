//! What the relations between Django's models give, from either side: `book.author`, `book.tags` and `author.books`.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::managers::related;
use super::models::{Base, USER_SETTING, has_django, model_at, model_named, user_model};
use crate::model::uses::{Expr, UNKNOWN};
use crate::model::{Name, Span, Words};
use crate::resolve::{Lookup, Meaning, Resolver, ScopeRef, SymbolId, Unit, Value};

const FIELDS: Words = &["ForeignKey", "OneToOneField", "ManyToManyField"];

/// The objects at one end of a relation.
#[derive(Clone)]
struct End {
    model: Value,
    is_many: bool,
}

struct Relation {
    target: End,
    owner: End,
    /// What the target calls the owner.
    related_name: Name,
}

#[derive(Default)]
struct Known {
    /// By the field.
    relations: FxHashMap<SymbolId, Option<Rc<Relation>>>,
    /// For a model, the fields that lead to it by their related names. None where several have one name.
    reverse: FxHashMap<ScopeRef, Rc<FxHashMap<Name, Option<End>>>>,
}

impl End {
    fn value(&self, resolver: &mut Resolver, from: &Unit) -> Value {
        if self.is_many { related(resolver, from, &self.model) } else { self.model.clone() }
    }
}

/// A member of an object, if that is one of a model.
pub fn member(resolver: &mut Resolver, lookup: Lookup, object: &Value, receiver: &Value) -> Option<Meaning> {
    if matches!(receiver, Value::Type(_)) || !has_django(resolver) || Base::of(resolver, object)? != Base::Model {
        return None;
    }
    let mut meaning = resolver.member_of_object(lookup, object, receiver, 0);
    if let [field] = &mut meaning.found[..] {
        if let Some(relation) = field.symbol.and_then(|field| relation(resolver, field)) {
            field.value = relation.target.value(resolver, lookup.from);
        }
    } else if !meaning.is_found() {
        for class in Vec::from_iter(resolver.ancestors(object.classes().next()?).iter().flat_map(Value::classes)) {
            if let Some(Some(end)) = reverse(resolver, class).get(lookup.name) {
                return Some(Meaning::of(end.value(resolver, lookup.from)));
            }
        }
    }
    Some(meaning)
}

fn relation(resolver: &mut Resolver, field: SymbolId) -> Option<Rc<Relation>> {
    if let Some(known) = resolver.table::<Known>().relations.get(&field) {
        return known.clone();
    }
    let relation = read_relation(resolver, field).map(Rc::new);
    resolver.table::<Known>().relations.entry(field).or_insert(relation).clone()
}

fn read_relation(resolver: &mut Resolver, (home, field): SymbolId) -> Option<Relation> {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\w+\(\s*(?:to\s*=\s*)?["'](?:(\w+)\.)?(\w+)["']"#).expect("a valid pattern"));
    static RELATED_NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\brelated_name\s*=\s*(?:["'](\w+)["'])?"#).expect("a valid pattern"));
    let unit = resolver.unit(home);
    let (uses, symbol) = (unit.uses(), unit.facts.symbol(field));
    let Expr::Call { callee, arguments } = uses.expr(unit.binding_of(field)?.value) else { return None };
    let kind = uses.last_name(callee).filter(|name| FIELDS.contains(name))?;
    let (owner, text) = (model_at(resolver, (home, symbol.parent?))?, resolver.files.text(&unit.file.path)?);
    let call = text.as_str().get(Span { start: uses.reference(callee)?.at, end: symbol.span.end }.range())?;
    let first = uses.list(arguments).first().copied().unwrap_or(UNKNOWN);
    let target = match LABEL.captures(call) {
        Some(label) if &label[2] == "self" => owner.clone(),
        Some(label) => {
            let own = unit.file.path.folder().trim_end_matches("/models").rsplit('/').next()?;
            model_named(resolver, &unit, label.get(1).map_or(own, |it| it.as_str()), &label[2])?
        }
        None if uses.last_name(first) == Some(USER_SETTING) => user_model(resolver, &unit)?,
        None => match resolver.value(&unit, first) {
            Value::Type(model) if Base::of(resolver, &model) == Some(Base::Model) => (*model).clone(),
            _ => return None,
        },
    };
    let (is_one_to_one, class) = (kind == "OneToOneField", unit.facts.symbol(symbol.parent?).name.to_lowercase());
    let related_name = match RELATED_NAME.captures(call) {
        Some(given) => given.get(1).map_or("", |it| it.as_str()).into(),
        None => format!("{class}{}", if is_one_to_one { "" } else { "_set" }).into(),
    };
    let target = End { model: target, is_many: kind == "ManyToManyField" };
    Some(Relation { target, owner: End { model: owner, is_many: !is_one_to_one }, related_name })
}

fn reverse(resolver: &mut Resolver, model: ScopeRef) -> Rc<FxHashMap<Name, Option<End>>> {
    if let Some(known) = resolver.table::<Known>().reverse.get(&model) {
        return known.clone();
    }
    let (home, name, mut all) = (resolver.unit(model.unit), resolver.name_of(model), FxHashMap::default());
    let is_user = user_model(resolver, &home).is_some_and(|user| user.classes().eq([model]));
    let mut files = vec![home.file.clone()];
    for name in [name.as_str()].into_iter().chain(is_user.then_some(USER_SETTING)) {
        files.extend_from_slice(&resolver.files_mentioning(home.rules.family, name));
    }
    // Django loads the models of an application from its `models`.
    let is_of_models = |path: &str| path.ends_with("models.py") || path.split('/').any(|folder| folder == "models");
    files.retain(|file| *file == home.file || is_of_models(file.path.as_str()) && home.file.may_see(file));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup();
    for file in files {
        let unit = resolver.load(&file);
        for (_, field) in unit.facts.symbols.iter().zip(0..).filter(|(it, _)| it.kind.is_value() && !it.is_hoisted) {
            if let Some(relation) =
                relation(resolver, (unit.id, field)).filter(|it| it.target.model.classes().eq([model]))
            {
                all.entry(relation.related_name.clone())
                    .and_modify(|it| *it = None)
                    .or_insert(Some(relation.owner.clone()));
            }
        }
    }
    resolver.table::<Known>().reverse.entry(model).or_insert(Rc::new(all)).clone()
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn a_relation_gives_the_other_model_from_either_side() {
        let models = "\
from django.conf import settings
from django.db import models
class Shelf(models.QuerySet):
    def cheap(self): ...
class Author(models.Model):
    def greet(self): ...
class Book(models.Model):
    objects = Shelf.as_manager()
    author = models.ForeignKey(Author, related_name='books')
    reader = models.ForeignKey(settings.AUTH_USER_MODEL)
    editors = models.ManyToManyField('Author', related_name='+')
    group = models.ForeignKey('auth.Author')
    def show(self):
        self.author.greet() # <greet>
        self.editors.first().greet() # <greet>
        self.group.greet() # <greet?>
        self.reader.greet()
        self.author.books.cheap() # <cheap>
        self.reader.book_set.all().cheap() # <cheap>
        self.author.book_set.cheap() # <cheap?>
";
        let users = "from django.db import models\nclass User(models.Model):\n    def greet(self): ...\n";
        let settings = "AUTH_USER_MODEL = 'users.User'\n";
        let fixture =
            Fixture::new(&[("shop/models.py", models), ("users/models.py", users), ("settings.py", settings)]);
        fixture.check("Author.greet", "greet");
        fixture.check("Shelf.cheap", "cheap");
    }
}
