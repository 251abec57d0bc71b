//! The reflection of each text: its entry points, their bindings, and its overrides.

use super::bindings::{collision, misfiltered};
use super::packer::Packer;
use crate::input::manifest::ShaderSpec;
use crate::variants::Job;
use drift_compose::base::{ComposedId, Digest, Fault, LinkedId, Span};
use drift_compose::front::DeclarationKind;
use drift_compose::link::{ComposedShader, LinkedDecl, reach};
use drift_compose::reflect::Reflection;
use drift_types::order;
use drift_types::table::{Entry, Interface, NamedGroup};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::sync::Arc;

type Indexed = Result<u32, Rc<[Fault]>>;

pub(super) struct Interfaces<'a> {
    job: &'a Job<'a>,
    spec: &'a ShaderSpec,
    named: &'a [(u32, NamedGroup)],
    interfaces: IndexSet<Interface>,
    entries: IndexSet<Entry>,
    by_text: FxHashMap<ComposedId, Indexed>,
    /// What an entry point requires depends on the directives too.
    by_entry_point: FxHashMap<(LinkedId, Digest), Indexed>,
    by_variable: FxHashMap<LinkedId, Option<Result<u32, Fault>>>,
    /// For each binding, the names of the variables that are it.
    pub sites: FxHashMap<u32, FxHashSet<Span>>,
}

impl<'a> Interfaces<'a> {
    pub fn new(job: &'a Job<'a>, spec: &'a ShaderSpec, named: &'a [(u32, NamedGroup)]) -> Self {
        let (interfaces, entries, by_text, by_entry_point, by_variable, sites) = Default::default();
        Self { job, spec, named, interfaces, entries, by_text, by_entry_point, by_variable, sites }
    }

    pub fn into_lists(self) -> (Vec<Interface>, Vec<Entry>) {
        (self.interfaces.into_iter().collect(), self.entries.into_iter().collect())
    }

    /// The index of a valid text's interface.
    pub fn of(&mut self, text: &ComposedShader, packer: &mut Packer<'_>) -> Indexed {
        if let Some(known) = self.by_text.get(&text.id) {
            return known.clone();
        }
        let (mut interface, mut faults) = (Interface::default(), Vec::new());
        for decl in text.entry_points() {
            let key = (decl.id, text.emitted.directives.digest);
            let entry = self.by_entry_point.get(&key).cloned();
            let entry = entry.unwrap_or_else(|| self.entry(text, decl, packer));
            match self.by_entry_point.entry(key).or_insert(entry) {
                Ok(entry) => interface.entries.push(*entry),
                Err(found) => faults.extend_from_slice(found),
            }
        }

        let mut ids = FxHashMap::<u16, &LinkedDecl>::default();
        for decl in text.decls.iter().filter(|decl| decl.kind() == DeclarationKind::Override) {
            let Reflection::Override(found) = packer.verdicts.reflection(text, decl) else {
                continue;
            };
            interface.overrides.push(packer.pools.overrides.insert_full(found.clone()).0 as u32);
            if let Some((id, other)) = found.id.and_then(|id| Some((id, ids.insert(id, decl)?))) {
                let message = format!("`{}` and `{}` both have @id({id})", other.name, decl.name);
                let fault = Fault::at(decl.name_span(), message);
                faults.push(fault.label(other.name_span(), "this is the other"));
            }
        }
        let indexed = match faults.is_empty() {
            true => Ok(self.interfaces.insert_full(interface).0 as u32),
            false => Err(faults.into()),
        };
        self.by_text.entry(text.id).or_insert(indexed).clone()
    }

    /// An entry point uses each variable that it can reach, as WGSL defines it.
    fn entry(
        &mut self,
        text: &ComposedShader,
        decl: &Arc<LinkedDecl>,
        packer: &mut Packer<'_>,
    ) -> Indexed {
        let (mut slots, mut faults) = (FxHashMap::default(), Vec::new());
        for variable in reach([decl], false) {
            match self.variable(text, variable, packer) {
                None => {}
                Some(Err(fault)) => faults.push(fault),
                Some(Ok(index)) => {
                    self.sites.entry(index).or_default().insert(variable.name_span());
                    let Some((binding, _)) = packer.pools.bindings.get_index(index as usize) else {
                        continue;
                    };
                    let earlier = slots.insert((binding.group, binding.binding), (index, variable));
                    faults.extend(earlier.map(|(_, other)| collision([other, variable], binding)));
                }
            }
        }
        match packer.verdicts.reflection(text, decl) {
            Reflection::EntryPoint { entry_point: found, samplings } if faults.is_empty() => {
                let declared = |slot| packer.pools.bindings.get_index(slots.get(slot)?.0 as usize);
                let pairs = samplings
                    .iter()
                    .filter_map(|[texture, sampler]| declared(texture).zip(declared(sampler)));
                packer
                    .report
                    .warnings
                    .extend(pairs.filter_map(|(texture, sampler)| misfiltered(texture, sampler)));
                let (entry_point, _) =
                    packer.pools.entry_points.insert_full(found.clone(), decl.name_span());
                let bindings = order::by_key(slots).into_iter().map(|(_, (at, _))| at).collect();
                Ok(self.entries.insert_full(Entry { entry_point: entry_point as u32, bindings }).0
                    as u32)
            }
            _ => Err(faults.into()),
        }
    }

    /// The index of a declaration's binding, if it has one that the user supplies.
    fn variable(
        &mut self,
        text: &ComposedShader,
        decl: &LinkedDecl,
        packer: &mut Packer<'_>,
    ) -> Option<Result<u32, Fault>> {
        if decl.kind() != (DeclarationKind::Variable { is_bound: true })
            || Some(decl.declaration.file()) == self.job.plan.generated
        {
            return None;
        }
        let find = || {
            let binding = packer.reflected(text, decl)?;
            let named = self.named.iter().find(|(_, group)| group.index == binding.group);
            let group = named.map(|(_, group)| {
                let steps = packer.slot_origins.get(&(group.name.clone(), binding.binding));
                packer.project.manifest.inherited(&group.name, steps.copied().unwrap_or(0))
            });
            let group = group.as_ref();
            if let Some((stated, (_, named))) = self.spec.bindings.get(&binding.name).zip(named) {
                let message = format!("`{}` is in the named group `{}`", binding.name, named.name);
                return Some(Err(
                    Fault::at(stated.span, message).help("state its facts under that group")
                ));
            }
            let stated = group.map_or(&self.spec.bindings, |group| &group.bindings);
            Some(packer.add_binding(binding, decl, stated, group))
        };
        self.by_variable.entry(decl.id).or_insert_with(find).clone()
    }
}
