//! The reflection of each text: its entry points, their bindings, and its overrides.

use super::Packer;
use super::bindings::{collision, misfiltered};
use crate::compose::{Node, Unit, reach};
use crate::diagnostic::Fault;
use crate::job::Job;
use crate::manifest::ShaderSpec;
use crate::syntax::DeclarationKind;
use crate::verify::Facts;
use drift_types::table::{Entry, Interface, NamedGroup};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

type Indexed = Result<u32, Rc<[Fault]>>;

pub(super) struct Interfaces<'a> {
    job: &'a Job<'a>,
    spec: &'a ShaderSpec,
    named: &'a [(u32, NamedGroup)],
    interfaces: IndexSet<Interface>,
    entries: IndexSet<Entry>,
    by_unit: FxHashMap<u32, Indexed>,
    /// By a node's id. What an entry point requires depends on the directives too.
    by_entry_point: FxHashMap<(u32, u128), Indexed>,
    by_variable: FxHashMap<u32, Option<Result<u32, Fault>>>,
}

impl<'a> Interfaces<'a> {
    pub fn new(job: &'a Job<'a>, spec: &'a ShaderSpec, named: &'a [(u32, NamedGroup)]) -> Self {
        let (interfaces, entries, by_unit, by_entry_point, by_variable) = Default::default();
        Self { job, spec, named, interfaces, entries, by_unit, by_entry_point, by_variable }
    }

    pub fn into_lists(self) -> (Vec<Interface>, Vec<Entry>) {
        (self.interfaces.into_iter().collect(), self.entries.into_iter().collect())
    }

    /// The index of a valid text's interface.
    pub fn of(&mut self, unit: &Unit, packer: &mut Packer<'_>) -> Indexed {
        if let Some(known) = self.by_unit.get(&unit.id) {
            return known.clone();
        }
        let (mut interface, mut faults) = (Interface::default(), Vec::new());
        for node in unit.entry_points() {
            let key = (node.id, unit.emitted.directives.digest);
            let entry = self.by_entry_point.get(&key).cloned();
            let entry = entry.unwrap_or_else(|| self.entry(unit, node, packer));
            match self.by_entry_point.entry(key).or_insert(entry) {
                Ok(entry) => interface.entries.push(*entry),
                Err(found) => faults.extend_from_slice(found),
            }
        }

        let mut ids = BTreeMap::<u16, &Node>::new();
        for node in unit.nodes.iter().filter(|node| node.parsed.kind == DeclarationKind::Override) {
            let Facts::Override(found) = packer.verdicts.facts(unit, node) else { continue };
            interface.overrides.push(packer.pools.overrides.insert_full(found.clone()).0 as u32);
            if let Some((id, other)) = found.id.and_then(|id| Some((id, ids.insert(id, node)?))) {
                let message = format!("`{}` and `{}` both have @id({id})", other.name, node.name);
                let fault = Fault::at(node.parsed.name.span, message);
                faults.push(fault.label(other.parsed.name.span, "this is the other"));
            }
        }
        let indexed = match faults.is_empty() {
            true => Ok(self.interfaces.insert_full(interface).0 as u32),
            false => Err(faults.into()),
        };
        self.by_unit.entry(unit.id).or_insert(indexed).clone()
    }

    /// An entry point uses each variable that it can reach, as WGSL defines it.
    fn entry(&mut self, unit: &Unit, node: &Arc<Node>, packer: &mut Packer<'_>) -> Indexed {
        let (mut slots, mut faults) = (BTreeMap::new(), Vec::new());
        for variable in reach([node], false) {
            match self.variable(unit, variable, packer) {
                None => {}
                Some(Err(fault)) => faults.push(fault),
                Some(Ok(index)) => {
                    let Some((binding, _)) = packer.pools.bindings.get_index(index as usize) else {
                        continue;
                    };
                    let earlier = slots.insert((binding.group, binding.binding), (index, variable));
                    faults.extend(earlier.map(|(_, other)| collision([other, variable], binding)));
                }
            }
        }
        match packer.verdicts.facts(unit, node) {
            Facts::EntryPoint { entry_point: found, samplings } if faults.is_empty() => {
                let declared = |slot| packer.pools.bindings.get_index(slots.get(slot)?.0 as usize);
                let pairs = samplings
                    .iter()
                    .filter_map(|[texture, sampler]| declared(texture).zip(declared(sampler)));
                packer
                    .report
                    .warnings
                    .extend(pairs.filter_map(|(texture, sampler)| misfiltered(texture, sampler)));
                let (entry_point, _) =
                    packer.pools.entry_points.insert_full(found.clone(), node.parsed.name.span);
                let bindings = slots.into_values().map(|(index, _)| index).collect();
                Ok(self.entries.insert_full(Entry { entry_point: entry_point as u32, bindings }).0
                    as u32)
            }
            _ => Err(faults.into()),
        }
    }

    /// The index of a node's binding, if it has one that the user supplies.
    fn variable(
        &mut self,
        unit: &Unit,
        node: &Node,
        packer: &mut Packer<'_>,
    ) -> Option<Result<u32, Fault>> {
        if node.parsed.kind != (DeclarationKind::Variable { is_bound: true })
            || Some(node.parsed.name.span.file) == self.job.plan.generated
        {
            return None;
        }
        let find = || {
            let binding = packer.reflected(unit, node)?;
            let named = self.named.iter().find(|(_, group)| group.index == binding.group);
            let group = named.map(|(_, group)| &packer.project.manifest.groups[&group.name]);
            if let Some((stated, (_, named))) = self.spec.bindings.get(&binding.name).zip(named) {
                let message = format!("`{}` is in the named group `{}`", binding.name, named.name);
                return Some(Err(
                    Fault::at(stated.span, message).help("state its facts under that group")
                ));
            }
            let stated = group.map_or(&self.spec.bindings, |group| &group.bindings);
            Some(packer.add_binding(binding, node, stated, group))
        };
        self.by_variable.entry(node.id).or_insert_with(find).clone()
    }
}
