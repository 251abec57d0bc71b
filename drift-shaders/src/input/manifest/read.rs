//! Turns the text of a manifest into a [`Manifest`], following its libraries.

use super::library::Crates;
use super::packages::PackageFinder;
use super::patterns::Patterns;
use super::schema::{self, BareImports, Text, Undeclared};
use super::spec::{Caller, FILE_NAME, Manifest, Package, ShaderSpec, SourceTree};
use super::switches::PlacedSwitches;
use super::values::{Reader, syntax_fault};
use crate::base::{Source, Sources, limits};
use crate::input::records;
use drift_compose::base::{Fault, Span};
use drift_compose::front::Defines;
use drift_types::order;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const DEFAULT_MAX_VARIANTS: u64 = 4096;
const DEFAULT_RECORDS_MODULE: &str = "records";

struct Loader<'a> {
    sources: &'a mut Sources,
    crates: Crates,
    /// By canonical path, so that a library that is reached twice is read once.
    loaded: FxHashMap<PathBuf, Manifest>,
    loading: Vec<PathBuf>,
    /// The text of the first manifest, if that is not to be read from its file.
    draft: Option<&'a str>,
    /// The defines of the first manifest's build script, if those are not to be read from the file
    /// of its records.
    given: Option<Defines>,
}

impl<'a> Loader<'a> {
    pub fn new(sources: &'a mut Sources, caller: Caller, draft: Option<&'a str>) -> Self {
        Self {
            sources,
            crates: Crates::new(caller),
            loaded: FxHashMap::default(),
            loading: Vec::new(),
            draft,
            given: None,
        }
    }

    /// Reads the manifest at `path`. For a library, `named_at` is the key that names it.
    pub fn load(&mut self, path: &Path, named_at: Option<Span>) -> Result<Manifest, Vec<Fault>> {
        let blame = |fault: Fault| vec![Fault { span: named_at, ..fault }];
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(manifest) = self.loaded.get(&canonical) {
            return Ok(manifest.clone());
        }
        if let Some(start) = self.loading.iter().position(|open| *open == canonical) {
            let cycle = self.loading[start..].iter().chain([&canonical]);
            let cycle: Vec<_> = cycle.map(|path| path.display().to_string()).collect();
            return Err(blame(Fault::new(format!("library cycle: {}", cycle.join(" -> ")))));
        }
        if let Some(span) = named_at.filter(|_| self.loading.len() > limits::LIBRARY_DEPTH) {
            let what = "libraries are nested too deeply";
            return Err(vec![Fault::past_limit(span, what, limits::LIBRARY_DEPTH)]);
        }

        let draft = self.draft.take().map(|text| Source::new(path, text));
        let file = self.sources.add(draft.unwrap_or_else(|| self.sources.read(path)));
        let source = self.sources.get(file);
        if let Some(fault) = source.fault() {
            return Err(blame(fault));
        }
        let text = source.text.clone();
        let written =
            toml::from_str(&text).map_err(|error| vec![syntax_fault(&error, file, &text)])?;
        let dir = path.parent().unwrap_or(Path::new(""));
        let mut reader = Reader { file, text: &text, dir, faults: Vec::new() };

        self.loading.push(canonical.clone());
        let manifest = self.resolve(&written, &mut reader);
        self.loading.pop();
        if !reader.faults.is_empty() {
            return Err(reader.faults);
        }
        self.loaded.insert(canonical, manifest.clone());
        Ok(manifest)
    }

