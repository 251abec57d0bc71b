//! Chooses the wgpu to set a crate up for.

use super::cargo_toml::{CargoToml, NORMAL};
use super::graph;
use super::site::Site;
use super::wgpu::Wgpu;
use super::workspace::Root;
use crate::failure::Failure;
use std::collections::BTreeSet;
use std::path::Path;

/// The crate's own wgpu, or else that of the runtime that it has, or else its workspace's, or else
/// the newest. `path` is its manifest, if it exists yet. `stated` overrules them all.
pub(super) fn choose(
    site: &mut Site<'_>,
    (path, manifest): (Option<&Path>, &CargoToml),
    root: Option<&Root>,
    stated: Option<Wgpu>,
) -> Result<Wgpu, Failure> {
    let present = Wgpu::of_runtime_in(manifest);
    // Having no wgpu suits every graph.
    if let Some(unserved) = stated.as_ref().or(present.as_ref()).filter(|w| w.served().is_none()) {
        return Ok(unserved.clone());
    }
    let found = of_crate(path, manifest, present.is_some()).unwrap_or_else(|cause| {
        if stated.is_none() && present.is_none() {
            let newest = Wgpu::default();
            site.advise(format!(
                "check that the crate's wgpu is {newest}, since cargo could not say: {cause}"
            ));
        }
        BTreeSet::new()
    });
    if let Some(stated) = stated {
        if !found.is_empty() && !found.contains(&stated) {
            site.advise(format!("move the crate from wgpu {} to {stated}", list(&found)));
        }
        return Ok(stated);
    }
    if let Some(present) = present.filter(|present| found.is_empty() || found.contains(present)) {
        return Ok(present);
    }
    match root.filter(|_| found.is_empty()) {
        Some(root) => only(graph::of_workspace(&root.manifest).unwrap_or_default(), "workspace"),
        None => only(found, "crate"),
    }
}

/// The versions in the crate's graph. If cargo cannot say, as with no network, it is the one that the
/// manifest states, or else cargo's complaint.
fn of_crate(
    path: Option<&Path>,
    manifest: &CargoToml,
    has_runtime: bool,
) -> Result<BTreeSet<Wgpu>, String> {
    path.map_or(Ok(BTreeSet::new()), graph::of_crate).or_else(|cause| {
        // One that is only for tests or for a platform does not overrule the runtime.
        let any = || manifest.find("wgpu").filter(|_| !has_runtime);
        let version = manifest.of_kind(NORMAL, "wgpu").or_else(any).and_then(|found| found.version);
        let version = version.map(|text| text.trim_start_matches(['^', '~', '=', ' ']));
        version.and_then(|text| text.parse().ok()).map(|wgpu| BTreeSet::from([wgpu])).ok_or(cause)
    })
}

/// The one version that was found, or with none the newest. Among several, the user must choose.
fn only(mut found: BTreeSet<Wgpu>, whose: &str) -> Result<Wgpu, Failure> {
    if found.len() > 1 {
        return Err(Failure::Other(format!(
            "the {whose}'s graph has wgpu {}; say which drift is for, with `--wgpu VERSION`",
            list(&found)
        )));
    }
    Ok(found.pop_first().unwrap_or_default())
}

fn list(versions: &BTreeSet<Wgpu>) -> String {
    Vec::from_iter(versions.iter().map(Wgpu::to_string)).join(" and ")
}
