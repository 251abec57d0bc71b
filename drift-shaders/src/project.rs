//! Everything that one build reads: the manifest, its libraries and their modules.

use crate::diagnostic::{Error, Fault, FileId};
use crate::discover::{Files, Found};
use crate::manifest::{Caller, Manifest, Placed, Root};
use crate::memo::{Digest, digest};
use crate::modules::Modules;
use crate::records::Records;
use crate::sources::{Source, Sources};
use std::path::{Path, PathBuf};

/// The files of a build, read but not parsed.
pub(crate) struct Inputs {
    pub manifest: Manifest,
    pub sources: Sources,
    files: Files,
    /// The text of the manifest's own records module. Empty if it has none.
    pub records: String,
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
    pub fn read(
        path: &Path,
        caller: Caller,
        records: &Records,
        watched: &mut Watched,
    ) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let read = Manifest::load(path, caller, &mut sources).and_then(|manifest| {
            let files = Files::read(&manifest, !records.is_empty(), &mut sources);
            watched.folders.extend(manifest.packages.iter().flat_map(|p| p.include.clone()));
            watched.files.extend(manifest.cargo_files.iter().cloned());
            Ok((files.map_err(|fault| vec![fault])?, manifest))
        });
        watched.files.extend(sources.iter().map(|source| source.path.clone()));
        let (files, manifest) = read.map_err(|faults| Error::new(faults, &sources))?;
        let mut inputs = Self { manifest, sources, files, records: String::new() };
        inputs.add_records(records)?;
        Ok(inputs)
    }

    /// Takes the records from the build script if it names any, and otherwise from their file.
    fn add_records(&mut self, records: &Records) -> Result<(), Error> {
        let modules = self.files.found.iter().filter_map(|found| {
            let text = self.sources.get(found.file).text.as_str();
            Some((found.package, found.records_module.as_deref()?, text))
        });
        let (own, libraries): (Vec<_>, Vec<_>) = modules.partition(|(package, ..)| *package == 0);
        if records.is_empty() {
            self.records = own.first().map(|(.., text)| text.to_string()).unwrap_or_default();
            return Ok(());
        }
        let package = self.manifest.own();
        let libraries: Vec<_> = libraries.iter().map(|&(_, name, text)| (name, text)).collect();
        self.records =
            records.to_wgsl(&package.records_module, &libraries).map_err(Error::plain)?;
        let path = package.records_file.clone().unwrap_or_else(|| "<records>".into());
        self.files.found.push(Found {
            file: self.sources.add(Source::new(path, &self.records)),
            package: 0,
            module_paths: Vec::new(),
            manifest_path: "<records>".into(),
            records_module: Some(package.records_module.clone()),
        });
        Ok(())
    }

    /// Stands for all that decides the build's result, the paths in its warnings included.
    pub fn digest(&self) -> Digest {
        let sources = self.sources.iter().map(|s| (&s.path, digest(&s.text), &s.unreadable));
        let roots = self.manifest.shaders.iter().flat_map(|shader| shader.roots());
        let roots = roots.map(|root| match &root.value {
            Root::File(path) => self.files.at(path),
            Root::Module(_) => None,
        });
        digest(&(Vec::from_iter(sources), &self.files.found, Vec::from_iter(roots)))
    }

    pub fn parse(self) -> Project {
        let Self { manifest, mut sources, files, records } = self;
        let mut modules = Modules::parse(&files.found, &manifest, &sources);
        let generated = manifest.shaders.iter().map(|shader| {
            let path = format!("<features of {}>", shader.name.value);
            let file = sources.add(Source::new(path, &crate::compose::generated_module(shader)));
            modules.add_generated(file, &sources);
            file
        });
        let generated = generated.collect();
        Project { manifest, sources, modules, generated, records, files }
    }
}

/// The files of a build, parsed as far as they are the same for every variant.
pub(crate) struct Project {
    pub manifest: Manifest,
    pub sources: Sources,
    pub modules: Modules,
    /// For each shader, the module through which it reads `override` and `dynamic` features.
    pub generated: Vec<FileId>,
    pub records: String,
    files: Files,
}

impl Project {
    /// The file that the manifest names as a shader's `source` or `vertex`.
    pub fn root(&self, root: &Placed<Root>) -> Result<FileId, Fault> {
        let file = match &root.value {
            Root::Module(name) => self.modules.find(name.into(), None, root.span, &self.sources)?,
            Root::File(path) => self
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
}
