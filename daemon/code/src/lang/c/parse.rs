//! What C and C++ need beyond their queries: telling their headers apart, and finding the name in a declarator.

mod conditionals;
mod fragments;
mod macros;
pub(in crate::lang) mod tokens;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Node, Tree};

use crate::model::{SymbolKind, Words};
use crate::syntax::parse::BoundedParser;
use crate::syntax::query::DefinitionMatch;

/// Whether a `.h` file has a line that only C++ allows.
pub fn is_cpp(source: &str) -> bool {
    static CPP_LINE: LazyLock<Regex> = LazyLock::new(|| {
        let line = r"(?m-u)^[\ \t]*(?x:
            namespace \s* [\w:]* \s* \{
          | template \s* <
          | using \s+ (namespace \s+ [\w:]+ ; | \w+ \s* = | \w+ ::)
          | class \s+ (\w+ \s+){0,2} \w+ \s* (\{ | : \s* (public|protected|private)) | class \s+ \w+ ;
          | (public|protected|private) : \s* $
          | \w [\w\ :*<>]* \( \s* const \s+ [\w:]+ \s* & | (const \s+)? std::
          | \#include \s* <[a-z_]+>
        )";
        Regex::new(line).expect("a valid pattern")
    });
    CPP_LINE.is_match(source)
}

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let (tokens, mut hidden) = (tokens::tokens(source), Cow::Borrowed(source));
    conditionals::hide(source, &tokens, &mut hidden);
    macros::hide(source, &tokens, &mut hidden);
    fragments::hide(&mut hidden);
    parser.parse(&hidden)
}

/// Where the lines of the preprocessor are.
pub fn directives(source: &str) -> Vec<Range<usize>> {
    tokens::tokens(source).directives
}

/// What looks like a function inside another is a macro with a block, and one that is named by a keyword is a statement
/// that the grammar misread.
pub fn is_function(name: &str, is_local: bool) -> bool {
    const KEYWORDS: Words = &["if", "for", "while", "switch", "catch", "return", "sizeof", "decltype", "static_assert"];
    !is_local && !KEYWORDS.contains(&name)
}

/// Given a definition whose `name` is a whole declarator, as in `*(*pick(int))[3]`, finds the name and what it is.
pub fn unwrap_declarator(mut found: DefinitionMatch) -> Option<DefinitionMatch> {
    let mut is_function = false;
    loop {
        let node = found.name;
        let field = |name| node.child_by_field_name(name);
        found.name = match node.kind() {
            "init_declarator" => {
                found.body = field("value");
                field("declarator")?
            }
            "function_declarator" | "pointer_declarator" | "array_declarator" => {
                is_function = node.kind() == "function_declarator";
                field("declarator")?
            }
            "reference_declarator" | "parenthesized_declarator" => {
                is_function &= node.kind() == "parenthesized_declarator";
                node.named_children(&mut node.walk()).last()?
            }
            "attributed_declarator" => node.named_child(0)?,
            "qualified_identifier" => {
                found.owner = found.owner.or(Some(node));
                field("name")?
            }
            "template_function" | "template_method" | "template_type" => field("name")?,
            "operator_cast" => {
                is_function = true;
                found.name = operator_keyword(node)?;
                break;
            }
            "structured_binding_declarator" => return None,
            _ => break,
        };
    }
    if is_function && found.kind == SymbolKind::Variable {
        found.kind = SymbolKind::Function;
        // `= 0` is no body.
        found.body = None;
    }
    // What has a body and no parameters is something else that the grammar misread.
    (is_function || found.kind != SymbolKind::Function).then_some(found)
}

/// Conversion operators are all called `operator`, and differ in their signatures.
fn operator_keyword(cast: Node) -> Option<Node> {
    cast.child(0)
}
