//! Carries out the commands of lenses for an editor that has no plugin for them. Both go by the saved files, as those are
//! what tests run on.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use async_lsp::lsp_types::request::ShowDocument;
use async_lsp::lsp_types::{ExecuteCommandParams, MessageType, ShowDocumentParams, Url};
use async_lsp::{ErrorCode, ResponseError};
use ctxd_client::{Answer, Caller, Error, Outcome, Tool, counted, tools};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Reply;
use super::daemon::{Subject, staleness};
use super::editor::Editor;

pub const IMPACT: &str = "ctxd.impact";
pub const TESTS: &str = "ctxd.tests";

const MAX_DOCUMENT_BYTES: usize = 60_000;
const MAX_MESSAGE_BYTES: usize = 2000;
/// A longer test command is shown as a document.
const MAX_COMMAND_BYTES: usize = 400;

/// A symbol as the editor holds it, in the argument of a command or in the item of a hierarchy.
#[derive(Serialize, Deserialize)]
pub struct Target {
    root: String,
    handle: String,
}

/// The folder of the reports, outside any checkout. It goes with the server.
#[derive(Default)]
pub struct Reports(Mutex<Option<TempDir>>);

impl Target {
    pub fn new(root: &Path, handle: &str) -> Target {
        Target { root: root.to_string_lossy().into_owned(), handle: handle.into() }
    }

    pub fn read(json: Option<&Value>) -> Result<Target, Error> {
        let target = json.and_then(|json| Target::deserialize(json).ok()).filter(|it| it.root.starts_with('/'));
        target.ok_or_else(|| Error::Arguments(r#"expected {"root": ABSOLUTE_PATH, "handle": HANDLE}"#.into()))
    }

    pub fn to_json(&self) -> Value {
        json!(self)
    }

    pub fn subject(self, editor: &Editor) -> Subject {
        // A root need not be UTF-8.
        let known = editor.folders.roots().into_iter().find(|root| root.to_string_lossy() == self.root);
        Subject::handle(known.unwrap_or(Path::new(&self.root)), self.handle)
    }
}

impl Reports {
    /// Each is a new file, as an editor may keep showing what it has loaded.
    fn write(&self, name: &str, text: &str) -> std::io::Result<PathBuf> {
        let mut kept = self.0.lock().unwrap();
        let folder = match kept.take().filter(|folder| folder.path().is_dir()) {
            Some(folder) => folder,
            None => tempfile::Builder::new().prefix("ctxd-").permissions(Permissions::from_mode(0o700)).tempdir()?,
        };
        let folder = kept.insert(folder).path();
        let path = folder.join(format!("{name}-{}.txt", folder.read_dir()?.count() + 1));
        std::fs::write(&path, text).map(|()| path)
    }
}

pub async fn execute(editor: Editor, params: ExecuteCommandParams) -> Reply<Option<Value>> {
    let invalid = |message: String| ResponseError::new(ErrorCode::INVALID_PARAMS, message);
    let (tool, name) = match params.command.as_str() {
        IMPACT => (&tools::impact::TOOL, "impact"),
        TESTS => (&tools::select_tests::TOOL, "tests"),
        other => return Err(invalid(format!("`{other}` is no command; use {IMPACT} or {TESTS}"))),
    };
    let subject = Target::read(params.arguments.first()).map_err(|error| invalid(error.to_string()))?.subject(&editor);
    let Some(answer) = editor.or_tell(call(&editor, tool, &subject).await.map(Some)) else { return Ok(None) };
    let unsaved = editor.documents.buffers(&subject.root, None).len();
    let caveat =
        (unsaved > 0).then(|| format!("this goes by the saved files, without {}", counted(unsaved, "unsaved buffer")));
    if answer.outcome() == Outcome::Failed {
        let cause = answer.json()["errors"][0]["message"].as_str().unwrap_or_default().to_owned();
        editor.warn([caveat.map_or(cause, |_| "the saved files do not have this symbol; save them first".into())]);
    } else if let Some(command) = short_test_command(&answer).filter(|_| params.command == TESTS) {
        let caveats: String = caveat.iter().map(|caveat| format!(" ({caveat})")).collect();
        editor.tell(MessageType::INFO, format!("run in {}{caveats}:\n{command}", subject.root.display()));
    } else {
        let caveats: String = caveat.iter().map(|caveat| format!("note: {caveat}\n")).collect();
        show(&editor, name, &format!("In {}:\n{caveats}{}", subject.root.display(), answer.page().text)).await;
    }
    Ok(None)
}

async fn call(editor: &Editor, tool: &Tool, subject: &Subject) -> Result<Answer, Error> {
    let (connection, root) = (editor.lasting.connection.clone(), Some(subject.root.clone()));
    let max_bytes = if editor.settings.can_show_documents { MAX_DOCUMENT_BYTES } else { MAX_MESSAGE_BYTES };
    let arguments = [
        ("symbols", json!([subject.cursor.handle])),
        ("syntax_only", json!(editor.settings.is_syntax_only)),
        ("max_bytes", json!(max_bytes)),
    ];
    let arguments = arguments.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    tool.call(&Caller { connection, root, on_progress: Arc::new(|_| {}) }, arguments).await
}

/// None if there is more to say than the command.
fn short_test_command(answer: &Answer) -> Option<String> {
    let answer: ctxd_proto::v1::SelectTestsResponse = serde_json::from_value(answer.json()).ok()?;
    let is_plain =
        answer.notes.is_empty() && answer.everything_because.is_empty() && staleness(&answer.freshness).is_empty();
    Some(answer.commands.join("\n")).filter(|all| is_plain && (1..=MAX_COMMAND_BYTES).contains(&all.len()))
}

async fn show(editor: &Editor, name: &str, text: &str) {
    let written = editor.settings.can_show_documents.then(|| editor.lasting.reports.write(name, text));
    let path = written.and_then(|it| it.map_err(|error| editor.log(format!("cannot write a report: {error}"))).ok());
    if let Some(uri) = path.and_then(|path| Url::from_file_path(path).ok()) {
        let document = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        if editor.client.request::<ShowDocument>(document).await.is_ok_and(|shown| shown.success) {
            return;
        }
    }
    editor.tell(MessageType::INFO, text);
}
