//! Finds drift-types from the crate that is being compiled.
//!
//! `proc-macro-crate` does this with a TOML parser, which would then be a dependency of every
//! game. Scanning lines covers the ways in which dependencies are written in practice, and
//! `crate = path` covers the rest.

use proc_macro2::TokenStream;
use quote::quote;
use std::path::PathBuf;
use syn::Ident;

/// The path of drift-types: under its own name, under another, or through drift-runtime.
pub fn find() -> TokenStream {
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let manifests =
        || folder.ancestors().map(|folder| std::fs::read_to_string(folder.join("Cargo.toml")).ok());
    let own = manifests().next().flatten().unwrap_or_default();
    let name_of = |package| {
        let name = dependency(&own, package).or_else(|| {
            // A workspace may have renamed it, and then the member lists only the new name.
            let name = manifests().skip(1).flatten().find_map(|text| dependency(&text, package))?;
            dependency(&own, &name)
        })?;
        syn::parse_str::<Ident>(&name.replace('-', "_")).ok()
    };
    if let Some(types) = name_of("drift-types") {
        quote!(::#types)
    } else if let Some(runtime) = name_of("drift-runtime") {
        quote!(::#runtime::types)
    } else {
        quote!(::drift_types)
    }
}

/// The key under which a manifest lists `package`. Ordinary dependencies come first.
fn dependency(manifest: &str, package: &str) -> Option<String> {
    let renames = format!("package={package}");
    let mut table = String::new();
    let mut key = String::new();
    let mut found = Vec::new();
    for line in manifest.lines() {
        let code = line.split('#').next().unwrap_or_default();
        let line = code.replace([' ', '\t', '"', '\''], "");
        if let Some(header) = line.strip_prefix('[') {
            table = header.trim_end_matches(']').to_owned();
            key = table.split_once("dependencies.").map_or("", |(_, key)| key).to_owned();
        } else if table.ends_with("dependencies") && !line.starts_with(&renames) {
            key = line.split(['=', '.']).next().unwrap_or_default().to_owned();
        }
        let is_renamed = line.split(['{', '}', ',', '.']).any(|part| part == renames);
        if !key.is_empty() && (key == package || is_renamed) {
            found.push((
                table.contains("-dependencies") || table.starts_with("workspace"),
                key.clone(),
            ));
        }
    }
    found.into_iter().min_by_key(|(secondary, _)| *secondary).map(|(_, key)| key)
}

#[cfg(test)]
mod tests {
    use super::dependency;

    #[test]
    fn finds_the_key_however_it_is_written() {
        for (manifest, key) in [
            ("[dependencies]\ndrift-types = \"0.1\"", Some("drift-types")),
            ("[dependencies]\ndrift-types.workspace = true", Some("drift-types")),
            ("[dependencies]\ngpu = { version = \"0.1\", package = \"drift-types\" }", Some("gpu")),
            ("[dependencies]\ngpu.package = 'drift-types'", Some("gpu")),
            ("[dependencies.gpu]\nversion = \"0.1\"\npackage = \"drift-types\"", Some("gpu")),
            ("[target.'cfg(unix)'.dependencies.drift-types]", Some("drift-types")),
            (
                "[dev-dependencies]\ndrift-types = '1'\n[dependencies]\nb.package = 'drift-types'",
                Some("b"),
            ),
            ("[dependencies]\n# drift-types = \"0.1\"\ndrift-types-extra = \"1\"", None),
            ("[package]\nname = \"drift-types\"\n[features]\ndrift-types = []", None),
        ] {
            assert_eq!(dependency(manifest, "drift-types").as_deref(), key, "{manifest}");
        }
    }
}
