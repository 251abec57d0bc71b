//! The modules of a session, found by name or by their path in a package.

use crate::base::{Fault, FaultKind, FileId, Memo, Name, NameIndex, NameMap, Span, closest};
use crate::front::{CONSTANTS, Module, PackageId, join_path};
use drift_types::order;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Every module that a shader may import.
pub struct Modules {
    /// Each with its place among the modules of a text.
    by_file: FxHashMap<FileId, (Arc<Module>, u32)>,
    /// By module name, and by quoted path.
    by_name: NameMap<Vec<FileId>>,
    /// For each package, by the path in it.
    by_path: FxHashMap<PackageId, NameMap<Vec<FileId>>>,
    packages: NameMap<PackageId>,
    /// By the path that errors show, with its `.` and `..` resolved.
    by_location: NameMap<[FileId; 1]>,
    /// Whether any of them has an `override fn`.
    pub(super) has_replacements: bool,
    /// For suggestions: by the package that WESL names them from, or for directives by `None`.
    spellings: Memo<Option<PackageId>, Arc<NameIndex>>,
    /// For suggestions: the files that declare each name.
    declaring: OnceLock<NameMap<Vec<FileId>>>,
}

impl Modules {
    /// Indexes `modules`, whose `packages` have these names. No import finds those in `generated`,
    /// which drift wrote for a shader.
    pub fn new(modules: Vec<Module>, generated: Vec<Module>, packages: NameMap<PackageId>) -> Self {
        let share = |modules: Vec<Module>| modules.into_iter().map(Arc::new).collect();
        Self::of_shared(share(modules), share(generated), packages)
    }

    /// The same, for modules that other sets may have too.
    pub fn of_shared(
        modules: Vec<Arc<Module>>,
        generated: Vec<Arc<Module>>,
        packages: NameMap<PackageId>,
    ) -> Self {
        let mut by_name = NameMap::<Vec<&Module>>::default();
        let mut by_path = FxHashMap::<_, NameMap<Vec<&Module>>>::default();
        for module in &modules {
            for name in names_of(module) {
                by_name.entry(name).or_default().push(module);
            }
            let package = by_path.entry(module.place.package).or_default();
            for path in module.place.paths_in_package().chain(module.place.stated_name.clone()) {
                package.entry(path).or_default().push(module);
            }
        }
        // Where `a.wesl` lies beside `a.wgsl`, each dialect finds its own.
        let by_name = preferring(by_name, false);
        let by_path =
            by_path.into_iter().map(|(id, paths)| (id, preferring(paths, true))).collect();

        let location =
            |module: &Arc<Module>| (normalized(&module.place.shown_path), [module.place.file]);
        let by_location = modules.iter().map(location).collect();
        let has_replacements = modules.iter().any(|module| module.has_replacements);

        let mut ranked = modules;
        order::sort_by(&mut ranked, |a, b| {
            (&a.name, &a.place.manifest_path).cmp(&(&b.name, &b.place.manifest_path))
        });
        let all =
            ranked.into_iter().zip(1..).chain(generated.into_iter().map(|module| (module, 0)));
        let by_file = all.map(|ranked| (ranked.0.place.file, ranked)).collect();
        Self {
            by_file,
            by_name,
            by_path,
            packages,
            by_location,
            has_replacements,
            spellings: Memo::default(),
            declaring: OnceLock::new(),
        }
    }

    /// The module of a file that is among them.
    pub fn get(&self, file: FileId) -> &Module {
        &self.by_file[&file].0
    }

    /// The same, to put in another set. `None` if the file is not among them.
    pub fn shared(&self, file: FileId) -> Option<&Arc<Module>> {
        self.by_file.get(&file).map(|(module, _)| module)
    }

    /// A module's place among those of a text.
    pub(super) fn rank(&self, file: FileId) -> u32 {
        self.by_file[&file].1
    }

