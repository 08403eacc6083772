//! What Django's managers and querysets have and give. Django makes both as it runs, so no source shows that
//! `Book.objects.published().first()` calls a method of `BookQuerySet` and gives a `Book`.

use std::rc::Rc;

use super::library::LIBRARY;
use super::models::{Base, has_django, is_djangos, plain, served_by};
use crate::model::Words;
use crate::model::uses::{Expr, ExprId, List};
use crate::resolve::library::LibraryType;
use crate::resolve::{Lookup, Meaning, Resolver, Unit, Value, Want};

const QUERYSET: &str = "QuerySet";

/// What a method of Django's gives.
#[derive(Clone, Copy)]
enum Gives {
    Rows,
    /// Rows that are no objects of the model.
    Values,
    Manager,
    One,
    /// An object, and whether it is new.
    OneAndFlag,
    Many,
    Other,
}

#[rustfmt::skip]
const METHODS: &[(Words, Gives)] = &[
    (&["all", "filter", "exclude", "using", "order_by", "annotate", "alias", "distinct", "select_related",
        "prefetch_related", "select_for_update", "defer", "only", "none", "reverse", "union", "intersection",
        "difference", "extra", "complex_filter", "get_queryset"], Gives::Rows),
    (&["values", "values_list", "dates", "datetimes"], Gives::Values),
    (&["db_manager"], Gives::Manager),
    (&["get", "create", "first", "last", "earliest", "latest"], Gives::One),
    (&["get_or_create", "update_or_create"], Gives::OneAndFlag),
    (&["bulk_create", "iterator", "raw"], Gives::Many),
    (&["count", "exists", "contains", "aggregate", "update", "bulk_update", "delete", "in_bulk", "explain"],
        Gives::Other),
];

/// A manager or a queryset. Each part is an object, or unknown. The last two are nothing where they are a library's.
#[derive(Clone)]
pub struct Rows {
    model: Value,
    manager: Value,
    queryset: Value,
}

fn gives(method: &str) -> Option<Gives> {
    let find = |name: &str| METHODS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, gives)| gives);
    // `aget` is the asynchronous `get`.
    find(method).or_else(|| find(method.strip_prefix('a')?))
}

impl Rows {
    pub fn of(value: &Value) -> Option<Rows> {
        let Value::Library(class, held) = value else { return None };
        let [model, manager, queryset] = &held[..] else { return None };
        (class.name == QUERYSET).then(|| Rows {
            model: model.clone(),
            manager: manager.clone(),
            queryset: queryset.clone(),
        })
    }

    fn value(self) -> Value {
        LIBRARY.object(QUERYSET, [self.model, self.manager, self.queryset])
    }

    fn plain(resolver: &mut Resolver, from: &Unit, model: Value) -> Rows {
        Rows { model, manager: plain(resolver, from, "Manager"), queryset: plain(resolver, from, QUERYSET) }
    }

    /// Also for an object of a class of ours, whose model is then not known.
    fn behind(resolver: &mut Resolver, from: &Unit, value: &Value) -> Option<Rows> {
        let (object, skipped) = match value {
            Value::Object(..) | Value::This(_) => (value.clone(), 0),
            Value::Super(class) => (Value::This(Rc::new(resolver.this(*class))), 1),
            _ => return Rows::of(value),
        };
        match Base::of(resolver, value)? {
            Base::Model => None,
            Base::QuerySet => Some(Rows { model: Value::Unknown, manager: Value::Nothing, queryset: object }),
            Base::Manager => {
                let queryset = resolver.descend(|resolver| queryset_of(resolver, from, &object, skipped))?;
                Some(Rows { model: Value::Unknown, manager: object, queryset })
            }
        }
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup) -> Meaning {
        let (objects, mut is_open) = (self.manager.parts().iter().chain(self.queryset.parts()), false);
        for object in objects {
            let meaning = declared(resolver, lookup, object);
            if meaning.is_found() {
                return meaning;
            }
            is_open |= meaning.is_open;
        }
        Meaning { is_open: is_open || gives(lookup.name).is_none(), ..Meaning::default() }
    }

