//! What `require` loads. `package.path` is not known, so it is taken to hold the folders around the importer and the
//! usual source folders in those.

use crate::resolve::layout::files_named;
use crate::resolve::paths::{below, folders_around, last_part};
use crate::resolve::{Files, Module, SourceFile};

const SOURCE_FOLDERS: [&str; 4] = ["", "lua", "src", "lib"];

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let path = specifier.replace('.', "/");
    // From the root inwards: `require "util"` in `shop/cart.lua` does not mean its neighbour before `util.lua`.
    let folders = Vec::from_iter(folders_around(importer)).into_iter().rev();
    let bases = folders.flat_map(|folder| SOURCE_FOLDERS.map(|source| below(&below(folder, source), &path)));
    let mut candidates = bases.flat_map(|base| [format!("{base}.lua"), format!("{base}/init.lua")]);
    if let Some(file) = candidates.find_map(|candidate| files.file(&candidate).filter(|file| file != importer)) {
        return Module::File(file);
    }
    // A rockspec or a script may map the name to a file elsewhere.
    let name = last_part(&path);
    let is_package = |init: &SourceFile| last_part(init.path.folder()) == name;
    let may_be_ours =
        !files_named(files, &format!("{name}.lua")).is_empty() || files_named(files, "init.lua").iter().any(is_package);
    if may_be_ours { Module::Unknown } else { Module::Library }
}
