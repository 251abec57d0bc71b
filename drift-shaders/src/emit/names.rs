//! Turns the names of a manifest and of WGSL into Rust's.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use std::collections::HashMap;

/// The keywords of every edition, and the words that are reserved for later ones.
const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// What goes before each item.
pub(super) const ITEM: &str = "#[rustfmt::skip]\n#[allow(dead_code, unreachable_pub, unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery)]";

/// The constant that holds the layout of the bindings which have this `layout_hash`.
pub(super) fn buffer_constant(hash: u32) -> String {
    format!("__BUFFER_{hash:08X}")
}

pub(super) fn snake(name: &str) -> String {
    identifier(ascii(name).to_snake_case(), "n")
}

pub(super) fn shouty(name: &str) -> String {
    identifier(ascii(name).to_shouty_snake_case(), "N")
}

pub(super) fn camel(name: &str) -> String {
    identifier(ascii(name).to_upper_camel_case(), "N")
}

/// Spells other characters by their code points. Rust would take most of them, but warns of some
/// with lints that only a crate's root can allow.
fn ascii(name: &str) -> String {
    let spell =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("_u{:x}_", u32::from(c)) };
    name.chars().map(spell).collect()
}

fn identifier(word: String, prefix: &str) -> String {
    if !word.starts_with(|c: char| c.is_ascii_alphabetic()) {
        format!("{prefix}{word}")
    } else if KEYWORDS.split(' ').any(|keyword| keyword == word) {
        word + "_"
    } else {
        word
    }
}

/// A library's `rust_path`, spelt so that no local name can shadow it.
pub(super) fn path(path: &str) -> String {
    match path.split("::").next() {
        Some("" | "crate" | "super" | "self") => path.into(),
        _ => format!("::{path}"),
    }
}

/// A string literal.
pub(super) fn quote(text: &str) -> String {
    format!("{text:?}")
}

/// Code in a doc comment, on one line.
pub(super) fn code(text: &str) -> String {
    let plain = |c: char| match c {
        '`' | '"' | '\'' => "'".into(),
        _ => c.escape_debug().to_string(),
    };
    format!("`{}`", String::from_iter(text.chars().map(plain)))
}

/// The names in one Rust namespace, each with what it stands for.
#[derive(Default)]
pub(super) struct Scope(HashMap<String, String>);

impl Scope {
    /// Takes `name` for something that the manifest names, which its author can rename.
    pub fn claim(&mut self, name: &str, owner: String) -> Result<(), String> {
        match self.0.insert(name.into(), owner.clone()) {
            None => Ok(()),
            Some(first) => {
                Err(format!("{first} and {owner} are both `{name}` in Rust; rename one"))
            }
        }
    }

    /// Takes `name`, or else `name_2` and so on. Valid WGSL must build whatever its names are.
    pub fn claim_numbered(&mut self, name: &str) -> String {
        let numbered = (2u32..).map(|number| format!("{}_{number}", name.trim_end_matches('_')));
        let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
        let free = candidates.find(|name| !self.0.contains_key(name)).unwrap_or_default();
        self.0.insert(free.clone(), String::new());
        free
    }
}
