//! `impact`: what depends on a change, the tests to run, and what could not be seen.
//!
//! The blind spots and the tests come last and matter most, so the lists before them are cut to leave them room.

mod review;

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::impact_client::ImpactClient;

use super::{SYMBOLS, memory, unseen};
use crate::names::with_short_names;
use crate::{Effect, Kind, Param, Tone, Tool, View, clip, counted, unary};

const DEFAULT_MAX_BYTES: usize = 4000;
/// For the headings of the lists, the lines that count their rest, and the last line.
const FRAME_BYTES: usize = 420;
const MAX_PATH_BACK_BYTES: usize = 160;
/// The lists of uses keep one part in this many of the text, and the account of what was not seen gets as much.
const SHARE: usize = 5;
/// To make room for the whole command, the list of test files may shrink to this.
const MIN_TEST_FILES: u32 = 2;

pub static TOOL: Tool = Tool {
    name: "impact",
    description: "What would break if this changed: direct uses, what is reached through them, the tests to run with \
                  their command, and blind spots. Give symbols before an edit; give nothing after one, to check all \
                  uncommitted work, deletions and renames included.",
    params: &[
        Param { is_required: false, ..SYMBOLS },
        Param::optional("since", Kind::Text, "Instead of symbols: all changes since this git revision"),
        Param::optional("depth", Kind::Count, "Default 3"),
        super::ACROSS,
        Param::hidden("syntax_only", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(ImpactClient::impact, |view, request, response| render(view, request, &response.with_whole_paths())),
};

/// Lines, of which the first that fit are shown.
struct List<'a, Item> {
    items: Vec<&'a Item>,
    total: usize,
    row: &'a dyn Fn(&mut View, &Item),
}

impl<Item> List<'_, Item> {
    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.items.iter().map(|item| size_of(|view| (self.row)(view, item)))
    }

    fn render(&self, view: &mut View, heading: &str, room: usize) {
        if self.total == 0 {
            return;
        }
        let ends = self.sizes().scan(0, |end, size| Some(*end + size).inspect(|sum| *end = *sum));
        let shown = ends.take_while(|end| *end <= room).count().max(1).min(self.items.len());
        view.gap().line(format_args!("{heading} ({}):", self.total));
        self.items[..shown].iter().for_each(|item| (self.row)(view, item));
        if shown < self.total {
            view.toned(Tone::Warning, format_args!("… {} more; raise max_bytes", self.total - shown)).line("");
        }
    }
}

fn size_of(write: impl FnOnce(&mut View)) -> usize {
    let mut view = View::default();
    write(&mut view);
    view.body.len() + view.notes.len()
}

fn render(view: &mut View, request: &pb::ImpactRequest, response: &pb::ImpactResponse) {
    let default = if response.review.is_some() { review::DEFAULT_MAX_BYTES } else { DEFAULT_MAX_BYTES };
    let max_bytes = if request.max_bytes == 0 { default } else { request.max_bytes as usize };
    view.errors(&response.errors);
    if response.subjects.is_empty() {
        if request.symbols.is_empty() {
            let base = base(response);
            match response.has_uncompared_changes {
                true => view.nothing(format_args!("Files have changed since {base}, but none that could be followed.")),
                false => view.nothing(format_args!("No code has changed since {base}.")),
            };
            render_blind_spots(view, response, max_bytes);
        }
        view.notes(&response.notes).freshness(&response.freshness);
        return;
    }
    if let Some(review) = &response.review {
        return review::render(view, response, review, max_bytes);
    }
    let (direct, reached): (Vec<_>, Vec<_>) = response.affected.iter().partition(|place| place.distance == 1);
    let is_plain = response.subjects.len() == 1;
    let subject_row = |view: &mut View, subject: &pb::Subject| _ = render_subject(view, subject).line("");
    let subjects =
        List { items: response.subjects.iter().collect(), total: response.subjects.len(), row: &subject_row };
    let direct_row = |view: &mut View, place: &pb::Affected| render_direct(view, place, is_plain);
    let direct = List { items: direct, total: response.total_direct as usize, row: &direct_row };
    let reached = List { items: reached, total: response.total_reached as usize, row: &render_reached };

    let wanted = [subjects.sizes().sum(), direct.sizes().sum(), reached.sizes().sum::<usize>()];
    let room = max_bytes.saturating_sub(view.body.len() + FRAME_BYTES);
    // In an application, the callers behind a route say more than the many tests that may run it.
    let shares = if response.affected.iter().any(|place| !place.rule.is_empty()) { 2 } else { 1 };
    let for_lists = wanted.iter().sum::<usize>().min(shares * max_bytes / SHARE);
    let end = End::fitting(response, max_bytes, room.saturating_sub(for_lists));
    let room = room.saturating_sub(end.size());
    let [for_subjects, for_direct, for_reached] = share(room, wanted, [2, 6, 2]);

    let heading =
        if request.symbols.is_empty() { format!("Changed since {}", base(response)) } else { "Changing".into() };
    subjects.render(view, &heading, for_subjects);
    direct.render(view, "Direct uses", for_direct);
    if direct.total == 0 {
        match unseen::spelled(response.unseen.as_ref()) {
            Some(spelled) => view.gap().line(format_args!("No use outside tests was found, but {spelled}.")),
            None => view.gap().line("No use outside tests was found. That does not make a change safe."),
        };
    }
    reached.render(view, "Reached through them", for_reached);
    end.render(view);
}

