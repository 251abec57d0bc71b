//! The dependencies that a crate needs to use drift.

use super::cargo_toml::{BUILD, CargoToml, DEV, NORMAL};
use super::origin::Origin;
use super::site::Site;
use super::wgpu::Wgpu;
use crate::failure::Failure;
use toml_edit::{Array, InlineTable};

const RUNTIME: &str = "drift-runtime";
const SHADERS: &str = "drift-shaders";
const TYPES: &str = "drift-types";

/// Adds those of drift's crates that are missing. Returns whether the runtime is the one for `wgpu`.
pub(super) fn add_drift(
    site: &mut Site<'_>,
    manifest: &mut CargoToml,
    origin: &Origin,
    wgpu: &Wgpu,
) -> Result<bool, Failure> {
    // Generated Rust knows every runtime by one name.
    let runtime = Wgpu::of_runtime_in(manifest).map_or(RUNTIME, |wgpu| wgpu.runtime());
    let mut names_no_source = false;
    for (kind, name) in
        [(NORMAL, runtime), (NORMAL, TYPES), (BUILD, SHADERS), (BUILD, TYPES), (DEV, SHADERS)]
    {
        if manifest.of_kind(kind, name).is_some() {
            continue;
        }
        let (key, mut dependency) = match manifest.known_source(name) {
            Some(known) => known,
            None => {
                names_no_source |= matches!(origin, Origin::Registry);
                let package = if name == RUNTIME { wgpu.runtime() } else { name };
                let mut dependency =
                    InlineTable::from_iter((package != name).then_some(("package", package)));
                dependency.extend(origin.dependency(package)?);
                (name.to_owned(), dependency)
            }
        };
        // naga_oil and its second naga would add a tenth to a first build. Cargo does not let a
        // member turn off the default features of its workspace.
        if name == SHADERS && !dependency.contains_key("workspace") && !needs_naga_oil(site) {
            dependency.insert("default-features", false.into());
        }
        if kind == DEV {
            dependency.insert("features", Array::from_iter(["snapshot"]).into());
        }
        manifest.insert(kind, &key, dependency.into()).map_err(|why| refusal(site, &why))?;
    }

    if names_no_source {
        site.advise(
            "say where drift's crates are in Cargo.toml, as `--git URL` or `--path DIR` would have",
        );
    }
    if !manifest.has_feature(DEV, SHADERS, "snapshot") {
        site.advise("give drift-shaders the feature \"snapshot\" under [dev-dependencies]");
    }
    let other = manifest.find(runtime).filter(|found| found.package != wgpu.runtime());
    if let Some(found) = &other {
        let mut dependency = InlineTable::from_iter(
            (found.key != wgpu.runtime()).then_some(("package", wgpu.runtime())),
        );
        dependency.extend(origin.dependency(wgpu.runtime())?);
        dependency.fmt();
        let is_inherited = found.item.get("workspace").is_some();
        site.advise(format!(
            "for wgpu {wgpu}, the runtime is the package `{}`: write `{} = {dependency}` in {}",
            wgpu.runtime(),
            found.key,
            if is_inherited { "the workspace's Cargo.toml" } else { "Cargo.toml" },
        ));
    }
    for (name, wanted) in [(runtime, "drift_runtime"), (SHADERS, "drift_shaders")] {
        let key = manifest.find(name).map_or(name, |found| found.key).replace('-', "_");
        if key != wanted {
            site.advise(format!(
                "say `extern crate {key} as {wanted};` in each crate root that uses it"
            ));
        }
    }
    Ok(other.is_none())
}

/// Whether the crate already has a manifest that may ask for that composer.
fn needs_naga_oil(site: &Site<'_>) -> bool {
    std::fs::read_to_string(site.dir.join("drift.toml")).is_ok_and(|text| text.contains("composer"))
}

/// Adds what the starter's own code needs to draw with this version of wgpu.
pub(super) fn add_starters(
    site: &Site<'_>,
    manifest: &mut CargoToml,
    wgpu: &str,
) -> Result<(), Failure> {
    for (name, version) in [("png", "0.18"), ("pollster", "1"), ("wgpu", wgpu)] {
        manifest.insert(NORMAL, name, version.into()).map_err(|why| refusal(site, &why))?;
    }
    Ok(())
}

/// The error for a `Cargo.toml` that `init` cannot work with.
pub(super) fn refusal(site: &Site<'_>, why: &dyn std::fmt::Display) -> Failure {
    Failure::Other(format!("cannot use `{}`: {why}", site.dir.join("Cargo.toml").display()))
}
