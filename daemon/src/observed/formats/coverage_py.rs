//! coverage.py's data file, which is a SQLite database, and its JSON report. It calls a label a context.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use serde::Deserialize;

use super::{MeasuredFile, Report, Unreadable};

const LINES: &str = "SELECT path, context, numbits FROM line_bits
    JOIN file ON file.id = file_id JOIN context ON context.id = context_id";
/// With branch coverage there are only jumps from line to line. A negative line is the way into or out of a function.
const JUMPS: &str = "SELECT path, context, fromno, tono FROM arc
    JOIN file ON file.id = file_id JOIN context ON context.id = context_id";

pub fn read_database(path: &Path) -> Result<Report, Unreadable> {
    let url = url::Url::from_file_path(path).map_err(|()| io::Error::from(io::ErrorKind::InvalidInput))?;
    // As immutable, SQLite makes no journal or lock file beside it, which would be in the checkout.
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let database = Connection::open_with_flags(format!("{url}?immutable=1"), flags)?;
    // A view in place of a table could compute without end.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;

    let mut files = BTreeMap::<String, MeasuredFile>::new();
    for path in database.prepare("SELECT path FROM file")?.query_map([], |row| row.get::<_, String>(0))? {
        files.entry(path?).or_default();
    }
    let mut add = |query: &str, lines_of: fn(&rusqlite::Row) -> rusqlite::Result<Vec<u32>>| -> rusqlite::Result<()> {
        let mut statement = database.prepare(query)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (path, label): (String, String) = (row.get(0)?, row.get(1)?);
            files.entry(path).or_default().add(&label, lines_of(row)?);
        }
        Ok(())
    };
    add(LINES, |row| Ok(set_bits(&row.get::<_, Vec<u8>>(2)?)))?;
    add(JUMPS, |row| {
        let ends: [i64; 2] = [row.get(2)?, row.get(3)?];
        Ok(ends.into_iter().filter_map(|line| u32::try_from(line).ok()).collect())
    })?;
    Ok(Report { files, lists_statements: true, ..Report::default() })
}

fn set_bits(bytes: &[u8]) -> Vec<u32> {
    (0..bytes.len() * 8).filter(|bit| bytes[bit / 8] & (1 << (bit % 8)) != 0).map(|bit| bit as u32).collect()
}

#[derive(Deserialize)]
struct JsonReport {
    files: BTreeMap<String, JsonFile>,
}

#[derive(Deserialize)]
struct JsonFile {
    executed_lines: Vec<u32>,
    /// Only with `--show-contexts`.
    #[serde(default)]
    contexts: BTreeMap<u32, Vec<String>>,
}

pub fn read_json(input: impl BufRead) -> Result<Report, Unreadable> {
    let json: JsonReport = serde_json::from_reader(input)?;
    let mut report = Report { lists_statements: true, ..Report::default() };
    for (path, JsonFile { executed_lines, contexts }) in json.files {
        let file = report.files.entry(path).or_default();
        if contexts.is_empty() {
            file.add("", executed_lines);
        }
        for (line, labels) in contexts {
            labels.iter().for_each(|label| file.add(label, [line]));
        }
    }
    Ok(report)
}
