//! MyBatis: a statement of a mapper file and the method that runs it, and the classes, properties and blocks that the
//! file names.

use std::ops::Range;

use super::common::*;
use crate::lang::markup::{Braces, Markup, Token};
use crate::model::uses::{FILE_SCOPE, ScopeKind};
use crate::model::wiring::{Spelling, WiredLink, Wiring, link_key, link_term};
use crate::model::{EdgeKind, Evidence, FileFacts, Span, Text, Words};
use crate::resolve::{Resolver, SymbolId, Unit, Value};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "mybatis",
    languages: &["mybatis"],
    marks: &["<mapper"],
    read_text,
    rules: &[STATEMENT, TYPE, RESULT, PARAMETER, BLOCK],
    keys: property_keys,
    ..Framework::NONE
}];

// The first word of each names a class, and the second a member of it or a block of its mapper file.
const STATEMENT: Rule = Rule { name: "mybatis statement", follow: statement };
const TYPE: Rule =
    Rule { name: "mybatis type", follow: |resolver, _, link| judged(resolver, link, |_, class| vec![class]) };
const RESULT: Rule = Rule { name: "mybatis result", follow: result };
const PARAMETER: Rule = Rule { name: "mybatis parameter", follow: parameter };
const BLOCK: Rule = Rule { name: "mybatis block", follow: block };

const STATEMENTS: Words = &["select", "insert", "update", "delete"];
const TYPES: Words = &["namespace", "type", "resultType", "parameterType", "ofType", "javaType", "typeHandler"];
const BLOCKS: Words = &["refid", "resultMap", "extends", "select"];

const RESULTS: Words = &["resultMap", "association", "collection"];

const KEYWORDS: Words = &["null", "and", "or", "not", "true", "false"];
/// What a statement may call the only parameter of its method, if that is a collection.
const COLLECTIONS: Words = &["list", "collection", "array"];
/// The step of a path to an item of a collection.
const ITEM: &str = "[]";
/// How many names of a path are followed, and how many loops are searched for its first.
const MAX_STEPS: usize = 4;

fn link(rule: &Rule, kind: EdgeKind, at: Range<usize>, key: &str, [class, member]: [&str; 2]) -> WiredLink {
    let (at, words) =
        (Span { start: at.start as u32, end: at.end as u32 }, vec![Spelling::of(class), Spelling::of(member)]);
    WiredLink { kind, words, ..WiredLink::new(rule.name, at, key) }
}

fn last_name(path: &str) -> &str {
    path.rsplit(['.', '$']).next().unwrap_or(path)
}

fn read_text(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    let (source, links) = (text.as_str(), &mut wiring.links);
    // The classes of the results that are open.
    let (mut namespace, mut results) = ("", Vec::new());
    let mut markup = Markup::new(source, 0, Braces::None);
    let mut read_to = 0;
    while let Some(token) = markup.next() {
        let tag = match token {
            Token::Open(tag) => tag,
            Token::Close(name) if RESULTS.contains(&&source[name.clone()]) => {
                results.pop();
                continue;
            }
            _ => continue,
        };
        let value =
            |name: &str| tag.value_of(name, source).filter(|it| !it.is_empty()).map(|it| (it.clone(), &source[it]));
        let element = &source[tag.name.clone()];
        namespace = value("namespace").filter(|_| element == "mapper").map_or(namespace, |(_, name)| name);
        for (at, class) in TYPES.iter().filter_map(|name| value(name)) {
            links.push(link(&TYPE, EdgeKind::Type, at, last_name(class), [class, ""]));
        }
        for (at, path) in BLOCKS.iter().filter_map(|name| value(name)) {
            let (mapper, id) = path.rsplit_once('.').unwrap_or((namespace, path));
            links.push(link(&BLOCK, EdgeKind::Reference, at, id, [mapper, id]));
        }
        if let Some(((at, property), class)) = value("property").zip(results.last().copied()) {
            links.push(link(&RESULT, EdgeKind::Reference, at, &property_key(property), [class, property]));
        }
        if RESULTS.contains(&element) && !tag.is_empty {
            results.push(
                ["type", "ofType", "javaType"].iter().find_map(|name| value(name)).map_or("", |(_, class)| class),
            );
        }
        if let Some((at, id)) = value("id").filter(|_| STATEMENTS.contains(&element)) {
            let declared = link(&STATEMENT, EdgeKind::Reference, at, id, [namespace, id]);
            links.extend([WiredLink { kind: EdgeKind::Call, is_reversed: true, ..declared.clone() }, declared]);
            if markup.at >= read_to {
                let body = Markup::new(source, markup.at, Braces::None).raw_text(&tag);
                read_to = body.end;
                links.extend(parameters(source, body, [namespace, id]));
            }
        }
    }
}

