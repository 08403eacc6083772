//! Lombok: the accessors, builders and constructors that it generates. Each is bound as a method that stands for its
//! field, so the language's own rules find its calls and know what it returns.

mod members;

use super::common::*;
use crate::model::uses::{BindingKind, Expr, Reference};
use crate::model::{EdgeKind, Name};
use crate::resolve::{Resolver, ScopeRef, SymbolId, Unit, Value};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "lombok",
    languages: &["java"],
    marks: &["import lombok", "@lombok."],
    lower: members::lower,
    unrecorded_to: |resolver, unit, symbol| GENERATED.wires_to(resolver, unit, symbol),
    unrecorded_from: |resolver, unit, span| GENERATED.wires_from(resolver, unit, span),
    ..Framework::NONE
}];

// The scope of a generated method binds the name of its rule.
const ACCESSOR: &str = "lombok accessor";
const BUILDER: &str = "lombok builder";
const CONSTRUCTOR: &str = "lombok constructor";

const GENERATED: Relay = Relay { term: "lombok", names, follow };

fn rule_of(home: &Unit, function: ScopeRef) -> Option<&'static str> {
    [ACCESSOR, BUILDER, CONSTRUCTOR]
        .into_iter()
        .find(|rule| !home.uses().bindings_named(rule, function.scope).is_empty())
}

fn names(resolver: &mut Resolver, (home, symbol): SymbolId) -> Vec<Name> {
    let home = resolver.unit(home);
    let (uses, is_field) = (home.uses(), home.facts.symbol(symbol).kind.is_value());
    let methods = uses.bindings.iter().filter(|it| it.kind == BindingKind::Function);
    let generated = methods.filter(|it| match uses.expr(it.value) {
        Expr::Scope(inside) if it.symbol.is_none_or(|own| own == symbol) => match rule_of(&home, home.scope(inside)) {
            Some(CONSTRUCTOR) => is_field,
            rule => rule.is_some() && it.symbol.is_some(),
        },
        _ => false,
    });
    let mut names = Vec::from_iter(generated.map(|it| Name::from(uses.names.get(it.name))));
    names.dedup();
    names
}

fn follow(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> Vec<(&'static str, EdgeKind, SymbolId)> {
    let mut all = Vec::new();
    for found in resolver.resolve(unit, reference.expr).found {
        let Value::Function(function, _) = found.value else { continue };
        let home = resolver.unit(function.unit);
        match rule_of(&home, function) {
            Some(CONSTRUCTOR) => {
                let (uses, parameters) = (home.uses(), resolver.signature(function).parameters);
                let field = |&parameter: &u32| {
                    let Expr::Labelled { label, .. } = uses.expr(parameter) else { return None };
                    uses.bindings_in(label, uses.scope(function.scope).parent?).first()?.symbol
                };
                let fields = uses.list(parameters).iter().filter_map(field);
                all.extend(fields.map(|field| (CONSTRUCTOR, EdgeKind::Reference, (home.id, field))));
            }
            rule => all.extend(rule.zip(found.symbol).map(|(rule, symbol)| (rule, reference.kind, symbol))),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const KEEPER: (&str, &str) = ("Keeper.java", "class Keeper { void feed() {} }");

    #[test]
    fn accessors_and_builders_stand_for_their_field() {
        let pen = "import lombok.*;\n@Data @Builder(toBuilder = true) class Pen { int size; Keeper keeper; boolean open;\n\
                   @Singular java.util.List<String> entries; }";
        let user = "class User { void a(Pen pen, Object any) {\npen.setOpen(true).setSize(1); // <open> <size> <rule>\n\
                    pen.setSize(pen.getSize()); // <size> <rule>\n\
                    Pen.builder().size(2).build().getKeeper().feed(); // <size> <rule> <feed>\n\
                    pen.toBuilder().entry(\"\").open(pen.isOpen()); // <entries> <open>\n\
                    far().getSize(); // <size?>\nnew Pen(1, null, true, null); } } // <rule>";
        let fixture = Fixture::new(&[KEEPER, ("Pen.java", pen), ("User.java", user)]);
        for (symbol, tag) in
            [("Pen.size", "size"), ("Keeper.feed", "feed"), ("Pen.entries", "entries"), ("Pen.open", "open")]
        {
            fixture.check(symbol, tag);
        }
        fixture.check_wires("Pen.size", "rule");
    }

    #[test]
    fn a_super_builder_has_the_fields_of_its_ancestors() {
        let all = "import lombok.Getter;\nimport lombok.experimental.*;\n@SuperBuilder class Base { int id; }\n\
                   @SuperBuilder @Getter @Accessors(fluent = true) class Pen extends Base { Keeper keeper; }\n\
                   class User { void a() { Pen.builder().id(1).keeper(null).build().keeper().feed(); } } // <a>";
        let fixture = Fixture::new(&[KEEPER, ("All.java", all)]);
        ["Base.id", "Pen.keeper", "Keeper.feed"].into_iter().for_each(|symbol| fixture.check(symbol, "a"));
    }

    #[test]
    fn nothing_is_generated_that_is_written_refused_or_of_another_library() {
        let pen = "import lombok.Getter;\nimport other.Setter;\n@Getter @Setter class Pen { int size; static int all;\n\
                   @Getter(AccessLevel.NONE) int code; int getSize() { return 0; } }";
        let user = "class User { void a(Pen pen) {\npen.getSize(); // <written>\npen.setSize(1); pen.getCode(); pen.getAll(); } }";
        let fixture = Fixture::new(&[("Pen.java", pen), ("User.java", user)]);
        ["Pen.size", "Pen.code", "Pen.all"].into_iter().for_each(|symbol| fixture.check_wires(symbol, "none"));
        fixture.check("Pen.getSize", "written");
    }
}