    fn resolve(&mut self, written: &schema::Manifest, reader: &mut Reader<'_>) -> Manifest {
        let given = self.given.take();
        let mut manifest = Manifest {
            has_source_map: written.source_map,
            trees: vec![reader.tree(written)],
            max_variants: reader.max_variants(written),
            ..Manifest::default()
        };
        let mut libraries = BTreeMap::new();
        for (name, library) in &written.libraries {
            match self.library(name, library, reader) {
                Ok(mut library) => {
                    library.trees[0].names.push(name.get_ref().replace('-', "_"));
                    reader.faults.extend(manifest.absorb(&library, reader.span(name)));
                    libraries.insert(name.get_ref().clone(), library);
                }
                // Whatever the library declares would now be reported as unknown.
                Err(faults) => {
                    reader.faults.extend(faults);
                    return manifest;
                }
            }
        }

        let finder = PackageFinder {
            sources: self.sources,
            crates: &mut self.crates,
            manifest: reader.file,
            packages: &mut manifest.packages,
            wanted: Vec::new(),
            faults: &mut manifest.wesl_faults,
        };
        manifest.trees[0].wesl = finder.find(&written.packages, reader);
        manifest.cargo_files = Vec::from_iter(self.crates.deciding_files.iter().cloned());
        let from_rust = given.unwrap_or_else(|| {
            let file = manifest.own().records_file.as_deref().map(|path| self.sources.read(path));
            file.map(|file| records::defines(&file.text)).unwrap_or_default()
        });
        for name in written.defines.keys().filter(|n| from_rust.contains_key(n.get_ref().as_str()))
        {
            let fault = Fault::at(reader.span(name), format!("`Build::define` gives `{name}` too"));
            let help = "keep one of the two. If the build script no longer gives it, delete the records' file";
            reader.faults.push(fault.help(help));
        }
        manifest.defines.extend(from_rust);
        manifest.defines.extend(reader.defines(&written.defines));
        for spec in reader.features(&written.features, true) {
            // The manifest's own feature hides a library's, and with it the library's rules on it.
            manifest.shared_rules.retain(|rule| !rule.mentions(&spec.feature.name));
            manifest.shared_features.insert(spec.feature.name.clone(), spec);
        }
        manifest.shared_rules.extend(reader.rules(&written.rules));
        reader.groups(written, &mut manifest);
        for (name, shader) in &written.shaders {
            let spec = reader.shader(name, shader, written, &manifest, &libraries);
            let files = shader.prebuilt.as_ref().map_or(&[][..], |files| files.get_ref());
            let prebuilt = reader.prebuilt(name.get_ref(), files, self.sources);
            let first_usage_file = files.first().map(|file| reader.span(file));
            manifest.shaders.extend(spec.map(|spec| ShaderSpec {
                prebuilt,
                first_usage_file,
                ..spec
            }));
        }
        order::sort_by(&mut manifest.shaders, |a, b| a.name.value.cmp(&b.name.value));
        for shader in &manifest.shaders {
            manifest.private_names.extend(shader.private_names());
        }

        if reader.faults.is_empty() {
            reader.faults.extend(PlacedSwitches::check_shared_rules(&manifest));
            let switches = manifest.shaders.iter().map(|s| PlacedSwitches::of_shader(&manifest, s));
            reader.faults.extend(switches.filter_map(Result::err).flatten());
        }
        manifest
    }

    fn library(
        &mut self,
        name: &Text,
        library: &schema::Library,
        reader: &Reader<'_>,
    ) -> Result<Manifest, Vec<Fault>> {
        let span = reader.span(name);
        let dir = match &library.path {
            Some(path) => reader.path(path),
            None => self.crates.find(name.get_ref(), reader.dir).map_err(|cause| {
                let fault = Fault::at(span, format!("cannot find the library `{name}`: {cause}"));
                vec![fault.help("add the crate to Cargo.toml, or give the library's `path` here")]
            })?,
        };
        self.load(&super::library::behind_text_link(dir.join(FILE_NAME)), Some(span))
    }
}

impl Manifest {
    /// Reads the manifest at `path`, or a `draft` of it. It and its libraries' manifests are added
    /// to `sources`. `given` are the defines of a build script that is running.
    pub fn load(
        path: &Path,
        draft: Option<&str>,
        caller: Caller,
        given: Option<Defines>,
        sources: &mut Sources,
    ) -> Result<Self, Vec<Fault>> {
        Loader { given, ..Loader::new(sources, caller, draft) }.load(path, None)
    }

