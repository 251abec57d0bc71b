//! Composes the variants of one root file.

use super::composed::ComposedShader;
use super::foreign::ForeignText;
use super::graph::{ItemRef, ModuleGraph, ModuleIndex};
use super::root::Root;
use super::store::Store;
use super::walk::{walk, walk_item};
use crate::base::{Fault, FileId, Span, lock};
use crate::front::{Choice, Defines};
use drift_types::table::Key;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// Trying more masks than this would cost as much as a walk.
const MOST_MASKS: usize = 32;

/// Composes the variants of one root file, on any number of threads. It remembers what it has made
/// until it is dropped.
pub struct Composer {
    store: Store,
    walked: Mutex<Walked>,
}

/// Finished walks, by the features that they read. A choice that agrees on those needs no walk.
#[derive(Default)]
struct Walked {
    masks: Vec<Key>,
    texts: FxHashMap<(Key, Choice), Arc<ComposedShader>>,
}

impl Composer {
    /// A composer that has made nothing yet.
    pub fn new(root: Root) -> Self {
        Self { store: Store::new(root), walked: Mutex::default() }
    }

    /// What it composes from.
    pub fn root(&self) -> &Root {
        &self.store.root
    }

    /// The text of a variant or a stand-in. Its faults are in it.
    pub fn compose(&self, choice: Choice) -> Arc<ComposedShader> {
        let seen = |mask| (mask, choice.seen_through(mask));
        let walked = lock(&self.walked);
        if let Some(text) = walked.masks.iter().find_map(|&mask| walked.texts.get(&seen(mask))) {
            return text.clone();
        }
        drop(walked);

        let (mut graph, fault) = self.graph(choice);
        let text = match fault {
            Some(fault) => self.store.failed(vec![fault]),
            None => walk(&mut graph),
        };
        self.remember(choice, graph.features_read(), text)
    }

    /// A text whose one root is what `file` declares as `name`, or none if it has no such item. It
    /// is reached as if the root file imported `file` and then `imports`, with their replacements.
    pub fn compose_item(
        &self,
        choice: Choice,
        (file, name): (FileId, &str),
        imports: &[FileId],
    ) -> Arc<ComposedShader> {
        let (mut graph, fault) = self.graph(choice);
        let mut load = |file| graph.load_late(ModuleIndex::ROOT, file, Span::new(file, 0..0)).ok();
        let module = load(file).filter(|_| imports.iter().all(|&other| load(other).is_some()));
        let (Some(module), None) = (module, &fault) else {
            let too_deep = || Fault::new("the module's chain of imports is too deep".to_owned());
            return self.store.failed(vec![fault.unwrap_or_else(too_deep)]);
        };
        graph[module].is_reached = true;
        let item = graph[module].module.by_name.get(name).map(|&item| ItemRef { module, item });
        walk_item(&mut graph, item)
    }

    /// The text of a variant that another composer has made, or has failed to make.
    pub fn adopt(
        &self,
        choice: Choice,
        text: Result<&ForeignText, Vec<Fault>>,
    ) -> Arc<ComposedShader> {
        let module = text.and_then(|text| text.to_module(self.root()).map_err(|fault| vec![fault]));
        let text = match module {
            Ok(module) => walk(&mut ModuleGraph::new(&self.store, choice, Arc::new(module)).0),
            Err(faults) => self.store.failed(faults),
        };
        self.remember(choice, Key::MAX, text)
    }

    /// Notes that `text` serves each choice that agrees with `choice` in the bits of `mask`.
    fn remember(
        &self,
        choice: Choice,
        mask: Key,
        text: Arc<ComposedShader>,
    ) -> Arc<ComposedShader> {
        let mut walked = lock(&self.walked);
        if !walked.masks.contains(&mask) && walked.masks.len() < MOST_MASKS {
            walked.masks.push(mask);
        }
        walked.texts.insert((mask, choice.seen_through(mask)), text.clone());
        text
    }

    fn graph(&self, choice: Choice) -> (ModuleGraph<'_>, Option<Fault>) {
        let root = self.store.module(self.store.root.file, true, choice, &Defines::new());
        ModuleGraph::new(&self.store, choice, root)
    }

    /// The files through which `choice` comes to import `file`, from the root to `file` itself.
    pub fn import_chain(&self, choice: Choice, file: FileId) -> Option<Vec<FileId>> {
        let (mut graph, fault) = self.graph(choice);
        if fault.is_none() {
            walk(&mut graph);
        }
        graph.import_chain(file)
    }

    /// The bits of the features that the files of any variant so far mention.
    pub fn features_read(&self) -> Key {
        lock(&self.walked).texts.keys().fold(0, |all, (mask, _)| all | mask)
    }
}
