//! A project as it is at one moment, with what has been learnt of each file.

use super::file::File;
use super::manifest::ManifestIndex;
use crate::analysis::text::Location;
use crate::base::{Source, canonical};
use crate::input::Project;
use drift_compose::base::{FileId, Name, Span};
use drift_compose::front::Branches;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What is learnt of one text when it is first asked for. It lasts until that text changes.
#[derive(Default)]
struct Learnt {
    file: OnceLock<File>,
    manifest: OnceLock<ManifestIndex>,
    /// The paths that a module writes, or `None` if substitutions may make any.
    paths: OnceLock<Option<BTreeSet<Name>>>,
}

/// The canonical path of each file, by its id, and the way back.
#[derive(Clone, Default)]
struct Paths {
    list: Vec<PathBuf>,
    ids: BTreeMap<PathBuf, FileId>,
}

pub(crate) struct Snapshot {
    pub project: Project,
    paths: Arc<Paths>,
    learnt: Vec<Arc<Learnt>>,
    /// For each shader, the files that it may import.
    closures: OnceLock<Vec<BTreeSet<FileId>>>,
}

impl Snapshot {
    pub fn new(project: Project) -> Self {
        Self::after(project, Arc::default(), Vec::new())
    }

    /// `paths` and `learnt` are what is known of the project's first files.
    fn after(project: Project, mut paths: Arc<Paths>, mut learnt: Vec<Arc<Learnt>>) -> Self {
        for (id, source) in (0..).map(FileId).zip(project.sources.iter()).skip(learnt.len()) {
            let (paths, path) = (Arc::make_mut(&mut paths), canonical(&source.path));
            paths.ids.insert(path.clone(), id);
            paths.list.push(path);
            learnt.push(Arc::default());
        }
        Self { project, paths, learnt, closures: OnceLock::new() }
    }

    /// The same project with another text for a file, or with one more module.
    pub fn with_module(&self, path: &Path, source: Source) -> Self {
        let (id, mut learnt) = (self.id(path), self.learnt.clone());
        id.inspect(|id| learnt[id.0 as usize] = Arc::default());
        Self::after(self.project.with_source(id, source), self.paths.clone(), learnt)
    }

    pub fn id(&self, path: &Path) -> Option<FileId> {
        self.paths.ids.get(path).copied()
    }

    pub fn path(&self, id: FileId) -> &Path {
        &self.paths.list[id.0 as usize]
    }

    pub fn source(&self, id: FileId) -> &Source {
        self.project.sources.get(id)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source(span.file).text[span.start as usize..span.end as usize]
    }

    /// Whether a file is the manifest or one of its own modules, rather than a library's.
    pub fn owns(&self, id: FileId) -> bool {
        let is_added =
            || self.file(id).is_some_and(|file| file.module.place.package == Default::default());
        id == self.project.manifest.own().manifest || self.project.owns(id) || is_added()
    }

    pub fn locate(&self, span: Span) -> Location {
        let range = span.start as usize..span.end as usize;
        self.source(span.file).locate(self.path(span.file).to_owned(), range)
    }

    /// The module that a file holds, unless it is a manifest or the like.
    pub fn file(&self, id: FileId) -> Option<&File> {
        let module = self.project.modules().shared(id)?;
        let read = || File::new(module.clone(), self.project.sources.shared(id));
        Some(self.learnt[id.0 as usize].file.get_or_init(read))
    }

    /// The modules that are in files, and whose text `is_wanted`.
    pub fn files_where(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &File> {
        let ids = (0..self.learnt.len() as u32).map(FileId);
        let ids = ids.filter(move |id| {
            is_wanted(&self.source(*id).text) && !self.project.generated.contains(id)
        });
        ids.filter_map(|id| self.file(id))
    }

    /// Its own manifest, and then those of its libraries.
    pub fn manifests(&self) -> impl Iterator<Item = (FileId, &ManifestIndex)> {
        self.project.manifest.trees.iter().map(|tree| {
            let read = || ManifestIndex::new(&self.source(tree.manifest).text);
            (tree.manifest, self.learnt[tree.manifest.0 as usize].manifest.get_or_init(read))
        })
    }

    /// `roots`, and the files that they may import under some key.
    pub fn closure(&self, roots: impl IntoIterator<Item = FileId>) -> BTreeSet<FileId> {
        let modules = self.project.modules();
        let (mut open, mut found) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(id) = open.pop() {
            if !found.insert(id) {
                continue;
            }
            let module = modules.get(id);
            let paths = self.learnt[id.0 as usize].paths.get_or_init(|| {
                (!Branches::new(&module.document).has_computed_paths)
                    .then(|| module.written_paths())
            });
            match paths {
                Some(paths) => {
                    open.extend(paths.iter().flat_map(|path| modules.along(module, path)).flatten())
                }
                None => return modules.iter().map(|module| module.place.file).collect(),
            }
        }
        found
    }

    /// The root files of the manifest's shader at `index`.
    pub fn roots(&self, index: usize) -> Vec<FileId> {
        let roots = self.project.manifest.shaders[index].roots();
        roots.filter_map(|root| self.project.root(root).ok()).collect()
    }

    /// The indices of the shaders that may import a file, or have it as a root.
    pub fn shaders_with(&self, id: FileId) -> impl Iterator<Item = usize> {
        let closures = self.closures.get_or_init(|| {
            let shaders = self.project.manifest.shaders.iter().enumerate();
            let starts = shaders.map(|(index, shader)| {
                let generated = shader.dynamic_bits.as_ref().map(|_| self.project.generated[index]);
                let replacements = shader
                    .replacements
                    .iter()
                    .flat_map(|name| self.project.modules().named(&name.value));
                let meanings = shader
                    .all_features()
                    .flat_map(|spec| &spec.feature.meanings)
                    .flat_map(|all| &all.wgsl);
                let paths = meanings.flat_map(|wgsl| wgsl.split(['<', '>', ',', ' ']));
                let meant = paths
                    .filter_map(|path| path.rsplit_once("::"))
                    .flat_map(|(module, _)| self.project.modules().named(module));
                self.roots(index)
                    .into_iter()
                    .chain(meant.copied())
                    .chain(generated)
                    .chain(replacements.copied())
            });
            starts.map(|roots| self.closure(roots)).collect()
        });
        (0..closures.len()).filter(move |&index| closures[index].contains(&id))
    }
}