/// Divides `room` by the weights, and passes on what a list does not need.
fn share<const N: usize>(mut room: usize, wanted: [usize; N], weights: [usize; N]) -> [usize; N] {
    let mut order: [usize; N] = std::array::from_fn(|at| at);
    order.sort_by_key(|&at| wanted[at] / weights[at]);
    let (mut shares, mut weight_left) = ([0; N], weights.iter().sum::<usize>());
    for at in order {
        shares[at] = wanted[at].min(room * weights[at] / weight_left);
        room -= shares[at];
        weight_left -= weights[at];
    }
    shares
}

fn base(response: &pb::ImpactResponse) -> &str {
    let without_one = if response.repositories.is_empty() { "the repository began" } else { "each repository's base" };
    response.base.get(..8).unwrap_or(without_one)
}

/// Leaves the line open.
fn render_subject<'v>(view: &'v mut View, subject: &pb::Subject) -> &'v mut View {
    view.push("- ");
    if !subject.change.is_empty() {
        view.push(&subject.change).push(": ");
    }
    match (subject.symbol.as_str(), subject.line) {
        ("", 0) => view.toned(Tone::Path, &subject.path),
        ("", _) => view.push("top level of ").toned(Tone::Path, &subject.path),
        (name, 0) => view.name(name, &subject.path).push(" in ").toned(Tone::Path, &subject.path),
        (name, line) => view.name(name, &subject.path).push(" in ").place(&subject.path, line, line),
    };
    view.handle(&subject.handle, &[]);
    if !subject.was.is_empty() {
        view.push(", was ").push(&subject.was);
    }
    view
}

/// `- src/a.py:3 Cart.total ["k3Vd81xQ" full 31L]`
fn render_place(view: &mut View, place: &pb::Affected) {
    match place.line {
        0 => view.push("- ").toned(Tone::Path, &place.path),
        line => view.push("- ").place(&place.path, line, line),
    };
    if !place.symbol.is_empty() {
        view.push(' ').name(&place.symbol, &place.path).handle(&place.handle, &place.views[..place.views.len().min(1)]);
    } else if place.line > 0 && place.kind != "import" {
        view.push(" (top level)");
    }
}

fn evidence(place: &pb::Affected) -> String {
    let evidence = match place.evidence.as_str() {
        "name" => format!("name lead, {}", counted(place.candidates, "candidate")),
        "text" => "text lead".into(),
        known => known.into(),
    };
    if place.rule.is_empty() { evidence } else { format!("{evidence}, {}", place.rule) }
}

fn path_back(place: &pb::Affected) -> String {
    clip(&with_short_names(&place.via.join(" > ")), MAX_PATH_BACK_BYTES).into_owned()
}

pub(super) fn render_direct(view: &mut View, place: &pb::Affected, has_one_subject: bool) {
    render_place(view, place);
    view.push(' ').push(&place.kind);
    if place.dangling {
        view.toned(Tone::Warning, format_args!(" of the old {}", path_back(place)));
    } else if !place.now.is_empty() {
        view.toned(Tone::Warning, format_args!(" of the old {}, now of {}", path_back(place), place.now));
    } else if !place.misfit.is_empty() {
        view.toned(Tone::Warning, format_args!(" of {}, which now {}", path_back(place), place.misfit));
    } else if !has_one_subject || place.via.len() > 1 {
        view.push(" of ").push(path_back(place));
    }
    view.push(format_args!(" ({})", evidence(place)));
    view.line(if place.text.is_empty() || matches!(place.kind.as_str(), "override" | "base") {
        String::new()
    } else {
        format!(": {}", place.text)
    });
}

