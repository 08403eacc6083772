//! Tells whether a type has gained a member that other code must handle. A new variant breaks every `match`, a new
//! required method every implementation, and a new field every construction, though none of them spells the new name.

use rustc_hash::FxHashMap;

use super::version::{VersionedSymbol, tokens};
use crate::lang::Member;
use crate::model::{Name, RelPath, Span, Symbol, SymbolIndex, SymbolKind};

/// Whether a type has gained a required member, or is constructed from other fields. `old_names` has the earlier names
/// of renamed symbols.
pub(super) fn have_grown(
    before: &VersionedSymbol,
    now: &VersionedSymbol,
    old_names: &FxHashMap<(RelPath, SymbolIndex), Name>,
) -> bool {
    let split = |owner: &VersionedSymbol, is_now: bool| {
        let (mut fields, mut others) = (Vec::new(), Vec::new());
        let header = owner.header();
        let members = (0..).zip(&owner.version.facts.symbols).skip(owner.index as usize + 1);
        let members = members.take_while(|(_, member)| member.span.start < owner.symbol().span.end);
        for (index, member) in members.filter(|(_, it)| it.parent == Some(owner.index) && is_demand(owner, &header, it))
        {
            let old_name = old_names.get(&(owner.version.path.clone(), index)).filter(|_| is_now);
            let list = if member.kind == SymbolKind::Field { &mut fields } else { &mut others };
            list.push(old_name.unwrap_or(&member.name).clone());
        }
        others.sort();
        (fields, others)
    };
    let ((old_fields, old_others), (fields, others)) = (split(before, false), split(now, true));
    // An overload has the name of another.
    let has_more = others.len() > old_others.len() || others.iter().any(|it| old_others.binary_search(it).is_err());
    fields != old_fields || has_more
}

fn is_demand(owner: &VersionedSymbol, owner_header: &[&str], member: &Symbol) -> bool {
    let (text, owner_kind) = (&owner.version.text, owner.symbol().kind);
    let header = tokens(text.slice(member.signature));
    let rest = text.slice(Span { start: member.name_span.end, end: member.span.end.max(member.name_span.end) });
    let own_rule = owner.version.language.changes.is_required;
    let is_contract = matches!(owner_kind, SymbolKind::Interface | SymbolKind::Trait | SymbolKind::Type);
    match member.kind {
        SymbolKind::Variant => true,
        _ if member.is_hoisted => false,
        _ if header.iter().any(|word| matches!(*word, "abstract" | "abstractmethod")) => !rest.starts_with('?'),
        _ if let Some(is_required) =
            own_rule(&Member { symbol: member, header: &header, rest, owner_kind, owner_header }) =>
        {
            is_required
        }
        SymbolKind::Method => is_contract && member.is_declaration,
        SymbolKind::Field => owner_kind == SymbolKind::Struct || is_contract,
        SymbolKind::Type | SymbolKind::Constant => owner_kind == SymbolKind::Trait && !rest.contains(" = "),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::impact::version::tests::part;

    #[track_caller]
    fn check(before: &str, now: &str, expected: bool) {
        let [before, now] = [before, now].map(|text| part("lib.rs", text, "Job"));
        assert_eq!(have_grown(&before, &now, &FxHashMap::default()), expected);
    }

    #[test]
    fn a_type_grows_by_what_others_must_supply() {
        check("enum Job { Run }", "enum Job { Run, Stop }", true);
        check("enum Job { Run, Stop }", "enum Job { Stop, Run }", false);
        check("trait Job { fn run(); }", "trait Job { fn run(); fn stop(); }", true);
        check("trait Job { fn run(); }", "trait Job { fn run(); fn stop() {} }", false);
        check("struct Job { id: u8 }", "struct Job { id: u8, rank: u8 }", true);
    }

    #[test]
    fn a_renamed_member_is_no_new_one() {
        let [before, now] = ["enum Job { Run }", "enum Job { Go }"].map(|text| part("lib.rs", text, "Job"));
        let old_names = FxHashMap::from_iter([((now.version.path.clone(), now.index + 1), Name::from("Run"))]);
        assert!(have_grown(&before, &now, &FxHashMap::default()));
        assert!(!have_grown(&before, &now, &old_names));
    }
}
