//! LCOV's trace files: `TN:` names a test, `SF:` opens a source file, and `DA:` counts the runs of a line.

use std::io::BufRead;

use super::{Report, Unreadable, for_each_line};

pub fn read(input: impl BufRead) -> Result<Report, Unreadable> {
    let (mut report, mut test, mut open) = (Report::default(), String::new(), None);
    let last_line = for_each_line(input, |line| {
        match line.split_once(':').unwrap_or((line, "")) {
            ("TN", name) => test = name.trim().to_owned(),
            ("SF", path) => {
                report.files.entry(path.to_owned()).or_default();
                open.replace(path.to_owned()).is_none().then_some(())?;
            }
            ("DA", fields) => {
                let mut fields = fields.split(',').map(str::trim);
                // Some tools write large counts with an exponent.
                let (line, count): (u32, f64) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
                let file = report.files.get_mut(open.as_ref()?)?;
                file.last_line = file.last_line.max(line);
                file.add(&test, (count != 0.0).then_some(line));
            }
            ("end_of_record", _) => open = None,
            _ => {}
        }
        Some(())
    })?;
    match open {
        Some(_) => Err(Unreadable::BadLine(last_line)),
        None if report.files.is_empty() => Err(Unreadable::UnknownFormat),
        None => Ok(report),
    }
}
