//! Templates that name each other by their paths below a folder `views`, as those of Rails and Laravel do.

use std::ops::Range;

use crate::model::uses::{Expr, Usage};
use crate::model::{FileFacts, Parse};
use crate::resolve::layout::files_named;
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Files, SourceFile};
use crate::syntax::regions::add_names;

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
