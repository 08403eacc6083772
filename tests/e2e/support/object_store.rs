//! A real SeaweedFS on loopback, started with the command that deploy/compose.yaml gives it.

use std::fs;
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::Value;
use tempfile::TempDir;

use super::{Project, http, repository, run, test_program, wait_until};

/// Below those that the system hands out. SeaweedFS also takes the one that is 10,000 higher.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let next = || 11_000 + ((std::process::id() % 40) as u16 * 200 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 9000;
    let is_free = |port: &u16| [*port, port + 10_000].iter().all(|&it| TcpListener::bind(("127.0.0.1", it)).is_ok());
    std::iter::repeat_with(next).find(is_free).unwrap()
}

/// deploy/compose.yaml as Compose itself reads it.
pub struct Compose(pub Value);

impl Compose {
    pub const TOKEN: &str = "a-token-of-more-than-thirty-two-letters";

    pub fn read() -> Compose {
        let mut command = test_program("docker-compose");
        command.arg("--file").arg(repository().join("deploy/compose.yaml")).args(["config", "--format", "json"]);
        command.envs([("PUBLISHER_SECRET", "publisher-secret"), ("READER_SECRET", "reader-secret")]);
        Compose(serde_json::from_str(&run(command.env("CTXD_HTTP_TOKEN", Compose::TOKEN)).success()).unwrap())
    }

    /// With loopback in place of every interface.
    pub fn command(&self, service: &str) -> Vec<String> {
        let words = self.0["services"][service]["command"].as_array().unwrap().iter();
        words.map(|word| word.as_str().unwrap().replace("0.0.0.0", "127.0.0.1")).collect()
    }

    pub fn file(&self, name: &str) -> &str {
        self.0["configs"][name]["content"].as_str().unwrap()
    }
}

pub struct ObjectStore {
    pub endpoint: String,
    /// Serves the objects as files, and asks for no keys.
    filer: String,
    child: Child,
    _folder: TempDir,
}

impl ObjectStore {
    pub fn start() -> ObjectStore {
        let (compose, folder) = (Compose::read(), tempfile::tempdir().unwrap());
        let (top, [s3, filer, master, volume]) = (folder.path().to_str().unwrap(), [(); 4].map(|()| free_port()));
        fs::write(folder.path().join("keys.json"), compose.file("keys")).unwrap();
        let ports = [(8333, s3), (8888, filer), (9333, master), (8080, volume)];
        let here = |word: String| match ports.iter().find(|(usual, _)| word.ends_with(&format!("={usual}"))) {
            Some((usual, port)) => word.replace(&usual.to_string(), &port.to_string()),
            None => word.replace("=/data", &format!("={top}")).replace("=/etc", &format!("={top}")),
        };
        let mut command = test_program("weed");
        command.args(compose.command("store").into_iter().map(here)).current_dir(top);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let [endpoint, filer] = [s3, filer].map(|port| format!("http://127.0.0.1:{port}"));
        let store = ObjectStore { endpoint, filer, child, _folder: folder };
        wait_until("the store listens", || std::net::TcpStream::connect(("127.0.0.1", s3)).is_ok());
        wait_until("the store takes data", || {
            http("PUT", &format!("{}/ready", store.filer), &[], &"x".repeat(4096)).0 == 201
        });
        store
    }

    /// Gives a project the store, with the keys of the `publisher` or the `reader`.
    pub fn admit(&self, project: Project, user: &str) -> Project {
        let project = project.with_config(&format!("[team]\nstore = 's3://ctxd'\nendpoint = '{}'", self.endpoint));
        project
            .with_config("team.wait_seconds = 100")
            .with_env("AWS_ACCESS_KEY_ID", user)
            .with_env("AWS_SECRET_ACCESS_KEY", &format!("{user}-secret"))
    }

    /// Keys start below the layout's folder, as in `packs`.
    pub fn keys(&self, folder: &str) -> Vec<String> {
        let top = "/buckets/ctxd/v1/";
        let (_, response) =
            http("GET", &format!("{}{top}{folder}/", self.filer), &[("Accept", "application/json")], "");
        let paths = response.split("\"FullPath\":\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        paths.map(|path| path[top.len()..].to_owned()).collect()
    }

    /// Those of all repositories.
    pub fn packs(&self) -> Vec<String> {
        self.keys("packs").iter().flat_map(|folder| self.keys(folder)).collect()
    }

    pub fn overwrite(&self, key: &str, text: &str) {
        assert_eq!(http("PUT", &format!("{}/buckets/ctxd/v1/{key}", self.filer), &[], text).0, 201);
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for ObjectStore {
    fn drop(&mut self) {
        self.kill();
    }
}
