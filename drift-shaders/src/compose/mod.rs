//! From a root file and a key to the declarations of that variant.
//!
//! Work is shared at three levels. A [`Form`] is one file under the values of the features that it
//! mentions. A [`Node`] is one declaration with all that it reaches. A [`Unit`] is the nodes of
//! one text. Equal ones are made once, so a variant costs only a walk over its declarations.

mod form;
mod generated;
mod link;
mod miss;
mod names;
mod node;
mod oil;
mod replace;
mod setting;
mod unit;
mod walk;

pub(crate) use form::Parsed;
pub(crate) use generated::{STAND_IN_PLACEHOLDER, generated_module, literal};
pub(crate) use node::{Edge, Node, Order, reach};
pub(crate) use unit::{Directives, Scope, Unit};

use crate::cache::Ledgers;
use crate::diagnostic::{Fault, FileId};
use crate::manifest::Switches;
use crate::memo::{Digest, Memo, lock};
use crate::project::Project;
use crate::syntax::Defines;
use drift_types::table::Key;
use form::Form;
use names::Names;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use ustr::Ustr;
use walk::Walk;

/// What all the composers of one build share.
pub(crate) struct Workshop<'a> {
    pub project: &'a Project,
    pub ledgers: &'a Ledgers,
    declarations: Memo<Digest, Result<Arc<Parsed>, Fault>>,
    predeclared: Memo<Ustr, bool>,
    /// The order of a function's replacements, by the imports that lead to them.
    orders: Memo<Digest, Result<Vec<usize>, String>>,
    next_id: AtomicU32,
}

impl<'a> Workshop<'a> {
    pub fn new(project: &'a Project, ledgers: &'a Ledgers) -> Self {
        let (declarations, predeclared, orders, next_id) = Default::default();
        Self { project, ledgers, declarations, predeclared, orders, next_id }
    }

    /// Ids depend on the timing of threads, so nothing may be ordered by them.
    fn new_id(&self) -> u32 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    fn is_predeclared(&self, word: Ustr) -> bool {
        self.predeclared.get_or(word, || crate::syntax::words::is_predeclared(&word))
    }
}

/// What a root file supplies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    AllStages,
    /// The `source` of a shader that has a `vertex`.
    AllButVertex,
    Vertex,
    /// The bindings of a named group.
    Group,
}

/// A variant, or the stand-in for the variants that agree with `key` in all but dynamic features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub key: Key,
    pub is_stand_in: bool,
    /// The bits of the features that a stand-in reads at run time.
    pub live: Key,
    /// The values of its other dynamic features, each of which the rules leave only one.
    pub fixed: Key,
}

impl Choice {
    pub fn variant(key: Key) -> Self {
        Self { key, is_stand_in: false, live: 0, fixed: 0 }
    }

    /// What is left of it for code that reads only the features in `mask`.
    fn seen_through(self, mask: Key) -> Self {
        Self { live: self.live & mask, ..Self::variant((self.key | self.fixed) & mask) }
    }
}

/// Composes the variants of one root file.
pub(crate) struct Composer<'a> {
    workshop: &'a Workshop<'a>,
    switches: &'a Switches,
    root: FileId,
    root_is_plain: bool,
    role: Role,
    generated: Option<FileId>,
    names: Names<'a>,
    /// For each file, the bits of the features that it mentions.
    masks: Memo<FileId, Key>,
    forms: Memo<(FileId, Choice, Defines), Arc<Form>>,
    kept_items: AtomicUsize,
    nodes: Memo<Digest, Arc<Node>>,
    scopes: Memo<Digest, Arc<Scope>>,
    directives: Memo<Vec<u32>, Arc<Directives>>,
    units: Memo<Digest, Arc<Unit>>,
    walked: Mutex<Walked>,
}

/// Finished walks, by the features that they read. A choice that agrees on those needs no walk.
#[derive(Default)]
struct Walked {
    masks: Vec<Key>,
    units: FxHashMap<(Key, Choice), Arc<Unit>>,
}

impl<'a> Composer<'a> {
    pub fn new(
        workshop: &'a Workshop<'a>,
        switches: &'a Switches,
        root: FileId,
        role: Role,
        generated: Option<FileId>,
    ) -> Self {
        Self {
            workshop,
            switches,
            root,
            root_is_plain: workshop.project.modules.get(root).document.is_plain_wgsl(),
            role,
            generated,
            names: Names::new(workshop, &switches.set, root, generated),
            masks: Memo::default(),
            forms: Memo::default(),
            kept_items: AtomicUsize::new(0),
            nodes: Memo::default(),
            scopes: Memo::default(),
            directives: Memo::default(),
            units: Memo::default(),
            walked: Mutex::default(),
        }
    }

    pub fn compose(&self, choice: Choice) -> Arc<Unit> {
        /// Trying more than this would cost as much as the walk.
        const MOST_MASKS: usize = 32;

        let seen = |mask| (mask, choice.seen_through(mask));
        let walked = lock(&self.walked);
        if let Some(unit) = walked.masks.iter().find_map(|&mask| walked.units.get(&seen(mask))) {
            return unit.clone();
        }
        drop(walked);

        let mut walk = Walk::new(self, choice);
        let unit = walk.unit();
        let mask = walk.features_read();
        let mut walked = lock(&self.walked);
        if !walked.masks.contains(&mask) && walked.masks.len() < MOST_MASKS {
            walked.masks.push(mask);
        }
        walked.units.insert(seen(mask), unit.clone());
        unit
    }

    /// The files through which `choice` comes to import `file`, from the root to `file` itself.
    pub fn import_chain(&self, choice: Choice, file: FileId) -> Option<Vec<FileId>> {
        let mut walk = Walk::new(self, choice);
        walk.unit();
        walk.import_chain(file)
    }

    /// The bits of the features that the files of any variant so far mention.
    pub fn features_read(&self) -> Key {
        lock(&self.walked).units.keys().fold(0, |all, (mask, _)| all | mask)
    }
}