    /// What a method of Django's gives for these rows, which are `receiver`.
    fn given(self, gives: Gives, receiver: &Value) -> Value {
        let manager = if self.manager == Value::Unknown { Value::Unknown } else { Value::Nothing };
        match gives {
            Gives::Rows if Rows::of(receiver).is_none() && self.manager == Value::Nothing => self.queryset,
            Gives::Rows => Rows { manager, ..self }.value(),
            Gives::Values => {
                Rows { model: Value::Library(LibraryType::unknown("Row"), Rc::default()), manager, ..self }.value()
            }
            Gives::Manager => self.value(),
            Gives::One => self.model,
            Gives::OneAndFlag => Value::Tuple([self.model, LIBRARY.object("number", [])].into()),
            Gives::Many => LIBRARY.object("list", [self.model]),
            Gives::Other => Value::Unknown,
        }
    }
}

/// What a class and its ancestors declare, without what a manager passes on to its queryset.
fn declared(resolver: &mut Resolver, lookup: Lookup, object: &Value) -> Meaning {
    let Value::Object(class, _) = *object.plain() else {
        return Meaning { is_open: *object == Value::Unknown, ..Meaning::default() };
    };
    let (ancestors, mut is_open) = (resolver.ancestors(class), false);
    for ancestor in ancestors.iter() {
        let meaning = match Rows::of(ancestor) {
            Some(made) => resolver.search(class, lookup, |resolver| declared(resolver, lookup, &made.manager)),
            None => resolver.declared_member(lookup, ancestor, object),
        };
        if meaning.is_found() {
            return meaning;
        }
        is_open |= meaning.is_open || *ancestor == Value::Unknown;
    }
    Meaning { is_open, ..Meaning::default() }
}

/// Whether a member is one that an application defines, and not Django.
fn is_custom(resolver: &Resolver, member: &Meaning) -> bool {
    member.symbols().any(|(unit, _)| !is_djangos(resolver, &resolver.unit(unit)))
}

/// The queryset that a manager makes, by its ancestors but for the first `skipped`.
fn queryset_of(resolver: &mut Resolver, from: &Unit, manager: &Value, skipped: usize) -> Value {
    let Some(class) = manager.classes().next() else { return Value::Unknown };
    let lookup = Lookup { from, name: "get_queryset", want: Want::Callable };
    for ancestor in resolver.ancestors(class).iter().skip(skipped) {
        if let Some(made) = Rows::of(ancestor) {
            return made.queryset;
        }
        let method = resolver.declared_member(lookup, ancestor, manager);
        if is_custom(resolver, &method) {
            return resolver.call(from, &method.value(), &mut |_| Rc::default()).map(|made| match Rows::of(made) {
                Some(rows) => rows.queryset,
                None if Base::of(resolver, made) == Some(Base::QuerySet) => made.clone(),
                None => Value::union([plain(resolver, from, QUERYSET), Value::Unknown]),
            });
        }
    }
    plain(resolver, from, QUERYSET)
}

/// A member of rows, a manager of a model, or the model of a manager.
pub fn member(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
    if let Some(rows) = Rows::of(of) {
        return Some(rows.member(resolver, lookup));
    }
    let is_any_manager = matches!(lookup.name, "_default_manager" | "_base_manager");
    let may_be_meant = is_any_manager || matches!(of, Value::Type(_)) || lookup.name == "model";
    if !may_be_meant || !has_django(resolver) {
        return None;
    }
    match (of, Base::of(resolver, of)) {
        (_, base) if is_any_manager => {
            let model = if let (Value::Type(model), Some(Base::Model)) = (of, base) { model } else { &Value::Unknown };
            let rows = Rows { manager: Value::Unknown, ..Rows::plain(resolver, lookup.from, model.clone()) };
            Some(Meaning { is_open: true, ..Meaning::of(rows.value()) })
        }
        (Value::Type(model), Some(Base::Model)) => manager_of(resolver, lookup, model, of),
        (Value::This(manager), Some(Base::Manager)) => {
            let model = Some(served_by(resolver, manager.classes().next()?)).filter(|it| *it != Value::Unknown)?;
            let (class, mut field) = (Value::Type(Rc::new(model)), declared(resolver, lookup, of));
            field.found.iter_mut().for_each(|found| found.value = class.clone());
            Some(if field.is_found() { field } else { Meaning::of(class) })
        }
        _ => None,
    }
}

