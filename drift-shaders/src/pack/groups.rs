//! Named groups, and how each group of a shader is laid out.

use super::bindings::collision_of_second;
use super::packer::Packer;
use super::split::Contest;
use crate::check::PackedShader;
use crate::input::manifest::{GroupSpec, Placed};
use crate::variants::Job;
use drift_compose::base::{Fault, Span};
use drift_types::order;
use drift_types::reflect::Binding;
use drift_types::table::{Entry, Group, GroupLayout, NamedGroup};
use rustc_hash::FxHashMap;

impl Packer<'_> {
    /// `None` if the group has a fault, which is then reported.
    pub(super) fn named_group(
        &mut self,
        index: usize,
        job: &Job<'_>,
        spec: &GroupSpec,
    ) -> Option<NamedGroup> {
        let name = &job.plan.name;
        let (manifest, generations) = (&self.project.manifest, job.composers.len());
        let stated = Vec::from_iter((0..generations).map(|at| manifest.inherited(&name.value, at)));
        let (mut forms, mut first, mut inherited) = (Vec::new(), None, Vec::new());
        for composed in &job.composed {
            if !composed.texts.iter().all(|text| self.verdicts.passes(text)) {
                continue;
            }
            let (mut slots, mut faults) = (FxHashMap::default(), Vec::new());
            // The oldest group comes first, so that a fault is blamed on the extension.
            let texts = composed.texts.iter().enumerate().rev();
            let decls = texts.flat_map(|(steps, text)| {
                text.emitted.roots.iter().map(move |decl| (steps, text, decl))
            });
            for (steps, text, decl) in decls {
                let Some(binding) = self.reflected(text, decl) else { continue };
                let (group, span) = *first.get_or_insert((binding.group, decl.name_span()));
                if binding.group != group {
                    let message = format!("the bindings of `{}` must be in one @group", name.value);
                    let fault = Fault::at(decl.name_span(), message);
                    faults.push(fault.label(span, format!("this one is in @group({group})")));
                }
                let stated = &stated[steps];
                inherited.extend((steps > 0).then(|| binding.name.clone()));
                if stated.without.iter().any(|left_out| left_out.value == binding.name) {
                    continue;
                }
                self.slot_origins.insert((name.value.clone(), binding.binding), steps);
                match self.add_binding(binding.clone(), decl, &stated.bindings, Some(stated)) {
                    Ok(at) => {
                        let earlier = slots.insert(binding.binding, (at, decl));
                        faults.extend(
                            earlier.map(|(_, other)| collision_of_second([other, decl], &binding)),
                        );
                    }
                    Err(fault) => faults.push(fault),
                }
            }
            faults.iter().for_each(|fault| self.report.errors.add(fault, index, [composed.index]));
            let bindings = Vec::from_iter(order::by_key(slots).into_iter().map(|(_, (at, _))| at));
            forms.extend(faults.is_empty().then_some((composed.choice.key, bindings)));
        }
        if forms.len() < job.composed.len() {
            return None;
        }
        for Placed { value, span } in &spec.without {
            if let Some(base) = spec.extends.as_ref().filter(|_| !inherited.contains(value)) {
                let message = format!("the group `{}` has no binding `{value}`", base.value);
                self.report.errors.extend([Fault::at(*span, message).suggest(value, &inherited)]);
            }
        }
        self.update_table();
        let used = forms.iter().flat_map(|(_, bindings)| bindings);
        let used: Vec<_> = used.map(|&at| self.table.bindings[at as usize].name.clone()).collect();
        self.check_stated_names(&spec.bindings, &Vec::from_iter(used.iter().map(String::as_str)));

        let Some((index, _)) = first else {
            let message = format!("the module `{}` declares no binding", spec.module.value);
            self.report.errors.extend([Fault::at(name.span, message)]);
            return None;
        };
        let features = job.plan.switches.set.clone();
        let group = NamedGroup { name: name.value.clone(), index, features, forms };
        if let Err(conflict) = self.table.named_layout(&group, &|_| u32::MAX) {
            let fault = Fault::at(
                name.span,
                format!("`{}` cannot have one layout: {conflict}", name.value),
            );
            self.report.errors.extend([fault.help("give each type a binding of its own")]);
            return None;
        }
        Some(group)
    }

    /// Decides the shader's groups, and holds its variants to the named ones.
    pub(super) fn lay_out(&mut self, packed: &mut PackedShader<'_>, named: &[(u32, NamedGroup)]) {
        let PackedShader { shader, spec, .. } = &*packed;
        let used = shader.entries.iter().flat_map(|entry| &entry.bindings);
        let used: Vec<_> = used.map(|&at| &self.table.bindings[at as usize]).collect();
        let indices =
            used.iter().map(|binding| binding.group).chain(named.iter().map(|(_, g)| g.index));
        let count = indices.max().map_or(0, |last| last + 1);
        let names: Vec<_> = used.iter().map(|binding| binding.name.clone()).collect();

        let is_own = |index| named.iter().all(|(_, group)| group.index != index);
        let contest = Contest::new(&self.table, shader, is_own, spec.layout_per_entry);
        let mut groups = Vec::new();
        for index in 0..count {
            let stated =
                spec.split.iter().filter(|(group, _)| *group == index).map(|(_, name)| name);
            groups.push(match named.iter().find(|(_, group)| group.index == index) {
                Some((at, _)) => Group::Named(*at),
                None if spec.is_on_demand => Group::Own { split: Vec::new() },
                None => Group::Own { split: contest.split(index, &Vec::from_iter(stated)) },
            });
        }
        let misplaced = spec.split.iter().filter(|(index, _)| !is_own(*index)).map(|(index, _)| {
            Fault::at(
                spec.name.span,
                format!("`split` cannot divide @group({index}), which is a named group"),
            )
        });
        self.report.errors.extend(misplaced);
        let layout_per_entry = contest.is_per_entry();

        for (_, group) in named {
            self.hold_to(group, packed);
        }
        if !packed.job.plan.is_partial {
            self.check_stated_names(
                &spec.bindings,
                &Vec::from_iter(names.iter().map(String::as_str)),
            );
        }
        let has_uniform = !shader.stand_ins.keys.is_empty() && spec.dynamic_bits.is_none();
        packed.shader.stand_in_group = has_uniform.then_some(count);
        packed.shader.groups = groups;
        packed.shader.layout_per_entry = layout_per_entry;
    }

    fn hold_to(&mut self, group: &NamedGroup, packed: &PackedShader<'_>) {
        let Ok(layout) = self.table.named_layout(group, &|_| u32::MAX) else { return };
        let shader = &packed.shader;
        let faults: Vec<_> =
            shader.entries.iter().map(|e| self.strays(e, group, &layout)).collect();
        for (composed, program) in &packed.programs {
            let entries = program.texts().flat_map(|text| &shader.interface(text).entries);
            for fault in entries.flat_map(|&entry| &faults[entry as usize]) {
                self.report.errors.add(fault, packed.index, [composed.index]);
            }
        }
    }

    /// Where the manifest leaves a binding out of a group, if it does.
    fn left_out(&self, group: &str, binding: &str) -> Option<Span> {
        let mut names = self.project.manifest.lineage(group).flat_map(|(_, spec)| &spec.without);
        names.find(|name| name.value == binding).map(|name| name.span)
    }

    /// The faults of an entry point's bindings that a named group's layout does not serve.
    fn strays(&self, entry: &Entry, group: &NamedGroup, layout: &GroupLayout) -> Vec<Fault> {
        let stage = self.table.entry_point(entry).stage;
        let bindings =
            entry.bindings.iter().filter_map(|&at| self.pools.bindings.get_index(at as usize));
        let stray = |(binding, &span): (&Binding, _)| {
            let (name, NamedGroup { name: group, index, .. }) = (&binding.name, group);
            let slot = layout.entries.iter().find(|slot| slot.binding.binding == binding.binding);
            let fits = |other: &Binding| {
                other.can_share_slot(binding) && other.resource >= binding.resource
            };
            match slot.filter(|slot| fits(&slot.binding)) {
                Some(slot) if slot.visibility.contains(stage) => None,
                Some(_) => Some(
                    Fault::at(span, format!("the {stage} stage uses `{name}`, and cannot see it"))
                        .help(format!("add \"{stage}\" to its `visibility` in the group `{group}`")),
                ),
                None if let Some(left_out) = self.left_out(group, name) => Some(
                    Fault::at(span, format!("the {stage} stage uses `{name}`, which the group `{group}` leaves out"))
                        .label(left_out, "it is left out here"),
                ),
                None => Some(
                    Fault::at(span, format!("@group({index}) is the named group `{group}`, which has no such `{name}`"))
                        .note("a named group holds what its module declares, and only shared features may change that"),
                ),
            }
        };
        bindings.filter(|(binding, _)| binding.group == group.index).filter_map(stray).collect()
    }
}
