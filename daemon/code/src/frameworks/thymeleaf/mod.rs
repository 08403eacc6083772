//! Thymeleaf: the fragments that a template takes from others, and the properties that it reads. A property is a fact
//! where the controllers that show the template agree on the class of its object, and else a lead.

mod expressions;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::expressions::{CALLED, ITEM, Path, UNKNOWN_ROOT, Variables, scan, unknown, utility, with_step};
use super::common::*;
use super::spring::views::model_values;
use crate::lang::markup::{Braces, Markup, Tag, Token};
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::model::{Evidence, FileFacts, Name, Span, Text, Words};
use crate::resolve::{Resolver, SymbolId, Unit, UnitId, Value};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "thymeleaf",
    languages: &["html"],
    marks: &[" th:", "\tth:", "\nth:", "data-th-", "layout:decorate"],
    read_text,
    rules: &[PROPERTY, FIELD, FRAGMENT, ARGUMENT],
    keys: property_keys,
    ..Framework::NONE
}];

/// Its words are a [`Path`].
const PROPERTY: Rule =
    Rule { name: "thymeleaf property", follow: |resolver, unit, link| follow(resolver, unit, link, false) };
/// The same for a form's field, which is also set.
const FIELD: Rule = Rule { name: "thymeleaf field", follow: |resolver, unit, link| follow(resolver, unit, link, true) };
const FRAGMENT: Rule = Rule { name: "thymeleaf fragment", follow: named_template };
/// A string that a fragment is given, and may make a field of with `*{__${name}__}`. Its words are the fragment's
/// template and a [`Path`].
const ARGUMENT: Rule = Rule { name: "thymeleaf fragment argument", follow: follow_argument };
const INCLUDING: Words = &["replace", "insert", "include", "decorate"];
/// How many elements may be open, and how many variables set.
const MAX_OPEN: usize = 256;
/// A name that more members have than this says nothing of any.
const MAX_LEADS: usize = 64;

/// By the template and the name of the variable. A bean is the same in all templates.
#[derive(Default)]
struct Models(FxHashMap<(Option<UnitId>, Name), Vec<GivenValue>>);

/// A value, with the file that gives it.
type GivenValue = (UnitId, Value);

struct Reader<'a> {
    source: &'a str,
    variables: Variables,
    links: &'a mut Vec<WiredLink>,
}

fn span(range: Range<usize>) -> Span {
    Span { start: range.start as u32, end: range.end as u32 }
}

fn read_text(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    let source = text.as_str();
    let mut reader = Reader { source, variables: Variables::default(), links: &mut wiring.links };
    // Each with the number of variables outside it.
    let (mut markup, mut open) = (Markup::new(source, 0, Braces::None), Vec::<(&str, usize)>::new());
    loop {
        let (before, token) = (markup.at, markup.next());
        let text_end = match &token {
            Some(Token::Open(Tag { name: next, .. }) | Token::Close(next) | Token::Comment(next)) => next.start,
            _ => source.len(),
        };
        reader.inlined(before..text_end.max(before));
        match token {
            Some(Token::Open(tag)) => {
                let outside = reader.variables.all.len();
                reader.element(&tag);
                match tag.is_empty || open.len() >= MAX_OPEN || outside >= MAX_OPEN {
                    true => reader.variables.all.truncate(outside),
                    false => open.push((&source[tag.name.clone()], outside)),
                }
                if tag.is("script", source) {
                    reader.inlined(markup.raw_text(&tag));
                }
            }
            Some(Token::Close(name)) => {
                let Some(depth) = open.iter().rposition(|(own, _)| own.eq_ignore_ascii_case(&source[name.clone()]))
                else {
                    continue;
                };
                reader.variables.all.truncate(open[depth].1);
                open.truncate(depth);
            }
            Some(_) => {}
            None => break,
        }
    }
}

