//! Go's cover profiles: a line `FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT` for each block. They name no test.

use std::io::BufRead;

use rustc_hash::FxHashSet;

use super::{Report, Unreadable, for_each_line};

pub fn read(input: impl BufRead) -> Result<Report, Unreadable> {
    let mut report = Report { is_by_folder: true, ..Report::default() };
    let mut blocks = FxHashSet::default();
    for_each_line(input, |line| {
        if line.starts_with("mode:") {
            return Some(());
        }
        let mut fields = line.rsplitn(3, ' ');
        let (count, block): (u64, _) = (fields.next()?.parse().ok()?, fields.nth(1)?);
        let (path, range) = block.rsplit_once(':')?;
        let (start, end) = range.split_once(',')?;
        let line_of = |position: &str| position.split_once('.')?.0.parse::<u32>().ok();
        let (first, last) = (line_of(start)?, line_of(end)?);
        report.has_repeats |= !blocks.insert(block.to_owned());
        let file = report.files.entry(path.to_owned()).or_default();
        file.last_line = file.last_line.max(last);
        // A block lies within one function, so its ends tell which.
        file.add("", [first, last].into_iter().filter(|_| count > 0));
        Some(())
    })?;
    Ok(report)
}
