//! An editor in plain JSON-RPC, so that tests see what is on the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::support::{CTX, PATIENCE, Project, wait_until};

pub struct Lsp {
    pub capabilities: Value,
    /// Paths are relative to this.
    pub folder: PathBuf,
    /// The notifications and requests that came while something else was awaited.
    pub heard: Vec<Value>,
    pub process: Child,
    messages: Receiver<Value>,
    last_id: u64,
}

/// Escapes more than it has to, as VS Code does.
pub fn uri(path: &Path) -> String {
    let escaped = |&byte: &u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", String::from_iter(path.as_os_str().as_bytes().iter().map(escaped)))
}

pub fn path_of(uri: &Value) -> PathBuf {
    let mut parts = uri.as_str().unwrap().strip_prefix("file://").unwrap().split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    std::ffi::OsStr::from_bytes(&bytes).into()
}

impl Lsp {
    pub fn start(project: &Project) -> Lsp {
        Lsp::start_with(project, &[], json!({}))
    }

    /// `params` replace those of `initialize` that have their keys. By default the editor can do everything.
    pub fn start_with(project: &Project, arguments: &[&str], params: Value) -> Lsp {
        let mut all = json!({"processId": null, "rootUri": uri(&project.root), "capabilities": {
            "textDocument": {
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                "rename": {"prepareSupport": true},
            },
            "workspace": {"workspaceEdit": {"documentChanges": true}, "codeLens": {"refreshSupport": true}},
            "window": {"showDocument": {"support": true}},
        }});
        all.as_object_mut().unwrap().extend(params.as_object().unwrap().clone());
        let mut lsp = Lsp::without_handshake(project, arguments);
        lsp.capabilities = lsp.ask("initialize", all)["capabilities"].take();
        lsp.notify("initialized", json!({}));
        lsp
    }

    pub fn without_handshake(project: &Project, arguments: &[&str]) -> Lsp {
        let mut command = project.command(CTX);
        let mut process =
            command.arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|length| length > 0) {
                if let Some(length) = header.strip_prefix("Content-Length: ").and_then(|it| it.strip_suffix("\r\n\r\n"))
                {
                    let mut body = vec![0; length.parse().unwrap()];
                    output.read_exact(&mut body).unwrap();
                    _ = sender.send(serde_json::from_slice(&body).unwrap());
                    header.clear();
                }
            }
        });
        Lsp {
            capabilities: Value::Null,
            folder: project.root.clone(),
            heard: Vec::new(),
            process,
            messages,
            last_id: 0,
        }
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.process.stdin.as_mut().unwrap().write_all(&message).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send_bytes(request.to_string().as_bytes());
        self.last_id
    }

    /// The next message that fits. The server's requests are granted.
    #[track_caller]
    pub fn wait_for(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.heard.iter().position(&fits) {
                return self.heard.remove(at);
            }
            let message = self.messages.recv_timeout(PATIENCE).expect("the server sent no further message");
            if message.get("id").is_some() && message.get("method").is_some() {
                let result =
                    if message["method"] == "window/showDocument" { json!({"success": true}) } else { Value::Null };
                self.send_bytes(
                    json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string().as_bytes(),
                );
            }
            self.heard.push(message);
        }
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn error(&mut self, method: &str, params: Value) -> (i64, String) {
        let id = self.begin(method, params);
        let response = self.response(id);
        let code = response["error"]["code"].as_i64().unwrap_or_else(|| panic!("{method} should fail: {response}"));
        (code, response["error"]["message"].as_str().unwrap().to_owned())
    }

    /// What the user was shown since the last time.
    pub fn told(&mut self) -> String {
        // The server sends what is queued before it reads on.
        self.error("test/ping", json!({}));
        let shown = self.heard.extract_if(.., |message| message["method"] == "window/showMessage");
        Vec::from_iter(shown.map(|message| message["params"]["message"].as_str().unwrap().to_owned())).join("\n")
    }

    pub fn document(&self, path: impl AsRef<Path>) -> Value {
        json!({"textDocument": {"uri": uri(&self.folder.join(path))}})
    }

    /// Opens a file as it is saved.
    pub fn load(&mut self, path: &str) {
        self.open(path, &std::fs::read_to_string(self.folder.join(path)).unwrap());
    }

    pub fn open(&mut self, path: impl AsRef<Path>, text: &str) {
        let document = json!({"uri": uri(&self.folder.join(path)), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, path: &str, version: u32, text: &str) {
        let document = json!({"uri": uri(&self.folder.join(path)), "version": version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    /// The parameters of any request about a position, which counts from 0.
    pub fn at(&self, path: impl AsRef<Path>, line: u32, character: u32) -> Value {
        let mut params = self.document(path);
        params["position"] = json!({"line": line, "character": character});
        params["context"] = json!({"includeDeclaration": false});
        params
    }

    /// The locations that a method of `textDocument` gives, each as `path line:start-end`.
    #[track_caller]
    pub fn places(&mut self, method: &str, path: impl AsRef<Path>, line: u32, character: u32) -> Vec<String> {
        let found = self.ask(&format!("textDocument/{method}"), self.at(path, line, character));
        found.as_array().unwrap().iter().map(|it| self.place(&it["uri"], &it["range"])).collect()
    }

    pub fn place(&self, uri: &Value, range: &Value) -> String {
        let (path, start, end) = (path_of(uri), &range["start"], &range["end"]);
        assert_eq!(start["line"], end["line"]);
        let path = path.strip_prefix(&self.folder).unwrap_or(&path).display();
        format!("{path} {}:{}-{}", start["line"], start["character"], end["character"])
    }

    #[track_caller]
    pub fn hover(&mut self, path: &str, line: u32, character: u32) -> String {
        let hover = self.ask("textDocument/hover", self.at(path, line, character));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// The commands of a file's lenses, each with its line.
    #[track_caller]
    pub fn lenses(&mut self, path: &str) -> Vec<(u64, Value)> {
        let lenses = self.ask("textDocument/codeLens", self.document(path));
        let resolved = |lens: &Value| {
            assert!(lens.get("command").is_none(), "{lens}");
            (
                lens["range"]["start"]["line"].as_u64().unwrap(),
                self.ask("codeLens/resolve", lens.clone())["command"].take(),
            )
        };
        lenses.as_array().unwrap().iter().map(resolved).collect()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_until("the server exits", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }
}

impl Drop for Lsp {
    /// Closing its input lets it remove its reports.
    fn drop(&mut self) {
        self.process.stdin.take();
        if std::thread::panicking() {
            eprintln!("--- the server also sent ---\n{:#?}", self.heard);
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}
