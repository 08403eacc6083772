//! Finds, fetches and loads the ONNX Runtime library.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use ort::environment::Environment;
use ort::session::Session;
use parking_lot::Mutex;

use super::ModelUnavailable;
use super::artifact::{Artifact, ArtifactFile};
use crate::config::EmbeddingConfig;
use crate::environment;
use crate::model::clip;

/// Later releases send telemetry from Linux by default.
const VERSION: &str = "1.24.4";
/// Each Python version has its own wheel. Asking for one, whatever is installed, keeps the hashes below true.
const WHEEL_PYTHON: &str = "3.11";
const LIBRARY_SHA256: [(&str, &str, &str); 2] = [
    ("linux", "x86_64", "2d518e11c7767f9fdc4413bdbeb45acf30db504ff76a82fc19d9238a3f9f6c24"),
    ("linux", "aarch64", "f373ae5fd4d878ed17ebea26e5480bd3d0a15e3bd6bc94b878e6c1b73998d22a"),
];
const OWN_LIBRARY: &str = "set `runtime` under [embedding] to an ONNX Runtime library";
const MAX_PIP_MESSAGE_BYTES: usize = 300;

pub(super) enum Runtime {
    Given(PathBuf),
    Wheel(Artifact),
    Unsupported,
}

impl Runtime {
    pub fn new(config: &EmbeddingConfig, downloads: &Path) -> Runtime {
        let configured = config.runtime.as_ref().map(|path| path.as_path().to_owned());
        let inherited = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(library) = configured.or(inherited) {
            return Runtime::Given(library);
        }
        match LIBRARY_SHA256.iter().find(|(os, arch, _)| (*os, *arch) == (OS, ARCH)) {
            Some((_, _, sha256)) => Runtime::Wheel(Artifact {
                folder: downloads.join(format!("onnxruntime-{VERSION}-{ARCH}")),
                members: vec![ArtifactFile { name: library_name(), pin: Some(sha256) }],
            }),
            None => Runtime::Unsupported,
        }
    }

    /// The library, or none if it is still to be fetched.
    pub fn locate(&self) -> Result<Option<PathBuf>, ModelUnavailable> {
        match self {
            Runtime::Given(library) => Ok(Some(library.clone())),
            Runtime::Wheel(artifact) => Ok(artifact.is_ready().then(|| artifact.folder.join(library_name()))),
            Runtime::Unsupported => {
                Err(ModelUnavailable(format!("no runtime is pinned for {OS} on {ARCH}; {OWN_LIBRARY}")))
            }
        }
    }

    pub fn provide(&self, is_offline: bool) -> Result<(), ModelUnavailable> {
        let Runtime::Wheel(artifact) = self else { return self.locate().map(drop) };
        artifact.provide(is_offline, |staging| {
            tracing::info!("fetching ONNX Runtime {VERSION}");
            let wheel = staging.join("wheel");
            unpack_wheel(staging, &wheel)?;
            let library = wheel.join("onnxruntime/capi").join(library_name());
            let kept = fs::rename(library, staging.join(library_name())).and_then(|()| fs::remove_dir_all(&wheel));
            kept.map_err(|error| artifact.cannot_store(error))
        })
    }
}

fn library_name() -> String {
    format!("libonnxruntime.so.{VERSION}")
}

/// Whether a path seems to have come with some checkout. The runtime serves all workspaces, so none is trusted with it.
fn is_of_a_checkout(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Version managers are clones too, in folders such as `~/.pyenv`.
    let is_hidden = |folder: &Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_a_projects = |name: &str| real.ends_with(name) && env::home_dir().is_none_or(|it| it.join(name) != real);
    environment::work_tree_around(&real).is_some_and(|tree| !is_hidden(tree))
        || [".venv/bin", "node_modules/.bin"].into_iter().any(is_a_projects)
}

fn is_download_setting(name: &str) -> bool {
    name.starts_with("PIP_") || name.starts_with("SSL_") || name.ends_with("_CA_BUNDLE")
}

fn unpack_wheel(empty_folder: &Path, target: &Path) -> Result<(), ModelUnavailable> {
    let output = Command::new("python3")
        .env_clear()
        .envs(environment::without(is_of_a_checkout))
        // These only say where to download from and whom to believe, and may well lie in a checkout of settings.
        .envs(env::vars_os().filter(|(name, _)| is_download_setting(&name.to_string_lossy())))
        .args(["-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", "--no-cache-dir"])
        .args(["--no-deps", "--no-compile", "--only-binary=:all:", "--python-version", WHEEL_PYTHON, "--target"])
        .arg(target)
        .arg(format!("onnxruntime=={VERSION}"))
        // `-m` imports from the current folder first, and a checkout's `pip.py` must never run.
        .current_dir(empty_folder)
        // Nothing is installed into an environment, and either setting would make pip refuse `--target`.
        .envs([("PIP_REQUIRE_VIRTUALENV", "false"), ("PIP_USER", "false")])
        .stdin(Stdio::null())
        .output();
    let cause = match output {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => {
            let errors = String::from_utf8_lossy(&output.stderr);
            let last = errors.lines().rfind(|line| !line.trim().is_empty());
            last.map_or(output.status.to_string(), |line| clip(line, MAX_PIP_MESSAGE_BYTES).into_owned())
        }
        Err(error) => format!("python3: {error}"),
    };
    Err(ModelUnavailable(format!(
        "cannot fetch ONNX Runtime with pip ({cause}); install python3 with pip and check the network, \
         or {OWN_LIBRARY}, then run `ctx index`"
    )))
}

/// A session that runs on its caller's thread, so there is no pool to spin or to escape the caller's priority.
pub(super) fn open_session(library: &Path, weights: &Path) -> Result<Session, ModelUnavailable> {
    let environment = environment(library)?;
    let open = || -> ort::Result<Session> {
        Session::builder(&environment)?
            .with_intra_threads(1)?
            .with_inter_threads(1)?
            // Both would keep memory for the longest text ever seen.
            .with_memory_pattern(false)?
            .with_execution_providers([ort::ep::CPU::default().with_arena_allocator(false).build()])?
            .commit_from_file(weights)
    };
    open().map_err(|error| {
        ModelUnavailable(format!(
            "cannot load {}: {error}; check `model` and `file` under [embedding]",
            weights.display()
        ))
    })
}

/// A process can load one library only, so another `runtime` takes effect at the next start.
fn environment(library: &Path) -> Result<Environment, ModelUnavailable> {
    static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);
    let failure =
        |error: &dyn std::error::Error| ModelUnavailable(format!("cannot load the runtime: {error}; {OWN_LIBRARY}"));
    let mut slot = ENVIRONMENT.lock();
    if let Some(environment) = &*slot {
        return Ok(environment.clone());
    }
    let builder = ort::init_from(library).map_err(|error| failure(&error))?;
    let environment = builder.with_name("ctxd").with_telemetry(false).build().map_err(|error| failure(&error))?;
    Ok(slot.insert(environment).clone())
}
