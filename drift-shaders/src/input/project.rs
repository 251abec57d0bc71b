//! Everything that one build reads: the manifest, its libraries and their modules.

use super::dependency::crate_name;
use super::discover::{Files, Found};
use super::manifest::{Caller, Manifest, Placed, RootSpec, ShaderSpec, SourceTree};
use super::records::Records;
use crate::base::{Diagnostic, Error, Source, Sources, parallel};
use drift_compose::base::{Digest, Fault, FileId, Name, digest};
use drift_compose::front::{Module, ModuleFile, PackageId, generated_module};
use drift_compose::link::{Modules, Session};
use drift_types::table::FeatureSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files of a build, read but not parsed.
pub(crate) struct Inputs {
    pub manifest: Manifest,
    pub sources: Sources,
    files: Files,
    /// The text of the manifest's own records module. Empty if it has none.
    pub records: String,
    /// For each tree that has records, the name of its crate if the generated Rust can use that.
    crates: Vec<Option<String>>,
}

/// The places whose change may change a build.
#[derive(Default)]
pub(crate) struct Watched {
    pub files: Vec<PathBuf>,
    /// A module may be added anywhere under these.
    pub folders: Vec<PathBuf>,
}

impl Inputs {
    /// Reads the files. `watched` is filled as far as they are known, even after an error.
    /// A `draft` is taken for the text of the manifest.
    pub fn read(
        path: &Path,
        draft: Option<&str>,
        caller: Caller,
        records: &Records,
        watched: &mut Watched,
    ) -> Result<Self, Error> {
        Self::read_into(Sources::default(), (path, draft), caller, records, watched)
    }

    /// The same, with any unsaved texts that `sources` has.
    pub fn read_into(
        mut sources: Sources,
        (path, draft): (&Path, Option<&str>),
        caller: Caller,
        records: &Records,
        watched: &mut Watched,
    ) -> Result<Self, Error> {
        let given = (!records.is_empty()).then(|| records.defines()).transpose();
        let given = given.map_err(Error::plain)?;
        let read = Manifest::load(path, draft, caller, given, &mut sources).and_then(|manifest| {
            let files = Files::read(&manifest, !records.is_empty(), &mut sources);
            watched.folders.extend(manifest.folders().cloned());
            watched.files.extend(manifest.cargo_files.iter().cloned());
            Ok((files.map_err(|fault| vec![fault])?, manifest))
        });
        watched.files.extend(sources.iter().map(|source| source.path.clone()));
        let (files, manifest) = read.map_err(|faults| Error::new(faults, &sources))?;
        let crates = manifest.trees.iter().enumerate().map(|(index, tree)| {
            let has_records = index > 0 && tree.records_file.is_some();
            has_records.then(|| crate_name(&manifest.own().dir, &tree.dir)).flatten()
        });
        let crates = crates.collect();
        let mut inputs = Self { manifest, sources, files, records: String::new(), crates };
        inputs.add_records(records)?;
        Ok(inputs)
    }

    /// Takes the records from the build script if it names any, and otherwise from their file.
    fn add_records(&mut self, records: &Records) -> Result<(), Error> {
        let modules = self.files.found.iter().filter_map(|found| {
            let text = self.sources.get(found.place.file).text.as_str();
            Some((found.tree, found.place.stated_name.as_deref()?, text))
        });
        let (own, libraries): (Vec<_>, Vec<_>) = modules.partition(|(tree, ..)| *tree == 0);
        if records.is_empty() {
            self.records = own.first().map(|(.., text)| text.to_string()).unwrap_or_default();
            return Ok(());
        }
        let tree = self.manifest.own();
        let libraries: Vec<_> = libraries.iter().map(|&(_, name, text)| (name, text)).collect();
        self.records = records.to_wgsl(&tree.records_module, &libraries).map_err(Error::plain)?;
        let path = tree.records_file.clone().unwrap_or_else(|| "<records>".into());
        let place = ModuleFile {
            stated_name: Some(tree.records_module.as_str().into()),
            undeclared_is_off: tree.undeclared_is_off,
            ..add_made_up(&mut self.sources, Source::new(path, &self.records), "<records>")
        };
        // Defines alone need no module, whose name may then be that of one of the user's.
        if records.has_records() || tree.records_file.is_some() {
            self.files.found.push(Found { place, tree: 0 });
        }
        Ok(())
    }

    /// Stands for all that decides the build's result, the paths in its warnings included.
    pub fn digest(&self) -> Digest {
        let sources = self.sources.iter().map(|s| (&s.path, digest(&s.text), &s.unreadable));
        let roots = self.manifest.shaders.iter().flat_map(|shader| shader.roots());
        let roots = roots.map(|root| match &root.value {
            RootSpec::File(path) => self.files.at(path),
            RootSpec::Module(_) => None,
        });
        digest(&(
            Vec::from_iter(sources),
            &self.files.found,
            &self.files.packages,
            Vec::from_iter(roots),
            &self.crates,
            self.manifest.has_source_map,
        ))
    }

