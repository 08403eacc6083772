//! A temporary checkout with its own `CTXD_HOME`. The daemon starts with the first request, and never outlives this.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use ctxd_client::Connection;
use ctxd_proto::home::Home;
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;
use tonic::transport::Channel;

use super::{CTX, CTX_MCP, Mcp, Run, is_alive, run, signal, wait_until};

/// Most tests need neither vectors nor language servers, and are much quicker without.
const QUICK_CONFIG: &str = "embedding.enabled = false\nlsp.enabled = false";

static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

/// The folder of their programs. Installs them if this is the first run on the machine.
static LANGUAGE_SERVERS: LazyLock<String> = LazyLock::new(|| {
    let mut install = Command::new(super::repository().join("scripts/install-language-servers"));
    let output = install.arg("--all").stderr(std::process::Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "cannot install the language servers");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
});

/// One of the programs that are installed with them.
pub fn test_program(name: &str) -> Command {
    Command::new(Path::new(&*LANGUAGE_SERVERS).join(name))
}

pub struct Project {
    /// The checkout.
    pub root: PathBuf,
    /// `CTXD_HOME`.
    pub home: PathBuf,
    /// The folder around both, for whatever else a test needs, such as a second checkout.
    pub scratch: PathBuf,
    config: Mutex<toml::Table>,
    environment: Vec<(String, String)>,
    _folder: TempDir,
}

impl Project {
    /// An empty git repository on the branch `main`.
    pub fn start() -> Project {
        let project = Project::without_git();
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    pub fn without_git() -> Project {
        let folder = tempfile::Builder::new().prefix("ctxd-test-").tempdir().unwrap();
        let scratch = folder.path().canonicalize().unwrap();
        let (root, home) = (scratch.join("project"), scratch.join("home"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();
        let project = Project { root, home, scratch, config: Mutex::default(), environment: vec![], _folder: folder };
        project.with_config(QUICK_CONFIG)
    }

    pub fn with_files(self, files: &[(&str, &str)]) -> Project {
        files.iter().for_each(|(path, text)| self.write(path, text));
        self
    }

    /// Turns the real model on. `ctx index --wait all` then waits for the vectors.
    pub fn with_embeddings(self) -> Project {
        self.with_config("embedding.enabled = true")
    }

    /// Turns language servers on, with the real ones on PATH, and gives them all the time they need.
    pub fn with_language_servers(self) -> Project {
        let path = format!("{}:{}", *LANGUAGE_SERVERS, std::env::var("PATH").unwrap());
        self.with_env("PATH", &path).with_config("[lsp]\nenabled = true\nwait_seconds = 100\nhint_wait_ms = 100_000")
    }

    pub fn with_config(self, toml: &str) -> Project {
        self.configure(toml);
        self
    }

    /// Sets a variable for every program of this project, and so for the daemon.
    pub fn with_env(mut self, name: &str, value: &str) -> Project {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Merges settings into `config.toml`. A daemon that is running still has to be told to reload.
    pub fn configure(&self, toml: &str) {
        let mut config = self.config.lock().unwrap();
        merge(&mut config, toml.parse().unwrap());
        fs::write(self.home.join("config.toml"), config.to_string()).unwrap();
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file, making its folders.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Removes a file or a folder.
    pub fn remove(&self, path: impl AsRef<Path>) {
        let path = self.path(path);
        if path.symlink_metadata().unwrap().is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
            .unwrap();
    }

    pub fn rename(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        let to = self.path(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::rename(self.path(from), to).unwrap();
    }

    /// Runs git, which must succeed, and gives its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        run(self.command("git").args(identity).args(arguments)).success().trim().to_owned()
    }

    /// Commits everything, and gives the revision.
    #[track_caller]
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Any program, set to run in the checkout and to reach this project's daemon.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("CTXD_HOME", &self.home);
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        for variable in ["CLAUDE_PROJECT_DIR", "CLICOLOR_FORCE", "CTXD_HTTP_TOKEN", "GIT_DIR", "GIT_INDEX_FILE"] {
            command.env_remove(variable);
        }
        for (variable, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"AWS_")) {
            command.env_remove(variable);
        }
        command.envs(self.environment.iter().map(|(name, value)| (name, value)));
        command
    }

    /// Runs `ctx`, however it ends.
    pub fn run(&self, arguments: &[&str]) -> Run {
        run(self.command(CTX).args(arguments))
    }

    /// What `ctx` prints for an answer, which may be that nothing was found.
    #[track_caller]
    pub fn ctx(&self, arguments: &[&str]) -> String {
        let Run { code, stdout, stderr } = self.run(arguments);
        assert!(code == 0 || code == 1, "ctx {arguments:?} exited with {code}\n{stdout}\n{stderr}");
        stdout
    }

    /// As [`Project::ctx`], without the last line, whose revision and time differ from run to run.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        let text = self.ctx(arguments);
        let footer = text.trim_end().rfind('\n').map_or(0, |newline| newline + 1);
        assert!(text[footer..].starts_with('['), "no footer in:\n{text}");
        text[..footer].to_owned()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ctx(&[&["--json"], arguments].concat())).unwrap()
    }

    /// What `ctx` says when it must fail.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> String {
        let Run { code, stdout, stderr } = self.run(arguments);
        assert!(code >= 2, "ctx {arguments:?} should have failed, and exited with {code}\n{stdout}\n{stderr}");
        stderr
    }

