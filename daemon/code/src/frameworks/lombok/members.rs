//! Binds the members that Lombok's annotations give to a class.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ACCESSOR, BUILDER, CONSTRUCTOR};
use crate::frameworks::common::{CallSite, capitalised};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// The place of a binding that stands for no symbol.
const NOWHERE: u32 = u32::MAX / 2;
const LOGGERS: &[&str] = &["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "Flogger", "JBossLog"];

struct File<'t> {
    /// The simple names that are imported, each with whether it is Lombok's.
    imports: FxHashMap<&'t str, bool>,
    /// By the offset of the name.
    bindings: FxHashMap<u32, Binding>,
}

struct Annotations<'t>(Vec<CallSite<'t>>);

struct Field<'t> {
    name: Node<'t>,
    value: ExprId,
    declaration: Node<'t>,
    annotations: Annotations<'t>,
    is_initialised: bool,
}

struct Class<'t> {
    node: Node<'t>,
    name: &'t str,
    scope: ScopeId,
    annotations: Annotations<'t>,
    fields: Vec<Field<'t>>,
    /// The methods that are written out, by their names in lower case and their numbers of parameters.
    written: FxHashSet<(String, usize)>,
}

pub fn lower(w: &mut Walker, root: Node) {
    let mut imports = FxHashMap::default();
    for import in root.children().filter(|it| it.kind() == "import_declaration") {
        let path = import.first().map_or("", Node::text);
        let name = if import.has("asterisk") { "*" } else { path.rsplit('.').next().unwrap_or(path) };
        *imports.entry(name).or_default() |= path.split('.').next() == Some("lombok");
    }
    let file = File { imports, bindings: w.bindings().iter().rev().map(|it| (it.at, *it)).collect() };
    let is_class = |it: &Node| matches!(it.kind(), "class_declaration" | "enum_declaration" | "record_declaration");
    for class in root.descendants().filter(is_class).filter_map(|node| file.class(w, node)).collect::<Vec<_>>() {
        w.enter(class.scope, |w| {
            class.fields.iter().for_each(|field| class.accessors(w, field));
            class.constructors(w);
            class.builders(w, &file);
            if LOGGERS.iter().any(|name| class.annotations.has(name)) {
                let logger = w.builtin("Logger", &[]);
                w.bind_at(class.scope, ("log", NOWHERE), BindingKind::Variable, logger, 0);
            }
        });
    }
}

fn members(class: Node) -> impl Iterator<Item = Node> {
    let of_enum = class.inside("body").filter(|it| it.kind() == "enum_body_declarations").flat_map(Node::children);
    class.inside("body").chain(of_enum)
}

fn has_modifier(declaration: Node, word: &str) -> bool {
    declaration.child("modifiers").is_some_and(|modifiers| modifiers.has(word))
}

/// Binds a method in the current scope. `at` is the name of the symbol that it stands for.
fn generate(w: &mut Walker, rule: &str, (name, at): (&str, u32), parameters: Vec<ExprId>, returns: ExprId) {
    let method = w.function(|w, header| {
        (header.parameters, header.returns) = (parameters, Some(returns));
        w.bind_at(w.scope, (rule, NOWHERE), BindingKind::Type, UNKNOWN, 0);
    });
    w.bind_at(w.scope, (name, at), BindingKind::Function, method, 0);
}

impl<'t> File<'t> {
    fn annotations(&self, declaration: Node<'t>) -> Annotations<'t> {
        let is_ours = |it: &CallSite| match it.receiver {
            Some(package) => package.text().starts_with("lombok"),
            None => self.imports.get(it.name.text()).or(self.imports.get("*")) == Some(&true),
        };
        let all =
            declaration.child("modifiers").into_iter().flat_map(Node::children).filter_map(CallSite::of_attribute);
        Annotations(all.filter(is_ours).collect())
    }

    fn scope_of(&self, w: &Walker, class: Node) -> Option<ScopeId> {
        let Expr::Scope(scope) = w.expr(self.bindings.get(&class.field("name")?.start())?.value) else { return None };
        Some(scope)
    }

    fn class(&self, w: &Walker, node: Node<'t>) -> Option<Class<'t>> {
        let mut fields = Vec::new();
        for declaration in members(node).filter(|it| it.kind() == "field_declaration").chain(node.inside("parameters"))
        {
            let own = Some(declaration).filter(|it| it.kind() == "formal_parameter");
            fields.extend(declaration.fields("declarator").chain(own).filter_map(|declarator| {
                let (name, is_initialised) = (declarator.field("name")?, declarator.field("value").is_some());
                let (value, annotations) = (self.bindings.get(&name.start())?.value, self.annotations(declaration));
                Some(Field { name, value, declaration, annotations, is_initialised })
            }));
        }
        let (name, scope) = (node.field("name")?.text(), self.scope_of(w, node)?);
        Some(Class { node, name, scope, annotations: self.annotations(node), fields, written: written(node) })
    }
}

fn written(class: Node) -> FxHashSet<(String, usize)> {
    let methods = members(class).filter(|it| it.kind() == "method_declaration");
    methods
        .filter_map(|it| Some((it.field("name")?.text().to_ascii_lowercase(), it.inside("parameters").count())))
        .collect()
}

impl<'t> Annotations<'t> {
    fn get(&self, name: &str) -> Option<CallSite<'t>> {
        self.0.iter().copied().find(|it| it.is(name))
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// None if none of these is there, and false if it is for `AccessLevel.NONE`.
    fn asks_for(&self, names: &[&str]) -> Option<bool> {
        let annotation = names.iter().find_map(|name| self.get(name))?;
        Some(!annotation.arguments().any(|it| it.value.text().ends_with("NONE")))
    }
}

/// An argument as it is written, without quotes.
fn option<'t>(annotation: CallSite<'t>, label: &str) -> Option<&'t str> {
    Some(annotation.option(label)?.text().trim_matches('"'))
}

