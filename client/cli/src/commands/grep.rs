//! `ctx grep`, whose options are spelled as ripgrep's.

use ctxd_client::tools;
use ctxd_proto::v1 as pb;
use serde_json::{Value, json};

use super::search::Scope;
use crate::Exit;
use crate::listing::{self, Listing};
use crate::session::Session;

/// Print every line that matches a pattern, with its enclosing symbol
#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Grep {
    /// A regular expression in ripgrep's syntax. Put `--` or `-e` before one that starts with a dash
    #[arg(required_unless_present = "regexp")]
    pattern: Option<String>,
    /// Only these folders and files
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<String>,
    /// Skip this many matches
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    _habits: Habits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What matches")]
struct Matching {
    /// A pattern, of which there may be several. All plain arguments are then paths
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    regexp: Vec<String>,
    /// Take the pattern literally
    #[arg(short = 'F', long, alias = "fixed-strings")]
    fixed: bool,
    /// Match upper and lower case alike
    #[arg(short, long, overrides_with_all = ["smart_case", "case_sensitive"])]
    ignore_case: bool,
    /// The same, unless the pattern has a capital letter
    #[arg(short = 'S', long, overrides_with = "case_sensitive")]
    smart_case: bool,
    /// Tell upper and lower case apart, as is the default
    #[arg(short = 's', long)]
    case_sensitive: bool,
    /// Match whole words only
    #[arg(short, long, overrides_with = "line_regexp")]
    word_regexp: bool,
    /// Match whole lines only
    #[arg(short = 'x', long)]
    line_regexp: bool,
    /// Let a match run over several lines
    #[arg(short = 'U', long)]
    multiline: bool,
    /// With -U, let `.` match a line break
    #[arg(long)]
    multiline_dotall: bool,
    /// Take the lines that do not match
    #[arg(short = 'v', long)]
    invert_match: bool,
    /// Take at most this many matches of each file
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_count: Option<u32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which files")]
struct Names {
    /// Only files that match this glob; with `!` before it, only the others
    #[arg(short, long)]
    glob: Vec<String>,
    /// The same, for upper and lower case alike
    #[arg(long, value_name = "GLOB")]
    iglob: Vec<String>,
    /// Only files of this type, such as py or js
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    types: Vec<String>,
    /// No files of this type
    #[arg(short = 'T', long, value_name = "TYPE")]
    type_not: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is printed")]
struct Printing {
    /// Also this many lines around each match. This is ripgrep's -C, which here names the root
    #[arg(long, value_name = "N")]
    context: Option<u32>,
    /// Also this many lines before each match
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<u32>,
    /// Also this many lines after each match
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<u32>,
    /// Only the path of each file with a match
    #[arg(short = 'l', long, overrides_with = "count")]
    files_with_matches: bool,
    /// Only path:count for each file with a match
    #[arg(short, long)]
    count: bool,
}

/// What people type out of habit, and is so anyway.
#[derive(clap::Args)]
struct Habits {
    #[arg(short = 'n', long = "line-number", hide = true)]
    _line_number: bool,
    #[arg(short = 'H', long = "with-filename", hide = true)]
    _with_filename: bool,
    #[arg(long = "hidden", hide = true)]
    _hidden: bool,
}

impl Grep {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let Printing { files_with_matches, count, .. } = self.printing;
        let lists_files = (files_with_matches || count) && !session.options.json;
        let mut arguments = self.arguments(session);
        if !self.scope.wants_quickfix(session)? && !lists_files {
            return session.run(&tools::grep::TOOL, arguments).await;
        }
        if lists_files && arguments["limit"].is_null() {
            arguments["limit"] = listing::MAX_ROWS.into();
        }
        let answer = session.call(&tools::grep::TOOL, arguments).await?;
        let response: pb::GrepResponse = serde_json::from_value(answer.json())?;
        let mut listing = Listing::new(session);
        for file in &response.files {
            listing.row(&file.path, if count { format!(":{}", file.count) } else { String::new() });
        }
        for found in &response.matches {
            listing.place(&found.path, found.line, found.column, found.text.split('\n').next().unwrap_or_default());
        }
        if !lists_files && response.matches.iter().any(|found| !found.before.is_empty() || !found.after.is_empty()) {
            listing
                .note("a quickfix list has no lines of context; leave out --quickfix or --vimgrep to see them".into());
        }
        match lists_files {
            true => listing.note_rest(response.files.len(), response.total_files, "files"),
            false => listing.note_rest(response.matches.len(), response.total, "matches"),
        }
        listing.print(&response.errors, &response.notes, &response.freshness)?;
        Ok(answer.outcome().into())
    }

    fn arguments(&self, session: &Session) -> Value {
        let Grep { matching, names, printing, .. } = self;
        let mut plain = self.pattern.iter().chain(&self.paths);
        let pattern = matching.regexp.first().or_else(|| plain.next());
        let paths: Vec<String> = plain.map(|path| session.path(path)).collect();
        let globs = |globs: &[String]| Vec::from_iter(globs.iter().map(|glob| from_root(session, glob)));
        let arguments = json!({
            "pattern": pattern,
            "more_patterns": matching.regexp.get(1..),
            "fixed": matching.fixed,
            "ignore_case": matching.ignore_case,
            "smart_case": matching.smart_case,
            "word_regexp": matching.word_regexp,
            "line_regexp": matching.line_regexp,
            "multiline": matching.multiline,
            "multiline_dotall": matching.multiline_dotall,
            "invert_match": matching.invert_match,
            "max_count": matching.max_count,
            "paths": paths,
            "glob": globs(&names.glob),
            "iglob": globs(&names.iglob),
            "type": names.types,
            "type_not": names.type_not,
            "before_context": printing.before_context.or(printing.context),
            "after_context": printing.after_context.or(printing.context),
            "files_with_matches": printing.files_with_matches,
            "count": printing.count,
            "offset": self.offset,
        });
        self.scope.add_to(session, arguments)
    }
}

/// A glob that begins with a folder starts where a path would.
fn from_root(session: &Session, glob: &str) -> String {
    let (sign, pattern) = glob.split_at(usize::from(glob.starts_with('!')));
    match pattern.split_once('/').filter(|(first, rest)| !first.is_empty() && !rest.is_empty()) {
        Some((first, rest)) => format!("{sign}{}/{rest}", session.path(first)),
        None => glob.to_owned(),
    }
}
