//! The conditions of the source, as conditions on one shader's keys.

use crate::input::manifest::compile_condition;
use drift_compose::base::{FileId, Name};
use drift_compose::front::{Branches, Switches};
use drift_compose::link::Modules;
use drift_types::table::Condition;
use rustc_hash::FxHashMap;

/// A branch of a file, by its index there.
pub(super) type BranchId = (FileId, usize);

/// The branches of the files that one shader reaches.
pub(crate) struct Guards<'a> {
    modules: &'a Modules,
    switches: &'a Switches,
    /// The shader's roots, whose `#define`s reach every module.
    roots: Vec<FileId>,
    files: FxHashMap<FileId, GuardedFile<'a>>,
}

pub(super) struct GuardedFile<'a> {
    pub branches: Branches<'a>,
    /// For each branch, what must hold for it to be live. A test that a `#define` may decide is
    /// left out, so a key may meet this and still not take the branch.
    pub conditions: Vec<Vec<Condition>>,
}

impl<'a> Guards<'a> {
    pub fn new(modules: &'a Modules, switches: &'a Switches, roots: Vec<FileId>) -> Self {
        Self { modules, switches, roots, files: FxHashMap::default() }
    }

    pub(super) fn read(&mut self, file: FileId) -> &GuardedFile<'a> {
        let Self { modules, switches, roots, files } = self;
        files.entry(file).or_insert_with(|| {
            let is_defined = |name: &Name| {
                let mut definers = roots.iter().chain([&file]);
                definers.any(|&file| modules.get(file).document.defines.contains_key(name))
            };
            let branches = Branches::new(&modules.get(file).document);
            let conditions = (0..branches.list.len()).map(|branch| {
                let mut whole = vec![Condition::Constant(true)];
                for (test, must_hold) in branches.tests(Some(branch)) {
                    let mut is_known = true;
                    test.for_each_test(&mut |t| {
                        is_known &= !t.names().any(|n| is_defined(&n.text))
                    });
                    if let Some(steps) = compile_condition(test, switches).filter(|_| is_known) {
                        whole.extend(steps);
                        whole.extend((!must_hold).then_some(Condition::Not));
                        whole.push(Condition::And);
                    }
                }
                whole
            });
            GuardedFile { conditions: conditions.collect(), branches }
        })
    }

    /// A file that has been [read](Self::read).
    pub(super) fn file(&self, file: FileId) -> &GuardedFile<'a> {
        &self.files[&file]
    }

    pub(super) fn condition(&self, (file, branch): BranchId) -> &[Condition] {
        &self.file(file).conditions[branch]
    }

    /// For each branch of `file`, what must hold for it to be live.
    #[cfg(feature = "analysis")]
    pub fn conditions(&mut self, file: FileId) -> &[Vec<Condition>] {
        &self.read(file).conditions
    }

    /// What must hold for the code at `offset` in `file` to be live.
    pub fn condition_at(&mut self, file: FileId, offset: u32) -> Vec<Condition> {
        let file = self.read(file);
        let branch = file.branches.at(offset);
        branch.map_or(vec![Condition::Constant(true)], |branch| file.conditions[branch].clone())
    }
}
