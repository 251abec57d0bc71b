//! Between `file:` URIs and paths.

use lsp_types::Uri;
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode,
};
use std::path::{Path, PathBuf};

const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');
const IN_NO_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// `uri` with escapes for the characters that no URI may have.
pub fn escape_strays(uri: &str) -> String {
    utf8_percent_encode(uri, IN_NO_URI).to_string()
}

/// The path of a `file:` URI, as it is spelt there.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.as_str().eq_ignore_ascii_case("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    let host = uri
        .authority()
        .map(|authority| authority.as_str())
        .filter(|host| !matches!(*host, "" | "localhost"));
    Some(match host {
        Some(host) => format!("//{host}{path}").into(),
        // `/C:/game` is `C:/game`.
        None if cfg!(windows) => path.trim_start_matches('/').into(),
        None => path.as_ref().into(),
    })
}

/// The URI of an absolute path.
pub fn of_path(path: &Path) -> Option<Uri> {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    }
    // A share's host is the URI's.
    let start = if path.starts_with("//") {
        "file:"
    } else if path.starts_with('/') {
        "file://"
    } else {
        "file:///"
    };
    format!("{start}{}", percent_encode(path.as_bytes(), IN_PATH)).parse().ok()
}
