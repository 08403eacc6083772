//! Finds the calls that fitted a function's old parameters and do not fit its new ones.

use super::reached::{Dependence, Reached};
use super::subject::Subject;
use crate::model::EdgeKind;
use crate::symbols::definitions_named;
use crate::syntax::calls::{Arguments, Parameters};
use crate::workspace::{Definition, Snapshot};

/// Sets [`Reached::misfit`] on the direct uses of a subject.
pub(super) fn mark(snapshot: &Snapshot, subject: &Subject, places: &mut [Reached]) -> Option<()> {
    let (before, group) = (subject.parameters_before.as_ref()?, subject.group.as_ref()?);
    let primary = group.primary();
    // A call may mean an overload, or count on a default that only a prototype has.
    let mut forms = definitions_named(snapshot, &primary.file, &primary.symbol().name);
    forms.retain(|it| it.qualified_name() == primary.qualified_name());
    let parameters =
        |it: &Definition| Parameters::of(&it.file.language?.syntax, &*snapshot.text(&it.file).ok()?, it.symbol());
    let forms: Vec<Parameters> = group.fragments.iter().chain(&forms).map(parameters).collect::<Option<_>>()?;
    let is_decorated = snapshot.text(&primary.file).ok()?.slice(primary.symbol().signature).starts_with('@');
    let misfit = |place: &Reached| {
        // In a notebook, the arguments are quoted and escaped.
        let is_plain = snapshot.cell_at(&place.file, place.span?.start).is_none();
        let text = snapshot.text(&place.file).ok().filter(|_| is_plain)?;
        let call = Arguments::at(&place.file.language?.syntax, &text, place.span?)?;
        let reasons: Vec<String> = forms.iter().map(|now| now.misfit(&call)).collect::<Option<_>>()?;
        // A call that fits neither is likelier misread, as where a decorator adds an argument, than broken before. But one
        // that misses the two in different ways was only half mended.
        let is_half_mended = |now: &str, then: &str| !is_decorated && now.split(' ').next() != then.split(' ').next();
        reasons.into_iter().next().filter(|now| before.misfit(&call).is_none_or(|then| is_half_mended(now, &then)))
    };
    for place in places.iter_mut().filter(|place| place.link == Dependence::Use(EdgeKind::Call)) {
        if place.target.as_ref().is_some_and(|target| group.contains(target)) {
            place.misfit = misfit(place);
        }
    }
    Some(())
}