impl Reader<'_> {
    fn expression(&mut self, range: Range<usize>, rule: &Rule) -> Path {
        let (links, source) = (&mut *self.links, self.source);
        scan(source, range.clone(), &self.variables, &mut |name, path| {
            let is_last = source.get(name.end..range.end).is_some_and(|rest| rest.trim_end() == "}");
            let link = WiredLink::new(
                if is_last { rule.name } else { PROPERTY.name },
                span(name.clone()),
                &property_key(&source[name]),
            );
            links.push(WiredLink { words: path.iter().map(|step| Spelling::of(step)).collect(), ..link });
        })
    }

    /// `[[${..}]]` and `[(${..})]` between tags.
    fn inlined(&mut self, mut range: Range<usize>) {
        while let Some(start) = self.source[range.clone()].find('[').map(|length| range.start + length + 1) {
            let is_inlined =
                matches!(self.source.as_bytes()[start..range.end], [b'[' | b'(', b'$' | b'*' | b'#', b'{', ..]);
            range.start = start;
            if is_inlined {
                let closer = if self.source.as_bytes()[start] == b'[' { "]]" } else { ")]" };
                range.start = self.source[start..range.end].find(closer).map_or(range.end, |length| start + length);
                self.expression(start + 1..range.start, &PROPERTY);
            }
        }
    }

    fn element(&mut self, tag: &Tag) {
        let source = self.source;
        let own = |name: &Range<usize>| {
            ["th:", "data-th-", "layout:"].iter().find_map(|it| source[name.clone()].strip_prefix(it))
        };
        let mut attributes =
            Vec::from_iter(tag.attributes.iter().filter_map(|it| Some((own(&it.name)?, it.value.clone()?))));
        // Whatever their order in the text, these set variables for the others.
        attributes.sort_by_key(|(name, _)| {
            ["fragment", "each", "object", "with"].iter().position(|it| it == name).unwrap_or(usize::MAX)
        });
        for (name, value) in attributes {
            let text = &source[value.clone()];
            match name {
                "fragment" => {
                    let parameters = text.split(['(', ',', ')']).skip(1).map(str::trim).filter(|it| !it.is_empty());
                    self.variables.all.extend(parameters.take(MAX_OPEN).map(|it| (it.to_owned(), unknown())));
                }
                "each" if let Some((names, _)) = text.split_once(':') => {
                    let all = self.expression(value.start + names.len() + 1..value.end, &PROPERTY);
                    let item = names.split(',').next().unwrap_or(names).trim();
                    self.variables.all.push((item.to_owned(), with_step(all, ITEM)));
                    let status = names
                        .split_once(',')
                        .map_or_else(|| format!("{item}Stat"), |(_, status)| status.trim().to_owned());
                    self.variables.all.push((status, utility()));
                }
                "object" => {
                    let object = self.expression(value, &PROPERTY);
                    self.variables.all.push((String::new(), object));
                }
                "with" => self.assignments(value),
                _ => {
                    if let Some(link) = INCLUDING.contains(&name).then(|| fragment(text, value.start)).flatten() {
                        self.arguments(&link, value.clone());
                        self.links.push(link);
                    }
                    self.expression(value, if name == "field" { &FIELD } else { &PROPERTY });
                }
            }
        }
    }

    /// The strings in `~{parts :: input('Name', 'name')}` that may name a property of `th:object`.
    fn arguments(&mut self, fragment: &WiredLink, value: Range<usize>) {
        let Some(object) = self.variables.get("") else { return };
        let mut start = value.start;
        for (index, part) in self.source[value].split('\'').enumerate() {
            if index % 2 == 1 && part.starts_with(char::is_lowercase) && part.chars().all(char::is_alphanumeric) {
                let path = with_step(object.clone(), part);
                let words = fragment.words.iter().cloned().chain(path.iter().map(|step| Spelling::of(step))).collect();
                let link = WiredLink::new(ARGUMENT.name, span(start..start + part.len()), &property_key(part));
                self.links.push(WiredLink { words, ..link });
            }
            start += part.len() + 1;
        }
    }

    /// `first=${a.b}, second=${first.c}`
    fn assignments(&mut self, value: Range<usize>) {
        let (source, mut depth, mut start) = (self.source, 0, value.start);
        for (at, byte) in source[value.clone()].bytes().chain([b',']).enumerate().map(|(at, it)| (value.start + at, it))
        {
            depth += i32::from(matches!(byte, b'{' | b'(')) - i32::from(matches!(byte, b'}' | b')'));
            if byte == b',' && depth <= 0 {
                if let Some((name, _)) =
                    source[start..at].split_once('=').filter(|_| self.variables.all.len() < 2 * MAX_OPEN)
                {
                    let path = self.expression(start + name.len() + 1..at, &PROPERTY);
                    self.variables.all.push((name.trim().to_owned(), path));
                }
                start = at + 1;
            }
        }
    }
}