    /// All of them, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.by_file.values().map(|(module, _)| &**module)
    }

    /// The files that have this name. More than one is an error for whoever uses it.
    pub fn named(&self, name: &str) -> &[FileId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The files that the module path `path` means where `from` writes it.
    pub fn meant_by(&self, from: &Module, path: &str) -> &[FileId] {
        if !from.is_wesl() {
            return match self.named(path) {
                [] => self.at_file_path(from, path),
                files => files,
            };
        }
        let in_package = |package, path: &str| {
            let files = self.by_path.get(&package).and_then(|paths| paths.get(path));
            files.map_or(&[][..], Vec::as_slice)
        };
        match path.split_once("::").unwrap_or((path, "")) {
            ("package", rest) => in_package(from.place.package, rest),
            ("super", _) => {
                climb(from, path).map_or(&[], |path| in_package(from.place.package, &path))
            }
            (head, rest) => match self.packages.get(head) {
                // Libraries, records and `#define_import_path` give names that are in no package.
                None => self.named(path),
                Some(&package) => match in_package(package, rest) {
                    [] => {
                        let is_inside = |file: &FileId| self.get(*file).place.package == package;
                        Some(self.named(path))
                            .filter(|files| files.iter().all(is_inside))
                            .unwrap_or_default()
                    }
                    files => files,
                },
            },
        }
    }

    /// The files that a path in quotes or angle brackets means, other than one that is spelt just
    /// as under an include folder.
    fn at_file_path(&self, from: &Module, written: &str) -> &[FileId] {
        let Some(path) =
            written.strip_prefix(['"', '<']).and_then(|rest| rest.strip_suffix(['"', '>']))
        else {
            return &[];
        };
        let included = |path: &str| self.named(&format!("\"{}\"", normalized(path)));
        let beside =
            self.by_location.get(&normalized(&format!("{}/../{path}", from.place.shown_path)));
        let beside = beside.map_or(&[][..], |file| file);
        let choices = match path.split_once("://") {
            // Bevy starts the path of an embedded asset with the name of its crate.
            Some(("embedded", rest)) => {
                [included(rest), rest.split_once('/').map_or(&[], |(_, rest)| included(rest))]
            }
            Some((_, rest)) => [included(rest), &[]],
            None if path.starts_with('.') => [beside, &[]],
            None if written.starts_with('<') => [beside, included(path)],
            None => [included(path), &[]],
        };
        choices.into_iter().find(|files| !files.is_empty()).unwrap_or_default()
    }

    /// Whether an import of `path` in `from` names a module, an item that some variant of a module
    /// has, or the start of a module's name.
    pub(super) fn has_anything_at(&self, from: &Module, path: &str) -> bool {
        let is_item = path.rsplit_once("::").is_some_and(|(module, item)| {
            self.meant_by(from, module).iter().any(|&file| self.get(file).may_supply(item))
        });
        is_item || !self.meant_by(from, path).is_empty() || self.spellings(None).has_any_under(path)
    }

    /// The one module that `path` means in `from`, or with no `from` in a manifest. `item` is what
    /// is wanted from it, and `at` is blamed.
    pub fn find(
        &self,
        from: Option<&Module>,
        path: &str,
        item: Option<&str>,
        at: Span,
    ) -> Result<FileId, Fault> {
        match from.map_or_else(|| self.named(path), |from| self.meant_by(from, path)) {
            [file] => Ok(*file),
            [] => Err(self.no_module(from, path, item, at)),
            files => {
                let paths = files.iter().map(|&file| self.get(file).place.shown_path.clone());
                let kind =
                    FaultKind::SeveralModules { module: path.into(), paths: paths.collect() };
                Err(Fault::at(at, kind))
            }
        }
    }

    fn no_module(&self, from: Option<&Module>, path: &str, item: Option<&str>, at: Span) -> Fault {
        let head = path.split("::").next().unwrap_or_default();
        let fault = Fault::at(at, FaultKind::NoModule(path.into()));
        match from {
            Some(from) if from.is_wesl() && head == "super" && climb(from, path).is_none() => {
                return Fault::at(at, FaultKind::PastPackageRoot(path.into()));
            }
            Some(from) if !from.is_wesl() && matches!(head, "package" | "super" | CONSTANTS) => {
                return fault
                    .help(format!("`{head}` is WESL's: let this file's name end in `.wesl`"));
            }
            _ if path.starts_with('<') || path.starts_with("\".") => {
                return fault.note("the path starts at this file's folder, and must lead to a module under an include folder");
            }
            _ => {}
        }
        let known = self.spellings(from);
        let near = closest(path, known.near(path));
        let declaring = near.as_deref().zip(item).filter(|&(near, item)| {
            let files = from.map_or_else(|| self.named(near), |from| self.meant_by(from, near));
            files.iter().any(|&file| self.get(file).declares(item))
        });
        let whole = declaring.map(|(near, item)| format!("{near}::{item}"));
        let whole = whole.or_else(|| self.path_to(from, item?, path));
        let written = join_path(path, item.filter(|_| whole.is_some()).unwrap_or_default());
        let meant = whole.or(near);
        let is_unknown_package = from.is_some_and(Module::is_wesl)
            && !matches!(head, "package" | "super")
            && !self.packages.contains_key(head)
            && !known.has_any_under(head);
        match meant {
            None if is_unknown_package => fault.help(format!(
                "if `{head}` is a package, give its folder under `[packages]` in drift.toml"
            )),
            meant => fault.did_you_mean(&written, meant),
        }
    }

    /// The paths by which `from` can name modules.
    fn spellings(&self, from: Option<&Module>) -> Arc<NameIndex> {
        let wesl = from.filter(|from| from.is_wesl());
        self.spellings.get_or(wesl.map(|from| from.place.package), || {
            Arc::new(match wesl {
                Some(_) => {
                    Vec::from_iter(self.iter().filter_map(|module| self.spell(wesl, module)))
                        .iter()
                        .collect()
                }
                None => self.by_name.keys().collect(),
            })
        })
    }

    /// The path by which `from` can name `module`, if there is one.
    pub fn spell(&self, from: Option<&Module>, module: &Module) -> Option<Name> {
        let place = &module.place;
        let sibling = from.filter(|from| from.is_wesl() && from.place.package == place.package);
        match sibling.and(place.paths_in_package().next()) {
            Some(path) => Some(join_path("package", &path)),
            None => self.named(&module.name).contains(&place.file).then(|| module.name.clone()),
        }
    }

    /// The full path for `from` of `item` in a module that declares it: in the one whose path is
    /// most like `near`, and is not `near`.
    pub(super) fn path_to(&self, from: Option<&Module>, item: &str, near: &str) -> Option<String> {
        let is_other =
            |module: &&Module| from.is_none_or(|from| from.place.file != module.place.file);
        let declaring = self.declaring.get_or_init(|| {
            let mut declaring = NameMap::<Vec<FileId>>::default();
            for module in self.iter() {
                module.declared().keys().for_each(|name| {
                    declaring.entry(name.clone()).or_default().push(module.place.file)
                });
            }
            declaring
        });
        let declaring = declaring.get(item)?.iter().map(|&file| self.get(file)).filter(is_other);
        let paths =
            declaring.filter_map(|module| self.spell(from, module)).filter(|path| path != near);
        let best = paths.min_by_key(|path| (strsim::levenshtein(path, near), path.clone()))?;
        Some(format!("{best}::{item}"))
    }
}

