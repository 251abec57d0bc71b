//! The dependencies that a crate needs to use drift.

use super::cargo_toml::{BUILD, CargoToml, DEV, NORMAL};
use super::origin::Origin;
use super::site::Site;
use crate::terminal::Failure;
use toml_edit::Array;

const OF_DRIFT: [(&str, &str); 5] = [
    (NORMAL, "drift-runtime"),
    (NORMAL, "drift-types"),
    (BUILD, "drift-shaders"),
    (BUILD, "drift-types"),
    (DEV, "drift-shaders"),
];

/// Adds those of drift's crates that are missing.
pub(super) fn add_drift(
    site: &mut Site<'_>,
    manifest: &mut CargoToml,
    origin: &Origin,
) -> Result<(), Failure> {
    let mut names_no_source = false;
    for (kind, name) in OF_DRIFT {
        if manifest.of_kind(kind, name).is_some() {
            continue;
        }
        let (key, mut dependency) = match manifest.known_source(name) {
            Some(known) => known,
            None => {
                names_no_source |= matches!(origin, Origin::Registry);
                (name.to_owned(), origin.dependency(name)?)
            }
        };
        if kind == DEV {
            dependency.insert("features", Array::from_iter(["snapshot"]).into());
        }
        manifest.insert(kind, &key, dependency.into()).map_err(|why| refusal(site, &why))?;
    }

    if names_no_source {
        site.to_do(
            "say where drift's crates are in Cargo.toml, as `--git URL` or `--path DIR` would have",
        );
    }
    if !manifest.has_feature(DEV, "drift-shaders", "snapshot") {
        site.to_do("give drift-shaders the feature \"snapshot\" under [dev-dependencies]");
    }
    for name in ["drift-runtime", "drift-shaders"] {
        let key = manifest.find(name).map_or(name, |declared| declared.key).replace('-', "_");
        let wanted = name.replace('-', "_");
        if key != wanted {
            site.to_do(format!(
                "say `extern crate {key} as {wanted};` in each crate root that uses it"
            ));
        }
    }
    Ok(())
}

/// Adds what the starter's own code needs.
pub(super) fn add_starters(site: &Site<'_>, manifest: &mut CargoToml) -> Result<(), Failure> {
    for (name, version) in [("png", "0.18"), ("pollster", "1"), ("wgpu", "31")] {
        manifest.insert(NORMAL, name, version.into()).map_err(|why| refusal(site, &why))?;
    }
    Ok(())
}

/// The error for a `Cargo.toml` that `init` cannot work with.
pub(super) fn refusal(site: &Site<'_>, why: &dyn std::fmt::Display) -> Failure {
    Failure::Other(format!("cannot use `{}`: {why}", site.dir.join("Cargo.toml").display()))
}