/// The template of `~{parts/menu :: top}`.
fn fragment(text: &str, at: usize) -> Option<WiredLink> {
    let rest = text.trim_start().trim_start_matches("~{").trim_start();
    let name = rest.split([' ', ':', '}', '(']).next()?;
    let is_name =
        !name.is_empty() && name != "this" && name.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
    let start = at + text.len() - rest.len();
    is_name.then(|| template_link(FRAGMENT.name, span(start..start + name.len()), name))
}

fn follow_argument(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let templates = named_template(resolver, unit, link);
    let makes_fields = |it: &Found| resolver.files.text(&it.path).is_some_and(|text| text.as_str().contains("*{__${"));
    if !templates.iter().any(makes_fields) {
        return Vec::new();
    }
    let all = follow(resolver, unit, &WiredLink { words: link.words[1..].to_vec(), ..link.clone() }, true);
    let evidence = Evidence::Name { candidates: all.len() as u32 };
    all.into_iter().map(|found| Found { evidence, ..found }).collect()
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink, is_set: bool) -> Vec<Found> {
    let path = Vec::from_iter((0..link.words.len()).map(|index| link.word(index)));
    let [root, between @ .., last] = &path[..] else { return Vec::new() };
    let key = ((!root.starts_with('@')).then_some(unit.id), Name::from(*root));
    let known = resolver.table::<Models>().0.get(&key).cloned();
    let objects = known.unwrap_or_else(|| match root.strip_prefix('@') {
        Some(bean) => provided_as(resolver, bean),
        None if *root == UNKNOWN_ROOT => Vec::new(),
        None => model_values(resolver, unit, root),
    });
    resolver.table::<Models>().0.insert(key, objects.clone());
    let (mut members, mut is_open) = (Vec::new(), objects.is_empty());
    for (home, object) in objects {
        let home = resolver.unit(home);
        let object = between.iter().fold(object, |object, step| match *step {
            ITEM => resolver.element(&home, &object),
            _ => member(resolver, &home, &object, step).map_or(Value::Unknown, |(_, value)| value),
        });
        match member(resolver, &home, &object, last) {
            Some((mut symbols, _)) => {
                let is_overloaded = symbols.len() > 1;
                symbols.extend(if is_set { setter_of(resolver, &home, &object, last) } else { Vec::new() });
                symbols.dedup();
                members.push((symbols, is_overloaded));
            }
            None => is_open |= object.library_name().is_none(),
        }
    }
    if !is_open && members.iter().all(|(symbols, is_overloaded)| !is_overloaded && *symbols == members[0].0) {
        return Found::sure(resolver, members.pop().into_iter().flat_map(|(symbols, _)| symbols));
    }
    let mut all = Vec::from_iter(members.into_iter().flat_map(|(symbols, _)| symbols));
    if is_open {
        all.extend(possible(resolver, between.last().unwrap_or(root), last));
    }
    all.sort_unstable();
    all.dedup();
    let evidence = Evidence::Name { candidates: all.len() as u32 };
    all.into_iter().take(MAX_LEADS).map(|symbol| Found::new(resolver, symbol, evidence)).collect()
}

fn member(resolver: &mut Resolver, from: &Unit, of: &Value, step: &str) -> Option<(Vec<SymbolId>, Value)> {
    match step.strip_suffix(CALLED) {
        Some(method) => method_of(resolver, from, of, method, None),
        None => property_of(resolver, from, of, step),
    }
}