/// A member of a model's class, if that is a manager.
fn manager_of(resolver: &mut Resolver, lookup: Lookup, model: &Value, class: &Value) -> Option<Meaning> {
    let (from, mut meaning) = (lookup.from, resolver.member_of_object(lookup, model.plain(), class, 0));
    if !meaning.is_found() && lookup.name == "objects" {
        let mut rows = Rows::plain(resolver, from, model.clone());
        if resolver.ancestors(model.classes().next()?).contains(&Value::Unknown) {
            rows.manager = Value::Unknown;
        }
        return Some(Meaning { is_open: rows.manager == Value::Unknown, ..Meaning::of(rows.value()) });
    }
    let [field] = &mut meaning.found[..] else { return None };
    let home = resolver.unit(field.symbol?.0);
    let rows = match resolver.value(&home, home.binding_of(field.symbol?.1)?.value) {
        Value::Library(made, _) if made.name == "Manager" => Rows::plain(resolver, from, Value::Unknown),
        made => Rows::behind(resolver, from, &made)?,
    };
    field.value = Rows { model: model.clone(), ..rows }.value();
    Some(meaning)
}

/// The manager of some objects of a model that are related to another.
pub fn related(resolver: &mut Resolver, from: &Unit, model: &Value) -> Value {
    let lookup = Lookup { from, name: "objects", want: Want::Value };
    manager_of(resolver, lookup, model, &Value::Type(Rc::new(model.clone()))).map_or(Value::Unknown, |it| it.value())
}

/// What a manager has from a base that `from_queryset` made.
pub fn missing_member(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
    let class = of.classes().next()?;
    let made = resolver.ancestors(class).iter().find_map(Rows::of)?;
    let own = declared(resolver, lookup, &made.manager);
    Some(if own.is_found() { own } else { Rows::behind(resolver, lookup.from, of)?.member(resolver, lookup) })
}

/// What a call gives that makes rows or is made on them.
pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let name = unit.uses().last_name(callee).filter(|_| has_django(resolver))?;
    let first = |resolver: &mut Resolver| Some(resolver.value(unit, *unit.uses().list(arguments).first()?));
    if matches!(name, "get_object_or_404" | "aget_object_or_404") {
        return match first(resolver)? {
            Value::Type(model) => (Base::of(resolver, &model) == Some(Base::Model)).then(|| (*model).clone()),
            rows => Some(Rows::of(&rows)?.model),
        };
    }
    let Expr::Member { of, .. } = unit.uses().expr(callee) else { return None };
    let receiver = resolver.value(unit, of);
    let object_of = |class: &Value| match class {
        Value::Type(object) => (**object).clone(),
        Value::Foreign(..) => Value::Nothing,
        _ => Value::Unknown,
    };
    match name {
        "as_manager" if Base::of(resolver, &receiver) == Some(Base::QuerySet) => {
            Some(Rows { queryset: object_of(&receiver), ..Rows::plain(resolver, unit, Value::Unknown) }.value())
        }
        "from_queryset" if Base::of(resolver, &receiver) == Some(Base::Manager) => {
            let (manager, queryset) = (object_of(&receiver), object_of(&first(resolver)?));
            Some(Value::Type(Rc::new(Rows { model: Value::Unknown, manager, queryset }.value())))
        }
        _ if gives(name).is_some() || receiver.parts().iter().any(|part| Rows::of(part).is_some()) => {
            let each = receiver.parts().iter().map(|part| call_on(resolver, unit, part, name, arguments));
            each.collect::<Option<Vec<_>>>().map(Value::union)
        }
        _ => None,
    }
}

