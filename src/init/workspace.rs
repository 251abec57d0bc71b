//! The workspaces around a crate. Cargo is asked about them, since only it knows all their rules.

use cargo_metadata::MetadataCommand;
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

/// The folders of the members of the workspace that `manifest` is in, or why cargo refuses it.
pub(super) fn members(manifest: &Path) -> Result<Vec<PathBuf>, String> {
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).current_dir(manifest.with_file_name("")).no_deps();
    let metadata = command.exec().map_err(|error| error.to_string().trim_end().to_owned())?;
    let folders = metadata.packages.iter().filter_map(|package| package.manifest_path.parent());
    Ok(folders.map(|folder| real_place(folder.as_ref())).collect())
}