impl Field<'_> {
    fn is_static(&self) -> bool {
        has_modifier(self.declaration, "static")
    }
}

impl Class<'_> {
    fn is_final(&self, field: &Field) -> bool {
        let by_default = self.annotations.get("FieldDefaults").and_then(|it| option(it, "makeFinal")) == Some("true");
        has_modifier(field.declaration, "final")
            || (by_default || self.annotations.has("Value")) && !field.annotations.has("NonFinal")
    }

    fn accessors(&self, w: &mut Walker, field: &Field) {
        let (own, at) = (field.name.text(), field.name.start());
        let setting =
            |label| [&field.annotations, &self.annotations].iter().find_map(|all| option(all.get("Accessors")?, label));
        let is_fluent = setting("fluent") == Some("true");

        let is_flag = field.declaration.field("type").is_some_and(|it| it.text() == "boolean");
        let name = setting("prefix").and_then(|prefix| own.strip_prefix(prefix)).unwrap_or(own);
        let bare =
            name.strip_prefix("is").filter(|rest| is_flag && rest.starts_with(char::is_uppercase)).unwrap_or(name);
        let named = |prefix: &str| {
            if is_fluent && prefix != "with" { name.to_owned() } else { format!("{prefix}{}", capitalised(bare)) }
        };
        let is_wanted = |names: &[&str]| {
            field.annotations.asks_for(&names[..1]).or(self.annotations.asks_for(names).filter(|_| !field.is_static()))
                == Some(true)
        };
        // A `lombok.config` may have setters return their object. Where they do not, no code uses what they return.
        let this = w.this();
        let all = [
            (is_wanted(&["Getter", "Data", "Value"]), named(if is_flag { "is" } else { "get" }), vec![], field.value),
            (is_wanted(&["Setter", "Data"]) && !self.is_final(field), named("set"), vec![field.value], this),
            (is_wanted(&["With"]) || is_wanted(&["Wither"]), named("with"), vec![field.value], this),
        ];
        for (is_wanted, name, parameters, returns) in all {
            if is_wanted && !self.written.contains(&(name.to_ascii_lowercase(), parameters.len())) {
                generate(w, ACCESSOR, (&name, at), parameters, returns);
                w.also_name(&name, at);
            }
        }
    }

    /// The fields that a constructor can set.
    fn settable(&self) -> impl Iterator<Item = &Field<'_>> {
        let has_default =
            |field: &Field| field.declaration.child("modifiers").is_some_and(|it| it.text().contains("Default"));
        self.fields
            .iter()
            .filter(move |it| !(it.is_static() || it.is_initialised && self.is_final(it) && !has_default(it)))
    }

    fn constructors(&self, w: &mut Walker) {
        let names = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];
        let mut wanted = Vec::from_iter(
            names.iter().filter_map(|&name| Some((name, option(self.annotations.get(name)?, "staticName")))),
        );
        let has_own =
            self.node.has("formal_parameters") || members(self.node).any(|it| it.kind() == "constructor_declaration");
        if wanted.is_empty() && !has_own {
            let implied = [("Value", names[2]), ("Builder", names[2]), ("Data", names[1])];
            wanted.extend(
                implied
                    .iter()
                    .find_map(|&(by, name)| Some((name, option(self.annotations.get(by)?, "staticConstructor")))),
            );
        }
        for (which, factory) in wanted {
            let is_required = |it: &Field| !it.is_initialised && (self.is_final(it) || it.annotations.has("NonNull"));
            let fields = self.settable().filter(|it| which == names[2] || which == names[1] && is_required(it));
            let parameters = fields.map(|it| w.labelled(it.value, it.name.text(), Passing::Plain)).collect();
            let this = w.this();
            generate(w, CONSTRUCTOR, (factory.unwrap_or(self.name), NOWHERE), parameters, this);
        }
    }

    /// That of the class, and those of its constructors and static methods.
    fn builders(&self, w: &mut Walker, file: &File) {
        let class = w.add(Expr::Scope(self.scope));
        let object = w.add(Expr::Instance(class));
        if let Some(annotation) = self.annotations.get("Builder").or(self.annotations.get("SuperBuilder")) {
            let fields = Vec::from_iter(
                self.settable().map(|it| (it.name.text(), it.name.start(), it.value, it.annotations.get("Singular"))),
            );
            self.builder(w, file, annotation, &fields, (NOWHERE, object));
        }
        let places = FxHashMap::from_iter(self.fields.iter().map(|it| (it.name.text(), it.name.start())));
        for function in
            members(self.node).filter(|it| it.field("parameters").is_some() && it.kind() != "record_declaration")
        {
            let Some((annotation, name)) = file.annotations(function).get("Builder").zip(function.field("name")) else {
                continue;
            };
            let parameters = function.inside("parameters").filter_map(|parameter| {
                let own = parameter.field("name")?;
                let at = places.get(own.text()).copied().unwrap_or(NOWHERE);
                Some((
                    own.text(),
                    at,
                    file.bindings.get(&own.start())?.value,
                    file.annotations(parameter).get("Singular"),
                ))
            });
            let makes_own = function.field("type").is_none_or(|it| it.text() == self.name);
            self.builder(
                w,
                file,
                annotation,
                &Vec::from_iter(parameters),
                (name.start(), if makes_own { object } else { UNKNOWN }),
            );
        }
    }

    /// `built` is the place of what `build` calls, and what it returns.
    fn builder(&self, w: &mut Walker, file: &File, annotation: CallSite, parts: &[Part], built: (u32, ExprId)) {
        let name =
            option(annotation, "builderClassName").map_or_else(|| format!("{}Builder", self.name), str::to_owned);
        let own = members(self.node)
            .find(|it| it.kind() == "class_declaration" && it.field("name").is_some_and(|it| it.text() == name));
        let base = self.node.inside("superclass").next().filter(|_| annotation.is("SuperBuilder")).map(|_| {
            let method = w.member_at(w.superclass(), "builder", NOWHERE, Usage::Implied);
            let builder = w.call_with(method, &[]);
            w.add(Expr::TypeOf(builder))
        });
        let class = match own.and_then(|own| file.scope_of(w, own)) {
            Some(scope) => w.add(Expr::Scope(scope)),
            None => {
                let class = w.class(Outline { supertypes: base.as_slice(), ..Outline::default() }, |_| {});
                w.bind_at(w.scope, (&name, NOWHERE), BindingKind::Class, class, 0);
                class
            }
        };
        let (Expr::Scope(scope), written_there) = (w.expr(class), own.map(written).unwrap_or_default()) else { return };
        w.enter(scope, |w| {
            let this = w.this();
            let mut add = |name: &str, at, parameters: Vec<ExprId>, returns| {
                if !written_there.contains(&(name.to_ascii_lowercase(), parameters.len())) {
                    generate(w, BUILDER, (name, at), parameters, returns);
                }
            };
            let prefix = option(annotation, "setterPrefix").filter(|it| !it.is_empty());
            let setter =
                |name: &str| prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}{}", capitalised(name)));
            for &(name, at, value, singular) in parts {
                add(&setter(name), at, vec![value], this);
                let Some(singular) = singular else { continue };
                let one =
                    singular.argument(0).map_or_else(|| singular_of(name), |it| it.text().trim_matches('"').to_owned());
                add(&setter(&one), at, vec![UNKNOWN], this);
                add(&format!("clear{}", capitalised(name)), at, vec![], this);
            }
            add(option(annotation, "buildMethodName").unwrap_or("build"), built.0, vec![], built.1);
        });
        let builder = w.add(Expr::Instance(class));
        let copier = (option(annotation, "toBuilder") == Some("true")).then_some("toBuilder");
        for name in copier.into_iter().chain([option(annotation, "builderMethodName").unwrap_or("builder")]) {
            if !self.written.contains(&(name.to_ascii_lowercase(), 0)) {
                generate(w, BUILDER, (name, NOWHERE), Vec::new(), builder);
            }
        }
    }
}

/// What a builder sets: its name, the place of its field, its value, and any `@Singular`.
type Part<'t> = (&'t str, u32, ExprId, Option<CallSite<'t>>);

fn singular_of(plural: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("tuses", "tus"),
        ("ldren", "ld"),
        ("s", ""),
    ];
    endings
        .iter()
        .find_map(|(many, one)| Some(format!("{}{one}", plural.strip_suffix(many)?)))
        .unwrap_or_else(|| plural.to_owned())
}