/// The path in its package that `from` means by a `path` that starts with `super`, unless that
/// leads past the root.
fn climb(from: &Module, path: &str) -> Option<Name> {
    // A root that is under no include folder stands at the top of its package.
    let own = from.place.paths_in_package().next().unwrap_or_else(|| "main".into());
    let mut segments = Vec::from_iter(own.split_terminator("::"));
    for segment in path.split("::") {
        match segment {
            "super" => drop(segments.pop()?),
            name => segments.push(name),
        }
    }
    Some(segments.join("::").into())
}

/// A file's path with `/`, and with no `.`, nor any `..` that can be resolved.
fn normalized(path: &str) -> Name {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/").into()
}

/// The distinct names and quoted paths that find a module.
fn names_of(module: &Module) -> Vec<Name> {
    let place = &module.place;
    let is_named = place.stated_name.is_some() || module.document.import_path.is_some();
    let mut names = if is_named { vec![module.name.clone()] } else { place.names().collect() };
    let paths = place.include_paths.iter().chain([&place.manifest_path]);
    names.extend(paths.map(|path| Name::from(format!("\"{path}\""))));
    order::sort(&mut names);
    names.dedup();
    names
}

/// The files of each name. Of several, only those stay that end in `.wesl` or that do not, as
/// `wesl` says, if there are any such.
fn preferring(modules: NameMap<Vec<&Module>>, wesl: bool) -> NameMap<Vec<FileId>> {
    let files = |mut modules: Vec<&Module>| {
        let is_preferred = |module: &&Module| module.place.has_wesl_extension() == wesl;
        if modules.iter().any(is_preferred) {
            modules.retain(is_preferred);
        }
        modules.dedup_by_key(|module| module.place.file);
        modules.into_iter().map(|module| module.place.file).collect()
    };
    modules.into_iter().map(|(name, modules)| (name, files(modules))).collect()
}
