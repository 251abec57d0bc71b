//! Finds the folder of a crate, without building it.

use super::spec::Caller;
use cargo_metadata::{Dependency, DependencyKind, Metadata, MetadataCommand, Package};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Asks cargo where crates are. Every question is about the crate graph of the first manifest, so
/// that a library's libraries are the versions that the user's lock file holds.
pub(super) struct Crates {
    caller: Caller,
    project: Option<PathBuf>,
    graph: Option<Metadata>,
    /// Cargo's files whose change may move a crate that was found.
    pub deciding_files: BTreeSet<PathBuf>,
}

impl Crates {
    pub fn new(caller: Caller) -> Self {
        Self { caller, project: None, graph: None, deciding_files: BTreeSet::new() }
    }

    /// The folder of the dependency `name` of the crate that holds `dir`.
    pub fn find(&mut self, name: &str, dir: &Path) -> Result<PathBuf, String> {
        let manifest = cargo_manifest(dir)?;
        let project = self.project.get_or_insert_with(|| manifest.clone()).clone();
        self.deciding_files.insert(project.clone());

        // A path dependency needs neither a lock file nor the network.
        let members;
        let known = match &self.graph {
            Some(graph) if package_at(graph, &manifest).is_ok() => graph,
            _ => {
                members = metadata(&manifest, &["--no-deps"])?;
                &members
            }
        };
        let declared = declarations(package_at(known, &manifest)?, name);
        if declared.is_empty() {
            return Err(format!("`{}` has no dependency of that name", manifest.display()));
        }
        if manifest == project {
            let root = known.workspace_root.as_std_path();
            let files = ["Cargo.toml", "Cargo.lock"].map(|file| root.join(file));
            self.deciding_files.extend(files.into_iter().filter(|file| file.exists()));
        }
        if let Some(path) = &declared[0].path
            && declared.iter().all(|other| other.path.as_ref() == Some(path))
        {
            return Ok(path.into());
        }

        let graph = match &self.graph {
            Some(graph) => graph,
            None => self.graph.insert(resolve(&project, self.caller)?),
        };
        let mut found = resolved(graph, &manifest, name)?;
        if found.is_empty() {
            // It is optional, or for another platform.
            let whole = metadata(&project, &["--locked", "--all-features"])?;
            found = resolved(&whole, &manifest, name)?;
        }
        match &Vec::from_iter(found)[..] {
            [dir] => Ok(dir.clone()),
            [] => Err(format!(
                "cargo resolves no dependency of that name for `{}`",
                manifest.display()
            )),
            [first, second, ..] => Err(format!(
                "it is `{}` on some platforms and `{}` on others",
                first.display(),
                second.display()
            )),
        }
    }
}

/// The manifest that a library's `drift.toml` stands for. Git on Windows checks a symbolic link out
/// as a file that holds only its target, which is no valid TOML.
pub(super) fn behind_text_link(manifest: PathBuf) -> PathBuf {
    let text = std::fs::read_to_string(&manifest).unwrap_or_default();
    let target = manifest.with_file_name("").join(&text);
    if text.ends_with(".toml") && target.is_file() { target } else { manifest }
}

/// `--locked` keeps cargo from writing in the user's folder.
fn resolve(project: &Path, caller: Caller) -> Result<Metadata, String> {
    if caller == Caller::BuildScript
        && let Ok(target) = std::env::var("TARGET")
        && let Ok(graph) = metadata(project, &["--frozen", "--filter-platform", &target])
    {
        return Ok(graph);
    }
    metadata(project, &["--locked"])
}

fn metadata(manifest: &Path, flags: &[&str]) -> Result<Metadata, String> {
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).other_options(Vec::from_iter(flags.iter().map(|&f| f.into())));
    // Cargo looks for its configuration from the working directory.
    command.current_dir(manifest.with_file_name(""));
    command.exec().map_err(|error| error.to_string().trim_end().to_owned())
}

