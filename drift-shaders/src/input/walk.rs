//! Walks a folder for the files that may hold modules.

use super::manifest::FILE_NAME;
use crate::base::canonical;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub(crate) fn is_module_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["wgsl", "wesl"].iter().any(|end| extension.eq_ignore_ascii_case(end))
    })
}

/// Whether the search passes over this file or folder: it is hidden, or holds cargo's output.
pub(crate) fn is_passed_over(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_beside = |file: &str| path.with_file_name(file).exists();
    name.as_encoded_bytes().starts_with(b".")
        || name == "target" && (is_beside("Cargo.toml") || is_beside(FILE_NAME))
        || path.is_dir() && path.join("CACHEDIR.TAG").exists()
}

/// The folders and module files under `folder`, by name. Broken links, loops and folders that
/// cannot be read are passed over, since no variant can reach into them.
pub(crate) fn walk(
    folder: &Path,
    is_excluded: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = DirEntry> {
    /// A folder is entered by this many links at most, or a maze of them would never end.
    const MOST_VISITS: usize = 8;
    let mut visits = FxHashMap::<PathBuf, usize>::default();
    let wanted = move |entry: &DirEntry| {
        let is_dir = entry.file_type().is_dir();
        if entry.depth() > 0
            && (!is_dir && !is_module_file(entry.path())
                || is_passed_over(entry.path())
                || is_excluded(entry.path()))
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

/// Whether [`walk`] would find a file at `path` under `folder`, if there were one.
pub(super) fn would_find(folder: &Path, path: &Path, is_excluded: impl Fn(&Path) -> bool) -> bool {
    let mut steps = path.ancestors().take_while(|step| *step != folder);
    is_module_file(path) && !steps.any(|step| is_passed_over(step) || is_excluded(step))
}

/// The folders in which a new module would be found.
#[cfg(feature = "watch")]
pub(crate) fn folders_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walk(folder, |_| false).filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path)
}
