//! The Rust that holds a table to its libraries' records. A checked-in table outlives changes to a
//! library, and would otherwise go on reading the old offsets.

use super::input::{Input, LibraryRecords};
use super::names;
use crate::input::records::{Declared, assertions, declared};
use std::fmt::Write;

const PRIVATE: &str = "::drift_runtime::types::__private";
const ATTRIBUTES: &str = "#[rustfmt::skip]\n#[allow(dead_code, non_camel_case_types, unreachable_pub, unused_imports, clippy::all, clippy::pedantic, clippy::nursery)]";

/// Appends the list of this manifest's records, and an assertion for each of a library's that the
/// table holds.
pub(super) fn emit(input: &Input, out: &mut String) {
    if !input.records.is_empty() {
        let own = list(declared(input.records));
        _ = writeln!(out, "\n#[doc(hidden)]\n{ATTRIBUTES}\npub const __RECORDS: &[u64] = {own};");
    }
    for library in input.library_records {
        let is_used = |record: &Declared| library.used.iter().any(|at| record.range.contains(at));
        let used = Vec::from_iter(declared(library.text).filter(is_used));
        match (library.rust_path, library.crate_name) {
            _ if used.is_empty() => {}
            (Some(rust_path), _) => against_list(library, rust_path, used, out),
            (None, Some(name)) => {
                out.extend(used.iter().filter_map(|r| against_type(library, name, r)))
            }
            (None, None) => {}
        }
    }
}

fn list<'a>(records: impl IntoIterator<Item = Declared<'a>>) -> String {
    let fingerprints = records.into_iter().map(|record| format!("{:#018x}", record.fingerprint));
    format!("&[{}]", Vec::from_iter(fingerprints).join(", "))
}

fn assertion(library: &LibraryRecords, record: &Declared, condition: &str) -> String {
    let message = format!(
        "`{}::{}` is not the record that the shaders were built with. Its library has changed, so \
         build the shaders again",
        library.module, record.name
    );
    format!("        ::core::assert!({condition}, \"{{}}\", {message:?});\n")
}

/// The library's generated Rust lists its records, private ones too, and holds them to their types.
/// Rust that has no such list leaves the outer constant to be seen, and passes.
fn against_list(library: &LibraryRecords, rust_path: &str, used: Vec<Declared>, out: &mut String) {
    let checks = String::from_iter(used.iter().map(|record| {
        assertion(
            library,
            record,
            &format!("{PRIVATE}::lists(__RECORDS, {:#018x})", record.fingerprint),
        )
    }));
    let (used, path) = (list(used), names::path(rust_path));
    _ = writeln!(
        out,
        "\n{ATTRIBUTES}\nconst _: () = {{\n    const __RECORDS: &[u64] = {used};\n    {{\n        \
         use {path}::*;\n{checks}    }}\n}};"
    );
}

/// Looks for the type in the module of the crate's root that its path names, and then in the root.
/// The glob brings what is public, and otherwise a local type is seen, which is no record.
fn against_type(library: &LibraryRecords, crate_name: &str, record: &Declared) -> Option<String> {
    let name = record.path.rsplit("::").next()?;
    let mut stated = assertions(library.text).map(|(path, _)| path);
    let path = stated.find(|path| path.rsplit("::").next() == Some(name)).unwrap_or(record.path);
    let is_word = |word: &str| {
        word.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
            && word.chars().all(unicode_ident::is_xid_continue)
    };
    let segments = Vec::from_iter(path.split("::"));
    let [root, modules @ .., _] = &segments[..] else { return None };
    if !["crate", crate_name].contains(root)
        || !segments.iter().all(|word| is_word(word))
        || !is_word(crate_name)
    {
        return None;
    }

    let probe = |path: &str| format!("{PRIVATE}::Probe::<{path}>::DEFINITION");
    let (local, candidates) = match modules {
        [module] => (
            format!("    mod {module} {{ pub struct {name}; }}\n"),
            format!("{}, {}", probe(&format!("{module}::{name}")), probe(name)),
        ),
        // Naming a deeper module would not compile, were it or its parent private.
        _ => (String::new(), probe(name)),
    };
    let condition = format!("{PRIVATE}::declares(&[{candidates}], {:#018x})", record.fingerprint);
    Some(format!(
        "\n{ATTRIBUTES}\nconst _: () = {{\n    use {PRIVATE}::Fallback as _;\n    struct {name};\n{local}    \
         {{\n        use ::{crate_name}::*;\n{}    }}\n}};\n",
        assertion(library, record, &condition)
    ))
}
