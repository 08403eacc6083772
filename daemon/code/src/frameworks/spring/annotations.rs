//! The annotations of Java and Kotlin that come from Spring or the standards that it serves.

use crate::frameworks::common::*;
use crate::lang::Language;
use crate::model::uses::{ExprId, FILE_SCOPE};
use crate::model::wiring::Spelling;
use crate::model::{Span, SymbolIndex, Text, Words};
use crate::syntax::lower::Node;

const PACKAGES: Words = &["org.springframework", "jakarta", "javax", "org.aspectj", "io.awspring"];
/// How many hidden annotations of one file have their arguments read. Each takes a parse.
const MAX_HIDDEN: usize = 32;

pub struct Annotation<'t> {
    pub name: &'t str,
    pub node: Node<'t>,
    pub span: Span,
    /// The innermost symbol around it.
    pub symbol: SymbolIndex,
    /// It stands on that symbol, and not on a parameter or a statement of it.
    pub is_on_symbol: bool,
    /// Each item of each argument. One without a label has `value`.
    arguments: Vec<Item>,
}

pub struct Item {
    label: String,
    pub spelling: Spelling,
    /// The last name of a constant, as the `GET` of `RequestMethod.GET`.
    pub last_name: String,
    pub span: Span,
}

impl Annotation<'_> {
    pub fn items(&self, labels: Words) -> impl Iterator<Item = &Item> {
        self.arguments.iter().filter(move |it| labels.contains(&it.label.as_str()))
    }
}

/// Whether a name is imported from one of the [`PACKAGES`], by itself or with all of a package.
fn is_imported_from(code: Code, name: ExprId, written: &str) -> bool {
    let is_within =
        |path: &str| PACKAGES.iter().any(|it| path.strip_prefix(it).is_some_and(|rest| rest.starts_with('.')));
    let mut globs = code.facts.uses.globs_in(FILE_SCOPE).iter().filter_map(|glob| code.imported(glob.module));
    match code.imported(name) {
        Some(path) => is_within(&path),
        None if written.contains('.') => is_within(written),
        None => {
            code.facts.uses.bindings_named(written, FILE_SCOPE).is_empty() && globs.any(|it| is_within(&(it + ".")))
        }
    }
}

/// In the order of the text.
pub fn annotations(code: Code) -> Vec<Annotation> {
    let (mut all, mut hidden) = (Vec::new(), 0);
    for node in code.root.descendants() {
        let (written, span, call) = match CallSite::of_attribute(node) {
            Some(call) => {
                let start = call.receiver.unwrap_or(call.name).start();
                (text_of(code, Span { start, end: call.name.end() }), node.span(), Some(call))
            }
            None => match hidden_annotation(code, node) {
                Some(span) => {
                    let is_end = |letter: char| !letter.is_alphanumeric() && !"_.".contains(letter);
                    (text_of(code, span)[1..].split(is_end).next().unwrap_or_default(), span, None)
                }
                None => continue,
            },
        };
        let expr = match call {
            Some(call) => code.callee(call),
            None => code.facts.uses.reference_at(span.start + 1).map(|it| it.expr).unwrap_or_default(),
        };
        let Some(symbol) = code.facts.symbol_at(span.start).filter(|_| is_imported_from(code, expr, written)) else {
            continue;
        };
        let arguments = match call {
            Some(call) => arguments(code, call),
            None if hidden < MAX_HIDDEN && text_of(code, span).contains('(') => {
                hidden += 1;
                hidden_arguments(code, span).unwrap_or_default()
            }
            None => Vec::new(),
        };
        let (name, is_on_symbol) =
            (written.rsplit('.').next().unwrap_or(written), span.start < code.facts.symbol(symbol).name_span.start);
        all.push(Annotation { name, node, span, symbol, is_on_symbol, arguments });
    }
    all
}

fn arguments(code: Code, call: CallSite) -> Vec<Item> {
    let items = |argument: Labelled| {
        let listed = CallSite::of(argument.value).filter(|it| it.is("arrayOf"));
        let values = listed.map_or_else(|| one_or_many(argument.value), |it| it.unlabelled().collect());
        let item = |value: Node| Item {
            label: argument.label_text().unwrap_or("value").to_owned(),
            spelling: code.spelling(value),
            last_name: parts_of_name(value).1.text().to_owned(),
            span: value.span(),
        };
        // Kotlin's parser is shown a number in place of an empty list.
        Vec::from_iter(values.into_iter().filter(|it| !it.text().starts_with('[')).map(item))
    };
    call.arguments().flat_map(items).collect()
}

fn text_of(code: Code<'_>, span: Span) -> &str {
    let offset = |at: u32| at.saturating_sub(code.root.start()) as usize;
    code.root.text().get(offset(span.start)..offset(span.end)).unwrap_or_default()
}

/// Kotlin's parser is shown a modifier in place of a first annotation that it would misread.
fn hidden_annotation(code: Code, node: Node) -> Option<Span> {
    let is_hidden = node.kind().ends_with("_modifier") && node.text().starts_with('@');
    let (start, around) = (node.start(), node.ancestors().next().filter(|_| is_hidden)?);
    let next = around.children().nth(1).or_else(|| around.ancestors().next()?.tokens().nth(1))?;
    let length = text_of(code, Span { start, end: next.start() }).trim_end().len() as u32;
    (length > 0).then_some(Span { start, end: start + length })
}

/// Without its `@` it reads as a call. The blanks before it keep its place.
fn hidden_arguments(code: Code, span: Span) -> Option<Vec<Item>> {
    let text = Text::new(format!("{}{}\n", " ".repeat(span.start as usize + 1), &text_of(code, span)[1..]));
    crate::syntax::with_tree(Language::named("kotlin")?.syntax.grammar()?, &text, |root| {
        let code = Code { root, facts: code.facts };
        code.calls().next().map(|call| arguments(code, call))
    })?
}
