//! Razor's views, pages and components. Each becomes the class that its compiler makes of it.

mod names;
mod translate;

pub(in crate::lang) use self::names::usings;
use self::translate::{Parts, Translator};
use super::views::template;
use super::{files, host, loaded};
use crate::lang::{Language, csharp};
use crate::model::{FileFacts, RelPath, SymbolKind, Text};
use crate::resolve::Semantics;
use crate::syntax::lower::Addition;
use crate::syntax::regions::{Container, MarkupSymbol, Program};

const CSHARP: &Language = host(csharp::LANGUAGES, "csharp");

pub(super) const RAZOR: Language = Language {
    semantics: &Semantics { unbound: names::unbound, ..*CSHARP.semantics },
    ..loaded(
        "razor",
        files(&["cshtml", "razor"], |_| "razor"),
        &Container { read, reads_path: true, may_hide_scripts: true, skips_code: false, called: None },
        CSHARP,
    )
};

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let is_component = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("razor"));
    let Parts { usings, members, body, namespace, bases, generics } = Translator::run(source, is_component);
    let mut program = if is_component { Program::new(source) } else { template(source, path) };
    program.append(usings);

    // The project file decides on the namespace, and is not known here. This guess is right where the project is
    // named after its folder, and `names` makes up for it elsewhere.
    let folders = path.folder().rsplit('/').take_while(|&folder| folder != "src").map(names::identifier);
    let guessed =
        Vec::from_iter(folders.filter(|folder| !folder.is_empty())).into_iter().rev().collect::<Vec<_>>().join(".");
    let namespace = namespace.map_or(guessed, |written| source[written].to_owned());
    // Only a component is a class that other code names, and that a file of C# may add to.
    let is_named = is_component && !path.stem().starts_with('_') && !source.trim().is_empty();
    let declare = |program: &mut Program, kind, name: &str| {
        let stand_in = Some(program.offset());
        if is_named {
            program.declare(MarkupSymbol { stand_in, ..MarkupSymbol::of_file(kind, name, source) });
        }
        program.glue(name);
    };
    if !namespace.is_empty() {
        program.glue("namespace ");
        declare(&mut program, SymbolKind::Module, &namespace);
        program.glue(" {\n");
    }
    program.glue("public partial class ");
    declare(&mut program, SymbolKind::Class, &if is_named { names::identifier(path.stem()) } else { "__View".into() });
    for (at, name) in generics.iter().enumerate() {
        let (before, after) = (if at == 0 { "<" } else { ", " }, if at + 1 == generics.len() { ">" } else { "" });
        program.copy_between(before, name.clone(), after);
    }
    for (at, base) in bases.into_iter().enumerate() {
        program.copy_between(if at == 0 { " : " } else { ", " }, base, "");
    }
    program.glue(" {\n");
    program.append(members);
    program.glue("async void __Render() {\n");
    program.append(body);
    program.glue(if namespace.is_empty() { "}}\n" } else { "}}}\n" });
    program.facts(&CSHARP.syntax, text, addition)
}
