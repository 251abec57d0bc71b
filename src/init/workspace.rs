//! The workspaces around a crate. Cargo is asked about them, since only it knows all their rules.

use cargo_metadata::{Metadata, MetadataCommand, Package};
use drift_shaders::tool::real_path;
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// A `Cargo.toml` with a `[workspace]`.
pub(super) struct Root {
    pub manifest: PathBuf,
    pub document: DocumentMut,
}

/// The roots in the folders above `dir`, the nearest first.
pub(super) fn roots_above(dir: &Path) -> Vec<Root> {
    let root_in = |dir: &Path| {
        let manifest = dir.join("Cargo.toml");
        let document: DocumentMut = std::fs::read_to_string(&manifest).ok()?.parse().ok()?;
        document.contains_key("workspace").then_some(Root { manifest, document })
    };
    dir.ancestors().skip(1).filter_map(root_in).collect()
}

/// Where `dir` is, or will be once it is made.
pub(super) fn real_place(dir: &Path) -> PathBuf {
    real_path(&dir.join(".")).unwrap_or_else(|_| match (dir.parent(), dir.file_name()) {
        (Some(parent), Some(name)) => real_place(parent).join(name),
        _ => dir.to_owned(),
    })
}

fn metadata(manifest: &Path) -> Result<Metadata, String> {
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).current_dir(manifest.with_file_name("")).no_deps();
    command.exec().map_err(|error| error.to_string().trim_end().to_owned())
}

fn folder(package: &Package) -> Option<PathBuf> {
    package.manifest_path.parent().map(|folder| real_place(folder.as_ref()))
}

/// The folders of the members of the workspace that `manifest` is in, or why cargo refuses it.
pub(super) fn members(manifest: &Path) -> Result<Vec<PathBuf>, String> {
    Ok(metadata(manifest)?.packages.iter().filter_map(folder).collect())
}

/// What selects the crate at `manifest`, and no other, on cargo's command line.
pub(super) fn package_id(manifest: &Path) -> Result<String, String> {
    let mut packages = metadata(manifest)?.packages.into_iter();
    let own = packages.find(|package| folder(package).as_deref() == manifest.parent());
    own.map(|package| package.id.repr).ok_or_else(|| "it lists no such package".into())
}
