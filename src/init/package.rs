//! The `Cargo.toml` of a new crate, and its place in the workspaces around it.

use super::site::Site;
use super::workspace::{Root, members};
use crate::failure::Failure;
use std::path::Path;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

/// What cargo refuses as a package's name, and the starter's own dependencies.
const TAKEN: &str = "build deps examples incremental test png pollster wgpu";

pub(super) fn new_manifest(dir: &Path) -> String {
    format!("[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n", name(dir))
}

fn name(dir: &Path) -> String {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !TAKEN.split(' ').any(|taken| taken == name)
        && !["compose", "macros", "mirror", "runtime", "shaders", "types"]
            .iter()
            .any(|own| name.starts_with(&format!("drift-{own}")));
    if is_usable { name } else { format!("sky-{name}").trim_end_matches('-').to_owned() }
}

/// Has cargo build drift's crates as it would from git. It takes a path for code that is being
/// edited, and the hundreds of parts that it then makes are slower to compile and to link.
pub(super) fn build_drift_whole(document: &mut DocumentMut, runtime: &str) {
    let whole = |name| (name, InlineTable::from_iter([("incremental", false)]));
    let names = ["drift-compose", runtime, "drift-shaders", "drift-types"];
    let mut packages = Table::from_iter(names.map(whole));
    let why = "\n# This makes builds quicker. Remove it if you edit drift itself.\n";
    packages.decor_mut().set_prefix(why);
    let around = |key, inner| {
        let mut table = Table::from_iter([(key, Item::Table(inner))]);
        table.set_implicit(true);
        table
    };
    document["profile"] = Item::Table(around("dev", around("package", packages)));
}

/// Makes cargo accept the new crate in `dir`, whose files are all written. A workspace that lists
/// it takes it as a member. Under one that does not, it must be a workspace of its own.
pub(super) fn settle(
    site: &mut Site<'_>,
    dir: &Path,
    document: &DocumentMut,
    roots: &[Root],
) -> Result<(), Failure> {
    let written = document.to_string();
    let mut rewrite = |change: &dyn Fn(&mut DocumentMut)| {
        let mut document = document.clone();
        change(&mut document);
        site.update("Cargo.toml", &written, &document.to_string())
    };
    for root in roots {
        let mut listed = members(&root.manifest);
        if listed.is_err() {
            // Another member may have the same name.
            let longer = format!("{}-{}", name(dir.parent().unwrap_or(dir)), name(dir));
            rewrite(&|document| document["package"]["name"] = value(&longer))?;
            listed = members(&root.manifest).or(listed);
        }
        match listed {
            Ok(members) if members.iter().any(|member| member == dir) => return Ok(()),
            Ok(_) => {}
            Err(cause) => {
                rewrite(&|_| ())?;
                site.advise(format!("mend {}: {cause}", root.manifest.display()));
                return Ok(());
            }
        }
    }
    if roots.is_empty() {
        return Ok(());
    }
    rewrite(&|document| document["workspace"] = Item::Table(Table::new()))
}
