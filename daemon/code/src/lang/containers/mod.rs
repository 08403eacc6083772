//! Files that hold code of another language: components, pages, templates and notebooks.
//!
//! Each kind has a file here that [translates](crate::syntax::regions) it into the language that it holds, its host,
//! and a row that has the host's rules for all that it does not say itself.

mod astro;
mod blade;
mod brackets;
mod component;
mod erb;
mod html;
mod jbuilder;
mod jinja;
mod jupyter;
pub(crate) mod markup;
mod razor;
mod script_views;
mod svelte;
#[cfg(test)]
mod tests;
mod values;
mod views;
mod vue;

pub(super) use razor::usings as razor_usings;

use super::{Cases, FileKinds, Language, Running, Testing};
use crate::model::Words;
use crate::syntax::regions::Container;
use crate::syntax::{Quirks, Reader, Syntax};

pub const LANGUAGES: &[Language] = &[
    vue::VUE,
    svelte::SVELTE,
    astro::ASTRO,
    html::HTML,
    jupyter::JUPYTER,
    erb::ERB,
    jbuilder::JBUILDER,
    blade::BLADE,
    razor::RAZOR,
    jinja::JINJA,
    jinja::TWIG,
    script_views::EJS,
    script_views::PUG,
    script_views::HANDLEBARS,
];

/// The row of this name among those of another folder.
const fn host(rows: &'static [Language], name: &str) -> &'static Language {
    let mut at = 0;
    while !rows[at].name.eq_ignore_ascii_case(name) {
        at += 1;
    }
    &rows[at]
}

const fn files(extensions: Words, lsp_id: fn(&str) -> &'static str) -> FileKinds {
    FileKinds {
        aliases: &[],
        extensions,
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id,
        can_be_minified: true,
    }
}

/// The row of a container that code imports, and that is never a test by itself.
const fn imported(name: &'static str, files: FileKinds, container: &'static Container, host: &Language) -> Language {
    Language {
        name,
        files,
        syntax: Syntax { reader: Reader::Container(container), ..host.syntax },
        testing: Testing { files: &[], cases: Cases::Functions(|_, _| false), runner: None, ..host.testing },
        ..*host
    }
}

/// The row of a component, which may take a dozen props out of one object.
const fn component(name: &'static str, files: FileKinds, container: &'static Container) -> Language {
    let row = imported(name, files, container, component::TYPESCRIPT);
    let quirks = Quirks { own_header: component::own_header, ..row.syntax.quirks };
    Language { syntax: Syntax { quirks, ..row.syntax }, ..row }
}

/// The row of a container that a framework or a tool finds by its path. Which tests come to run it cannot be seen, so
/// a change to it counts like one to a setting.
const fn loaded(name: &'static str, files: FileKinds, container: &'static Container, host: &Language) -> Language {
    let running = Running { is_configuration: |_| true, folder_setup: &[], suite_setup: &[], ..host.running };
    Language { running, ..imported(name, files, container, host) }
}

/// The row of a template that plain code may render, with no application around it.
const fn rendered(name: &'static str, files: FileKinds, container: &'static Container, host: &Language) -> Language {
    let row = loaded(name, files, container, host);
    Language { running: Running { is_rendered: true, ..row.running }, ..row }
}