fn render_reached(view: &mut View, place: &pb::Affected) {
    render_place(view, place);
    view.line(format_args!(" > {} ({})", path_back(place), evidence(place)));
}

/// All that follows the lists of uses.
#[derive(Clone, Copy)]
struct End<'a> {
    response: &'a pb::ImpactResponse,
    max_bytes: usize,
    /// How many test files are listed.
    test_files: u32,
    /// Whether the commands run all test files, or only those that are listed.
    runs_all: bool,
}

impl<'a> End<'a> {
    /// A command that runs every test matters more than a long list of them.
    fn fitting(response: &'a pb::ImpactResponse, max_bytes: usize, room: usize) -> End<'a> {
        let whole = End { response, max_bytes, test_files: response.first_files, runs_all: true };
        let brief = End { test_files: response.first_files.min(MIN_TEST_FILES), ..whole };
        let partial = End { runs_all: false, ..whole };
        let room = room.max(partial.size());
        [whole, brief].into_iter().find(|end| end.size() <= room).unwrap_or(partial)
    }

    fn size(&self) -> usize {
        size_of(|view| self.render(view))
    }

    fn render(&self, view: &mut View) {
        let response = self.response;
        memory::mention(view, &response.memories);
        if response.total_tests == 0 {
            view.gap().line("No test is known to reach this.");
        } else {
            self.render_tests(view);
            self.render_commands(view);
        }
        if !response.tests_left_out.is_empty() {
            let heading = if response.commands.is_empty() { "Not looked for:" } else { "Run leaves out:" };
            view.toned(Tone::Warning, heading).push(' ').line(response.tests_left_out.join("; "));
        }
        render_blind_spots(view, response, self.max_bytes);
        view.notes(&response.notes).freshness(&response.freshness);
    }

    fn render_tests(&self, view: &mut View) {
        let pb::ImpactResponse { tests, total_tests, total_test_files, .. } = self.response;
        view.gap().line(format_args!("Tests ({total_tests} in {}):", counted(*total_test_files, "file")));
        for of_file in tests.chunk_by(|a, b| a.path == b.path).take(self.test_files as usize) {
            let first = &of_file[0];
            render_place(view, &pb::Affected { views: Vec::new(), ..first.clone() });
            let reason = with_short_names(&first.reason);
            view.push(format_args!(" {} ({})", clip(&reason, MAX_PATH_BACK_BYTES), evidence(first)));
            let others = first.tests_in_file.saturating_sub(1);
            view.line(if others > 0 { format!(", +{others} here") } else { String::new() });
        }
        let rest = total_test_files - self.test_files;
        if rest > 0 {
            view.toned(Tone::Warning, format_args!("… {}; raise max_bytes", counted(rest, "more file"))).line("");
        }
    }

    fn render_commands(&self, view: &mut View) {
        let pb::ImpactResponse { commands, first_commands, first_files, total_test_files, .. } = self.response;
        if self.runs_all {
            commands.iter().for_each(|command| _ = view.push("Run: ").line(command));
            return;
        }
        // As a comment, the warning stays with a command that is copied.
        let warning = format!("# partial: only {first_files} of {total_test_files} test files");
        for command in first_commands {
            view.push("Run: ").push(command).push("  ").toned(Tone::Warning, &warning).line("");
        }
        let needed = commands.iter().map(|command| "Run: \n".len() + command.len()).sum::<usize>();
        let enough = (2 * needed + 2 * DEFAULT_MAX_BYTES.max(self.max_bytes)).next_multiple_of(1000);
        let advice = format!("Run the whole suite too, or ask with max_bytes {enough} for the whole command.");
        view.toned(Tone::Warning, advice).line("");
    }
}

fn render_blind_spots(view: &mut View, response: &pb::ImpactResponse, max_bytes: usize) {
    if !response.blind_spots.is_empty() {
        view.gap().toned(Tone::Warning, "Blind spots:").line("");
    }
    // A review has quoted the names that are gone already, and those matter most.
    let for_account = max_bytes / SHARE / if response.review.is_some() { 2 } else { 1 };
    for spot in &response.blind_spots {
        match response.unseen.as_ref().filter(|unseen| unseen.summary == *spot) {
            Some(account) => view.push("- ").line(unseen::describe(account, for_account)),
            None => view.push("- ").line(spot),
        };
    }
}
