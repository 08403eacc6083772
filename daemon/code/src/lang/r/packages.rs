//! Which files of R share their names: those in a package's folder `R`, with its tests and whatever attaches it.

use std::path::PathBuf;

use crate::model::SymbolKind;
use crate::model::uses::{Binding, Usage};
use crate::resolve::layout::{Manifest, file_by_path, manifests};
use crate::resolve::paths::{below, last_part, parent};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Files, Lookup, Module, SourceFile, SpecialRules, Unit};

const CODE_FOLDER: &str = "R";

struct Description {
    package: String,
    folder: PathBuf,
}

impl Manifest for Description {
    const FILE_NAME: &'static str = "DESCRIPTION";

    fn parse(folder: PathBuf, text: &str) -> Option<Description> {
        Some(Description {
            package: text.lines().find_map(|line| line.strip_prefix("Package:"))?.trim().into(),
            folder,
        })
    }
}

/// A specifier is the path of a script, or the name of a package.
pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    if specifier.ends_with(".R") || specifier.ends_with(".r") {
        return file_by_path(files, importer, specifier, at);
    }
    let packages = manifests::<Description>(files);
    let Some(package) = packages.iter().find(|it| it.package == specifier) else { return Module::Library };
    files.relative(&package.folder.join(CODE_FOLDER)).map_or(Module::Unknown, Module::Folder)
}

pub struct Rules;

impl SpecialRules for Rules {
    /// Without a path, the package was asked for by name.
    fn offer(&self, lookup: Lookup, unit: &Unit, path: Option<&str>, offered: &mut Vec<Binding>) {
        let (home, from) = (unit.file.path.folder(), lookup.from.file.path.folder());
        let tests = below(parent(home).unwrap_or_default(), "tests/");
        let is_inside = from == home || format!("{from}/").starts_with(&tests);
        if path.is_some() && !(last_part(home) == CODE_FOLDER && is_inside) {
            offered.clear();
        }
        // S4 chooses among methods, and a call names their generic.
        offered.retain(|it| it.symbol.is_none_or(|index| unit.facts.symbol(index).kind != SymbolKind::Method));
    }

    /// `a$b` mostly reads a column or an item of a list. It calls a function only in an environment.
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        match form.position {
            Position::Member { usage: Usage::Value, is_path: false, .. } => Some(candidate.is_member),
            Position::Bare(_) if candidate.symbol.parent.is_none() => Some(true),
            _ => None,
        }
    }

    fn has_unseen_callers(&self) -> bool {
        true
    }
}
