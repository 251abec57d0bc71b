//! Runs naga_oil for each variant of one root.

use super::errors::fault_of;
use super::hazards::Hazards;
use super::imports::Imports;
use super::write::write;
use crate::base::unwind;
use crate::input::Project;
use drift_compose::base::{Fault, FaultKind, NameSet, Span, lock};
use drift_compose::front::{Choice, Value};
use drift_compose::link::{ComposedShader, Composer, ForeignText, Root, Supplies, reach};
use drift_types::table::Key;
use naga_oil::compose::{
    self as oil, ComposableModuleDescriptor, NagaModuleDescriptor, ShaderDefValue,
};
use oil_naga::valid::Capabilities;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Composes with naga_oil, and hands each result to drift's composer of the same root.
pub(in crate::variants) struct NagaOil<'a> {
    composer: &'a Composer,
    tree: Result<Tree<'a>, Fault>,
}

struct Tree<'a> {
    imports: Imports<'a>,
    hazards: Hazards,
    /// One of drift's composers for each file, to hold it to the limits before naga_oil sees it.
    guards: Vec<Composer>,
    /// The names that an `#ifdef` or an `#ifndef` tests. To naga_oil, `false` is defined too.
    tested_for_definition: NameSet,
    /// Composers that have the modules, and that no thread is using.
    idle: Mutex<Vec<oil::Composer>>,
}

impl<'a> NagaOil<'a> {
    pub fn new(project: &'a Project, composer: &'a Composer) -> Self {
        let tree = Imports::of(project, composer.root().file).map(|imports| {
            let lines = imports.files().flat_map(|file| imports.text(file).lines());
            let tests = lines.filter_map(|line| line.trim_start().strip_prefix('#'));
            let names =
                tests.filter_map(|test| test.split_once("ifdef").or(test.split_once("ifndef")));
            let names =
                names.filter_map(|(_, rest)| rest.split_whitespace().next()).map(Into::into);
            Tree {
                tested_for_definition: names.collect(),
                hazards: Hazards::of(&imports),
                guards: imports
                    .files()
                    .map(|file| {
                        Composer::new(Root {
                            file,
                            supplies: Supplies::AllStages,
                            ..composer.root().clone()
                        })
                    })
                    .collect(),
                idle: Mutex::default(),
                imports,
            }
        });
        Self { composer, tree }
    }

    pub fn compose(&self, choice: Choice) -> Arc<ComposedShader> {
        let refuse = |faults| self.composer.adopt(choice, Err(faults));
        let tree = match &self.tree {
            Ok(tree) => tree,
            Err(fault) => return refuse(vec![fault.clone()]),
        };
        let past_limits = tree.past_limits(choice);
        if !past_limits.is_empty() {
            return refuse(past_limits);
        }
        let composed = self
            .defs(tree, choice.key)
            .map_err(|fault| vec![fault])
            .and_then(|defs| tree.compose(defs));
        let text = match composed {
            Ok(text) => self.composer.adopt(choice, Ok(&text)),
            Err(faults) => return refuse(faults),
        };
        let changed = tree.hazards.in_text(&text);
        if changed.is_empty() { text } else { refuse(changed) }
    }

    /// The defs of a variant. A value that naga_oil has no def for is a fault if a file reads it.
    fn defs(&self, tree: &Tree<'_>, key: Key) -> Result<HashMap<String, ShaderDefValue>, Fault> {
        let (switches, modules) = (&self.composer.root().switches, tree.imports.project.modules());
        let mut defs = HashMap::new();
        for name in switches.symbols.keys() {
            let def = match switches.value(name, key) {
                None | Some(Value::Off) => continue,
                Some(Value::Bool(false)) if tree.tested_for_definition.contains(name) => continue,
                Some(Value::Bool(flag)) => Some(ShaderDefValue::Bool(flag)),
                Some(Value::Number(text)) => text
                    .parse()
                    .map(ShaderDefValue::Int)
                    .or(text.parse().map(ShaderDefValue::UInt))
                    .ok(),
                Some(Value::Named { .. }) => None,
            };
            let reader = || {
                tree.imports
                    .files()
                    .find(|&file| modules.get(file).document.mentions.contains(name))
            };
            match def {
                Some(def) => drop(defs.insert(name.to_string(), def)),
                None => {
                    let Some(file) = reader() else { continue };
                    let start = tree.imports.text(file).find(name.as_str()).unwrap_or(0);
                    let message = format!(
                        "naga_oil cannot be given `{name}`: its defs are bools and 32-bit integers"
                    );
                    let help = "for a named value, test its flag, as in `#ifdef MODE_TOON`";
                    return Err(
                        Fault::at(Span::new(file, start..start + name.len()), message).help(help)
                    );
                }
            }
        }
        Ok(defs)
    }
}

impl Tree<'_> {
    /// The faults of input that would exhaust naga's stack or memory.
    fn past_limits(&self, choice: Choice) -> Vec<Fault> {
        let mut faults = Vec::new();
        for text in self.guards.iter().map(|guard| guard.compose(choice)) {
            let unsound =
                text.emitted.roots.iter().chain(&text.checked.roots).filter(|decl| !decl.is_sound);
            let all =
                reach(unsound, false).into_iter().flat_map(|decl| &decl.faults).chain(&text.faults);
            faults.extend(
                all.filter(|fault| matches!(*fault.kind, FaultKind::PastLimit { .. })).cloned(),
            );
        }
        faults
    }

    fn compose(
        &self,
        shader_defs: HashMap<String, ShaderDefValue>,
    ) -> Result<ForeignText, Vec<Fault>> {
        let imports = &self.imports;
        let attempt = || {
            let idle = lock(&self.idle).pop();
            let mut composer = idle.map_or_else(|| self.new_composer(), Ok)?;
            let root = NagaModuleDescriptor {
                source: imports.text(imports.root),
                shader_defs,
                ..Default::default()
            };
            let module = composer
                .make_naga_module(root)
                .map_err(|error| fault_of(&error, &composer, imports, imports.root));
            // A panic never comes this far, so a composer that it has left broken is dropped.
            lock(&self.idle).push(composer);
            write(module?, imports)
        };
        let fault = match unwind::guard(attempt) {
            Ok(Ok(text)) => return Ok(text),
            Ok(Err(fault)) => fault,
            Err(cause) => {
                let fault =
                    Fault::at(Span::new(imports.root, 0..0), "naga_oil fails on this shader");
                fault.note(format!("it says: {cause}"))
            }
        };
        Err(self.hazards.explaining(fault))
    }

    fn new_composer(&self) -> Result<oil::Composer, Fault> {
        let mut composer = oil::Composer::default().with_capabilities(Capabilities::all());
        for (name, &file) in &self.imports.modules {
            let source = file.map_or("", |file| self.imports.text(file));
            let module = ComposableModuleDescriptor {
                source,
                as_name: Some(name.clone()),
                ..Default::default()
            };
            if let Err(error) = composer.add_composable_module(module).map(drop) {
                return Err(fault_of(
                    &error,
                    &composer,
                    &self.imports,
                    file.unwrap_or(self.imports.root),
                ));
            }
        }
        Ok(composer)
    }
}
