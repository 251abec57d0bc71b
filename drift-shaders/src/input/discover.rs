//! Finds and reads the files of a build. Nothing is parsed here, so that an unchanged project
//! costs only this.

use super::manifest::{Manifest, PackageFiles, RootSpec};
use super::walk::{walk, would_find};
use crate::base::{Sources, canonical, limits, parallel};
use drift_compose::base::{Fault, FileId, Name};
use drift_compose::front::{ModuleFile, PackageId};
use drift_types::order;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// A file that may hold a module.
#[derive(Hash)]
pub(crate) struct Found {
    pub place: ModuleFile,
    /// An index into [`Manifest::trees`].
    pub tree: usize,
}

/// The files of a build. The package of the tree at index `n` has the id `n`, and those with a name
/// follow.
#[derive(Default)]
pub(crate) struct Files {
    pub found: Vec<Found>,
    pub packages: BTreeMap<Name, PackageId>,
    by_canonical_path: FxHashMap<PathBuf, FileId>,
}

/// The paths of a file under some folders, each with whether it goes through a link.
#[derive(Default)]
struct Paths(Vec<(bool, Name)>);

impl Paths {
    /// Distinct, with one that goes through no link first.
    fn sorted(self) -> Vec<Name> {
        order::distinct(self.0).into_iter().map(|(_, path)| path).collect()
    }
}

struct Candidate {
    path: PathBuf,
    tree: usize,
    include_paths: Paths,
    /// The package whose root it is under, with its name and the file's paths there.
    package: Option<(PackageId, Option<Name>, Paths)>,
    records_module: Option<Name>,
}

/// The files that have been found, by canonical path.
struct Search {
    found: IndexMap<PathBuf, Candidate>,
    /// The files that are only in an editor so far.
    unwritten: Vec<PathBuf>,
}

impl Search {
    /// A file belongs to the first tree that finds it.
    fn add(&mut self, canonical: PathBuf, path: &Path, tree: usize) -> &mut Candidate {
        self.found.entry(canonical).or_insert_with(|| Candidate {
            path: path.to_owned(),
            tree,
            include_paths: Paths::default(),
            package: None,
            records_module: None,
        })
    }

    /// Adds the module files under `folder`, and gives `note` each with its path there.
    fn folder(
        &mut self,
        folder: &Path,
        tree: usize,
        is_excluded: impl Fn(&Path) -> bool,
        mut note: impl FnMut(&mut Candidate, (bool, Name)),
    ) -> Result<(), Fault> {
        let (folder, real_folder) = (folder.join("."), canonical(&folder.join(".")));
        let unwritten = self
            .unwritten
            .iter()
            .filter_map(|path| Some(folder.join(path.strip_prefix(&real_folder).ok()?)));
        let unwritten =
            Vec::from_iter(unwritten.filter(|path| would_find(&folder, path, &is_excluded)));
        let written = walk(&folder, is_excluded).filter(|entry| entry.file_type().is_file());
        for path in written.map(|entry| entry.into_path()).chain(unwritten) {
            let (real, relative) = (canonical(&path), slashed(&path, &folder));
            let is_linked = real != real_folder.join(relative.as_str());
            note(self.add(real, &path, tree), (is_linked, relative));
            if self.found.len() > limits::MODULES {
                let (folder, limit) = (folder.display(), limits::MODULES);
                return Err(Fault::new(format!(
                    "`{folder}` has too many modules: the limit is {limit}"
                ))
                .help("name the folders that hold your shaders in `include`"));
            }
        }
        Ok(())
    }

    /// Adds the files of a package, but for those that an earlier package has.
    fn package(
        &mut self,
        (id, name): (PackageId, Option<&str>),
        files: &PackageFiles,
        (manifest, tree): (&Manifest, usize),
    ) -> Result<(), Fault> {
        let is_excluded = |path: &Path| {
            let is_left_out = files.include.as_ref().is_some_and(|include| !include.cover(path));
            manifest.trees[tree].exclude.cover(path)
                || files.exclude.cover(path)
                || is_left_out && path.is_file()
        };
        self.folder(&files.root, tree, is_excluded, |candidate, path| {
            let fresh = || (id, name.map(Name::from), Paths::default());
            let (owner, _, paths) = candidate.package.get_or_insert_with(fresh);
            paths.0.extend((*owner == id).then_some(path));
        })
    }

