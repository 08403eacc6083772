//! Terraform's addresses. A module is a folder, and an address means a block in any of its files.

use crate::model::uses::{Expr, ExprId};
use crate::model::{Symbol, SymbolKind, Text};
use crate::resolve::{Files, Meaning, Module, Resolver, SourceFile, SpecialRules, SymbolId, Unit, Value, Want};

/// Makes the qualified name of a block its address, by putting what stands before its last label in `owner`.
pub fn give_address(symbol: &mut Symbol, text: &Text) {
    let before =
        text.as_str().get(symbol.signature.start as usize..symbol.name_span.start as usize).unwrap_or_default();
    let words: Vec<&str> = before.split([' ', '\t', '"']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [] if symbol.kind == SymbolKind::Module => symbol.name = "local".into(),
        [] => {}
        ["variable"] => symbol.owner = Some("var".into()),
        ["resource", kind] => symbol.owner = Some(kind.into()),
        _ => symbol.owner = Some(words.join(".").into()),
    }
}

/// The `source` of a module is a folder only if it begins with `./` or `../`.
pub fn locate(_: &dyn Files, importer: &SourceFile, source: &str, _: u32) -> Module {
    let is_local = matches!(source.split('/').next(), Some("." | ".."));
    let folder = importer.path.parent().filter(|_| is_local).and_then(|folder| folder.join(source).ok());
    folder.map_or(Module::Library, Module::Folder)
}

pub struct Rules;

impl SpecialRules for Rules {
    fn shares_names_with_other_languages(&self) -> bool {
        true
    }

    /// An address is lowered to a member of a built-in that is named after its start, as `var` is. The argument of
    /// that is the module, if it is not the file's own.
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, address: ExprId, want: Want) -> Option<Meaning> {
        let uses = unit.uses();
        let Expr::Member { of, name, .. } = uses.expr(address) else { return None };
        let Expr::Builtin { name: start, arguments } = uses.expr(of) else { return None };
        let (name, module) = (uses.names.get(name), uses.list(arguments).first());
        let address = format!("{}.{name}", uses.names.get(start));
        let folder = match module.map(|&module| resolver.value(unit, module)) {
            None => unit.file.path.parent(),
            Some(Value::Folder(folder)) => Some(folder),
            Some(Value::Foreign(..)) => return Some(Meaning::default()),
            Some(_) => None,
        };
        let is_in_module = |file: &&SourceFile| folder.as_ref().is_some_and(|it| file.path.folder() == it.as_str());
        let mut meaning = Meaning::default();
        for file in resolver.files_defining(unit.rules.family, name).iter().filter(is_in_module) {
            let home = resolver.load(file);
            let blocks = home.symbols_named(name).iter().filter(|&&it| home.facts.qualified_name(it) == address);
            let bindings: Vec<_> = blocks.filter_map(|&block| home.binding_of(block)).collect();
            meaning.add(resolver.bound(&home, &bindings, want));
        }
        // Values and tests may lie outside the folder of their module.
        if !meaning.is_found() && (folder.is_none() || !matches!(unit.file.path.extension(), Some("tf" | "tofu"))) {
            let all = resolver.all_named(unit.rules.family, name).into_iter();
            let has_address = |&(home, it): &SymbolId| resolver.unit(home).facts.qualified_name(it) == address;
            meaning.suspects = all.filter(has_address).collect();
        }
        Some(meaning)
    }
}