fn call_on(resolver: &mut Resolver, from: &Unit, receiver: &Value, name: &str, arguments: List) -> Option<Value> {
    let mut rows = Rows::behind(resolver, from, receiver)?;
    let method = resolver.find_member(Lookup { from, name, want: Want::Callable }, receiver);
    if matches!(receiver, Value::This(_) | Value::Super(_))
        && let Some(manager) = rows.manager.classes().next()
    {
        rows.model = served_by(resolver, manager);
    }
    if let Some(gives) = gives(name).filter(|_| !is_custom(resolver, &method)) {
        return Some(rows.given(gives, receiver));
    }
    // A method of ours does not know which model it is called for.
    let given = resolver.call(from, &method.value(), &mut |resolver| resolver.values(from, arguments));
    Some(given.map(|part| match Rows::behind(resolver, from, part) {
        Some(own) if own.model == Value::Unknown && own.manager != Value::Unknown && rows.model != Value::Unknown => {
            Rows { model: rows.model.clone(), ..own }.value()
        }
        _ => part.clone(),
    }))
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const MODELS: &str = "\
from django.db import models
class BookQuerySet(models.QuerySet):
    def published(self): return self.filter(is_out=True)
    def cheap(self): return self.published().exclude(price=0) # <published>
class BookManager(models.Manager):
    def get_queryset(self): return BookQuerySet(self.model).select_related()
    def create(self, **fields): return super().create(**fields)
    def newest(self): return self.order_by('day').published().first() # <published>
class Made(models.Manager.from_queryset(BookQuerySet)):
    def own(self): return self.published() # <published>
class Book(models.Model):
    objects = BookManager()
    def sell(self): ...
class Comic(models.Model):
    objects = BookQuerySet.as_manager()
    made = Made()
    inline = models.Manager.from_queryset(BookQuerySet)()
    def sell(self): ...
class Plain(models.Model):
    def sell(self): ...
";

    #[test]
    fn managers_and_querysets_have_their_methods_and_give_their_model() {
        let views = "\
from django.apps import apps
from django.shortcuts import get_object_or_404
from shop.models import Book, Comic, Plain
def sell(other):
    Book.objects.all().published().get().sell() # <published> <sell>
    Book.objects.newest().sell() # <sell>
    Book.objects.create().sell() # <create> <sell>
    Book.objects.all().create()
    Plain.objects.create().sell()
    for comic in Comic.objects.cheap().published()[:3]: # <published>
        comic.sell()
    Comic.made.own().published().last().sell() # <published>
    Comic.inline.published() # <published>
    book, _ = Book.objects.using('a').get_or_create()
    book.sell() # <sell>
    get_object_or_404(Book, pk=1).sell() # <sell>
    apps.get_model('shop.Book').objects.create() # <create>
    apps.get_model('auth.Book').objects.create() # <create?>
    Book.objects.values().first().sell()
    other.objects.published() # <published?>
";
        let fixture = Fixture::new(&[("shop/__init__.py", ""), ("shop/models.py", MODELS), ("shop/views.py", views)]);
        fixture.check("BookQuerySet.published", "published");
        fixture.check("Book.sell", "sell");
        fixture.check("BookManager.create", "create");
    }

    #[test]
    fn djangos_own_queryset_is_reached_through_any_manager() {
        let exports = "from django.db.models.base import Model\nfrom django.db.models.manager import Manager\n\
                       from django.db.models.query import QuerySet\n";
        let manager = "from django.db.models.query import QuerySet\nclass BaseManager:\n    @classmethod\n    \
                       def from_queryset(cls, queryset): ...\nclass Manager(BaseManager.from_queryset(QuerySet)): ...\n";
        let user = "\
from django.db import models
class Book(models.Model): ...
class EntryManager(models.Manager):
    def log(self):
        self.model.objects.bulk_create() # <a>
        self.bulk_create() # <a>
class Entry(models.Model):
    objects = EntryManager()
class Document:
    objects = connect()
def fill(through):
    Book.objects.using('a').bulk_create() # <a>
    through._default_manager.using('a').bulk_create() # <a>
    Document.objects.bulk_create() # <a?>
";
        let fixture = Fixture::new(&[
            ("django/__init__.py", ""),
            ("django/db/__init__.py", ""),
            ("django/db/models/__init__.py", exports),
            ("django/db/models/base.py", "class Model: ...\n"),
            (
                "django/db/models/query.py",
                "class QuerySet:\n    def using(self, db): ...\n    def bulk_create(self): ...\n",
            ),
            ("django/db/models/manager.py", manager),
            ("shop.py", user),
            ("tests/models.py", "from shop import EntryManager\nclass Inherited(EntryManager): ...\n"),
        ]);
        fixture.check("QuerySet.bulk_create", "a");
    }

    #[test]
    fn a_manager_that_is_made_of_itself_ends_the_search() {
        let source = "from django.db import models\nclass M(M.from_queryset(M), models.Manager):\n    \
                      def get_queryset(self): return self.all()\nclass B(models.Model):\n    objects = M()\n    \
                      def sell(self): ...\nB.objects.odd().sell() # <a?>\n";
        Fixture::new(&[("shop.py", source)]).check("B.sell", "a");
    }
}