    /// Adds the files of the packages that have a name, and returns the id of each name.
    fn named_packages(&mut self, manifest: &Manifest) -> Result<BTreeMap<Name, PackageId>, Fault> {
        let mut by_root = IndexMap::<PathBuf, Vec<_>>::new();
        for package in &manifest.packages {
            by_root.entry(canonical(&package.files.root.join("."))).or_default().push(package);
        }
        // A package that lies inside another keeps its own files.
        let mut by_root = Vec::from_iter(by_root);
        order::sort_by_key(&mut by_root, |(root, _)| std::cmp::Reverse(root.components().count()));
        let mut ids = BTreeMap::new();
        for (id, (_, namesakes)) in (manifest.trees.len() as u32..).map(PackageId).zip(by_root) {
            let first = namesakes[0];
            let tree = manifest.tree_of(first.manifest);
            self.package((id, Some(&first.name.value)), &first.files, (manifest, tree))?;
            ids.extend(namesakes.iter().map(|package| (Name::from(&package.name.value), id)));
        }
        Ok(ids)
    }

    fn tree(&mut self, manifest: &Manifest, index: usize) -> Result<(), Fault> {
        let tree = &manifest.trees[index];
        for folder in &tree.include {
            self.folder(
                folder,
                index,
                |path| tree.exclude.cover(path),
                |candidate, path| {
                    candidate.include_paths.0.extend((candidate.tree == index).then_some(path));
                },
            )?;
        }
        if let Some(files) = &tree.wesl {
            self.package((PackageId(index as u32), None), files, (manifest, index))?;
        }
        if let Some(file) = &tree.records_file {
            self.add(canonical(file), file, index).records_module =
                Some(Name::from(&tree.records_module));
        }
        Ok(())
    }
}

/// `path` from `base`, with `/`.
fn slashed(path: &Path, base: &Path) -> Name {
    let relative = path.strip_prefix(base).unwrap_or(path.file_name().map_or(path, Path::new));
    let parts = relative.components().filter_map(|part| match part {
        Component::Normal(part) => Some(part.to_string_lossy()),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/").into()
}

impl Files {
    /// Adds the files of a manifest and its libraries to `sources`. The manifest's own records are
    /// left to the caller when `skip_own_records` says that it has fresher ones.
    pub fn read(
        manifest: &Manifest,
        skip_own_records: bool,
        sources: &mut Sources,
    ) -> Result<Self, Fault> {
        let unwritten = sources.unsaved.keys().filter(|path| !path.exists()).cloned().collect();
        let (mut search, mut files) =
            (Search { found: IndexMap::new(), unwritten }, Self::default());
        // Libraries come first, so that one inside an include folder keeps its own files.
        for (index, tree) in manifest.trees.iter().enumerate().skip(1).rev() {
            search.tree(manifest, index)?;
            files
                .packages
                .extend(tree.names.iter().map(|name| (name.into(), PackageId(index as u32))));
        }
        files.packages.extend(search.named_packages(manifest)?);
        search.tree(manifest, 0)?;
        if let Some(file) = manifest.own().records_file.as_ref().filter(|_| skip_own_records) {
            search.found.shift_remove(&canonical(file));
        }
        for root in manifest.shaders.iter().flat_map(|shader| shader.roots()) {
            if let RootSpec::File(path) = &root.value {
                search.add(canonical(path), path, manifest.tree_of(root.span.file));
            }
        }

        let candidates = Vec::from_iter(search.found);
        let texts = parallel::map(&candidates, |(_, candidate)| sources.read(&candidate.path));
        for ((canonical, candidate), source) in candidates.into_iter().zip(texts) {
            let (shown_path, file) = (source.display_path().into(), sources.add(source));
            files.by_canonical_path.insert(canonical, file);
            files.found.push(candidate.into_found(file, shown_path, manifest));
        }
        Ok(files)
    }

    /// The file at a path that the manifest names.
    pub fn at(&self, path: &Path) -> Option<FileId> {
        self.by_canonical_path.get(&canonical(path)).copied()
    }
}

impl Candidate {
    fn into_found(self, file: FileId, shown_path: Name, manifest: &Manifest) -> Found {
        let (tree, include_paths) = (&manifest.trees[self.tree], self.include_paths.sorted());
        let (package, package_name, package_paths) = match self.package {
            Some((id, name, paths)) => (id, name, paths.sorted()),
            // A `wesl.toml` says which files its package has.
            None if tree.wesl.is_some() => (PackageId(self.tree as u32), None, Vec::new()),
            None => (PackageId(self.tree as u32), None, include_paths.clone()),
        };
        let place = ModuleFile {
            file,
            shown_path,
            manifest_path: slashed(&self.path, &tree.dir),
            include_paths,
            package,
            package_name,
            package_paths,
            stated_name: self.records_module,
            undeclared_is_off: tree.undeclared_is_off,
            imports_include: tree.imports_include,
        };
        Found { place, tree: self.tree }
    }
}