/// The names in the `#{note.title}` and the conditions of a statement, each with the path up to it for its last word.
fn parameters(source: &str, body: Range<usize>, statement: [&str; 2]) -> Vec<WiredLink> {
    let (source, is_in_path) = (&source[..body.end], |it: char| it.is_alphanumeric() || "_.".contains(it));
    let mut starts = Vec::from_iter(source[body.clone()].match_indices("#{").map(|(at, _)| body.start + at + 2));
    // Where each `foreach` begins, with the name of its item and the path of its collection.
    let mut loops = Vec::new();
    for token in Markup::new(source, body.start, Braces::None) {
        let Token::Open(tag) = token else { continue };
        for code in ["test", "collection"].iter().filter_map(|name| tag.value_of(name, source)) {
            let before = std::iter::once(' ').chain(source[code.clone()].chars());
            let letters = source[code.clone()].char_indices().zip(before);
            let firsts = letters.filter(|&((_, letter), before)| letter.is_alphabetic() && " (!".contains(before));
            starts.extend(firsts.map(|((at, _), _)| code.start + at));
        }
        let each = tag.value_of("item", source).zip(tag.value_of("collection", source));
        loops.extend(each.map(|(item, all)| (tag.name.start, &source[item], &source[all])));
    }
    let mut all = Vec::new();
    for start in starts {
        let path = source[start..].split(|it| !is_in_path(it)).next().unwrap_or_default();
        let mut around = loops[..loops.partition_point(|it| it.0 < start)].iter().rev().take(MAX_STEPS);
        let each = around.find(|(_, item, _)| path.split('.').next() == Some(item));
        let mut at = start;
        for name in path.split('.').take(MAX_STEPS).take_while(|name| !name.is_empty() && !KEYWORDS.contains(name)) {
            let (own, key) = (&source[start..at + name.len()], property_key(name));
            let whole =
                each.map_or_else(|| own.to_owned(), |(_, item, all)| format!("{all}.{ITEM}{}", &own[item.len()..]));
            let mut link = link(&PARAMETER, EdgeKind::Reference, at..at + name.len(), &key, statement);
            link.words.push(Spelling::of(&whole));
            all.extend((!whole.ends_with(ITEM)).then_some(link));
            at += name.len() + 1;
        }
    }
    all
}

/// The classes of a qualified name or, for an alias, of that simple name.
fn classes(resolver: &mut Resolver, written: &str) -> Vec<SymbolId> {
    let (written, mut all) = (written.replace('$', "."), Vec::new());
    let name = capitalised(last_name(&written));
    let is_built_in =
        ["Map", "List", "Date", "Object", "Collection"].contains(&name.as_str()) && !written.contains('.');
    for file in resolver.files.defining(&name).iter().filter(|file| has_beans(file) && !is_built_in) {
        let home = resolver.load(file);
        let ScopeKind::Namespace { path } = home.uses().scope(FILE_SCOPE).kind else { continue };
        let is_meant = |&&class: &&u32| {
            let whole = format!("{}.{}", home.uses().names.get(path), home.facts.qualified_name(class));
            home.facts.symbol(class).kind.is_type() && (whole == written || !written.contains('.'))
        };
        all.extend(home.symbols_named(&name).iter().filter(is_meant).map(|&class| (home.id, class)));
    }
    all
}

/// What `find` gives in the class of a link. Where its name fits several classes, those are leads.
fn judged(
    resolver: &mut Resolver,
    link: &WiredLink,
    find: impl Fn(&mut Resolver, SymbolId) -> Vec<SymbolId>,
) -> Vec<Found> {
    let classes = classes(resolver, link.word(0));
    let evidence =
        if classes.len() == 1 { Evidence::Scoped } else { Evidence::Name { candidates: classes.len() as u32 } };
    let symbols = Vec::from_iter(classes.into_iter().flat_map(|class| find(resolver, class)));
    symbols.into_iter().map(|symbol| Found::new(resolver, symbol, evidence)).collect()
}

fn statement(resolver: &mut Resolver, _: &Unit, link: &WiredLink) -> Vec<Found> {
    judged(resolver, link, |resolver, mapper| methods(resolver, mapper, link.word(1)))
}

/// A default method runs its own body, and no statement.
fn methods(resolver: &mut Resolver, mapper: SymbolId, name: &str) -> Vec<SymbolId> {
    let object = object_of(resolver, mapper);
    let mut methods = members_named(resolver, &resolver.unit(mapper.0), &object, name);
    methods.retain(|&it| resolver.symbol(it).is_declaration);
    methods
}

