//! Plans a rename. A pure function of a snapshot and its servers: it writes nothing.
//!
//! Every place that spells the old name gets a verdict: it is changed, it is known to mean something else, or it is a
//! leftover. The changed text is then resolved again, which tells aliases from uses and finds what the new name would
//! capture.

mod clashes;
mod dictated;
mod family;
mod followers;
mod judge;
mod labels;
mod leftovers;
mod names;
mod scopes;
mod second_opinion;
mod sense;
mod sheet;
mod shorthands;
mod spelling;
mod subject;
mod sweep;
mod verify;

pub use self::leftovers::{LeftoverReason, RenameLeftover};
use self::second_opinion::SecondOpinion;
use self::sheet::Verdict;
use self::subject::Renamed;
use self::sweep::Swept;
use super::plan::{EditPlan, Renaming};
use crate::servers::{Servers, defined_at};
use crate::symbols::{LookupError, Resolver};

pub struct RenameOrder<'a> {
    pub symbol: &'a str,
    pub new_name: &'a str,
    /// If the symbol has its new name already, the one that its leftovers still spell.
    pub former_name: Option<&'a str>,
    /// The leftovers to change too, each as `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
    pub accepted: &'a [String],
    /// Rename even what a library, the language or a generator may have named.
    pub is_forced: bool,
    /// The text stays as it is, so leftovers are placed in that.
    pub is_dry_run: bool,
}

impl RenameOrder<'_> {
    /// The leftovers that are likeliest to break something come first.
    pub fn plan(&self, servers: &Servers) -> Result<(EditPlan, Vec<RenameLeftover>), LookupError> {
        let snapshot = servers.snapshot();
        let mut resolver = Resolver::new(snapshot);
        let mut renamed = Renamed::find(servers, &mut resolver, self)?;
        let mut opinion = None;
        if !renamed.is_finishing {
            dictated::refuse_if_named_by_others(servers, &mut resolver, &renamed)?;
            opinion = SecondOpinion::ask(servers, &renamed)?;
            let found = opinion.iter().flat_map(|it| it.definitions(servers, &renamed)).collect();
            renamed.include(&mut resolver, found);
        }
        let mut swept = survey(servers, &mut resolver, &renamed, opinion.as_ref())?;
        let mut choices = Vec::from_iter(self.accepted.iter().map(String::as_str));
        let mut chosen = leftovers::chosen(snapshot, &mut choices, &swept.sheets)?;
        // An accepted definition takes its own uses along, and may bring leftovers of its own.
        let mut namesakes = Vec::from_iter(chosen.iter().filter_map(|it| defined_at(snapshot, it)));
        namesakes.retain(|it| !renamed.is_finishing && renamed.could_include(it));
        if !namesakes.is_empty() {
            renamed.include(&mut resolver, namesakes);
            swept = survey(servers, &mut resolver, &renamed, opinion.as_ref())?;
            chosen.extend(leftovers::chosen(snapshot, &mut choices, &swept.sheets)?);
        }
        if let Some(choice) = choices.first() {
            return Err(LookupError::new(format_args!("{choice} has no leftover that spells the old name")));
        }
        if !chosen.is_empty() {
            leftovers::accept(&chosen, &mut swept.sheets);
            verify::settle(&mut resolver, &renamed, &mut swept)?;
        }
        if !renamed.is_finishing {
            clashes::refuse_taken_at_uses(&mut resolver, &renamed, &swept.sheets)?;
            dictated::add_doubts(&mut resolver, &renamed, &mut swept)?;
        }
        let (leftovers, gaps) = leftovers::list(snapshot, &renamed, &swept, self.is_dry_run);
        let mut plan = edit_plan(&renamed, &swept);
        plan.notes.extend(gaps.into_iter().chain(servers.notes()));
        Ok((plan, leftovers))
    }
}

/// Gives every place its verdict.
fn survey(
    servers: &Servers,
    resolver: &mut Resolver,
    renamed: &Renamed,
    opinion: Option<&SecondOpinion>,
) -> Result<Swept, LookupError> {
    if !renamed.is_finishing {
        clashes::refuse_taken_by_definition(resolver, renamed)?;
    }
    let mut swept = sweep::sweep(resolver, renamed, opinion.into_iter().flat_map(SecondOpinion::files))?;
    if let Some(opinion) = opinion {
        opinion.merge(servers, renamed, &mut swept);
    }
    verify::settle(resolver, renamed, &mut swept)?;
    Ok(swept)
}

fn edit_plan(renamed: &Renamed, swept: &Swept) -> EditPlan {
    let mut plan = EditPlan::default();
    for sheet in &swept.sheets {
        sheet.rewrite(renamed).replacements.into_iter().for_each(|(span, text)| plan.replace(&sheet.file, span, text));
    }
    for from in renamed.family.iter().map(|it| it.qualified_name()) {
        let to = from.strip_suffix(&renamed.old_name).map(|owner| format!("{owner}{}", renamed.new_name));
        plan.renamings.extend(to.filter(|_| !renamed.is_finishing).map(|to| Renaming { from, to }));
    }
    let aliases = swept.sheets.iter().flat_map(|it| &it.places).filter(|it| it.verdict == Verdict::Alias).count();
    plan.notes.extend((aliases > 0).then(|| format!("uses that keep `{}` as an alias: {aliases}", renamed.old_name)));
    plan
}
