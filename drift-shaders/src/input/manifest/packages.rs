//! WESL packages: those under `[packages]`, and those that a `wesl.toml` depends on.

use super::library::Crates;
use super::patterns::Patterns;
use super::schema::{Named, Text};
use super::spec::{Package, PackageFiles, Placed};
use super::values::{Reader, syntax_fault};
use crate::base::{Sources, limits};
use drift_compose::base::{Fault, FileId, Span};
use drift_compose::syntax::words::is_word;
use serde::Deserialize;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "wesl.toml";
const DEFAULT_ROOT: &str = "shaders";

/// The file belongs to the WESL tools, so keys that drift has no use for are passed over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct WeslToml {
    root: Option<Text>,
    include: Option<Vec<Text>>,
    exclude: Vec<Text>,
    package_manager: Option<String>,
    /// A table, or `"auto"`, which names none.
    dependencies: Option<super::spanned::Spanned<toml::Value>>,
}

/// Finds the packages of one manifest.
pub(super) struct PackageFinder<'a> {
    pub sources: &'a mut Sources,
    pub crates: &'a mut Crates,
    /// The `drift.toml`.
    pub manifest: FileId,
    /// The packages so far, those of the manifest's libraries included.
    pub packages: &'a mut Vec<Package>,
    /// The packages that `wesl.toml`s depend on, until they are read.
    pub wanted: Vec<Dependency>,
    /// The faults of `wesl.toml`s.
    pub faults: &'a mut Vec<Fault>,
}

/// A package that a `wesl.toml` names.
pub(super) struct Dependency {
    name: Placed<String>,
    /// The folder of that `wesl.toml`.
    user: PathBuf,
    /// Its folder, or else the crate that it is, or else neither, as for one from npm.
    path: Option<PathBuf>,
    cargo_name: Option<String>,
}

impl PackageFinder<'_> {
    /// Adds the packages that `reader`'s manifest names, and all that those depend on. Returns
    /// what a `wesl.toml` beside the manifest says of its own package.
    pub fn find(mut self, written: &Named<Text>, reader: &mut Reader<'_>) -> Option<PackageFiles> {
        for (name, folder) in written {
            if !is_word(name.get_ref()) || ["package", "super"].contains(&name.get_ref().as_str()) {
                reader.refuse(name, format!("`{name}` cannot name a package"));
            } else if !reader.path(folder).join(".").is_dir() {
                reader.refuse(folder, format!("the folder `{folder}` does not exist"));
            } else {
                // The manifest's own package hides a library's.
                self.packages.retain(|package| package.name.value != *name.get_ref());
                self.add(reader.placed(name), &reader.path(folder), "");
            }
        }
        let own = self.read_wesl_toml(reader.dir);
        while let Some(dependency) = self.wanted.pop() {
            self.add_dependency(dependency);
        }
        own
    }

    /// Adds the package in `dir`, whose root with no `wesl.toml` is `plain_root` under that.
    fn add(&mut self, name: Placed<String>, dir: &Path, plain_root: &str) {
        let files = self.read_wesl_toml(dir).unwrap_or_else(|| PackageFiles {
            root: dir.join(plain_root),
            include: None,
            exclude: Patterns::default(),
        });
        self.packages.push(Package { name, dir: dir.to_owned(), manifest: self.manifest, files });
    }

    /// A name means one package in a whole build, and `[packages]` has the last word.
    fn add_dependency(&mut self, Dependency { name, user, path, cargo_name }: Dependency) {
        const CURE: &str = "give its folder under `[packages]` in drift.toml";
        let known = self.packages.iter().find(|package| package.name.value == name.value);
        if known.is_some_and(|known| known.name.span.file == known.manifest) {
            return;
        }
        let found = match (path, cargo_name) {
            (Some(path), _) if path.join(".").is_dir() => Ok(path),
            (Some(path), _) => Err(format!("the folder `{}` does not exist", path.display())),
            (None, Some(cargo_name)) => self.crates.find(&cargo_name, &user),
            // One from npm is no folder of modules. An import of it says what to do.
            (None, None) => return,
        };
        let fault = match (found, known) {
            (Err(cause), _) => {
                Fault::at(name.span, format!("cannot find the package `{}`: {cause}", name.value))
            }
            (Ok(dir), Some(known)) if dir.canonicalize().ok() == known.dir.canonicalize().ok() => {
                return;
            }
            (Ok(dir), Some(known)) => {
                let (first, second) = (known.dir.display(), dir.display());
                let message =
                    format!("two packages are called `{}`: `{first}` and `{second}`", name.value);
                Fault::at(name.span, message).label(known.name.span, "the other is named here")
            }
            (Ok(_), None) if self.packages.len() >= limits::PACKAGES => {
                Fault::past_limit(name.span, "there are too many packages", limits::PACKAGES)
            }
            (Ok(dir), None) => {
                let has_default_root = dir.join(DEFAULT_ROOT).is_dir();
                return self.add(name, &dir, if has_default_root { DEFAULT_ROOT } else { "" });
            }
        };
        self.faults.push(fault.help(CURE));
    }

    /// What the `wesl.toml` in `dir` says, if there is one. Its dependencies become wanted.
    fn read_wesl_toml(&mut self, dir: &Path) -> Option<PackageFiles> {
        let path = Some(dir.join(FILE_NAME)).filter(|path| path.is_file())?;
        let file = self.sources.add(self.sources.read(&path));
        let source = self.sources.get(file);
        let text = &source.text;
        let parsed = match source.fault() {
            Some(fault) => Err(fault),
            None => {
                toml::from_str::<WeslToml>(text).map_err(|error| syntax_fault(&error, file, text))
            }
        };
        let written = parsed.map_err(|fault| self.faults.push(fault)).ok()?;
        let mut reader = Reader { file, text, dir, faults: Vec::new() };
        let root =
            written.root.as_ref().map_or_else(|| dir.join(DEFAULT_ROOT), |root| reader.path(root));
        if !root.join(".").is_dir() {
            let span =
                written.root.as_ref().map_or(Span::new(file, 0..0), |root| reader.span(root));
            let message = format!("the package's root, `{}`, does not exist", root.display());
            reader
                .faults
                .push(Fault::at(span, message).help("name the folder of its modules in `root`"));
        }
        let uses_cargo = written.package_manager.as_deref() != Some("npm");
        if let Some(dependencies) = &written.dependencies {
            for (name, spec) in dependencies.get_ref().as_table().into_iter().flatten() {
                let key = |key: &str| spec.get(key).and_then(toml::Value::as_str);
                self.wanted.push(Dependency {
                    name: Placed { value: name.replace('-', "_"), span: reader.span(dependencies) },
                    user: dir.to_owned(),
                    path: key("path").map(|path| dir.join(path.replace('\\', "/"))),
                    cargo_name: uses_cargo.then(|| key("package").unwrap_or(name).to_owned()),
                });
            }
        }
        // As in the `wesl` crate, `*` matches a `/` too.
        let mut patterns =
            |list: &[Text]| Patterns::new(list, (file, dir), false, &mut reader.faults);
        let (include, exclude) =
            (written.include.as_deref().map(&mut patterns), patterns(&written.exclude));
        self.faults.append(&mut reader.faults);
        Some(PackageFiles { root, include, exclude })
    }
}
