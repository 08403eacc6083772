//! Which files a file imports, and which import it.

use crate::model::{Evidence, Role, Span};
use crate::resolve::SourceFile;
use crate::symbols::Resolver;
use crate::workspace::{File, Snapshot};

/// One file that an import statement reaches.
pub struct Import {
    pub importer: File,
    pub span: Span,
    pub imported: File,
    pub evidence: Evidence,
}

/// The files of the workspace that a file imports, in the order of its text.
pub fn imports_of(snapshot: &Snapshot, file: &File) -> Vec<File> {
    imports_in(snapshot, file).into_iter().map(|import| import.imported).collect()
}

/// Production code first, then in path order.
pub fn importers_of(snapshot: &Snapshot, file: &File) -> Vec<File> {
    imports_to(snapshot, file).into_iter().map(|import| import.importer).collect()
}

/// The files of the module that is named at `offset`.
pub fn module_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<File> {
    let mut resolver = Resolver::new(snapshot);
    let unit = resolver.load(file);
    resolver.module_at(&unit, offset).iter().filter_map(|file| indexed(snapshot, file)).collect()
}

pub fn imports_in(snapshot: &Snapshot, file: &File) -> Vec<Import> {
    imports(&mut Resolver::new(snapshot), file)
}

pub fn imports_to(snapshot: &Snapshot, file: &File) -> Vec<Import> {
    let mut resolver = Resolver::new(snapshot);
    let unit = resolver.load(file);
    let candidates = resolver.possible_importers(&unit.file);
    let candidates = candidates.iter().filter_map(|it| indexed(snapshot, it)).take_while(|_| !snapshot.is_cancelled());
    let mut found: Vec<Import> = candidates.flat_map(|candidate| imports(&mut resolver, &candidate)).collect();
    found.retain(|import| import.imported.path == file.path);
    found.sort_by_key(|import| import.importer.role == Role::Test);
    found
}

/// The first import of each file.
fn imports(resolver: &mut Resolver, file: &File) -> Vec<Import> {
    let unit = resolver.load(file);
    let imports = resolver.imports(&unit).into_iter();
    imports
        .filter_map(|it| {
            let (imported, importer) = (indexed(resolver.snapshot, &it.imported)?, file.clone());
            let evidence = resolver.snapshot.tied(Evidence::Scoped, &importer.path, &imported.path);
            Some(Import { importer, span: it.span, imported, evidence })
        })
        .collect()
}

fn indexed(snapshot: &Snapshot, file: &SourceFile) -> Option<File> {
    snapshot.file(file.path.as_str()).cloned()
}
