//! Lists what a rename leaves for its caller to decide, and takes the caller's word for chosen places.

use super::sheet::{Sheet, Verdict};
use super::subject::Renamed;
use super::sweep::Swept;
use crate::model::{RelPath, Text};
use crate::search::clip_around;
use crate::servers::FileSpan;
use crate::symbols::LookupError;
use crate::unseen::{Account, Cause, Inquiry, Sought};
use crate::workspace::Snapshot;

const MAX_LINE_BYTES: usize = 120;

/// Those that are likelier to break something sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftoverReason {
    /// It means the symbol, and something else that keeps the name.
    Shared,
    /// The language server and syntax disagree.
    Disputed,
    /// It may mean the symbol.
    Lead,
    /// Code in which the name was not followed, as in a macro or after a syntax error.
    Unfollowed,
    /// A framework ties it to the symbol by a name or a convention.
    Framework,
    /// A member of another type, which may stand for the renamed one.
    Namesake,
    /// A definition that a library may look for by its name.
    Library,
    /// A definition whose name may show in data or to a linker.
    Data,
    /// A file or a symbol that has its name from the renamed one.
    NamedAfter,
    String,
    /// In markup, or in a file that is not read as code.
    Unparsed,
    OtherLanguage,
    Comment,
    Docs,
}

impl LeftoverReason {
    pub fn as_str(self) -> &'static str {
        match self {
            LeftoverReason::Shared => "shared",
            LeftoverReason::Disputed => "disputed",
            LeftoverReason::Lead => "lead",
            LeftoverReason::Unfollowed => "unfollowed",
            LeftoverReason::Framework => "framework",
            LeftoverReason::Namesake => "namesake",
            LeftoverReason::Library => "library",
            LeftoverReason::Data => "data",
            LeftoverReason::NamedAfter => "named_after",
            LeftoverReason::String => "string",
            LeftoverReason::Unparsed => "unparsed",
            LeftoverReason::OtherLanguage => "other_language",
            LeftoverReason::Comment => "comment",
            LeftoverReason::Docs => "docs",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RenameLeftover {
    pub reason: LeftoverReason,
    pub path: RelPath,
    pub line: u32,
    pub column: u32,
    pub text: String,
}

impl RenameLeftover {
    fn at(path: &RelPath, text: &Text, offset: u32, reason: LeftoverReason) -> RenameLeftover {
        let (line, column) = text.position_of(offset);
        let whole = text.line(line).trim_end();
        let indent = whole.len() - whole.trim_start().len();
        let (text, _) = clip_around(
            &whole[indent..],
            (column as usize - 1).saturating_sub(indent).min(whole.len() - indent),
            MAX_LINE_BYTES,
        );
        RenameLeftover { reason, path: path.clone(), line, column, text }
    }
}

/// The leftovers that `choices` name. Those that name none stay in `choices`.
pub(super) fn chosen(
    snapshot: &Snapshot,
    choices: &mut Vec<&str>,
    sheets: &[Sheet],
) -> Result<Vec<FileSpan>, LookupError> {
    let mut chosen = Vec::new();
    for choice in std::mem::take(choices) {
        let (path, numbers) = parse(choice);
        let (file, known) = (snapshot.locate(path)?, chosen.len());
        for sheet in sheets.iter().filter(|it| it.file.path == file.path) {
            let left = sheet.places.iter().filter(|it| matches!(it.verdict, Verdict::Left(_)));
            let named = left.filter(|it| <[u32; 2]>::from(sheet.text.position_of(it.span.start)).starts_with(&numbers));
            chosen.extend(named.map(|it| FileSpan { file: file.clone(), span: it.span }));
        }
        choices.extend((chosen.len() == known).then_some(choice));
    }
    Ok(chosen)
}

pub(super) fn accept(chosen: &[FileSpan], sheets: &mut [Sheet]) {
    for FileSpan { file, span } in chosen {
        let Ok(number) = sheets.binary_search_by(|it| it.file.path.cmp(&file.path)) else { continue };
        let here = sheets[number].touching(*span);
        for place in sheets[number].places[here].iter_mut().filter(|it| matches!(it.verdict, Verdict::Left(_))) {
            place.verdict = Verdict::Certain;
        }
    }
}

/// The path of `FILE[:LINE[:COLUMN]]`, and its numbers.
fn parse(choice: &str) -> (&str, Vec<u32>) {
    let (mut path, mut numbers) = (choice.trim(), Vec::new());
    while let Some((head, number)) = path.rsplit_once(':').filter(|_| numbers.len() < 2)
        && let Ok(number) = number.parse()
    {
        numbers.insert(0, number);
        path = head;
    }
    (path, numbers)
}

/// The leftovers, and sentences about what was not searched. They are placed in the text that the caller will find.
pub(super) fn list(
    snapshot: &Snapshot,
    renamed: &Renamed,
    swept: &Swept,
    is_dry_run: bool,
) -> (Vec<RenameLeftover>, Vec<String>) {
    let mut all = Vec::new();
    for sheet in &swept.sheets {
        let rewrite = (!is_dry_run).then(|| sheet.rewrite(renamed));
        let changed = rewrite.as_ref().map(|it| it.applied_to(&sheet.text));
        let left = sheet.places.iter().enumerate().filter_map(|(at, place)| match place.verdict {
            Verdict::Left(reason) => Some((rewrite.as_ref().map_or(place.span.start, |it| it.starts[at]), reason)),
            _ => None,
        });
        let doubts = swept.doubts.iter().filter(|(file, ..)| file.path == sheet.file.path);
        let doubts = doubts.map(|&(_, at, reason)| (rewrite.as_ref().map_or(at, |it| it.moved(at)), reason));
        let text = changed.as_ref().unwrap_or(&sheet.text);
        all.extend(left.chain(doubts).map(|(at, reason)| {
            RenameLeftover::at(&sheet.file.path, text, text.as_str().floor_char_boundary(at as usize) as u32, reason)
        }));
    }
    for (file, at, reason) in &swept.doubts {
        if swept.sheets.binary_search_by(|it| it.file.path.cmp(&file.path)).is_err() {
            all.extend(snapshot.text(file).ok().map(|text| RenameLeftover::at(&file.path, &text, *at, *reason)));
        }
    }
    let account = match renamed.is_confined() {
        true => Account::default(),
        false => Inquiry::new([Sought::anywhere(&renamed.old)]).account(snapshot),
    };
    for file in account.files.into_iter().filter(|it| matches!(it.cause, Cause::TooLarge | Cause::Minified)) {
        let (reason, path) = (LeftoverReason::Unparsed, &file.path);
        all.extend(file.first_lines.iter().map(|it| RenameLeftover {
            reason,
            path: path.clone(),
            line: it.line,
            column: it.column,
            text: it.text.clone(),
        }));
    }
    all.sort();
    all.dedup();
    (all, account.gaps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_a_path_with_up_to_two_numbers() {
        assert_eq!(
            ["a.py", "a:b.py:3", "a:1:2:3"].map(parse),
            [("a.py", vec![]), ("a:b.py", vec![3]), ("a:1", vec![2, 3])]
        );
    }
}
