//! Makes of one key a table that holds only that key, so that whatever reads a table reads it too.

use super::shrink::{Outcome, Shrinker};
use super::stored::TableComposer;
use crate::base::{Fault, Span};
use crate::front::{Choice, STAND_IN_PLACEHOLDER, with_stand_in_group};
use crate::link::{ComposedShader, reach};
use crate::reflect::{self, reflect_text};
use drift_types::reflect::{Binding, Resource};
use drift_types::table::{Entry, Interface, Item, Key, Programs, Shader, SourceMap, Table};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::sync::Arc;

/// Why a key does not compile: the fault, its author's file and line, and its condition.
pub type Refusal = String;

impl TableComposer {
    /// A table whose one shader is `shader` of `table`, with only the variant of `key`, or only its
    /// stand-in. The rules must allow the key.
    pub fn program(
        &self,
        (table, shader): (&Table, &Shader),
        key: Key,
        is_stand_in: bool,
    ) -> Result<Table, Refusal> {
        let choose = |key| match is_stand_in {
            true => Choice::stand_in(&shader.features, key),
            false => Choice::variant(shader.features.variant_key(key)),
        };
        let texts = self.valid_texts(shader, choose(key), true).map_err(|faults| {
            let probe = |key| match self.valid_texts(shader, choose(key), false) {
                Ok(_) => Outcome::Gone,
                Err(others) if others.iter().any(|other| other.span == faults[0].span) => {
                    Outcome::Same
                }
                Err(_) => Outcome::Hidden,
            };
            let solver = &shader.features.solver();
            let valid = &shader.checked()[0].keys;
            let term = Shrinker { solver, key, valid, seeds: 1..3, probe: &probe }.shrink(0);
            refusal(table, &faults[0], &term.in_words(&shader.features.features))
        })?;
        let mut made = single((table, shader), choose(key), texts);
        if shader.source_map.is_some() {
            let texts = self.texts(shader, choose(key));
            made.shaders[0].source_map = Some(source_map((table, shader), &texts));
        }
        Ok(made)
    }

    /// Each root's WGSL and interface, or at least one fault.
    fn valid_texts(
        &self,
        shader: &Shader,
        choice: Choice,
        is_exact: bool,
    ) -> Result<Vec<(String, reflect::Interface)>, Vec<Fault>> {
        let check = |text: &ComposedShader| {
            let roots = text.emitted.roots.iter().chain(&text.checked.roots);
            let unsound = reach(roots.filter(|root| !root.is_sound), true);
            let faults = unsound.iter().flat_map(|decl| &decl.faults);
            let faults = Vec::from_iter(text.faults.iter().chain(faults).cloned());
            if !faults.is_empty() {
                return Err(faults);
            }
            let wgsl = text.wgsl(|_| true);
            let interface = reflect_text(text, &wgsl, is_exact).map_err(|mut fault| {
                if let Some(at) = fault.span {
                    let owners = text.decls.iter().filter(|d| d.declaration.span().contains(at));
                    fault
                        .labels
                        .extend(owners.flat_map(|d| d.hidden_members(at, &self.session.modules)));
                }
                vec![fault]
            })?;
            Ok((with_stand_in_group(&wgsl, shader.stand_in_group).into_owned(), interface))
        };
        self.texts(shader, choice).iter().map(|text| check(text)).collect()
    }
}

/// The map of a shader that has each of `texts` as one item.
fn source_map((table, shader): (&Table, &Shader), texts: &[Arc<ComposedShader>]) -> SourceMap {
    let (mut map, mut line_ends) = (SourceMap::default(), FxHashMap::default());
    for text in texts {
        let tokens = text.places(shader.stand_in_group).into_iter().map(|(offset, span)| {
            let module = &table.sources.modules[span.file.0 as usize];
            let ends = line_ends.entry(span.file).or_insert_with(|| {
                Vec::from_iter(module.text.match_indices('\n').map(|(at, _)| at as u32))
            });
            (offset, &module.shown_path, ends.partition_point(|&end| end < span.start) as u32 + 1)
        });
        let marks = map.marks(tokens);
        map.forms.push(vec![marks]);
    }
    map
}

fn refusal(table: &Table, fault: &Fault, condition: &str) -> Refusal {
    let place = |span: Span| {
        let module = &table.sources.modules[span.file.0 as usize];
        let before = module.text.bytes().take(span.start as usize);
        format!("{}:{}", module.shown_path, before.filter(|&byte| byte == b'\n').count() + 1)
    };
    let mut words = fault.span.map(|span| place(span) + ": ").unwrap_or_default();
    _ = write!(words, "{}", fault.kind);
    for (span, label) in fault.labels.iter().filter(|(_, label)| !label.is_empty()) {
        _ = write!(words, "\n  {}: {label}", place(*span));
    }
    if !condition.is_empty() {
        _ = write!(words, "\n  it fails when {condition}");
    }
    words
}

fn single(
    (table, shader): (&Table, &Shader),
    choice: Choice,
    texts: Vec<(String, reflect::Interface)>,
) -> Table {
    let (mut made, count) = (Table::default(), texts.len() as u32);
    let mut only = Shader {
        name: shader.name.clone(),
        features: shader.features.clone(),
        stand_in_group: shader.stand_in_group,
        texts: (0..count).collect(),
        ..Shader::default()
    };
    for (text, (wgsl, found)) in (0..).zip(texts) {
        made.declarations.push(wgsl);
        only.items.push(Item { column: text, forms: vec![text] });
        only.columns.push((0..count).map(|other| u32::from(other == text)).collect());
        let mut interface = Interface::default();
        for (entry_point, used) in found.entries {
            let used = used.into_iter().filter(|binding| binding.group != STAND_IN_PLACEHOLDER);
            let used = used.map(|binding| with_facts(binding, (table, shader)));
            let bindings = used.map(|binding| push(&mut made.bindings, binding)).collect();
            let entry_point = push(&mut made.entry_points, entry_point);
            interface.entries.push(push(&mut only.entries, Entry { entry_point, bindings }));
        }
        interface
            .overrides
            .extend(found.overrides.into_iter().map(|o| push(&mut made.overrides, o)));
        only.interfaces.push(interface);
    }
    let programs =
        Programs { keys: vec![choice.key], texts: vec![0], vertex_texts: (1..count).collect() };
    *(if choice.is_stand_in { &mut only.stand_ins } else { &mut only.variants }) = programs;
    made.shaders.push(only);
    made
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

/// Adds what the manifest states of a binding, as the build did for the same variable.
fn with_facts(mut binding: Binding, (table, shader): (&Table, &Shader)) -> Binding {
    let uses = shader.on_demand.iter().flat_map(|demand| &demand.uses);
    let known = uses.flat_map(|entry| &entry.bindings).map(|&at| &table.bindings[at as usize]);
    let namesakes = known.filter(|known| {
        (known.group, known.binding, &known.name) == (binding.group, binding.binding, &binding.name)
    });
    for known in Vec::from_iter(namesakes) {
        binding.stated_visibility = known.stated_visibility;
        if known.wgsl_type == binding.wgsl_type {
            binding.count = known.count;
        }
        match (&mut binding.resource, &known.resource) {
            (
                Resource::Buffer { dynamic_offset, .. },
                Resource::Buffer { dynamic_offset: stated, .. },
            ) => {
                *dynamic_offset = *stated;
            }
            (resource, stated) if known.wgsl_type == binding.wgsl_type => {
                resource.clone_from(stated)
            }
            _ => {}
        }
    }
    binding
}
