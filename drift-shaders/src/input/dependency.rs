//! Learns whether the generated Rust can name a library's crate.

use std::path::Path;
use toml::{Table, Value};

/// What the crate that holds `dir` calls the crate at `library` in Rust, if it always depends on it.
///
/// This reads the two `Cargo.toml`s rather than asking cargo, since a library that is given by its
/// `path` must build with no cargo at hand.
pub(super) fn crate_name(dir: &Path, library: &Path) -> Option<String> {
    let read = |dir: &Path| std::fs::read_to_string(dir.join("Cargo.toml")).ok();
    let theirs: Table = read(library)?.parse().ok()?;
    let ours: Table =
        dir.join(".").canonicalize().ok()?.ancestors().find_map(read)?.parse().ok()?;
    let name_under = |table: &str| theirs.get(table)?.get("name")?.as_str();
    let package = name_under("package")?;
    ours.get("dependencies")?.as_table()?.iter().find_map(|(key, dependency)| {
        let renamed = dependency.get("package").and_then(Value::as_str);
        let is_optional = dependency.get("optional") == Some(&Value::Boolean(true));
        let name = name_under("lib").filter(|_| key == package).unwrap_or(key);
        (renamed.unwrap_or(key) == package && !is_optional).then(|| name.replace('-', "_"))
    })
}
