//! The modules of a session, found by name.

use crate::base::{Fault, FaultKind, FileId, Name, NameMap, Span, closest};
use crate::front::Module;
use rustc_hash::FxHashMap;

/// Every module that a shader may import.
pub struct Modules {
    /// Each with its place among the modules of a text.
    by_file: FxHashMap<FileId, (Module, u32)>,
    /// By module name, and by quoted path.
    by_name: NameMap<Vec<FileId>>,
}

impl Modules {
    /// Indexes `modules`. No import finds those in `generated`, which drift wrote for a shader.
    pub fn new(modules: Vec<Module>, generated: Vec<Module>) -> Self {
        let mut by_name = NameMap::<Vec<FileId>>::default();
        for module in &modules {
            for name in names_of(module) {
                by_name.entry(name).or_default().push(module.place.file);
            }
        }
        let mut ranked = modules;
        ranked.sort_by(|a, b| {
            (&a.name, &a.place.manifest_path).cmp(&(&b.name, &b.place.manifest_path))
        });
        let all =
            ranked.into_iter().zip(1..).chain(generated.into_iter().map(|module| (module, 0)));
        Self { by_file: all.map(|ranked| (ranked.0.place.file, ranked)).collect(), by_name }
    }

    /// The module of a file that is among them.
    pub fn get(&self, file: FileId) -> &Module {
        &self.by_file[&file].0
    }

    /// A module's place among those of a text.
    pub(super) fn rank(&self, file: FileId) -> u32 {
        self.by_file[&file].1
    }

    /// All of them, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.by_file.values().map(|(module, _)| module)
    }

    /// The files that have this name. More than one is an error for whoever uses it.
    pub fn named(&self, name: &str) -> &[FileId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The one module called `name`. `item` is what is wanted from it, and `at` is blamed.
    pub fn find(&self, name: &str, item: Option<&str>, at: Span) -> Result<FileId, Fault> {
        match self.named(name) {
            [file] => Ok(*file),
            [] => {
                let near = closest(name, self.by_name.keys());
                let near_with_item = near.as_deref().zip(item).filter(|&(near, item)| {
                    self.named(near).iter().any(|&file| self.get(file).declares(item))
                });
                let path = near_with_item.map(|(near, item)| format!("{near}::{item}"));
                let meant = path.or_else(|| self.path_to(item?, name)).or(near);
                Err(Fault::at(at, FaultKind::NoModule(name.into())).did_you_mean(meant))
            }
            files => {
                let paths = files.iter().map(|&file| self.get(file).place.shown_path.clone());
                Err(Fault::at(
                    at,
                    FaultKind::SeveralModules { module: name.into(), paths: paths.collect() },
                ))
            }
        }
    }

    /// The full path of `item` in a module that declares it, the one named most like `near`.
    pub(super) fn path_to(&self, item: &str, near: &str) -> Option<String> {
        let declaring = self.iter().filter(|module| {
            module.declares(item) && self.named(&module.name).contains(&module.place.file)
        });
        let names = declaring.map(|module| module.name.as_str()).filter(|name| *name != near);
        let best = names.min_by_key(|name| (strsim::levenshtein(name, near), *name))?;
        Some(format!("{best}::{item}"))
    }
}

/// The distinct names and quoted paths that find a module.
fn names_of(module: &Module) -> Vec<Name> {
    let paths = module.place.include_paths.iter();
    let is_named = module.place.stated_name.is_some() || module.document.import_path.is_some();
    let mut names = match is_named {
        true => vec![module.name.clone()],
        false => paths.clone().map(|path| Module::name_of_path(path)).collect(),
    };
    let paths = paths.chain([&module.place.manifest_path]);
    names.extend(paths.map(|path| Name::from(format!("\"{path}\""))));
    names.sort();
    names.dedup();
    names
}
