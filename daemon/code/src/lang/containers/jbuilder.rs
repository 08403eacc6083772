//! The views of Rails that are all Ruby: those of Jbuilder and Builder.

use super::views::template;
use super::{files, host, loaded};
use crate::lang::{Language, ruby};
use crate::model::{FileFacts, RelPath, Text};
use crate::syntax::lower::Addition;
use crate::syntax::regions::Container;

const RUBY: &Language = host(ruby::LANGUAGES, "ruby");

pub(super) const JBUILDER: Language = loaded(
    "jbuilder",
    files(&["jbuilder", "builder"], |_| "ruby"),
    &Container { reads_path: true, ..Container::new(read) },
    RUBY,
);

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let mut program = template(text.as_str(), path);
    program.copy(0..text.as_str().len());
    program.facts(&RUBY.syntax, text, addition)
}
