//! The life of one server process, on a thread of its own: start, handshake, limits and end.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_lsp::lsp_types::notification::{DidChangeConfiguration, Exit, Initialized};
use async_lsp::lsp_types::request::{Initialize, Shutdown};
use async_lsp::lsp_types::{DidChangeConfigurationParams, InitializedParams};
use async_lsp::{MainLoop, ServerSocket};
use futures::TryStreamExt;
use tokio::io::{AsyncReadExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdout};
use tokio::time::{sleep, timeout};
use tokio_util::compat::TokioAsyncWriteCompatExt;

use super::client::{Client, initialize_params};
use super::launch::Launch;
use super::position::Encoding;
use super::server::{Health, ServerEnd};
use super::{frames, keeper};
use crate::model::clip;

const MEMORY_CHECK_PERIOD: Duration = Duration::from_secs(2);
/// Memory is watched for this long after a question. From then on the thread sleeps until the next one.
const SETTLING_TIME: Duration = Duration::from_secs(20);
/// What a server gets to leave by itself.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// A server has hung when it leaves a request unanswered for this many times `wait_seconds`.
const HUNG_AFTER_WAITS: u32 = 6;
const MAX_LAST_WORDS_BYTES: usize = 200;

/// The way to a running server.
pub(super) struct ServerChannel {
    pub socket: ServerSocket,
    pub runtime: tokio::runtime::Handle,
    pub hang_limit: Duration,
}

pub(super) fn start(mut launch: Launch, health: Arc<Health>) -> io::Result<ServerChannel> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let settings = Arc::new(OnceLock::new());
    let router = Client::router(health.clone(), launch.readiness, &launch.project.root, settings.clone());
    let (main_loop, socket) = MainLoop::new_client(|_| router);
    let hang_limit = Duration::from_secs(launch.project.config.wait_seconds) * HUNG_AFTER_WAITS;
    let link = ServerChannel { socket: socket.clone(), runtime: runtime.handle().clone(), hang_limit };
    std::thread::Builder::new().name("ctxd-lsp".into()).spawn(move || {
        let _context = runtime.enter();
        let spawned = launch.pin_toolchain().and_then(|()| launch.spawn().map_err(|it| format!("cannot start: {it}")));
        let (child, _temporary) = match spawned {
            Ok(spawned) => spawned,
            Err(reason) => return health.end(ServerEnd::Failed(reason)),
        };
        _ = settings.set(launch.setup.settings.clone());
        health.update(|state| state.keeper_pid = child.id());
        runtime.block_on(Supervisor { launch, health, socket, hang_limit }.run(child, main_loop));
    })?;
    Ok(link)
}

struct Supervisor {
    launch: Launch,
    health: Arc<Health>,
    socket: ServerSocket,
    hang_limit: Duration,
}

impl Supervisor {
    async fn run(self, mut child: Child, main_loop: MainLoop<async_lsp::router::Router<Client>>) {
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let last_words = tokio::spawn(last_line(stderr));
        // The loop owns the server's input, so its end has the keeper kill whatever is left.
        let broken = tokio::select! {
            result = main_loop.run(read_frames(stdout), stdin.compat_write()) => result.err(),
            () = self.attend() => None,
        };
        let status = child.wait().await.ok().and_then(|status| status.code()).unwrap_or(-1);
        let reason = match broken {
            Some(async_lsp::Error::Deserialize(_) | async_lsp::Error::Protocol(_)) => {
                "wrote something that is not LSP".to_owned()
            }
            Some(async_lsp::Error::Io(error)) if error.kind() == io::ErrorKind::Other => {
                format!("wrote something that is not LSP ({error})")
            }
            _ => match timeout(EXIT_GRACE, last_words).await {
                Ok(Ok(words)) if !words.is_empty() => format!("exited with status {status} ({words})"),
                _ => format!("exited with status {status}"),
            },
        };
        self.health.end(ServerEnd::Failed(self.launch.remedy().after(reason)));
        tracing::info!(server = self.launch.name, end = ?self.health.state().end, "language server ended");
    }

    /// Returns when the server is to end, and has been asked to.
    async fn attend(&self) {
        tokio::select! {
            () = self.health.ended() => {}
            end = self.watch_limits() => self.health.end(end),
            Err(reason) = self.shake_hands() => self.health.end(ServerEnd::Failed(self.launch.remedy().after(reason))),
        }
        _ = timeout(EXIT_GRACE, async {
            _ = self.socket.request::<Shutdown>(()).await;
            _ = self.socket.notify::<Exit>(());
            std::future::pending::<()>().await
        })
        .await;
    }

    async fn shake_hands(&self) -> Result<(), String> {
        let Launch { project, setup, .. } = &self.launch;
        let answer = self.socket.request::<Initialize>(initialize_params(&project.root, setup));
        let result = timeout(self.hang_limit, answer).await.map_err(|_| "hung while starting".to_owned())?;
        let capabilities = result.map_err(|error| format!("refused to start: {error}"))?.capabilities;
        _ = self.socket.notify::<Initialized>(InitializedParams {});
        let settings = setup.settings.clone();
        _ = self.socket.notify::<DidChangeConfiguration>(DidChangeConfigurationParams { settings });
        self.health.update(|state| {
            state.offers_diagnostics |= capabilities.diagnostic_provider.is_some();
            state.encoding = Some(Encoding::chosen(capabilities.position_encoding.as_ref()));
        });
        Ok(())
    }

    async fn watch_limits(&self) -> ServerEnd {
        let config = &self.launch.project.config;
        let idle_limit = Duration::from_secs(config.idle_seconds);
        loop {
            let state = self.health.state();
            let unused = if state.askers > 0 { Duration::ZERO } else { Instant::now() - state.last_used };
            if unused >= idle_limit {
                return ServerEnd::Stopped;
            }
            if state.is_ready() && unused > SETTLING_TIME {
                _ = timeout(idle_limit - unused, self.health.used()).await;
                continue;
            }
            sleep(MEMORY_CHECK_PERIOD.min(idle_limit - unused)).await;
            let used_mb = state.keeper_pid.map_or(0, keeper::resident_bytes) >> 20;
            if used_mb > config.max_memory_mb {
                let limit = config.max_memory_mb;
                return ServerEnd::Failed(format!(
                    "was stopped at {used_mb} MB, over the {limit} of `lsp.max_memory_mb`"
                ));
            }
        }
    }
}

/// Reads on a task of its own. The main loop does not read while it writes, and would otherwise wait forever on a
/// server that does the same.
fn read_frames(stdout: ChildStdout) -> impl futures::AsyncBufRead {
    let (sender, receiver) = futures::channel::mpsc::unbounded();
    tokio::spawn(async move {
        let mut output = BufReader::new(stdout);
        while let Some(frame) = frames::next_frame(&mut output).await.transpose() {
            let is_last = frame.is_err();
            if sender.unbounded_send(frame).is_err() || is_last {
                break;
            }
            tokio::task::yield_now().await;
        }
    });
    receiver.into_async_read()
}

/// Drains a server's log, and keeps the line that most likely says why it ended.
async fn last_line(mut stderr: ChildStderr) -> String {
    let mut buffer = [0; 4096];
    let mut last = String::new();
    while let Ok(read @ 1..) = stderr.read(&mut buffer).await {
        let log = String::from_utf8_lossy(&buffer[..read]);
        tracing::debug!("{log}");
        if let Some(line) = log.lines().map(str::trim).rfind(|line| !line.is_empty()) {
            last = clip(line, MAX_LAST_WORDS_BYTES).into_owned();
        }
    }
    last
}