/// The `Cargo.toml` in `dir` or nearest above it.
fn cargo_manifest(dir: &Path) -> Result<PathBuf, String> {
    let dir = real_path(&dir.join(".")).map_err(|error| error.to_string())?;
    let mut candidates = dir.ancestors().map(|dir| dir.join("Cargo.toml"));
    candidates.find(|path| path.is_file()).ok_or_else(|| "drift.toml is in no crate".into())
}

/// As `canonicalize`, but in a form that cargo accepts.
pub(crate) fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().map(without_verbatim_prefix)
}

/// On Windows a canonical path starts with `\\?\`, with which cargo cannot match a workspace's
/// `members`.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) else { return path };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..3) == Some(r":\") => rest.into(),
        None => path,
    }
}

/// Folders are compared, since two crates' manifests may be links to one file.
fn package_at<'a>(metadata: &'a Metadata, manifest: &Path) -> Result<&'a Package, String> {
    let is_there = |package: &&Package| {
        real_path(&folder(package)).is_ok_and(|dir| Some(&*dir) == manifest.parent())
    };
    let found = metadata.packages.iter().find(is_there);
    found.ok_or_else(|| format!("`{}` is no package of this crate's graph", manifest.display()))
}

fn folder(package: &Package) -> PathBuf {
    package.manifest_path.parent().map(PathBuf::from).unwrap_or_default()
}

fn in_rust(name: &str) -> String {
    name.replace('-', "_")
}

/// The lines of `user`'s manifest whose key is `name`. The generated Rust is compiled against the
/// ordinary dependency, so that hides one for the build script, which hides one for tests.
fn declarations<'a>(user: &'a Package, name: &str) -> Vec<&'a Dependency> {
    let of_kind = |kind| {
        Vec::from_iter(user.dependencies.iter().filter(|declared| {
            let key = declared.rename.as_ref().unwrap_or(&declared.name);
            declared.kind == kind && in_rust(key) == in_rust(name)
        }))
    };
    let kinds = [DependencyKind::Normal, DependencyKind::Build, DependencyKind::Development];
    kinds.into_iter().map(of_kind).find(|lines| !lines.is_empty()).unwrap_or_default()
}

/// The folders to which cargo has resolved the dependency `name` of the crate at `manifest`.
fn resolved(graph: &Metadata, manifest: &Path, name: &str) -> Result<BTreeSet<PathBuf>, String> {
    let Ok(user) = package_at(graph, manifest) else { return Ok(BTreeSet::new()) };
    let mut nodes = graph.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let node = nodes.find(|node| node.id == user.id).ok_or("cargo gave no graph")?;
    let mut folders = BTreeSet::new();
    for declared in declarations(user, name) {
        for edge in &node.deps {
            let package = &graph[&edge.pkg];
            // An edge has the name that Rust sees: the key if it renames, or else the library's.
            let has_name = match &declared.rename {
                Some(key) => in_rust(key) == edge.name,
                None => package.targets.iter().any(|target| {
                    let is_program = target.is_bin() || target.is_example();
                    let is_check = target.is_test() || target.is_bench();
                    !is_program && !is_check && in_rust(&target.name) == edge.name
                }),
            };
            let mut uses = edge.dep_kinds.iter();
            if has_name
                && package.name == declared.name
                && uses.any(|used| used.kind == declared.kind && used.target == declared.target)
            {
                folders.insert(folder(package));
            }
        }
    }
    Ok(folders)
}

#[cfg(test)]
mod tests {
    use super::without_verbatim_prefix;

    #[test]
    fn cargo_gets_no_verbatim_path_that_has_a_plain_form() {
        for (canonical, plain) in [
            (r"\\?\C:\game\Cargo.toml", r"C:\game\Cargo.toml"),
            (r"\\?\UNC\server\share\game", r"\\server\share\game"),
            (r"\\?\Volume{b75e2c83}\game", r"\\?\Volume{b75e2c83}\game"),
            ("/home/game", "/home/game"),
        ] {
            assert_eq!(without_verbatim_prefix(canonical.into()).to_str(), Some(plain));
        }
    }
}