/// Of too many, those of the class that the object is named after.
fn possible(resolver: &mut Resolver, object: &str, step: &str) -> Vec<SymbolId> {
    let all = possible_getters(resolver, step.trim_end_matches(CALLED), step.ends_with(CALLED));
    let is_apt = |&(home, member): &SymbolId| {
        resolver
            .symbol((home, member))
            .parent
            .is_some_and(|class| resolver.symbol((home, class)).name.eq_ignore_ascii_case(object))
    };
    if all.len() > MAX_LEADS && all.iter().any(is_apt) { all.into_iter().filter(is_apt).collect() } else { all }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::spring::tests::application;

    const MODEL: &str = "class Owner { String getName() { return null; } void setName(String name) {}\n\
                         java.util.List<Pet> getPets() { return null; } }\n\
                         class Pet { String getName() { return null; } boolean isNew() { return true; } }\n\
                         @Service class Shelter { Pet first() { return null; } }";

    #[test]
    fn a_property_of_the_model_leads_to_its_getter() {
        let owners = r#"@Controller class Owners {
            static final String FORM = "owners/form";
            @GetMapping String show(Model model) { model.addAttribute("who", new Owner()); return FORM; } // <view>
            @PostMapping String save(Pet pet) { return "owners/form"; } // <view>
            @GetMapping("a") @ResponseBody String text() { return "owners/form"; }
        }"#;
        let form = r#"<form th:object="${who}">
            <input th:field="*{name}"> <!-- <owner> <set> -->
            <p th:text="${who?.name + ' pet.name'}"></p> <!-- <owner> -->
            <p th:text="${who.name}" th:each="who : *{pets}"></p> <!-- <pet> -->
            <p>[[${#strings.trim(pet.name)}]] <b th:if="${pet['new']}"></b></p> <!-- <pet> <new> -->
            <p th:with="first=${who.pets[0]}, n=1" th:text="${first.getName()}"></p> <!-- <pet> -->
            <p th:text="${@shelter.first().name}"></p> <!-- <pet> -->
            <p th:text="${other.name}"></p> <!-- <owner?> <pet?> -->
            <p th:replace="~{parts :: row}">${who.name}</p> <!-- <parts> -->
        </form>"#;
        let parts = r#"<p th:fragment="row" th:text="${who.name}"></p> <!-- <owner> -->"#;
        let templates = [("templates/owners/form.html", form), ("templates/parts.html", parts)];
        let fixture = application(&[[("Model.java", MODEL), ("Owners.java", owners)], templates].concat());
        for (symbol, tag) in
            [("Owner.getName", "owner"), ("Owner.setName", "set"), ("Pet.getName", "pet"), ("Pet.isNew", "new")]
        {
            fixture.check_wires(symbol, tag);
        }
        fixture.check_wires("src/main/resources/templates/owners/form.html:1", "view");
        fixture.check_wires("src/main/resources/templates/parts.html:1", "parts");
    }

    #[test]
    fn a_string_is_a_lead_to_a_property_if_its_fragment_makes_a_field_of_it() {
        let owners = r#"@Controller class Owners { @PostMapping String save(Owner owner) { return "form"; } }"#;
        let form = r#"<form th:object="${owner}">
            <p th:replace="~{input :: row('Name', 'name')}"></p> <!-- <owner?> -->
            <p th:replace="~{label :: row('name')}"></p>
        </form>"#;
        let fixture = application(&[
            ("Model.java", MODEL),
            ("Owners.java", owners),
            ("templates/form.html", form),
            ("templates/input.html", r#"<input th:fragment="row(label, it)" th:field="*{__${it}__}">"#),
            ("templates/label.html", r#"<b th:fragment="row(it)" th:text="${it}"></b>"#),
        ]);
        for (symbol, tag) in [("Owner.getName", "owner"), ("Owner.setName", "owner"), ("Pet.getName", "none")] {
            fixture.check_wires(symbol, tag);
        }
    }

    #[test]
    fn no_beginning_of_a_template_causes_a_panic() {
        let page = "<p th:with=\"é=${a['é'].b}, =,\" th:each=\"a, : *{T(é).c[1]}\" th:insert=\"~{é}\">[[${'é'}]] [(${é.é + a['b'é]})]</p>";
        page.char_indices().for_each(|(end, _)| _ = application(&[("templates/a.html", &page[..end])]));
    }
}
