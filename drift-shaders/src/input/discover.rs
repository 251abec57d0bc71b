//! Finds and reads the files of a build. Nothing is parsed here, so that an unchanged project
//! costs only this.

use super::manifest::{FILE_NAME, Manifest, RootSpec};
use crate::base::{Source, Sources, limits};
use drift_compose::base::{Fault, FileId, Name};
use drift_compose::front::ModuleFile;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A file that may hold a module.
#[derive(Hash)]
pub(crate) struct Found {
    pub place: ModuleFile,
    /// An index into [`Manifest::packages`].
    pub package: usize,
}

#[derive(Default)]
pub(crate) struct Files {
    pub found: Vec<Found>,
    by_canonical_path: BTreeMap<PathBuf, FileId>,
}

struct Candidate {
    path: PathBuf,
    package: usize,
    /// Each with whether it goes through a link.
    module_paths: Vec<(bool, String)>,
    records_module: Option<String>,
}

pub(crate) fn is_module_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wgsl"))
}

/// Whether the search passes over this file or folder: it is hidden, or holds cargo's output.
fn is_passed_over(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_beside = |file: &str| path.with_file_name(file).exists();
    name.as_encoded_bytes().starts_with(b".")
        || name == "target" && (is_beside("Cargo.toml") || is_beside(FILE_NAME))
        || path.is_dir() && path.join("CACHEDIR.TAG").exists()
}

/// A path that stays the same for every way of reaching a file, whether or not it exists.
fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn slashed(path: &Path, base: &Path) -> String {
    let relative = path.strip_prefix(base).unwrap_or(path.file_name().map_or(path, Path::new));
    let parts = relative.components().filter_map(|part| match part {
        Component::Normal(part) => Some(part.to_string_lossy()),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/")
}

/// The folders and module files under `folder`, by name. Broken links, loops and folders that cannot be read
/// are passed over, since no variant can reach into them.
fn walk(folder: &Path) -> impl Iterator<Item = DirEntry> {
    /// A folder is entered by this many links at most, or a maze of them would never end.
    const MOST_VISITS: usize = 8;
    let mut visits = BTreeMap::<PathBuf, usize>::new();
    let wanted = move |entry: &DirEntry| {
        let is_dir = entry.file_type().is_dir();
        if entry.depth() > 0
            && (!is_dir && !is_module_file(entry.path()) || is_passed_over(entry.path()))
        {
            return false;
        }
        !entry.path_is_symlink() || {
            let visits = visits.entry(canonical(entry.path())).or_default();
            *visits += 1;
            *visits <= MOST_VISITS
        }
    };
    let entries = WalkDir::new(folder.join(".")).follow_links(true).sort_by_file_name();
    entries.into_iter().filter_entry(wanted).filter_map(Result::ok)
}

/// The folders in which a new module would be found.
#[cfg(feature = "watch")]
pub(crate) fn folders_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walk(folder).filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path)
}

impl Files {
    /// Adds the files of every package to `sources`. The manifest's own records are left to the
    /// caller when `skip_own_records` says that it has fresher ones.
    pub fn read(
        manifest: &Manifest,
        skip_own_records: bool,
        sources: &mut Sources,
    ) -> Result<Self, Fault> {
        let mut candidates = indexmap::IndexMap::<PathBuf, Candidate>::new();
        fn add<'a>(
            candidates: &'a mut indexmap::IndexMap<PathBuf, Candidate>,
            path: &Path,
            package: usize,
        ) -> &'a mut Candidate {
            candidates.entry(canonical(path)).or_insert_with(|| Candidate {
                path: path.to_owned(),
                package,
                module_paths: Vec::new(),
                records_module: None,
            })
        }

        // Libraries come first, so that one inside an include folder keeps its own files.
        for (index, package) in manifest.packages.iter().enumerate().rev() {
            for folder in &package.include {
                let canonical_folder = canonical(&folder.join("."));
                let files = walk(folder).filter(|entry| entry.file_type().is_file());
                for path in files.map(DirEntry::into_path) {
                    let module_path = slashed(&path, &folder.join("."));
                    let is_linked = canonical(&path) != canonical_folder.join(&module_path);
                    let candidate = add(&mut candidates, &path, index);
                    if candidate.package == index {
                        candidate.module_paths.push((is_linked, module_path));
                    }
                    if candidates.len() > limits::MODULES {
                        let (folder, limit) =
                            (folder.join(".").display().to_string(), limits::MODULES);
                        return Err(Fault::new(format!(
                            "`{folder}` has too many modules: the limit is {limit}"
                        ))
                        .help("name the folders that hold your shaders in `include`"));
                    }
                }
            }
            if let Some(file) = &package.records_file {
                add(&mut candidates, file, index).records_module =
                    Some(package.records_module.clone());
                if index == 0 && skip_own_records {
                    candidates.shift_remove(&canonical(file));
                }
            }
        }
        for root in manifest.shaders.iter().flat_map(|shader| shader.roots()) {
            if let RootSpec::File(path) = &root.value {
                let package = manifest.packages.iter().position(|p| p.manifest == root.span.file);
                add(&mut candidates, path, package.unwrap_or(0));
            }
        }

        let candidates: Vec<_> = candidates.into_iter().collect();
        let texts: Vec<_> = candidates.par_iter().map(|(_, c)| Source::read(&c.path)).collect();
        let mut files = Self::default();
        for ((canonical, mut candidate), source) in candidates.into_iter().zip(texts) {
            let file = sources.add(source);
            candidate.module_paths.sort();
            candidate.module_paths.dedup();
            files.by_canonical_path.insert(canonical, file);
            let package = &manifest.packages[candidate.package];
            let place = ModuleFile {
                file,
                shown_path: sources.get(file).display_path().into(),
                manifest_path: slashed(&candidate.path, &package.dir).into(),
                include_paths: candidate.module_paths.into_iter().map(|(_, p)| p.into()).collect(),
                stated_name: candidate.records_module.map(Name::from),
                undeclared_is_off: package.undeclared_is_off,
            };
            files.found.push(Found { place, package: candidate.package });
        }
        Ok(files)
    }

    /// The file at a path that the manifest names.
    pub fn at(&self, path: &Path) -> Option<FileId> {
        self.by_canonical_path.get(&canonical(path)).copied()
    }
}
