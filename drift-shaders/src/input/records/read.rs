//! Reads back what the text of a records module says of the Rust that it came from.

use super::define::checked;
use drift_compose::front::Defines;
use std::ops::Range;

pub(super) const ASSERT: &str = "// drift-assert ";
pub(crate) const DEFINE: &str = "// drift-define ";
pub(super) const RECORD: &str = "// drift-record ";

/// One face of a record: a struct, a vertex input or some constants.
pub(crate) struct Declared<'a> {
    pub fingerprint: u64,
    /// Its name in WGSL.
    pub name: &'a str,
    /// The Rust path of its definition.
    pub path: &'a str,
    /// Where in the module its WGSL is.
    pub range: Range<usize>,
    wgsl: &'a str,
}

impl<'a> Declared<'a> {
    /// The name and value of each of its constants.
    pub fn constants(&self) -> impl Iterator<Item = (&'a str, i64)> + use<'a> {
        self.wgsl.lines().filter_map(|line| {
            let (name, rest) = line.trim().strip_prefix("const ")?.split_once(':')?;
            Some((name, rest.strip_suffix(';')?.split_once("= ")?.1.parse().ok()?))
        })
    }
}

/// The Rust path and the fingerprint of each record that was named for a records module.
pub(crate) fn assertions(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.lines().filter_map(|line| comment(line, ASSERT)).filter(|(path, _)| is_rust_path(path))
}

/// The defines that the build script gave when it wrote a records module.
pub(crate) fn defines(text: &str) -> Defines {
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix(DEFINE)?.split_once(' '));
    lines.filter_map(|(name, value)| Some((name.into(), checked(name, value).ok()?))).collect()
}

/// All that a records module declares itself, in order.
pub(crate) fn declared(text: &str) -> impl Iterator<Item = Declared<'_>> {
    let starts = text.match_indices(RECORD).map(|(at, _)| at);
    // A doc comment may quote the marker, but not at the start of a line.
    let starts = starts.filter(|&at| text[..at].trim_end_matches([' ', '\t']).ends_with('\n'));
    let ends = starts.clone().skip(1).chain([text.len()]);
    starts.zip(ends).filter_map(|(start, end)| {
        let wgsl = &text[start..end];
        let (rest, fingerprint) = comment(wgsl.lines().next()?, RECORD)?;
        let (name, path) = rest.split_once(' ')?;
        Some(Declared { fingerprint, name, path, range: start..end, wgsl })
    })
}

/// What follows the fingerprint in a comment of one kind, and the fingerprint.
fn comment<'a>(line: &'a str, prefix: &str) -> Option<(&'a str, u64)> {
    let (fingerprint, rest) = line.trim().strip_prefix(prefix)?.split_once(' ')?;
    Some((rest, u64::from_str_radix(fingerprint, 16).ok()?))
}

pub(super) fn is_rust_path(path: &str) -> bool {
    let allowed = |c| unicode_ident::is_xid_continue(c) || ":<>[];,#- ".contains(c);
    path.chars().all(allowed) && path.ends_with(|c| c == '>' || unicode_ident::is_xid_continue(c))
}
