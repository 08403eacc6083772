//! The symbol that a template is, and how those of Rails and Laravel name each other: by their paths below `views`.

use std::ops::Range;

use crate::model::uses::{Expr, Usage};
use crate::model::{FileFacts, Parse, RelPath, SymbolKind, TEMPLATE_FOLDERS};
use crate::resolve::layout::files_named;
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Files, SourceFile};
use crate::syntax::regions::{MarkupSymbol, Program, add_names};

/// A program that begins with the symbol for all of a template.
pub(super) fn template<'a>(source: &'a str, path: &RelPath) -> Program<'a> {
    let mut program = Program::new(source);
    if !path.is_root() && !source.trim().is_empty() {
        let name = below_templates(path).unwrap_or(path.file_name());
        program.declare(MarkupSymbol::of_file(SymbolKind::Template, name, source));
    }
    program
}

/// `books/show.html` for `shop/templates/books/show.html`.
pub(super) fn below_templates(path: &RelPath) -> Option<&str> {
    let mut rest = path.as_str();
    loop {
        let (folder, inner) = rest.split_once('/')?;
        if TEMPLATE_FOLDERS.contains(&folder) {
            return Some(inner);
        }
        rest = inner;
    }
}

/// Makes an import of each name of a view.
pub(super) fn import_views(mut facts: FileFacts, source: &str, views: &[Range<usize>]) -> FileFacts {
    if facts.parse != Parse::GaveUp {
        let uses = &mut facts.uses;
        add_names(uses, views.iter().map(|view| &source[view.clone()]));
        let import = |view: &Range<usize>| {
            let specifier = uses.names.find(&source[view.clone()])?;
            Some(Expr::Module { specifier, at: view.start as u32, usage: Usage::Import })
        };
        let imports = Vec::from_iter(views.iter().filter_map(import));
        uses.exprs.extend(imports);
    }
    facts
}

/// The nearest file that has this path below a folder of views.
pub(super) fn view_at(files: &dyn Files, importer: &SourceFile, path: &str) -> Option<SourceFile> {
    let ending = format!("/views/{path}");
    let views = files_named(files, last_part(path)).into_iter();
    let views = views.filter(|view| format!("/{}", view.path).ends_with(&ending));
    views.max_by_key(|view| shared_folders(&view.path, &importer.path))
}
