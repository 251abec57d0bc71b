//! A client of `drift lsp`, for its tests and its benchmark. It speaks only JSON to the real command.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub root: PathBuf,
    pub server: Child,
    messages: Receiver<Value>,
    last_id: u64,
    /// The open files, each with its version and its text.
    pub open: BTreeMap<String, (u64, String)>,
    /// The last `publishDiagnostics` for each URI.
    pub published: BTreeMap<String, Value>,
    /// What else the server has sent unasked.
    pub others: Vec<Value>,
}

/// The capabilities of an editor of today, less the watching of files.
pub fn capabilities() -> Value {
    json!({
        "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "rename": { "prepareSupport": true },
        },
        "window": { "showDocument": { "support": true } },
    })
}

pub fn uri_of(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    let escaped = path.bytes().map(|byte| match byte {
        b'/' | b'.' | b'-' | b'_' | b':' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("file:///{}", String::from_iter(escaped).trim_start_matches('/'))
}

/// The position of a byte in a text.
pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

impl Editor {
    /// Starts a server, and tells it nothing.
    pub fn spawn(root: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_drift"));
        let mut server = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let len: usize =
                    header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + len];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let (last_id, open, published, others) = Default::default();
        Self { root: root.to_owned(), server, messages, last_id, open, published, others }
    }

    /// Starts a server on the folder `root`.
    pub fn start(root: &Path, capabilities: Value) -> Self {
        let mut editor = Self::spawn(root);
        editor.ask(
            "initialize",
            json!({ "processId": null, "rootUri": uri_of(root), "capabilities": capabilities }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        uri_of(&self.root.join(file))
    }

    pub fn send_frame(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_frame(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// The next message, which is also kept if it is no response.
    pub fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|cause| panic!("{cause}: {:#?}", self.published));
        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => {
                let params = &message["params"];
                self.published.insert(params["uri"].as_str().unwrap().into(), params.clone());
            }
            Some(_) => self.others.push(message.clone()),
            None => {}
        }
        message
    }

    /// The next response.
    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive())
            .find(|message| message["method"].is_null())
            .unwrap()
    }

    /// The whole response to a request.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send_frame(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
                .to_string(),
        );
        let response = self.response();
        assert_eq!(response["id"], self.last_id);
        response
    }

    /// The result of a request that must succeed.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params.clone());
        assert!(response.get("result").is_some(), "{method} {params}: {response}");
        response["result"].take()
    }

    /// What the editor has of a file, or else what the disk has.
    pub fn text(&self, file: &str) -> String {
        self.open.get(file).map_or_else(
            || std::fs::read_to_string(self.root.join(file)).unwrap(),
            |(_, text)| text.clone(),
        )
    }

    /// Opens a file with `text`, or replaces all the text of one that is open.
    pub fn set(&mut self, file: &str, text: &str) {
        let (uri, version) =
            (self.uri(file), self.open.get(file).map_or(1, |(version, _)| version + 1));
        match self.open.insert(file.into(), (version, text.into())) {
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] }),
            ),
            None => self.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri, "languageId": "wgsl", "version": version, "text": text } }),
            ),
        }
    }

    /// Replaces some bytes of an open file, by an incremental change.
    pub fn splice(&mut self, file: &str, bytes: std::ops::Range<usize>, new: &str) {
        let uri = self.uri(file);
        let (version, text) = self.open.get_mut(file).unwrap();
        let range =
            json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        *version += 1;
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "range": range, "text": new }] });
        self.notify("textDocument/didChange", params);
    }

    /// Waits until what was last published for a file `is_wanted`, and returns its diagnostics.
    pub fn until(&mut self, file: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let uri = self.uri(file);
        while !self.published.get(&uri).is_some_and(&is_wanted) {
            self.receive();
        }
        self.published[&uri]["diagnostics"].as_array().unwrap().clone()
    }

    /// The diagnostics for the latest version of an open file.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        let version = self.open[file].0;
        self.until(file, |published| published["version"] == version)
    }

    /// Shuts the server down, which must go well, with no panic on the way.
    pub fn finish(&mut self) {
        assert_eq!(self.ask("shutdown", Value::Null), Value::Null);
        self.notify("exit", Value::Null);
        let mut complaints = String::new();
        self.server.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
        assert_eq!((self.server.wait().unwrap().code(), complaints.as_str()), (Some(0), ""));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