    pub fn parse(self) -> Project {
        let Self { manifest, mut sources, files, records, crates } = self;
        let modules = parallel::map(&files.found, |Found { place, .. }| {
            let source = sources.get(place.file);
            Module::new(place.clone(), &source.text, source.fault())
        });
        let features = manifest.shaders.iter().map(|shader| features_module(shader, &mut sources));
        let features = Vec::from_iter(features);
        let generated = features.iter().map(|module| module.place.file).collect();
        let session = Arc::new(Session::new(Modules::new(
            modules,
            features,
            files.packages.clone().into_iter().collect(),
        )));
        Project { manifest, sources, session, generated, records, crates, files: Arc::new(files) }
    }
}

/// Adds a file that is under no include folder, since drift wrote it.
fn add_made_up(sources: &mut Sources, source: Source, manifest_path: &str) -> ModuleFile {
    ModuleFile {
        shown_path: source.display_path().into(),
        file: sources.add(source),
        manifest_path: manifest_path.into(),
        include_paths: Vec::new(),
        package: PackageId::default(),
        package_name: None,
        package_paths: Vec::new(),
        stated_name: None,
        undeclared_is_off: false,
        imports_include: false,
    }
}

/// The module through which a shader reads its `override` and `dynamic` features.
fn features_module(shader: &ShaderSpec, sources: &mut Sources) -> Module {
    let features = shader.features.iter().map(|spec| spec.feature.clone()).collect();
    let dynamic_bits = shader.dynamic_bits.as_ref().map(|function| function.value.as_str());
    let text = generated_module(&FeatureSet { features, rules: Vec::new() }, dynamic_bits);
    let source = Source::new(format!("<features of {}>", shader.name.value), &text);
    Module::new(add_made_up(sources, source, "drift.wgsl"), &text, None)
}

/// The files of a build, parsed as far as they are the same for every variant.
pub(crate) struct Project {
    pub manifest: Manifest,
    pub sources: Sources,
    pub session: Arc<Session>,
    /// For each shader, the module through which it reads `override` and `dynamic` features.
    pub generated: Vec<FileId>,
    pub records: String,
    crates: Vec<Option<String>>,
    files: Arc<Files>,
}

impl Project {
    /// The same project with `source` as the text of `file`, or with no `file` as one more module.
    /// It shares every other module, and what a manifest or the records say stays as it was.
    #[cfg(feature = "analysis")]
    pub fn with_source(&self, file: Option<FileId>, source: Source) -> Self {
        let (mut sources, old) = (self.sources.clone(), self.modules());
        let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let place = match file {
            Some(file) => {
                sources.replace(file, source);
                old.shared(file).map(|module| module.place.clone())
            }
            None => Some(add_made_up(&mut sources, source, &name)),
        };
        let new = place.map(|place| {
            let source = sources.get(place.file);
            Arc::new(Module::new(place, &source.text, source.fault()))
        });
        let ids = (0..sources.iter().count() as u32).map(FileId);
        let modules = ids.filter_map(|id| {
            new.as_ref().filter(|new| new.place.file == id).or(old.shared(id)).cloned()
        });
        let (generated, written) =
            modules.partition(|module| self.generated.contains(&module.place.file));
        let modules = Modules::of_shared(
            written,
            generated,
            self.files.packages.clone().into_iter().collect(),
        );
        Self {
            manifest: self.manifest.clone(),
            session: Arc::new(Session::new(modules)),
            generated: self.generated.clone(),
            records: self.records.clone(),
            crates: self.crates.clone(),
            files: self.files.clone(),
            sources,
        }
    }

    /// Whether a file is the manifest's own, rather than a library's.
    pub fn owns(&self, file: FileId) -> bool {
        self.files.found.iter().any(|found| found.place.file == file && found.tree == 0)
    }

    /// The WESL packages that have a name.
    pub fn packages(&self) -> impl Iterator<Item = (&Name, &PackageId)> {
        self.files.packages.iter()
    }

    pub fn modules(&self) -> &Modules {
        &self.session.modules
    }

    /// The tree and the text of each library's records module, with the name of the library's crate
    /// if the generated Rust can use that.
    pub fn library_records(&self) -> impl Iterator<Item = (&SourceTree, &str, Option<&str>)> {
        let found = self.files.found.iter();
        found.filter(|found| found.tree > 0 && found.place.stated_name.is_some()).map(|found| {
            let text = self.sources.get(found.place.file).text.as_str();
            (&self.manifest.trees[found.tree], text, self.crates[found.tree].as_deref())
        })
    }

    /// The file that the manifest names as a shader's `source` or `vertex`.
    pub fn root(&self, root: &Placed<RootSpec>) -> Result<FileId, Fault> {
        let file = match &root.value {
            RootSpec::Module(name) => self.modules().find(None, name, None, root.span)?,
            RootSpec::File(path) => self
                .files
                .at(path)
                .ok_or_else(|| Fault::at(root.span, format!("cannot read `{}`", path.display())))?,
        };
        match self.sources.get(file).fault() {
            Some(fault) => Err(Fault { span: Some(root.span), ..fault }),
            None => Ok(file),
        }
    }

    pub fn error(&self, faults: impl IntoIterator<Item = Fault>) -> Error {
        Error::new(faults, &self.sources)
    }

    pub fn warnings(&self, faults: Vec<Fault>) -> Vec<Diagnostic> {
        faults.into_iter().map(|fault| Diagnostic::warning(fault, &self.sources)).collect()
    }
}