fn result(resolver: &mut Resolver, _: &Unit, link: &WiredLink) -> Vec<Found> {
    judged(resolver, link, |resolver, class| {
        let object = object_of(resolver, class);
        setter_of(resolver, &resolver.unit(class.0), &object, link.word(1))
    })
}

fn parameter(resolver: &mut Resolver, _: &Unit, link: &WiredLink) -> Vec<Found> {
    judged(resolver, link, |resolver, mapper| {
        let methods = methods(resolver, mapper, link.word(1)).into_iter();
        methods.filter_map(|method| property_at(resolver, method, link.word(2))).flatten().collect()
    })
}

/// A path begins with the name of one of a method's parameters, or with a property of its only one.
fn property_at(resolver: &mut Resolver, (home, method): SymbolId, path: &str) -> Option<Vec<SymbolId>> {
    let (home, mut steps) = (resolver.unit(home), path.split('.').peekable());
    let function = resolver.value(&home, home.binding_of(method)?.value);
    let Value::Function(inside, _) = function else { return None };
    let named = home.uses().bindings_named(steps.peek()?, inside.scope).first();
    let mut object = match (named, &resolver.parameters(&function)[..]) {
        (Some(parameter), _) if path.contains('.') => steps.next().map(|_| resolver.value(&home, parameter.value))?,
        (_, [only]) => {
            steps.next_if(|first| COLLECTIONS.contains(first) && path.contains(ITEM));
            only.clone()
        }
        _ => return None,
    };
    let mut getters = None;
    for step in steps {
        let (symbols, value) = match step {
            ITEM => (Vec::new(), resolver.element(&home, &object)),
            _ => property_of(resolver, &home, &object, step)?,
        };
        (getters, object) = (Some(symbols), value);
    }
    getters
}

/// Several files may have one namespace, as where a mapper has a file for each database.
fn block(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let (namespace, id) = (link.word(0), link.word(1));
    let blocks = |home: &Unit| {
        let is_mapper =
            home.facts.wiring.links.first().is_some_and(|it| it.rule == TYPE.name && it.word(0) == namespace);
        Vec::from_iter(home.symbols_named(id).iter().filter(|_| is_mapper).map(|&block| (home.id, block)))
    };
    let mut all = blocks(unit);
    if all.is_empty() {
        let files = resolver.files.mentioning(&link_term(&link_key(last_name(namespace))));
        all.extend(files.iter().flat_map(|file| blocks(&resolver.load(file))));
    }
    Found::sure(resolver, all)
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::{Fixture, check_symbols};

    const MAPPER: &str = r#"<?xml version="1.0"?>
<mapper namespace="shop.Notes">
  <resultMap id="row" type="shop.Note"> <!-- <note> -->
    <result property="title" column="title"/> <!-- <set> -->
  </resultMap>
  <select id="find" resultMap="row"> <!-- <find> <row> -->
    select * from notes where a <![CDATA[ < ]]> 1
  </select>
  <insert id="add" parameterType="note"> <!-- <note> -->
    insert into notes values (#{title,jdbcType=VARCHAR}) <!-- <get> -->
  </insert>
  <update id="save">set title = #{note.title} where a = #{title}</update> <!-- <get> -->
  <delete id="drop"><foreach collection="list" item="it">
    <if test="it.title != null">a</if> <!-- <get> -->
    #{it.title}</foreach></delete> <!-- <get> -->
  <!-- <select id="old"></select> -->
</mapper>
"#;

    #[test]
    fn statements_are_blocks() {
        check_symbols(
            "Notes.xml",
            MAPPER,
            &["3-5 block row", "6-8 block find", "9-11 block add", "12-12 block save", "13-15 block drop"],
        );
    }

    #[test]
    fn a_statement_and_its_method_lead_to_each_other() {
        let notes = "package shop;\ninterface Notes {\nNote find(); // <statement>\nvoid add(Note note);\nvoid old(); void drop(java.util.List<Note> all); void save(int title, Note note); }";
        let note = "package shop;\nclass Note { String getTitle() { return null; } void setTitle(String title) {} }";
        let other = "package other;\ninterface Notes { Object find(); }";
        let fixture = Fixture::new(&[
            ("Notes.xml", MAPPER),
            ("shop/Notes.java", notes),
            ("shop/Note.java", note),
            ("other/Notes.java", other),
        ]);
        let symbols = [
            "shop/Notes.java:find",
            "Notes.xml:find",
            "Notes.xml:row",
            "Note",
            "getTitle",
            "setTitle",
            "other/Notes.java:find",
            "old",
        ];
        for (symbol, tag) in symbols.into_iter().zip(["find", "statement", "row", "note", "get", "set", "none", "none"])
        {
            fixture.check_wires(symbol, tag);
        }
    }
}
