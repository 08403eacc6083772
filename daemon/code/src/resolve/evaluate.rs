//! Gives every kind of expression its value.

use std::rc::Rc;

use super::value::{Substitution, Values};
use super::{Lookup, Meaning, Module, Operator, Resolver, ScopeRef, Unit, Value, Want, library};
use crate::model::uses::{
    DECLARED, Expr, ExprId, FILE_SCOPE, INDEX_OPERATOR, List, NOTHING, ScopeKind, UNKNOWN, Usage,
};

impl Resolver<'_> {
    pub fn value(&mut self, unit: &Unit, expr: ExprId) -> Value {
        self.steps += 1;
        match expr {
            UNKNOWN => return Value::Unknown,
            NOTHING => return Value::Nothing,
            _ => {}
        }
        if let Some(known) = self.values.get(&(unit.id, expr)) {
            return known.clone();
        }
        // A name that is being looked up has no value yet, and will have one later.
        if let Expr::Name { usage, .. } | Expr::Member { usage, .. } = unit.uses().expr(expr)
            && let Some(None) = self.meanings.get(&(unit.id, expr, Want::of(usage, unit.rules)))
        {
            return Value::Unknown;
        }
        // What an expression finds if it is defined by itself.
        self.values.insert((unit.id, expr), Value::Unknown);
        let Some(value) = self.descend(|resolver| resolver.evaluate(unit, expr).bounded()) else {
            self.values.remove(&(unit.id, expr));
            return Value::Unknown;
        };
        self.values.insert((unit.id, expr), value.clone());
        value
    }

    pub(crate) fn values(&mut self, unit: &Unit, list: List) -> Values {
        unit.uses().list(list).iter().map(|&item| self.value(unit, item)).collect()
    }

    /// A value of the type that an expression is.
    pub(crate) fn instance(&mut self, unit: &Unit, class: ExprId) -> Value {
        unit.rules.library.instance(&self.value(unit, class))
    }

    pub(crate) fn instances(&mut self, unit: &Unit, classes: List) -> Values {
        unit.uses().list(classes).iter().map(|&class| self.instance(unit, class)).collect()
    }

    /// None if it is being worked out already.
    pub(crate) fn meaning(&mut self, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        if let Some(known) = self.meanings.get(&(unit.id, expr, want)) {
            return known.clone();
        }
        self.meanings.insert((unit.id, expr, want), None);
        let outer = self.asking.replace((unit.id, expr));
        let meaning = self.descend(|resolver| resolver.look_up(unit, expr, want));
        self.asking = outer;
        let Some(meaning) = meaning else {
            self.meanings.remove(&(unit.id, expr, want));
            return Some(Meaning::unknown());
        };
        self.meanings.insert((unit.id, expr, want), Some(meaning.clone()));
        Some(meaning)
    }

    fn look_up(&mut self, unit: &Unit, expr: ExprId, want: Want) -> Meaning {
        if let Some(special) = unit.rules.special.look_up(self, unit, expr, want) {
            return special;
        }
        match unit.uses().expr(expr) {
            Expr::Name { name, scope, at, usage } => {
                let meaning = self.name(unit, name, scope, at, want);
                self.choose_for(usage, unit, expr, meaning)
            }
            Expr::Member { of, name, usage: Usage::Keyword, .. } => {
                let lookup = Lookup { from: unit, name: unit.uses().names.get(name), want };
                unit.rules.special.keyword(self, lookup, of).unwrap_or_else(|| {
                    let class = self.value(unit, of);
                    self.field_for_keyword(unit, &class, lookup.name)
                })
            }
            Expr::Member { of, name, usage, .. } => {
                let (receiver, mut meaning) = (self.value(unit, of), Meaning::default());
                for part in receiver.parts() {
                    let member = self.member(Lookup { from: unit, name: unit.uses().names.get(name), want }, part);
                    meaning.add(self.choose_for(usage, unit, expr, member));
                }
                meaning
            }
            _ => Meaning::of(self.value(unit, expr)),
        }
    }

    fn evaluate(&mut self, unit: &Unit, expr: ExprId) -> Value {
        let place = |scope| unit.scope(scope);
        match unit.uses().expr(expr) {
            Expr::Unknown | Expr::Text { .. } => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Name { usage, .. } | Expr::Member { usage, .. } => {
                self.meaning(unit, expr, Want::of(usage, unit.rules)).unwrap_or_default().value()
            }
            Expr::Constructor { class, .. } => self.value(unit, class),
            Expr::Module { specifier, at, .. } => self.import(unit, unit.uses().names.get(specifier), at),
            Expr::Global => Value::Namespace(Rc::new(["".into()])),
            Expr::Scope(scope) => self.scope_value(place(scope)),
            Expr::This(scope) => self.this(place(scope)).map(|own| Value::This(Rc::new(own.clone()))),
            Expr::Super(scope) => Value::union(self.this(place(scope)).classes().map(Value::Super)),
            Expr::Call { callee, arguments } => self.call_expr(unit, callee, arguments),
            Expr::New(call) => self.construct(unit, call),
            Expr::TypeOf(of) => self.value(unit, of).map(|part| Value::Type(Rc::new(part.clone()))),
            Expr::Apply { of, arguments } => self.apply(unit, of, arguments),
            Expr::Instance(of) => self.instance(unit, of),
            Expr::Builtin { name, arguments } => {
                unit.rules.library.object(unit.uses().names.get(name), self.values(unit, arguments).iter().cloned())
            }
            Expr::Generic { .. } => Value::Generic((unit.id, expr)),
            Expr::Union(parts) => Value::union(self.values(unit, parts).iter().cloned()),
            Expr::Tuple(parts) => Value::Tuple(self.values(unit, parts)),
            Expr::Item(of) => self.value(unit, of).map(|part| self.item(unit, part)),
            Expr::Unwrapped(of) => self.value(unit, of).map(library::unwrapped),
            Expr::Pointee(of) => self.value(unit, of).map(library::behind_arrow),
            Expr::Narrowed { of, to } => self.narrowed(unit, of, to),
            Expr::Element(of) => self.value(unit, of).map(|part| self.element(unit, part)),
            Expr::Await(of) => self.value(unit, of).map(|part| self.awaited(unit, part)),
            Expr::Part { of, constructor, index } => self.part(unit, of, constructor, index.into()),
            Expr::Passed { callee, argument, parameter }
                if let Some(special) = unit.rules.special.passed(self, unit, callee, argument, parameter) =>
            {
                special
            }
            Expr::Passed { callee, argument: DECLARED, parameter } => {
                let declared = self.value(unit, callee);
                self.passed_by(unit, &declared, parameter.into())
            }
            Expr::Passed { callee, argument, parameter } => {
                self.passed(unit, callee, argument.into(), parameter.into())
            }
            Expr::Expected { callee, argument } => unit.rules.special.expected(self, unit, callee, argument.into()),
            Expr::Labelled { of, .. } => self.value(unit, of),
        }
    }

    pub(crate) fn import(&mut self, unit: &Unit, specifier: &str, at: u32) -> Value {
        let module = (unit.rules.modules.locate)(self.files, &unit.file, specifier, at);
        self.module_value(module, specifier)
    }

    pub(crate) fn module_value(&mut self, module: Module, name: &str) -> Value {
        match module {
            Module::File(file) => {
                let unit = self.load(&file);
                let is_parsed = !unit.uses().scopes.is_empty();
                if is_parsed { Value::Module(unit.scope(FILE_SCOPE)) } else { Value::Unknown }
            }
            Module::Folder(folder) => Value::Folder(folder),
            Module::Library => Value::foreign(name),
            Module::Unknown => Value::Unknown,
        }
    }

    fn scope_value(&mut self, place: ScopeRef) -> Value {
        match self.kind_of(place) {
            ScopeKind::Function(_) => Value::Function(place, Rc::default()),
            ScopeKind::Type { .. } => Value::Type(Rc::new(Value::Object(self.whole(place), Rc::default()))),
            _ => Value::Module(place),
        }
    }

    /// The object that the members of a type or an extension belong to.
    pub fn this(&mut self, place: ScopeRef) -> Value {
        let unit = self.unit(place.unit);
        match self.kind_of(place) {
            ScopeKind::Type { generics, .. } => Value::Object(self.whole(place), self.values(&unit, generics)),
            ScopeKind::Extension { target, .. } => self.value(&unit, target).map(|target| match target {
                Value::Function(constructor, _) => Value::Object(*constructor, Rc::default()),
                Value::Namespace(_) => target.clone(),
                _ => unit.rules.library.instance(target),
            }),
            _ => Value::Object(place, Rc::default()),
        }
    }

    fn apply(&mut self, unit: &Unit, of: ExprId, arguments: List) -> Value {
        let (types, arguments) = (self.values(unit, arguments), self.instances(unit, arguments));
        let generic = self.value(unit, of);
        // An alias has its own type parameters in it.
        let parameters = if matches!(generic, Value::Function(..)) { Vec::new() } else { generic.parameters() };
        if !parameters.is_empty() {
            let generics = parameters.into_iter().zip(arguments.iter().cloned()).collect();
            return generic.within(&Substitution { receiver: None, generics });
        }
        generic.map(|part| match (part, part.plain()) {
            (Value::Type(_), Value::Object(place, own)) if own.is_empty() => {
                Value::Type(Rc::new(Value::Object(*place, arguments.clone())))
            }
            (Value::Function(place, context), _) => {
                let mut context = (**context).clone();
                let declared = self.values(&self.unit(place.unit), self.signature(*place).generics);
                context.learn_each(&declared, &arguments);
                Value::Function(*place, Rc::new(context))
            }
            (Value::Foreign(_, owner), _) if !library::is_path(owner) => part.clone(),
            (Value::Foreign(..) | Value::Namespace(_), _) => self.library_type(unit, part, &types),
            _ => part.clone(),
        })
    }

    /// The library's collection or iterator that a value is, derives from or is bound by.
    pub(crate) fn collection(&mut self, unit: &Unit, value: &Value) -> Option<Value> {
        match value.plain() {
            Value::Object(place, _) => {
                unit.rules.special.operate(self, unit, Operator::AsCollection, value).or_else(|| {
                    let is_library = |base: &&Value| matches!(base, Value::Library(..)) && library::has_members(base);
                    self.ancestors(*place).iter().find(is_library).cloned()
                })
            }
            generic @ Value::Generic(_) => {
                let holds = |bound: &&Value| matches!(bound, Value::Library(_, held) if !held.is_empty());
                self.bounds(generic).parts().iter().find(holds).cloned()
            }
            other => Some(other.clone()),
        }
    }

    /// What a method gives that the language calls by itself, if a value has it.
    pub(crate) fn call_member(&mut self, unit: &Unit, of: &Value, name: &str) -> Option<Value> {
        let method = self.find_member(Lookup { from: unit, name, want: Want::Callable }, of);
        method.is_found().then(|| self.call(unit, &method.value(), &mut |_| Rc::default()))
    }

    fn item(&mut self, unit: &Unit, of: &Value) -> Value {
        let of = library::behind_pointers(of);
        if !matches!(of.plain(), Value::Object(..)) {
            return library::item(of.plain());
        }
        // Where type arguments look like an index, as in `Cart[int]`, they change nothing.
        if matches!(of, Value::Type(_)) {
            return of.clone();
        }
        let indexed = unit.rules.special.operate(self, unit, Operator::Index, of);
        let indexed = indexed.or_else(|| self.call_member(unit, of, INDEX_OPERATOR));
        indexed.or_else(|| Some(library::item(&self.collection(unit, of)?))).unwrap_or(Value::Unknown)
    }

    pub(crate) fn element(&mut self, unit: &Unit, of: &Value) -> Value {
        let sequence = unit.rules.special.operate(self, unit, Operator::Iterate, of);
        let sequence = sequence.or_else(|| self.collection(unit, of));
        sequence.map_or(Value::Unknown, |sequence| unit.rules.library.element(&sequence))
    }

    /// An `async` function is lowered as if it returned at once, so awaiting most values changes nothing.
    fn awaited(&mut self, unit: &Unit, of: &Value) -> Value {
        unit.rules.special.operate(self, unit, Operator::Await, of).unwrap_or_else(|| library::awaited(of))
    }

    fn part(&mut self, unit: &Unit, of: ExprId, constructor: ExprId, index: usize) -> Value {
        let whole = self.value(unit, of);
        match self.value(unit, constructor) {
            _ if constructor == UNKNOWN => whole.map(|whole| library::part(whole, index)),
            Value::Function(variant, _) => {
                let mut context = Substitution::default();
                let owner = self.unit(variant.unit);
                let own = self.value(&owner, self.signature(variant).returns);
                context.learn(own.plain(), &whole);
                let declared = owner.uses().list(self.signature(variant).parameters).get(index).copied();
                self.value(&owner, declared.unwrap_or(UNKNOWN)).within(&context)
            }
            class if class.classes().next().is_some() => {
                let object = if whole.classes().eq(class.classes()) { whole } else { class };
                self.member(Lookup { from: unit, name: &index.to_string(), want: Want::Value }, &object).value()
            }
            pattern => whole.map(|whole| unit.rules.special.destructure(&pattern, whole).unwrap_or(Value::Unknown)),
        }
    }
}
