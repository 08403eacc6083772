//! Names the languages that have no folder here, so that an answer can say which code it has no symbols for.

use crate::model::{RelPath, Words};

/// An extension that several languages or kinds of file share, such as `.v` or `.d`, is left out.
const EXTENSIONS: &[(&str, Words)] = &[
    ("Ada", &["adb", "ads"]),
    ("Assembly", &["asm", "s"]),
    ("AWK", &["awk"]),
    ("Batch", &["bat", "cmd"]),
    ("Bicep", &["bicep"]),
    ("Clojure", &["clj", "cljc", "cljs"]),
    ("COBOL", &["cbl", "cob"]),
    ("CoffeeScript", &["coffee"]),
    ("Common Lisp", &["lisp"]),
    ("Crystal", &["cr"]),
    ("Cython", &["pxd", "pyx"]),
    ("Elm", &["elm"]),
    ("Emacs Lisp", &["el"]),
    ("Erlang", &["erl", "hrl"]),
    ("F#", &["fs", "fsi", "fsx"]),
    ("Fish", &["fish"]),
    ("Fortran", &["f", "f03", "f08", "f77", "f90", "f95"]),
    ("GDScript", &["gd"]),
    ("Gleam", &["gleam"]),
    ("GLSL", &["frag", "glsl", "vert"]),
    ("GraphQL", &["gql", "graphql", "graphqls"]),
    ("Groovy", &["gradle", "groovy"]),
    ("Hack", &["hack"]),
    ("Haml", &["haml"]),
    ("Haskell", &["hs", "lhs"]),
    ("Haxe", &["hx"]),
    ("HEEx", &["eex", "heex"]),
    ("HLSL", &["hlsl"]),
    ("Jsonnet", &["jsonnet", "libsonnet"]),
    ("JSP", &["jsp"]),
    ("Julia", &["jl"]),
    ("Less", &["less"]),
    ("Liquid", &["liquid"]),
    ("Mojo", &["mojo"]),
    ("Mustache", &["mustache"]),
    ("Nim", &["nim"]),
    ("Nix", &["nix"]),
    ("OCaml", &["ml", "mli"]),
    ("Odin", &["odin"]),
    ("Pascal", &["dpr", "pas"]),
    ("Perl", &["pl", "pm"]),
    ("Prisma", &["prisma"]),
    ("PureScript", &["purs"]),
    ("QML", &["qml"]),
    ("Racket", &["rkt"]),
    ("Raku", &["raku", "rakumod"]),
    ("ReScript", &["res", "resi"]),
    ("Sass", &["sass", "scss"]),
    ("Slim", &["slim"]),
    ("Starlark", &["bazel", "bzl", "star"]),
    ("SystemVerilog", &["sv", "svh"]),
    ("Tcl", &["tcl"]),
    ("Thrift", &["thrift"]),
    ("Vala", &["vala"]),
    ("VHDL", &["vhd", "vhdl"]),
    ("Vim script", &["vim"]),
    ("Visual Basic", &["bas", "vb", "vbs"]),
    ("Vyper", &["vy"]),
    ("WGSL", &["wgsl"]),
    ("Zsh", &["zsh"]),
];

/// The language that a file's extension stands for, if no parser reads it.
pub fn unparsed_language(path: &RelPath) -> Option<&'static str> {
    let extension = path.extension()?.to_ascii_lowercase();
    EXTENSIONS.iter().find(|(_, extensions)| extensions.contains(&extension.as_str())).map(|&(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    #[test]
    fn no_extension_here_has_a_parser() {
        for extension in EXTENSIONS.iter().flat_map(|(_, extensions)| *extensions) {
            assert_eq!(Language::all().iter().find(|it| it.files.extensions.contains(extension)), None, "{extension}");
        }
    }
}
