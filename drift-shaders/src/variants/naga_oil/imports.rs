//! The files that naga_oil must be given for one root.

use crate::base::{limits, unwind};
use crate::input::Project;
use drift_compose::base::limits::IMPORT_DEPTH;
use drift_compose::base::{Fault, FaultKind, FileId, Span};
use drift_compose::link::Modules;
use indexmap::IndexMap;
use naga_oil::compose::{Composer, get_preprocessor_data};

/// A root, and all that it imports in any branch, as naga_oil reads the imports.
pub(super) struct Imports<'a> {
    pub project: &'a Project,
    pub root: FileId,
    /// By the name that imports it, each after those that it imports. naga_oil wants even a module
    /// that only a dead branch names, so one that is no file, or several, counts as empty.
    pub modules: IndexMap<String, Option<FileId>>,
}

impl<'a> Imports<'a> {
    pub fn of(project: &'a Project, root: FileId) -> Result<Self, Fault> {
        let mut imports = Self { project, root, modules: IndexMap::new() };
        imports.add_imports(root, &mut Vec::new(), &mut Vec::new())?;
        Ok(imports)
    }

    pub fn text(&self, file: FileId) -> &'a str {
        &self.project.sources.get(file).text
    }

    /// The root, and the files of the modules.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        [self.root].into_iter().chain(self.modules.values().flatten().copied())
    }

    /// The module that a name in naga_oil's result is from, if not the root, and its name there.
    pub fn undecorate<'n>(&self, name: &'n str) -> (Option<(&str, Option<FileId>)>, &'n str) {
        let found = self.modules.iter().find_map(|(module, &file)| {
            Some((
                (module.as_str(), file),
                name.strip_suffix(&Composer::decorated_name(Some(module), ""))?,
            ))
        });
        found.map_or((None, name), |(module, item)| (Some(module), item))
    }

    /// Adds what `file` imports, and returns how many paths of imports start at it. `open` holds
    /// its importers, and `paths` that number for each of `self.modules`.
    fn add_imports(
        &mut self,
        file: FileId,
        open: &mut Vec<FileId>,
        paths: &mut Vec<u64>,
    ) -> Result<u64, Fault> {
        let modules: &Modules = self.project.modules();
        let (module, start) = (modules.get(file), Span::new(file, 0..0));
        self.project.sources.get(file).fault().map_or(Ok(()), Err)?;
        if module.is_wesl() {
            let fault = Fault::at(start, "this file is WESL, which naga_oil cannot compose");
            return Err(fault.help("let drift compose the shaders that use it"));
        }
        if let Some(first) = open.iter().position(|&importer| importer == file) {
            let cycle =
                open[first..].iter().chain([&file]).map(|&file| modules.get(file).name.clone());
            return Err(Fault::at(start, FaultKind::ImportCycle(cycle.collect())));
        }
        if open.len() >= IMPORT_DEPTH {
            return Err(Fault::past_limit(
                start,
                "this chain of imports is too deep",
                IMPORT_DEPTH,
            ));
        }
        open.push(file);
        let mut total = 1;
        // A file that naga_oil cannot read has no imports here, and fails when it is composed.
        for import in unwind::guard(|| get_preprocessor_data(self.text(file)).1).unwrap_or_default()
        {
            let name = import.import;
            if !self.modules.contains_key(&name) {
                let found = match modules.meant_by(module, &name) {
                    &[only] => Some(only),
                    _ => None,
                };
                let own = found.map_or(Ok(1), |found| self.add_imports(found, open, paths))?;
                paths.extend(self.modules.insert(name.clone(), found).is_none().then_some(own));
            }
            total += self.modules.get_index_of(&name).map_or(0, |index| paths[index]);
            if total > limits::NAGA_OIL_IMPORT_PATHS {
                let what = "too many paths of imports start here for naga_oil, which walks each";
                return Err(Fault::past_limit(start, what, limits::NAGA_OIL_IMPORT_PATHS));
            }
        }
        open.pop();
        Ok(total)
    }
}
