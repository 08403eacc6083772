//! The text of `impact` for changes that were made: what is still broken, then what needs a look, then counts.

use ctxd_proto::v1 as pb;

use super::{End, List, base, render_direct, render_reached, render_subject, share, size_of, unseen};
use crate::{Tone, View, counted};

pub(super) const DEFAULT_MAX_BYTES: usize = 8000;
/// For the headings of the lists, the lines that count their rest, and the last line.
const FRAME_BYTES: usize = 620;
/// Text that spells a name which is gone gets one part in this many.
const SPELLED_SHARE: usize = 8;
/// A lead with more candidates than this is counted under its change, and not quoted.
const FEW_CANDIDATES: u32 = 2;
/// The most uses that stand under one change, if they fit for all changes.
const USES_SHOWN: [usize; 4] = [usize::MAX, 5, 2, 1];

pub(super) fn render(view: &mut View, response: &pb::ImpactResponse, review: &pb::Review, max_bytes: usize) {
    let subject = |at: u32| &response.subjects[at as usize];
    let place_row = |view: &mut View, place: &pb::Affected| render_direct(view, place, false);
    let broken = List { items: review.broken.iter().collect(), total: review.total_broken as usize, row: &place_row };
    let total = review.total_maybe_broken as usize;
    let maybe_broken = List { items: review.maybe_broken.iter().collect(), total, row: &place_row };
    let untested_row = |view: &mut View, it: &pb::Untested| {
        render_subject(view, subject(it.subject));
        view.line(if it.open_ended { " (one may, through a lead or a long way)" } else { "" });
    };
    let untested = List { items: review.untested.iter().collect(), total: review.untested.len(), row: &untested_row };
    let subject_row = |view: &mut View, it: &pb::Subject| _ = render_subject(view, it).line("");
    let subjects =
        List { items: response.subjects.iter().collect(), total: response.subjects.len(), row: &subject_row };
    let further = response.affected.iter().filter(|place| place.distance > 1).collect();
    let reached = List { items: further, total: response.total_reached as usize, row: &render_reached };
    let outside_size = |most| {
        size_of(|view| review.used_outside.iter().for_each(|it| render_outside(view, subject(it.subject), it, most)))
    };

    let counts = counts(response, review);
    let spelled = review.spelled_still.as_ref().filter(|account| account.total_files > 0);
    let spelled = spelled.map(|account| unseen::describe(account, max_bytes / SPELLED_SHARE));
    let fixed = view.body.len() + FRAME_BYTES + counts.len() + spelled.as_ref().map_or(0, String::len);
    let room = max_bytes.saturating_sub(fixed);
    let wanted = [
        maybe_broken.sizes().sum(),
        outside_size(usize::MAX),
        untested.sizes().sum(),
        subjects.sizes().sum(),
        reached.sizes().sum(),
    ];
    let for_broken = broken.sizes().sum::<usize>();
    let for_lists = (for_broken + wanted.iter().sum::<usize>()).min(room / 2);
    let end = End::fitting(response, max_bytes / 2, room - for_lists);
    let room = room.saturating_sub(end.size());
    let for_broken = for_broken.min(room * 3 / 4);
    let [for_maybe, for_outside, for_untested, for_subjects, for_reached] =
        share(room - for_broken, wanted, [14, 14, 5, 2, 1]);

    broken.render(view, "Still broken", for_broken);
    if broken.total == 0 {
        view.gap().push("No known use has a name that is gone or the wrong arguments. ");
        view.line("Types and generated constructors are not checked.");
    }
    maybe_broken.render(view, "Perhaps broken, by spelling alone", for_maybe);
    if let Some(spelled) = spelled {
        view.gap().toned(Tone::Warning, "Gone, but").push(' ').line(spelled);
    }
    let most = USES_SHOWN.into_iter().find(|&most| outside_size(most) <= for_outside).unwrap_or(1);
    let outside_row = |view: &mut View, it: &pb::OutsideUses| render_outside(view, subject(it.subject), it, most);
    let outside =
        List { items: review.used_outside.iter().collect(), total: review.used_outside.len(), row: &outside_row };
    outside.render(view, "Changed, and used outside the diff", for_outside);
    untested.render(view, "Changed, and no test is known to reach it", for_untested);
    subjects.render(view, &format!("Changed since {}", base(response)), for_subjects);
    view.line(counts);
    // One or two of many would tell nothing that the counts do not.
    if reached.sizes().take(3).sum::<usize>() <= for_reached {
        reached.render(view, "Reached through direct uses", for_reached);
    }
    end.render(view);
}

fn render_outside(view: &mut View, subject: &pb::Subject, uses: &pb::OutsideUses, most: usize) {
    render_subject(view, subject).line(format_args!(": {}", uses_and_leads(uses.known, uses.leads)));
    for place in uses.places.iter().filter(|place| place.candidates <= FEW_CANDIDATES).take(most) {
        render_direct(view.push("  "), place, true);
    }
}

fn uses_and_leads(known: u32, leads: u32) -> String {
    match leads {
        0 => counted(known, "known use"),
        _ => format!("{}, {}", counted(known, "known use"), counted(leads, "lead")),
    }
}

fn counts(response: &pb::ImpactResponse, review: &pb::Review) -> String {
    let kinds = ["deleted", "renamed", "moved", "signature", "edited", "added"].into_iter().filter_map(|kind| {
        let count = response.subjects.iter().filter(|subject| subject.change == kind).count();
        (count > 0).then(|| format!("{count} {kind}"))
    });
    let pb::Review { known_uses, total_broken, uses_in_diff, leads, unlikely, .. } = review;
    let unlikely = if *unlikely > 0 { format!(" ({unlikely} too weak to list)") } else { String::new() };
    format!(
        "In all: {}. Known direct uses: {known_uses} ({total_broken} broken, {uses_in_diff} changed with them). \
         Leads: {leads}{unlikely}. Reached further on: {}.",
        Vec::from_iter(kinds).join(", "),
        response.total_reached
    )
}
