//! Moves the uses of a translated program to their places in the file.

use super::source_map::SourceMap;
use crate::model::uses::{BindingKind, Expr, ExprId, List, STATIC_MEMBER, Usage, Uses};
use crate::model::{SymbolIndex, Text};

/// `symbols` says what each symbol of the program has become.
pub(super) fn place(uses: &mut Uses, map: &SourceMap, symbols: &[Option<SymbolIndex>], text: &Text) {
    for id in 0..uses.exprs.len() {
        let (Expr::Name { at, .. }
        | Expr::Member { at, .. }
        | Expr::Module { at, .. }
        | Expr::Constructor { at, .. }
        | Expr::Text { at, .. }) = &mut uses.exprs[id]
        else {
            continue;
        };
        let is_written = map.written(*at).is_some();
        *at = map.near(*at);
        // A name may be longer than its spelling in the file, and has to be a slice of that all the same.
        let is_slice = |reference| text.as_str().get(uses.span_of(reference).range()).is_some();
        if !is_written || !uses.reference(id as ExprId).is_none_or(is_slice) {
            silence(uses, id);
        }
    }
    let Uses { bindings, globs, .. } = uses;
    // The first and the last offsets are no places, and say how far a name can be seen.
    let is_place = |offset: u32| (1..STATIC_MEMBER).contains(&offset);
    for binding in bindings.iter_mut() {
        binding.symbol = binding.symbol.and_then(|index| symbols[index as usize]);
        // Past the end of the file, a name of the glue hides none that is written.
        binding.at = map.written(binding.at).unwrap_or(text.as_str().len() as u32);
        binding.from = if is_place(binding.from) { map.near(binding.from) } else { binding.from };
        if let BindingKind::Assigned { block_end, loop_start } = &mut binding.kind {
            *block_end = if is_place(*block_end) { map.end(*block_end) } else { *block_end };
            *loop_start = loop_start.map(|start| map.near(start));
        }
    }
    bindings.sort_by_key(|binding| (binding.name, binding.scope, binding.at));
    globs.iter_mut().for_each(|glob| glob.at = map.near(glob.at));
}

/// Leaves a name its value, and makes it no use.
fn silence(uses: &mut Uses, id: usize) {
    match &mut uses.exprs[id] {
        Expr::Name { usage, .. } | Expr::Member { usage, .. } | Expr::Module { usage, .. } => *usage = Usage::Implied,
        &mut Expr::Constructor { class, .. } => {
            uses.exprs[id] = Expr::Union(List { start: uses.items.len() as u32, len: 1 });
            uses.items.push(class);
        }
        other => *other = Expr::Unknown,
    }
}

/// Makes finished uses know more names, so that [`Names::find`](crate::model::uses::Names::find) gives each of them.
pub(crate) fn add_names<'n>(uses: &mut Uses, names: impl IntoIterator<Item = &'n str>) {
    let mut new = Vec::from_iter(names.into_iter().filter(|name| uses.names.find(name).is_none()));
    new.sort_unstable();
    new.dedup();
    new.into_iter().for_each(|name| _ = uses.names.push(name));
    uses.names.sort();
}
