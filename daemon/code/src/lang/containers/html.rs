//! The scripts of a page, and the handlers in its attributes.

use super::component::{Component, JAVASCRIPT};
use super::markup::{Attribute, Braces, Markup, Token};
use super::views::template;
use super::{files, loaded};
use crate::lang::Language;
use crate::model::{FileFacts, RelPath, Text};
use crate::syntax::lower::Addition;
use crate::syntax::regions::Container;

pub(super) const EXTENSIONS: &[&str] = &["html", "htm", "xhtml"];
const LINK_TO_CODE: &str = "javascript:";

pub(super) const HTML: Language =
    loaded("html", files(EXTENSIONS, |_| "html"), &Container { reads_path: true, ..Container::new(read) }, JAVASCRIPT);

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let (mut page, mut markup) = (Component::new(source, JAVASCRIPT), Markup::new(source, 0, Braces::None));
    // Most pages are served as they are, or belong to a component.
    let mut is_template = path.folder().split('/').any(|folder| folder == "templates");
    while let Some(token) = markup.next() {
        // A comment stays markup, as servers and older libraries put code there.
        let Token::Open(tag) = token else { continue };
        if tag.is("script", source) {
            page.add_script(&tag, markup.raw_text(&tag));
        } else if tag.is("style", source) || tag.is("textarea", source) {
            markup.raw_text(&tag);
        }
        for Attribute { name, value, .. } in tag.attributes {
            is_template |= ["th:", "data-th-"].iter().any(|prefix| source[name.clone()].starts_with(prefix));
            let Some(mut code) = value else { continue };
            let name = source[name].to_ascii_lowercase();
            if name == "href" && source[code.clone()].starts_with(LINK_TO_CODE) {
                code.start += LINK_TO_CODE.len();
            } else if !is_event(&name) {
                continue;
            }
            page.template.glue("(event) => {");
            page.copy_value(code);
            page.template.glue("\n};\n");
        }
    }
    if is_template {
        page.template.append(template(source, path));
    }
    page.page_facts(text, addition)
}

fn is_event(attribute: &str) -> bool {
    let event = attribute.strip_prefix("on").unwrap_or_default();
    event.len() > 2 && event.bytes().all(|letter| letter.is_ascii_lowercase())
}
