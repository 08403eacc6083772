//! `ctx lsp`: a language server on standard input and output. It keeps the editor's open documents, and sends those that
//! are unsaved along with each question to the daemon, which knows the code and does the counting of positions.

mod commands;
mod convert;
mod daemon;
mod documents;
mod editor;
mod folders;
mod hierarchy;
mod hover;
mod input;
mod lenses;
mod navigation;
mod refresh;
mod rename;
mod settings;
mod symbols;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use async_lsp::concurrency::ConcurrencyLayer;
use async_lsp::lsp_types::request::{self, Request};
use async_lsp::router::Router;
use async_lsp::server::Lifecycle;
use async_lsp::{ErrorCode, MainLoop, ResponseError};
use serde_json::Value;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::compat::TokioAsyncWriteCompatExt;
use tower_layer::Layer;

use self::editor::Editor;
use crate::Exit;
use crate::session::Session;

/// The main loop reads no further message while this many requests are open, not even one that cancels them. An editor
/// may ask for all lenses of a file at once.
const MAX_OPEN_REQUESTS: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();

type Reply<T> = Result<T, ResponseError>;

/// Serve an editor as a language server, on standard input and output
///
/// It answers for every language that ctxd reads, and sees the editor's unsaved buffers.
#[derive(clap::Args)]
pub struct Lsp {
    /// Give only code lenses and the memories in hover, for use beside a language's own server
    #[arg(long)]
    no_navigation: bool,
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

/// These take plain JSON: the library's types lack capabilities, and refuse what some editors send.
enum Initialize {}
enum Shutdown {}

impl Request for Initialize {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = request::Initialize::METHOD;
}

impl Request for Shutdown {
    type Params = Value;
    type Result = ();
    const METHOD: &'static str = request::Shutdown::METHOD;
}

impl Lsp {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let was_shut_down = Arc::new(AtomicBool::new(false));
        let (server, _) = MainLoop::new_server(|client| {
            let mut router = router(Editor::new(client, session, !self.no_navigation));
            let was_shut_down = was_shut_down.clone();
            router.request::<Shutdown, _>(move |_, _| {
                was_shut_down.store(true, Ordering::Relaxed);
                async { Ok(()) }
            });
            Lifecycle::new(ConcurrencyLayer::new(MAX_OPEN_REQUESTS).layer(router))
        });
        // Ending here, and not by the signal, removes the reports.
        let mut terminate = signal(SignalKind::terminate())?;
        tokio::select! {
            ended = server.run(input::messages(), tokio::io::stdout().compat_write()) => match ended {
                Ok(()) | Err(async_lsp::Error::Eof) => {}
                Err(error) => return Err(error).context("cannot go on with the editor"),
            },
            _ = terminate.recv() => {}
        }
        Ok(if was_shut_down.load(Ordering::Relaxed) { Exit::Success } else { Exit::Lacking })
    }
}

fn router(editor: Editor) -> Router<Editor> {
    let mut router = Router::new(editor);
    router.request::<Initialize, _>(|editor, params| std::future::ready(editor.initialize(&params)));
    router.unhandled_notification(|editor, notification| {
        editor.notice(&notification.method, notification.params);
        ControlFlow::Continue(())
    });
    let r = &mut router;
    always::<request::HoverRequest, _>(r, hover::hover);
    always::<request::CodeLensRequest, _>(r, lenses::list);
    always::<request::CodeLensResolve, _>(r, lenses::resolve);
    always::<request::ExecuteCommand, _>(r, commands::execute);
    navigating::<request::GotoDefinition, _>(r, |editor, at| navigation::jump(editor, at, "definition"));
    navigating::<request::GotoDeclaration, _>(r, |editor, at| navigation::jump(editor, at, "declaration"));
    navigating::<request::GotoTypeDefinition, _>(r, |editor, at| navigation::jump(editor, at, "type_definition"));
    navigating::<request::GotoImplementation, _>(r, navigation::implementations);
    navigating::<request::References, _>(r, navigation::references);
    navigating::<request::DocumentSymbolRequest, _>(r, symbols::of_document);
    navigating::<request::WorkspaceSymbolRequest, _>(r, symbols::of_workspace);
    navigating::<request::CallHierarchyPrepare, _>(r, hierarchy::prepare_calls);
    navigating::<request::CallHierarchyIncomingCalls, _>(r, hierarchy::callers);
    navigating::<request::CallHierarchyOutgoingCalls, _>(r, hierarchy::callees);
    navigating::<request::TypeHierarchyPrepare, _>(r, hierarchy::prepare_types);
    navigating::<request::TypeHierarchySupertypes, _>(r, |editor, it| hierarchy::types(editor, it.item, "supertypes"));
    navigating::<request::TypeHierarchySubtypes, _>(r, |editor, it| hierarchy::types(editor, it.item, "subtypes"));
    navigating::<request::PrepareRenameRequest, _>(r, rename::prepare);
    navigating::<request::Rename, _>(r, rename::rename);
    router
}

/// A handler gets a copy of the editor's state, so that its position and its texts are of one moment.
fn always<R: Request + 'static, F>(router: &mut Router<Editor>, handler: fn(Editor, R::Params) -> F)
where
    F: Future<Output = Reply<R::Result>> + Send + 'static,
{
    router.request::<R, _>(move |editor, params| handler(editor.clone(), params));
}

/// As [`always`], unless navigation is turned off.
fn navigating<R: Request + 'static, F>(router: &mut Router<Editor>, handler: fn(Editor, R::Params) -> F)
where
    F: Future<Output = Reply<R::Result>> + Send + 'static,
{
    router.request::<R, _>(move |editor, params| {
        let answer = editor.settings.has_navigation.then(|| handler(editor.clone(), params));
        async {
            answer.ok_or_else(|| ResponseError::new(ErrorCode::METHOD_NOT_FOUND, "navigation is turned off"))?.await
        }
    });
}