    /// Takes in what a library declares. Two libraries may not declare one name.
    fn absorb(&mut self, library: &Self, named_at: Span) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut clash = |what: &str, name: &str, earlier: Option<Span>, later: Span| {
            if let Some(earlier) = earlier.filter(|&earlier| earlier != later) {
                let fault =
                    Fault::at(named_at, format!("two libraries declare the {what} `{name}`"));
                faults.push(fault.label(earlier, "here").label(later, "and here"));
            }
        };
        for (name, spec) in &library.shared_features {
            let earlier = self.shared_features.insert(name.clone(), spec.clone());
            clash("feature", name, earlier.map(|earlier| earlier.span), spec.span);
        }
        for (name, spec) in &library.groups {
            let earlier = self.groups.insert(name.clone(), spec.clone());
            clash("group", name, earlier.map(|earlier| earlier.module.span), spec.module.span);
        }
        for package in &library.packages {
            let root = |package: &Package| package.files.root.canonicalize().ok();
            match self.packages.iter().find(|known| known.name.value == package.name.value) {
                Some(known) if root(known) == root(package) => {}
                Some(known) => {
                    clash("package", &package.name.value, Some(known.name.span), package.name.span)
                }
                None => self.packages.push(package.clone()),
            }
        }
        for (name, value) in &library.defines {
            if self
                .defines
                .insert(name.clone(), value.clone())
                .is_some_and(|earlier| earlier != *value)
            {
                let message = format!("two libraries give the define `{name}` different values");
                faults.push(Fault::at(named_at, message));
            }
        }
        for rule in &library.shared_rules {
            if !self.shared_rules.iter().any(|known| known.require.span == rule.require.span) {
                self.shared_rules.push(rule.clone());
            }
        }
        for tree in &library.trees {
            match self.trees.iter_mut().find(|known| known.manifest == tree.manifest) {
                Some(known) => known.names.extend(tree.names.iter().cloned()),
                None => self.trees.push(tree.clone()),
            }
        }
        self.wesl_faults.extend(library.wesl_faults.iter().cloned());
        self.library_shaders.extend(library.shaders.iter().cloned());
        self.private_names.extend(library.private_names.iter().cloned());
        order::sort(&mut self.private_names);
        self.private_names.dedup();
        faults
    }
}

impl Reader<'_> {
    fn tree(&mut self, written: &schema::Manifest) -> SourceTree {
        let mut include = Vec::new();
        for folder in written.include.iter().flatten() {
            include.push(self.path(folder));
            if !self.path(folder).join(".").is_dir() {
                self.refuse(folder, format!("the include folder `{folder}` does not exist"));
            }
        }
        if written.include.is_none() {
            include.push(self.dir.to_owned());
        }
        let module_path = |path: &Option<Text>, reader: &mut Self| {
            let path = path.as_ref()?;
            reader.check_path(path);
            Some(path.get_ref().clone())
        };
        SourceTree {
            manifest: self.file,
            dir: self.dir.to_owned(),
            include,
            exclude: Patterns::new(&written.exclude, (self.file, self.dir), true, &mut self.faults),
            wesl: None,
            names: Vec::new(),
            undeclared_is_off: written.undeclared == Undeclared::Off,
            imports_include: written.bare_imports == BareImports::Include,
            records_module: module_path(&written.records.module, self)
                .unwrap_or_else(|| DEFAULT_RECORDS_MODULE.into()),
            records_file: written.records.file.as_ref().map(|file| self.path(file)),
            rust_path: module_path(&written.rust_path, self),
            uses_wgpu: written.wgpu.unwrap_or(true),
        }
    }

    fn max_variants(&mut self, written: &schema::Manifest) -> u64 {
        let Some(max) = &written.max_variants else { return DEFAULT_MAX_VARIANTS };
        if !(1..=limits::VARIANTS).contains(max.get_ref()) {
            let limit = limits::VARIANTS;
            self.refuse(max, format!("`max_variants` must be from 1 up to the limit of {limit}"));
        }
        *max.get_ref()
    }
}
