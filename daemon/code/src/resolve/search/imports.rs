//! Which files a file imports, and which may import it.

use rustc_hash::FxHashSet;

use crate::model::uses::{Expr, ExprId};
use crate::model::{EdgeKind, Span};
use crate::resolve::paths::last_part;
use crate::resolve::{Exports, Packages, Resolver, SourceFile, Unit, Value};

/// One file that an import statement reaches.
pub struct Import {
    pub span: Span,
    pub imported: SourceFile,
}

impl Resolver<'_> {
    /// The first import of each file, in the order of the text.
    pub fn imports(&mut self, unit: &Unit) -> Vec<Import> {
        let uses = unit.uses();
        let named = uses.references().filter(|it| it.kind == EdgeKind::Import).map(|it| (it.expr, uses.span_of(it)));
        let globs = uses.globs.iter().map(|glob| (glob.module, Span { start: glob.at, end: glob.at }));
        let (mut imports, mut seen) = (Vec::new(), FxHashSet::from_iter([unit.file.path.clone()]));
        for (expr, span) in named.chain(globs) {
            let new = self.imported_by(unit, expr).into_iter().filter(|file| seen.insert(file.path.clone()));
            imports.extend(new.map(|imported| Import { span, imported }));
        }
        let implied = unit.rules.special.implied_imports(self, unit).into_iter();
        imports.extend(implied.filter(|import| seen.insert(import.imported.path.clone())));
        imports.sort_by_key(|import| import.span);
        imports
    }

    /// The files of the module that is named at `offset`.
    pub fn module_at(&mut self, unit: &Unit, offset: u32) -> Vec<SourceFile> {
        let Some(reference) = unit.uses().reference_at(offset) else { return Vec::new() };
        let module = self.resolve(unit, reference.expr).value();
        self.files_of(unit, &module)
    }

    fn imported_by(&mut self, unit: &Unit, expr: ExprId) -> Vec<SourceFile> {
        let meaning = self.resolve(unit, expr);
        let (module, expr) = (self.files_of(unit, &meaning.value()), unit.uses().expr(expr));
        // Where exports are marked, an import reaches just the file that it names, and a bare name is an export.
        let is_marked = unit.rules.modules.exports == Exports::Marked;
        let Expr::Member { of, .. } = expr else {
            return if matches!(expr, Expr::Name { .. }) && is_marked { Vec::new() } else { module };
        };
        match self.value(unit, of) {
            _ if !module.is_empty() && !is_marked => module,
            owner @ Value::Module(_) => self.files_of(unit, &owner),
            _ if is_marked => Vec::new(),
            _ => meaning.symbols().map(|(id, _)| self.unit(id).file.clone()).collect(),
        }
    }

    fn files_of(&self, unit: &Unit, module: &Value) -> Vec<SourceFile> {
        let mut files = Vec::new();
        for part in module.parts() {
            match part {
                Value::Module(place) => files.push(self.unit(place.unit).file.clone()),
                Value::Folder(folder) if unit.rules.packages == Packages::Folders => {
                    let is_in_package = |file: &SourceFile| {
                        file.path.folder() == folder.as_str()
                            && file.rules.family == unit.rules.family
                            && file.rules.special.is_importable(&file.path)
                    };
                    files.extend(self.files.under(folder).filter(is_in_package));
                }
                _ => {}
            }
        }
        files
    }

    /// The files that mention a name under which a file can be imported, or can reach it without one. In path order.
    pub fn possible_importers(&mut self, file: &SourceFile) -> Vec<SourceFile> {
        let (rules, path) = (file.rules, &file.path);
        let mut names = (rules.modules.other_names)(self.files, file);
        names.push(path.file_name().to_owned());
        if rules.goes_by_folder(path) {
            let absolute = self.files.absolute(path);
            names.extend(
                absolute.parent().and_then(|folder| folder.file_name()).map(|it| it.to_string_lossy().into_owned()),
            );
        }
        let mut files = Vec::new();
        for name in names.iter().map(|name| last_part(name)) {
            files.extend(self.files_mentioning(rules.family, name.split('.').next().unwrap_or(name)).iter().cloned());
        }
        let inside = (rules.modules.inner_folder)(path);
        files.extend(
            inside.iter().flat_map(|folder| self.files.under(folder)).filter(|it| it.rules.family == rules.family),
        );
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup();
        files
    }
}
