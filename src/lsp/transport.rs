//! Messages on stdin and stdout.
//!
//! `lsp_server`'s own reader ends at the first message that it cannot parse, where JSON-RPC asks
//! for an error in reply. So the frames are read here, and it parses what is in them.

use super::uri::escape_strays;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};

/// Why a request has no result.
pub struct Refusal(pub ErrorCode, pub String);

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self(ErrorCode::RequestFailed, cause)
    }
}

/// Writes a message whole. A client that has gone shows by the end of stdin.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

pub fn respond(id: RequestId, result: Result<Value, Refusal>) {
    send(match result {
        Ok(result) => Response::new_ok(id, result),
        Err(Refusal(code, cause)) => Response::new_err(id, code as i32, cause),
    });
}

pub fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.into(), params));
}

/// Sends a request whose answer changes nothing here.
pub fn ask<R: lsp_types::request::Request>(params: R::Params) {
    static COUNT: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new(1);
    let id = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    send(Request::new(id.into(), R::METHOD.into(), params));
}

/// Answers what is no message, whose `id` may be of any type or null.
fn refuse(id: &Value, code: ErrorCode, cause: &str) {
    let text =
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": cause } })
            .to_string();
    let mut out = io::stdout().lock();
    _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}

/// The next message, or `None` at the end of `input`. Anything else on the way is refused.
pub fn receive(input: &mut impl BufRead) -> Option<Message> {
    loop {
        let body = String::from_utf8_lossy(&frame(input)?).into_owned();
        let parsed = serde_json::from_str(&body)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)));
        let mut value: Value = match parsed {
            Ok(value) => value,
            Err(cause) => {
                refuse(
                    &Value::Null,
                    ErrorCode::ParseError,
                    &format!("the message is not JSON: {cause}"),
                );
                continue;
            }
        };
        mend_uris(&mut value);
        let id = Some(value["id"].clone()).filter(|id| id.is_number() || id.is_string());
        let is_response = value.get("method").is_none()
            && (value.get("result").is_some() || value.get("error").is_some());
        let has_id = value.get("id").is_some();
        match serde_json::from_value(value) {
            _ if is_response => {}
            Ok(message @ Message::Request(_)) => return Some(message),
            Ok(message @ Message::Notification(_)) if !has_id => return Some(message),
            _ => refuse(
                &id.unwrap_or_default(),
                ErrorCode::InvalidRequest,
                "the message is neither a request nor a notification",
            ),
        }
    }
}

/// The body of the next frame. After a wrong length, the next `Content-Length` starts one.
fn frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).ok().filter(|&len| len > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = header.rsplit_once("content-length:") {
            length = digits.trim().parse::<u32>().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            let len = input.take(length.into()).read_to_end(&mut body).ok()?;
            return (len == length as usize).then_some(body);
        }
    }
}

/// An editor's text may hold half of a surrogate pair, which no Rust string can. U+FFFD is as long.
fn without_lone_surrogates(json: &str) -> String {
    let half = |text: &str| {
        Some(u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()? & 0xfc00)
    };
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let (len, text) = match (half(escape), escape.get(6..).and_then(half)) {
            (Some(0xd800), Some(0xdc00)) => (12, None),
            (Some(0xd800 | 0xdc00), _) => (6, Some("\u{fffd}")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.extend([before, text.unwrap_or(&escape[..len])]);
        rest = &escape[len..];
    }
    mended + rest
}

/// Some clients leave spaces, brackets or letters outside ASCII in a URI, which `lsp_types` refuses.
fn mend_uris(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(mend_uris),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value {
            Value::String(uri) if key == "uri" || key.ends_with("Uri") => *uri = escape_strays(uri),
            other => mend_uris(other),
        }),
        _ => {}
    }
}
