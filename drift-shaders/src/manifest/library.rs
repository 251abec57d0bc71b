//! Finds the folder of a crate, without building it.

use super::Caller;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Option<Resolve>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<ResolvedPackage>,
}

#[derive(Deserialize)]
struct ResolvedPackage {
    id: String,
    dependencies: Vec<String>,
}

/// Asks cargo where crates are. Every question is about the crate graph of the first manifest, so
/// that a library's libraries are the versions that the user's lock file holds.
pub(super) struct Crates {
    caller: Caller,
    project: Option<PathBuf>,
    graph: Option<Metadata>,
}

fn same_crate(a: &str, b: &str) -> bool {
    a.replace('-', "_") == b.replace('-', "_")
}

/// The `Cargo.toml` in `dir` or nearest above it.
fn cargo_manifest(dir: &Path) -> Result<PathBuf, String> {
    let dir = dir.join(".").canonicalize().map_err(|error| error.to_string())?;
    let mut candidates = dir.ancestors().map(|dir| dir.join("Cargo.toml"));
    candidates.find(|path| path.is_file()).ok_or_else(|| "drift.toml is in no crate".into())
}

fn metadata(manifest: &Path, flags: &[&str]) -> Result<Metadata, String> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["metadata", "--format-version", "1"])
        .args(flags)
        .arg("--manifest-path")
        .arg(manifest)
        // Cargo looks for its configuration from the working directory.
        .current_dir(manifest.parent().unwrap_or(Path::new(".")))
        .output()
        .map_err(|error| format!("cargo did not start: {error}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`cargo metadata` failed: {}", stderr.trim()));
    }
    serde_json::from_slice(&output.stdout).map_err(|error| format!("cargo's answer: {error}"))
}

impl Metadata {
    /// The folder of what the crate at `user` calls `name`.
    fn dependency(&self, user: &Path, name: &str) -> Option<PathBuf> {
        let is_user =
            |package: &&Package| package.manifest_path.canonicalize().is_ok_and(|p| p == user);
        let user = self.packages.iter().find(is_user)?;
        let declared = user.dependencies.iter().find(|dependency| {
            same_crate(dependency.rename.as_ref().unwrap_or(&dependency.name), name)
        })?;
        declared.path.clone().or_else(|| {
            let node = self.resolve.as_ref()?.nodes.iter().find(|node| node.id == user.id)?;
            let mut resolved = self.packages.iter().filter(|p| node.dependencies.contains(&p.id));
            let found = resolved.find(|package| package.name == declared.name)?;
            found.manifest_path.parent().map(Path::to_owned)
        })
    }
}

impl Crates {
    pub fn new(caller: Caller) -> Self {
        Self { caller, project: None, graph: None }
    }

    /// The folder of the dependency `name` of the crate that holds `dir`.
    pub fn find(&mut self, name: &str, dir: &Path) -> Result<PathBuf, String> {
        let user = cargo_manifest(dir)?;
        let project = self.project.get_or_insert_with(|| user.clone()).clone();
        // A path dependency needs neither a lock file nor the network.
        if self.graph.is_none()
            && let Some(found) = metadata(&user, &["--no-deps"])?.dependency(&user, name)
        {
            return Ok(found);
        }
        let graph = match &self.graph {
            Some(graph) => graph,
            None => self.graph.insert(self.resolve(&project)?),
        };
        graph
            .dependency(&user, name)
            .ok_or_else(|| format!("`{}` has no dependency of that name", user.display()))
    }

    /// `--locked` keeps cargo from writing in the user's folder.
    fn resolve(&self, project: &Path) -> Result<Metadata, String> {
        if self.caller == Caller::BuildScript
            && let Ok(target) = std::env::var("TARGET")
            && let Ok(graph) = metadata(project, &["--frozen", "--filter-platform", &target])
        {
            return Ok(graph);
        }
        metadata(project, &["--locked"])
    }
}
