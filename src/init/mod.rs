//! `drift init`: makes a small crate that draws, or adds drift to an existing one.

mod cargo_toml;
mod choice;
mod dependencies;
mod files;
mod graph;
mod origin;
mod package;
mod site;
mod wgpu;
mod workspace;

pub use origin::Origin;
pub use wgpu::Wgpu;

use crate::failure::Failure;
use cargo_toml::CargoToml;
use dependencies::refusal;
use site::Site;
use std::path::Path;

const INCLUDE: &str = "mod shaders { drift_runtime::include_shaders!(); }";

/// Sets `dir` up, and returns an account of what was done and what is left to do. After an error,
/// the folder is as it was. With no `wgpu`, the crate's own is found.
pub fn init(dir: &Path, origin: &Origin, wgpu: Option<Wgpu>) -> Result<String, Failure> {
    let mut site = Site::new(dir);
    match set_up(&mut site, origin, wgpu) {
        Ok(next_step) => Ok(format!("{}\n{next_step}\n", site.report())),
        Err(failure) => {
            site.undo();
            Err(failure)
        }
    }
}

/// Returns what the user does next.
fn set_up(site: &mut Site<'_>, origin: &Origin, wgpu: Option<Wgpu>) -> Result<String, Failure> {
    let is_crate = site.has("Cargo.toml");
    let is_new = !is_crate && files::has_room_for_starter(site);

    let dir = workspace::real_place(site.dir);
    let (own_manifest, roots) = (dir.join("Cargo.toml"), workspace::roots_above(&dir));
    let mut accepted = Vec::from_iter(roots.iter().map(|root| &root.manifest));
    accepted.extend(is_crate.then_some(&own_manifest));
    accepted.retain(|manifest| workspace::members(manifest).is_ok());

    let text = match is_crate {
        true => std::fs::read_to_string(&own_manifest).map_err(|cause| refusal(site, &cause))?,
        false => package::new_manifest(&dir),
    };
    // A new crate may not become a member, so it inherits nothing.
    let root = roots.first().filter(|_| is_crate).map(|root| &root.document);
    let mut manifest = CargoToml::parse(text, root).map_err(|why| refusal(site, &why))?;
    let existing = (is_crate.then_some(own_manifest.as_path()), &manifest);
    let wgpu = choice::choose(site, existing, roots.first(), wgpu)?;
    let has_runtime = dependencies::add_drift(site, &mut manifest, origin, &wgpu)?;
    if let Some(version) = wgpu.served().filter(|_| is_new) {
        dependencies::add_starters(site, &mut manifest, version)?;
    }
    // Cargo reads profiles only at the root of a workspace.
    if is_new && roots.is_empty() && matches!(origin, Origin::Path(_)) {
        package::build_drift_whole(&mut manifest.document, wgpu.runtime());
    }
    match manifest.changed_text() {
        Some(text) if is_crate => site.update("Cargo.toml", &manifest.original, &text)?,
        Some(text) => site.add("Cargo.toml", &text)?,
        None => {}
    }

    if is_new {
        files::add_starter(site, &wgpu)?;
    } else {
        files::add_shaders(site, &wgpu)?;
        files::add_build_script(site, manifest.build_script())?;
    }
    files::add_snapshot_test(site)?;
    if !is_crate {
        package::settle(site, &dir, &manifest.document, &roots)?;
    }
    for manifest in accepted {
        workspace::members(manifest).map_err(|cause| {
            let manifest = manifest.display();
            Failure::Other(format!(
                "nothing was changed, since cargo would refuse `{manifest}`: {cause}"
            ))
        })?;
    }
    let does = if wgpu.served().is_some() { "draws sky.png" } else { "prints a variant" };
    let choice = match has_runtime {
        true => wgpu.describe(),
        false => format!("Its runtime is not yet the one for wgpu {wgpu}."),
    };
    let dir = site.dir.display();
    Ok(match is_new {
        true => format!(
            "{choice}\nIn {dir}, `cargo run` {does}, and `cargo test` checks the snapshots."
        ),
        false => format!("{choice}\nTo use the shaders, add this to your crate: {INCLUDE}"),
    })
}
