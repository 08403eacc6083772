//! The module that a `go.mod` provides, and those that it requires.

use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging};

pub static PACKAGING: Packaging =
    Packaging { registry: "go", is_manifest: |path| path.file_name() == "go.mod", read, normalize: str::to_owned };

fn read(_: &RelPath, text: &str) -> Option<Declarations> {
    let (mut declared, mut block) = (Declarations::default(), None);
    for line in text.lines().map(|line| line.split("//").next().unwrap_or_default().replace('(', " ( ")) {
        let mut words = Vec::from_iter(line.split_whitespace().map(|word| word.trim_matches('"').to_owned()));
        words.splice(0..0, block.clone());
        match &Vec::from_iter(words.iter().map(String::as_str))[..] {
            [directive, "("] => block = Some((*directive).to_owned()),
            [_, ")"] => block = None,
            ["module", path] => declared.name = Some((*path).to_owned()),
            ["require", path, version] => declared.requires.push(((*path).to_owned(), (*version).to_owned())),
            _ => {}
        }
    }
    Some(declared)
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn only_what_is_required_counts() {
        let text = "module a.io/shop // Ours.\nrequire a.io/tax v1.0.0\nexclude (\n a.io/no v1\n)\n\
                    require (\n\ta.io/cart/v2 v2.1.0 // indirect\n)\nreplace a.io/x => ../x\n";
        check("go.mod", text, "go:a.io/shop < a.io/tax v1.0.0, a.io/cart/v2 v2.1.0");
    }
}