    #[track_caller]
    pub fn search(&self, query: &str) -> Value {
        self.json(&["search", "--", query])
    }

    #[track_caller]
    pub fn grep(&self, pattern: &str) -> Value {
        self.json(&["grep", "--", pattern])
    }

    /// The plain text of one view of a symbol.
    #[track_caller]
    pub fn extract(&self, symbol: &str, view: &str) -> String {
        let answer = self.json(&["extract", "--output-mode", "plain_text", "--view", view, "--", symbol]);
        super::Json::column(&answer["extracts"][0], "excerpts", "text").concat()
    }

    /// This workspace's part of the status.
    #[track_caller]
    pub fn status(&self) -> Value {
        self.json(&["-C", self.root_text(), "status"])["workspaces"][0].take()
    }

    pub fn root_text(&self) -> &str {
        self.root.to_str().unwrap()
    }

    pub fn mcp(&self) -> Mcp {
        Mcp::start(&mut self.command(CTX_MCP))
    }

    /// Talks gRPC: `project.grpc(async |channel| SearchClient::new(channel).grep(request).await)`.
    pub fn grpc<T>(&self, talk: impl AsyncFnOnce(Channel) -> T) -> T {
        self.pid();
        RUNTIME.block_on(async { talk(self.connection().channel().await.unwrap()).await })
    }

    /// The daemon's process id. Starts it if it is not running.
    #[track_caller]
    pub fn pid(&self) -> u32 {
        self.running_pid().unwrap_or_else(|| {
            run(self.command(CTX).arg("status").current_dir("/")).success();
            self.running_pid().expect("the daemon should be running")
        })
    }

    pub fn running_pid(&self) -> Option<u32> {
        RUNTIME.block_on(self.connection().running()).ok()?.map(|daemon| daemon.pid)
    }

    /// Stops the daemon cleanly. The next request starts another.
    #[track_caller]
    pub fn stop(&self) {
        self.run(&["stop"]).success();
    }

    /// Ends the daemon with SIGKILL. The next request starts another.
    #[track_caller]
    pub fn kill(&self) {
        let pid = self.running_pid().expect("no daemon to kill");
        signal(pid, Signal::KILL);
        wait_until("the daemon is gone", || !is_alive(pid));
    }

    pub fn folders(&self) -> Home {
        Home::under(&self.home, PathBuf::new())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folders().log()).unwrap_or_default()).into_owned()
    }

    fn connection(&self) -> Connection {
        Connection::new(self.folders())
    }
}

impl Drop for Project {
    /// Should the daemon not answer, removing the folder takes its socket away, which also stops it.
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the daemon's log ---\n{}", self.log());
        }
        _ = self.command(CTX).current_dir("/").arg("stop").output();
    }
}

fn merge(into: &mut toml::Table, from: toml::Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(toml::Value::Table(old)), toml::Value::Table(new)) => merge(old, new),
            (_, value) => _ = into.insert(key, value),
        }
    }
}
